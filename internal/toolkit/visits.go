package toolkit

import (
	"slices"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/presence"
)

// NoteVisit records that the client is using the memory of a name, or with no name the hub's own.
func (s *Session) NoteVisit(memory string, who caller.Caller) {
	loc, err := s.Hub.Find(memory)
	if err != nil {
		return
	}
	now := time.Now().UTC()
	visit := presence.Visit{
		Memory: loc.Path, Client: who.Client, Folder: who.ProjectFolder, ContextKey: who.ContextKey, ReadOnly: who.ReadOnly,
		Since: now, LastActive: now,
	}
	s.visiting.Lock()
	defer s.visiting.Unlock()
	if i := slices.IndexFunc(s.visits, func(v presence.Visit) bool { return v.Memory == loc.Path }); i >= 0 {
		visit.Since = s.visits[i].Since
		s.visits[i] = visit
	} else {
		s.visits = append(s.visits, visit)
	}
}

// Visits returns one for each memory that the client has used.
func (s *Session) Visits() []presence.Visit {
	s.visiting.Lock()
	defer s.visiting.Unlock()
	return slices.Clone(s.visits)
}
