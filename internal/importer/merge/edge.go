package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// DirectedKey is the property that is false on an edge which its table calls undirected.
const DirectedKey = "directed"

// edgeKey is what an edge says.
type edgeKey struct {
	edgeType, source, target string
	content                  rawjson.Value
	graph.Validity
	// anyContent makes the key match every edge of the type between the ends. An imported
	// relation with no properties and no dates adds nothing to any of them.
	anyContent bool
}

func keyOf(e *graph.Edge) edgeKey {
	key := edgeKey{edgeType: e.Type, source: e.SourceID, target: e.TargetID, Validity: succession.StatedOf(e.Properties, e.Validity).Validity}
	if content := e.Properties.Without(entity.RelationTypeKey, succession.StatedKey); !content.IsEmpty() {
		key.content = rawjson.Canonical(rawjson.Value(content))
	}
	return key
}

var relationSpace = uuid.NewSHA1(uuid.NameSpaceURL, []byte("loregraph:relation"))

// relationID follows from an edge as it was written, so that a later import
// knows it even after its type has been changed or renamed.
func relationID(in Edge, typed graph.Edge) string {
	dates := cmp.Or(in.InUTC, in.Validity)
	says := fmt.Sprintf("%q %q %q %q %d %d", in.SourceID, entity.SnakeCase(cmp.Or(in.Type, typed.Type)), in.TargetID, keyOf(&typed).content, dates.ValidFrom, dates.ValidTo)
	return uuid.NewSHA1(relationSpace, []byte(says)).String()
}

func (w *writer) edge(in Edge) error {
	e := in.Edge
	if strings.TrimSpace(e.SourceID) == "" || strings.TrimSpace(e.TargetID) == "" {
		return fault.Invalid("it lacks a source or a target")
	}
	for _, end := range []string{e.SourceID, e.TargetID} {
		if w.isAmbiguous(end, in.Origin) {
			return fault.Invalid("several tables have the id %s. Import the edges in one folder with only their own nodes, or name their ends", fault.Quote(end))
		}
	}
	if w.chats.leftOut[e.SourceID] || w.chats.leftOut[e.TargetID] {
		return nil
	}
	if w.hasPlace(&e) {
		w.report.Merged++
		return nil
	}
	if w.belongsToCopy(&e) {
		if !graph.IsSystem(e.Type) {
			w.report.Merged++
		}
		return nil
	}
	e.Type, e.Properties = w.applyType(schema.Edge, in.Type, in.Origin, e.Properties)
	e.SourceID, e.TargetID = w.resolveEnd(e.SourceID, in.Origin), w.resolveEnd(e.TargetID, in.Origin)
	if old := w.misreadEdge(in, e); old != nil {
		return w.correctEdge(*old, e, in)
	}
	sameEnds := func(old *graph.Edge) bool { return old.SourceID == e.SourceID && old.TargetID == e.TargetID }
	if e.ID == "" {
		id := relationID(in, e)
		if old := w.c.Edge(id); old == nil {
			e.ID = id
		} else if sameEnds(old) {
			w.noteOtherDay(old, in)
			w.report.Merged++
			return nil
		}
	} else {
		e.ID = freeID(e.ID, w.edgeIDs, func(id string) bool {
			old := w.c.Edge(id)
			return old == nil || sameEnds(old) && (old.Type == e.Type || in.sameRow(old.CreatedAt, e.CreatedAt))
		})
		if old := w.c.Edge(e.ID); old != nil {
			return w.combineEdge(*old, e, in.Origin)
		}
	}
	key := keyOf(&e)
	bare := key
	bare.anyContent = !in.Verbatim && key.content == "" && key.Validity == graph.Validity{}
	inUTC := bare
	inUTC.Validity = cmp.Or(in.InUTC, key.Validity)
	if w.knownEdges()[bare] || w.knownEdges()[inUTC] || w.droppedByMerge(&e, in) || w.isOutdatedLink(&e) {
		w.report.Merged++
		return nil
	}
	if err := w.addEdge(e, in); err != nil {
		return err
	}
	if in.ID == "" {
		w.addKnownEdge(key) // edges with ids of their own may repeat each other
	}
	return nil
}

// noteOtherDay tells of a row that repeats an edge with another date. Less than two days may be only another time zone.
func (w *writer) noteOtherDay(old *graph.Edge, in Edge) {
	if in.ByHand && in.CreatedAt != 0 && in.CreatedAt.Std().Sub(old.CreatedAt.Std()).Abs() >= 48*time.Hour {
		w.report.Note(`%s: this edge is here already, created at %s. To keep one for each date, call the column "date"`, in.Where, old.CreatedAt)
	}
}

