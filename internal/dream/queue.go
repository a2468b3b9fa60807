package dream

import (
	"context"
	"fmt"
	"slices"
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
}

// Findings returns a page of the queue, most pressing first, and whether more follow.
func (d *Dreamer) Findings(ctx context.Context, r Request) (findings []Finding, more bool, err error) {
	var from cursor
	if r.Cursor != "" {
		if from, err = readCursor(r.Cursor); err != nil {
			return nil, false, err
		}
		if r.Offset = 0; r.Kind == "" {
			r.Kind = from.only
		}
	}
	p, err := d.pass(ctx, from.pass, r.Meaning)
	if err != nil {
		return nil, false, err
	}
	start := 0
	if r.Cursor != "" {
		var found bool
		if start, found = slices.BinarySearchFunc(p.leads, from.after, compareLeads); found {
			start++
		}
	}
	findings = []Finding{}
	err = d.walk(ctx, p.leads[start:], func(s *scene, l lead) bool {
		if r.Kind != "" && l.kind != r.Kind {
			return true
		}
		switch f := d.open(s, l); {
		case f == nil:
		case r.Offset > 0:
			r.Offset--
		case len(findings) == r.Limit:
			more = true
		default:
			f.Cursor = cursor{p.at, l, r.Kind}.String()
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
}

// Tally returns how many findings there are now.
func (d *Dreamer) Tally(ctx context.Context, meaning Meaning) (t Tally, err error) {
	p, err := d.pass(ctx, 0, meaning)
	if err != nil {
		return t, err
	}
	t.Open = map[Kind]int{}
	err = d.walk(ctx, p.leads, func(s *scene, l lead) bool {
		// The pass is true now, but for dismissals and for nodes that a read has warmed.
		switch doubtful := l.kind == Cold || d.dismissal(l) != ""; {
		case !doubtful || d.open(s, l) != nil:
			t.Open[l.kind]++
			t.Total++
		case s.examine(l) != nil:
			t.Dismissed++
		}
		return true
	})
	return t, err
}

// walk shows leads with the live memory until visit returns false. It lets
// writers in after every few.
func (d *Dreamer) walk(ctx context.Context, leads []lead, visit func(*scene, lead) bool) error {
	const atOnce = 200
	for some := range slices.Chunk(leads, atOnce) {
		gauge, stopped := d.Gauge(), false
		err := d.memory.Read(func(state *memory.State) error {
			gauge.now = d.memory.Now()
			s := newScene(state, gauge)
			stopped = slices.ContainsFunc(some, func(l lead) bool { return !visit(s, l) })
			return ctx.Err()
		})
		if err != nil || stopped {
			return err
		}
	}
	return nil
}

// cursor is a place in a pass.
type cursor struct {
	pass  moment.Time
	after lead
	only  Kind
}

const cursorMark = "issues:"

// IsCursor reports whether a cursor is meant for the queue of findings.
func IsCursor(text string) bool { return strings.HasPrefix(text, cursorMark) }

func (c cursor) String() string {
	return fmt.Sprintf("%s%d:%v:%s:%s", cursorMark, int64(c.pass), c.after.score, c.after.id, c.only)
}

func readCursor(text string) (cursor, error) {
	if parts := strings.Split(text, ":"); len(parts) == 5 && IsCursor(text) {
		at, badTime := strconv.ParseInt(parts[1], 10, 64)
		score, badScore := strconv.ParseFloat(parts[2], 64)
		if badTime == nil && badScore == nil && at > 0 && moment.Time(at) <= moment.Now().Add(day) {
			return cursor{moment.Time(at), lead{id: parts[3], score: score}, Kind(parts[4])}, nil
		}
	}
	return cursor{}, fault.Invalid(`the cursor %s is not one that dreaming gave with focus "issues". Pass next_cursor as it came, or leave it out to start again`, fault.Quote(text))
}
