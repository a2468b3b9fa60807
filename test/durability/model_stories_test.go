//go:build unix

package durability

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/test/internal/inprocess"
)

const longestStory = 7

// Random stories of keyed facts and single edges must give the oracle's answer
// at every moment, by every way in, and also after some are ended or deleted.
func TestModelOfDates(t *testing.T) {
	for seed, way := range []string{"calls", "batch", "merge", "jsonl", "csv", "duckdb"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			count := 150
			if way == "calls" {
				count = 24
			}
			r := rand.New(rand.NewPCG(uint64(seed), 1))
			stories := make([]story, count)
			for i := range stories {
				stories[i] = drawStory(r, i)
			}
			ours := newTeller(t, stories)
			ours.tell(r, way)
			for _, s := range stories {
				s.replay()
			}
			ours.compare("as told")
			ours.end(r)
			ours.compare("after endings")
			ours.deleteSome(r)
		})
	}
}

func year(n int) moment.Time { return moment.Of(time.Date(n, 1, 1, 0, 0, 0, 0, time.UTC)) }

// storyKinds take turns: a key, a single type, and one that is symmetric too.
var storyKinds = []string{"", "lives_in", "married_to"}

func person(story, i int) string { return fmt.Sprintf("p%d-%d", story, i) }

func drawStory(r *rand.Rand, number int) story {
	years := []int{2010, 2012, 2014, 2016, 2018, 2020, 2990, 2992, 2994}
	all := make(story, 2+r.IntN(longestStory-1))
	for i := range all {
		people := r.Perm(4)
		s := &statement{id: fmt.Sprintf("s%d-%d", number, i), places: []string{person(number, 0)}, target: person(number, 1+r.IntN(3))}
		if storyKinds[number%len(storyKinds)] == "married_to" {
			s.places, s.target = []string{person(number, people[0]), person(number, people[1])}, person(number, people[1])
		}
		dates := r.Perm(len(years))[:2]
		from, to := year(years[slices.Min(dates)]), year(years[slices.Max(dates)])
		switch r.IntN(6) {
		case 0:
		case 1:
			s.to = to
		case 2, 3:
			s.from = from
		default:
			s.from, s.to = from, to
		}
		all[i] = s
	}
	return all
}

// setApart notes which places of a statement are others at first.
func (s *statement) setApart(isOther func(place string) bool) {
	for _, place := range s.places {
		if isOther(place) {
			place += " apart"
		}
		s.apart = append(s.apart, place)
	}
}

// teller tells stories to a memory.
type teller struct {
	t       *testing.T
	memory  *inprocess.Memory
	stories []story
}

func newTeller(t *testing.T, stories []story) teller {
	x := teller{t, inprocess.Open(t), stories}
	x.call("apply_schema", `{"yaml":"edges: {lives_in: {description: Home, single: true}, married_to: {description: Spouse, single: true, symmetric: true}}"}`)
	var people []string
	for number := range stories {
		for _, id := range []string{person(number, 0), person(number, 0) + "-twin", person(number, 1), person(number, 2), person(number, 3)} {
			people = append(people, operation("add_node", fmt.Sprintf(`{"id":%q,"type":"person"}`, id)))
		}
	}
	x.batch(people)
	return x
}

func operation(tool, arguments string) string {
	return fmt.Sprintf(`{"tool":%q,"args":%s}`, tool, arguments)
}

func (x teller) call(tool, arguments string) gjson.Result {
	x.t.Helper()
	reply := x.memory.Call(x.t.Context(), caller.Caller{Connection: "model"}, tool, arguments)
	if reply.Err != nil {
		x.t.Fatalf("%s %.300s: %s", tool, arguments, reply.Text)
	}
	return gjson.Parse(reply.Text)
}

func (x teller) batch(operations []string) {
	x.t.Helper()
	if len(operations) > 0 {
		x.call("batch", `{"ops":[`+strings.Join(operations, ",")+`]}`)
	}
}

// write returns the call that stores a statement, with the first person under another id if need be.
func write(number int, s *statement, suffix string) (tool, arguments string) {
	id := func(of string) string {
		if of == person(number, 0) {
			return of + suffix
		}
		return of
	}
	common := fmt.Sprintf(`"id":%q,"valid_from":%q,"valid_to":%q`, s.id, s.from, s.to)
	kind := storyKinds[number%len(storyKinds)]
	if kind == "" {
		return "remember", fmt.Sprintf(`{%s,"text":%q,"key":"home","about":[%q]}`, common, s.id, id(s.places[0]))
	}
	return "add_edge", fmt.Sprintf(`{%s,"type":%q,"source_id":%q,"target_id":%q,"properties":{"text":%q}}`, common, kind, id(s.places[0]), id(s.target), s.id)
}

