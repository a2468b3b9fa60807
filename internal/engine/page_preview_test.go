package engine

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/effects"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/moment"
	"loregraph/internal/purge"
	"loregraph/internal/rawjson"
)

var atThePage = caller.Caller{Client: "page", Connection: "page", Browsing: true}

// twoAnas has a person twice, with facts and links that are rivals once the two are one.
func twoAnas(t *testing.T) *Engine {
	e := open(t)
	do(t, e, ApplySchema, `{"yaml":"nodes: {person: {description: Someone}, place: {description: A town}}\nedges: {lives_in: {description: Home, single: true}, knows: {description: Has met}}"}`)
	do(t, e, Batch, `{"ops":[
		{"tool":"add_node","args":{"id":"ana","type":"person","properties":{"name":"Ana","role":"lead"}}},
		{"tool":"add_node","args":{"id":"anna","type":"person","properties":{"name":"Anna","role":"chef","pin":"7391"}}},
		{"tool":"add_node","args":{"id":"oslo","type":"place","properties":{"name":"Oslo"}}},
		{"tool":"add_node","args":{"id":"rome","type":"place","properties":{"name":"Rome"}}},
		{"tool":"add_edge","args":{"type":"lives_in","source_id":"ana","target_id":"oslo","valid_from":"2020-01-01"}},
		{"tool":"add_edge","args":{"type":"lives_in","source_id":"anna","target_id":"rome","valid_from":"2022-01-01"}},
		{"tool":"add_edge","args":{"type":"knows","source_id":"ana","target_id":"anna"}},
		{"tool":"remember","args":{"id":"tea","text":"Drinks tea","about":["ana"],"key":"drink","valid_from":"2020-01-01"}},
		{"tool":"remember","args":{"id":"milk","text":"Drinks milk","about":["anna"],"key":"drink","valid_from":"2023-01-01"}}]}`)
	return e
}

