package planning

import (
	"cmp"
	"strings"

	"loregraph/internal/graph"
)

// Title returns what a person would call a node that this package Owns.
func Title(n *graph.Node) string {
	skill := strings.ReplaceAll(n.Text("skill"), "_", " ")
	switch {
	case n.Type == worldType:
		return "The state of the world, for planning"
	case n.Type == skillType:
		return "Skill: " + strings.ReplaceAll(n.Name(), "_", " ")
	case n.Type == stepType:
		return "Step " + n.Text("step") + " of run " + n.Text("episode") + ": " + skill
	case n.Type == constraintType && Kind(n.Text("kind")) == Gate:
		return "Needs approval: " + cmp.Or(skill, "a state of the world")
	case n.Type == constraintType:
		return "Forbidden: " + cmp.Or(skill, "a state of the world")
	}
	return cmp.Or(n.Name(), n.ID)
}
