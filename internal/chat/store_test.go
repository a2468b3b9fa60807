package chat_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/chat"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

var start = moment.Of(time.Date(2025, time.March, 1, 10, 0, 0, 0, time.UTC))

func at(seconds float64) moment.Time { return start.Add(time.Duration(seconds * float64(time.Second))) }

// said reads lines such as "12 u yes": the seconds since start or "-" for no time, the role's first letter, and the text.
func said(lines ...string) []chat.Message {
	return lists.Map(lines, func(line string) (m chat.Message) {
		parts := strings.SplitN(line, " ", 3)
		var seconds float64
		if _, err := fmt.Sscan(parts[0], &seconds); err == nil {
			m.At = at(seconds)
		}
		m.Role, m.Text = map[string]string{"u": graph.RoleUser, "a": graph.RoleAssistant}[parts[1]], parts[2]
		return m
	})
}

// world is a change in which a test stores chats.
type world struct {
	testing.TB
	*memory.Change
}

// inChange runs a test within a change that is never committed, which is much quicker than a commit for each step.
func inChange(t testing.TB, m *memory.Memory, test func(world)) {
	t.Helper()
	err := m.Update(t.Context(), caller.Caller{}, "test", func(change *memory.Change) error {
		test(world{t, change})
		change.Discard()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func (w world) store(t chat.Transcript, whole bool) chat.Stored {
	t.Client = cmp.Or(t.Client, "claude-code")
	stored, err := chat.Store(w.Change, t, chat.Options{Whole: whole, Secrets: &secrets.Filter{}})
	if err != nil {
		w.Error(err)
	}
	return stored
}

func (w world) imports(id string, lines ...string) chat.Stored {
	return w.store(chat.Transcript{ID: id, Messages: said(lines...)}, true)
}

// hears captures each line by itself.
func (w world) hears(id string, lines ...string) {
	for _, line := range lines {
		w.store(chat.Transcript{ID: id, Messages: said(line)}, false)
	}
}

func (w world) messages(id string) []*graph.Node {
	nodes := lists.Map(w.In(chat.NodeID(id)), func(e *graph.Edge) *graph.Node { return w.Node(e.SourceID) })
	slices.SortFunc(nodes, graph.CompareMessages)
	return nodes
}

func (w world) texts(id string) string {
	return strings.Join(lists.Map(w.messages(id), func(n *graph.Node) string { return n.Text("text") }), "|")
}

func (w world) holds(id, want string) {
	w.Helper()
	if got := w.texts(id); got != want {
		w.Errorf("chat %s holds %q, want %q", id, got, want)
	}
}

func (w world) set(n *graph.Node, key, value string) {
	edited := *n
	edited.Properties = n.Properties.With(key, rawjson.String(value))
	if _, err := w.SaveNode(edited); err != nil {
		w.Error(err)
	}
}

func run(t *testing.T, tests map[string]func(world)) {
	m := memorytest.Open(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { inChange(t, m, test) })
	}
}

var thrice = []string{"0 u yes", "1 a one", "2 u yes", "3 a two", "4 u yes", "5 a three"}

const thriceText = "yes|one|yes|two|yes|three"

func TestNothingIsStoredTwice(t *testing.T) {
	run(t, map[string]func(world){
		"imported again, and after it has grown": func(w world) {
			w.imports("c", thrice[:3]...)
			if got := w.imports("c", thrice...); got != (chat.Stored{Messages: 3, Known: 3}) {
				w.Errorf("the grown chat: %+v", got)
			}
			w.imports("c", thrice...)
			w.imports("c", thrice[:2]...)
			w.holds("c", thriceText)
		},
		"captured from the middle": func(w world) {
			w.hears("c", "4.2 u yes", "5.2 a three")
			heard := w.messages("c")[0]
			w.imports("c", thrice...)
			w.holds("c", thriceText)
			if w.messages("c")[4] != heard {
				w.Error("the captured yes is not the third, or was written again")
			}
			if from := w.Node("chat:c").ValidFrom; from != at(0) {
				w.Errorf("the chat starts at %s", from)
			}
		},
		"captured by a clock that is a day ahead": func(w world) {
			w.hears("c", "86402 u yes", "86403 a two")
			w.imports("c", thrice...)
			w.holds("c", thriceText)
		},
		"imported before the hook's turn is stored": func(w world) {
			w.imports("c", thrice[:3]...)
			w.hears("c", "2.1 u yes", "3.1 a two", "4.1 u yes", "5.1 a three", "2.1 u yes")
			w.holds("c", thriceText)
		},
		"heard twice, and sent again later": func(w world) {
			w.hears("c", "0 u yes", "0.1 u yes", "1.1 a one", "1 a one", "2 u yes", "0 u yes", "0.1 u yes", "60 u yes")
			w.holds("c", "yes|one|yes|yes")
		},
		"a waiting turn takes its place": func(w world) {
			w.hears("c", "20 u later", "0 u earlier", "10 a reply")
			w.holds("c", "earlier|reply|later")
		},
		"a transcript that lags": func(w world) {
			w.hears("c", "100 u second", "110 a Done.")
			w.imports("c", "0 u first", "10 a Done.", "100 u second")
			w.holds("c", "first|Done.|second|Done.")
		},
		"a later part in a file of its own": func(w world) {
			w.imports("c", "0 u yes", "10 a one")
			w.imports("c", "900 u yes", "910 a two")
			w.holds("c", "yes|one|yes|two")
		},
		"read again in another zone": func(w world) {
			w.imports("c", "0 u yes", "10 a one")
			w.imports("c", "3600 u yes", "3610 a one")
			w.holds("c", "yes|one")
		},
		"white space": func(w world) {
			w.hears("c", "0 u a\r\nb ", "1 a first\n\nsecond")
			w.imports("c", "0 u a\nb", "1 a firstsecond")
			w.holds("c", "a\r\nb|first\n\nsecond")
		},
		"a whole turn and its last part": func(w world) {
			w.hears("c", "0 u go", "90 a I look.\nDone.ne.", "100 u more", "190 a Fine.", "200 u last", "290 a One.\nTwo.")
			w.imports("c", "0 u go", "50 a Done.", "100 u more", "150 a I try. Fine.", "200 u last", "210 a One.", "250 a Two.")
			w.holds("c", "go|I look.\nDone.ne.|more|Fine.|last|One.\nTwo.")
		},
		"part of a reply whose prompt no hook kept": func(w world) {
			w.hears("c", "900 u go", "910 a one", "930 a Done.", "940 u more")
			w.imports("c", "0 u go", "10 a one", "20 u /review", "30 a I look. Done.", "40 u more")
			w.holds("c", "go|one|/review|Done.|more")
		},
		"another turn's reply with the same end": func(w world) {
			w.hears("c", "100 u more", "110 a Tests pass. Done.")
			w.imports("c", "0 u go", "10 a Done.", "100 u more")
			w.holds("c", "go|Done.|more|Tests pass. Done.")
		},
		"text that was purged": func(w world) {
			lines := []string{"0 u hi", "1 a hello", "2 u tulip", "3 a So tulip it is, tulip."}
			w.hears("c", lines[2], "3 a I see. So tulip it is, tulip.")
			for _, n := range w.messages("c") {
				w.set(n, "text", strings.ReplaceAll(n.Text("text"), "tulip", secrets.Placeholder))
			}
			w.imports("c", lines...)
			w.hears("c", lines[2])
			w.holds("c", "hi|hello|[secret removed]|I see. So [secret removed] it is, [secret removed].")
		},
	})
}

func TestForksDoNotRepeat(t *testing.T) {
	origin := []string{"0 u plan", "10 a a plan", "20 u go", "30 a done"}
	fork := append(slices.Clone(origin), "100 u go", "110 a done")
	run(t, map[string]func(world){
		"after its origin": func(w world) {
			w.imports("origin", origin...)
			w.imports("fork", fork...)
			w.imports("fork", fork...)
			w.holds("fork", "go|done")
		},
		"before its origin": func(w world) {
			w.imports("fork", fork...)
			w.imports("origin", append(slices.Clone(origin), "200 u other")...)
			w.holds("fork", "plan|a plan|go|done|go|done")
			w.holds("origin", "other")
		},
		"both captured": func(w world) {
			w.hears("origin", "0.3 u plan", "11 a a plan", "20.3 u go", "31 a done")
			w.imports("fork", origin...)
			w.hears("fork", "100.3 u go", "111 a done")
			w.imports("fork", fork...)
			w.holds("fork", "go|done")
		},
		"when the origin is gone": func(w world) {
			w.imports("origin", origin...)
			w.imports("fork", fork...)
			for _, n := range w.messages("origin") {
				w.DeleteNode(n.ID)
			}
			w.imports("fork", fork...)
			w.holds("fork", "go|done")
		},
		"chats that only begin alike": func(w world) {
			w.imports("a", "0 u hi", "0 a hello", "0 u tea")
			w.imports("b", "0 u hi", "0 a hello", "0 u coffee")
			w.holds("b", "hi|hello|coffee")
			w.hears("c", "500 u hi", "501 a hello")
			w.imports("d", "502 u hi", "503 a hello")
			w.holds("d", "hi|hello")
			for _, id := range []string{"e", "f"} {
				w.store(chat.Transcript{ID: id, Client: "chat", Messages: said(thrice...)}, true)
				w.holds(id, thriceText)
			}
		},
	})
}

func TestOrderAndTimes(t *testing.T) {
	const future = "9e9"
	run(t, map[string]func(world){
		"missing, tied and backwards": func(w world) {
			lines := []string{"- u a", "50 a b", "50 u c", "- a d", "10 u e", "60 a f"}
			w.imports("c", lines...)
			first := w.messages("c")
			w.imports("c", lines...)
			w.holds("c", "a|b|c|d|e|f")
			times := lists.Map(first, func(n *graph.Node) moment.Time { return n.ValidFrom })
			if want := lists.Map([]float64{50, 50, 50, 50, 50, 60}, at); !slices.Equal(times, want) || !slices.Equal(first, w.messages("c")) {
				w.Errorf("times %v, want %v, and no change by the second import", times, want)
			}
		},
		"the year 1 is no time": func(w world) {
			messages := said("- u a", "50 a b")
			messages[0].At = moment.Of(time.Time{}.Add(time.Hour))
			w.store(chat.Transcript{ID: "c", Messages: messages}, true)
			if from := w.Node("chat:c").ValidFrom; from != at(50) {
				w.Errorf("the chat starts at %s", from)
			}
		},
		"in the future": func(w world) {
			w.imports("c", "0 u a", future+" a b", "5 u c")
			w.imports("c", "0 u a", future+" a b", "5 u c")
			w.hears("c", future+" a d", "- u e", future+" a d")
			w.holds("c", "a|b|c|d|e")
			if second := w.messages("c")[1].ValidFrom; second > w.Now() || second < w.Now().Add(-time.Hour) {
				w.Errorf("a time in the future became %s", second)
			}
		},
		"no times, captured from the middle": func(w world) {
			w.hears("c", "7 u c")
			w.imports("c", "- u a", "- a b", "- u c", "- a d")
			w.holds("c", "a|b|c|d")
			if from := w.Node("chat:c").ValidFrom; from != at(7) {
				w.Errorf("the chat starts at %s", from)
			}
		},
	})
}

func TestIDs(t *testing.T) {
	withIDs := func(lines []string, ids ...string) []chat.Message {
		messages := said(lines...)
		for i, id := range ids {
			messages[i].ID = id
		}
		return messages
	}
	run(t, map[string]func(world){
		"made ones do not depend on the text or the memory": func(w world) {
			w.imports("c", "0 u my secret")
			id := w.messages("c")[0].ID
			w.DeleteNode(id)
			w.imports("c", "0 u other words")
			if again := w.messages("c")[0].ID; again != id || len(id) != len("msg:")+10 {
				w.Errorf("ids %s and %s", id, again)
			}
		},
		"given ones are kept, with their first text": func(w world) {
			w.store(chat.Transcript{ID: "c", Messages: withIDs([]string{"0 u yes", "0 u yes", "0 a ok"}, "m1", "m1", "m2")}, true)
			w.store(chat.Transcript{ID: "c", Messages: withIDs([]string{"0 a edited", "0 u yes"}, "m2", "m3")}, true)
			w.holds("c", "yes|ok|yes")
			if ids := lists.Map(w.messages("c"), graph.NodeID); !slices.Equal(ids, []string{"m1", "m2", "m3"}) {
				w.Errorf("ids %v", ids)
			}
		},
		"taken or unusable ones are replaced": func(w world) {
			w.store(chat.Transcript{ID: "a", Messages: withIDs(thrice[:1], "1")}, true)
			owner := w.Node("1")
			for range 2 {
				w.store(chat.Transcript{ID: "b", Messages: withIDs(thrice, "1", "me", "chat:b", "a\x00b", strings.Repeat("x", 600), " ")}, true)
			}
			w.holds("b", thriceText)
			if w.Node("1") != owner || w.Node("me") != nil || len(w.Warnings()) != 6 {
				w.Errorf("warnings %q", w.Warnings())
			}
		},
		"odd ids of chats": func(w world) {
			for i, id := range []string{strings.Repeat("x", 5000), strings.Repeat("x", 5001), "a\x00b", "a\nb", "a\xff", " a", "a"} {
				w.hears(id, fmt.Sprint("0 u text ", i))
				w.holds(id, fmt.Sprint("text ", i))
			}
		},
		"a faulty transcript writes nothing": func(w world) {
			got := w.imports("c", "0 u fine", "1 x a tool's output")
			got.Add(w.imports(" ", "0 u fine"))
			if got != (chat.Stored{Refused: 2}) || w.Delta().Len() > 0 {
				w.Errorf("%+v, %+v", got, w.Delta())
			}
		},
	})
}

func TestTheChatsNode(t *testing.T) {
	titled := func(w world, want string) {
		w.Helper()
		if got := w.Node("chat:c").Text("title"); got != want {
			w.Errorf("title %q, want %q", got, want)
		}
	}
	run(t, map[string]func(world){
		"a later turn leaves it alone": func(w world) {
			w.hears("c", thrice[0])
			first := w.Node("chat:c")
			w.hears("c", thrice[1:]...)
			w.imports("c", thrice...)
			if w.Node("chat:c") != first {
				w.Error("the chat was written again")
			}
		},
		"its title": func(w world) {
			w.hears("c", "9 a a reply", "10 u "+strings.Repeat("seven77\n", 20))
			titled(w, strings.TrimSpace(strings.Repeat("seven77 ", 10))+"…")
			w.imports("c", "0 u the <private>very</private> first")
			titled(w, "the first")
			source := chat.Transcript{ID: "c", Title: "Open postgres://ana:tulip7@db/x"}
			w.store(source, true)
			titled(w, "Open postgres://ana:[secret removed]@db/x")
			w.set(w.Node("chat:c"), "title", "My own")
			w.store(source, true)
			titled(w, "My own")
		},
		"a greeting gives way to the next prompt": func(w world) {
			w.hears("c", "0 u hi", "5 a Hello")
			titled(w, "hi")
			w.hears("c", "10 u Plan the garden", "20 u And the roof")
			titled(w, "Plan the garden")
		},
		"none if nothing may be kept": func(w world) {
			w.hears("c", "0 u <private>all of it")
			if w.Delta().Len() > 0 {
				w.Errorf("%+v", w.Delta())
			}
		},
		"a huge paste of bytes that are no text": func(w world) {
			line := "0 u start\x00\xff" + strings.Repeat("\x01", 5<<20) + "end"
			w.hears("c", line)
			w.imports("c", line)
			if text := w.texts("c"); len(text) > chat.MaxText || !strings.HasPrefix(text, "start\uFFFD") || !strings.HasSuffix(text, "end") {
				w.Errorf("%d bytes", len(text))
			}
		},
	})
}
