package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"loregraph/datastore"
	"loregraph/internal/edit"
	"loregraph/internal/extract"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// ValueChange is one value of an item before and after a change. A side on which it was not set is empty.
type ValueChange struct {
	Label  string  `json:"label"`
	Before []Words `json:"before"`
	After  []Words `json:"after"`
}

// valueChanges gathers the values that differ.
type valueChanges []ValueChange

func (list *valueChanges) add(label string, before, after []Words) {
	if !slices.Equal(before, after) {
		*list = append(*list, ValueChange{label, orEmpty(before), orEmpty(after)})
	}
}

// addText starts a long text shortly before the first difference, and cuts a very long one.
func (list *valueChanges) addText(label, before, after string) {
	const long, context, longest = 600, 100, 20_000
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	if same > long && before != after {
		start := same - context
		for !utf8.RuneStart(before[start]) {
			start--
		}
		before, after = "…"+before[start:], "…"+after[start:]
	}
	words := func(text string) []Words {
		if text == "" {
			return nil
		}
		return plainWords(fault.Shorten(text, longest))
	}
	list.add(label, words(before), words(after))
}

// values returns what a deed did to each value of its item.
func (t teller) values(d *deed) []ValueChange {
	list := valueChanges{}
	switch {
	case d.typeEdit != nil:
		d.typeEdit.addValues(&list)
	case d.edge.Latest() != nil:
		t.addEdgeValues(&list, d.edge)
	case d.node.Latest() != nil:
		t.addNodeValues(&list, d.node)
	}
	list.addText("Text", passageTexts(d.passages, true), passageTexts(d.passages, false))
	t.addOwnEdges(&list, d.ownEdges)
	return list
}

func (t teller) addNodeValues(list *valueChanges, p graph.Pair[graph.Node]) {
	before, after := cmp.Or(p.Before, &graph.Node{}), cmp.Or(p.After, &graph.Node{})
	if !graph.IsSystem(p.Latest().Type) {
		list.addText("Type", wording.Name(before.Type), wording.Name(after.Type))
	}
	t.addProperties(list, edit.Knowledge(before), edit.Knowledge(after))
	list.addText("Labels", strings.Join(graph.SplitLabels(before.Labels), ", "), strings.Join(graph.SplitLabels(after.Labels), ", "))
	t.addDates(list, before.Validity, after.Validity)
	list.add("Withdrawn", t.timeWords(before.WithdrawnAt()), t.timeWords(after.WithdrawnAt()))
}

func (t teller) addEdgeValues(list *valueChanges, p graph.Pair[graph.Edge]) {
	before, after := cmp.Or(p.Before, &graph.Edge{}), cmp.Or(p.After, &graph.Edge{})
	if p.Before != nil && p.After != nil {
		list.addText("Type", wording.Name(before.Type), wording.Name(after.Type))
		if before.SourceID != after.SourceID {
			list.add("Source", t.name(before.SourceID), t.name(after.SourceID))
		}
		if before.TargetID != after.TargetID {
			list.add("Target", t.name(before.TargetID), t.name(after.TargetID))
		}
	}
	t.addProperties(list, edit.WithoutBookkeeping(before.Properties), edit.WithoutBookkeeping(after.Properties))
	t.addDates(list, before.Validity, after.Validity)
}

func (t teller) addProperties(list *valueChanges, before, after rawjson.Object) {
	was, is := maps.Collect(before.All()), maps.Collect(after.All())
	for _, key := range lists.Unique(append(after.Keys(), before.Keys()...)) {
		label := wording.Label(key)
		switch {
		case slices.Contains(extract.PropertyKeys(), key), was[key] == is[key]:
		case key == "session" && graph.IsRandomID(cmp.Or(is[key], was[key]).Text()):
		case key == "source":
			list.add(label, t.sourceWords(was[key]), t.sourceWords(is[key]))
		case isTime(was[key]) && isTime(is[key]):
			list.add(label, t.timeWords(timeOf(was[key])), t.timeWords(timeOf(is[key])))
		default:
			list.addText(label, wording.Value(was[key]), wording.Value(is[key]))
		}
	}
}

// sourceWords names the message or the passage that a fact cites. Any other source stays as it was written.
func (t teller) sourceWords(source rawjson.Value) []Words {
	const longestID = 1000
	text := wording.Value(source)
	if text == "" {
		return nil
	}
	if len(text) > longestID {
		return plainWords(text)
	}
	return t.names.later(datastore.NodeAfter{ID: text, Seq: t.record.Seq})
}

// isTime reports whether a value is absent, or a time in the form in which Loregraph stores one.
func isTime(v rawjson.Value) bool { return v == "" || timeOf(v) != 0 }

func timeOf(v rawjson.Value) moment.Time {
	at, err := time.Parse(time.RFC3339, v.Text())
	if err != nil {
		return 0
	}
	return moment.Of(at)
}

func (t teller) addDates(list *valueChanges, before, after graph.Validity) {
	list.add("From", t.timeWords(before.ValidFrom), t.timeWords(after.ValidFrom))
	list.add("Until", t.timeWords(before.ValidTo), t.timeWords(after.ValidTo))
}

func (t teller) timeWords(at moment.Time) []Words {
	switch {
	case at == 0:
		return nil
	case graph.IsMidnight(at, time.UTC) || graph.IsMidnight(at, t.zone):
		return []Words{{Day: at.Day(t.zone)}}
	}
	return []Words{{Time: at}}
}

// addOwnEdges lists, for each type of edge, the nodes that were taken away and those that were added.
func (t teller) addOwnEdges(list *valueChanges, edges []graph.Pair[graph.Edge]) {
	for _, edgeType := range lists.Unique(each(edges, func(p graph.Pair[graph.Edge]) string { return p.Latest().Type })) {
		var removed, added []string
		for _, p := range edges {
			if p.Latest().Type != edgeType || p.Before != nil && p.After != nil && p.Before.TargetID == p.After.TargetID {
				continue
			}
			if p.Before != nil {
				removed = append(removed, p.Before.TargetID)
			}
			if p.After != nil {
				added = append(added, p.After.TargetID)
			}
		}
		list.add(ownEdgeKinds[edgeType].label, t.nameAll(removed), t.nameAll(added))
	}
}

func (t teller) nameAll(ids []string) []Words {
	const most = 20
	ids = lists.Unique(ids)
	names := each(first(ids, most), t.name)
	if len(ids) > most {
		names = append(names, plainWords(wording.GroupedCount(len(ids)-most, "other")))
	}
	return joinWords(names)
}

// passageTexts joins the passages whose text has changed, as they were before or after.
func passageTexts(passages []graph.Pair[graph.Node], before bool) string {
	var texts []string
	for _, p := range passages {
		side, other := p.After, p.Before
		if before {
			side, other = other, side
		}
		if side != nil && (other == nil || other.Text("text") != side.Text("text")) {
			texts = append(texts, side.Text("text"))
		}
	}
	return strings.Join(texts, "\n\n")
}
