package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/fault"
)

func drawnIDs(reply DrawingReply) string {
	return strings.Join(slices.Sorted(slices.Values(each(reply.Nodes, func(n DrawnNode) string { return n.ID }))), " ")
}

func TestDrawing(t *testing.T) {
	e := open(t)
	for _, node := range []string{"ana person", "ben person", "twin person", "atlas project", "api topic", "cache topic", "other project"} {
		id, nodeType, _ := strings.Cut(node, " ")
		do(t, e, AddNode, fmt.Sprintf(`{"id":%q,"type":%q,"properties":{"name":%[1]q}}`, id, nodeType))
	}
	do(t, e, AddEdge, `{"type":"part_of","source_id":"api","target_id":"atlas"}`)
	do(t, e, AddEdge, `{"type":"works_on","source_id":"ana","target_id":"api"}`)
	do(t, e, AddEdge, `{"type":"works_on","source_id":"ana","target_id":"other"}`)
	do(t, e, Remember, `{"text":"Ana mentors Ben","about":["ana","ben"]}`)
	do(t, e, Remember, `{"text":"Ben lent Ana a bike","about":["ana","ben"]}`)
	do(t, e, MergeNodes, `{"keep":"ana","merge":["twin"]}`)

	for request, want := range map[string]string{
		`{"fill":60}`:                         "ana api atlas ben cache other",
		`{"fill":60,"hidden":["ben"]}`:        "ana api atlas cache other",
		`{"fill":60,"project":"atlas"}`:       "ana api atlas",
		`{"fill":60,"around":"atlas"}`:        "ana api atlas",
		`{"ids":["twin","gone"]}`:             "ana",
		`{"chosen":"twin","expand":"twin"}`:   "ana api ben other",
		`{"expand":"ben","hidden":["ana"]}`:   "ana",
		`{"fill":60,"known_at":"2001-01-01"}`: "",
	} {
		if got := drawnIDs(do(t, e, Drawing, request).Reply); got != want {
			t.Errorf("%s draws %q, want %q", request, got, want)
		}
	}

	before := do(t, e, Drawing, `{"ids":["ana","ben"]}`).Reply
	if want := []DrawnLine{{Source: "ana", Target: "ben", Facts: 2}}; !slices.Equal(before.Lines, want) || before.Nodes[0].Neighbours != 3 {
		t.Errorf("two facts about both should make one line: %+v", before)
	}
	do(t, e, Remember, `{"text":"The cache is warm","about":["cache"]}`)
	if got := drawnIDs(do(t, e, Drawing, fmt.Sprintf(`{"news_since":%q}`, before.At)).Reply); got != "cache" {
		t.Errorf("the news are %q", got)
	}
}

func TestAPatchDoesOnlyWhatItsPreviewSaid(t *testing.T) {
	const patch = `"yaml":"edges: {works_on: {single: true}}"`
	e := open(t)
	for _, id := range []string{"ana", "a", "b", "c"} {
		do(t, e, AddNode, fmt.Sprintf(`{"id":%q,"type":"person"}`, id))
	}
	work := func(target, since string) {
		do(t, e, AddEdge, fmt.Sprintf(`{"type":"works_on","source_id":"ana","target_id":%q,"valid_from":%q}`, target, since))
	}
	apply := func(preview Result[PreviewPatchReply]) error {
		_, err := try(t, e, ana, ApplyPatch, fmt.Sprintf(`{%s,"digest":%q}`, patch, preview.Reply.Digest))
		return err
	}
	work("a", "2020-01-01")
	work("b", "2021-01-01")
	preview := do(t, e, PreviewPatch, "{"+patch+"}")
	if ended := preview.Reply.Ended; preview.Change != 0 || ended.Count != 1 || ended.First[0].Target.ID != "a" {
		t.Fatalf("%+v", preview)
	}
	work("c", "2022-01-01")
	wantFailure(t, apply(preview), fault.Conflict, "other than its preview said")

	preview = do(t, e, PreviewPatch, "{"+patch+"}")
	do(t, e, ApplySchema, `{"yaml":"nodes: {place: {description: A town}}"}`)
	wantFailure(t, apply(preview), fault.Conflict, "other than its preview said")

	if err := apply(do(t, e, PreviewPatch, "{"+patch+"}")); err != nil {
		t.Fatal(err)
	}
	if first := do(t, e, ListTypes, `{}`).Reply.Links[0]; first.Name != "works_on" || !first.Single || first.Count != 1 {
		t.Errorf("%+v", first)
	}
}