func groupsAsText(groups []effects.Group) string {
	var lines []string
	for _, g := range groups {
		for _, item := range g.Items {
			line := g.Title + ":"
			if l := item.Link; l != nil {
				line += fmt.Sprintf(" %s %s %s", l.Source.Name, l.Verb, l.Target.Name)
			} else {
				line += " " + item.Node.Name
			}
			line = strings.TrimSpace(line + " " + item.Detail)
			if item.At != 0 {
				line += " at " + item.At.String()[:10]
			}
			for _, v := range item.Values {
				line += fmt.Sprintf(" [%s: %s > %s]", v.Name, v.Before, v.After)
			}
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func TestAPreviewNamesAllThatEndsOrGoes(t *testing.T) {
	e := twoAnas(t)
	for proposal, want := range map[string]string{
		`"name":"merge_choice","args":{"keep":"ana","merge":["anna"],"take":{"role":"anna"}}`: `1 thing is merged away: Anna into “Ana” [Name: Anna > Ana]
1 fact ends: Drinks tea at 2023-01-01
1 link ends: Ana lives in Oslo at 2022-01-01
1 thing changes: Ana [Pin:  > 7391] [Role: lead > chef]
1 link is dropped, as it would say nothing new: Ana knows Anna
1 fact moves: Drinks milk will be about “Ana”
1 link moves: Anna lives in Rome will start at “Ana”`,
		`"name":"delete_node","args":{"id":"anna"}`: `1 thing is deleted: Anna
2 links are deleted: Anna lives in Rome
2 links are deleted: Ana knows Anna
1 fact changes: Drinks milk [Key: drink > ]
1 fact is left behind: Drinks milk no longer about “Anna”`,
		`"name":"add_edge","args":{"type":"lives_in","source_id":"ana","target_id":"rome"}`:                                               `1 link ends: Ana lives in Oslo`,
		`"name":"remember","args":{"text":"Drinks cola","about":["ana"],"key":"drink","valid_from":"2021-01-01","valid_to":"2022-01-01"}`: `1 fact is interrupted: Drinks tea will hold from 1 Jan 2020 until 1 Jan 2021, and from 1 Jan 2022`,
		`"name":"disown_fact","args":{"id":"tea"}`:                                                                                        `1 fact will never have been true: Drinks tea`,
		`"name":"correct_fact","args":{"id":"tea","has_changed":true,"valid_from":"2019-01-01","properties":{"text":"Drinks cola"}}`:      `1 fact will never have been true: Drinks tea`,
		`"name":"remember","args":{"text":"Plays chess"}`:                                                                                 ``,
	} {
		result := do(t, e, Preview, "{"+proposal+"}")
		if got := groupsAsText(result.Reply.Groups); got != want || result.Change != 0 {
			t.Errorf("%s made change %d, and says:\n%s\nwant:\n%s", proposal, result.Change, got, want)
		}
	}
}

func TestOnlyWhatWasPreviewedIsConfirmed(t *testing.T) {
	e := twoAnas(t)
	const merge = `"name":"merge_nodes","args":{"keep":"ana","merge":["anna"]}`
	confirm := func(terms string) (Result[ConfirmReply], error) {
		return try(t, e, ana, Confirm, fmt.Sprintf(`{%s,"terms":%q}`, merge, terms))
	}
	for _, meanwhile := range []string{
		`{"tool":"remember","args":{"text":"Runs","about":["anna"]}}`,
		`{"tool":"update_node","args":{"id":"anna","properties":{"role":"cook"}}}`,
	} {
		terms := do(t, e, Preview, "{"+merge+"}").Reply.Terms
		do(t, e, Batch, `{"ops":[`+meanwhile+`]}`)
		_, err := confirm(terms)
		wantFailure(t, err, fault.Conflict, "other than its preview")
	}
	terms := do(t, e, Preview, "{"+merge+`,"limit":1}`).Reply.Terms
	unrelated := do(t, e, Remember, `{"text":"It rains in Oslo","about":["oslo"]}`)
	result, err := confirm(terms)
	if err != nil || result.Change != unrelated.Change+1 {
		t.Fatalf("got change %d, %v", result.Change, err)
	}
	if op := do(t, e, Undo, `{}`).Reply.Op; op != MergeNodes.Name {
		t.Errorf("the journal calls it %s", op)
	}
	for _, name := range []string{Purge.Name, Approve.Name, Undo.Name, SetConstraint.Name, Search.Name, Preview.Name, "nothing"} {
		_, err := try(t, e, ana, Confirm, fmt.Sprintf(`{"name":%q,"args":{},"terms":"x"}`, name))
		wantFailure(t, err, fault.InvalidArgument, "can be previewed")
	}
}

// Whatever stops holding or goes after a confirmed write must have been named by its preview.
func TestAPreviewOfAnyWriteLeavesNothingOut(t *testing.T) {
	e, random := twoAnas(t), rand.New(rand.NewPCG(19, 5))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	person := func() string { return pick("ana", "anna", "p1", "p2") }
	holding := func() (nodes []*graph.Node, edges []*graph.Edge) {
		_ = e.memory.Read(func(s *memory.State) error {
			now := moment.Now().Add(1e9)
			nodes = slices.DeleteFunc(slices.Clone(s.Graph.SortedNodes()), func(n *graph.Node) bool { return !n.ShowsAt(now) })
			edges = slices.DeleteFunc(slices.Clone(s.Graph.SortedEdges()), func(l *graph.Edge) bool { return graph.IsSystem(l.Type) || !l.Covers(now) })
			return nil
		})
		return nodes, edges
	}
	losses := 0
	for i := range 120 {
		from := pick(``, `,"valid_from":"2019-01-01"`, `,"valid_from":"2024-05-01"`)
		proposal := pick(
			fmt.Sprintf(`"name":"add_node","args":{"id":%q,"type":"person"}`, person()),
			fmt.Sprintf(`"name":"remember","args":{"text":"Drink %d","about":[%q],"key":"drink"%s}`, i, person(), from),
			fmt.Sprintf(`"name":"add_edge","args":{"type":"lives_in","source_id":%q,"target_id":%q%s}`, person(), pick("oslo", "rome"), from),
			pick(fmt.Sprintf(`"name":"delete_node","args":{"id":%q}`, person()),
				fmt.Sprintf(`"name":"merge_choice","args":{"keep":%q,"merge":[%q]}`, person(), person())),
		)
		preview, err := try(t, e, ana, Preview, "{"+proposal+"}")
		if err != nil {
			continue
		}
		nodes, edges := holding()
		do(t, e, Confirm, fmt.Sprintf(`{%s,"terms":%q}`, proposal, preview.Reply.Terms))
		nodesAfter, edgesAfter := holding()
		var named []string
		for _, g := range preview.Reply.Groups {
			for _, item := range g.Items {
				if item.Link != nil {
					named = append(named, item.Link.Source.ID+">"+item.Link.Target.ID)
				} else {
					named = append(named, item.Node.ID)
				}
			}
		}
		var lost []string
		for _, n := range nodes {
			if !slices.Contains(idsOf(nodesAfter), n.ID) {
				lost = append(lost, n.ID)
			}
		}
		for _, l := range edges {
			if !slices.Contains(each(edgesAfter, graph.EdgeID), l.ID) {
				lost = append(lost, l.SourceID+">"+l.TargetID)
			}
		}
		losses += len(lost)
		if missed := slices.DeleteFunc(lost, func(id string) bool { return slices.Contains(named, id) }); len(missed) > 0 {
			t.Fatalf("%s left out %v:\n%s", proposal, missed, groupsAsText(preview.Reply.Groups))
		}
	}
	if losses < 20 {
		t.Errorf("only %d items were lost, which proves little", losses)
	}
}

func TestAPurgeIsHeldToItsPreview(t *testing.T) {
	e := twoAnas(t)
	do(t, e, Remember, `{"id":"cola","text":"Drinks cola","about":["ana"],"key":"drink"}`)
	preview := do(t, e, PurgePreview, `{"id":"cola"}`).Reply
	want := "1 fact is erased: Drinks cola\n1 fact holds again: Drinks tea"
	if got := groupsAsText(preview.Groups); got != want || preview.Changes != 1 {
		t.Errorf("in %d changes:\n%s", preview.Changes, got)
	}
	if got := groupsAsText(do(t, e, Preview, `{"name":"delete_node","args":{"id":"cola"}}`).Reply.Groups); strings.Contains(got, "link") {
		t.Errorf("a link that nobody made is named:\n%s", got)
	}
	last := do(t, e, AddEdge, `{"type":"knows","source_id":"anna","target_id":"cola"}`).Change
	_, err := try(t, e, ana, Purge, fmt.Sprintf(`{"id":"cola","terms":%q}`, preview.Terms))
	wantFailure(t, err, fault.Conflict, "other than its preview")
	if now := do(t, e, Changes, `{}`).Reply.Latest; now != last {
		t.Errorf("the refused purge has made %d changes", now-last)
	}
	do(t, e, Purge, fmt.Sprintf(`{"id":"cola","terms":%q}`, do(t, e, PurgePreview, `{"id":"cola"}`).Reply.Terms))

	// A value that a person has chosen in a merge is still a copy.
	do(t, e, MergeChoice, `{"keep":"ana","merge":["anna"],"take":{"role":"anna"}}`)
	got := groupsAsText(do(t, e, PurgePreview, `{"text":"chef"}`).Reply.Groups)
	if got != "2 things lose the text: Ana\n2 things lose the text: Anna only in the history" {
		t.Error(got)
	}
	do(t, e, Purge, `{"id":"anna"}`)
	if do(t, e, PurgePreview, `{"text":"chef"}`).Reply.Found || !do(t, e, PurgePreview, `{"text":"lead"}`).Reply.Found {
		t.Error("the purge should take Anna's role, and leave Ana's")
	}
}

func TestAPurgeThatIsRefusedLateOwnsUpToItsDeletion(t *testing.T) {
	e := twoAnas(t)
	do(t, e, Remember, `{"id":"cola","text":"Drinks cola","about":["ana"],"key":"drink"}`)
	req := PurgeRequest{ID: "cola", Terms: do(t, e, PurgePreview, `{"id":"cola"}`).Reply.Terms}
	c, err := e.newCall(t.Context(), atThePage, Purge.Traits)
	if err != nil {
		t.Fatal(err)
	}
	// A plan that reaches other items stands for a write that comes after the first check.
	_, err = c.erase(req, purge.NewItem("milk", false))
	wantFailure(t, err, fault.Conflict, "deleted but not purged")
}

func TestAPersonAndAnAgentAreToldInTheirOwnWords(t *testing.T) {
	e := open(t)
	do(t, e, ApplySchema, `{"yaml":"nodes: {pet: {description: An animal, properties: {leg_count: integer}}}"}`)
	const pet = `{"type":"pet","properties":{"leg_count":"four"}}`
	for who, want := range map[*caller.Caller]string{&atThePage: "Leg count should be a whole number.", &ana: "with apply_schema"} {
		result, _ := try(t, e, *who, Preview, `{"name":"add_node","args":`+pet+`}`)
		if len(result.Warnings) != 1 || !strings.HasSuffix(result.Warnings[0], want) {
			t.Errorf("%s is told %q", who.Client, result.Warnings)
		}
	}
	do(t, e, ApplySchema, `{"yaml":"strict: true"}`)
	_, err := try(t, e, ana, Batch, `{"ops":[{"tool":"add_node","args":`+pet+`}]}`)
	wantFailure(t, err, fault.SchemaViolation, "apply_schema")
	if got := *fault.From(err).Plain; got != (fault.Plain{Text: "Leg count should be a whole number.", Field: "properties.leg_count"}) {
		t.Errorf("got %+v", got)
	}
}

func TestALinkThatDoesNotFitGetsTheRightAdvice(t *testing.T) {
	e := twoAnas(t)
	do(t, e, ApplySchema, `{"yaml":"edges: {lives_in: {from: [person], to: [place]}}"}`)
	for proposal, want := range map[string]string{
		`"name":"update_node","args":{"id":"oslo","type":"person"}`:                          "So the link “Ana lives in Oslo” does not fit the new type.",
		`"name":"add_edge","args":{"type":"lives_in","source_id":"oslo","target_id":"ana"}`:  "It may be the wrong way round.",
		`"name":"add_edge","args":{"type":"lives_in","source_id":"oslo","target_id":"rome"}`: "not at “place”.",
	} {
		result, err := try(t, e, atThePage, Preview, "{"+proposal+"}")
		if err != nil || len(result.Warnings) == 0 || !strings.HasSuffix(result.Warnings[0], want) {
			t.Errorf("%s: %q, %v", proposal, result.Warnings, err)
		}
	}
}

// BenchmarkPreview times how long writers wait for a preview, in a memory of 100,000 facts of which 10,000 are about one node.
func BenchmarkPreview(b *testing.B) {
	e := New(memorytest.Open(b))
	defer e.Close()
	err := e.update(b.Context(), ana, "fill", func(change *memory.Change) error {
		for i := range 100_000 {
			subject := fmt.Sprint("p", max(0, i/10-999))
			_, subjectErr := change.SaveNode(graph.Node{ID: subject, Type: "person"})
			fact, err := change.SaveNode(graph.Node{Type: graph.Fact, Properties: rawjson.Empty.With("text", rawjson.String(fmt.Sprint("Fact ", i)))})
			if err := cmp.Or(subjectErr, err); err != nil {
				return err
			}
			if _, err := change.SaveEdge(graph.Edge{Type: graph.About, SourceID: fact.ID, TargetID: subject}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	deletion := func(id string) error {
		_, err := Preview.Run(b.Context(), e, ana, PreviewRequest{Proposal{DeleteNode.Name, rawjson.Empty.With("id", rawjson.String(id))}, 50})
		return err
	}
	for name, run := range map[string]func() error{
		"10 facts":    func() error { return deletion("p5") },
		"10000 facts": func() error { return deletion("p0") },
		"purge": func() error {
			_, err := PurgePreview.Run(b.Context(), e, ana, PurgePreviewRequest{ID: "p5", Limit: 50})
			return err
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
