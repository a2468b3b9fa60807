package tools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// twoClocks are the arguments that say when a read is about.
type twoClocks struct {
	ValidAt moment.Time `json:"valid_at" doc:"What was true at this date"`
	KnownAt moment.Time `json:"known_at" doc:"What the memory held then"`
}

// clocks adds the choice to see every time at once.
type clocks struct {
	twoClocks
	IncludeObsolete bool `json:"include_obsolete"`
}

// timed is an input that embeds twoClocks or clocks.
type timed interface{ times() clocks }

func (c twoClocks) times() clocks { return clocks{twoClocks: c} }

func (c clocks) times() clocks { return c }

// scene is the memory as one read sees it.
type scene struct {
	graph.View
	state *memory.State
}

// view shows look the memory at the times asked for. Writes wait meanwhile.
func (e *env) view(when timed, look func(scene) error) error {
	at := when.times()
	return e.memory.ReadAt(e.ctx, at.KnownAt, func(s *memory.State) error {
		return look(scene{graph.View{Graph: s.Graph, ValidAt: cmp.Or(at.ValidAt, e.memory.Now()), AllTimes: at.IncludeObsolete}, s})
	})
}

// resolve returns the id of the node that id was merged into, with a warning, or else id itself.
func (s scene) resolve(e *env, id string) string {
	heir := edit.Heir(s.state, id)
	if heir == nil {
		return id
	}
	e.warn("%s", edit.MergedNote(id, heir))
	return heir.ID
}

// resolveOptional is resolve for a filter, in which "None" means no filter unless a node has that id.
func (s scene) resolveOptional(e *env, id string) string {
	if MeansAbsent(id) && s.state.Graph.Node(id) == nil {
		return ""
	}
	return s.resolve(e, id)
}

func (s scene) inUse(kind schema.Kind) map[string]int {
	if kind == schema.Node {
		return s.NodeTypes()
	}
	return s.EdgeTypes()
}

var systemTypes = map[schema.Kind][]string{
	schema.Node: {graph.Fact, graph.Document, graph.Passage},
	schema.Edge: {graph.About, graph.Supersedes, graph.Contradicts, graph.LinksTo, graph.PassageOf, graph.Mentions},
}

// typeName returns the type that a caller means, or an error with the nearest ones.
func (s scene) typeName(kind schema.Kind, name string) (string, error) {
	if name == "" || s.inUse(kind)[name] > 0 || slices.Contains(systemTypes[kind], name) {
		return name, nil
	}
	if declared, ok := s.state.Schema.Resolve(kind, name); ok {
		return declared, nil
	}
	known := slices.Concat(slices.Collect(maps.Keys(s.inUse(kind))), systemTypes[kind])
	for _, t := range s.state.Schema.Types(kind) {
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
	return name, fault.Invalid("there is no %s type %s. %s", kind, fault.Quote(name), hint)
}

func (s scene) typeNames(kind schema.Kind, names []string) (resolved []string, err error) {
	for _, name := range names {
		if name, err = s.typeName(kind, name); err != nil {
			return nil, err
		}
		resolved = append(resolved, name)
	}
	return resolved, nil
}

// filterType is typeName for a filter, where an unknown type matches nothing
// and earns a warning.
func (e *env) filterType(s scene, kind schema.Kind, name string) string {
	name, err := s.typeName(kind, name)
	if err != nil {
		e.warn("%v", err)
	}
	return name
}

// symmetric returns the edge types that hold both ways.
func (s scene) symmetric() map[string]bool {
	types := map[string]bool{}
	for _, t := range s.state.Schema.Types(schema.Edge) {
		if t.Symmetric {
			types[t.Name] = true
		}
	}
	return types
}
