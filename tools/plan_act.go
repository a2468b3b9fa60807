package tools

import (
	"slices"

	"loregraph/internal/memory"
	"loregraph/internal/planning"
	"loregraph/internal/rawjson"
)

func init() {
	register(plain(Tool{
		Name: "plan", Title: "Plan a way to a goal", set: planningSet,
		Description: `Find the cheapest allowed sequence of skills from the world's state to a goal. It changes nothing: carry out each step with apply_action. ` +
			`Example: {"goal":[{"key":"cash","op":"ge","value":120}]}`,
	}, plan))
	register(planner(Tool{
		Name: "apply_action", Title: "Apply a skill", Destructive: true,
		Description: `Call this before you carry out a skill. It checks preconditions and constraints, then changes the world's state. If it refuses, do not act. ` +
			`Example: {"skill":"buy_apples"}`,
	}, applyAction))
	register(planner(Tool{
		Name: "report_result", Title: "Report how a skill went",
		Description: `Say whether a skill worked; later plans avoid those that fail. After a failure, correct the state with set_world_state. ` +
			`Example: {"skill":"buy_apples","success":false}`,
	}, reportResult))
	register(plain(Tool{
		Name: "replay", Title: "Replay an episode", set: planningSet,
		Description: `Go through an episode's actions with today's skills and constraints, and find the first that differs. By default the latest. For the present state, use get_world_state. Example: {"episode":2}`,
	}, replay))
	register(plain(Tool{
		Name: "extract_skills", Title: "Propose compound skills", set: planningSet,
		Description: `Propose sequences of actions that have worked repeatedly as compound skills. To keep one, call register_skill with its name and steps. Example: {}`,
	}, extractSkills))
}

type planInput struct {
	Goal []planning.Condition `json:"goal" doc:"All must hold at the end" arg:"required"`
}

type planOutput struct {
	Found   bool                   `json:"found"`
	Status  planning.Verdict       `json:"status" arg:"enum=found|impossible|gave_up"`
	Steps   []planning.PlannedStep `json:"steps"`
	Cost    float64                `json:"cost"`
	State   rawjson.Object         `json:"state,omitempty" doc:"After the last step"`
	Unmet   []planning.Condition   `json:"unmet,omitempty"`
	Message string                 `json:"message,omitempty"`
}

func (o *planOutput) shorten() string {
	if o.State != "" {
		o.State = ""
		return "The state after the last step was left out."
	}
	if len(o.Steps) < 2 {
		return ""
	}
	o.Steps = o.Steps[:shorter(len(o.Steps))]
	return "Only the first steps fit; carry them out, and call plan again for the rest."
}

var verdicts = map[planning.Verdict]string{
	planning.Impossible: "No plan exists: no allowed sequence of skills meets the conditions in unmet. Register the missing skill, or change the goal.",
	planning.GaveUp:     "The search gave up at its bound on work, so a plan may still exist. Plan for a nearer goal first.",
}

func plan(e *env, in planInput) (planOutput, error) {
	var book *planning.Book
	err := e.readBook(func(b *planning.Book, _ *memory.State) error {
		book = b // the search may be long, and must not hold up writes
		return nil
	})
	if err != nil {
		return planOutput{}, err
	}
	p, err := book.Plan(e.ctx, in.Goal)
	return planOutput{p.Verdict == planning.Found, p.Verdict, append([]planning.PlannedStep{}, p.Steps...), p.Cost, p.State, p.Unmet, verdicts[p.Verdict]}, err
}

type applyActionInput struct {
	Skill string `json:"skill" arg:"required"`
}

type applyActionOutput struct {
	State   rawjson.Object `json:"state"`
	Episode int            `json:"episode"`
	Step    int            `json:"step"`
}

func applyAction(e *env, c *memory.Change, book *planning.Book, in applyActionInput) (out applyActionOutput, err error) {
	outcome, err := book.Try(in.Skill, book.World.State)
	if err == nil && len(outcome.Gates) > 0 {
		err = e.requireApproval(c, planning.ToAct(outcome))
	}
	if err != nil {
		return out, err
	}
	step, err := book.Take(c, outcome)
	return applyActionOutput{step.After, step.Episode, step.Number}, err
}

type reportResultInput struct {
	Skill   string `json:"skill" arg:"required"`
	Success bool   `json:"success" arg:"required"`
}

func reportResult(_ *env, c *memory.Change, book *planning.Book, in reportResultInput) (skillOutput, error) {
	s, err := book.Report(c, in.Skill, in.Success)
	if err != nil {
		return skillOutput{}, err
	}
	return skillOutput{s, s.SuccessRate()}, nil
}

type replayInput struct {
	Episode int `json:"episode" arg:"min=1"`
	Offset  int `json:"offset" arg:"min=0"`
}

type difference struct {
	Step   int    `json:"step"`
	Skill  string `json:"skill"`
	Reason string `json:"reason"`
}

type replayOutput struct {
	Episode         int                 `json:"episode"`
	FirstDifference *difference         `json:"first_difference"`
	Count           int                 `json:"count"`
	Steps           []planning.Replayed `json:"steps"`
	HasMore         bool                `json:"has_more"`
}

func (o *replayOutput) shorten() string { return shortenPage(&o.Steps, &o.Count, &o.HasMore) }

func replay(e *env, in replayInput) (out replayOutput, err error) {
	const most = 200
	err = e.readBook(func(book *planning.Book, s *memory.State) error {
		steps, err := book.Replay(s, in.Episode)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(steps, func(r planning.Replayed) bool { return r.Differs != "" }); i >= 0 {
			out.FirstDifference = &difference{steps[i].Number, steps[i].Skill, steps[i].Differs}
		}
		out.Steps, out.HasMore = page(steps, in.Offset, most)
		out.Episode, out.Count = steps[0].Episode, len(out.Steps)
		return nil
	})
	return out, err
}

type extractSkillsInput struct {
	MinTimes int `json:"min_times" doc:"How often a sequence must have worked" arg:"min=2,default=2"`
}

type extractSkillsOutput struct {
	Skills []planning.Proposal `json:"skills" doc:"The 20 that would save most steps"`
}

func extractSkills(e *env, in extractSkillsInput) (out extractSkillsOutput, err error) {
	err = e.readBook(func(book *planning.Book, s *memory.State) error {
		proposals, err := book.Extract(s, in.MinTimes)
		out.Skills, _ = page(proposals, 0, 20)
		return err
	})
	return out, err
}
