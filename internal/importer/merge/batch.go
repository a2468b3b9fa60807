// Package merge writes imported nodes and edges into a memory. What the memory
// holds is never overwritten, and what differs from it is kept beside it.
package merge

import (
	"context"
	"path/filepath"

	"loregraph/datastore/format1"
	"loregraph/internal/chat"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
	"loregraph/schema"
)

// Batch is what a reader found.
type Batch struct {
	// Schema is that of the memory which the items come from, if it is known.
	Schema *schema.Schema
	Nodes  []Node
	Edges  []Edge
	// Foreign says that another program wrote the items, even those that are Verbatim.
	Foreign bool
	// Format is that of the Verbatim items, or 0 if the file does not say.
	Format int
}

// Origin says where an item was read, and how far to trust its form.
type Origin struct {
	File, Where string
	// Sheet is the name of the table, in a file that has several.
	Sheet string
	// Context is a label for the facts that come with a node.
	Context string
	// Verbatim marks a row of another memory, whose type and ends stay as they are.
	Verbatim bool
	// ByHand marks input that people type, where "ana" may well mean "Ana".
	ByHand bool
	// Cells holds the text of properties whose kind the reader had to guess.
	Cells rawjson.Object
	// InUTC, if set, is the item's validity with its dates read in UTC. Unlike the validity
	// itself, it is the same in whichever zone the file is imported, so it recognises a repeat.
	InUTC graph.Validity
	// Old is set if release 0.1.0 read the row otherwise.
	Old *OldReading
}

// Node is a node to import. With no Type, it takes one from the file's name.
type Node struct {
	graph.Node
	Origin
	// Named says that ID is the thing's name, so a node with that id is the same thing.
	Named bool
	// Key is a value beside its name by which edges may call it.
	Key string
	// Observations are the properties of facts about it, each with a text.
	Observations []rawjson.Object
}

// Edge is an edge to import. It need not have an id.
type Edge struct {
	graph.Edge
	Origin
}

// writer applies one batch.
type writer struct {
	*Batch
	c      *memory.Change
	report *importer.Report
	// types leads from a type as written to the type to store.
	types map[spelling]string
	// moved leads from an id in the batch to the one that its node was given.
	moved            map[string]string
	nodeIDs, edgeIDs map[string]bool
	ambiguous        map[string]bool            // the ids that several tables use for different nodes
	bothWays         map[string]bool            // for each type of edge, whether all its rows are undirected
	facts            map[string]map[string]bool // subject → the texts stored before the import
	edges            map[edgeKey]bool
	// copies are the items of the batch that are left out, because the memory makes its own.
	copies map[succession.Ref]bool
	// twins leads from the id of a project in the batch to that of ours with the same remote.
	twins map[string]string
	chats chatPairs
}

// write stores the batch in a change.
func (b *Batch) write(ctx context.Context, job *importer.Job, c *memory.Change) error {
	w := &writer{
		Batch: b, c: c, report: job.Report, types: map[spelling]string{}, moved: map[string]string{},
		nodeIDs: map[string]bool{}, edgeIDs: map[string]bool{}, facts: map[string]map[string]bool{},
		ambiguous: map[string]bool{}, bothWays: map[string]bool{},
	}
	exact := w.isExactCopy()
	finish, err := w.takeSchema()
	if err != nil {
		return err
	}
	w.separateNumberedTables()
	w.declareTypes()
	for _, n := range b.Nodes {
		w.nodeIDs[n.ID] = true
	}
	for _, e := range b.Edges {
		w.edgeIDs[e.ID] = true
	}
	if !exact {
		w.findCopies()
		w.findTwins()
	}
	purged, err := chat.ReadPurged(ctx, job.Memory, c)
	if err != nil {
		return err
	}
	w.pairChats(purged)
	total := len(b.Nodes) + len(b.Edges)
	for i := 0; i < total && ctx.Err() == nil; i++ {
		if i < len(b.Nodes) {
			w.skip(b.Nodes[i].Origin, w.correctAndWrite(b.Nodes[i]))
		} else {
			e := b.Edges[i-len(b.Nodes)]
			w.skip(e.Origin, w.edge(e))
		}
		if i == len(b.Nodes)-1 {
			w.fillPlaceholders()
		}
		if w.report.Nodes > 0 {
			if err := job.FoundSomething(); err != nil {
				return err
			}
		}
		job.Progress("Merging", i+1, total)
	}
	finish()
	if exact {
		c.Ledger().Accept()
	} else {
		w.endRivals()
	}
	return ctx.Err()
}

// correctAndWrite mends what an earlier import has left of a node, and then writes it.
func (w *writer) correctAndWrite(n Node) error {
	if err := w.correctNode(&n); err != nil {
		return err
	}
	if err := w.dropStandInName(n); err != nil {
		return err
	}
	return w.node(n)
}

// upgrade brings the rows of another memory to the present format.
func (b *Batch) upgrade(report *importer.Report) {
	var nodes []*graph.Node
	var edges []*graph.Edge
	for i := range b.Nodes {
		if b.Nodes[i].Verbatim {
			nodes = append(nodes, &b.Nodes[i].Node)
		}
	}
	for i := range b.Edges {
		edges = append(edges, &b.Edges[i].Edge)
	}
	var doubtful []string
	switch b.Format {
	case 0:
		doubtful = format1.UpgradeUnlabelledRows(nodes, edges)
	case 1:
		doubtful = format1.UpgradeRows(nodes, edges)
	}
	for _, id := range doubtful {
		report.Note(`the export does not tell whether fact %s was retracted, so it stays out of sight. If it was not, update_node with valid_to "" brings it back`, fault.Quote(id))
	}
}

// skip reports an item as skipped if writing it gave an error.
func (w *writer) skip(o Origin, err error) {
	if err != nil {
		w.report.Skip(o.Where, "%v", err)
	}
}

// isTableRow reports whether the item comes from a table that is no export of ours.
func (o Origin) isTableRow() bool { return o.ByHand && !o.Verbatim }

func (o Origin) source() string { return filepath.Base(o.File) }

// removeSecrets cleans the items before they are compared with the stored
// ones, so that a second import finds them there. What comes from another
// Loregraph memory stays exact.
func (b *Batch) removeSecrets(filter *secrets.Filter) {
	for i := range b.Nodes {
		n := &b.Nodes[i]
		if n.Verbatim && !b.Foreign {
			continue
		}
		n.ID, n.Type, n.Labels = filter.Text(n.ID), filter.Text(n.Type), filter.Text(n.Labels)
		n.Properties, n.Cells = filter.Object(n.Properties), filter.Object(n.Cells)
		n.Key = filter.Text(n.Key)
		n.Old.removeSecrets(filter)
		for j, observation := range n.Observations {
			n.Observations[j] = filter.Object(observation)
		}
	}
	for i := range b.Edges {
		e := &b.Edges[i]
		if e.Verbatim && !b.Foreign {
			continue
		}
		e.ID, e.Type = filter.Text(e.ID), filter.Text(e.Type)
		e.SourceID, e.TargetID = filter.Text(e.SourceID), filter.Text(e.TargetID)
		e.Properties, e.Cells = filter.Object(e.Properties), filter.Object(e.Cells)
		e.Old.removeSecrets(filter)
	}
}
