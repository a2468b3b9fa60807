// Package tools lists what an agent can call. A tool is an operation of the
// engine with the words that describe it to a model: when to use it, when to use
// another, and an example. MCP, REST, `loregraph call` and the manual all derive from this list.
package tools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/toolkit"
)

// All lists every tool.
var All = []*toolkit.Tool{
	Remember, AddNode, UpdateNode, DeleteNode, MergeNodes, AddEdge, UpdateEdge, DeleteEdge, Batch, IngestDocument,
	Bootstrap, SetContext, Search, Recall, Ask, Related,
	GetNode, ListEdges, Query, Traverse, FindPath, Timeline, Overview,
	GetSchema, ApplySchema, History, Undo, Dreaming, Dismiss, Checkup, Upkeep,
	SetWorldState, GetWorldState, RegisterSkill, SetConstraint, Plan, ApplyAction, ReportResult, Replay, ExtractSkills,
	CreateEntities, CreateRelations, AddObservations, DeleteEntities, DeleteObservations, DeleteRelations, ReadGraph, SearchNodes, OpenNodes,
	ListMemories, OpenPage,
}

// Find returns the tool of a name, or nil.
func Find(name string) *toolkit.Tool {
	for _, t := range All {
		if t.Name == name {
			return t
		}
	}
	return nil
}

// toolsets says which tools each name for --tools stands for.
var toolsets = map[string]func(*toolkit.Tool) bool{
	"core":        in(toolkit.Core),
	"default":     in(toolkit.Core, toolkit.Default),
	"maintenance": in(toolkit.Core, toolkit.Default, toolkit.Maintenance),
	"documents":   in(toolkit.Documents),
	"planning":    in(toolkit.Planning),
	"compat":      in(toolkit.Compat),
	"readonly": func(t *toolkit.Tool) bool {
		return !t.Writes && in(toolkit.Core, toolkit.Default, toolkit.Maintenance, toolkit.Documents)(t)
	},
	"all": func(t *toolkit.Tool) bool { return t.Set != toolkit.Compat },
}

func in(sets ...toolkit.Set) func(*toolkit.Tool) bool {
	return func(t *toolkit.Tool) bool { return slices.Contains(sets, t.Set) }
}

// Sets returns the names that Select takes.
func Sets() []string { return slices.Sorted(maps.Keys(toolsets)) }

// Select returns the tools of the named sets, by name.
func Select(sets ...string) ([]*toolkit.Tool, error) {
	var chosen []*toolkit.Tool
	for _, name := range sets {
		holds := toolsets[strings.ToLower(strings.TrimSpace(name))]
		if holds == nil {
			return nil, fault.Invalid("there is no toolset %s.%s The sets are %s", fault.Quote(name), fault.SuggestClose(name, Sets()), strings.Join(Sets(), ", "))
		}
		for _, t := range All {
			if holds(t) {
				chosen = append(chosen, t)
			}
		}
	}
	slices.SortFunc(chosen, func(a, b *toolkit.Tool) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(chosen), nil
}

// Unknown is the error for a name that is none of the tools offered.
func Unknown(name string, offered []*toolkit.Tool) error {
	t := Find(name)
	if t != nil && t.NeedsBrowser {
		return fault.Invalid("the tool %s is offered only on stdio, in the set %q. A person can run `loregraph ui` instead", name, t.Set)
	}
	if t != nil {
		return fault.Invalid("the tool %s is not offered here. Start the server with --tools and the set %q to have it", name, t.Set)
	}
	names := make([]string, len(offered))
	for i, t := range offered {
		names[i] = t.Name
	}
	return fault.Invalid("there is no tool %s.%s", fault.Quote(name), cmp.Or(fault.SuggestClose(name, names), " The tools are "+strings.Join(names, ", ")))
}
