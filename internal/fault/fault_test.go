package fault

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestNearestFindsWhatWasMeant(t *testing.T) {
	known := []string{"id", "type", "labels", "properties", "source_id", "target_id", "limit", "gt", "ge"}
	for typed, want := range map[string]string{
		"props": "properties", "label": "labels", "source": "source_id", "targetId": "target_id",
		"tpye": "type", "node_id": "id", "LIMIT": "limit", "gte": "ge", ">=": "ge",
	} {
		if got := Nearest(typed, known, 1)[0]; got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestOnlyALikelySlipGetsACloseSuggestion(t *testing.T) {
	known := []string{"person", "project", "technology", "csv", "demo", "ge", "integer", "id", "properties", "confidence"}
	for typed, want := range map[string]string{
		"Persons": "person", "proj": "project", "tech": "technology", "cvs": "csv", "dmeo": "demo", ">=": "ge", "int": "integer",
		"props": "properties", "node_id": "id", "nodeId": "id", "provider": "", "width": "", "context": "", "proposal": "", "dog": "",
		"place": "", "subject": "", "article": "", "work": "", "会議": "", "": "",
	} {
		if want != "" {
			want = ` Did you mean "` + want + `"?`
		}
		if got := SuggestClose(typed, known); got != want {
			t.Errorf("SuggestClose(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestFromKeepsCodeAndContext(t *testing.T) {
	got := From(fmt.Errorf("ops[3]: %w", New(NotFound, "no such node")))
	if got.Code != NotFound || got.Message != "ops[3]: no such node" {
		t.Errorf("got %+v", got)
	}
	if got := From(errors.New("disk")); got.Code != Unavailable {
		t.Errorf("an error with no code became %q", got.Code)
	}
}

func TestQuoteShortensOnARuneBoundary(t *testing.T) {
	got := Quote("a" + strings.Repeat("会", 1000))
	if len(got) > 130 || !utf8.ValidString(got) || strings.Contains(got, `\x`) {
		t.Errorf("got %s", got)
	}
}
