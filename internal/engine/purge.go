package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/caller"
	"loregraph/internal/chat"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/purge"
)

// Purge erases an item or a text for good, also from the journal and the automatic backups.
var Purge = operation(Traits{Name: memory.PurgeOp, Writes: true, Operator: true, NeedsFiles: true}, (*call).purge)

// PurgeRequest has either ID or Text.
type PurgeRequest struct {
	ID string `json:"id" arg:"literal"`
	// Edge says that ID is an edge's, though a node may have it too.
	Edge   bool   `json:"edge"`
	Text   string `json:"text"`
	DryRun bool   `json:"dry_run"`
	// Terms are those of a PurgePreview. With them, the purge is refused if it would now reach other items.
	Terms string `json:"terms"`
}

// PurgeReply says what a purge has erased, and what may still hold it. It has
// counts in place of the erased ids, since it is stored for a retry. The
// result's warnings say why a file could not be cleaned.
type PurgeReply struct {
	// Found says that the memory itself held it, and not only a backup.
	Found bool `json:"found"`
	// Nodes counts each id of the node, and its passages or messages. NodeIDs lists all but the messages, in a dry run only.
	Nodes   int      `json:"nodes"`
	NodeIDs []string `json:"node_ids,omitempty"`
	Edges   int      `json:"edges"`
	// Changed are the nodes that stay, but have lost a value or a piece of text.
	Changed []string `json:"changed"`
	Facts   []string `json:"facts"`
	// WholeChat says that the node was a chat. Title is its title, in a dry run only.
	WholeChat bool   `json:"whole_chat,omitempty"`
	Title     string `json:"title,omitempty"`
	// Messages counts those that were erased or have lost a piece of text, and InChats are their chats, if those stay.
	Messages int      `json:"messages,omitempty"`
	InChats  []string `json:"in_chats,omitempty"`
	// LostTitle says that the title of a message's chat went with it.
	LostTitle bool `json:"lost_title,omitempty"`
	// Repeats counts the messages of that chat which say just the same, and stay.
	Repeats int `json:"repeats,omitempty"`
	// Cleaned are the backups that were rewritten, and Backups the files that could not be.
	Cleaned []string `json:"cleaned"`
	Backups []string `json:"backups"`
}

func (c *call) purge(req PurgeRequest) (PurgeReply, error) {
	planner, err := req.planner()
	if err != nil {
		return PurgeReply{}, err
	}
	purged := &memory.Purged{}
	if req.DryRun {
		err = c.memory.PreviewPurge(c.ctx, planner)
	} else {
		purged, err = c.erase(req, planner)
	}
	if errors.Is(err, memory.ErrNothingToPurge) {
		return PurgeReply{}, fault.ForPerson(fault.New(fault.NotFound, "no node or edge has had the id %s. Find it with search, or a deleted one with history", fault.Quote(req.ID)),
			"Neither the memory nor its backups hold that. It may have been erased already.")
	}
	if err != nil {
		return PurgeReply{}, err
	}
	result := purgeResult(req, planner.Summary(), purged)
	c.change, c.warnings = result.Change, result.Warnings
	if req.DryRun {
		result.Reply.NodeIDs = planner.Summary().Nodes
		err = c.memory.Read(func(s *memory.State) error {
			if n := s.Graph.Node(req.ID); n != nil && result.Reply.WholeChat {
				result.Reply.Title = n.Name()
			}
			return nil
		})
	}
	return result.Reply, err
}

func (req PurgeRequest) planner() (purge.Planner, error) {
	switch {
	case (req.ID == "") == (req.Text == ""):
		return nil, fault.Invalid("give either the id of a node or an edge to erase, or a text")
	case req.ID != "":
		return purge.NewItem(req.ID, req.Edge), nil
	}
	return purge.NewText(req.Text)
}

func purgeResult(req PurgeRequest, s purge.Summary, purged *memory.Purged) Result[PurgeReply] {
	reply := PurgeReply{
		Found: s.Found, Nodes: len(s.Nodes), Edges: s.Edges, Changed: orEmpty(s.Changed), Facts: orEmpty(s.Facts),
		Cleaned: orEmpty(purged.Cleaned), Backups: orEmpty(purged.Remaining),
		WholeChat: s.WholeChat, Messages: s.Messages, InChats: s.InChats, LostTitle: s.LostTitle, Repeats: s.Repeats,
	}
	if req.ID != "" {
		reply.Nodes += s.Messages
	}
	return Result[PurgeReply]{reply, Outcome{Change: purged.Seq, Warnings: purged.Problems}}
}

