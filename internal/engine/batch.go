package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/args"
	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// Batch carries out many edits as one change.
var Batch = writing(Traits{Name: "batch"}, (*call).batch)

// steps are the operations that a batch can hold, by name.
var steps = map[string]step{
	AddEdge.Name: stepOf(AddEdge), UpdateEdge.Name: stepOf(UpdateEdge), DeleteEdge.Name: stepOf(DeleteEdge),
	AddNode.Name: stepOf(AddNode), UpdateNode.Name: stepOf(UpdateNode), DeleteNode.Name: stepOf(DeleteNode),
	MergeNodes.Name: stepOf(MergeNodes), Remember.Name: stepOf(Remember),
}

type step func(c *call, change *memory.Change, arguments rawjson.Value) (Item, error)

func stepOf[Request any, Reply Edit](op *Operation[Request, Reply]) step {
	return func(c *call, change *memory.Change, arguments rawjson.Value) (Item, error) {
		req, err := args.DecodeAt[Request](arguments, change.Now().Std().In(c.who.Zone()))
		if err != nil {
			return Item{}, err
		}
		reply, err := op.build(c, change, req)
		return reply.Item(), err
	}
}

// Edit is the reply of an operation that writes one node or edge.
type Edit interface{ Item() Item }

// Item is the node or edge that an edit wrote, or found to be there already.
type Item struct {
	ID       string        `json:"id"`
	Existing bool          `json:"existing,omitempty"`
	Related  []RelatedFact `json:"related,omitempty" doc:"Current facts that a new one may replace"`
}

// BatchStep is an operation's name with its arguments, as a tool would take them.
type BatchStep struct {
	Tool string         `json:"tool" arg:"required"`
	Args rawjson.Object `json:"args" arg:"required"`
}

// BatchRequest lists the steps. Later ones see what earlier ones wrote.
type BatchRequest struct {
	Ops []BatchStep `json:"ops" arg:"required"`
}

// BatchReply has a result for each step.
type BatchReply struct {
	Count   int    `json:"count" doc:"Operations carried out"`
	Results []Item `json:"results"`
	Next    string `json:"next,omitempty"`
}

// mostResults is more than fit in a reply, even with the shortest ids.
const mostResults = MaxReply / 16

// Shorten implements Shortener. Related facts give way before any id does.
func (r *BatchReply) Shorten() string {
	if r.dropRelated() {
		return notAllRelated
	}
	if len(r.Results) == 0 {
		return ""
	}
	r.Results = lists.First(dropTail(r.Results), mostResults)
	return "All operations were stored, but only the first results fit; history {change, offset} pages through every item."
}

func (c *call) batch(change *memory.Change, req BatchRequest) (BatchReply, error) {
	const most = 10_000
	switch {
	case len(req.Ops) == 0:
		return BatchReply{}, fault.Invalid("ops is empty. List at least one {tool, args}")
	case len(req.Ops) > most:
		return BatchReply{}, fault.ForPerson(fault.New(fault.TooLarge, "ops lists %d operations; the limit is %d. Send several batches", len(req.Ops), most),
			"That is too much for one step. The limit is %d changes.", most)
	}
	c.inBatch = true
	reply := BatchReply{Count: len(req.Ops)}
	for i, op := range req.Ops {
		item, err := c.runStep(change, op)
		if err != nil {
			return BatchReply{}, fmt.Errorf("nothing was stored, because ops[%d] (index %d, %s) failed: %w", i, i, fault.Quote(op.Tool), err)
		}
		reply.Results = append(reply.Results, item)
	}
	c.pointOutInBatch(change, req.Ops, &reply)
	return reply, nil
}

func (c *call) runStep(change *memory.Change, op BatchStep) (Item, error) {
	if err := c.ctx.Err(); err != nil {
		return Item{}, err
	}
	run := steps[op.Tool]
	if run == nil {
		names := slices.Sorted(maps.Keys(steps))
		return Item{}, fault.Invalid("a batch can't hold that tool.%s It takes %s", fault.SuggestClose(op.Tool, names), strings.Join(names, ", "))
	}
	return run(c, change, rawjson.Value(op.Args))
}
