package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// revision keeps what was extracted from a document in step with its text.
type revision struct {
	c   *memory.Change
	doc *document.Document
	// record is of the passages that the document has now.
	record record
	// kept are the claims of passages that stayed, and orphans those of passages that changed or went.
	kept, orphans map[claim]bool
	others        func() map[claim]string
	// gone is the record of the passages that changed or went.
	gone record
}

// Revise ends what a model had extracted from passages that a document no
// longer has. Call it after saving a document that no model has read.
func Revise(c *memory.Change, doc *document.Document) error {
	if c.Node(doc.ID).Properties.Get(recordKey) == "" {
		return nil
	}
	_, err := newRevision(c, doc).finish()
	return err
}

func newRevision(c *memory.Change, doc *document.Document) *revision {
	r := &revision{c: c, doc: doc, record: record{}, gone: record{}, kept: map[claim]bool{}, orphans: map[claim]bool{}}
	r.others = sync.OnceValue(func() map[claim]string { return claimsOfOthers(c, doc.ID) })
	before := recordOf(newClaimCodec(c), c.Node(doc.ID))
	if document.StoredHash(c.Base().Graph.Node(doc.ID)) != doc.Hash {
		before.fillFromSources(c.Base().Graph, doc.ID)
	}
	for _, p := range doc.Passages {
		hash := document.Hash(p.Text)
		if claims, wasRead := before[hash]; wasRead {
			r.record[hash] = claims
		}
	}
	for hash, claims := range before {
		_, stays := r.record[hash]
		if !stays {
			r.gone[hash] = claims
		}
		for _, made := range claims {
			if stays {
				r.kept[made] = true
			} else {
				r.orphans[made] = true
			}
		}
	}
	return r
}

// fillFromSources gives the passages whose claims were not noted the facts and edges that cite them.
// Claims are missing where a very long document had no room for them (see encode), and
// where an earlier version stored only that a passage was read. Without this, what such
// a passage stated would stay current after the passage has changed. g is the graph
// before the change, in which the sources still lead to the old texts.
func (r record) fillFromSources(g *graph.Graph, documentID string) {
	if !slices.ContainsFunc(slices.Collect(maps.Values(r)), func(claims []claim) bool { return claims == nil }) {
		return
	}
	found := record{}
	add := func(made claim, source string) {
		if p := g.Node(source); p != nil && strings.HasPrefix(source, documentID+"#") {
			hash := document.Hash(p.Text("text"))
			found[hash] = append(found[hash], made)
		}
	}
	for _, n := range g.SortedNodes() {
		if n.Type == graph.Fact {
			add(claim{kind: factClaim, id: n.ID}, n.Text("source"))
		}
	}
	for _, e := range g.SortedEdges() {
		add(claim{kind: edgeClaim, id: e.ID}, e.Properties.Get("source").Text())
	}
	for hash, claims := range r {
		if claims == nil {
			r[hash] = append([]claim{}, found[hash]...)
		}
	}
}

// isStale reports whether only passages that are gone have made a claim.
func (r *revision) isStale(made claim) bool {
	return r.orphans[made] && !r.kept[made] && r.others()[made] == ""
}

// isExtracted reports whether any passage has made a claim.
func (r *revision) isExtracted(made claim) bool {
	return r.orphans[made] || r.kept[made] || r.others()[made] != ""
}

// add notes a claim of a passage that has just been read.
func (r *revision) add(hash string, made claim) {
	r.kept[made] = true
	if !slices.Contains(r.record[hash], made) {
		r.record[hash] = append(r.record[hash], made)
	}
}

// postpone keeps the claims of the passages that are gone for a later call to
// judge. A changed passage that the model has not read yet may still make them.
func (r *revision) postpone() {
	for hash, claims := range r.gone {
		r.record[hash] = claims
	}
	maps.Copy(r.kept, r.orphans)
}

// finish stores the record, and returns how many stale items it has ended.
func (r *revision) finish() (ended int, err error) {
	doc := *r.c.Node(r.doc.ID)
	doc.Properties = doc.Properties.With(recordKey, r.record.encode(newClaimCodec(r.c)))
	if _, err := r.c.SaveNode(doc); err != nil {
		return 0, err
	}
	if err := r.mendSources(); err != nil {
		return 0, err
	}
	for _, made := range slices.SortedFunc(maps.Keys(r.orphans), compareClaims) {
		if made.stored != "" || !r.isStale(made) {
			continue
		}
		changed, err := r.end(made)
		if err != nil {
			return 0, err
		}
		if changed {
			ended++
		}
	}
	if ended > 0 {
		r.c.Warn("%d facts, relations or properties were ended, because the passages that gave them have changed or gone; history lists them", ended)
	}
	return ended, nil
}

