package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/shrink"
)

// Precondition is the argument by which a write refuses to overwrite what its
// caller has not seen. Its checks look at the memory as the change found it, so
// they give the same answer before and after the change's own writes.
type Precondition struct {
	IfUnchangedSince *int64 `json:"if_unchanged_since" doc:"A change number" arg:"min=0"`
}

// ReadPoint is the part of a read's reply that gives a number for if_unchanged_since.
type ReadPoint struct {
	AsOfChange int64 `json:"as_of_change" doc:"The latest change that this reply reflects; for if_unchanged_since"`
}

// overwritten names the parts of a node or an edge that a write replaces.
type overwritten struct {
	properties                           []string
	allProperties                        bool
	itemType, labels, validFrom, validTo bool
}

func (p Patch) overwrites() overwritten {
	return overwritten{
		properties: slices.Concat(p.Properties.Keys(), p.Remove),
		validFrom:  p.ValidFrom != nil, validTo: p.ValidTo != nil,
	}
}

// checkFacts fails if any part of the facts that a write ends has changed.
func (p Precondition) checkFacts(c *call, change *memory.Change, ids []string) error {
	for _, id := range ids {
		if err := p.checkNode(c, change, id, overwritten{allProperties: true, labels: true, validFrom: true, validTo: true}); err != nil {
			return err
		}
	}
	return nil
}

// checkClosed fails if the dates have changed of the edges of a single type that a write ends.
func (p Precondition) checkClosed(c *call, change *memory.Change, ids []string) error {
	for _, id := range ids {
		if err := p.checkEdge(c, change, id, overwritten{validFrom: true, validTo: true}); err != nil {
			return err
		}
	}
	return nil
}

// checkNode fails if the parts of a node have changed. A node that was missing
// then and is missing now passes, so that the write itself reports it.
func (p Precondition) checkNode(c *call, change *memory.Change, id string, parts overwritten) error {
	check, err := p.begin(c, change, "node", id)
	if check == nil {
		return err
	}
	presentID := edit.Resolve(change, id)
	pair := c.lookback.Node(presentID, check.since)
	mergedByOthers := presentID != id && c.lookback.Node(id, check.latest).After == nil
	if mergedByOthers && !hasAbsorbed(pair.Before, id) {
		check.fate = "was merged into " + fault.Quote(presentID)
	}
	if !check.fails(nodeState(pair.Before), nodeState(pair.After), parts) {
		return nil
	}
	if pair.After != nil {
		check.present = nodeForConflict(pair.After, parts)
		if successor := latestSuccessor(change, c.lookback, presentID); successor != nil {
			check.replacedBy = nodeForConflict(successor, parts)
		}
	}
	return check.conflict()
}

// checkEdge is checkNode for an edge.
func (p Precondition) checkEdge(c *call, change *memory.Change, id string, parts overwritten) error {
	check, err := p.begin(c, change, "edge", id)
	if check == nil {
		return err
	}
	pair := c.lookback.Edge(id, check.since)
	if !check.fails(edgeState(pair.Before), edgeState(pair.After), parts) {
		return nil
	}
	if pair.After != nil {
		shown := showEdge(pair.After)
		check.present = showForConflict(&shown, &shown.Properties, parts)
	}
	return check.conflict()
}

// begin returns nil if there is nothing to check, or the journal can't be read.
func (p Precondition) begin(c *call, change *memory.Change, kind, id string) (*itemCheck, error) {
	if p.IfUnchangedSince == nil {
		return nil, nil
	}
	if c.lookback == nil {
		c.lookback = c.memory.Lookback(change)
	}
	known, err := c.lookback.Reach(c.ctx, *p.IfUnchangedSince)
	if err != nil {
		return nil, err
	}
	return &itemCheck{item: kind + " " + fault.Quote(id), since: *p.IfUnchangedSince, latest: c.lookback.Latest(), known: known}, nil
}

// hasAbsorbed reports whether there is a node, and id has been merged into it.
func hasAbsorbed(n *graph.Node, id string) bool {
	return n != nil && slices.Contains(edit.FormerIDs(n), id)
}

// latestSuccessor returns the last of the stored facts that have replaced a fact in turn, or nil.
func latestSuccessor(change *memory.Change, lookback *memory.Lookback, id string) (latest *graph.Node) {
	seen := map[string]bool{id: true}
	for {
		edges := change.In(id)
		i := slices.IndexFunc(edges, func(e *graph.Edge) bool {
			return e.Type == graph.Supersedes && !seen[e.SourceID] && lookback.Edge(e.ID, lookback.Latest()).After != nil
		})
		if i < 0 {
			return latest
		}
		id = edges[i].SourceID
		seen[id] = true
		latest = lookback.Node(id, lookback.Latest()).After
	}
}

