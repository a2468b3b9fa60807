package port

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/test/internal/harness"
)

const datedFile = `{"name":"Ana","entityType":"person","observations":[{"text":"Lives in Porto","timestamp":"2024-03-05T10:00:00Z"},{"text":"Plays chess","timestamp":"2024-03-05T10:00:00Z"},{"text":"Drinks tea","timestamp":"2024-06-01T10:00:00Z"},{"text":"Rides a bike","timestamp":"2024-07-01T10:00:00Z"}]}
{"name":"Atlas","entityType":"project","observations":["Uses Go"],"createdAt":"2023-02-03T10:00:00Z","updatedAt":"2023-04-01T10:00:00Z","version":2}
{"from":"Ana","to":"Atlas","relationType":"works_on","createdAt":1710000000}
{"from":"Ana","to":"Atlas","relationType":"leads","createdAt":1710000000,"validTo":1720000000}
`

func (s store) fact(text string) *graph.Node {
	s.t.Helper()
	for _, n := range s.state().Graph.SortedNodes() {
		if n.Type == graph.Fact && n.Text("text") == text {
			return n
		}
	}
	s.t.Fatalf("no fact says %q", text)
	return nil
}

// dates shows each item, oldest first, with when it was stored and its validity. A time after start is "now".
func (s store) dates(start moment.Time) string {
	show := func(t moment.Time) string {
		if t >= start {
			return "now"
		}
		return t.Seconds().String()
	}
	var lines []string
	for _, n := range s.state().Graph.SortedNodes() {
		lines = append(lines, fmt.Sprintf("%s: %s %s [%s,%s]", n.ShortName(), show(n.CreatedAt), show(n.UpdatedAt), show(n.ValidFrom), show(n.ValidTo)))
	}
	for _, e := range s.state().Graph.SortedEdges() {
		if !graph.IsSystem(e.Type) {
			lines = append(lines, fmt.Sprintf("%s: %s [%s,%s]", e.Type, show(e.CreatedAt), show(e.ValidFrom), show(e.ValidTo)))
		}
	}
	return strings.Join(lines, "\n")
}

const datedPicture = `Uses Go: 2023-02-03T10:00:00Z 2023-02-03T10:00:00Z [,]
Atlas: 2023-02-03T10:00:00Z 2023-04-01T10:00:00Z [,]
Lives in Porto: 2024-03-05T10:00:00Z 2024-03-05T10:00:00Z [2024-03-05T10:00:00Z,]
Ana: 2024-03-05T10:00:00Z 2024-03-05T10:00:00Z [,]
Plays chess: 2024-03-05T10:00:00Z 2024-03-05T10:00:00Z [2024-03-05T10:00:00Z,]
Drinks tea: 2024-06-01T10:00:00Z 2024-06-01T10:00:00Z [2024-06-01T10:00:00Z,]
Rides a bike: 2024-07-01T10:00:00Z 2024-07-01T10:00:00Z [2024-07-01T10:00:00Z,]
works_on: 2024-03-09T16:00:00Z [,]
leads: 2024-03-09T16:00:00Z [,2024-07-03T09:46:40Z]`

func TestObservationsAreDatedByTheirTimestamps(t *testing.T) {
	s, start := open(t), moment.Now()
	counts(t, s.load("m.jsonl", datedFile), `[2,2,5,[]]`)
	if got := s.dates(start); got != datedPicture {
		t.Errorf("the dates are\n%s", got)
	}
	harness.Want(t, s.ok("search", `{"type":"_fact","since":"2024-05-01","until":"2024-06-15"}`), "nodes.#.properties.text", `["Drinks tea"]`)
	harness.Want(t, s.ok("search", `{"since":"7d"}`), "nodes.#", "0")
	harness.Want(t, s.ok("recall", `{"query":"What did I learn in June 2024?"}`), "items.0.text", `"Drinks tea"`)
	harness.Want(t, s.load("m.jsonl", datedFile), "change", "")
	exported := read(t, s.export("mcp-memory"))
	harness.Want(t, gjson.Parse(exported), "..#.observations", `[["Uses Go"],["Lives in Porto","Plays chess","Drinks tea","Rides a bike"]]`)
}

