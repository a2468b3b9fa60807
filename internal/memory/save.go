package memory

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// Limits on one node or edge.
const (
	MaxID         = 512
	MaxProperties = 1 << 20
	MaxNesting    = 32
	maxLabels     = 8 << 10
)

// SaveNode checks a node and writes it, over any that has its id. It fills in
// a missing id and missing times, and returns the node as stored.
func (c *Change) SaveNode(n graph.Node) (*graph.Node, error) {
	if n.ID == "" {
		n.ID = c.newID(n.Type)
	}
	n.Properties = cmp.Or(n.Properties, rawjson.Empty)
	if n.CreatedAt == 0 {
		n.CreatedAt = c.Now()
	}
	n.UpdatedAt = cmp.Or(n.UpdatedAt, n.CreatedAt)
	old := c.Node(n.ID)
	if err := cmp.Or(checkName("id", n.ID), checkName("type", n.Type), checkText("labels", n.Labels, maxLabels), checkProperties(n.Properties)); err != nil {
		return nil, err
	}
	if err := c.checkSchema(schema.Node, nodeRow(&n)); err != nil {
		return nil, err
	}
	c.putNode(n.ID, &n)
	if old != nil && old.Type != n.Type {
		for _, e := range append(c.Out(n.ID), c.In(n.ID)...) {
			row := c.edgeRow(e)
			row.Link = c.linkInWords(e)
			if err := c.checkSchema(schema.Edge, row); err != nil {
				return nil, err
			}
		}
	}
	return &n, nil
}

func (c *Change) linkInWords(e *graph.Edge) string {
	name := func(id string) string { return cmp.Or(c.Node(id), &graph.Node{ID: id}).ShortName() }
	return name(e.SourceID) + " " + wording.Name(e.Type) + " " + name(e.TargetID)
}

func (c *Change) newID(nodeType string) string {
	if nodeType != graph.Fact {
		return uuid.NewString()
	}
	for {
		if id := graph.NewFactID(); c.Node(id) == nil {
			return id
		}
	}
}

// SaveEdge is SaveNode for an edge. Its ends are not required to exist: that
// is for the caller to ask, since an imported graph may have dangling edges.
func (c *Change) SaveEdge(e graph.Edge) (*graph.Edge, error) {
	c.fillIn(&e)
	err := cmp.Or(checkName("id", e.ID), checkName("type", e.Type),
		checkName("source_id", e.SourceID), checkName("target_id", e.TargetID), checkProperties(e.Properties))
	if err != nil {
		return nil, err
	}
	if err := c.checkSchema(schema.Edge, c.edgeRow(&e)); err != nil {
		return nil, err
	}
	c.putEdge(e.ID, &e)
	return &e, nil
}

// fillIn gives an edge the id, properties and time that it lacks.
func (c *Change) fillIn(e *graph.Edge) {
	if e.ID == "" {
		e.ID = uuid.NewString()
	}
	e.Properties = cmp.Or(e.Properties, rawjson.Empty)
	if e.CreatedAt == 0 {
		e.CreatedAt = c.Now()
	}
}

// DeleteNode deletes a node with its edges, and returns how many those were.
func (c *Change) DeleteNode(id string) (edges int) {
	for _, e := range append(c.Out(id), c.In(id)...) {
		if c.Edge(e.ID) != nil { // a loop is in both lists
			c.DeleteEdge(e.ID)
			edges++
		}
	}
	c.putNode(id, nil)
	return edges
}

// DeleteEdge deletes an edge.
func (c *Change) DeleteEdge(id string) { c.putEdge(id, nil) }

func (c *Change) checkSchema(kind schema.Kind, row schema.Row) error {
	violations := c.schema.Check(kind, row)
	if len(violations) == 0 {
		return nil
	}
	plain := c.schema.CheckPlainly(kind, row)
	if c.schema.Strict {
		all := lists.Map(plain, func(p fault.Plain) string { return p.Text })
		return fault.InField(fault.New(fault.SchemaViolation, "the schema is strict: %s", strings.Join(violations, "; ")),
			plain[0].Field, "%s", strings.Join(all, " "))
	}
	for i, violation := range violations {
		if plain[i].Field == "type" { // an open schema lets a person choose any type
			plain[i].Text = ""
		}
		c.WarnAs(plain[i].Text, "%s", violation)
	}
	return nil
}

func nodeRow(n *graph.Node) schema.Row {
	return schema.Row{ID: n.ID, Type: n.Type, Properties: n.Properties}
}

func (c *Change) edgeRow(e *graph.Edge) schema.Row {
	row := schema.Row{ID: e.ID, Type: e.Type, Properties: e.Properties}
	if source := c.Node(e.SourceID); source != nil {
		row.SourceType = source.Type
	}
	if target := c.Node(e.TargetID); target != nil {
		row.TargetType = target.Type
	}
	return row
}

func checkName(field, text string) error {
	if strings.TrimSpace(text) == "" {
		return fault.InField(fault.Invalid("%s is blank. Give it some text", field),
			field, "The %s can't be empty.", wording.Name(field))
	}
	return checkText(field, text, MaxID)
}

func checkText(field, text string, most int) error {
	if len(text) > most {
		return fault.InField(fault.New(fault.TooLarge, "%s is %d bytes long; the limit is %d. Put long text in a property", field, len(text), most),
			field, "That is too long for the %s. There is room for about %d letters.", wording.Name(field), most)
	}
	if strings.ContainsRune(text, 0) || !utf8.ValidString(text) {
		return fault.InField(fault.Invalid("%s %s holds a NUL character or is not UTF-8. Use plain text", field, fault.Quote(text)),
			field, "There is a character in the %s that can't be stored.", wording.Name(field))
	}
	return nil
}

func checkProperties(p rawjson.Object) error {
	if len(p) > MaxProperties {
		return fault.ForPerson(fault.New(fault.TooLarge, "properties take %d bytes; the limit is %d (1 MiB). Split the content over several nodes", len(p), MaxProperties),
			"That is too much for one item: the limit is about a million letters. Split it into several.")
	}
	if depth := rawjson.Depth(p); depth > MaxNesting {
		return fault.ForPerson(fault.New(fault.TooLarge, "properties nest %d deep; the limit is %d. Flatten them", depth, MaxNesting),
			"A value has too many levels inside it. The limit is %d.", MaxNesting)
	}
	return nil
}
