package tools

import (
	"context"

	"loregraph/internal/caller"
	"loregraph/internal/embed"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/embed/vector"
	"loregraph/internal/memory"
	"loregraph/internal/search"
)

func init() {
	register(plain(Tool{Name: "embed_status", set: operatorSet}, embedStatus))
	register(plain(Tool{Name: "embed_setup", set: operatorSet, Writes: true}, embedSetup))
	register(plain(Tool{Name: "embed_backfill", set: operatorSet, Writes: true}, embedBackfill))
	register(plain(Tool{Name: "embed_off", set: operatorSet, Writes: true}, embedOff))
	// A server fills in vectors from its start, by its own settings. Whether it
	// may write is known only from its calls, so they are what stores its choice.
	warmers = append(warmers, func(m *memory.Memory) {
		_, _ = withModels(m, func(c *meaning.Chooser) (*meaning.Model, error) { // a search reports it
			return c.For(context.Background(), caller.Caller{Connection: "owner", Environment: caller.Environment(), ReadOnly: true})
		})
	})
}

func (e *env) warnNoMeaning(cause string) {
	e.warn("searched by words alone, since search by meaning is unavailable: %s", e.memory.Location().Aim(cause))
}

// model returns the memory's embedding model once it has read the latest
// writes, or nil. What keeps it from being of full use becomes a warning.
func (e *env) model() *meaning.Model {
	model, err := withModels(e.memory, func(c *meaning.Chooser) (*meaning.Model, error) { return c.For(e.ctx, e.call.Caller) })
	if err != nil {
		e.warnNoMeaning(err.Error())
	}
	if model == nil {
		return nil
	}
	switch status := model.CatchUp(e.ctx); {
	case !status.Loaded():
		e.warnNoMeaning(status.Obstacle())
		return nil
	case status.Pending > 0:
		e.warn("%d of %d nodes can be found only by their words so far: %s", status.Pending, status.Pending+status.Embedded, e.memory.Location().Aim(status.Obstacle()))
	}
	return model
}

// meaningOf has the model read a query, which may be slow and so comes before
// any lock. What it returns gives the query's Meaning in a scene.
func (e *env) meaningOf(query search.Query) func(scene) search.Meaning {
	none := func(scene) search.Meaning { return nil }
	if !query.UsesMeaning() {
		return none
	}
	warned := len(e.warnings)
	model := e.model()
	if model == nil {
		return none
	}
	dimensions := model.Status().Dimensions
	v, err := model.Query(e.ctx, query.Text)
	if err != nil {
		e.warnings = e.warnings[:warned] // one cause, one warning
		e.warnNoMeaning(err.Error())
		return none
	}
	if len(v) != dimensions { // the vectors are being made again
		e.warnings = e.warnings[:warned]
		e.model()
	}
	return func(s scene) search.Meaning { return nearTo(model, s, v) }
}

func nearTo(model *meaning.Model, s scene, v []float32) search.Meaning {
	return func(most int, keep func(string) bool) []search.Similar {
		return each(model.Nearest(s.Graph, v, most, keep), func(m vector.Match) search.Similar {
			return search.Similar{ID: m.ID, Similarity: float64(m.Score)}
		})
	}
}

func embedStatus(e *env, _ struct{}) (meaning.Status, error) {
	model, err := withModels(e.memory, func(c *meaning.Chooser) (*meaning.Model, error) { return c.For(e.ctx, e.call.Caller) })
	if err != nil || model == nil {
		return meaning.Status{State: meaning.Off}, err
	}
	status := model.CatchUp(e.ctx)
	status.Problem = e.memory.Location().Aim(status.Problem)
	return status, nil
}

type embedSetupInput struct {
	Model string `json:"model" arg:"required"`
}

func embedSetup(e *env, in embedSetupInput) (meaning.Status, error) {
	spec, err := embed.ParseSpec(in.Model, e.call.WorkingFolder)
	if err != nil {
		return meaning.Status{}, err
	}
	return e.backfill(withModels(e.memory, func(c *meaning.Chooser) (*meaning.Model, error) { return c.Choose(e.ctx, e.call.Caller, spec) }))
}

type embedBackfillInput struct {
	Rebuild bool `json:"rebuild"`
}

func embedBackfill(e *env, in embedBackfillInput) (meaning.Status, error) {
	return e.backfill(withModels(e.memory, func(c *meaning.Chooser) (*meaning.Model, error) { return c.Restart(e.ctx, e.call.Caller, in.Rebuild) }))
}

func (e *env) backfill(model *meaning.Model, err error) (meaning.Status, error) {
	if err == nil {
		err = model.Backfill(e.ctx, func(done, total int) { e.progress("embedding", done, total) })
	}
	if err != nil {
		return meaning.Status{}, err
	}
	return model.Status(), nil
}

func embedOff(e *env, _ struct{}) (meaning.Status, error) {
	if _, names := meaning.Requested(e.call.Caller); names {
		e.warn("%s is set, and the next process that has it turns the model on again", meaning.Variable)
	}
	return withModels(e.memory, func(c *meaning.Chooser) (meaning.Status, error) {
		return meaning.Status{State: meaning.Off}, c.TurnOff(e.ctx)
	})
}
