// Package effects tells a person, before they confirm a write or a purge, what it would end, remove, move or overwrite.
package effects

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/display"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// Effects are what a change does to the items that were there before it.
// They are read from the change itself, so they hold for any operation.
type Effects struct {
	change *memory.Change
	// began and ended bound the times that the change means by "now".
	began, ended moment.Time
	heirs        map[string]*graph.Node // by the id of each node that is merged away
	// intervals has the dates of the new copies in which an interrupted item goes on.
	intervals map[succession.Ref][]graph.Validity
	all       List
}

// Of reads the effects of a change. Any time between began and the present is worded as "now".
func Of(change *memory.Change, began moment.Time) *Effects {
	x := &Effects{change: change, began: began, ended: change.Now(), heirs: map[string]*graph.Node{}, intervals: map[succession.Ref][]graph.Validity{}}
	delta := change.Delta()
	for _, p := range delta.Edges {
		if p.Before == nil {
			x.noteInterval(schema.Edge, p.After.ID, p.After.Properties, p.After.Validity)
		}
	}
	for _, p := range delta.Nodes {
		if p.Before == nil {
			x.noteInterval(schema.Node, p.After.ID, p.After.Properties, p.After.Validity)
		}
		if p.After != nil {
			for _, id := range edit.FormerIDs(p.After) {
				x.heirs[id] = p.After
			}
		}
	}
	for _, p := range delta.Nodes {
		x.addNode(p.Before, p.After)
	}
	for _, p := range delta.Edges {
		x.addEdge(p.Before, p.After)
	}
	return x
}

// originalOf returns the item of which an item is a later interval, or else the item itself.
func originalOf(kind schema.Kind, id string, properties rawjson.Object) succession.Ref {
	return succession.Ref{Kind: kind, ID: succession.WholeID(id, properties)}
}

func (x *Effects) noteInterval(kind schema.Kind, id string, properties rawjson.Object, dates graph.Validity) {
	if original := originalOf(kind, id, properties); original.ID != id {
		x.intervals[original] = append(x.intervals[original], dates)
	}
}

// addInterruption reports whether an item with new dates has been cut into several intervals.
func (x *Effects) addInterruption(e effect, original succession.Ref, was, is graph.Validity) bool {
	if was == is || len(x.intervals[original]) == 0 {
		return false
	}
	intervals := append(slices.Clone(x.intervals[original]), is)
	slices.SortFunc(intervals, func(a, b graph.Validity) int { return cmp.Compare(a.ValidFrom, b.ValidFrom) })
	e.outcome, e.detail = outcomeInterrupted, "will hold "+strings.Join(lists.Map(intervals, x.intervalInWords), ", and ")
	x.add(e)
	return true
}

func (x *Effects) intervalInWords(dates graph.Validity) string {
	var words []string
	if dates.ValidFrom != 0 {
		words = append(words, "from", x.dayInWords(dates.ValidFrom))
	}
	if dates.ValidTo != 0 {
		words = append(words, "until", x.dayInWords(dates.ValidTo))
	}
	return strings.Join(words, " ")
}

func (x *Effects) dayInWords(t moment.Time) string {
	if x.isNow(t) {
		return "now"
	}
	return t.DayInWords(x.change.Zone())
}

func (x *Effects) isNow(t moment.Time) bool { return x.began <= t && t <= x.ended }

func (x *Effects) add(e effect) {
	if x.isNow(e.at) {
		e.at = 0
	}
	x.all = append(x.all, e)
}

// node returns a node as it was, or else as it will be.
func (x *Effects) node(id string) *graph.Node {
	return cmp.Or(x.change.Base().Graph.Node(id), x.change.Node(id))
}

// Groups words the first limit effects of each group.
func (x *Effects) Groups(limit int) []Group { return x.all.Groups(limit, x.node) }

func (x *Effects) addNode(before, after *graph.Node) {
	switch {
	case before == nil: // an addition loses nothing
	case after == nil && x.heirs[before.ID] != nil:
		heir := x.heirs[before.ID]
		x.add(effect{outcome: outcomeMerged, node: before, detail: "into " + wording.Quote(heir.ShortName()), values: x.valuesLost(before, heir)})
	case after == nil:
		x.add(effect{outcome: outcomeDeleted, node: before})
	default:
		was, is := x.nodeValues(before), x.nodeValues(after)
		if x.addInterruption(effect{node: before}, originalOf(schema.Node, after.ID, after.Properties), before.Validity, after.Validity) ||
			x.addVoiding(effect{node: before}, before.Lifetime(), after.Lifetime()) {
			was[startValue], was[endValue] = is[startValue], is[endValue]
		} else if x.addNewEnd(effect{node: before}, before.Lifetime().ValidTo, after.Lifetime().ValidTo) {
			was[endValue] = is[endValue]
		}
		x.addValues(effect{node: before}, was, is)
	}
}

