package engine

import (
	"cmp"
	"maps"
	"slices"

	"loregraph/internal/display"
	"loregraph/internal/graph"
	"loregraph/internal/project"
	"loregraph/internal/search"
	"loregraph/internal/wording"
)

// The operations that tell what the filters of Browse can offer.
var (
	FilterChoices = reading(Traits{Name: "filter_choices", Operator: true}, (*call).filterChoices)
	Projects      = reading(Traits{Name: "projects", Operator: true}, (*call).projects)
)

// FilterChoicesRequest names the classes of a list.
type FilterChoicesRequest struct {
	Classes []display.Class `json:"classes" doc:"By default facts, things, notes and chats"`
	Times
}

// FilterChoicesReply has the values that nodes of the classes have, also those that have ended. Each list is sorted.
type FilterChoicesReply struct {
	Kinds   []string `json:"kinds"`
	Types   []string `json:"types" doc:"Of things"`
	Clients []string `json:"clients"`
	Total   int      `json:"total" doc:"How many nodes the classes have"`
}

func (c *call) filterChoices(v view, req FilterChoicesRequest) (reply FilterChoicesReply, err error) {
	filter, err := v.newFilter(BrowseRequest{Classes: req.Classes, Status: "all"})
	if err != nil {
		return reply, err
	}
	kinds, types, clients := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for n := range filter.candidates {
		if !filter.keeps(n) {
			continue
		}
		reply.Total++
		kinds[kindOf(n)], clients[v.clientOf(n)] = true, true
		if display.ClassOf(n) == display.ThingClass {
			types[n.Type] = true
		}
	}
	sorted := func(set map[string]bool) []string {
		delete(set, "")
		return orEmpty(slices.SortedFunc(maps.Keys(set), func(a, b string) int {
			return cmp.Or(compareNames(wording.Name(a), wording.Name(b)), cmp.Compare(a, b))
		}))
	}
	reply.Kinds, reply.Types, reply.Clients = sorted(kinds), sorted(types), sorted(clients)
	return reply, nil
}

// ProjectsReply lists the projects by name.
type ProjectsReply struct {
	Projects []display.Ref `json:"projects" doc:"Namesakes have what tells them apart after their name"`
}

func (c *call) projects(v view, _ Times) (ProjectsReply, error) {
	all := project.All(v.state)
	uses := map[string]int{}
	for _, n := range all {
		uses[display.NameOf(n)]++
	}
	refs := each(all, func(n *graph.Node) display.Ref {
		ref := display.RefOf(n)
		if uses[ref.Name] > 1 {
			ref.Name += " (" + display.FirstWords(cmp.Or(n.Text("remote"), n.Text("path"), v.summaryOfThing(n), "added "+n.CreatedAt.Day(v.zone)), display.LongestName) + ")"
		}
		return ref
	})
	slices.SortStableFunc(refs, func(a, b display.Ref) int { return compareNames(a.Name, b.Name) })
	return ProjectsReply{refs}, nil
}

func compareNames(a, b string) int { return cmp.Compare(search.Fold(a), search.Fold(b)) }