func TestSpellingsOfAnObservationsDate(t *testing.T) {
	const instant, day = "2024-03-09T16:00:00Z", "2024-03-09T00:00:00Z"
	cases := []struct{ observation, start string }{
		{`{"content":"#","createdAt":"2024-03-09T17:00:00+01:00"}`, instant},
		{`{"text":"#","created_at":1710000000}`, instant},
		{`{"text":"#","Timestamp":1710000000000}`, instant},
		{`{"text":"#","ts":"1710000000.0","updatedAt":"2025-01-01"}`, instant},
		{`{"text":"#","metadata":{"created_at":"2024-03-09 16:00:00"}}`, instant},
		{`{"text":"2020-01-01: #","timestamp":1710000000}`, instant},
		{`{"text":"#","date":"9 March 2024"}`, day},
		{`"[2024-03-09] #"`, day},
		{`"2024-03-09: #"`, day},
		{`"2024-03-09 16:00 - #"`, instant},
		{`"(2024-03-09T16:00:00.000Z) #"`, instant},
		{`"2024-03-09 is the day of #"`, ""},
		{`"2999-03-09: #"`, ""},
		{`"1969-07-20: #"`, "1969-07-20T00:00:00Z"},
		{`{"text":"#","date":"1985-04-02"}`, "1985-04-02T00:00:00Z"},
		{`{"text":"#","timestamp":null}`, ""},
		{`{"text":"#","timestamp":"03/04/2024"}`, ""},
		{`{"text":"#","timestamp":"2999-01-01"}`, ""},
		{`{"text":"#","timestamp":"0001-01-01T00:00:00Z"}`, ""},
	}
	var list []string
	for i, c := range cases {
		list = append(list, strings.Replace(c.observation, "#", fmt.Sprintf("case %d.", i), 1))
	}
	s := open(t)
	report := s.load("m.jsonl", `{"name":"Ana","entityType":"person","observations":[`+strings.Join(list, ",")+`]}`)
	harness.Want(t, report, "[facts,notes.#]", fmt.Sprintf("[%d,4]", len(cases)))
	harness.Holds(t, report.Get("notes.0").Str, `line 1, observation 13: its date is not used as its start: "2999-03-09" is in the future`)
	harness.Holds(t, report.Get("notes.1").Str, `line 1, observation 17: its "timestamp" is kept only as a property: the date "03/04/2024" is ambiguous`)
	for i, c := range cases {
		text := regexp.MustCompile(fmt.Sprintf(`[^"]*case %d\.`, i)).FindString(list[i])
		if got := s.fact(text).ValidFrom.String(); got != c.start {
			t.Errorf("%s starts at %q, want %q", c.observation, got, c.start)
		}
	}
}

func TestObservationRepeatedOnAnotherDate(t *testing.T) {
	const (
		porto  = `{"text":"Lives in Porto","timestamp":"2022-01-01"}`
		berlin = `{"text":"Lives in Berlin","timestamp":"2023-01-01"}`
		back   = `{"text":"Lives in Porto","timestamp":"2025-01-01"}`
		starts = `["2022-01-01T00:00:00Z","2023-01-01T00:00:00Z","2025-01-01T00:00:00Z"]`
	)
	line := func(observations ...string) string {
		return `{"name":"Ana","entityType":"person","observations":[` + strings.Join(observations, ",") + `]}`
	}
	whole := line(porto, berlin, back, back, `"Lives in Porto"`)
	s := open(t)
	for _, earlier := range []string{whole, line(porto, berlin), line(back), line(`"Lives in Porto"`)} {
		s.load("m.jsonl", earlier)
		s.load("m.jsonl", whole)
		harness.Want(t, gjson.Parse(read(t, s.export("jsonl"))), `..#(type=="_fact")#.valid_from`, starts)
		harness.Want(t, s.load("m.jsonl", whole), "change", "")
		s = open(t)
	}

	s.load("m.jsonl", line(porto))
	s.ok("remember", `{"retract":"`+s.fact("Lives in Porto").ID+`"}`)
	counts(t, s.load("m.jsonl", line(porto, back)), nothing)
}

// undated returns a memory with datedFile as it was stored when imports read no dates.
// That is this version's reading with every time set to the present, and with the ids of undated edges.
func undated(t *testing.T) store {
	s := open(t)
	unknownKeys := strings.NewReplacer("timestamp", "x1", "createdAt", "x2", "updatedAt", "x3")
	withoutRelations, _, _ := strings.Cut(datedFile, `{"from"`)
	s.load("m.jsonl", unknownKeys.Replace(withoutRelations))
	entities := strings.NewReplacer(`"x1"`, `"timestamp"`, `"x2"`, `"createdAt"`, `"x3"`, `"updatedAt"`).Replace(read(t, s.export("jsonl")))
	s = open(t)
	s.load("export.jsonl", entities)
	// A table gives an edge the same id, and reads no date in its properties.
	s.load("edges.csv", `source,target,type,properties
Ana,Atlas,works_on,"{""createdAt"":1710000000}"
Ana,Atlas,leads,"{""createdAt"":1710000000,""validTo"":1720000000}"`)
	return s
}

