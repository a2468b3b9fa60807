package succession

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/schema"
)

// write stores a part with the content of model, and returns its id. With no id it makes a copy.
func (s *settling) write(model *item, stated Stated, id string, span graph.Validity) string {
	stated.PartOf = ""
	if whole := model.whole(); id != whole.ID {
		stated.PartOf = whole.ID
	}
	if len(model.groups) == 0 {
		stated.ClaimTo, stated.BorrowedStart = 0, false
	}
	if model.Kind == schema.Node {
		return s.writeFact(model, stated, id, span)
	}
	return s.writeEdge(model, stated, id, span)
}

func (s *settling) writeFact(model *item, stated Stated, id string, span graph.Validity) string {
	n := *model.node
	n.ID, n.Validity, n.Properties = id, span, stated.Record(n.Properties, span)
	if old := s.item(Ref{schema.Node, id}); old != nil {
		n.UpdatedAt = old.node.UpdatedAt
		if n == *old.node && slices.Equal(old.subjects, model.subjects) {
			return id
		}
	}
	n.UpdatedAt = s.c.Now()
	id = s.c.PutNode(n)
	for _, e := range s.c.Out(id) {
		if _, kept := slices.BinarySearch(model.subjects, e.TargetID); e.Type == graph.About && !kept {
			s.c.DeleteEdge(e.ID)
		}
	}
	if id != model.ID {
		for _, subject := range model.subjects {
			s.link(graph.About, id, subject)
		}
	}
	s.refile(s.c, Ref{schema.Node, id})
	return id
}

func (s *settling) writeEdge(model *item, stated Stated, id string, span graph.Validity) string {
	e := *model.edge
	e.ID, e.Validity, e.Properties = id, span, stated.Record(e.Properties, span)
	if old := s.c.Edge(id); old != nil && e == *old {
		return id
	}
	id = s.c.PutEdge(e)
	s.refile(s.c, Ref{schema.Edge, id})
	return id
}

func (s *settling) remove(part *item) {
	if part.Kind == schema.Node {
		s.c.DeleteNode(part.ID)
	} else {
		s.c.DeleteEdge(part.ID)
	}
	s.refile(s.c, part.Ref)
}

func (s *settling) linked(edgeType, source, target string) bool {
	return slices.ContainsFunc(s.c.Between(source, target), func(e *graph.Edge) bool { return e.Type == edgeType })
}

func (s *settling) link(edgeType, source, target string) {
	if !s.linked(edgeType, source, target) {
		s.c.PutEdge(graph.Edge{Type: edgeType, SourceID: source, TargetID: target})
	}
}

// unlinkFormerSuccessors drops the links to a fact that runs on past the point where they ended it.
func (s *settling) unlinkFormerSuccessors(it *item) {
	if it.node == nil {
		return
	}
	for _, e := range s.c.In(it.ID) {
		if e.Type == graph.Supersedes {
			s.c.DeleteEdge(e.ID)
		}
	}
}
