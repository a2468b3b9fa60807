package engine

import (
	"cmp"
	"slices"

	"loregraph/internal/chat"
	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/project"
	"loregraph/schema"
)

// tellProject tells a statement in which project the caller works or, if it cites a chat,
// where and when that was held. It stores nothing: a project's node is made only when a fact that belongs to it is stored.
func (c *call) tellProject(change *memory.Change, s *facts.Statement) error {
	const mostFiles, longestFile, mostCues, longestCue = 100, 1024, 50, 200
	if err := cmp.Or(checkTexts("files", s.Files, mostFiles, longestFile), checkTexts("cues", s.Cues, mostCues, longestCue)); err != nil {
		return err
	}
	p := &factProjects{call: c, change: change}
	own := p.around(edit.Current(change, c.chosenContext()))
	cited, fromChat := facts.CitationOf(change, s.Source)
	if !fromChat && chat.LooksLikeID(s.Source) {
		change.WarnAs("The chat that this names as its source is not in the memory.",
			"there is no chat or message %s, so the fact cites none. If the id is mistyped, correct the fact's source with update_node", fault.Quote(s.Source))
	}
	if fromChat {
		own, s.Said = cited.Project, cited.At
	} else if own == nil {
		p.draft = project.DraftFor(change, c.folder(), func(id string) bool { return id == s.ID || edit.Current(change, id) != nil })
		own = p.draft.Node
	}
	if own != nil {
		s.Project = own.ID
	}
	s.Projects = p
	if len(s.Files) > 0 {
		owners := append(lists.Map(s.About, func(id string) *graph.Node { return p.around(change.Node(id)) }), own)
		s.Files = project.RelativeFiles(change, c.folder(), slices.DeleteFunc(owners, func(n *graph.Node) bool { return n == nil }), s.Files)
	}
	return nil
}

func checkTexts(argument string, texts []string, most, longest int) error {
	if len(texts) > most {
		return fault.InField(fault.New(fault.TooLarge, "%s lists %d items; the limit is %d. Keep those that matter most", argument, len(texts), most),
			argument, "There are too many %s. The limit is %d.", argument, most)
	}
	for _, text := range texts {
		if len(text) > longest {
			return fault.InField(fault.New(fault.TooLarge, "%s: %s is %d bytes long; the limit is %d. Give each as an item of its own", argument, fault.Quote(text), len(text), longest),
				argument, "One of the %s is too long. There is room for about %d letters.", argument, longest)
		}
	}
	return nil
}

// factProjects implements facts.Projects for one statement.
type factProjects struct {
	*call
	change *memory.Change
	draft  project.Draft // the folder's project, unless the context has chosen another
}

func (p *factProjects) SaveOwn() error { return p.draft.Save(p.change) }

func (p *factProjects) Around(id string) string {
	if n := p.around(p.change.Node(id)); n != nil {
		return n.ID
	}
	return ""
}

func (p *factProjects) around(n *graph.Node) *graph.Node {
	cache := &p.projectCache
	if cache.parts == nil || cache.parts.Change != p.change {
		cache.parts = &partGraph{Change: p.change, known: map[string]*partEdges{}}
	}
	return project.Around(p.change.Base(), cache.parts, n, p.memory.Now())
}

// partGraph is a change with only the edges that make one node a part of another. It looks at
// each other edge once, or else a batch of facts about a node with many edges would take quadratic time.
type partGraph struct {
	*memory.Change
	known map[string]*partEdges // by source
}

type partEdges struct {
	ids  []string
	seen int // how much of the source's WrittenOut has been looked at
}

func (g *partGraph) Out(id string) []*graph.Edge {
	written := g.WrittenOut(id)
	known := g.known[id]
	var edges []*graph.Edge
	if known == nil {
		edges = g.Change.Out(id)
	} else {
		edges = lists.Map(lists.Unique(slices.Concat(known.ids, written[known.seen:])), g.Edge)
	}
	edges = lists.Filter(edges, func(e *graph.Edge) bool {
		return e != nil && e.SourceID == id && g.Schema().Means(schema.Edge, e.Type, schema.Containment)
	})
	g.known[id] = &partEdges{ids: lists.Map(edges, func(e *graph.Edge) string { return e.ID }), seen: len(written)}
	return edges
}
