package tools

import (
	"loregraph/internal/dream"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/fault"
)

func init() {
	register(plain(Tool{
		Name: "dismiss", Title: "Dismiss a finding", set: defaultSet, Writes: true, Idempotent: true,
		Description: `Hide a wrong finding of dreaming until its nodes change; if it is right, call its fix. Example: {"id":"<finding id>"}`,
	}, dismiss))
}

const findingInstructions = "Judge each finding by its reason, and read its nodes if in doubt. If it is right, call fix.tool with fix.args, or mend it in a better way; " +
	"if it is wrong, dismiss it. Ask the user before you retract, end or delete what you are unsure of; undo reverses any mend. " +
	"While has_more, call dreaming again with cursor set to next_cursor. What your mends bring to light shows when you start again with no cursor."

func findings(e *env, d *dream.Dreamer, in dreamingInput) (out dreamingOutput, err error) {
	if in.clocks != (clocks{}) {
		return out, fault.Invalid(`findings are about the memory as it is now. Leave out valid_at, known_at and include_obsolete, or use focus "nodes"`)
	}
	request := dream.Request{Kind: in.Kind, Cursor: in.Cursor, Offset: in.Offset, Limit: in.Limit, Meaning: e.vectors()}
	found, more, err := d.Findings(e.ctx, request)
	if err != nil {
		return out, err
	}
	out = dreamingOutput{Findings: found, Instructions: findingInstructions, start: in.Offset}
	if out.endAfter(len(found), more); in.Cursor != "" {
		out.NextOffset = nil
		return out, nil
	}
	tally, err := d.Tally(e.ctx, request.Meaning)
	if out.Total = &tally.Total; in.Kind != "" {
		out.Total = new(tally.Open[in.Kind])
	}
	return out, err
}

// vectors returns those that the memory has. Findings do without any that are missing.
func (e *env) vectors() dream.Meaning {
	model, err := withModels(e.memory, func(c *meaning.Chooser) (*meaning.Model, error) { return c.For(e.ctx, e.call.Caller) })
	if err != nil || model == nil {
		return dream.Meaning{}
	}
	return dream.Meaning{Vectors: model.Vector, Count: model.CatchUp(e.ctx).Embedded}
}

type dismissOutput struct {
	ID   string     `json:"id"`
	Kind dream.Kind `json:"kind"`
}

func dismiss(e *env, in idInput) (dismissOutput, error) {
	d, err := dreamService.Of(e.memory)
	if err != nil {
		return dismissOutput{}, err
	}
	f, err := d.Dismiss(e.ctx, in.ID, e.vectors())
	if err != nil {
		return dismissOutput{}, err
	}
	return dismissOutput{f.ID, f.Kind}, nil
}
