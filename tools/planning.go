package tools

import (
	"loregraph/internal/engine"
	"loregraph/internal/toolkit"
)

// The tools for planning with skills and constraints.
var (
	SetWorldState = toolkit.New(engine.SetWorldState, toolkit.Spec{
		Title: "Set the world's state", Set: toolkit.Planning, Destructive: true, Idempotent: true,
		Description: `Replace the state that plans start from, and begin a new episode. To act, use apply_action. Example: {"state":{"cash":100,"apples":0}}`,
	})

	GetWorldState = toolkit.New(engine.GetWorldState, toolkit.Spec{
		Title: "Get the world's state", Set: toolkit.Planning,
		Description: `Read the world's state, with the skills' names and the constraints. To reach a goal from it, use plan. Example: {}`,
	})

	RegisterSkill = toolkit.New(engine.RegisterSkill, toolkit.Spec{
		Title: "Register a skill", Set: toolkit.Planning, Destructive: true, Idempotent: true,
		Description: `Store how to do something, for plan to use: when it can be done, and what it changes. It replaces a skill of that name, but no constraint on it. ` +
			`Example: {"name":"buy_apples","precondition":[{"key":"cash","op":"ge","value":10}],"effect":[{"key":"cash","op":"sub","value":10},{"key":"apples","op":"add","value":5}]}`,
	})

	SetConstraint = toolkit.New(engine.SetConstraint, toolkit.Spec{
		Title: "Set a constraint", Set: toolkit.Planning, Destructive: true, Idempotent: true,
		Description: `Forbid a skill or a state, or gate it on the user's approval. Loosening or lifting one needs the user. ` +
			`Example: {"kind":"forbidden","state":[{"key":"cash","op":"lt","value":0}],"reason":"no debt"}`,
	})

	Plan = toolkit.New(engine.Plan, toolkit.Spec{
		Title: "Plan a way to a goal", Set: toolkit.Planning,
		Description: `Find the cheapest allowed sequence of skills from the world's state to a goal. It changes nothing: carry out each step with apply_action. ` +
			`Example: {"goal":[{"key":"cash","op":"ge","value":120}]}`,
	})

	ApplyAction = toolkit.New(engine.ApplyAction, toolkit.Spec{
		Title: "Apply a skill", Set: toolkit.Planning, Destructive: true,
		Description: `Call this before you carry out a skill. It checks preconditions and constraints, then changes the world's state. If it refuses, do not act. ` +
			`Example: {"skill":"buy_apples"}`,
	})

	ReportResult = toolkit.New(engine.ReportResult, toolkit.Spec{
		Title: "Report how a skill went", Set: toolkit.Planning,
		Description: `Say whether a skill worked; later plans avoid those that fail. After a failure, correct the state with set_world_state. ` +
			`Example: {"skill":"buy_apples","success":false}`,
	})

	Replay = toolkit.New(engine.Replay, toolkit.Spec{
		Title: "Replay an episode", Set: toolkit.Planning,
		Description: `Go through an episode's actions with today's skills and constraints, and find the first that differs. By default the latest. For the present state, use get_world_state. Example: {"episode":2}`,
	})

	ExtractSkills = toolkit.New(engine.ExtractSkills, toolkit.Spec{
		Title: "Propose compound skills", Set: toolkit.Planning,
		Description: `Propose sequences of actions that have worked repeatedly as compound skills. To keep one, call register_skill with its name and steps. Example: {}`,
	})
)
