// Package tools is the one inventory of what Loregraph can be asked to do.
// MCP, the command line and the manual all derive from it.
package tools

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// set is the smallest toolset that holds a tool.
type set string

const (
	coreSet        set = "core"
	defaultSet     set = "default"
	maintenanceSet set = "maintenance"
	documentsSet   set = "documents"
	planningSet    set = "planning"
	// compatSet holds the tools of @modelcontextprotocol/server-memory, which answer as it does.
	compatSet set = "compat"
	// operatorSet holds what only commands may do, such as a restore. No client can list it.
	operatorSet set = "operator"
)

// Tool is one thing that a caller can ask for.
type Tool struct {
	Name, Title, Description string

	Writes      bool // it changes the memory
	Destructive bool // it may overwrite or remove, not only add
	Idempotent  bool
	// Local says that it needs no open memory, so any process can run it.
	Local bool
	// WaitsOnModel says that every call waits on a model, with no progress to report.
	WaitsOnModel bool
	// Resumes says that a call which was stopped keeps what a model had extracted, and goes on from there when repeated.
	Resumes bool

	set           set
	input, output reflect.Type
	run           func(*env, rawjson.Value) (string, error)
	// step runs the tool as one operation of a batch, if it may be one.
	step func(*env, *memory.Change, rawjson.Value) (stepResult, error)
	// reachesModels marks a tool of operatorSet whose reply a model may read all the same.
	reachesModels bool
	// onlyDeletes says that its arguments are matched against what is stored, and are never stored themselves.
	onlyDeletes bool
	// textMember names the member of a compat reply that is its text; with none, the whole is.
	textMember string
}

// SharesCommits reports whether calls of the tool can be stored in one commit.
// What can be a step of a batch can follow other writes in the same way.
func (t *Tool) SharesCommits() bool { return t != nil && t.step != nil }

// MayAsk reports whether a call of the tool may need a person's approval.
func (t *Tool) MayAsk() bool { return t != nil && (t.set == planningSet || t.Name == "undo") }

// CanRehearse reports whether a throw-away memory answers the tool as a new one
// would. That is not so where the reply names the memory's files.
func (t *Tool) CanRehearse() bool {
	return t.set != operatorSet && t.Name != "get_schema" || t.Name == "import" || t.Name == "restore"
}

var inventory = map[string]*Tool{}

func register(t Tool) { inventory[t.Name] = &t }

// Find returns the tool of a name, or nil.
func Find(name string) *Tool { return inventory[name] }

// toolsets says which tools each name of a set stands for.
var toolsets = map[string]func(*Tool) bool{
	"core":        in(coreSet),
	"default":     in(coreSet, defaultSet),
	"maintenance": in(coreSet, defaultSet, maintenanceSet),
	"documents":   in(documentsSet),
	"planning":    in(planningSet),
	"compat":      in(compatSet),
	"readonly": func(t *Tool) bool {
		return !t.Writes && in(coreSet, defaultSet, maintenanceSet, documentsSet)(t)
	},
	"all": func(t *Tool) bool { return t.set != operatorSet && t.set != compatSet },
}

func in(sets ...set) func(*Tool) bool {
	return func(t *Tool) bool { return slices.Contains(sets, t.set) }
}

// Sets returns the names that Select takes.
func Sets() []string { return slices.Sorted(maps.Keys(toolsets)) }

// Select returns the tools of the named sets, by name.
func Select(sets ...string) ([]*Tool, error) {
	chosen := map[*Tool]bool{}
	for _, name := range sets {
		holds := toolsets[strings.ToLower(strings.TrimSpace(name))]
		if holds == nil {
			return nil, fault.Invalid("there is no toolset %s.%s The sets are %s", fault.Quote(name), fault.SuggestClose(name, Sets()), strings.Join(Sets(), ", "))
		}
		for _, t := range inventory {
			if holds(t) {
				chosen[t] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(chosen), func(a, b *Tool) int { return cmp.Compare(a.Name, b.Name) }), nil
}

// Unknown is the error for a name that is none of the tools offered.
func Unknown(name string, offered []*Tool) error {
	if t := Find(name); t != nil && t.set != operatorSet {
		return fault.Invalid("the tool %s is not offered here. Start the server with --tools and the set %q to have it", name, t.set)
	}
	names := make([]string, len(offered))
	for i, t := range offered {
		names[i] = t.Name
	}
	return fault.Invalid("there is no tool %s.%s", fault.Quote(name), cmp.Or(fault.SuggestClose(name, names), " The tools are "+strings.Join(names, ", ")))
}
