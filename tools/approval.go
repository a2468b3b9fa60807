package tools

import (
	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/planning"
)

// Only a person's own channels reach these: a command, the page, or an answer to elicitation.
func init() {
	register(plain(Tool{Name: "approvals", set: operatorSet}, approvals))
	register(plain(Tool{Name: "approve", set: operatorSet, Writes: true}, approve))
}

// guardPlanning judges a finished change by what it does, whichever tool made
// it, so that no tool present or future is a way round a constraint.
func (e *env) guardPlanning(tool string, c *memory.Change) error {
	touched := false
	for _, p := range c.Delta().Nodes {
		if !planning.Owns(p.Before) && !planning.Owns(p.After) {
			continue
		}
		if touched = true; !Find(tool).MayAsk() {
			return fault.Invalid("node %s belongs to planning, and %s may not write it. Use set_world_state, register_skill or set_constraint", fault.Quote(p.Latest().ID), tool)
		}
	}
	if !touched {
		return nil
	}
	loosened, err := planning.Loosened(c)
	if err != nil || len(loosened) == 0 {
		return err
	}
	return e.requireApproval(c, planning.ToLoosen(tool, c, loosened))
}

func (e *env) requireApproval(c *memory.Change, r planning.Request) error {
	return planning.Require(e.ctx, e.memory, c, e.call.Client, r)
}

type approvalsOutput struct {
	Requests []planning.Request `json:"requests"`
}

func approvals(e *env, _ struct{}) (approvalsOutput, error) {
	requests, err := planning.Requests(e.ctx, e.memory)
	return approvalsOutput{requests}, err
}

type approveInput struct {
	ID    string `json:"id" arg:"required"`
	Terms string `json:"terms"`
	Deny  bool   `json:"deny"`
}

type approveOutput struct {
	Request planning.Request `json:"request"`
}

func approve(e *env, in approveInput) (approveOutput, error) {
	r, err := planning.Decide(e.ctx, e.memory, in.ID, in.Terms, !in.Deny)
	return approveOutput{r}, err
}
