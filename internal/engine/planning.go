package engine

import (
	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/planning"
	"loregraph/internal/rawjson"
)

// The operations that describe the world to plan in.
var (
	SetWorldState = planningWrite("set_world_state", (*call).setWorldState)
	GetWorldState = planningRead("get_world_state", (*call).getWorldState)
	RegisterSkill = planningWrite("register_skill", (*call).registerSkill)
	SetConstraint = planningWrite("set_constraint", (*call).setConstraint)
)

// planningWrite is writing for an operation on the book of skills.
func planningWrite[Request, Reply any](name string, build func(*call, *memory.Change, *planning.Book, Request) (Reply, error)) *Operation[Request, Reply] {
	return writing(Traits{Name: name, Planning: true}, func(c *call, change *memory.Change, req Request) (reply Reply, err error) {
		book, err := planning.Open(change.Base())
		if err != nil {
			return reply, err
		}
		return build(c, change, book, req)
	})
}

// planningRead declares an operation that reads the book of skills, with the state that it came from.
func planningRead[Request, Reply any](name string, look func(*call, *memory.State, *planning.Book, Request) (Reply, error)) *Operation[Request, Reply] {
	return operation(Traits{Name: name}, func(c *call, req Request) (reply Reply, err error) {
		err = c.memory.Read(func(s *memory.State) error {
			book, err := planning.Open(s)
			if err == nil {
				reply, err = look(c, s, book, req)
			}
			return err
		})
		return reply, err
	})
}

// SetWorldStateRequest begins a new episode, unless Merge is set.
type SetWorldStateRequest struct {
	State rawjson.Object `json:"state" arg:"required"`
	Merge bool           `json:"merge" doc:"Change only these keys, within the episode; null removes one"`
}

func (c *call) setWorldState(change *memory.Change, book *planning.Book, req SetWorldStateRequest) (planning.World, error) {
	err := book.SetState(change, req.State, req.Merge)
	return book.World, err
}

// WorldReply is all that a plan starts from.
type WorldReply struct {
	planning.World
	Skills      []string              `json:"skills" doc:"get_node with the id _skill:NAME shows one"`
	Constraints []planning.Constraint `json:"constraints"`
}

// Shorten keeps the state whole, and the constraints for as long as it can.
func (r *WorldReply) Shorten() string {
	switch {
	case len(r.Skills) > 0:
		r.Skills = dropTail(r.Skills)
		return `Skills were left out; search {"query": "", "type": "_skill"} pages through all.`
	case len(r.Constraints) > 0:
		r.Constraints = dropTail(r.Constraints)
		return `Constraints were left out, and hold all the same; search {"query": "", "type": "_constraint"} pages through all.`
	default:
		return ""
	}
}

func (c *call) getWorldState(_ *memory.State, book *planning.Book, _ None) (WorldReply, error) {
	return WorldReply{book.World, each(book.Skills, func(s *planning.Skill) string { return s.Name }), book.Constraints}, nil
}

// RegisterSkillRequest has either Effect or Steps.
type RegisterSkillRequest struct {
	Name         string               `json:"name" arg:"required"`
	Description  string               `json:"description"`
	Precondition []planning.Condition `json:"precondition" doc:"All must hold"`
	Effect       []planning.Effect    `json:"effect" doc:"Applied in order; required unless there are steps"`
	Cost         *float64             `json:"cost" doc:"Above 0; by default 1, or the sum of the steps"`
	Steps        []string             `json:"steps" doc:"Makes a compound skill of these skills, with their effects and constraints"`
}

// SkillReply shows a skill as it is stored.
type SkillReply struct {
	Skill       *planning.Skill `json:"skill"`
	SuccessRate float64         `json:"success_rate"`
}

func (c *call) registerSkill(change *memory.Change, book *planning.Book, req RegisterSkillRequest) (SkillReply, error) {
	const least, most = 1e-9, 1e12 // keeps sums of costs meaningful
	s := &planning.Skill{Name: req.Name, Description: req.Description, Precondition: req.Precondition, Effect: req.Effect, Steps: req.Steps}
	if req.Cost != nil {
		s.Cost = *req.Cost
		if s.Cost < least || s.Cost > most {
			return SkillReply{}, fault.Invalid("cost must be positive, from %g to %g; got %v. Leave it out for 1", least, most, s.Cost)
		}
	}
	err := book.Register(change, s)
	return SkillReply{s, s.SuccessRate()}, err
}

// SetConstraintRequest constrains a skill, or some states.
type SetConstraintRequest struct {
	Kind   planning.Kind        `json:"kind" doc:"none lifts it" arg:"required,enum=forbidden|gate|none"`
	Skill  string               `json:"skill"`
	State  []planning.Condition `json:"state" doc:"The states in which all of these hold"`
	Reason string               `json:"reason"`
}

// SetConstraintReply repeats the constraint.
type SetConstraintReply struct {
	Constraint planning.Constraint `json:"constraint"`
}

func (c *call) setConstraint(change *memory.Change, book *planning.Book, req SetConstraintRequest) (SetConstraintReply, error) {
	constraint := planning.Constraint(req)
	return SetConstraintReply{constraint}, book.Constrain(change, constraint)
}
