package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"loregraph/internal/dream"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// untidy stores rows as an import of another program's file would: unchecked.
func untidy(t *testing.T) *Engine {
	e := open(t)
	do(t, e, ApplySchema, fmt.Sprintf(`{"yaml":%q}`, `
nodes: {place: {description: A place, properties: {name: {type: string, required: true}, floors: integer}}}
edges: {lives_in: {description: Home, from: [person], to: [place], single: true}}`))
	err := e.memory.Update(t.Context(), ana, "import", func(change *memory.Change) error {
		w := change.Unchecked()
		node := func(id, nodeType, properties string) {
			w.PutNode(graph.Node{ID: id, Type: nodeType, Properties: rawjson.Object(properties), CreatedAt: change.Now(), UpdatedAt: change.Now()})
		}
		edge := func(id, source, edgeType, target string) {
			w.PutEdge(graph.Edge{ID: id, SourceID: source, Type: edgeType, TargetID: target, Properties: rawjson.Empty, CreatedAt: change.Now()})
		}
		node("bo", "person", `{"name":"Bo Lind"}`)
		node("cy", "person", `{"name":"Cy Oduya"}`)
		node("cy2", "person", `{"name":"Oduya, Cy"}`)
		node("oslo", "place", `{"name":"Oslo","floors":"12"}`)
		node("lima", "place", `{"name":"Lima"}`)
		node("void", "place", `{"floors":1}`)
		node("rex", "Projects", `{"name":"Rex"}`)
		node("gizmo", "small_gadget", `{"name":"Gizmo"}`)
		node("memo", "note", `{"title":"Memo","content":"Ask about Lima"}`)
		edge("home1", "bo", "lives_in", "oslo")
		edge("backwards", "lima", "lives_in", "cy")
		edge("loose", "bo", "uses", "gone")
		edge("works", "bo", "works_on", "rex")
		edge("works2", "bo", "works_on", "rex")
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, fact := range []string{
		`"id":"left","text":"Bo is left-handed"`, `"id":"right","text":"Bo writes with the right hand","contradicts":"left"`,
		`"id":"van","text":"Bo drives a van","key":"car"`, `"id":"bike","text":"Bo only cycles","key":"car","contradicts":"van"`,
		`"id":"nuts","text":"Bo is allergic to nuts","valid_from":"2021-01-01"`, `"id":"no-nuts","text":"Bo is not allergic to nuts","valid_from":"2019-01-01"`,
		`"id":"vim","text":"Bo's editor is Vim"`, `"id":"zed","text":"Bo's editor is now Zed"`,
		`"id":"tea","text":"Bo likes tea","valid_from":"2020-01-01"`, `"id":"tea2","text":"bo likes tea."`,
		`"id":"renew","text":"Renew the passport","kind":"task"`, `"id":"renewed","text":"Renewed the passport"`,
		`"id":"maybe","text":"Bo may go abroad","confidence":0.2`,
	} {
		do(t, e, Remember, `{"about":["bo"],"source":"a chat",`+fact+`}`)
	}
	do(t, e, Remember, `{"id":"rumour","text":"Somebody plays the oboe"}`)
	return e
}

func questionsOf(t *testing.T, e *Engine, arguments string) []Question {
	t.Helper()
	return do(t, e, Review, `{"limit":100`+arguments+`}`).Reply.Questions
}

func questionOn(t *testing.T, e *Engine, kind dream.Kind, id string) Question {
	t.Helper()
	for _, q := range questionsOf(t, e, "") {
		if q.Kind == kind && slices.Contains(slices.Concat(q.NodeIDs, q.EdgeIDs), id) {
			return q
		}
	}
	t.Fatalf("no %s is about %s", kind, id)
	return Question{}
}

func answer(q Question, choice string) string {
	return fmt.Sprintf(`{"id":%q,"version":%q,"choice":%q}`, q.ID, q.Version, choice)
}

func TestEveryAnswerSettlesItsQuestionAndCanBeTakenBack(t *testing.T) {
	e := untidy(t)
	jargon := regexp.MustCompile(`\w_\w|\b_\w|\b(node|edge|fix)\b|%!`)
	versions := func() []string { return each(questionsOf(t, e, ""), func(q Question) string { return q.Version }) }
	before := versions()
	kinds := map[dream.Kind]bool{}
	for _, q := range questionsOf(t, e, "") {
		kinds[q.Kind] = true
		for _, choice := range q.Choices {
			words := strings.Join([]string{q.Title, q.Detail, choice.Label, choice.Outcome}, " | ")
			t.Log(words)
			if jargon.MatchString(words) {
				t.Errorf("not in a person's words: %s", words)
			}
			change := do(t, e, Decide, answer(q, choice.Name)).Change
			if (change != 0) != (choice.Fix.Tool != "") || slices.Contains(versions(), q.Version) {
				t.Errorf("%s made the change %d, or left the question open", words, change)
			}
			if change != 0 {
				do(t, e, Undo, fmt.Sprintf(`{"change":%d}`, change))
			}
			if choice.Dismisses {
				if dismissed := questionsOf(t, e, `,"dismissed":true`); len(dismissed) != 1 || dismissed[0].ID != q.ID {
					t.Errorf("%s: the dismissed are %v", words, dismissed)
				}
				do(t, e, Reopen, fmt.Sprintf(`{"id":%q}`, q.ID))
			}
			if !slices.Equal(versions(), before) {
				t.Fatalf("%s was not taken back", words)
			}
		}
	}
	if len(kinds) != 11 {
		t.Errorf("the kinds are %v", kinds)
	}
}

func TestWhatThePersonChoosesIsWhatHolds(t *testing.T) {
	e := untidy(t)
	for id, kind := range map[string]dream.Kind{
		"left": dream.Contradiction, "van": dream.Contradiction, "nuts": dream.Contradiction, "vim": dream.Outdated, "tea": dream.Duplicate,
	} {
		q := questionOn(t, e, kind, id)
		for _, choice := range q.Choices {
			if change := wantChoiceToHold(t, e, q, choice); change != 0 {
				do(t, e, Undo, fmt.Sprintf(`{"change":%d}`, change))
			}
		}
	}

	// No undo brings two valid edges of a single type back, so each choice gets a pair of its own.
	for i := range 4 {
		person := do(t, e, AddNode, fmt.Sprintf(`{"type":"person","properties":{"name":"Lodger %d"}}`, i)).Reply.Node.ID
		err := e.memory.Update(t.Context(), ana, "import", func(change *memory.Change) error {
			for age, place := range []string{"lima", "oslo"} {
				since := graph.Validity{ValidFrom: change.Now().Add(time.Duration(-1-age) * time.Hour)}
				change.Unchecked().PutEdge(graph.Edge{
					ID: person + place, SourceID: person, Type: "lives_in", TargetID: place, Properties: rawjson.Empty, CreatedAt: change.Now(), Validity: since,
				})
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		q := questionOn(t, e, dream.Contradiction, person+"oslo")
		wantChoiceToHold(t, e, q, q.Choices[i])
	}
}

// wantChoiceToHold decides, and checks that just the chosen item holds: both if the choice is to leave them, and else neither.
func wantChoiceToHold(t *testing.T, e *Engine, q Question, choice dream.Choice) (change int64) {
	t.Helper()
	change = do(t, e, Decide, answer(q, choice.Name)).Change
	err := e.memory.Read(func(s *memory.State) error {
		v := graph.View{Graph: s.Graph, ValidAt: e.memory.Now()}
		for _, id := range slices.Concat(q.NodeIDs, q.EdgeIDs) {
			holds := v.Shows(v.Node(id)) || (v.Edge(id) != nil && v.ShowsEdge(v.Edge(id)))
			if holds != (id == choice.Item || choice.Dismisses) {
				t.Errorf("after %q, that %s holds is %v", choice.Outcome, id, holds)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return change
}

func TestAnAnswerCountsOnlyForWhatWasRead(t *testing.T) {
	e := untidy(t)
	q := questionOn(t, e, dream.Contradiction, "left")
	_, err := try(t, e, ana, Decide, answer(q, "third"))
	wantFailure(t, err, fault.InvalidArgument, "no choice")
	_, err = try(t, e, ana, Decide, strings.Replace(answer(q, "first"), "{", `{"terms":"of another preview",`, 1))
	wantFailure(t, err, fault.Conflict, "other than its preview")

	do(t, e, UpdateNode, `{"id":"right","properties":{"source":"Bo himself"}}`)
	for _, choice := range q.Choices {
		_, err := try(t, e, ana, Decide, answer(q, choice.Name))
		wantFailure(t, err, fault.Conflict, "has changed")
	}
	shown := do(t, e, Review, fmt.Sprintf(`{"kind":"orphan","shown":[%q]}`, q.ID)).Reply.Shown
	if len(shown) != 1 || shown[0].Version == q.Version || shown[0].Dismissed {
		t.Errorf("its standing is %v", shown)
	}
}

func TestANoteMayLinkToAnotherInTwoWays(t *testing.T) {
	e := open(t)
	do(t, e, AddNode, `{"id":"a","type":"topic","properties":{"name":"Apples"}}`)
	do(t, e, AddNode, `{"id":"b","type":"topic","properties":{"name":"Bridges"}}`)
	err := e.memory.Update(t.Context(), ana, "import", func(change *memory.Change) error {
		for _, edgeType := range []string{graph.LinksTo, "relates_to"} {
			for _, properties := range []rawjson.Object{rawjson.Empty, `{"heading":"Decisions"}`} {
				change.Unchecked().PutEdge(graph.Edge{ID: edgeType + string(properties), SourceID: "a", Type: edgeType, TargetID: "b", Properties: properties, CreatedAt: change.Now()})
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if repeats := questionsOf(t, e, `,"kind":"repeated_edge"`); len(repeats) != 1 || repeats[0].Links[0].Type != "relates_to" {
		t.Errorf("the repeats are %v", repeats)
	}
}
