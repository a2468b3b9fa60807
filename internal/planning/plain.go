package planning

import (
	"fmt"
	"strings"

	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// This file words requests for a person who does not know the tools.

// plainRules has a key and a value put in.
var plainRules = map[Op]string{
	Eq: "%s is %s", Ne: "%s is not %s", Gt: "%s is above %s", Ge: "%s is at least %s", Lt: "%s is below %s", Le: "%s is at most %s",
	Set: "%s becomes %s", Add: "%s goes up by %s", Sub: "%s goes down by %s",
}

func (c Condition) plain() string {
	key, value := wording.Name(c.Key), string(c.Value)
	if c.Value.Kind() == rawjson.KindString {
		value = "“" + c.Value.Text() + "”"
	}
	switch {
	case c.Op == Delete:
		return key + " is removed"
	case c.Op == Exists && c.Value == "false":
		return key + " is not set"
	case c.Op == Exists:
		return key + " is set"
	}
	return fmt.Sprintf(plainRules[c.Op], key, value)
}

func (k Constraint) plain() string {
	text := wording.QuotedName(k.Skill)
	if k.Skill == "" {
		text = "any action after which " + strings.Join(lists.Map(k.State, Condition.plain), " and ")
	}
	if k.Kind == Gate {
		text += " needs your approval"
	} else {
		text += " is forbidden"
	}
	if k.Reason != "" {
		text += " (“" + k.Reason + "”)"
	}
	return text
}

func actionDetails(o Outcome) (details []string) {
	skill := o.parts[0]
	if skill.Description != "" {
		details = append(details, "The agent describes it as “"+skill.Description+"”.")
	}
	if len(skill.Steps) > 0 {
		details = append(details, "Its steps: "+strings.Join(lists.Map(skill.Steps, wording.QuotedName), ", ")+".")
	}
	if effects := effectsOf(o.parts); len(effects) > 0 {
		changes := lists.Map(effects, func(e Effect) string { return Condition(e).plain() })
		details = append(details, "What it changes: "+strings.Join(changes, "; ")+".")
	}
	for _, gate := range o.Gates {
		details = append(details, "The rule: "+gate.plain()+".")
	}
	return lists.Unique(details)
}

func looseningDetails(c *memory.Change, loosened []Constraint) (details []string) {
	for _, k := range loosened {
		id := constraintType + ":" + k.name()
		after := "The rule would be gone."
		var next Constraint
		switch n := c.Node(id); {
		case n == nil:
		case versionOf(n) == versionOf(c.Base().Graph.Node(id)):
			after = "An action that has this as a step would lose the step, and so be free of the rule."
		case decode(n, &next) == nil:
			after = "It would become: " + next.plain() + "."
		}
		details = append(details, "The rule: "+k.plain()+". "+after)
	}
	return lists.Unique(details)
}