func TestEarlierImportGainsItsDates(t *testing.T) {
	start := moment.Now()
	s := undated(t)
	before := s.dates(start)
	harness.Want(t, s.load("m.jsonl", datedFile), "[nodes,edges,facts,updated]", "[0,0,0,9]")
	if got := s.dates(start); got != datedPicture {
		t.Errorf("the dates are\n%s", got)
	}
	harness.Want(t, s.load("m.jsonl", datedFile), "change", "")
	s.ok("undo", `{}`)
	if got := s.dates(start); got != before {
		t.Errorf("after undo the dates are\n%s", got)
	}
}

func TestCorrectionsOutliveTheDates(t *testing.T) {
	start := moment.Now()
	s := undated(t)
	id := func(text string) string { return `"` + s.fact(text).ID + `"` }
	s.ok("update_node", `{"id":`+id("Lives in Porto")+`,"properties":{"key":"home"}}`)
	s.ok("remember", `{"text":"Lives in Oslo","about":["Ana"],"key":"home","valid_from":"2020-01-01"}`)
	s.ok("update_node", `{"id":`+id("Plays chess")+`,"labels":"pinned","properties":{"text":"Plays go"}}`)
	s.ok("remember", `{"retract":`+id("Drinks tea")+`}`)
	s.ok("update_node", `{"id":`+id("Rides a bike")+`,"valid_from":"2010-01-01"}`)
	counts(t, s.load("m.jsonl", datedFile), nothing)
	for _, line := range []string{
		"Lives in Porto: 2024-03-05T10:00:00Z now [,2020-01-01T00:00:00Z]", "Lives in Oslo: now now [2020-01-01T00:00:00Z,]",
		"Plays go: 2024-03-05T10:00:00Z now [,]", "Drinks tea: 2024-06-01T10:00:00Z now [,now]", "Rides a bike: now now [2010-01-01T00:00:00Z,]",
	} {
		harness.Holds(t, s.dates(start), line)
	}
	harness.Want(t, s.load("m.jsonl", datedFile), "change", "")
}

func TestEntityOnSeveralLinesKeepsItsDates(t *testing.T) {
	s, start := open(t), moment.Now()
	const text = `{"name":"Ana","entityType":"person","createdAt":"2024-05-01"}{"name":"Ana","entityType":"person","createdAt":"2024-02-01"}`
	s.load("m.jsonl", text)
	harness.Holds(t, s.dates(start), "Ana: 2024-02-01T00:00:00Z 2024-05-01T00:00:00Z")
	harness.Want(t, s.load("m.jsonl", text), "change", "")
}

func TestAnOldRelationDoesNotEndANewerOne(t *testing.T) {
	s := open(t)
	s.ok("apply_schema", `{"yaml":"edges: {works_on: {single: true}}"}`)
	s.load("m.jsonl", clean)
	s.load("old.jsonl", `{"from":"Ana","to":"Zeus","relationType":"works_on","createdAt":"2024-01-01"}`)
	harness.Want(t, s.ok("list_edges", `{"type":"works_on"}`), "edges.#.target_id", `["Atlas"]`)
}

func TestPurgeReachesWhatWasRedated(t *testing.T) {
	s, u := undated(t), harness.NewUser(t)
	u.Run("import", s.export("jsonl"))
	u.Run("import", u.Write("m.jsonl", datedFile))
	kept, merged := s.fact("Drinks tea").ID, s.fact("Plays chess").ID
	u.Run("call", "merge_nodes", `{"keep":"`+kept+`","merge":["`+merged+`"]}`)
	u.Run("purge", kept, "--yes")
	stored, err := os.ReadFile(u.File("memory"))
	harness.Must(t, err)
	history := u.Run("call", "history", `{"id":"`+merged+`"}`).Stdout
	if strings.Contains(history+string(stored), "Plays chess") {
		t.Errorf("the merged fact is still there: %s", history)
	}
}