func compareClaims(a, b claim) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.value, b.value), cmp.Compare(a.id, b.id))
}

// mendSources makes each fact and edge cite a passage that states it. A passage's
// id follows its place under its heading, so an edit above it can change that id.
func (r *revision) mendSources() error {
	passages := map[claim][]string{}
	for _, p := range r.doc.Passages {
		for _, made := range r.record[document.Hash(p.Text)] {
			passages[made] = append(passages[made], p.ID)
		}
	}
	for made := range r.orphans {
		if passages[made] == nil && r.others()[made] != "" {
			passages[made] = []string{r.others()[made]}
		}
	}
	for made, ids := range passages {
		if err := r.cite(made, ids); err != nil {
			return err
		}
	}
	return nil
}

// cite replaces a source that is another passage of this document by the first of the passages.
func (r *revision) cite(made claim, passages []string) (err error) {
	isWrong := func(properties rawjson.Object) bool {
		source := properties.Get("source").Text()
		return strings.HasPrefix(source, r.doc.ID+"#") && !slices.Contains(passages, source)
	}
	source := rawjson.String(passages[0])
	if old := r.c.Node(made.id); made.kind == factClaim && old != nil && isWrong(old.Properties) {
		fact := *old
		fact.Properties = fact.Properties.With("source", source)
		_, err = r.c.SaveNode(fact)
	}
	if old := r.c.Edge(made.id); made.kind == edgeClaim && old != nil && isWrong(old.Properties) {
		edge := *old
		edge.Properties = edge.Properties.With("source", source)
		_, err = r.c.SaveEdge(edge)
	}
	return err
}

func (r *revision) end(made claim) (changed bool, err error) {
	now := r.c.Now()
	switch made.kind {
	case factClaim:
		// A fact that somebody has edited or pinned since is theirs.
		fact := r.c.Node(made.id)
		if fact == nil || fact.Type != graph.Fact || fact.UpdatedAt != fact.CreatedAt || edit.End(fact.Validity, now) == fact.Validity {
			return false, nil
		}
		_, err = facts.Retract(r.c, []string{fact.ID}, now)
	case edgeClaim:
		old := r.c.Edge(made.id)
		if old == nil || isTakenOver(old) || edit.End(old.Validity, now) == old.Validity {
			return false, nil
		}
		edge := *old
		stated := succession.StatedOf(edge.Properties, edge.Validity)
		edit.Restate(&edge.Properties, &edge.Validity, stated.Until(edit.End(stated.Validity, now).ValidTo), edit.IsSingle(r.c, edge.Type))
		_, err = r.c.SaveEdge(edge)
		r.c.ResolveRivals()
	default:
		return r.dropProperty(made)
	}
	return true, err
}

// isTakenOver reports whether somebody has edited an extracted edge, which makes it
// theirs. An edge has no time of update, but extraction gives it nothing but a source.
func isTakenOver(e *graph.Edge) bool {
	stated := succession.StatedOf(e.Properties, e.Validity)
	// An edge of a single type is given the time of its creation as its start.
	redated := stated.ValidTo != 0 || (stated.ValidFrom != 0 && stated.ValidFrom != e.CreatedAt)
	otherProperties := edit.WithoutBookkeeping(e.Properties).Without("source")
	return redated || !otherProperties.IsEmpty() || !citesPassage(e.Properties.Get("source").Text())
}

// dropProperty leaves a value that somebody has changed since, and one that the schema requires.
func (r *revision) dropProperty(made claim) (changed bool, err error) {
	old := r.c.Node(made.id)
	if old == nil {
		return false, nil
	}
	n := *old
	n.Properties = rawjson.NewObject(slices.DeleteFunc(n.Properties.Members(), func(m rawjson.Member) bool { return claimOnProperty(n.ID, m) == made })...)
	if n.Properties == old.Properties || len(violations(r.c, &n)) > len(violations(r.c, old)) {
		return false, nil
	}
	n.UpdatedAt = r.c.Now()
	_, err = r.c.SaveNode(n)
	return true, err
}

func violations(c *memory.Change, n *graph.Node) []string {
	return c.Schema().Check(schema.Node, schema.Row{ID: n.ID, Type: n.Type, Properties: n.Properties})
}
