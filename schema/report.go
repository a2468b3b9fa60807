package schema

import (
	"fmt"

	"loregraph/internal/fault"
)

// Rename is a type whose rows go to another name, by a rename or a merge.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Report names the types that a plan touches. Its lists are never nil, and
// its totals count the declared types afterwards.
type Report struct {
	AddedNodes   []string `json:"added_nodes"`
	UpdatedNodes []string `json:"updated_nodes"`
	RemovedNodes []string `json:"removed_nodes"`
	AddedEdges   []string `json:"added_edges"`
	UpdatedEdges []string `json:"updated_edges"`
	RemovedEdges []string `json:"removed_edges"`
	RenamedNodes []Rename `json:"renamed_nodes"`
	RenamedEdges []Rename `json:"renamed_edges"`
	TotalNodes   int      `json:"total_nodes"`
	TotalEdges   int      `json:"total_edges"`
	MigratedRows int      `json:"migrated_rows"`
}

func emptyReport() Report {
	return Report{
		AddedNodes: []string{}, UpdatedNodes: []string{}, RemovedNodes: []string{}, RenamedNodes: []Rename{},
		AddedEdges: []string{}, UpdatedEdges: []string{}, RemovedEdges: []string{}, RenamedEdges: []Rename{},
	}
}

// reportLists points at the half of a Report that is about one kind.
type reportLists struct {
	added, updated, removed *[]string
	renamed                 *[]Rename
}

func (r *Report) lists(kind Kind) reportLists {
	if kind == Edge {
		return reportLists{&r.AddedEdges, &r.UpdatedEdges, &r.RemovedEdges, &r.RenamedEdges}
	}
	return reportLists{&r.AddedNodes, &r.UpdatedNodes, &r.RemovedNodes, &r.RenamedNodes}
}

// compare fills in the report, and warns of a new type that respells an old one.
func (p *planner) compare() {
	p.Report.TotalNodes, p.Report.TotalEdges = len(p.Next.nodes.types), len(p.Next.edges.types)
	for _, kind := range kinds {
		report := p.Report.lists(kind)
		earlier := map[string]*Type{}
		for _, t := range p.old.section(kind).types {
			name := p.newName(kind, t.Name)
			if p.Next.Type(kind, name) == nil {
				*report.removed = append(*report.removed, t.Name)
			} else if earlier[name] == nil || name == t.Name {
				earlier[name] = t
			}
		}
		for _, t := range p.Next.section(kind).types {
			if was := earlier[t.Name]; was != nil {
				if was.definition(kind) != t.definition(kind) {
					*report.updated = append(*report.updated, t.Name)
				}
				continue
			}
			*report.added = append(*report.added, t.Name)
			if twin, ok := p.old.Resolve(kind, t.Name); ok && p.Next.Type(kind, twin) != nil {
				p.Warnings = append(p.Warnings, fmt.Sprintf("the new %s type %s looks like %s. If they are one type, join them with merge_%s",
					kind, fault.Quote(t.Name), fault.Quote(twin), kind))
			}
		}
	}
}
