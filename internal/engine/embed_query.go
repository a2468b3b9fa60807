package engine

import (
	"fmt"
	"slices"

	"loregraph/internal/embed/meaning"
)

// embed returns the vector of a query with its model, or nil and a warning.
func (c *call) embed(text string) (*meaning.Model, []float32) {
	model, status := c.loadedModel()
	if model == nil {
		return nil, nil
	}
	embedded, err := model.Query(c.ctx, c.textForModel(text))
	if err != nil {
		c.warnWordsAlone(c.memory.Location().Explain(err))
		return nil, nil
	}
	if len(embedded) != status.Dimensions { // the vectors are being made again, so the status is out of date
		status = model.CatchUp(c.ctx)
	}
	c.warnOfBacklog(model, status)
	return model, embedded
}

// textForModel returns a question as an embedding model should read it.
func (c *call) textForModel(question string) string {
	_ = c.read(When{}, func(v view) error { // the search that follows reports a memory that can't be read
		question = c.engine.index.Of(v.state).WithoutNames(v.View, v.state.Schema, question)
		return nil
	})
	return question
}

// readyModel returns the memory's embedding model once it has read the latest
// writes, or nil. What keeps it from being of full use becomes a warning.
func (c *call) readyModel() *meaning.Model {
	model, status := c.loadedModel()
	if model != nil {
		c.warnOfBacklog(model, status)
	}
	return model
}

// loadedModel is readyModel without the warning of nodes that lack a vector.
func (c *call) loadedModel() (*meaning.Model, meaning.Status) {
	model, err := c.models.For(c.ctx, c.who)
	if err != nil {
		c.warnWordsAlone(c.memory.Location().Explain(err))
	}
	if model == nil {
		return nil, meaning.Status{}
	}
	status := model.CatchUp(c.ctx)
	switch {
	case status.Loaded():
		return model, status
	case c.hearsEverything(model):
		c.warnWordsAlone(status.Obstacle())
	case !c.models.IsNews(c.who.Connection, status):
	case status.State == meaning.Failing:
		c.warnOnce("searching by words alone until the model for meaning is there; %s says why", c.memory.Location().Command("embed status"))
	default:
		c.warnOnce("searching by words alone while the model for meaning is %s", status.State)
	}
	return nil, status
}

// hearsEverything reports whether each reply should give the model's trouble in full. A local
// model's trouble passes by itself, and an agent would pay for the same words in every reply.
func (c *call) hearsEverything(model *meaning.Model) bool {
	return c.who.LongReplies || !model.InProcess()
}

func (c *call) warnOfBacklog(model *meaning.Model, status meaning.Status) {
	if status.Pending > 0 && (c.hearsEverything(model) || c.models.IsNews(c.who.Connection, status)) {
		c.warnOnce("%d of %d nodes can be found only by their words so far: %s", status.Pending, status.Pending+status.Embedded, status.Obstacle())
	}
}

func (c *call) warnWordsAlone(cause string) {
	c.warnOnce("searched by words alone, since search by meaning is unavailable: %s", cause)
}

// warnOnce is for a call that may ask the model several times, as for each phrasing of a question.
func (c *call) warnOnce(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}
