package toolkit

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"loregraph/internal/engine"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
	"loregraph/internal/shrink"
)

// bulky makes a value of about size bytes in one of the shapes that can be large.
func bulky(r *rand.Rand, size int) rawjson.Value {
	switch r.IntN(6) {
	case 0:
		return rawjson.String(strings.Repeat("会\"\x01", size/11))
	case 1:
		return rawjson.Value("[" + strings.Repeat("1,", size/2) + "1]")
	case 2:
		members := make([]rawjson.Member, size/12)
		for i := range members {
			members[i] = rawjson.Member{Key: fmt.Sprint("k", i), Value: "1"}
		}
		return rawjson.Value(rawjson.NewObject(members...))
	case 3:
		return rawjson.Value("1" + strings.Repeat("0", size))
	case 4:
		return rawjson.Value(rawjson.Empty.With(strings.Repeat("k", size), "1"))
	}
	return rawjson.List(bulky(r, size/2), bulky(r, size/2))
}

func TestAnyPageFitsAndKeepsItsPagingRight(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		asked, size := 1+r.IntN(100), 1<<r.IntN(15)
		out := engine.SearchReply{Count: asked}
		for i := range asked {
			properties := rawjson.Empty.With("bulk", bulky(r, size)).With("name", `"short"`)
			out.Nodes = append(out.Nodes, engine.Hit{Node: engine.Node{ID: fmt.Sprintf("%0*d", 1+r.IntN(512), i), Properties: properties}})
		}
		whole, _ := Render(engine.Result[engine.SearchReply]{Reply: out}, math.MaxInt)
		text, err := Render(engine.Result[engine.SearchReply]{Reply: out}, engine.MaxReply)
		var got struct {
			Count     int
			HasMore   bool `json:"has_more"`
			Truncated bool
			Nodes     []graph.Node
		}
		if err != nil || len(text) > engine.MaxReply || json.Unmarshal([]byte(text), &got) != nil {
			t.Fatalf("%d bytes, %v", len(text), err)
		}
		if got.Count == 0 || got.Count != len(got.Nodes) || got.HasMore != (got.Count < asked) || got.Truncated != (len(whole) > engine.MaxReply) {
			t.Fatalf("asked for %d nodes of %d bytes: count %d, %d nodes, has_more %v, truncated %v", asked, size, got.Count, len(got.Nodes), got.HasMore, got.Truncated)
		}
		for i, n := range got.Nodes {
			if n.ID != out.Nodes[i].ID || n.Text("name") != "short" {
				t.Fatalf("node %d lost its id or its short property: %.300s", i, n.Properties)
			}
		}
	}
}

func TestAnyOutputCanBeForcedWithinTheLimit(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		item := rawjson.Empty.With("id", `"kept"`).With("before", bulky(r, 1<<r.IntN(18))).With("after", bulky(r, 1<<r.IntN(18)))
		body := rawjson.Empty.With("count", "1").With("items", rawjson.List(rawjson.Value(item)))
		got := shrink.Force(rawjson.Value(body), engine.MaxReply)
		if !shrink.Fits(got, engine.MaxReply) || !json.Valid([]byte(got)) || !strings.HasPrefix(string(got), `{"count":1,"items":[{"id":"kept",`) {
			t.Fatalf("%d bytes: %.200s", len(got), got)
		}
	}
}

func TestColonsInsideStringsGetNoSpace(t *testing.T) {
	encoded, _ := Encode(rawjson.Value(`{"a:\":b":"c:d","e":{"f":1}}`))
	if got, want := encoded, `{"a:\":b": "c:d","e": {"f": 1}}`; got != want {
		t.Errorf("got %s", got)
	}
}
