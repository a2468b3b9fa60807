package activity

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"loregraph/datastore"
	"loregraph/internal/display"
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
		*list = append(*list, ValueChange{label, append([]Words{}, before...), append([]Words{}, after...)})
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

// values returns what the change did to each value of its item.
func (d Describer) values(item *Item) []ValueChange {
	list := valueChanges{}
	switch {
	case item.typeEdit != nil:
		item.typeEdit.addValues(&list)
	case item.Edge.Latest() != nil:
		d.addEdgeValues(&list, item.Edge)
	case item.Node.Latest() != nil:
		d.addNodeValues(&list, item.Node)
	}
	list.addText("Text", passageTexts(item.passages, true), passageTexts(item.passages, false))
	d.addPartEdges(&list, item.partEdges)
	return list
}

func (d Describer) addNodeValues(list *valueChanges, p graph.Pair[graph.Node]) {
	before, after := cmp.Or(p.Before, &graph.Node{}), cmp.Or(p.After, &graph.Node{})
	if !graph.IsSystem(p.Latest().Type) {
		list.addText("Type", wording.Name(before.Type), wording.Name(after.Type))
	}
	d.addProperties(list, edit.Knowledge(before), edit.Knowledge(after))
	list.addText("Labels", strings.Join(graph.SplitLabels(before.Labels), ", "), strings.Join(graph.SplitLabels(after.Labels), ", "))
	d.addDates(list, before.Validity, after.Validity)
	list.add("Withdrawn", d.timeWords(before.WithdrawnAt()), d.timeWords(after.WithdrawnAt()))
}

func (d Describer) addEdgeValues(list *valueChanges, p graph.Pair[graph.Edge]) {
	before, after := cmp.Or(p.Before, &graph.Edge{}), cmp.Or(p.After, &graph.Edge{})
	if p.Before != nil && p.After != nil {
		list.addText("Type", wording.Name(before.Type), wording.Name(after.Type))
		if before.SourceID != after.SourceID {
			list.add("Source", d.name(before.SourceID), d.name(after.SourceID))
		}
		if before.TargetID != after.TargetID {
			list.add("Target", d.name(before.TargetID), d.name(after.TargetID))
		}
	}
	d.addProperties(list, edit.WithoutBookkeeping(before.Properties), edit.WithoutBookkeeping(after.Properties))
	d.addDates(list, before.Validity, after.Validity)
}

func (d Describer) addProperties(list *valueChanges, before, after rawjson.Object) {
	was, is := maps.Collect(before.All()), maps.Collect(after.All())
	for _, key := range lists.Unique(append(after.Keys(), before.Keys()...)) {
		label := wording.Label(key)
		switch {
		case slices.Contains(extract.PropertyKeys(), key), was[key] == is[key]:
		case key == "session" && graph.IsRandomID(cmp.Or(is[key], was[key]).Text()):
		case key == "source":
			list.add(label, d.sourceWords(was[key]), d.sourceWords(is[key]))
		case isTime(was[key]) && isTime(is[key]):
			list.add(label, d.timeWords(timeOf(was[key])), d.timeWords(timeOf(is[key])))
		default:
			list.addText(label, wording.Value(was[key]), wording.Value(is[key]))
		}
	}
}

// sourceWords names the message or the passage that a fact cites. Any other source stays as it was written.
func (d Describer) sourceWords(source rawjson.Value) []Words {
	const longestID = 1000
	text := wording.Value(source)
	if text == "" {
		return nil
	}
	if len(text) > longestID {
		return plainWords(text)
	}
	return d.names.later(datastore.NodeAfter{ID: text, Seq: d.record.Seq})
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

func (d Describer) addDates(list *valueChanges, before, after graph.Validity) {
	list.add("From", d.timeWords(before.ValidFrom), d.timeWords(after.ValidFrom))
	list.add("Until", d.timeWords(before.ValidTo), d.timeWords(after.ValidTo))
}

func (d Describer) timeWords(at moment.Time) []Words {
	switch {
	case at == 0:
		return nil
	case graph.IsMidnight(at, time.UTC) || graph.IsMidnight(at, d.zone):
		return []Words{{Day: at.Day(d.zone)}}
	}
	return []Words{{Time: at}}
}

// addPartEdges lists, for each type of edge, the nodes that were taken away and those that were added.
func (d Describer) addPartEdges(list *valueChanges, edges []graph.Pair[graph.Edge]) {
	for _, edgeType := range lists.Unique(lists.Map(edges, func(p graph.Pair[graph.Edge]) string { return p.Latest().Type })) {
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
		list.add(display.PartEdges[edgeType].Label, d.nameAll(removed), d.nameAll(added))
	}
}

func (d Describer) nameAll(ids []string) []Words {
	const most = 20
	ids = lists.Unique(ids)
	names := lists.Map(lists.First(ids, most), d.name)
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
