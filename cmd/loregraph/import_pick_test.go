package main

import (
	"fmt"
	"slices"
	"testing"

	"loregraph/internal/capture"
	"loregraph/internal/discover"
	"loregraph/internal/engine"
	"loregraph/internal/lists"
)

func TestPicksThatShareAPathAreOneImport(t *testing.T) {
	items := []discover.Item{
		{Kind: discover.Chats, Path: "/sessions", Format: "codex", BeganIn: "/a"},
		{Kind: discover.Notes, Path: "/claude/a", Format: "markdown"},
		{Kind: discover.Chats, Path: "/sessions", Format: "codex", BeganIn: "/b"},
		{Kind: discover.Notes, Path: "/claude/b", Format: "markdown"},
	}
	held := engine.ImportedReply{CameWith: map[string]string{"/claude/a": "/claude", "/claude/b": "/claude"}}
	for _, c := range []struct {
		answer         string
		excluded, want []string
	}{
		{"all", nil, []string{"/sessions [/a /b]", "/claude []"}},
		{"memories", nil, []string{"/claude []"}},
		{"3, 3 - 4", nil, []string{"/sessions [/b]", "/claude []"}},
		{"all", []string{"/c"}, []string{"/sessions [/a /b]"}},
		{"memories 2", []string{"/c"}, []string{"/claude []"}},
	} {
		var offers []offer
		for i, item := range items {
			offers = append(offers, newOffer(i+1, item, held, capture.Rules{Excluded: c.excluded}))
		}
		picks, err := parsePicks(c.answer, offers)
		got := lists.Map(batchesOf(picks), func(b batch) string {
			in := b.request(engine.ImportRequest{})
			return fmt.Sprint(in.Path, " ", in.BeganIn)
		})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q with %q excluded gave %q, %v; want %q", c.answer, c.excluded, got, err, c.want)
		}
	}
}
