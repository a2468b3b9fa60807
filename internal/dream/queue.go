package dream

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// Request asks for one page of findings.
type Request struct {
	Kind          Kind // any if empty
	Cursor        string
	Offset, Limit int
	Meaning       Meaning
	Project       string // the caller's, whose chats come first
}

// Findings returns a page of the queue, most pressing first, and whether more follow.
func (d *Dreamer) Findings(ctx context.Context, r Request) (findings []Finding, more bool, err error) {
	var from cursor
	if r.Cursor != "" {
		from, err = readCursor(r.Cursor)
		if err != nil {
			return nil, false, err
		}
		r.Offset = 0
		r.Kind = cmp.Or(r.Kind, from.only)
	}
	q, err := d.queueAt(ctx, from.queueTime, r.Meaning)
	if err != nil {
		return nil, false, err
	}
	candidates := d.chatCandidates(q.chats, r.Project)
	if r.Kind != Undistilled {
		candidates = slices.Concat(q.candidates, candidates[:min(len(candidates), chatsAmongOthers)])
		slices.SortFunc(candidates, compareCandidates)
	}
	start := 0
	if r.Cursor != "" {
		start = sort.Search(len(candidates), func(i int) bool { return compareCandidates(candidates[i], from.after) > 0 })
	}
	findings = []Finding{}
	err = d.walk(ctx, candidates[start:], func(s *checker, c candidate) bool {
		if r.Kind != "" && c.kind != r.Kind {
			return true
		}
		switch f := d.open(s, c); {
		case f == nil:
		case r.Offset > 0:
			r.Offset--
		case len(findings) == r.Limit:
			more = true
		default:
			f.Cursor = cursor{q.at, c, r.Kind}.String()
			findings = append(findings, *f)
		}
		return !more
	})
	return findings, more, err
}

// Tally counts the findings of a memory.
type Tally struct {
	Open      map[Kind]int
	Total     int // of Open
	Dismissed int
	Chats     int // all that are undistilled; Open counts only the first few
}

// Tally returns how many findings there are now.
func (d *Dreamer) Tally(ctx context.Context, meaning Meaning) (t Tally, err error) {
	q, err := d.queueAt(ctx, 0, meaning)
	if err != nil {
		return t, err
	}
	t.Open, t.Chats = map[Kind]int{}, len(q.chats)
	if t.Chats > 0 {
		t.Total = min(t.Chats, chatsAmongOthers)
		t.Open[Undistilled] = t.Total
	}
	err = d.walk(ctx, q.candidates, func(s *checker, c candidate) bool {
		// The queue is up to date, so a candidate needs a second check only if it was
		// dismissed, or is a cold node, which a read may have made strong again.
		needsCheck := c.kind == Cold || d.dismissal(c) != ""
		switch {
		case !needsCheck || d.open(s, c) != nil:
			t.Open[c.kind]++
			t.Total++
		case s.check(c) != nil:
			t.Dismissed++
		}
		return true
	})
	return t, err
}

// walk visits candidates with a checker of the live memory, until visit returns
// false. It gives up the read lock now and then, so that writers need not wait.
func (d *Dreamer) walk(ctx context.Context, candidates []candidate, visit func(*checker, candidate) bool) error {
	const atOnce = 200
	for some := range slices.Chunk(candidates, atOnce) {
		strengths := d.Strengths()
		stopped := false
		err := d.memory.Read(func(state *memory.State) error {
			s := newChecker(state, d.memory.Now(), strengths)
			stopped = slices.ContainsFunc(some, func(c candidate) bool { return !visit(s, c) })
			return ctx.Err()
		})
		if err != nil || stopped {
			return err
		}
	}
	return nil
}

// cursor is a place in a queue.
type cursor struct {
	queueTime moment.Time
	after     candidate
	only      Kind
}

const cursorMark = "issues:"

// IsCursor reports whether a cursor is meant for the queue of findings.
func IsCursor(text string) bool { return strings.HasPrefix(text, cursorMark) }

func (c cursor) String() string {
	return fmt.Sprintf("%s%d:%v:%s:%s", cursorMark, int64(c.queueTime), c.after.score, c.after.id, c.only)
}

func readCursor(text string) (cursor, error) {
	if parts := strings.Split(text, ":"); len(parts) == 5 && IsCursor(text) {
		at, badTime := strconv.ParseInt(parts[1], 10, 64)
		score, badScore := strconv.ParseFloat(parts[2], 64)
		if badTime == nil && badScore == nil && at > 0 && moment.Time(at) <= moment.Now().Add(day) {
			return cursor{moment.Time(at), candidate{id: parts[3], score: score}, Kind(parts[4])}, nil
		}
	}
	return cursor{}, fault.Invalid(`the cursor %s is not one that dreaming gave with focus "issues". Pass next_cursor as it came, or leave it out to start again`, fault.Quote(text))
}
