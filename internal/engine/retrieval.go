package engine

import (
	"loregraph/internal/chat"
	"loregraph/internal/edit"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/embed/vector"
	"loregraph/internal/graph"
	"loregraph/internal/project"
	"loregraph/internal/search"
)

// Filters narrow a search or a recall. With one, the query may be empty.
type Filters struct {
	Kind   string `json:"kind" doc:"Such as task or event"`
	Within string `json:"within" doc:"A node id" arg:"literal"`
	Period
}

// retrieval finds nodes by words and by meaning, and ranks them for the caller.
// Search, Recall and Ask all find their nodes through it.
type retrieval struct {
	call  *call
	query search.Query
	// model and vector are nil if the search goes by words alone.
	model  *meaning.Model
	vector []float32

	withoutTalk bool // chats are not searched
}

// newRetrieval adds filters and what is known of the caller to a query, and has the
// model read it. That may be slow, so it must come before the read that runs it.
func (c *call) newRetrieval(query search.Query, filters Filters) (*retrieval, error) {
	during, err := filters.span()
	if err != nil {
		return nil, err
	}
	where, err := c.where()
	if err != nil {
		return nil, err
	}
	query.Kind, query.Within, query.During = filters.Kind, filters.Within, during
	query.Context, query.Project, query.InUnknownProject = where.context, where.project, where.unknownProject
	query.Use, query.Zone = c.usage, c.who.Zone()
	r := &retrieval{call: c, query: query}
	if query.UsesMeaning() {
		r.model, r.vector = c.embed(query.Text)
	}
	return r, nil
}

func (r *retrieval) run(v view) (search.Result, error) {
	query := r.query
	query.Within = r.call.resolveFilter(v, query.Within)
	if query.Within != "" && v.Node(query.Within) == nil {
		return search.Result{}, edit.NoNode(r.query.Within)
	}
	query.Schema = v.state.Schema
	query.IsProject = func(n *graph.Node) bool { return project.Is(v.state, n) }
	if user := edit.User(v.state); user != nil {
		query.User = user.ID
	}
	if r.model != nil {
		query.Meaning = nearTo(r.model, v, r.vector)
	}
	indexes := search.Indexes{Knowledge: r.call.engine.index.Of(v.state)}
	if !r.withoutTalk {
		indexes.Talk = func() *search.Index { return r.call.engine.talk.Of(v.state) }
		indexes.Citing = func(id string) []*graph.Node { return chat.Citing(v.state, id) }
	}
	return indexes.Search(v.View, query)
}

func nodesOf(found search.Result) []*graph.Node {
	return each(found.Hits, func(h search.Hit) *graph.Node { return h.Node })
}

func nearTo(model *meaning.Model, v view, to []float32) search.Meaning {
	return func(most int, keep func(string) bool) []search.Similar {
		return each(model.Nearest(v.Graph, to, most, keep), func(m vector.Match) search.Similar {
			return search.Similar{ID: m.ID, Similarity: float64(m.Score)}
		})
	}
}
