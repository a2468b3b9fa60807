package memory

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/schema"
)

// Report is the outcome of Check.
type Report struct {
	Nodes, Edges int
	// Facts and their FactEdges to subjects are among those.
	Facts, FactEdges int
	Changes          int64
	// Problems mean that the memory is not what Loregraph wrote.
	Problems []string
	// Notes are oddities of the content, which is the user's to judge.
	Notes []string
}

// Check reads the whole file, and tests that the tables, the journal, the
// schema and the state in RAM all agree. Writes wait meanwhile.
//
// With accept, rows that another program has edited are first entered in the
// journal as they are now.
func (m *Memory) Check(ctx context.Context, who caller.Caller, accept bool) (*Report, error) {
	m.lock()
	defer m.unlock()
	who.RequestID = ""
	if err := m.prepare(ctx, who); err != nil {
		return nil, err
	}
	file, err := m.store.Load(ctx)
	if err == nil && file.PurgePending {
		if err := m.reload(ctx); err != nil { // opening the file finishes the purge
			return nil, err
		}
		file, err = m.store.Load(ctx)
	}
	if err != nil {
		return nil, err
	}
	r := &Report{Nodes: len(file.Nodes), Edges: len(file.Edges), Changes: file.Seq}
	if file.PurgePending {
		r.problem("a purge is unfinished, so the file may still hold the erased bytes. Free as much space as the file takes, and run %s again", m.loc.Command("check"))
	}
	journal := journalReplay{report: r, items: itemsOf(nil, nil)}
	if err := m.store.Changes(ctx, 0, file.Seq, journal.add); err != nil {
		return nil, err
	}
	stored := itemsOf(file.Nodes, file.Edges)
	outside := journal.changesTo(stored)
	if accept && outside.Len() > 0 {
		if err := m.accept(ctx, who, outside); err != nil {
			return nil, err
		}
		r.Notes = append(r.Notes, fmt.Sprintf("%d rows edited by another program are now change %d", outside.Len(), m.state.Seq))
		r.Changes, file.Seq = m.state.Seq, m.state.Seq
		outside = graph.Delta{}
	}
	r.differ(outside, "differs from the journal. If another program edited it on purpose, run "+m.loc.Command("check --accept")+"; if not, restore a backup")
	g := m.state.Graph
	r.Facts, r.FactEdges = g.NodeTypes()[graph.Fact], g.FactLinks()
	r.differ(stored.changesTo(m.state.items()), "differs between the file and the running process. Restart the clients that use this memory")
	if journal.schema != file.Schema {
		r.problem("the stored schema is not the one that the journal ends with. Restore a backup")
	}
	if parsed, err := schema.Parse(file.Schema); err != nil || parsed.YAML() != m.state.Schema.YAML() || file.Seq != m.state.Seq {
		r.problem("the file's schema or last change is not the running process's. Restart the clients that use this memory")
	}
	m.noteOddities(r)
	return r, nil
}

const acceptOp = "accept"

// accept journals the rows that another program has edited.
func (m *Memory) accept(ctx context.Context, who caller.Caller, outside graph.Delta) error {
	record := &datastore.Record{Header: m.headerAfter(m.state.Seq, who, acceptOp), Delta: outside, JournalOnly: true}
	if err := m.commit(ctx, m.state.Schema, record); err != nil {
		return err
	}
	return m.reload(ctx)
}

// journalReplay rebuilds the graph from the journal alone.
type journalReplay struct {
	report *Report
	next   int64
	items
	schema string
}

func (r *journalReplay) add(c *datastore.Record) error {
	if c.Seq != r.next && c.Op != RestoreOp { // a restore passes over the numbers of what it replaced
		r.report.problem("the journal lacks changes %d to %d. Restore a backup", r.next, c.Seq-1)
	}
	r.next = c.Seq + 1
	follows := advance(r.nodes, c.Nodes, graph.NodeID)
	follows = advance(r.edges, c.Edges, graph.EdgeID) && follows
	if c.SchemaAfter != "" {
		r.schema = c.SchemaAfter
	}
	// An edit by another program shows up as a break before the next change to that row.
	if !follows {
		r.report.Notes = append(r.report.Notes, fmt.Sprintf("change %d began from a row that another program had edited", c.Seq))
	}
	return nil
}

// advance applies the pairs, and reports whether each began where its item stood.
func advance[T graph.Node | graph.Edge](items map[string]*T, pairs []graph.Pair[T], idOf func(*T) string) bool {
	follows := true
	for _, p := range pairs {
		id := idOf(p.Latest())
		follows = follows && same(items[id], p.Before)
		items[id] = p.After
		if p.After == nil {
			delete(items, id)
		}
	}
	return follows
}

// items holds a graph's nodes and edges by id, for comparing.
type items struct {
	nodes map[string]*graph.Node
	edges map[string]*graph.Edge
}

func itemsOf(nodes []*graph.Node, edges []*graph.Edge) items {
	return items{byID(nodes, graph.NodeID), byID(edges, graph.EdgeID)}
}

func (s *State) items() items { return itemsOf(s.Graph.SortedNodes(), s.Graph.SortedEdges()) }

// changesTo returns what would make these items equal to the others.
func (it items) changesTo(other items) graph.Delta {
	return graph.Delta{Nodes: differences(it.nodes, other.nodes), Edges: differences(it.edges, other.edges)}
}

func differences[T graph.Node | graph.Edge](from, to map[string]*T) []graph.Pair[T] {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(from)), maps.Keys(to))
	ids = slices.DeleteFunc(ids, func(id string) bool { return same(from[id], to[id]) })
	return lists.Map(lists.SortedSet(ids), func(id string) graph.Pair[T] { return graph.Pair[T]{Before: from[id], After: to[id]} })
}

func byID[T graph.Node | graph.Edge](items []*T, idOf func(*T) string) map[string]*T {
	index := make(map[string]*T, len(items))
	for _, item := range items {
		index[idOf(item)] = item
	}
	return index
}

func (r *Report) problem(format string, args ...any) {
	r.Problems = append(r.Problems, fmt.Sprintf(format, args...))
}

// differ reports a problem for the first node and the first edge of the delta.
func (r *Report) differ(d graph.Delta, how string) {
	if len(d.Nodes) > 0 {
		r.problem("node %s%s %s", fault.Quote(d.Nodes[0].Latest().ID), andMore(len(d.Nodes)), how)
	}
	if len(d.Edges) > 0 {
		r.problem("edge %s%s %s", fault.Quote(d.Edges[0].Latest().ID), andMore(len(d.Edges)), how)
	}
}

func andMore(count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", count-1)
}

// noteOddities notes the items that do not fit the schema, loose edges, and a faulty schema file.
func (m *Memory) noteOddities(r *Report) {
	c := m.newChange(nil)
	for _, kind := range []schema.Kind{schema.Node, schema.Edge} {
		var misfits, dangling []string
		for row := range c.Rows(kind) {
			if len(m.state.Schema.Check(kind, row)) > 0 {
				misfits = append(misfits, row.ID)
			}
			if kind == schema.Edge && (row.SourceType == "" || row.TargetType == "") {
				dangling = append(dangling, row.ID)
			}
		}
		if len(misfits) > 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("%s %s%s does not fit the schema", kind, fault.Quote(slices.Min(misfits)), andMore(len(misfits))))
		}
		if len(dangling) > 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("edge %s%s has an end that does not exist", fault.Quote(slices.Min(dangling)), andMore(len(dangling))))
		}
	}
	if _, warning := m.SchemaFile(); warning != "" {
		r.Notes = append(r.Notes, warning)
	}
}
