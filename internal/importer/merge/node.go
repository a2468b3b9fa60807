package merge

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"slices"

	"github.com/google/uuid"

	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

func (w *writer) node(in Node) error {
	n := in.Node
	if strings.TrimSpace(n.ID) == "" {
		return fault.Invalid("it has no id or name")
	}
	if w.isCopy(schema.Node, n.ID) {
		w.report.Merged++
		return nil
	}
	if w.chats.leftOut[n.ID] {
		return nil
	}
	w.adaptToChats(&n)
	if ours := w.chats.ours[n.ID]; ours != nil {
		return w.combineChatOrMessage(ours.ID, n)
	}
	n.Type, n.Properties = w.applyType(schema.Node, in.Type, in.Origin, n.Properties)
	switch twin := w.twin(in); {
	case in.Named:
		n.ID = fitID(n.ID)
	case twin != "":
		n.ID = twin
		if twin != in.ID {
			w.report.Note("%s: %s has the remote of %s, so they are one project", in.Where, fault.Quote(in.ID), fault.Quote(twin))
		}
	default:
		n.ID = freeID(n.ID, w.nodeIDs, func(id string) bool {
			if heir := w.heir(id); heir != nil {
				return in.Type == "" || w.sameThing(heir, new(asMerged(n, heir)))
			}
			old := w.c.Node(id)
			return old == nil || in.Type == "" || in.sameRow(old.CreatedAt, n.CreatedAt) || w.sameThing(old, &n)
		})
	}
	ownID := n.ID
	if heir := w.heir(n.ID); heir != nil {
		n = asMerged(n, heir)
	}
	old := w.c.Node(n.ID)
	if in.Named && (old == nil || old.Name() == "") {
		n.Properties = withName(in.ID).Merge(n.Properties)
	}
	if old.IsChatOrMessage() && !in.Verbatim {
		return fault.Invalid("%s is the id of a chat or a message here, which stays as it was said", fault.Quote(n.ID))
	}
	var err error
	if old == nil {
		err = w.addNode(n, in)
	} else {
		err = w.combineNode(*old, n, in)
	}
	if err != nil {
		return err
	}
	if n.ID != in.ID {
		w.moved[in.ID] = n.ID
	}
	order := Order{}
	for i := range in.Observations {
		w.skip(in.Origin, w.fact(n.ID, ownID, w.draftFact(in, i, order), in.Origin))
	}
	return nil
}

func withName(name string) rawjson.Object { return rawjson.Empty.With("name", rawjson.String(name)) }

// sameRow reports whether two items with one id were stored at the same instant,
// and so are one item, whatever has become of its type.
func (o Origin) sameRow(ours, theirs moment.Time) bool { return o.Verbatim && ours == theirs }

// sameThing reports whether two nodes with one id are one thing. Two memories may
// also have chosen the same id by chance.
func (w *writer) sameThing(old, n *graph.Node) bool {
	if old.Type == graph.Fact && n.Type == graph.Fact {
		return old.Text("text") == n.Text("text")
	}
	if old.IsChatOrMessage() || n.IsChatOrMessage() || w.areOtherProjects(old, n) { // pairChats has paired those that are the same
		return false
	}
	return old.Type == n.Type || w.isPlaceholder(old.Type) || w.isPlaceholder(n.Type) || old.ID == graph.BootstrapID
}

func (w *writer) addNode(n graph.Node, in Node) error {
	if _, err := w.c.SaveNode(n); err != nil {
		return err
	}
	if n.Type == graph.Fact {
		w.report.Facts++
	} else {
		w.report.Nodes++
	}
	if n.ID != in.ID && !in.Named {
		w.report.Note("%s: the id %s belongs to something else here, so this %s is %s", in.Where, fault.Quote(in.ID), n.Type, fault.Quote(n.ID))
	}
	return nil
}

