package chat_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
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
)

var seeds = flag.Int("seeds", 500, "how many random chats to try")

// randomChat returns a chat with many repeats, as its transcript has it and as hooks hear it.
func randomChat(r *rand.Rand, isQuick bool) (written, heard []chat.Message) {
	prompts, replies := []string{"yes", "yes", "go on", "no"}, []string{"Done.", "Done.", "All is\nwell.", "Which?"}
	pauses := []time.Duration{10 * time.Second, time.Minute, time.Hour}
	if isQuick {
		pauses = []time.Duration{3 * time.Second, 5 * time.Second}
	}
	now := start
	for i := range 2 + r.IntN(30) {
		now = now.Add(pauses[r.IntN(len(pauses))])
		m := chat.Message{Role: graph.RoleUser, Text: prompts[r.IntN(4)], At: now}
		if i%2 == 1 {
			m.Role, m.Text = graph.RoleAssistant, replies[r.IntN(4)]
		}
		if r.IntN(4) == 0 {
			m.Text = fmt.Sprintf("number %d.", i)
		}
		h := m
		h.At = now.Add(time.Duration(r.IntN(2000)-500) * time.Millisecond)
		if m.Role == graph.RoleAssistant && !isQuick && r.IntN(4) == 0 {
			whole := []*chat.Message{&m, &h}[r.IntN(2)]
			whole.Text = "I look.\n" + whole.Text
		}
		written, heard = append(written, m), append(heard, h)
	}
	return written, heard
}

// Hooks hear some of a chat, at once, twice or late, while imports read it as it grows.
// After each step the memory must hold just what has reached it, once and in order.
func TestAnyMixOfCaptureAndImport(t *testing.T) {
	m := memorytest.Open(t)
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { inChange(t, m, func(w world) { tryMix(w, seed) }) })
	}
}

func tryMix(w world, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 0))
	isQuick := seed%4 == 0
	written, heard := randomChat(r, isQuick)
	reached := make([]bool, len(written))
	var steps []string
	check := func(step string, number int) {
		steps = append(steps, fmt.Sprint(step, " ", number))
		want := lists.Filter(lists.Indexes(len(written)), func(i int) bool { return reached[i] })
		isRight := slices.EqualFunc(w.messages("c"), want, func(n *graph.Node, i int) bool {
			return n.Text("text") == written[i].Text || n.Text("text") == heard[i].Text
		})
		// Seconds after an imported "yes", a hook's "yes" may be the same one. Only the next import can tell.
		if isQuick && step == "capture" {
			isRight = len(w.messages("c")) <= len(want)
		}
		if !isRight && !w.Failed() {
			w.Errorf("after %v the chat holds %q, want %v of\n%s", steps, w.texts("c"), want, listing(written, heard))
		}
	}
	capture := func(i int, delay time.Duration) {
		m := heard[i]
		m.At = m.At.Add(delay)
		w.store(chat.Transcript{ID: "c", Messages: []chat.Message{m}}, false)
		reached[i] = true
		check("capture", i)
	}
	read := func(count int) {
		w.store(chat.Transcript{ID: "c", Messages: written[:count]}, true)
		copy(reached, slices.Repeat([]bool{true}, count))
		check("import", count)
	}
	var waiting []int
	capturing := r.IntN(2) == 0
	for i := range written {
		capturing = capturing != (r.IntN(8) == 0)
		if r.IntN(6) == 0 {
			read(i + 1)
		}
		if !capturing {
			continue
		}
		fate := r.IntN(6)
		if fate <= 1 { // it was not stored, or its hook never learned that it was
			waiting = append(waiting, i)
		}
		if fate >= 1 {
			capture(i, 0)
		}
		if fate == 2 {
			capture(i, 200*time.Millisecond)
		}
		if fate == 3 {
			for _, late := range waiting {
				capture(late, 0)
			}
			waiting = nil
		}
	}
	read(len(written))
	before := w.messages("c")
	read(len(written))
	if !slices.Equal(before, w.messages("c")) {
		w.Error("the second import changed a message")
	}
	for _, late := range waiting {
		capture(late, 0)
	}
}

func listing(written, heard []chat.Message) string {
	var out strings.Builder
	for i, m := range written {
		fmt.Fprintf(&out, "%d %v %q, heard %v %q\n", i, m.At.Std().Sub(start.Std()), m.Text, heard[i].At.Std().Sub(start.Std()), heard[i].Text)
	}
	return out.String()
}

func longChat(size int) chat.Transcript {
	t := chat.Transcript{ID: "c"}
	for i := range size {
		t.Messages = append(t.Messages, said(fmt.Sprintf("%d %c text number %d", 20*i, "ua"[i%2], i%(size/2)))...)
	}
	return t
}

func BenchmarkStore(b *testing.B) {
	for _, size := range []int{100, 1000, 10_000} {
		m, long := memorytest.Open(b), longChat(size)
		measure := func(name string, t chat.Transcript, whole bool) {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					inChange(b, m, func(w world) { w.store(t, whole) })
				}
			})
		}
		measure("import", long, true)
		err := m.Update(b.Context(), caller.Caller{}, "import", func(change *memory.Change) error {
			world{b, change}.store(long, true)
			return nil
		})
		if err != nil {
			b.Fatal(err)
		}
		measure("again", long, true)
		measure("capture", chat.Transcript{ID: "c", Messages: said("- u one more")}, false)
	}
}
