package engine

import (
	"slices"

	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/planning"
	"loregraph/internal/rawjson"
)

// The operations that make plans, and carry them out.
var (
	Plan          = operation(Traits{Name: "plan"}, (*call).plan)
	ApplyAction   = planningWrite("apply_action", (*call).applyAction)
	ReportResult  = planningWrite("report_result", (*call).reportResult)
	Replay        = planningRead("replay", (*call).replay)
	ExtractSkills = planningRead("extract_skills", (*call).extractSkills)
)

// PlanRequest is a goal.
type PlanRequest struct {
	Goal []planning.Condition `json:"goal" doc:"All must hold at the end" arg:"required"`
}

// PlanReply is the cheapest way to the goal, or why there is none.
type PlanReply struct {
	Found   bool                   `json:"found"`
	Status  planning.Verdict       `json:"status" arg:"enum=found|impossible|gave_up"`
	Steps   []planning.PlannedStep `json:"steps"`
	Cost    float64                `json:"cost"`
	State   rawjson.Object         `json:"state,omitempty" doc:"After the last step"`
	Unmet   []planning.Condition   `json:"unmet,omitempty"`
	Message string                 `json:"message,omitempty"`
}

// Shorten implements Shortener.
func (r *PlanReply) Shorten() string {
	if r.State != "" {
		r.State = ""
		return "The state after the last step was left out."
	}
	if len(r.Steps) < 2 {
		return ""
	}
	r.Steps = dropTail(r.Steps)
	return "Only the first steps fit; carry them out, and call plan again for the rest."
}

var verdicts = map[planning.Verdict]string{
	planning.Impossible: "No plan exists: no allowed sequence of skills meets the conditions in unmet. Register the missing skill, or change the goal.",
	planning.GaveUp:     "The search gave up at its bound on work, so a plan may still exist. Plan for a nearer goal first.",
}

// plan searches outside the read, since that may be long and must not hold up writes.
func (c *call) plan(req PlanRequest) (PlanReply, error) {
	var book *planning.Book
	err := c.memory.Read(func(s *memory.State) (err error) {
		book, err = planning.Open(s)
		return err
	})
	if err != nil {
		return PlanReply{}, err
	}
	p, err := book.Plan(c.ctx, req.Goal)
	return PlanReply{p.Verdict == planning.Found, p.Verdict, orEmpty(p.Steps), p.Cost, p.State, p.Unmet, verdicts[p.Verdict]}, err
}

// ApplyActionRequest names the skill that the agent is about to carry out.
type ApplyActionRequest struct {
	Skill string `json:"skill" arg:"required"`
}

// ApplyActionReply is the world's state after it.
type ApplyActionReply struct {
	State   rawjson.Object `json:"state"`
	Episode int            `json:"episode"`
	Step    int            `json:"step"`
}

func (c *call) applyAction(change *memory.Change, book *planning.Book, req ApplyActionRequest) (ApplyActionReply, error) {
	outcome, err := book.Try(req.Skill, book.World.State)
	if err == nil && len(outcome.Gates) > 0 {
		err = c.requireApproval(change, planning.ToAct(outcome))
	}
	if err != nil {
		return ApplyActionReply{}, err
	}
	taken, err := book.Take(change, outcome)
	return ApplyActionReply{taken.After, taken.Episode, taken.Number}, err
}

// ReportResultRequest says whether a skill worked.
type ReportResultRequest struct {
	Skill   string `json:"skill" arg:"required"`
	Success bool   `json:"success" arg:"required"`
}

func (c *call) reportResult(change *memory.Change, book *planning.Book, req ReportResultRequest) (SkillReply, error) {
	s, err := book.Report(change, req.Skill, req.Success)
	if err != nil {
		return SkillReply{}, err
	}
	return SkillReply{s, s.SuccessRate()}, nil
}

// ReplayRequest means the latest episode if Episode is 0.
type ReplayRequest struct {
	Episode int `json:"episode" arg:"min=1"`
	Offset  int `json:"offset" arg:"min=0"`
}

// Difference is a step that would go otherwise today.
type Difference struct {
	Step   int    `json:"step"`
	Skill  string `json:"skill"`
	Reason string `json:"reason"`
}

// ReplayReply is a page of an episode's steps.
type ReplayReply struct {
	Episode         int                 `json:"episode"`
	FirstDifference *Difference         `json:"first_difference"`
	Count           int                 `json:"count"`
	Steps           []planning.Replayed `json:"steps"`
	HasMore         bool                `json:"has_more"`
}

// Shorten implements Shortener.
func (r *ReplayReply) Shorten() string { return shortenPage(&r.Steps, &r.Count, &r.HasMore) }

func (c *call) replay(s *memory.State, book *planning.Book, req ReplayRequest) (ReplayReply, error) {
	const most = 200
	all, err := book.Replay(s, req.Episode)
	if err != nil {
		return ReplayReply{}, err
	}
	shown, more := pageOf(all, req.Offset, most)
	reply := ReplayReply{Episode: all[0].Episode, Count: len(shown), Steps: shown, HasMore: more}
	if i := slices.IndexFunc(all, func(r planning.Replayed) bool { return r.Differs != "" }); i >= 0 {
		reply.FirstDifference = &Difference{all[i].Number, all[i].Skill, all[i].Differs}
	}
	return reply, nil
}

// ExtractSkillsRequest asks for sequences of actions that have worked repeatedly.
type ExtractSkillsRequest struct {
	MinTimes int `json:"min_times" doc:"How often a sequence must have worked" arg:"min=2,default=2"`
}

// ExtractSkillsReply proposes them as compound skills.
type ExtractSkillsReply struct {
	Skills []planning.Proposal `json:"skills" doc:"The 20 that would save most steps"`
}

func (c *call) extractSkills(s *memory.State, book *planning.Book, req ExtractSkillsRequest) (ExtractSkillsReply, error) {
	proposals, err := book.Extract(s, req.MinTimes)
	return ExtractSkillsReply{lists.First(proposals, 20)}, err
}
