package tools

import (
	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/planning"
	"loregraph/internal/rawjson"
)

func init() {
	register(planner(Tool{
		Name: "set_world_state", Title: "Set the world's state", Destructive: true, Idempotent: true,
		Description: `Replace the state that plans start from, and begin a new episode. To act, use apply_action. Example: {"state":{"cash":100,"apples":0}}`,
	}, setWorldState))
	register(plain(Tool{
		Name: "get_world_state", Title: "Get the world's state", set: planningSet,
		Description: `Read the world's state, with the skills' names and the constraints. To reach a goal from it, use plan. Example: {}`,
	}, getWorldState))
	register(planner(Tool{
		Name: "register_skill", Title: "Register a skill", Destructive: true, Idempotent: true,
		Description: `Store how to do something, for plan to use: when it can be done, and what it changes. It replaces a skill of that name, but no constraint on it. ` +
			`Example: {"name":"buy_apples","precondition":[{"key":"cash","op":"ge","value":10}],"effect":[{"key":"cash","op":"sub","value":10},{"key":"apples","op":"add","value":5}]}`,
	}, registerSkill))
	register(planner(Tool{
		Name: "set_constraint", Title: "Set a constraint", Destructive: true, Idempotent: true,
		Description: `Forbid a skill or a state, or gate it on the user's approval. Loosening or lifting one needs the user. ` +
			`Example: {"kind":"forbidden","state":[{"key":"cash","op":"lt","value":0}],"reason":"no debt"}`,
	}, setConstraint))
}

// planner is writer for a tool that works on the book of skills.
func planner[In, Out any](t Tool, handle func(*env, *memory.Change, *planning.Book, In) (Out, error)) Tool {
	t.set = planningSet
	return writer(t, func(e *env, c *memory.Change, in In) (out Out, err error) {
		book, err := planning.Open(c.Base())
		if err != nil {
			return out, err
		}
		return handle(e, c, book, in)
	})
}

// readBook shows look the book of skills, with the state that it came from.
func (e *env) readBook(look func(*planning.Book, *memory.State) error) error {
	return e.memory.Read(func(s *memory.State) error {
		book, err := planning.Open(s)
		if err != nil {
			return err
		}
		return look(book, s)
	})
}

type setWorldStateInput struct {
	State rawjson.Object `json:"state" arg:"required"`
	Merge bool           `json:"merge" doc:"Change only these keys, within the episode; null removes one"`
}

func setWorldState(_ *env, c *memory.Change, book *planning.Book, in setWorldStateInput) (planning.World, error) {
	err := book.SetState(c, in.State, in.Merge)
	return book.World, err
}

type getWorldStateOutput struct {
	planning.World
	Skills      []string              `json:"skills" doc:"get_node with the id _skill:NAME shows one"`
	Constraints []planning.Constraint `json:"constraints"`
}

// shorten keeps the state whole, and the constraints for as long as it can.
func (o *getWorldStateOutput) shorten() string {
	switch {
	case len(o.Skills) > 0:
		o.Skills = o.Skills[:shorter(len(o.Skills))]
		return `Skills were left out; search {"query": "", "type": "_skill"} pages through all.`
	case len(o.Constraints) > 0:
		o.Constraints = o.Constraints[:shorter(len(o.Constraints))]
		return `Constraints were left out, and hold all the same; search {"query": "", "type": "_constraint"} pages through all.`
	default:
		return ""
	}
}

func getWorldState(e *env, _ struct{}) (out getWorldStateOutput, err error) {
	err = e.readBook(func(book *planning.Book, _ *memory.State) error {
		out = getWorldStateOutput{book.World, each(book.Skills, func(s *planning.Skill) string { return s.Name }), book.Constraints}
		return nil
	})
	return out, err
}

type registerSkillInput struct {
	Name         string               `json:"name" arg:"required"`
	Description  string               `json:"description"`
	Precondition []planning.Condition `json:"precondition" doc:"All must hold"`
	Effect       []planning.Effect    `json:"effect" doc:"Applied in order; required unless there are steps"`
	Cost         *float64             `json:"cost" doc:"Above 0; by default 1, or the sum of the steps"`
	Steps        []string             `json:"steps" doc:"Makes a compound skill of these skills, with their effects and constraints"`
}

type skillOutput struct {
	Skill       *planning.Skill `json:"skill"`
	SuccessRate float64         `json:"success_rate"`
}

func registerSkill(_ *env, c *memory.Change, book *planning.Book, in registerSkillInput) (skillOutput, error) {
	const least, most = 1e-9, 1e12 // keeps sums of costs meaningful
	s := &planning.Skill{Name: in.Name, Description: in.Description, Precondition: in.Precondition, Effect: in.Effect, Steps: in.Steps}
	if in.Cost != nil {
		if s.Cost = *in.Cost; s.Cost < least || s.Cost > most {
			return skillOutput{}, fault.Invalid("cost must be positive, from %g to %g; got %v. Leave it out for 1", least, most, s.Cost)
		}
	}
	err := book.Register(c, s)
	return skillOutput{s, s.SuccessRate()}, err
}

type setConstraintInput struct {
	Kind   planning.Kind        `json:"kind" doc:"none lifts it" arg:"required,enum=forbidden|gate|none"`
	Skill  string               `json:"skill"`
	State  []planning.Condition `json:"state" doc:"The states in which all of these hold"`
	Reason string               `json:"reason"`
}

type setConstraintOutput struct {
	Constraint planning.Constraint `json:"constraint"`
}

func setConstraint(_ *env, c *memory.Change, book *planning.Book, in setConstraintInput) (setConstraintOutput, error) {
	k := planning.Constraint(in)
	return setConstraintOutput{k}, book.Constrain(c, k)
}
