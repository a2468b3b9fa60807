package extract

import (
	"maps"
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/ingest/document"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// recordKey is the property of a document that holds its record. All of it is
// in the keys of objects, where search does not find it.
const recordKey = "_extracted"

// record says what was extracted from each passage, by the hash of the
// passage's text. A nil list means that the passage was read, but that its
// claims were not noted.
type record map[string][]claim

// claim is one thing that a passage gave the memory.
type claim struct {
	kind string
	id   string // of the fact, the edge, or the node with the property
	// value is the hash of a property's name and value.
	value string
}

const (
	factClaim     = "fact"
	edgeClaim     = "edge"
	propertyClaim = "property"
)

func claimOnProperty(nodeID string, property rawjson.Member) claim {
	return claim{propertyClaim, nodeID, document.Hash(property.Key, string(property.Value))}
}

func (c claim) String() string { return c.kind + ":" + c.value + ":" + c.id }

func parseClaim(text string) (c claim) {
	c.kind, text, _ = strings.Cut(text, ":")
	c.value, c.id, _ = strings.Cut(text, ":")
	return c
}

// recordOf reads the record of a document, which may be nil.
func recordOf(doc *graph.Node) record {
	r := record{}
	if doc == nil || doc.Properties.Get(recordKey).Kind() != rawjson.KindObject {
		return r
	}
	for hash, claims := range rawjson.Object(doc.Properties.Get(recordKey)).All() {
		r[hash] = nil
		if claims.Kind() != rawjson.KindObject {
			continue
		}
		r[hash] = []claim{}
		for text := range rawjson.Object(claims).All() {
			r[hash] = append(r[hash], parseClaim(text))
		}
	}
	return r
}

// encode leaves out the claims that would take a document past the limit of a node's properties.
func (r record) encode() rawjson.Value {
	room := memory.MaxProperties / 2
	var passages []rawjson.Member
	for _, hash := range slices.Sorted(maps.Keys(r)) {
		var claims []rawjson.Member
		for _, c := range r[hash] {
			claims = append(claims, rawjson.Member{Key: c.String(), Value: "null"})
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
	for _, doc := range c.Find(withRecord, recordKey) {
		if doc.ID == except {
			continue
		}
		r := recordOf(doc)
		for _, p := range document.Passages(c, doc.ID) {
			for _, made := range r[document.Hash(p.Text("text"))] {
				held[made] = p.ID
			}
		}
	}
	return held
}

// citesPassage reports whether a source is the id of an ingested document's passage.
func citesPassage(source string) bool {
	return strings.HasPrefix(source, "doc:") && strings.Contains(source, "#")
}
