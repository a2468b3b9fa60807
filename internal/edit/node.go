// Package edit holds the rules of writing that keep a graph clean: one spelling
// for a type, no exact repeats, and one value at a time where there can be only one.
package edit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// AddNode stores a new node. If the draft has no id and repeats a node
// exactly, it returns that node instead and says so.
func AddNode(c *memory.Change, draft graph.Node) (node *graph.Node, existing bool, err error) {
	draft.Type, err = nodeType(c, draft.ID, draft.Type)
	if err := cmp.Or(err, CheckValidity(draft.Validity), CheckNewID(c, draft.ID)); err != nil {
		return nil, false, err
	}
	if draft.ID == "" {
		if repeat := repeatedNode(c, &draft); repeat != nil {
			return repeat, true, nil
		}
	}
	node, err = c.SaveNode(draft)
	return node, false, err
}

// CheckNewID refuses an id that a node has, or that leads to one.
func CheckNewID(c *memory.Change, id string) error {
	if n := heirIn(c, id); n != nil {
		return fault.InField(fault.New(fault.Conflict, "%s. Change that one with update_node, or choose another id", MergedNote(id, n)),
			"id", "That was merged into %s. Edit that one instead.", wording.Quote(n.ShortName()))
	}
	if id != "" && c.Node(id) != nil {
		return fault.InField(fault.New(fault.Conflict, "a node with the id %s exists. Change it with update_node, or choose another id", fault.Quote(id)),
			"id", "Something with that id is there already.")
	}
	return nil
}

// Patch is a change to a node or an edge. What it leaves unset stays.
type Patch struct {
	Properties rawjson.Object // merged, one level deep
	Remove     []string
	// A pointer to the zero Time opens that end.
	ValidFrom, ValidTo *moment.Time
	Covered            Covered
}

// NodePatch is a Patch with what only nodes have.
type NodePatch struct {
	Patch
	Type   string
	Labels *string
}

func (p Patch) isEmpty() bool {
	return p.Properties == "" && p.Remove == nil && !p.changesDates()
}

func (p Patch) changesDates() bool { return p.ValidFrom != nil || p.ValidTo != nil }

func (p Patch) apply(properties *rawjson.Object, validity *graph.Validity, hasRivals bool, now moment.Time) error {
	if err := p.applyProperties(properties); err != nil {
		return err
	}
	return p.applyDates(properties, validity, hasRivals, now)
}

func (p Patch) applyProperties(properties *rawjson.Object) error {
	set := maps.Collect(p.Properties.All())
	for _, key := range p.Remove {
		if set[key] != "" {
			return fault.InField(fault.Invalid("the property %s is both set and removed. Do one or the other", fault.Quote(key)),
				"properties."+key, "%s is both filled in and removed.", wording.Label(key))
		}
	}
	// A caller may send back the properties that it has read, hidden ones among them.
	// Those are ignored: only ValidFrom and ValidTo may change them.
	removed := slices.DeleteFunc(slices.Clone(p.Remove), func(key string) bool { return slices.Contains(graph.HiddenKeys, key) })
	*properties = properties.Merge(graph.WithoutHidden(p.Properties)).Without(removed...)
	return nil
}

func (p Patch) applyDates(properties *rawjson.Object, validity *graph.Validity, hasRivals bool, now moment.Time) error {
	if !p.changesDates() {
		return nil
	}
	stated := succession.Stated{Validity: *validity}
	if hasRivals {
		stated = succession.StatedOf(*properties, *validity)
	}
	before := stated
	if p.ValidFrom != nil && *p.ValidFrom != validity.ValidFrom {
		stated.ValidFrom, stated.BorrowedStart = *p.ValidFrom, false
	}
	if p.ValidTo != nil && *p.ValidTo != validity.ValidTo {
		stated = stated.WithEnd(*p.ValidTo, now)
	}
	if stated == before {
		return nil
	}
	Restate(properties, validity, stated, hasRivals)
	return CheckValidity(stated.Validity)
}

