package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/activity"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// summarise says what a change did, such as "added 1 fact, superseded 1 fact". As in an
// import's report, a fact with its edges to its subjects and predecessors counts only as a fact.
// The same goes for a chat and a message.
func summarise(c *datastore.Record) string {
	nodes, edges, facts := map[activity.Action]int{}, map[activity.Action]int{}, map[activity.Action]int{}
	chats, messages := map[activity.Action]int{}, map[activity.Action]int{}
	isFact, isTalk := map[string]bool{}, map[string]bool{}
	for i, did := range activity.NodeActions(c) {
		switch n := c.Nodes[i].Latest(); n.Type {
		case graph.Fact:
			isFact[n.ID] = true
			facts[did]++
		case graph.Chat:
			isTalk[n.ID] = true
			chats[did]++
		case graph.Message:
			isTalk[n.ID] = true
			messages[did]++
		default:
			nodes[did]++
		}
	}
	for _, p := range c.Edges {
		e := p.Latest()
		ofFact := graph.IsFactLink(e.Type) && isFact[e.SourceID] || e.Type == graph.Supersedes && (isFact[e.SourceID] || isFact[e.TargetID])
		if !ofFact && !isTalk[e.SourceID] {
			edges[activity.EdgeAction(p)]++
		}
	}
	parts := slices.Concat(tally("node", nodes), tally("edge", edges), tally("fact", facts), tally("chat", chats), tally("message", messages))
	if c.SchemaAfter != "" {
		parts = append(parts, "changed the schema")
	}
	if c.Purged > 0 {
		parts = append(parts, "purged items are not shown")
	}
	return cmp.Or(strings.Join(parts, ", "), "replaced the memory with a backup")
}

func tally(noun string, counts map[activity.Action]int) (parts []string) {
	for _, did := range activity.Actions {
		if n := counts[did]; n == 1 {
			parts = append(parts, fmt.Sprintf("%s 1 %s", did, noun))
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%s %d %ss", did, n, noun))
		}
	}
	return parts
}

// ChangedFact is a fact in the history of a node that it is about.
type ChangedFact struct {
	ID     string          `json:"id"`
	Action activity.Action `json:"action" arg:"enum=added|updated|superseded|retracted|finished|ended|reopened|merged|deleted"`
	Text   string          `json:"text" doc:"Its start"`
}

// changedFacts returns what a change did to the first few of some facts.
func changedFacts(c *datastore.Record, wanted map[string]bool) (facts []ChangedFact) {
	const few, longest = 5, 120
	if len(wanted) == 0 {
		return nil
	}
	for i, did := range activity.NodeActions(c) {
		if n := c.Nodes[i].Latest(); wanted[n.ID] && n.Type == graph.Fact && len(facts) < few {
			facts = append(facts, ChangedFact{n.ID, did, fault.Shorten(n.Text("text"), longest)})
		}
	}
	return facts
}

// factsAbout returns the ids of the facts that are about a node now, or were
// in some changes of its history.
func factsAbout(c *call, id string, entries []memory.Entry) (map[string]bool, error) {
	if id == "" {
		return nil, nil
	}
	found := map[string]bool{}
	note := func(edge *graph.Edge) {
		if edge != nil && edge.Type == graph.About && edge.TargetID == id {
			found[edge.SourceID] = true
		}
	}
	for _, entry := range entries {
		for _, p := range entry.Edges {
			note(p.Before)
			note(p.After)
		}
		// A change to one other node is in this history only because that is such a fact.
		if len(entry.Nodes) == 1 && len(entry.Edges) == 0 && entry.Nodes[0].Latest().ID != id {
			found[entry.Nodes[0].Latest().ID] = true
		}
	}
	err := c.memory.Read(func(s *memory.State) error {
		_, in := s.Graph.Links(id)
		for _, l := range in {
			note(l.Edge)
		}
		return nil
	})
	return found, err
}
