package tools

import (
	"errors"
	"slices"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/purge"
	"loregraph/internal/rawjson"
)

func init() { register(Tool{Name: "purge", set: operatorSet, Writes: true, run: runPurge}) }

// PurgeInput names an item or a text to erase.
type PurgeInput struct {
	ID string `json:"id,omitempty" arg:"literal"`
	// Edge says that ID is an edge's, though a node may have it too.
	Edge   bool   `json:"edge,omitempty"`
	Text   string `json:"text,omitempty"`
	DryRun bool   `json:"dry_run"`
}

// PurgeOutput says what a purge has erased, and what may still hold it. It has
// counts in place of the erased ids, since it is stored for a retry.
type PurgeOutput struct {
	Change int64 `json:"change,omitempty"`
	// Found says that the memory itself held it, and not only a backup.
	Found bool `json:"found"`
	// Nodes counts each id of the node, and its passages. NodeIDs lists them, in a dry run only.
	Nodes   int      `json:"nodes"`
	NodeIDs []string `json:"node_ids,omitempty"`
	Edges   int      `json:"edges"`
	// Changed are the nodes that stay, but have lost a value or a piece of text.
	Changed []string `json:"changed"`
	Facts   []string `json:"facts"`
	// Cleaned are the backups that were rewritten, and Backups the files that could not be.
	Cleaned  []string `json:"cleaned"`
	Backups  []string `json:"backups"`
	Warnings []string `json:"warnings,omitempty"`
}

func runPurge(e *env, arguments rawjson.Value) (string, error) {
	in, err := decode[PurgeInput](arguments)
	if err != nil {
		return "", err
	}
	planner, err := purgePlanner(in)
	if err != nil {
		return "", err
	}
	// No model reads this reply, so it is not cut to fit one.
	reply := func(purged *memory.Purged) string {
		body, _ := rawjson.Marshal(purgeOutput(planner.Summary(), purged, in.DryRun)) // numbers and strings always encode
		return assemble(body, envelope{})
	}
	purged := &memory.Purged{}
	if in.DryRun {
		err = e.memory.PreviewPurge(e.ctx, planner)
	} else if err = deleteBeforePurge(e, in); err == nil {
		purged, err = e.memory.Purge(e.ctx, e.call.Caller, planner, reply)
	}
	if errors.Is(err, memory.ErrNothingToPurge) {
		return "", fault.New(fault.NotFound, "no node or edge has had the id %s. Find it with search, or a deleted one with history", fault.Quote(in.ID))
	}
	if err != nil {
		return "", err
	}
	return reply(purged), nil
}

// deleteBeforePurge deletes a live item in the ordinary way, if that bears on
// others: a fact that it had replaced holds again, and its own facts lose their
// keys. Erasing alone would leave those as if the item were still there.
func deleteBeforePurge(e *env, in PurgeInput) error {
	isEdge, err := purgesLiveEdge(e, in)
	if err != nil {
		return err
	}
	who := caller.Caller{Client: e.call.Client, Connection: e.call.Connection}
	return e.memory.Update(e.ctx, who, "delete", func(c *memory.Change) error {
		if isEdge && c.Edge(in.ID) != nil {
			c.DeleteEdge(in.ID)
		} else if !in.Edge && c.Node(in.ID) != nil {
			c.DeleteNode(in.ID)
		}
		c.ResolveRivals()
		d := c.Delta()
		if !slices.ContainsFunc(d.Nodes, staysOn) && !slices.ContainsFunc(d.Edges, staysOn) {
			c.Discard()
		}
		return nil
	})
}

// purgesLiveEdge asks the journal where it must: a deleted node comes before a live edge with its id.
func purgesLiveEdge(e *env, in PurgeInput) (bool, error) {
	live := false
	err := e.memory.Read(func(s *memory.State) error {
		live = s.Graph.Edge(in.ID) != nil
		return nil
	})
	if err != nil || !live || in.Edge {
		return live, err
	}
	planner := purge.NewItem(in.ID, false)
	err = e.memory.PreviewPurge(e.ctx, planner)
	return len(planner.Summary().Nodes) == 0, err
}

func staysOn[T graph.Node | graph.Edge](p graph.Pair[T]) bool { return p.After != nil }

func purgePlanner(in PurgeInput) (purge.Planner, error) {
	switch {
	case (in.ID == "") == (in.Text == ""):
		return nil, fault.Invalid("give either the id of a node or an edge to erase, or a text")
	case in.ID != "":
		return purge.NewItem(in.ID, in.Edge), nil
	}
	return purge.NewText(in.Text)
}

func purgeOutput(s purge.Summary, purged *memory.Purged, dryRun bool) PurgeOutput {
	out := PurgeOutput{
		Change: purged.Seq, Found: s.Found, Nodes: len(s.Nodes), Edges: s.Edges, Changed: orEmpty(s.Changed), Facts: orEmpty(s.Facts),
		Cleaned: orEmpty(purged.Cleaned), Backups: orEmpty(purged.Remaining), Warnings: purged.Problems,
	}
	if dryRun {
		out.NodeIDs = s.Nodes
	}
	return out
}
