package activity

import (
	"strings"

	"loregraph/datastore"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/wording"
)

// OutlineOfUndo counts what an undo does: "It will delete 3 notes and 1 link. It will bring back 2 facts."
func OutlineOfUndo(undo *memory.Change, old *datastore.Record) string {
	const deletes, adds, alters = "delete", "bring back", "restore the earlier state of"
	groups := map[string][]itemGroup{}
	reversal := &datastore.Record{Delta: undo.Delta(), SchemaBefore: old.SchemaAfter, SchemaAfter: old.SchemaBefore}
	for _, item := range Read(reversal).Items {
		verb := alters
		switch item.action {
		case Deleted, Merged:
			verb = deletes
		case Added, Reopened:
			verb = adds
		}
		groups[verb] = addToGroup(groups[verb], itemGroup{noun: item.noun, count: 1})
	}
	var sentences []string
	for _, verb := range []string{deletes, adds, alters} {
		counts := joinWords(lists.Map(groups[verb], func(g itemGroup) []Words { return plainWords(wording.GroupedCount(g.count, g.noun)) }))
		if len(counts) > 0 {
			sentences = append(sentences, "It will "+verb+" "+strings.Join(lists.Map(counts, func(w Words) string { return w.Text }), "")+".")
		}
	}
	return strings.Join(sentences, " ")
}

// UndoSentence quotes the change that an undo reversed or, by reversing an undo, made again.
func (d Describer) UndoSentence(undo datastore.Header, isRedo bool, counts []datastore.ItemCount) []Words {
	verb := " undid "
	if isRedo {
		verb = " redid "
	}
	opening := []Words{ActorOf(undo), {Text: verb}, {Text: "a change", Change: d.record.Seq}, {Text: ": "}}
	return append(opening, d.sentence(d.groups(counts))...)
}