// UpdateNode changes a node.
func UpdateNode(c *memory.Change, id string, p NodePatch) (*graph.Node, error) {
	c.ResolveRivals()
	id = Resolve(c, id)
	old := c.Node(id)
	if old == nil {
		return nil, NoNode(id)
	}
	if p.isEmpty() && p.Type == "" && p.Labels == nil {
		return nil, fault.ForPerson(fault.Invalid("nothing to change. Give labels, properties, remove, type, valid_from or valid_to"),
			"Nothing was changed, so there is nothing to save.")
	}
	n, err := Patched(c, old, p)
	if err != nil {
		return nil, err
	}
	saved, err := c.SaveNode(n)
	if err != nil || n.Type != graph.Fact {
		return saved, err
	}
	whole := succession.WholeID(id, n.Properties)
	for _, ended := range EndRivals(c, succession.Edit, schema.Node, id, whole) {
		c.WarnAs("", "this has ended fact %s, which has the same key", fault.Quote(ended))
	}
	// If the node was a later part of an interrupted fact, new dates may have removed it.
	saved = cmp.Or(c.Node(id), c.Node(whole), saved)
	if HasRivals(saved) {
		WarnIfCutShort(c, p.ValidTo, saved.Validity)
	}
	return saved, nil
}

// Patched returns a node as a patch would leave it, ready to be saved.
func Patched(c *memory.Change, old *graph.Node, p NodePatch) (graph.Node, error) {
	n := *old
	if p.Type != "" && p.Type != old.Type {
		if hasFixedType(old) && old.ID != graph.BootstrapID {
			return n, fault.InField(fault.Invalid("node %s is a %s, and can't take another type. Add a new node instead", fault.Quote(old.ID), old.Type),
				"type", "%s can't take another type. Add a new thing instead.", wording.Quote(old.ShortName()))
		}
		var err error
		n.Type, err = nodeType(c, old.ID, p.Type)
		if err != nil {
			return n, err
		}
	}
	if p.Labels != nil {
		n.Labels = *p.Labels
	}
	if err := patchNode(c, &n, old, p.Patch); err != nil {
		return n, err
	}
	if err := checkChatEdit(old, &n); err != nil {
		return n, err
	}
	if n.Type == graph.Fact && strings.TrimSpace(n.Text("text")) == "" {
		return n, fault.InField(fault.Invalid("a fact needs its text. To withdraw the fact, call remember with retract"),
			"text", "A fact needs its text. If it is no longer true, retract it.")
	}
	n.UpdatedAt = c.Now()
	return n, nil
}

// DeleteNode deletes a node with its passages or messages, the facts drawn from it, and its edges, and returns how many edges those were.
// An id that was merged away is refused, since its node now holds more than the caller may know.
func DeleteNode(c *memory.Change, id string) (edges int, err error) {
	if n := heirIn(c, id); n != nil {
		return 0, fault.ForPerson(fault.New(fault.Conflict, "%s, so nothing was deleted. To delete the merged node, give its own id", MergedNote(id, n)),
			"Nothing was deleted: it has been merged into %s meanwhile.", wording.Quote(n.ShortName()))
	}
	if c.Node(id) == nil {
		return 0, NoNode(id)
	}
	var facts []string
	warnOfChats(c, c.Node(id))
	if err := dropTitleFrom(c, c.Node(id)); err != nil {
		return 0, err
	}
	for _, e := range c.In(id) {
		if e.Type == graph.About && IsAsDrawn(c, c.Node(e.SourceID)) {
			edges += c.DeleteNode(e.SourceID)
		}
	}
	for _, n := range append(slices.Concat(Passages(c, id), c.Messages(id)), c.Node(id)) {
		for _, e := range c.In(n.ID) {
			if graph.IsFactLink(e.Type) {
				facts = append(facts, e.SourceID)
			}
		}
		edges += c.DeleteNode(n.ID)
	}
	warnOfFactsWithoutSubject(c, facts)
	c.ResolveRivals()
	return edges, nil
}