func (c *call) erase(req PurgeRequest, planner purge.Planner) (purged *memory.Purged, err error) {
	// An empty write finds out whether a retry has been carried out. If so, an item with the id is a new one.
	if _, err := write(c, func(*memory.Change) (None, error) { return None{}, nil }); err != nil {
		return nil, err
	}
	if req.Terms != "" {
		planner = &surveyingPlanner{Planner: planner, terms: req.Terms}
	}
	deleted, err := c.deleteBeforePurge(req)
	if err != nil {
		return nil, err
	}
	forRetry := func(purged *memory.Purged) string {
		stored, _ := encodeResult(purgeResult(req, planner.Summary(), purged)) // numbers and strings always encode
		return string(stored)
	}
	err = c.engine.restartServices(func() error {
		purged, err = c.memory.Purge(c.ctx, c.who, planner, forRetry)
		if marks := planner.Marks(); err == nil && purged.Seq == 0 && len(marks) > 0 {
			// Only backups held the chat, but it is the memory that must keep it out.
			_, err = c.memory.Purge(c.ctx, c.who, purge.NewMarksOnly(marks), func(*memory.Purged) string { return forRetry(purged) })
		}
		return err
	})
	if deleted && errors.Is(err, errOtherTerms) {
		return nil, errOnlyDeleted
	}
	return purged, err
}

// errOnlyDeleted takes the place of errOtherTerms if another writer came between the check of the terms and the purge.
var errOnlyDeleted = fault.InField(fault.New(fault.Conflict, "it was deleted but not purged, because a purge would now do other than its preview said. Preview it again"),
	"terms", "It was deleted, but not erased, because erasing would now do other than you were shown. Look at it again, or undo the deletion under Activity.")

// deleteBeforePurge deletes a live item in the ordinary way, if that bears on
// others: a fact that it had replaced holds again, and its own facts lose their
// keys. Erasing alone would leave those as if the item were still there.
func (c *call) deleteBeforePurge(req PurgeRequest) (deleted bool, err error) {
	isEdge, err := c.purgesLiveEdge(req)
	if err != nil {
		return false, err
	}
	// This is a change of its own, so it must not pass for the purge when that is retried.
	deletion := *c
	deletion.traits.Name, deletion.who.RequestID = "delete", ""
	try := func(keep bool) (bearsOnOthers bool, err error) {
		return write(&deletion, func(change *memory.Change) (bool, error) {
			deleteTarget(change, req, isEdge)
			d := change.Delta()
			bearsOnOthers := slices.ContainsFunc(d.Nodes, survives) || slices.ContainsFunc(d.Edges, survives)
			if !keep || !bearsOnOthers {
				change.Discard()
			}
			return bearsOnOthers, nil
		})
	}
	if bearsOnOthers, err := try(false); err != nil || !bearsOnOthers {
		return false, err
	}
	// A purge that is going to be refused must not leave the item deleted.
	if req.Terms != "" {
		if err := c.memory.PreviewPurge(c.ctx, &surveyingPlanner{Planner: purge.NewItem(req.ID, req.Edge), terms: req.Terms}); err != nil {
			return false, err
		}
	}
	return try(true)
}

func deleteTarget(change *memory.Change, req PurgeRequest, isEdge bool) {
	if isEdge && change.Edge(req.ID) != nil {
		change.DeleteEdge(req.ID)
	} else if !req.Edge && change.Node(req.ID) != nil {
		change.DeleteNode(req.ID)
	}
	change.ResolveRivals()
}

func survives[T graph.Node | graph.Edge](p graph.Pair[T]) bool { return p.After != nil }

// purgesLiveEdge reports whether the id means an edge that exists. An id means
// a node if one has ever had it, which only the journal can tell.
func (c *call) purgesLiveEdge(req PurgeRequest) (live bool, err error) {
	err = c.memory.Read(func(s *memory.State) error {
		live = s.Graph.Edge(req.ID) != nil
		return nil
	})
	if err != nil || !live {
		return live, err
	}
	planner := purge.NewItem(req.ID, req.Edge)
	err = c.memory.PreviewPurge(c.ctx, planner)
	return len(planner.Summary().Nodes)+planner.Summary().Messages == 0, err
}

// warnOfPurgedChats names the chats in which a restore has brought back something that was purged.
// A purge cleans only the automatic backups, and a restore is exact.
func (c *call) warnOfPurgedChats() error {
	const mostNamed = 10
	var ids []string
	// The marks can be read only as a writer. This change stays empty.
	err := c.memory.Update(c.ctx, caller.Caller{}, c.traits.Name, func(change *memory.Change) error {
		purged, err := chat.ReadPurged(c.ctx, c.memory, change)
		for _, n := range chat.All(change.Base()) {
			isPurged := func(m *graph.Node) bool { return purged.BlocksNode(n.ID, m) }
			if slices.ContainsFunc(change.Base().Graph.Messages(n), isPurged) {
				ids = append(ids, fault.Quote(n.ID))
			}
		}
		return err
	})
	if len(ids) > 0 {
		c.warnings = append(c.warnings, fmt.Sprintf("the backup holds what was purged from these chats (%d), so purge it again: %s", len(ids), strings.Join(ids[:min(len(ids), mostNamed)], ", ")))
	}
	return err
}
