package document

import (
	"strconv"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// Reader numbers the way in which notes are read. Raise it in a release that gets something
// else out of the same file. The next import of a folder then reads and saves every note again.
// A release that finds more words must also teach that to section.lacksWords, which takes them for deleted.
const Reader = 2

// ReaderOf returns the Reader that a stored note was saved by. The node may be nil.
// The number is kept in the node, so that an undo takes it back with all else.
func ReaderOf(n *graph.Node) int {
	if n == nil {
		return 0
	}
	number, _ := strconv.Atoi(recordOf(n).Get("reader").Text())
	return max(number, 1) // the first wrote no number
}

// Edits are what people and agents have changed in the properties and labels of a stored note.
type Edits struct {
	values                     []rawjson.Member
	removedKeys, removedLabels []string
}

// EditsOf finds the edits of a note. saved is from ValueHashes.
func EditsOf(n *graph.Node, saved map[string]string) Edits {
	return Edits{
		values:        addedValues(n, saved),
		removedKeys:   lists.Filter(recordedNames(n, "properties"), func(key string) bool { return n.Properties.Get(key) == "" }),
		removedLabels: lists.Filter(recordedNames(n, "labels"), func(label string) bool { return !n.HasLabel(label) }),
	}
}

// Finish follows the Save of a note. It records the Reader, and puts back the edits, if there are any.
func (d *Document) Finish(c *memory.Change, edits Edits) error {
	n := *c.Node(d.ID)
	n.Labels = relabel(n.Labels, edits.removedLabels, nil)
	n.Properties = n.Properties.Without(edits.removedKeys...).Merge(rawjson.NewObject(edits.values...)).
		With(RecordKey, rawjson.Value(recordOf(&n).With("reader", rawjson.Value(strconv.Itoa(Reader)))))
	_, err := c.SaveNode(n)
	return err
}

// GuessValueHashes stands in for the ValueHashes of a stored note that has none on record. It
// takes what the text gives now for what it gave then, so each value that differs counts as an edit.
// Two do not: a title that is only the file's name, and a value that holds a credential.
func (d *Document) GuessValueHashes(old *graph.Node, filter *secrets.Filter) map[string]string {
	hashes := d.ValueHashes()
	cleaned := filter.Object(old.Properties)
	for key, value := range old.Properties.All() {
		if key == "title" && value.Text() == Stem(old.Text("file")) || cleaned.Get(key) != value {
			delete(hashes, key)
		}
	}
	return hashes
}
