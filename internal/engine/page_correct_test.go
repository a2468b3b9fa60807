package engine

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"loregraph/internal/args"
	"loregraph/internal/display"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// doIn is do for a caller in a zone.
func doIn[Request, Reply any](t *testing.T, e *Engine, zone string, op *Operation[Request, Reply], arguments string) Reply {
	t.Helper()
	who := ana
	who.TimeZone = zone
	req, err := args.DecodeAt[Request](rawjson.Value(arguments), time.Now().In(who.Zone()))
	if err != nil {
		t.Fatal(err)
	}
	result, err := op.Run(t.Context(), e, who, req)
	if err != nil {
		t.Fatalf("%s %s: %v", op.Name, arguments, err)
	}
	return result.Reply
}

func storedGraph(t *testing.T, e *Engine) (nodes map[string]graph.Node, edges []*graph.Edge) {
	nodes = map[string]graph.Node{}
	err := e.memory.Read(func(s *memory.State) error {
		for _, n := range s.Graph.Nodes() {
			nodes[n.ID] = *n
		}
		edges = s.Graph.SortedEdges()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return nodes, edges
}

// textsAt returns the texts of the facts that hold at a date, or now.
func textsAt(t *testing.T, e *Engine, date string) (texts []string) {
	at := e.memory.Now()
	if date != "" {
		at, _ = moment.Parse(date)
	}
	nodes, _ := storedGraph(t, e)
	for _, n := range nodes {
		if n.Type == graph.Fact && n.ShowsAt(at) {
			texts = append(texts, n.Text("text"))
		}
	}
	slices.Sort(texts)
	return texts
}

func wantTexts(t *testing.T, e *Engine, date string, want ...string) {
	t.Helper()
	if got := textsAt(t, e, date); !slices.Equal(got, want) {
		t.Errorf("at %q: got %q, want %q", date, got, want)
	}
}

func TestMendingTheTextChangesNothingElse(t *testing.T) {
	e := open(t)
	random := rand.New(rand.NewPCG(19, 5))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	zone := func() string { return pick("UTC", "Asia/Tokyo", "America/Los_Angeles") }
	do(t, e, AddNode, `{"id":"ana","type":"person"}`)
	var ids []string
	for i := range 60 {
		id := doIn(t, e, zone(), Remember, fmt.Sprintf(`{"text":"Fact %d"%s%s%s%s%s}`, i,
			pick("", `,"about":["ana"]`), pick("", `,"key":"a"`, `,"key":"b"`),
			pick("", "", `,"kind":"event"`, `,"kind":"task","due":"2031-05-06"`, `,"kind":"Preference"`),
			pick("", `,"valid_from":"2010-03-04"`, `,"valid_from":"2015-03-04T09:00:00.123456Z","valid_to":"2018-01-01"`, `,"valid_to":"2012-01-01"`, `,"valid_from":"2090-06"`),
			pick("", `,"source":"a call","session":"s1","confidence":0.25,"labels":"pinned,x","cues":["c"],"files":["a.go"]`))).Node.ID
		ids = append(ids, id)
		switch random.IntN(5) {
		case 0:
			do(t, e, Remember, fmt.Sprintf(`{"retract":%q}`, id))
		case 1:
			do(t, e, UpdateNode, fmt.Sprintf(`{"id":%q,"properties":{"ticket":12345678901234567890123}}`, id))
		}
	}
	for _, id := range ids {
		before, edgesBefore := storedGraph(t, e)
		text := before[id].Properties.Get("text")
		doIn(t, e, zone(), CorrectFact, fmt.Sprintf(`{"id":%q,"properties":{"text":"Mended %s"}}`, id, id))
		after, edgesAfter := storedGraph(t, e)
		for other, want := range before {
			// The parts of an interrupted fact share their text.
			if want.Properties.Get("text") == text {
				want.Properties = want.Properties.With("text", rawjson.String("Mended "+id))
				want.UpdatedAt = after[other].UpdatedAt
			}
			if after[other] != want {
				t.Fatalf("mending %s left\n%+v, want\n%+v", id, after[other], want)
			}
		}
		if len(after) != len(before) || !reflect.DeepEqual(edgesAfter, edgesBefore) {
			t.Fatalf("mending %s added or changed other items", id)
		}
	}
}

func TestAChangeKeepsThePastAndAllThatIsUntouched(t *testing.T) {
	for _, key := range []string{"", "home"} {
		e := open(t)
		do(t, e, AddNode, `{"id":"ana","type":"person"}`)
		do(t, e, AddNode, `{"id":"ben","type":"person"}`)
		do(t, e, Remember, fmt.Sprintf(`{"id":"f","text":"Oslo","about":["ana"],"key":%q,"source":"a call","session":"s","confidence":0.5,
			"labels":"pinned","cues":["city"],"files":["a.md"],"valid_from":"2020-01-01","valid_to":"2090-01-01"}`, key))
		old := do(t, e, UpdateNode, `{"id":"f","properties":{"ticket":12345678901234567890123}}`).Reply.Node
		next := do(t, e, CorrectFact, `{"id":"f","has_changed":true,"valid_from":"2024-01-01","properties":{"text":"Lima"},"remove":["cues"],"add_about":["ben"]}`).Reply.Node

		if want := old.Properties.With("text", `"Lima"`).Without("cues"); next.Properties != want || next.Labels != old.Labels || next.ValidTo != old.ValidTo {
			t.Errorf("got %+v, want %s with the labels and the end of %+v", next, want, old)
		}
		if about := do(t, e, FormValues, fmt.Sprintf(`{"id":%q}`, next.ID)).Reply.Card.About; !slices.Equal(about, []string{"ana", "ben"}) {
			t.Errorf("it is about %q", about)
		}
		wantTexts(t, e, "2022-01-01", "Oslo")
		wantTexts(t, e, "", "Lima")

		do(t, e, DisownFact, fmt.Sprintf(`{"id":%q}`, next.ID))
		wantTexts(t, e, "2025-01-01", "Oslo")
		do(t, e, Remember, `{"retract":"f"}`)
		do(t, e, DisownFact, `{"id":"f"}`)
		wantTexts(t, e, "2022-01-01")
	}
}

func TestAnEventKeepsItsDaysInEveryZone(t *testing.T) {
	e := open(t)
	doIn(t, e, "Asia/Tokyo", Remember, `{"id":"trip","text":"Lisbon","kind":"event","key":"trip","valid_from":"2026-06-18","valid_to":"2026-06-22"}`)
	doIn(t, e, "Asia/Tokyo", Remember, `{"id":"call","text":"Call","kind":"event","valid_from":"2026-06-18T09:00"}`)
	next := doIn(t, e, "America/Lima", CorrectFact, `{"id":"trip","has_changed":true,"properties":{"text":"Porto"},"valid_to":"2026-06-23"}`).Node.ID
	for _, zone := range []string{"Asia/Tokyo", "UTC", "America/Los_Angeles"} {
		if got := doIn(t, e, zone, FormValues, fmt.Sprintf(`{"id":%q}`, next)).Dates; got != (FormDates{ValidFrom: "2026-06-18", ValidTo: "2026-06-23"}) {
			t.Errorf("in %s: %+v", zone, got)
		}
	}
	if got := doIn(t, e, "America/Lima", FormValues, `{"id":"call"}`).Dates.ValidFrom; got != "2026-06-17T19:00" {
		t.Errorf("the call is at %s", got)
	}
	wantTexts(t, e, "", "Call", "Porto")
}

func TestADueDayIsTheSameInEveryZone(t *testing.T) {
	e := open(t)
	const auckland = "Pacific/Auckland"
	doIn(t, e, "UTC", Remember, `{"id":"utc","text":"A","due":"2090-03-01"}`)
	doIn(t, e, auckland, Remember, `{"id":"east","text":"B","due":"1 March 2090"}`)
	doIn(t, e, auckland, Remember, `{"id":"start","text":"C","kind":"task","key":"c","valid_from":"2090-03-01"}`)
	doIn(t, e, auckland, Remember, `{"id":"end","text":"D","kind":"task","valid_to":"2090-03-01"}`)
	doIn(t, e, auckland, Remember, `{"id":"done","text":"E","kind":"task","valid_from":"2090-03-01"}`)
	doIn(t, e, auckland, Remember, `{"done":"done"}`)
	doIn(t, e, "UTC", Remember, `{"id":"moved","text":"F","due":"2090-02-01T09:00"}`)
	doIn(t, e, auckland, CorrectFact, `{"id":"moved","due":"2090-03-01"}`)
	for _, id := range []string{"utc", "east", "start", "end", "done", "moved"} {
		for _, zone := range []string{auckland, "UTC", "America/Lima"} {
			if got := doIn(t, e, zone, FormValues, fmt.Sprintf(`{"id":%q}`, id)).Dates.Due; got != "2090-03-01" {
				t.Errorf("in %s, %s is due %s", zone, id, got)
			}
		}
	}
	doIn(t, e, "UTC", CorrectFact, `{"id":"moved","due":"2090-03-01T00:00"}`)
	if got := doIn(t, e, "America/Lima", FormValues, `{"id":"moved"}`).Dates.Due; got != "2090-02-28T19:00" {
		t.Errorf("a time was given, but it is due %s", got)
	}
	if got := do(t, e, CorrectFact, `{"id":"moved","due":""}`).Reply.Node.Properties.Get("due"); got != "" {
		t.Errorf("it is still due %s", got)
	}
}

func TestACorrectionSaysWhatIsBelievedNow(t *testing.T) {
	for correction, want := range map[string]string{
		`"properties":{"text":"31"}`: "true [] []",
		`"valid_from":"2020-04-01"`:  "false [20] []",
		`"add_about":["ben"]`:        "false [40 20] []",
		`"properties":{"key":"oil"}`: "true [20] [5]",
	} {
		e := open(t)
		do(t, e, AddNode, `{"id":"ben","type":"person"}`)
		do(t, e, Remember, `{"text":"5","key":"oil","valid_from":"2020-01-01"}`)
		do(t, e, Remember, `{"text":"10","key":"wax","valid_from":"2020-01-01"}`)
		do(t, e, Remember, `{"text":"20","key":"wax","valid_from":"2020-06-01"}`)
		do(t, e, Remember, `{"id":"f","text":"30","key":"wax","valid_from":"2020-09-01"}`)
		do(t, e, Remember, `{"text":"40","key":"wax","about":["ben"],"valid_from":"2021-01-01"}`)
		reply := do(t, e, CorrectFact, `{"id":"f",`+correction+`}`).Reply
		name := func(ref display.Ref) string { return ref.Name }
		if got := fmt.Sprint(reply.Holds, each(reply.Believed, name), each(reply.Ended, name)); got != want {
			t.Errorf("%s: got %s, want %s", correction, got, want)
		}
	}
}

func TestACorrectionEndsNothingThatThePersonHasNotSeen(t *testing.T) {
	e := open(t)
	read := do(t, e, Remember, `{"id":"old","text":"Prot 80","key":"port"}`).Change
	do(t, e, Remember, `{"id":"new","text":"Port 90","key":"port"}`)
	for _, hasChanged := range []bool{false, true} {
		_, err := try(t, e, ana, CorrectFact, fmt.Sprintf(`{"id":"old","has_changed":%t,"properties":{"text":"Port 80"},"if_unchanged_since":%d}`, hasChanged, read))
		wantFailure(t, err, fault.Conflict, `node "old"`)
	}
	if editors := do(t, e, FormValues, fmt.Sprintf(`{"id":"old","since":%d}`, read)).Reply.Editors; len(editors) != 1 || editors[0].Client != ana.Client {
		t.Errorf("changed by %+v", editors)
	}

	read = do(t, e, Remember, `{"id":"loose","text":"Host b"}`).Change
	do(t, e, Remember, `{"id":"host","text":"Host a","key":"host"}`)
	const takeKey = `{"id":"loose","has_changed":true,"properties":{"key":"host"},"if_unchanged_since":%d}`
	_, err := try(t, e, ana, CorrectFact, fmt.Sprintf(takeKey, read))
	wantFailure(t, err, fault.Conflict, `node "host" was added`)
	if ended := do(t, e, CorrectFact, fmt.Sprintf(takeKey, read+1)).Reply.Ended; len(ended) != 1 || ended[0].Name != "Host a" {
		t.Errorf("it ended %+v", ended)
	}
	wantTexts(t, e, "", "Host b", "Port 90")
}

func TestALinkEndsNoneThatThePersonHasNotSeen(t *testing.T) {
	e := open(t)
	do(t, e, ApplySchema, `{"yaml":"edges: {lives_in: {description: Home, single: true}}"}`)
	var read int64
	for _, id := range []string{"ana", "oslo", "lima"} {
		read = do(t, e, AddNode, fmt.Sprintf(`{"id":%q,"type":"topic"}`, id)).Change
	}
	do(t, e, AddEdge, `{"id":"e","type":"lives_in","source_id":"ana","target_id":"oslo"}`)
	_, err := try(t, e, ana, AddLink, fmt.Sprintf(`{"type":"lives_in","source_id":"ana","target_id":"lima","if_unchanged_since":%d}`, read))
	wantFailure(t, err, fault.Conflict, `edge "e" was added`)
}
