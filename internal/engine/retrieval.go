package engine

import (
	"loregraph/internal/embed/meaning"
	"loregraph/internal/embed/vector"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/search"
)

// retrieval finds nodes by words and by meaning, and ranks them for the caller.
// Search, Recall and Ask all find their nodes through it.
type retrieval struct {
	index *memory.Derived[*search.Index]
	query search.Query
	// model and vector are nil if the search goes by words alone.
	model  *meaning.Model
	vector []float32
}

// newRetrieval adds the caller's context and past use to a query, and has the
// model read it. That may be slow, so it must come before the read that runs it.
func (c *call) newRetrieval(query search.Query) (r *retrieval, err error) {
	r = &retrieval{index: c.engine.index, query: query}
	r.query.Use = c.usage
	r.query.Context, err = c.contextID()
	if err == nil && query.UsesMeaning() {
		r.model, r.vector = c.embed(query.Text)
	}
	return r, err
}

func (r *retrieval) run(v view) (search.Result, error) {
	query := r.query
	query.Schema = v.state.Schema
	if r.model != nil {
		query.Meaning = nearTo(r.model, v, r.vector)
	}
	return r.index.Of(v.state).Search(v.View, query)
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

// embed returns the vector of a query with its model, or nil and a warning.
func (c *call) embed(text string) (*meaning.Model, []float32) {
	warned := len(c.warnings)
	model := c.readyModel()
	if model == nil {
		return nil, nil
	}
	dimensions := model.Status().Dimensions
	embedded, err := model.Query(c.ctx, text)
	if err != nil {
		c.warnings = c.warnings[:warned] // one cause, one warning
		c.warnWordsAlone(c.memory.Location().Explain(err))
		return nil, nil
	}
	if len(embedded) != dimensions { // the vectors are being made again, so the warning is out of date
		c.warnings = c.warnings[:warned]
		c.readyModel()
	}
	return model, embedded
}

// readyModel returns the memory's embedding model once it has read the latest
// writes, or nil. What keeps it from being of full use becomes a warning.
func (c *call) readyModel() *meaning.Model {
	model, err := c.models.For(c.ctx, c.who)
	if err != nil {
		c.warnWordsAlone(c.memory.Location().Explain(err))
	}
	if model == nil {
		return nil
	}
	switch status := model.CatchUp(c.ctx); {
	case !status.Loaded():
		c.warnWordsAlone(status.Obstacle())
		return nil
	case status.Pending > 0:
		c.warn("%d of %d nodes can be found only by their words so far: %s", status.Pending, status.Pending+status.Embedded, status.Obstacle())
	}
	return model
}

func (c *call) warnWordsAlone(cause string) {
	c.warn("searched by words alone, since search by meaning is unavailable: %s", cause)
}
