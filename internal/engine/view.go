package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"loregraph/internal/args"
	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/project"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// Times say when a read is about.
type Times struct {
	ValidAt moment.Time `json:"valid_at" doc:"What was true at this date"`
	KnownAt moment.Time `json:"known_at" doc:"What the memory held then"`
}

// When adds to Times the choice to see every time at once.
type When struct {
	Times
	IncludeObsolete bool `json:"include_obsolete"`
}

// timed is a request that embeds Times or When.
type timed interface{ times() When }

func (t Times) times() When { return When{Times: t} }

func (w When) times() When { return w }

// view is the memory as one read sees it.
type view struct {
	graph.View
	state *memory.State
	zone  *time.Location // the caller's
	// places and authors serve cards. The places are worked out when first asked for.
	places  func() *project.Places
	authors *authors
}

// read shows look the memory at the times asked for. Writes wait meanwhile.
func (c *call) read(when When, look func(view) error) error {
	if c.who.Browsing {
		c.catchUpOnAuthors()
	}
	return c.memory.ReadAt(c.ctx, when.KnownAt, func(s *memory.State) error { return look(c.viewOf(s, when)) })
}

// viewOf returns the view of a state.
func (c *call) viewOf(s *memory.State, when When) view {
	at := graph.View{Graph: s.Graph, ValidAt: cmp.Or(when.ValidAt, c.memory.Now())}
	v := view{View: at, state: s, zone: c.who.Zone()}
	v.AllTimes = when.IncludeObsolete
	v.places = sync.OnceValue(func() *project.Places { return project.NewPlaces(s, at, nil) })
	if c.services != nil {
		v.authors = &c.authors
	}
	return v
}

// resolve returns the id of the node that id was merged into, with a warning, or else id itself.
// For "me" it returns the user's id.
func (c *call) resolve(v view, id string) string {
	heir := edit.Heir(v.state, id)
	if heir == nil {
		if id == graph.Me && edit.User(v.state) != nil {
			return edit.User(v.state).ID
		}
		return id
	}
	c.warnAs("That has been merged into "+wording.Quote(heir.ShortName())+".",
		"%s", edit.MergedNote(id, heir))
	return heir.ID
}

// resolveFilter is resolve for a filter, in which "None" means no filter unless a node has that id.
func (c *call) resolveFilter(v view, id string) string {
	if args.MeansAbsent(id) && v.Node(id) == nil {
		return ""
	}
	return c.resolve(v, id)
}

// typesInUse counts the stored items by type.
func (v view) typesInUse(kind schema.Kind) map[string]int {
	if kind == schema.Node {
		return v.NodeTypes()
	}
	return v.EdgeTypes()
}

var systemTypes = map[schema.Kind][]string{
	schema.Node: {graph.Fact, graph.Document, graph.Passage, graph.Chat, graph.Message, schema.OwnPerson, schema.OwnProject},
	schema.Edge: {graph.About, graph.Supersedes, graph.Contradicts, graph.LinksTo, graph.PassageOf, graph.NoteOf, graph.Mentions, graph.StoredIn, graph.MessageOf, graph.HeldIn},
}

// typeName returns the type that a caller means, or an error with the nearest ones.
func (v view) typeName(kind schema.Kind, name string) (string, error) {
	if name == "" || v.typesInUse(kind)[name] > 0 || slices.Contains(systemTypes[kind], name) {
		return name, nil
	}
	if declared, ok := v.state.Schema.Resolve(kind, name); ok {
		return declared, nil
	}
	known := slices.Concat(slices.Collect(maps.Keys(v.typesInUse(kind))), systemTypes[kind])
	for _, t := range v.state.Schema.Types(kind) {
		known = append(known, t.Name)
	}
	slices.Sort(known)
	if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); i >= 0 {
		return known[i], nil
	}
	hint := "get_schema lists all"
	if nearest := fault.Nearest(name, fault.Close(name, slices.Compact(known)), 3); len(nearest) > 0 {
		hint = "The nearest are " + strings.Join(nearest, ", ") + "; " + hint
	}
	return name, fault.InField(fault.Invalid("there is no %s type %s. %s", kind, fault.Quote(name), hint),
		"type", "The memory has no type %s.", wording.QuotedName(name))
}

func (v view) typeNames(kind schema.Kind, names []string) ([]string, error) {
	var resolved []string
	for _, given := range names {
		name, err := v.typeName(kind, given)
		if err != nil {
			return nil, err
		}
		resolved = append(resolved, name)
	}
	return resolved, nil
}

// filterType is typeName for a filter, where an unknown type matches nothing
// and earns a warning.
func (c *call) filterType(v view, kind schema.Kind, name string) string {
	name, err := v.typeName(kind, name)
	if err != nil {
		c.warn("%v", err)
	}
	return name
}

// symmetric returns the edge types that hold both ways.
func (v view) symmetric() map[string]bool {
	types := map[string]bool{}
	for _, t := range v.state.Schema.Types(schema.Edge) {
		if t.Symmetric {
			types[t.Name] = true
		}
	}
	return types
}

// edgesAmong returns the edges that have both ends among the nodes.
func (v view) edgesAmong(nodes []*graph.Node) []*graph.Edge {
	among := map[*graph.Node]bool{}
	for _, n := range nodes {
		among[n] = true
	}
	var edges []*graph.Edge
	for _, n := range nodes {
		out, _ := v.Links(n.ID)
		for _, l := range out {
			if among[v.At(l.Other)] && v.ShowsEdge(l.Edge) {
				edges = append(edges, l.Edge)
			}
		}
	}
	return edges
}
