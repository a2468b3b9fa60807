package extract

import (
	"maps"
	"slices"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// recordKey is the property of a document that holds its record. All of it is
// in the keys of objects, where search does not find it.
const recordKey = "_extracted"

// PropertyKeys returns the names of the properties in which extraction keeps its records.
func PropertyKeys() []string { return []string{recordKey} }

// record says what was extracted from each passage, by the hash of the passage's
// text. An empty list means that the passage gave nothing. A nil list means that
// it was read, but that its claims were not stored.
type record map[string][]claim

// storedRecord returns the encoded record of a document. The document may be nil.
func storedRecord(doc *graph.Node) rawjson.Object {
	if doc == nil {
		return rawjson.Empty
	}
	return rawjson.Object(doc.Properties.Get(recordKey))
}

func recordOf(codec *claimCodec, doc *graph.Node) record {
	r := record{}
	for hash, claims := range storedRecord(doc).All() {
		r[hash] = nil
		if claims.Kind() != rawjson.KindObject {
			continue
		}
		r[hash] = []claim{}
		for text := range rawjson.Object(claims).All() {
			// After a merge, two claims may have become one.
			if cl := codec.decode(text); !slices.Contains(r[hash], cl) {
				r[hash] = append(r[hash], cl)
			}
		}
	}
	return r
}

// encode leaves out the claims that would take a document past the limit of a node's properties.
func (r record) encode(codec *claimCodec) rawjson.Value {
	room := memory.MaxProperties / 2
	var passages []rawjson.Member
	for _, hash := range slices.Sorted(maps.Keys(r)) {
		var claims []rawjson.Member
		for _, c := range r[hash] {
			claims = append(claims, rawjson.Member{Key: codec.encode(c), Value: "null"})
		}
		value := rawjson.Value(rawjson.NewObject(claims...))
		if r[hash] == nil || len(value) > room {
			value = "null"
		}
		room -= len(value)
		passages = append(passages, rawjson.Member{Key: hash, Value: value})
	}
	return rawjson.Value(rawjson.NewObject(passages...))
}

// withRecord finds the documents that have a record, under the one key recordKey.
var withRecord = memory.NewIndex(func(n *graph.Node) []string {
	if n.Type != graph.Document || n.Properties.Get(recordKey) == "" {
		return nil
	}
	return []string{recordKey}
})

// claimsOfOthers returns the claims of all documents but one, each with the id of a passage that makes it.
func claimsOfOthers(c *memory.Change, except string) map[claim]string {
	held := map[claim]string{}
	codec := newClaimCodec(c)
	for _, doc := range c.Find(withRecord, recordKey) {
		if doc.ID == except {
			continue
		}
		r := recordOf(codec, doc)
		for _, p := range edit.Passages(c, doc.ID) {
			for _, cl := range r[document.Hash(p.Text("text"))] {
				held[cl] = p.ID
			}
		}
	}
	return held
}

// citesPassage reports whether a source is the id of an ingested document's passage.
func citesPassage(source string) bool {
	return strings.HasPrefix(source, "doc:") && strings.Contains(source, "#")
}