// showForConflict returns an item's JSON. If that is too long for its share of a
// reply, it keeps only the properties in question, shortened if need be.
// properties points to the item's own.
func showForConflict[T Node | Edge](item *T, properties *rawjson.Object, parts overwritten) json.RawMessage {
	const share = MaxReply * 2 / 5
	shown, _ := rawjson.Marshal(item) // it came from the graph, so it encodes
	if shrink.Fits(shown, share) {
		return json.RawMessage(shown)
	}
	if !parts.allProperties {
		wanted := map[string]bool{}
		for _, key := range parts.properties {
			wanted[key] = true
		}
		*properties = rawjson.NewObject(slices.DeleteFunc(properties.Members(), func(m rawjson.Member) bool { return !wanted[m.Key] })...)
	}
	cut, _ := jsonv2.Marshal(struct {
		Item      *T   `json:",embed"`
		Truncated bool `json:"truncated"`
	}{item, true})
	return json.RawMessage(shrink.Force(rawjson.Value(cut), share))
}

func nodeForConflict(n *graph.Node, parts overwritten) json.RawMessage {
	shown := showNode(n)
	return showForConflict(&shown, &shown.Properties, parts)
}

// itemCheck compares one item with what it was at the caller's change number.
type itemCheck struct {
	item          string
	since, latest int64
	known         bool // the number is one of this memory's present history

	fate                string // what became of the item as a whole, if that is the conflict
	changed             []string
	present, replacedBy json.RawMessage
}

// itemState is what nodes and edges have that a write can overwrite or rely on.
type itemState struct {
	graph.Node
	sourceID, targetID string
}

func nodeState(n *graph.Node) *itemState {
	if n == nil {
		return nil
	}
	return &itemState{Node: *n}
}

func edgeState(e *graph.Edge) *itemState {
	if e == nil {
		return nil
	}
	return &itemState{graph.Node{Type: e.Type, Properties: e.Properties, CreatedAt: e.CreatedAt, Validity: e.Validity}, e.SourceID, e.TargetID}
}

func (k *itemCheck) fails(then, now *itemState, parts overwritten) bool {
	switch {
	case then == nil && now == nil:
		return false
	case !k.known || k.fate != "":
	case now == nil:
		k.fate = "was deleted"
	case then == nil:
		k.fate = "was added"
	case now.CreatedAt > then.CreatedAt: // a merge may make it earlier
		k.fate = "was deleted and added again"
	default:
		k.changed = changedParts(then, now, parts)
		return len(k.changed) > 0
	}
	return true
}

func changedParts(then, now *itemState, parts overwritten) []string {
	var changed []string
	for name, differs := range map[string]bool{
		"type":       parts.itemType && then.Type != now.Type,
		"labels":     parts.labels && then.Labels != now.Labels,
		"valid_from": parts.validFrom && then.ValidFrom != now.ValidFrom,
		"valid_to":   parts.validTo && then.ValidTo != now.ValidTo,
		"status":     parts.validTo && then.WithdrawnAt() != now.WithdrawnAt(),
		// With another end, an edge says something else, whichever part is written.
		"source_id": then.sourceID != now.sourceID,
		"target_id": then.targetID != now.targetID,
	} {
		if differs {
			changed = append(changed, name)
		}
	}
	keys := parts.properties
	if parts.allProperties {
		keys = slices.Concat(edit.WithoutBookkeeping(then.Properties).Keys(), edit.WithoutBookkeeping(now.Properties).Keys())
	}
	before, after := maps.Collect(then.Properties.All()), maps.Collect(now.Properties.All())
	for _, key := range keys {
		a, b := before[key], after[key]
		if a != b && (a == "" || b == "" || !rawjson.Equal(a, b)) {
			changed = append(changed, "properties."+key)
		}
	}
	return lists.SortedSet(changed)
}

func (k *itemCheck) conflict() error {
	const mostNamed = 10
	named := each(lists.First(k.changed, mostNamed), fault.Quote)
	if len(k.changed) > mostNamed {
		named = append(named, "more")
	}
	cause := fmt.Sprintf("%s %s after change %d", k.item, cmp.Or(k.fate, "got new values for "+strings.Join(named, ", ")), k.since)
	if !k.known {
		cause = fmt.Sprintf("%s may have changed: change %d is from before a restore, or not of this memory", k.item, k.since)
	}
	remedy := fmt.Sprintf("Look at present, and if the write is still right, repeat it with if_unchanged_since %d", k.latest)
	if k.present == nil {
		remedy = "history shows by whom"
	}
	return &fault.Error{
		Code: fault.Conflict, Message: cause + ". " + remedy,
		Outdated: &fault.Outdated{Present: k.present, ReplacedBy: k.replacedBy, AsOfChange: k.latest},
	}
}