func (w *writer) combineNode(stored, n graph.Node, in Node) error {
	old := stored
	if in.Verbatim && w.Foreign {
		old.Labels = separated(old.Labels, n.Labels)
	}
	next := old
	switch {
	case in.sameRow(old.CreatedAt, n.CreatedAt) && !w.isPlaceholder(old.Type), in.Type != "" && old.Text(entity.TypeKey) == in.Type:
		n.Properties = n.Properties.Without(entity.TypeKey) // if the type differs, it was changed here
	case w.isPlaceholder(old.Type):
		next.Type = cmp.Or(n.Type, old.Type)
	case old.Type == w.c.Schema().Untyped(schema.Node) && in.Type != "" && old.Text("type") == in.Type:
		next.Type = n.Type // an earlier import took the type for a property
	case old.Type != n.Type && in.Type != "" && !w.isPlaceholder(n.Type):
		n.Properties = n.Properties.Without(entity.TypeKey).With("type (imported)", rawjson.String(in.Type))
		if old.Properties.Get("type (imported)") == "" {
			w.report.Note("%s: %s stays a %s; the type %s is kept as a property", in.Where, fault.Quote(old.ID), old.Type, fault.Quote(in.Type))
		}
	default:
		n.Properties = n.Properties.Without(entity.TypeKey) // the spelling that was stored first stays
	}
	next.Labels = edit.JoinLabels(old.Labels, n.Labels)
	both := combiner{writer: w, Origin: in.Origin, id: old.ID}
	next.Properties = both.properties(old.Properties, n.Properties)
	both.nodeDates(&next, &n)
	w.dateNode(&next, old, in)
	if next != stored {
		if _, err := w.c.SaveNode(next); err != nil {
			return err
		}
	}
	both.done()
	return nil
}

// separated returns our labels, with theirs in place of one that is all of theirs with spaces between.
// An earlier import of mcp-memory-graphdb's file has stored "pinned,work" as "pinned work".
func separated(ours, theirs string) string {
	labels := graph.SplitLabels(ours)
	i := slices.Index(labels, strings.ReplaceAll(theirs, ",", " "))
	if i < 0 || labels[i] == theirs {
		return ours
	}
	labels[i] = theirs
	return edit.JoinLabels("", labels...)
}

// freeID returns the first of id, id~2, id~3… that fits, and that no other item of the batch has.
func freeID(id string, inBatch map[string]bool, fits func(string) bool) string {
	free := id
	for i := 2; !fits(free) || (free != id && inBatch[free]); i++ {
		free = fitID(fmt.Sprintf("%s~%d", id, i))
	}
	return free
}

// fitID shortens a name that is too long for an id, the same way each time.
func fitID(name string) string {
	if len(name) <= memory.MaxID {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s~%x", strings.ToValidUTF8(name[:memory.MaxID/2], ""), sum[:8])
}

var factSpace = uuid.NewSHA1(uuid.NameSpaceURL, []byte("loregraph:observation"))

// fact stores an observation. Its id follows from subject and text, so one
// that was edited or retracted since an earlier import does not come back.
// ownID is the id that the subject had before any merge.
func (w *writer) fact(subject, ownID string, fact graph.Node, o Origin) error {
	text := fact.Text("text")
	fact.ID = uuid.NewSHA1(factSpace, []byte(ownID+"\x00"+text)).String()
	isAbout := func(e *graph.Edge) bool { return e.Type == graph.About }
	old := w.c.Node(fact.ID)
	if w.storedFacts(subject)[text] || old != nil && slices.ContainsFunc(w.c.Out(fact.ID), isAbout) {
		w.report.Merged++
		return w.redateFact(old, fact)
	}
	if old == nil {
		if fact.Properties.Get("source") == "" {
			fact.Properties = fact.Properties.With("source", rawjson.String(o.source()))
		}
		if _, err := w.c.SaveNode(fact); err != nil {
			return err
		}
	}
	w.report.Facts++
	_, err := w.c.SaveEdge(graph.Edge{Type: graph.About, SourceID: fact.ID, TargetID: subject, CreatedAt: fact.CreatedAt})
	return err
}

// storedFacts returns the texts that the memory held about a subject, active or not.
func (w *writer) storedFacts(subject string) map[string]bool {
	g := w.c.Base().Graph
	_, in := g.Links(subject)
	if len(in) > 0 && w.facts[subject] == nil {
		w.facts[subject] = map[string]bool{}
		for _, l := range in {
			if fact := g.At(l.Other); l.Edge.Type == graph.About && fact != nil {
				w.facts[subject][fact.Text("text")] = true
			}
		}
	}
	return w.facts[subject]
}