// warnOfFactsWithoutSubject names those of the facts that have no subject left.
func warnOfFactsWithoutSubject(c *memory.Change, ids []string) {
	const mostNamed = 20
	var lone []string
	for _, id := range lists.SortedSet(ids) {
		if c.Node(id) != nil && !slices.ContainsFunc(c.Out(id), func(e *graph.Edge) bool { return e.Type == graph.About }) {
			lone = append(lone, fault.Quote(id))
		}
	}
	if len(lone) > mostNamed {
		lone = append(lone[:mostNamed], fmt.Sprintf("and %d more", len(lone)-mostNamed))
	}
	if len(lone) > 0 {
		c.WarnAs("", "these facts remain, and now have no subject: %s. If they are wrong too, delete them with delete_node", strings.Join(lone, ", "))
	}
}

// NoNode is the error for an id that no node has.
func NoNode(id string) error {
	return fault.ForPerson(fault.New(fault.NotFound, "no node has the id %s. Find its id with search, or create it with add_node", fault.Quote(id)),
		"That is not in the memory. It may have been deleted or erased; Activity shows what changed.")
}

// CheckValidity refuses a span that ends before it begins.
func CheckValidity(v graph.Validity) error {
	if v.NeverHolds() {
		return fault.InField(fault.Invalid("valid_to (%s) must be later than valid_from (%s); it is the first moment at which the item no longer holds", v.ValidTo, v.ValidFrom),
			"valid_to", "The end must be later than the start.")
	}
	return nil
}

func nodeType(c *memory.Change, id, name string) (string, error) {
	own := graph.Node{Type: strings.TrimSpace(name)}
	if graph.IsSystem(own.Type) && (id != graph.BootstrapID || own.IsChatOrMessage()) {
		return "", fault.InField(fault.Invalid(`the type %s starts with "_", which marks Loregraph's own types. Store a fact with remember, or choose another type`, fault.Quote(name)),
			"type", "A type can't start with “_”. Choose another name.")
	}
	return declaredType(c, schema.Node, name), nil
}

// declaredType turns an alias, a plural or another letter case into the declared name.
func declaredType(c *memory.Change, kind schema.Kind, name string) string {
	name = strings.TrimSpace(name)
	declared, ok := c.Schema().Resolve(kind, name)
	if !ok || graph.IsSystem(name) {
		return name
	}
	if declared != name {
		c.WarnAs("The type is stored as "+wording.QuotedName(declared)+", its name in the schema.",
			"the %s type %s was stored as %s, its name in the schema", kind, fault.Quote(name), fault.Quote(declared))
	}
	return declared
}

// IsDerived reports whether an edge was made from a document's text, and not added by somebody.
func IsDerived(e *graph.Edge) bool {
	if graph.IsSystem(e.Type) {
		return strings.HasPrefix(e.ID, e.Type+":text:")
	}
	// A typed edge stops being the note's alone once it has been given dates or properties.
	return e.Properties.Get(graph.FromNoteKey) != "" && e.Validity == graph.Validity{} &&
		e.Properties.Without(graph.FromNoteKey, graph.StatedKey, "source", "context").IsEmpty()
}

// IsAsDrawn reports whether a node is a fact that an import drew from a note, and that nobody has edited or linked since.
func IsAsDrawn(c *memory.Change, n *graph.Node) bool {
	return n != nil && n.Type == graph.Fact && n.Text(graph.FromNoteKey) != "" && n.UpdatedAt == n.CreatedAt && len(c.In(n.ID))+len(c.Out(n.ID)) == 1
}

// Passages returns the stored passages of a document.
func Passages(c *memory.Change, id string) (passages []*graph.Node) {
	for _, e := range c.In(id) {
		if n := c.Node(e.SourceID); e.Type == graph.PassageOf && IsDerived(e) && n != nil && n.Type == graph.Passage {
			passages = append(passages, n)
		}
	}
	return passages
}
