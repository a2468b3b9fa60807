package engine

import (
	"slices"

	"loregraph/internal/display"
	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
)

// The operations by which a person puts a fact right.
var (
	CorrectFact = writing(Traits{Name: "correct_fact"}, (*call).correctFact)
	DisownFact  = writing(Traits{Name: "disown_fact"}, (*call).disownFact)
)

// CorrectFactRequest holds only what the person has changed.
type CorrectFactRequest struct {
	ID         string       `json:"id" arg:"required,literal"`
	HasChanged bool         `json:"has_changed" doc:"The fact was right, and a new one follows it from valid_from. Otherwise it is mended in place"`
	Labels     *Labels      `json:"labels"`
	Due        *moment.Time `json:"due" doc:"A date; \"\" clears it"`
	AddAbout   []string     `json:"add_about" arg:"literal"`
	DropAbout  []string     `json:"drop_about" arg:"literal"`
	Patch
	Precondition
}

// CorrectFactReply shows the fact that now stands for the corrected one.
type CorrectFactReply struct {
	Node  Node          `json:"node"`
	Ended []display.Ref `json:"ended,omitempty" doc:"Other facts with its key that it has ended"`
}

// Item implements Edit.
func (r CorrectFactReply) Item() Item { return Item{ID: r.Node.ID} }

func (c *call) correctFact(change *memory.Change, req CorrectFactRequest) (CorrectFactReply, error) {
	if req.Due != nil && *req.Due == 0 {
		req.Remove = append(req.Remove, "due")
	} else if req.Due != nil {
		req.Properties = req.Properties.With("due", succession.TimeValue(*req.Due))
	}
	// Whatever is corrected, the person has judged the fact by its words and by whether it still holds.
	parts := req.overwrites()
	parts.properties = append(parts.properties, "text")
	parts.labels = req.Labels != nil
	parts.validTo = true
	if err := req.checkNode(c, change, req.ID, parts); err != nil {
		return CorrectFactReply{}, err
	}
	correct := facts.Mend
	if req.HasChanged {
		correct = facts.Succeed
	}
	result, err := correct(change, facts.Correction{
		ID: req.ID, AddSubjects: req.AddAbout, RemoveSubjects: req.DropAbout,
		NodePatch: edit.NodePatch{Patch: req.asEdit(), Labels: (*string)(req.Labels)},
	})
	if err != nil {
		return CorrectFactReply{}, err
	}
	ended := slices.DeleteFunc(result.Superseded, func(id string) bool { return id == req.ID || change.Node(id) == nil })
	if err := req.checkFacts(c, change, ended); err != nil {
		return CorrectFactReply{}, err
	}
	return CorrectFactReply{
		Node:  showWritten(change, result.Fact),
		Ended: lists.Map(ended, func(id string) display.Ref { return display.RefOf(change.Node(id)) }),
	}, nil
}

// DisownFactRequest names a fact that was never true.
type DisownFactRequest struct {
	ID string `json:"id" arg:"required,literal"`
	Precondition
}

func (c *call) disownFact(change *memory.Change, req DisownFactRequest) (NodeReply, error) {
	if err := req.checkFacts(c, change, []string{req.ID}); err != nil {
		return NodeReply{}, err
	}
	fact, err := facts.Disown(change, req.ID)
	if err != nil {
		return NodeReply{}, err
	}
	return NodeReply{Node: showWritten(change, fact)}, nil
}
