package extract

import (
	"cmp"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// claim is one fact, edge or property value that was extracted from a passage.
type claim struct {
	kind string
	id   string // of the fact, the edge, or the node with the property
	// value is the hash of a property's name and value.
	value string
	// unresolved is the encoded text of a claim whose item is gone; the other fields
	// are then empty. It is kept because undo may bring the item back.
	unresolved string
}

const (
	factClaim     = "fact"
	edgeClaim     = "edge"
	propertyClaim = "property"
)

func claimOnProperty(nodeID string, property rawjson.Member) claim {
	return claim{kind: propertyClaim, id: nodeID, value: document.Hash(property.Key, string(property.Value))}
}

// claimCodec turns claims into the text that a document stores, and back.
//
// That text is "kind:node:detail". node is the hash of the id of the fact, of the
// node with the property, or of the edge's source. detail is the claim's value,
// or the hash of the edge's id. An id is often a name, so it is never stored as
// it is: the document would keep it after a purge of its node.
type claimCodec struct {
	c *memory.Change
	// edgeIDs holds the ids of a node's outgoing edges by their hashes, once it has been asked about.
	edgeIDs map[string]map[string]string
}

func newClaimCodec(c *memory.Change) *claimCodec {
	return &claimCodec{c: c, edgeIDs: map[string]map[string]string{}}
}

func (cc *claimCodec) encode(cl claim) string {
	if cl.unresolved != "" {
		return cl.unresolved
	}
	nodeID, detail := cl.id, cl.value
	if e := cc.c.Edge(cl.id); cl.kind == edgeClaim && e != nil {
		nodeID, detail = e.SourceID, document.Hash(e.ID)
	}
	return cl.kind + ":" + document.Hash(nodeID) + ":" + detail
}

// decode follows merges: it looks for a property or an edge on the node that was merged into.
func (cc *claimCodec) decode(text string) claim {
	kind, rest, _ := strings.Cut(text, ":")
	nodeHash, detail, _ := strings.Cut(rest, ":")
	n, merged := cc.node(nodeHash)
	switch {
	case n == nil:
	case kind == propertyClaim, kind == factClaim && !merged:
		return claim{kind: kind, id: n.ID, value: detail}
	case kind == edgeClaim:
		if id, ok := cc.edgesFrom(n.ID)[detail]; ok {
			return claim{kind: kind, id: id}
		}
	}
	return claim{unresolved: text}
}

// byIDHash finds a node by the hash of its id, or of an id that was merged into it.
var byIDHash = memory.NewIndex(func(n *graph.Node) []string {
	if graph.IsSystem(n.Type) && n.Type != graph.Fact {
		return nil
	}
	hashes := []string{document.Hash(n.ID)}
	for id := range n.Properties.Get(edit.MergedIDs).Items() {
		hashes = append(hashes, document.Hash(id.Text()))
	}
	return hashes
})

// node returns the node whose id has the hash, or else the one that it was merged into, or nil.
func (cc *claimCodec) node(hash string) (n *graph.Node, merged bool) {
	for _, found := range cc.c.Find(byIDHash, hash) {
		if document.Hash(found.ID) == hash {
			return found, false
		}
		n = cmp.Or(n, found)
	}
	return n, n != nil
}

func (cc *claimCodec) edgesFrom(nodeID string) map[string]string {
	if cc.edgeIDs[nodeID] == nil {
		ids := map[string]string{}
		for _, e := range cc.c.Out(nodeID) {
			ids[document.Hash(e.ID)] = e.ID
		}
		cc.edgeIDs[nodeID] = ids
	}
	return cc.edgeIDs[nodeID]
}
