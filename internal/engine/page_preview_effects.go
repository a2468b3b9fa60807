package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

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

// effects are what a change does to the items that were there before it.
// They are read from the change itself, so they hold for any operation.
type effects struct {
	change *memory.Change
	// began and ended bound the times that the change means by "now".
	began, ended moment.Time
	heirs        map[string]*graph.Node // by the id of each node that is merged away
	// stretches has the dates of the new copies in which an interrupted item goes on.
	stretches map[succession.Ref][]graph.Validity
	all       []effect
}

func effectsOf(change *memory.Change, began moment.Time) *effects {
	x := &effects{change: change, began: began, ended: change.Now(), heirs: map[string]*graph.Node{}, stretches: map[succession.Ref][]graph.Validity{}}
	delta := change.Delta()
	for _, p := range delta.Edges {
		if p.Before == nil {
			x.noteStretch(schema.Edge, p.After.ID, p.After.Properties, p.After.Validity)
		}
	}
	for _, p := range delta.Nodes {
		if p.Before == nil {
			x.noteStretch(schema.Node, p.After.ID, p.After.Properties, p.After.Validity)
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

func wholeOf(kind schema.Kind, id string, properties rawjson.Object) succession.Ref {
	return succession.Ref{Kind: kind, ID: succession.WholeID(id, properties)}
}

func (x *effects) noteStretch(kind schema.Kind, id string, properties rawjson.Object, dates graph.Validity) {
	if whole := wholeOf(kind, id, properties); whole.ID != id {
		x.stretches[whole] = append(x.stretches[whole], dates)
	}
}

// addInterruption reports whether an item with new dates has been cut into several stretches of time.
func (x *effects) addInterruption(e effect, whole succession.Ref, was, is graph.Validity) bool {
	if was == is || len(x.stretches[whole]) == 0 {
		return false
	}
	stretches := append(slices.Clone(x.stretches[whole]), is)
	slices.SortFunc(stretches, func(a, b graph.Validity) int { return cmp.Compare(a.ValidFrom, b.ValidFrom) })
	e.fate, e.detail = fateInterrupted, "will hold "+strings.Join(lists.Map(stretches, x.stretchInWords), ", and ")
	x.add(e)
	return true
}

func (x *effects) stretchInWords(dates graph.Validity) string {
	var words []string
	if dates.ValidFrom != 0 {
		words = append(words, "from", x.dateValue(dates.ValidFrom).Text())
	}
	if dates.ValidTo != 0 {
		words = append(words, "until", x.dateValue(dates.ValidTo).Text())
	}
	return strings.Join(words, " ")
}

func (x *effects) add(e effect) {
	if x.began <= e.at && e.at <= x.ended {
		e.at = 0
	}
	x.all = append(x.all, e)
}

// node returns a node as it was, or else as it will be.
func (x *effects) node(id string) *graph.Node {
	return cmp.Or(x.change.Base().Graph.Node(id), x.change.Node(id))
}

func (x *effects) groups(limit int) []EffectGroup { return groupEffects(x.all, limit, x.node) }

func (x *effects) addNode(before, after *graph.Node) {
	switch {
	case before == nil: // an addition loses nothing
	case after == nil && x.heirs[before.ID] != nil:
		heir := x.heirs[before.ID]
		x.add(effect{fate: fateMerged, node: before, detail: "into " + wording.Quote(heir.ShortName()), values: x.valuesLost(before, heir)})
	case after == nil:
		x.add(effect{fate: fateDeleted, node: before})
	default:
		was, is := x.nodeValues(before), x.nodeValues(after)
		if x.addInterruption(effect{node: before}, wholeOf(schema.Node, after.ID, after.Properties), before.Validity, after.Validity) {
			was[startValue], was[endValue] = is[startValue], is[endValue]
		} else if x.addNewEnd(effect{node: before}, before.Lifetime().ValidTo, after.Lifetime().ValidTo) {
			was[endValue] = is[endValue]
		}
		x.addValues(effect{node: before}, was, is)
	}
}

func (x *effects) addEdge(before, after *graph.Edge) {
	switch {
	case before == nil: // an addition loses nothing
	case ties[before.Type] != "":
		x.addTie(before, after)
	case after == nil && (x.heirs[before.SourceID] != nil || x.heirs[before.TargetID] != nil):
		x.add(effect{fate: fateDropped, edge: before})
	case after == nil:
		x.add(effect{fate: fateDeleted, edge: before})
	default:
		if after.SourceID != before.SourceID {
			x.add(effect{fate: fateMoved, edge: before, detail: "will start at " + x.newName(after.SourceID)})
		} else if after.TargetID != before.TargetID {
			x.add(effect{fate: fateMoved, edge: before, detail: "will lead to " + x.newName(after.TargetID)})
		}
		was, is := x.valuesOf(before.Properties, before.Validity), x.valuesOf(after.Properties, after.Validity)
		if x.addInterruption(effect{edge: before}, wholeOf(schema.Edge, after.ID, after.Properties), before.Validity, after.Validity) {
			was[startValue] = is[startValue]
		} else {
			x.addNewEnd(effect{edge: before}, before.ValidTo, after.ValidTo)
		}
		x.addValues(effect{edge: before}, was, is)
	}
}

// ties are the edges that a person takes for a part of the node that they leave, and not for links.
var ties = map[string]string{
	graph.About: "about", graph.StoredIn: "in the project", graph.HeldIn: "in the project",
	graph.MessageOf: "part of", graph.PassageOf: "part of",
}

func (x *effects) addTie(before, after *graph.Edge) {
	source, target := x.change.Base().Graph.Node(before.SourceID), x.node(before.TargetID)
	switch heir := x.heirs[before.TargetID]; {
	case source == nil || target == nil || x.change.Node(source.ID) == nil: // it goes with its node
	case heir != nil:
		x.add(effect{fate: fateMoved, node: source, detail: "will be " + ties[before.Type] + " " + wording.Quote(heir.ShortName())})
	case after == nil || after.ValidTo != before.ValidTo:
		x.add(effect{fate: fateUnlinked, node: source, detail: "no longer " + ties[before.Type] + " " + wording.Quote(target.ShortName())})
	}
}

func (x *effects) newName(id string) string {
	return wording.Quote(cmp.Or(x.change.Node(id), &graph.Node{ID: id}).ShortName())
}

// addNewEnd reports whether the item now ends at another time.
func (x *effects) addNewEnd(e effect, was, is moment.Time) bool {
	switch {
	case is == was:
		return false
	case is != 0 && (was == 0 || is < was):
		e.fate, e.at = fateEnded, is
	case is == 0:
		e.fate = fateResumed
	default:
		e.fate, e.values = fateChanged, []valueEffect{{endValue, x.dateValue(was), x.dateValue(is)}}
	}
	x.add(e)
	return true
}

func (x *effects) addValues(e effect, was, is namedValues) {
	e.fate, e.values = fateChanged, differences(was, is)
	if len(e.values) > 0 {
		x.add(e)
	}
}

// valuesLost returns what a node says and its heir does not.
func (x *effects) valuesLost(n, heir *graph.Node) (lost []valueEffect) {
	was, is := x.nodeValues(n), x.nodeValues(heir)
	for _, name := range slices.Sorted(maps.Keys(was)) {
		isJoined := edit.IsTextList(was[name]) && edit.IsTextList(is[name])
		if !isJoined && !sameValue(was[name], is[name]) {
			lost = append(lost, valueEffect{name, was[name], is[name]})
		}
	}
	return lost
}

// terms is a digest of what would be lost. It leaves out the new values, which the
// person has chosen, and the time of day, which is later when the write is confirmed.
func (x *effects) terms() string {
	return digestOf(lists.Map(x.all, func(e effect) string {
		var line strings.Builder
		fmt.Fprintln(&line, e.fate, e.detail)
		if e.at != 0 {
			fmt.Fprintln(&line, e.at.Day(x.change.Zone()))
		}
		switch isLoss := e.fate <= fateEnded; {
		case e.edge != nil:
			fmt.Fprintln(&line, *e.edge)
		case isLoss:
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
