package memory

import (
	"context"

	"loregraph/internal/moment"
)

// Identity tells a memory from another that takes its path. The zero Identity matches any memory.
type Identity struct {
	// Began is the time of the journal's first entry, to the microsecond. A move and a backup keep it.
	Began moment.Time `json:"began,omitzero"`
	// Seen is when the memory was known to be this one.
	Seen moment.Time `json:"seen,omitzero"`
}

// Identity returns the zero Identity for a memory that is too damaged to open.
func (m *Memory) Identity() Identity {
	p, err := m.position()
	if err != nil {
		return Identity{}
	}
	return Identity{Began: p.Began, Seen: m.Now()}
}

// Identify fails unless this is the known memory, or a restore has since put it
// in that one's place. It returns the identity to go by from then on.
func (m *Memory) Identify(ctx context.Context, known Identity) (Identity, error) {
	own := m.Identity()
	if own.Began == known.Began || own.Began == 0 {
		return known, nil
	}
	if known.Began != 0 {
		restored, err := m.restoredSince(ctx, known.Seen)
		if err != nil {
			return known, err
		}
		if !restored {
			return known, m.loc.ReplacedError()
		}
	}
	return own, nil
}

func (m *Memory) restoredSince(ctx context.Context, since moment.Time) (bool, error) {
	restores, err := m.Headers(ctx, Filter{Op: RestoreOp, Since: since, Limit: 1})
	return len(restores) > 0, err
}

// Position names one change of one memory.
type Position struct {
	Began moment.Time
	Seq   int64
	At    moment.Time
}

// Position returns the state's latest change.
func (s *State) Position() Position { return Position{s.began, s.Seq, s.at} }

// Continues reports whether this is the memory that once stood at a position.
// A copy that parted from it before then is not. One that was restored from its own backup is.
func (m *Memory) Continues(ctx context.Context, p Position) (bool, error) {
	if m.Identity().Began != p.Began {
		return false, nil
	}
	if holds, err := m.holds(ctx, p); err != nil || holds {
		return holds, err
	}
	return m.restoredSince(ctx, p.At)
}

// holds reports whether the journal has the change.
func (m *Memory) holds(ctx context.Context, p Position) (bool, error) {
	if p.Seq == 0 { // Headers leaves that one out
		return m.Identity().Began == p.At, nil
	}
	headers, err := m.Headers(ctx, Filter{Below: p.Seq + 1, Limit: 1})
	return len(headers) == 1 && headers[0].Seq == p.Seq && headers[0].At == p.At, err
}
