package briefing

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

var noon = timeOf("2026-06-10T12:00:00Z")

// randomWorld has nodes of every sort. The ids of those that a reader in the project "here" must not be told start with "no".
func randomWorld(r *rand.Rand) *world {
	w := &world{}
	words := func() rawjson.Value {
		word := []string{"word ", "12 ", "会议", "a\n- b ", "Q"}[r.IntN(5)]
		return rawjson.String(fmt.Sprint(r.IntN(50), strings.Repeat(word, 1<<r.IntN(10))))
	}
	w.node("here", "project", `{"name":"Here"}`, 1)
	w.node("no-there", "project", `{"name":"There"}`, 1)
	w.node("no-part", "topic", `{"name":"Part"}`, 1)
	w.edge("no-part", "part_of", "no-there")
	w.node(graph.Me, "person", fmt.Sprintf(`{"name":%s}`, words()), 1)
	w.node(graph.BootstrapID, "note", fmt.Sprintf(`{"rules":%s}`, words()), 1)
	for i := range r.IntN(80) {
		more := []string{`"kind":"task"`, `"kind":"event"`, `"kind":"preference"`, `"kind":"decision"`, `"key":"handoff"`, `"kind":"fact"`}[r.IntN(6)]
		n := w.node(fmt.Sprint("f", i), graph.Fact, fmt.Sprintf(`{"text":%s,%s}`, words(), more), noon-moment.Time(r.IntN(5))*day)
		if r.IntN(6) == 0 {
			n.Labels = graph.Pinned
		}
		if n.Kind() == graph.Event {
			n.ValidFrom = noon + moment.Time(r.IntN(100)-20)*day
		}
		link := [][2]string{{graph.About, graph.Me}, {graph.StoredIn, "here"}, {graph.StoredIn, "no-there"}, {graph.About, "no-part"}}[r.IntN(4)]
		if r.IntN(6) == 0 {
			*n = n.Withdrawn(noon - 1)
			n.ValidTo = noon - 1
		}
		if n.ValidTo != 0 || strings.HasPrefix(link[1], "no") {
			n.ID = "no" + n.ID
		}
		w.edge(n.ID, link[0], link[1])
	}
	return w
}

func TestAnyBriefingKeepsItsPromises(t *testing.T) {
	item := regexp.MustCompile(`^- (.*) \[([\w-]+)\]$`)
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		w := randomWorld(r)
		budget := 1 + r.IntN(10<<r.IntN(11))
		brief := func() Text {
			state, view := w.at(t, noon)
			return Brief(state, view, Reader{Zone: time.UTC, Project: view.Node("here")}, budget)
		}
		got := brief()
		r.Shuffle(len(w.nodes), func(i, j int) { w.nodes[i], w.nodes[j] = w.nodes[j], w.nodes[i] })
		if Tokens(got.Text) > min(budget, longest) || got.Text != brief().Text {
			t.Fatalf("seed %d: over %d tokens, or not the same twice:\n%s", seed, budget, got.Text)
		}
		var told, whole []string
		for line := range strings.SplitSeq(got.Text, "\n") {
			match := item.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			if strings.HasPrefix(match[2], "no") || slices.Contains(told, match[2]) {
				t.Fatalf("seed %d: told wrongly, or twice: %s", seed, line)
			}
			told = append(told, match[2])
			if !strings.Contains(line, ellipsis) {
				whole = append(whole, match[2])
			}
		}
		if !slices.Equal(got.IDs, whole) || (budget > 100 && len(told) == 0) {
			t.Fatalf("seed %d: the ids are %v for:\n%s", seed, got.IDs, got.Text)
		}
	}
}

func TestWhereTheLastChatStopped(t *testing.T) {
	var w world
	w.node("shop", "project", `{"name":"Shop"}`, 1)
	w.node("blog", "project", `{"name":"Blog"}`, 1)
	fact := func(id, more string, daysAgo moment.Time) {
		w.node(id, graph.Fact, fmt.Sprintf(`{"text":"Fact %s",%s}`, id, more), noon-daysAgo*day)
		w.edge(id, graph.StoredIn, "shop")
	}
	talk := func(id, project string, daysAgo moment.Time, texts ...string) {
		w.node(id, graph.Chat, `{}`, noon)
		w.edge(id, graph.HeldIn, project)
		for i, text := range texts {
			role := []string{graph.RoleUser, graph.RoleAssistant}[i%2]
			n := w.node(fmt.Sprint(id, i), graph.Message, fmt.Sprintf(`{"role":%q,"text":%q}`, role, text), noon)
			n.ValidFrom = noon - daysAgo*day + moment.Time(i)
			w.edge(n.ID, graph.MessageOf, id)
		}
	}
	want := func(heading string, ids ...string) {
		t.Helper()
		state, view := w.at(t, noon)
		text := Brief(state, view, Reader{Zone: time.UTC, Project: view.Node("shop"), Chat: "own"}, 1000).Text
		if !regexp.MustCompile(heading + `:\n- .* \[` + strings.Join(ids, `\]\n- .* \[`) + `\]\n[^-]`).MatchString(text) {
			t.Errorf("want %v under %s:\n%s", ids, heading, text)
		}
	}
	const stopped = "Where the last chat stopped"
	fact("a", `"session":"first"`, 30)
	fact("b", `"session":"second"`, 21)
	fact("c", `"session":"second"`, 20)
	want("Stored last", "c", "b")

	talk("old", "shop", 10, "Port the refunds", "Two tests fail")
	want(stopped, "old0", "old1")
	fact("handoff", `"key":"handoff"`, 8)
	want(stopped, "handoff")

	talk("own", "shop", 1, "Hello", "Hello")
	talk("other", "blog", 1, "Fix the feed", "Done")
	want(stopped, "handoff")
	talk("new", "shop", 3, "Hello", "Hello", "Mend the tests", strings.Repeat("One passes now. ", 12), "Thanks", "You are welcome")
	want(stopped, "handoff", "new2", "new3", "new4", "new5")
	talk("sum", "shop", 2, "What is 17 times 23?", "391")
	talk("last", "shop", 1, "And 2 times 3?", "6")
	want(stopped, "handoff", "new2", "new3", "new4", "new5", "last0", "last1")
}

func TestTasksNearestToTodayStayAndAreToldByDate(t *testing.T) {
	var w world
	add := func(id, properties string) { w.node(id, graph.Fact, `{"kind":"task",`+properties+`}`, noon-5*day) }
	add("undated", `"text":"Tidy up"`)
	add("named", `"text":"Pay the rent by 12 June"`)
	add("tomorrow", `"text":"Call Ana","due":"2026-06-11"`)
	add("late", `"text":"Send the form","due":"2026-06-08"`)
	brief := func() []string {
		state, view := w.at(t, noon)
		return Brief(state, view, Reader{Zone: time.UTC}, 400).IDs
	}
	if got := brief(); !slices.Equal(got, []string{"late", "tomorrow", "named", "undated"}) {
		t.Errorf("got %v", got)
	}
	for i := range 50 {
		add(fmt.Sprint("stale", i), fmt.Sprintf(`"text":"Old chore %d","due":"2025-01-01"`, i))
	}
	if got := brief(); !slices.Equal(got[len(got)-3:], []string{"late", "tomorrow", "named"}) {
		t.Errorf("got %v", got)
	}
}
