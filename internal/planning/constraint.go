package planning

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// Kind is how strict a constraint is.
type Kind string

// The kinds, from strictest to loosest.
const (
	Forbidden Kind = "forbidden"
	Gate      Kind = "gate" // each use needs the person's approval
	None      Kind = "none" // lifts a constraint
)

func (k Kind) looserThan(other Kind) bool { return k != other && (k == None || other == Forbidden) }

// Constraint is on a skill, by its name, or on the states in which all of some conditions hold.
type Constraint struct {
	Kind   Kind        `json:"kind"`
	Skill  string      `json:"skill,omitempty"`
	State  []Condition `json:"state,omitempty"`
	Reason string      `json:"reason,omitempty"`
}

func (k Constraint) String() string {
	text := "skill " + fault.Quote(k.Skill)
	if k.Skill == "" {
		text = "the state " + list(k.State)
	}
	if k.Kind == Gate {
		text += " needs approval"
	} else {
		text += " is forbidden"
	}
	if k.Reason != "" {
		text += ", because " + fault.Quote(k.Reason)
	}
	return text
}

func (k Constraint) covers(state rawjson.Object) bool {
	return k.Skill == "" && !slices.ContainsFunc(k.State, func(c Condition) bool { return !c.holdsFor(state.Get(c.Key)) })
}

// name is part of the node's id. It depends only on the skill or state that is
// constrained, so a new constraint on the same one replaces the old.
func (k Constraint) name() string {
	if k.Skill != "" {
		return "skill:" + strings.ToLower(k.Skill)
	}
	var texts []string
	for _, c := range k.State {
		c.Value = rawjson.Canonical(c.Value)
		texts = append(texts, c.String())
	}
	return "state:" + digest(strings.Join(lists.SortedSet(texts), "\n"))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// Constrain sets, changes or lifts a constraint. It asks for no approval: the
// caller must check the change with Loosened.
func (b *Book) Constrain(c *memory.Change, k Constraint) error {
	k.Skill = strings.TrimSpace(k.Skill)
	if (k.Skill == "") == (len(k.State) == 0) {
		return fault.Invalid("give either skill, or state as a list of conditions")
	}
	if err := checkRules("state", k.State); err != nil {
		return err
	}
	if _, err := unmet(k.State, b.World.State); err != nil {
		return err
	}
	id := constraintType + ":" + k.name()
	if k.Kind == None {
		if c.Node(id) == nil {
			return fault.New(fault.NotFound, "there is no such constraint to lift. get_world_state lists the constraints")
		}
		c.DeleteNode(id)
		return nil
	}
	if k.Skill != "" && b.byName[k.Skill] == nil {
		c.Warn("there is no skill %s yet; the constraint will hold once there is", fault.Quote(k.Skill))
	}
	return save(c, constraintType, k.name(), k)
}

// constraintsOn returns the constraints on any of the skills, in any letter case.
func (b *Book) constraintsOn(parts []*Skill) (found []Constraint) {
	for _, k := range b.Constraints {
		if k.Skill != "" && slices.ContainsFunc(parts, func(s *Skill) bool { return strings.EqualFold(s.Name, k.Skill) }) {
			found = append(found, k)
		}
	}
	return found
}
