package engine

import "loregraph/internal/fault"

// Check tests that the tables, the journal and the schema agree.
var Check = operation(Traits{Name: "check", Operator: true, NeedsFiles: true}, (*call).check)

// CheckRequest with Accept enters in the journal the rows that another program has edited.
type CheckRequest struct {
	Accept bool `json:"accept"`
}

// CheckReply has Problems if the memory is not what Loregraph wrote, and Notes on oddities of its content.
type CheckReply struct {
	OK bool `json:"ok"`
	Size
	Changes  int64    `json:"changes"`
	Problems []string `json:"problems"`
	Notes    []string `json:"notes"`
}

func (c *call) check(req CheckRequest) (CheckReply, error) {
	if req.Accept && c.who.ReadOnly {
		return CheckReply{}, fault.New(fault.ReadOnly, "--accept writes to the journal. Leave out --read-only")
	}
	r, err := c.memory.Check(c.ctx, c.who, req.Accept)
	if err != nil {
		return CheckReply{}, err
	}
	return CheckReply{len(r.Problems) == 0, Size{r.Nodes, r.Edges, r.Facts, r.FactEdges}, r.Changes, orEmpty(r.Problems), orEmpty(r.Notes)}, nil
}
