package memory_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/moment"
)

var ana = caller.Caller{Client: "ana", Connection: "ana's window"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// note returns a build that writes a note with these labels.
func note(id, labels string) func(*memory.Change) error {
	return func(c *memory.Change) error {
		_, err := c.SaveNode(graph.Node{ID: id, Type: "note", Labels: labels})
		return err
	}
}

// wantNotes checks what the memory held at a time, given as "id=labels id=labels". Zero means now.
func wantNotes(t *testing.T, m *memory.Memory, at moment.Time, want string) {
	t.Helper()
	var notes []string
	must(t, m.ReadAt(t.Context(), at, func(s *memory.State) error {
		for _, n := range s.Graph.SortedNodes() {
			notes = append(notes, n.ID+"="+n.Labels)
		}
		return nil
	}))
	slices.Sort(notes)
	if got := strings.Join(notes, " "); got != want {
		t.Errorf("the notes are %q, not %q", got, want)
	}
}

func TestAChangeIsUnseenUntilItIsCommitted(t *testing.T) {
	m := memorytest.Open(t)
	changed := m.Changed()
	must(t, m.Update(t.Context(), ana, "add", func(c *memory.Change) error {
		must(t, note("a", "x")(c))
		if c.Node("a") == nil {
			t.Error("the change does not see its own write")
		}
		wantNotes(t, m, 0, "")
		return note("b", "y")(c)
	}))
	select {
	case <-changed:
	default:
		t.Error("the change was not announced")
	}
	wantNotes(t, m, 0, "a=x b=y")
	m.Close()
	wantNotes(t, memorytest.OpenAt(t, m.Location()), 0, "a=x b=y")
}

func TestAChangeThatFailsOrIsDiscardedStoresNothing(t *testing.T) {
	m := memorytest.Open(t)
	refusal := errors.New("refused")
	err := m.Update(t.Context(), ana, "add", func(c *memory.Change) error { return errors.Join(note("a", "")(c), refusal) })
	if !errors.Is(err, refusal) {
		t.Errorf("the answer is %v", err)
	}
	must(t, m.Update(t.Context(), ana, "add", func(c *memory.Change) error {
		c.Discard()
		return note("b", "")(c)
	}))
	wantNotes(t, m, 0, "")
	if headers, err := m.Headers(t.Context(), memory.Filter{}); err != nil || len(headers) > 0 {
		t.Errorf("the journal holds %v: %v", headers, err)
	}
}

func TestARetryGetsTheFirstAnswer(t *testing.T) {
	m := memorytest.Open(t)
	builds := 0
	build := func(c *memory.Change) error {
		builds++
		c.SetReply("the answer")
		return note(fmt.Sprint("n", builds), "")(c)
	}
	retry := caller.Caller{RequestID: "r1", Retry: true}
	must(t, m.UpdateGrouped(t.Context(), retry, "add", build)) // its first attempt never arrived
	err := m.UpdateGrouped(t.Context(), retry, "add", build)
	if repeat, ok := errors.AsType[*memory.RepeatedError](err); !ok || repeat.Seq != 1 || repeat.Reply != "the answer" {
		t.Errorf("the retry gets %v", err)
	}
	wantNotes(t, m, 0, "n1=")
}

func TestWritesThatShareACommitStayChangesOfTheirOwn(t *testing.T) {
	m := memorytest.Open(t)
	refusal := errors.New("refused")
	var writers sync.WaitGroup
	// The writes queue up behind this one, so they are all built before any is committed.
	must(t, m.Update(t.Context(), ana, "hold", func(*memory.Change) error {
		for i, label := range []string{"1", "2", "bad", "3"} {
			writers.Go(func() {
				err := m.UpdateGrouped(t.Context(), caller.Caller{Client: label}, "append", func(c *memory.Change) error {
					if c.Base().Seq != 0 {
						t.Errorf("write %s has a commit of its own", label)
					}
					labels := label
					if old := c.Node("a"); old != nil {
						labels = old.Labels + label
					}
					if err := note("a", labels)(c); err != nil || label != "bad" {
						return err
					}
					return refusal
				})
				if (err != nil) != (label == "bad") {
					t.Errorf("write %s: %v", label, err)
				}
			})
			m.AwaitQueued(i + 1)
		}
		return nil
	}))
	writers.Wait()
	wantNotes(t, m, 0, "a=123")
	second, err := m.Entry(t.Context(), 2)
	must(t, err)
	if p := second.Nodes[0]; second.Client != "2" || p.Before.Labels != "1" || p.After.Labels != "12" {
		t.Errorf("change 2 is by %s, from %+v to %+v", second.Client, p.Before, p.After)
	}
}
