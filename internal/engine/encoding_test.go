package engine

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"loregraph/internal/args"
	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

func survivesEncoding[Request any](t *testing.T, arguments string) {
	t.Helper()
	sent, err := args.Decode[Request](rawjson.Value(arguments))
	if err != nil {
		t.Fatal(err)
	}
	text, err := EncodeRequest(sent)
	if err != nil {
		t.Fatal(err)
	}
	if received, err := decodeRequest[Request](text); err != nil || !reflect.DeepEqual(sent, received) {
		t.Errorf("%s\ntravels as %s\nand arrives as %+v, %v", arguments, text, received, err)
	}
}

// In each of these, an empty value means something else than an absent one.
func TestRequestsReachTheOwnerUnchanged(t *testing.T) {
	survivesEncoding[UpdateNodeRequest](t, `{"id":"a","valid_to":"","labels":"","if_unchanged_since":0}`)
	survivesEncoding[UpdateEdgeRequest](t, `{"id":"e","valid_from":"2025-03-01T10:00:00.123456Z","properties":{"n":12345678901234567890123,"x":null}}`)
	survivesEncoding[RememberRequest](t, `{"text":"<b>\u2028","labels":[],"confidence":0,"retract":true}`)
	survivesEncoding[RememberRequest](t, `{"retract":["a","b"],"about":[]}`)
	survivesEncoding[GetNodeRequest](t, `{"ids":[]}`)
	survivesEncoding[GetNodeRequest](t, `{"id":"a","property":"","offset":0}`)
	survivesEncoding[SetContextRequest](t, `{"id":""}`)
	survivesEncoding[SearchRequest](t, `{"query":"","weights":{"text":0}}`)
	survivesEncoding[UpkeepRequest](t, `{"rates":{},"cold_below":0}`)
	survivesEncoding[QueryRequest](t, `{"nodes":{"z":{},"a":{"where":{"n":{"gt":1}}}},"edges":[{"from":"z","to":"a","min_hops":0}],"count":true}`)
	survivesEncoding[PlanRequest](t, `{"goal":[{"key":"a","op":"eq","value":false},{"key":"b","op":"exists"}]}`)
	survivesEncoding[BatchRequest](t, `{"ops":[{"tool":"add_node","args":{}}]}`)
}

func TestAnOwnerRefusesAFieldThatItDoesNotKnow(t *testing.T) {
	_, err := Search.RunEncoded(t.Context(), open(t), ana, []byte(`{"limit":1,"from_a_later_release":true}`))
	wantFailure(t, err, fault.InvalidArgument, "from_a_later_release")
}

func TestEveryOperationIsListedOnce(t *testing.T) {
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	declared := 0
	declaration := regexp.MustCompile(`(?m)^(var |\t)[A-Z]\w+ += (operation|reading|writing|planningRead|planningWrite|compatRead)\(`)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		declared += len(declaration.FindAll(text, -1))
	}
	names := map[string]bool{}
	for _, op := range Operations {
		names[op.Info().Name] = true
	}
	if len(names) != declared || len(Operations) != declared {
		t.Errorf("%d operations are declared, and Operations has %d with %d names", declared, len(Operations), len(names))
	}
}
