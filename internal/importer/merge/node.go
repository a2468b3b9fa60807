package merge

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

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
	n.ID = w.chooseID(in, n)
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
	w.addFacts(in, n.ID, ownID)
	return nil
}

// chooseID returns the id under which a node is stored. n is the node with the type that it gets here.
func (w *writer) chooseID(in Node, n graph.Node) string {
	if in.Named {
		return fitID(n.ID)
	}
	if twin := w.twin(in); twin != "" {
		if twin != in.ID {
			w.report.Note("%s: %s has the remote of %s, so they are one project", in.Where, fault.Quote(in.ID), fault.Quote(twin))
		}
		return twin
	}
	return freeID(n.ID, w.nodeIDs, func(id string) bool {
		if heir := w.heir(id); heir != nil {
			return in.Type == "" || w.sameThing(heir, new(asMerged(n, heir)))
		}
		old := w.c.Node(id)
		return old == nil || in.Type == "" || in.sameRow(old.CreatedAt, n.CreatedAt) || w.sameThing(old, &n)
	})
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
	if old != stored {
		w.report.Updated++
	}
	next := old
	isSameRow := in.sameRow(old.CreatedAt, n.CreatedAt) && !w.isPlaceholder(old.Type)
	hadThatType := in.Type != "" && old.Text(entity.TypeKey) == in.Type
	switch {
	case isSameRow || hadThatType:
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
