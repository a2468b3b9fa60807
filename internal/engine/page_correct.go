package engine

import (
	"cmp"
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
	ID         string        `json:"id" arg:"required,literal"`
	HasChanged bool          `json:"has_changed" doc:"The fact was right, and a new one follows it from valid_from. Otherwise it is mended in place"`
	Labels     *Labels       `json:"labels"`
	Due        *moment.Range `json:"due" doc:"A date; \"\" clears it"`
	AddAbout   []string      `json:"add_about" arg:"literal"`
	DropAbout  []string      `json:"drop_about" arg:"literal"`
	Patch
	Precondition
}

// CorrectFactReply shows the fact that now stands for the corrected one.
type CorrectFactReply struct {
	Node     Node          `json:"node"`
	Holds    bool          `json:"holds" doc:"Agents believe it now"`
	Believed []display.Ref `json:"believed,omitempty" doc:"Other facts that hold now in its place, or hold again"`
	Ended    []display.Ref `json:"ended,omitempty" doc:"Other facts with its key that it has ended, and that had not ended before"`
}

// Item implements Edit.
func (r CorrectFactReply) Item() Item { return Item{ID: r.Node.ID} }

func (c *call) correctFact(change *memory.Change, req CorrectFactRequest) (CorrectFactReply, error) {
	if req.Due != nil && req.Due.First == 0 {
		req.Remove = append(req.Remove, "due")
	} else if req.Due != nil {
		req.Properties = req.Properties.With("due", facts.DueValue(*req.Due, change.Zone()))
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
		correct = facts.Replace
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
	return outcomeOfCorrection(change, result, ended), nil
}

// outcomeOfCorrection says what agents believe now, which new dates or subjects can change in ways that are easy to miss.
func outcomeOfCorrection(change *memory.Change, result facts.Result, ended []string) CorrectFactReply {
	now, fact := change.Now(), result.Fact
	reply := CorrectFactReply{Node: showWritten(change, fact), Holds: fact.ShowsAt(now)}
	var believed []string
	if edit.HasKey(fact) && !reply.Holds {
		believed = change.Ledger().Holding(fact.Text("key"), result.Subjects, now)
	}
	for _, p := range change.Delta().Nodes {
		if p.Before != nil && p.After != nil && !p.Before.ShowsAt(now) && p.After.ShowsAt(now) {
			believed = append(believed, p.After.ID)
		}
	}
	for _, n := range lists.Map(lists.Unique(believed), change.Node) {
		if succession.WholeID(n.ID, n.Properties) == succession.WholeID(fact.ID, fact.Properties) {
			reply.Holds = true
		} else {
			reply.Believed = append(reply.Believed, display.RefOf(n))
		}
	}
	for _, id := range ended {
		before := cmp.Or(change.Base().Graph.Node(id), change.Node(id))
		if end := before.Lifetime().ValidTo; end == 0 || end > now {
			reply.Ended = append(reply.Ended, display.RefOf(before))
		}
	}
	return reply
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
	fact, err := facts.RetractAsNeverTrue(change, req.ID)
	if err != nil {
		return NodeReply{}, err
	}
	return NodeReply{Node: showWritten(change, fact)}, nil
}
