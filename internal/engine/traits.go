package engine

import (
	"loregraph/internal/caller"
	"loregraph/internal/fault"
)

// Traits are what others must know of an operation in order to run it. They go
// by these, and never by its name.
type Traits struct {
	// Name stands for the operation in the journal and on the owner's socket.
	Name string
	// Writes says that it changes the memory.
	Writes bool
	// GroupCommit marks a quick edit, which may be stored in one commit with others.
	GroupCommit bool
	// Planning lets it write the nodes of planning. A person must approve if it loosens a constraint.
	Planning bool
	// Operator marks what only a person's command or page asks for. It needs no
	// approval, its request is taken as given, and its reply is never cut.
	Operator bool
	// StoresNoText says that a write only matches its request against what is
	// stored. Credentials stay in it, or one that is stored could not be deleted.
	StoresNoText bool
	// NeedsFiles says that it is about the memory's own files, so a rehearsal can't answer it.
	NeedsFiles bool
	// Repairs says that it also works on a memory too damaged to open.
	Repairs bool
	// LongPoll says that it takes long because it waits, not because it works.
	LongPoll bool
	// WaitsOnModel says that it always waits on a model, with no progress to report.
	WaitsOnModel bool
	// Resumes says that it keeps what it has done when it is stopped, and goes on from there when repeated.
	Resumes bool
}

// Info returns the traits.
func (t Traits) Info() Traits { return t }

// Allow fails if the caller may not run the operation.
func (t Traits) Allow(who caller.Caller) error {
	if t.Writes && who.ReadOnly {
		return fault.ForPerson(fault.New(fault.ReadOnly, "%s changes the memory, and this server is read-only. Ask the user to start it without --read-only", t.Name),
			"This memory is open for reading only, so nothing was changed.")
	}
	return nil
}