// addEdge stores an edge, with a placeholder node for each end that is missing.
func (w *writer) addEdge(e graph.Edge, in Edge) error {
	var made []string
	var err error
	for _, end := range []struct{ id, name string }{{e.SourceID, in.SourceID}, {e.TargetID, in.TargetID}} {
		if err == nil && !in.Verbatim && w.c.Node(end.id) == nil {
			made = append(made, end.id)
			err = w.addPlaceholder(end.id, end.name, e.CreatedAt)
		}
	}
	if err == nil {
		_, err = w.c.SaveEdge(e)
	}
	if err != nil {
		for _, id := range made {
			w.c.DeleteNode(id)
		}
		return err
	}
	for _, id := range made {
		w.report.Nodes++
		w.report.Note("%s: no one node is called %s, so a placeholder node stands for it", in.Where, fault.Quote(id))
	}
	if in.ID != "" && e.ID != in.ID {
		w.report.Note("%s: the id %s belongs to another edge here, so this one is %s", in.Where, fault.Quote(in.ID), fault.Quote(e.ID))
	}
	if !graph.IsFactLink(e.Type) {
		w.report.Edges++
	}
	return nil
}

func (w *writer) combineEdge(old, e graph.Edge, o Origin) error {
	next := old
	both := combiner{writer: w, Origin: o, id: old.ID}
	next.Properties = both.properties(old.Properties, e.Properties.Without(entity.RelationTypeKey))
	both.dates(&next.Properties, &next.Validity, succession.StatedOf(e.Properties, e.Validity), edit.IsSingle(w.c, old.Type))
	if next != old {
		if _, err := w.c.SaveEdge(next); err != nil {
			return err
		}
	}
	both.done()
	return nil
}

// knownEdges returns the keys of the stored edges that the batch does not name by id.
func (w *writer) knownEdges() map[edgeKey]bool {
	if w.edges == nil {
		w.edges = map[edgeKey]bool{}
		for e := range w.c.Base().Graph.Edges() {
			if !w.edgeIDs[e.ID] {
				w.addKnownEdge(keyOf(e))
			}
		}
	}
	return w.edges
}

func (w *writer) addKnownEdge(key edgeKey) {
	w.edges[key] = true
	w.edges[edgeKey{edgeType: key.edgeType, source: key.source, target: key.target, anyContent: true}] = true
}

var byName = memory.NewIndex(func(n *graph.Node) []string {
	if graph.IsSystem(n.Type) {
		return nil
	}
	return slices.Compact([]string{foldName(n.ID), foldName(cmp.Or(n.Name(), n.ID))})
})

func foldName(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " ")
}

// mostNamesakes is the count above which a name is ambiguous for sure. It is not 1, as FindCost counts a node once for each write.
const mostNamesakes = 8

// resolveEnd returns the id that an edge's end stands for: an id, present or merged away, else the name of just one node.
func (w *writer) resolveEnd(written string, o Origin) string {
	id := cmp.Or(w.moved[written], fitID(written))
	if heir := w.heir(id); heir != nil {
		return heir.ID
	}
	if o.Verbatim || w.c.Node(id) != nil || w.c.FindCost(byName, foldName(written)) > mostNamesakes {
		return id
	}
	switch found := w.c.Find(byName, foldName(written)); {
	case len(found) != 1:
	case found[0].Name() == written:
		return found[0].ID
	case o.ByHand, slices.Equal(strings.Fields(found[0].Name()), strings.Fields(written)):
		w.report.Note("%s: %s is taken to mean %s", o.Where, fault.Quote(written), fault.Quote(found[0].ID))
		return found[0].ID
	}
	return id
}

func (w *writer) isPlaceholder(typeName string) bool {
	return w.c.Schema().Means(schema.Node, typeName, schema.StandIn)
}

func (w *writer) addPlaceholder(id, name string, created moment.Time) error {
	typeName := w.c.Schema().TypeFor(schema.Node, schema.StandIn)
	if s := (spelling{schema.Node, typeName, false}); w.types[s] == "" {
		w.types[s] = typeName
		if w.c.Schema().Type(schema.Node, typeName) == nil {
			w.declare(map[schema.Kind][]string{schema.Node: {typeName}}, "Something that an imported relation names, and of which nothing else is known")
		}
	}
	_, err := w.c.SaveNode(graph.Node{ID: id, Type: typeName, Properties: withName(name), CreatedAt: created})
	return err
}