// tell stores the stories. For a merge or an import, about half of each is first told elsewhere.
func (x teller) tell(r *rand.Rand, way string) {
	theirs := x
	imports := !slices.Contains([]string{"calls", "batch", "merge"}, way)
	if imports {
		theirs = newTeller(x.t, x.stories)
	}
	var here, there []string
	for round := range longestStory {
		for number, all := range x.stories {
			if round >= len(all) {
				continue
			}
			switch elsewhere := r.IntN(2) == 0; {
			case way == "calls":
				x.call(write(number, all[round], ""))
			case way == "merge" && elsewhere:
				all[round].setApart(func(place string) bool { return place == person(number, 0) })
				here = append(here, operation(write(number, all[round], "-twin")))
			case imports && elsewhere:
				all[round].setApart(func(string) bool { return true })
				there = append(there, operation(write(number, all[round], "")))
			default:
				here = append(here, operation(write(number, all[round], "")))
			}
		}
		if imports || round == longestStory-1 {
			x.batch(here)
			theirs.batch(there)
			here, there = nil, nil
		}
	}
	if way == "merge" {
		for number := range x.stories {
			here = append(here, operation("merge_nodes", fmt.Sprintf(`{"keep":%q,"merge":["%[1]s-twin"]}`, person(number, 0))))
		}
		x.batch(here)
	}
	if imports {
		x.importFrom(theirs, way)
	}
	parts := x.parts()
	for _, s := range slices.Concat(x.stories...) {
		s.stored = parts[s.id][0].CreatedAt
	}
}

func (x teller) importFrom(theirs teller, format string) {
	path := fmt.Sprintf(`{"path":%q`, filepath.Join(x.t.TempDir(), "theirs."+format))
	if format == "duckdb" {
		theirs.call("backup", path+`}`)
	} else {
		theirs.call("export", path+`,"format":"`+format+`"}`)
	}
	x.call("import", path+`,"strict":true}`)
	if again := x.call("import", path+`}`); again.Get("change").Exists() {
		x.t.Errorf("a second import has changed the memory: %.2000s", again.Raw)
	}
}

// parts returns by statement the facts and edges that are stored for it.
func (x teller) parts() map[string][]graph.Node {
	parts := map[string][]graph.Node{}
	must(x.t, x.memory.Read(func(s *memory.State) error {
		for _, n := range s.Graph.Nodes() {
			parts[n.Text("text")] = append(parts[n.Text("text")], *n)
		}
		for e := range s.Graph.Edges() {
			n := graph.Node{ID: e.ID, Properties: e.Properties, CreatedAt: e.CreatedAt, Validity: e.Validity}
			parts[n.Text("text")] = append(parts[n.Text("text")], n)
		}
		return nil
	}))
	return parts
}

func (x teller) compare(stage string) {
	x.t.Helper()
	parts := x.parts()
	for _, all := range x.stories {
		for _, s := range all {
			if slices.ContainsFunc(parts[s.id], func(n graph.Node) bool { return n.ID == s.id }) == s.deleted {
				x.t.Fatalf("%s: %s is stored as %v", stage, s.id, parts[s.id])
			}
			for _, at := range all.moments() {
				holding := slices.DeleteFunc(slices.Clone(parts[s.id]), func(n graph.Node) bool { return !n.Covers(at) })
				if len(holding) > 1 || (len(holding) == 1) != all.holds(s, at) {
					for _, told := range all {
						x.t.Logf("%+v\n\tis stored as %v", *told, parts[told.id])
					}
					x.t.Fatalf("%s: %d parts of %s hold at %s", stage, len(holding), s.id, at)
				}
			}
		}
	}
}

// end gives an end in the future to some of the statements that have none.
func (x teller) end(r *rand.Rand) {
	var operations []string
	parts := x.parts()
	for number, all := range x.stories {
		s, at := all[r.IntN(len(all))], year(2991+2*r.IntN(2))
		if s.to != 0 || s.from > at || !slices.ContainsFunc(parts[s.id], func(n graph.Node) bool { return n.Covers(at) }) {
			continue
		}
		s.endedAt = at
		if storyKinds[number%len(storyKinds)] == "" {
			operations = append(operations, operation("remember", fmt.Sprintf(`{"retract":%q,"valid_to":%q}`, s.id, at)))
		} else {
			operations = append(operations, operation("update_edge", fmt.Sprintf(`{"id":%q,"valid_to":%q}`, s.id, at)))
		}
	}
	x.batch(operations)
}

// deleteSome deletes a statement of each story, and then takes that back.
func (x teller) deleteSome(r *rand.Rand) {
	var operations []string
	before := map[*statement]statement{}
	for _, s := range slices.Concat(x.stories...) {
		before[s] = *s
	}
	for number, all := range x.stories {
		s, tool := all[r.IntN(len(all))], "delete_edge"
		if storyKinds[number%len(storyKinds)] == "" {
			tool = "delete_node"
		}
		s.deleted = true
		all.returnStarts()
		operations = append(operations, operation(tool, fmt.Sprintf(`{"id":%q}`, s.id)))
	}
	x.batch(operations)
	x.compare("after deletions")
	x.call("undo", `{}`)
	for s, was := range before {
		*s = was
	}
	x.compare("after an undo")
}