func (x *Effects) addEdge(before, after *graph.Edge) {
	switch {
	case before == nil: // an addition loses nothing
	case before.Type == graph.Supersedes: // nobody made this link, and the two facts have their own lines
	case display.IsBelonging(before.Type):
		x.addBelonging(before, after)
	case after == nil && (x.heirs[before.SourceID] != nil || x.heirs[before.TargetID] != nil):
		x.add(effect{outcome: outcomeDropped, edge: before})
	case after == nil:
		x.add(effect{outcome: outcomeDeleted, edge: before})
	default:
		if after.SourceID != before.SourceID {
			x.add(effect{outcome: outcomeMoved, edge: before, detail: "will start at " + x.newName(after.SourceID)})
		} else if after.TargetID != before.TargetID {
			x.add(effect{outcome: outcomeMoved, edge: before, detail: "will lead to " + x.newName(after.TargetID)})
		}
		was, is := x.valuesOf(before.Properties, before.Validity), x.valuesOf(after.Properties, after.Validity)
		if x.addInterruption(effect{edge: before}, originalOf(schema.Edge, after.ID, after.Properties), before.Validity, after.Validity) ||
			x.addVoiding(effect{edge: before}, before.Validity, after.Validity) {
			was[startValue] = is[startValue]
		} else {
			x.addNewEnd(effect{edge: before}, before.ValidTo, after.ValidTo)
		}
		x.addValues(effect{edge: before}, was, is)
	}
}

func (x *Effects) addBelonging(before, after *graph.Edge) {
	source, target := x.change.Base().Graph.Node(before.SourceID), x.node(before.TargetID)
	switch heir := x.heirs[before.TargetID]; {
	case source == nil || target == nil || x.change.Node(source.ID) == nil: // it goes with its node
	case heir != nil:
		x.add(effect{outcome: outcomeMoved, node: source, detail: "will be " + display.PartEdges[before.Type].Belonging + " " + wording.Quote(heir.ShortName())})
	case after == nil || after.ValidTo != before.ValidTo:
		x.add(effect{outcome: outcomeUnlinked, node: source, detail: "no longer " + display.PartEdges[before.Type].Belonging + " " + wording.Quote(target.ShortName())})
	}
}

func (x *Effects) newName(id string) string {
	return wording.Quote(cmp.Or(x.change.Node(id), &graph.Node{ID: id}).ShortName())
}

// addVoiding reports whether an item that held at some date will hold at none.
func (x *Effects) addVoiding(e effect, was, is graph.Validity) bool {
	isEmpty := func(dates graph.Validity) bool { return dates.ValidTo != 0 && dates.ValidTo <= dates.ValidFrom }
	if isEmpty(was) || !isEmpty(is) {
		return false
	}
	e.outcome = outcomeVoided
	x.add(e)
	return true
}

// addNewEnd reports whether the item now ends at another time.
func (x *Effects) addNewEnd(e effect, was, is moment.Time) bool {
	switch {
	case is == was:
		return false
	case is != 0 && (was == 0 || is < was):
		e.outcome, e.at = outcomeEnded, is
	case is == 0:
		e.outcome = outcomeResumed
	default:
		e.outcome, e.values = outcomeChanged, []valueEffect{{endValue, x.dateValue(was), x.dateValue(is)}}
	}
	x.add(e)
	return true
}

func (x *Effects) addValues(e effect, was, is namedValues) {
	e.outcome, e.values = outcomeChanged, differences(was, is)
	if len(e.values) > 0 {
		x.add(e)
	}
}

// valuesLost returns what a node says and its heir does not.
func (x *Effects) valuesLost(n, heir *graph.Node) (lost []valueEffect) {
	was, is := x.nodeValues(n), x.nodeValues(heir)
	for _, name := range slices.Sorted(maps.Keys(was)) {
		isJoined := edit.IsTextList(was[name]) && edit.IsTextList(is[name])
		if !isJoined && !sameValue(was[name], is[name]) {
			lost = append(lost, valueEffect{name, was[name], is[name]})
		}
	}
	return lost
}

// Digest stands for what would be lost. It leaves out the new values, which the
// person has chosen, and the time of day, which is later when the write is confirmed.
func (x *Effects) Digest() string {
	return Digest(lists.Map(x.all, func(e effect) string {
		var line strings.Builder
		fmt.Fprintln(&line, e.outcome, e.detail)
		if e.at != 0 {
			fmt.Fprintln(&line, e.at.Day(x.change.Zone()))
		}
		switch {
		case e.edge != nil:
			fmt.Fprintln(&line, *e.edge)
		case e.outcome.isLoss():
			fmt.Fprintln(&line, e.node.ID, e.node.Type, e.node.Labels, e.node.Properties, e.node.Validity)
		default:
			fmt.Fprintln(&line, e.node.ID)
		}
		for _, v := range e.values {
			fmt.Fprintln(&line, v.name, v.before)
		}
		return line.String()
	}))
}
