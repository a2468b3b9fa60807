package activity

import (
	"loregraph/datastore"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
)

// Action is what a change did to one item. It is read from the item before and
// after, since the journal does not store it.
type Action string

// The actions.
const (
	Added      Action = "added"
	Updated    Action = "updated"
	Superseded Action = "superseded"
	Retracted  Action = "retracted"
	Finished   Action = "finished" // a task was done
	Ended      Action = "ended"
	Reopened   Action = "reopened" // its end was taken away
	Merged     Action = "merged"
	Deleted    Action = "deleted"
)

// Actions holds them in the order of a summary.
var Actions = []Action{Added, Updated, Superseded, Retracted, Finished, Ended, Reopened, Merged, Deleted}

// redating tells an update that gives an item an end, or takes its end away, from any other.
func redating(before, after graph.Validity) Action {
	switch {
	case after.ValidTo != 0 && (before.ValidTo == 0 || after.ValidTo < before.ValidTo):
		return Ended
	case after.ValidTo == 0 && before.ValidTo != 0:
		return Reopened
	}
	return Updated
}

// EdgeAction returns the action for one of a change's edges.
func EdgeAction(p graph.Pair[graph.Edge]) Action {
	switch {
	case p.Before == nil:
		return Added
	case p.After == nil:
		return Deleted
	}
	return redating(p.Before.Validity, p.After.Validity)
}

// NodeActions returns the action for each of a change's nodes.
func NodeActions(c *datastore.Record) []Action {
	replaced, absorbed := map[string]bool{}, map[string]bool{}
	for _, p := range c.Edges {
		if p.After != nil && p.After.Type == graph.Supersedes {
			replaced[p.After.TargetID] = true
		}
	}
	for _, p := range c.Nodes {
		if p.After != nil {
			for _, id := range edit.FormerIDs(p.After) {
				absorbed[id] = true
			}
		}
	}
	ending := Retracted
	if c.Purged > 0 { // what was erased may have replaced it
		ending = Ended
	}
	return lists.Map(c.Nodes, func(p graph.Pair[graph.Node]) Action {
		switch {
		case p.Before == nil:
			return Added
		case p.After == nil && absorbed[p.Before.ID]:
			return Merged
		case p.After == nil:
			return Deleted
		}
		isWithdrawn := p.Before.WithdrawnAt() == 0 && p.After.WithdrawnAt() != 0
		switch {
		case replaced[p.After.ID] && (isWithdrawn || p.After.Validity != p.Before.Validity):
			return Superseded
		case isWithdrawn:
			return ending
		case p.Before.WithdrawnAt() != 0 && p.After.WithdrawnAt() == 0:
			return Reopened
		case p.After.Kind() == graph.Event:
			return Updated
		}
		did := redating(p.Before.Validity, p.After.Validity)
		if did == Ended && p.After.DoneAt() != 0 {
			return Finished
		}
		if did == Ended && p.After.Type == graph.Fact && c.Op != memory.UpdateNodeOp { // the journal has no other sign of a retraction
			return ending
		}
		return did
	})
}
