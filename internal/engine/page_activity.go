package engine

import (
	"cmp"
	"maps"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/activity"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// Activity is the history as a person reads it: each change in one sentence, newest first.
var Activity = operation(Traits{Name: "activity", Operator: true}, (*call).listActivity)

// ActivityRequest filters by the fields that it sets, or names one Change.
type ActivityRequest struct {
	Change  int64    `json:"change" arg:"min=0"`
	ID      string   `json:"id" doc:"A node or an edge" arg:"literal"`
	Project string   `json:"project" arg:"literal"`
	Clients []string `json:"clients" doc:"The names that one program goes by" arg:"literal"`
	Period
	Times
	Captures bool  `json:"captures"`
	UpTo     int64 `json:"up_to" doc:"Later changes are only counted, so that the rows stay where they are" arg:"min=0"`
	Limit    int   `json:"limit" arg:"min=1,max=100,default=30"`
	Offset   int   `json:"offset" arg:"min=0"`
}

// ActivityReply is a page of changes.
type ActivityReply struct {
	Rows     []ActivityRow `json:"rows"`
	Total    int           `json:"total" doc:"The changes that match, as far as up_to"`
	Newer    int           `json:"newer" doc:"Those that match after up_to"`
	Latest   int64         `json:"latest" doc:"The number of the memory's last change"`
	Captures int           `json:"captures" doc:"The captures of chats that match, and are left out"`
	Clients  []string      `json:"clients" doc:"Those to choose from, with the other filters as they are"`
}

// ActivityRow is one change.
type ActivityRow struct {
	Change int64       `json:"change"`
	At     moment.Time `json:"at"`
	activity.Summary
	CanUndo    bool        `json:"can_undo" doc:"A later change may still be in the way"`
	IsUndo     bool        `json:"is_undo"`
	PartErased bool        `json:"part_erased" doc:"Some of its items were erased for good"`
	Undone     *Undone     `json:"undone,omitempty"`
	JustBefore moment.Time `json:"just_before,omitzero" doc:"Both clocks for the memory without this change"`
	// Values are set for the history of one item.
	Values []activity.ValueChange `json:"values,omitempty" doc:"What it did to the id asked about"`
}

// Undone says who reversed a change.
type Undone struct {
	Change int64       `json:"change"`
	At     moment.Time `json:"at"`
	By     string      `json:"by" doc:"The client"`
}

func (c *call) listActivity(req ActivityRequest) (ActivityReply, error) {
	reply := ActivityReply{Clients: []string{}}
	filter := memory.Filter{ItemID: req.ID, ProjectID: req.Project, Since: req.Since, Until: req.Until}
	if req.KnownAt != 0 {
		filter.Until = min(cmp.Or(req.Until, req.KnownAt), req.KnownAt)
	}
	isTalk := false
	err := c.memory.Read(func(s *memory.State) error {
		reply.Latest = s.Seq
		isTalk = s.Graph.Node(req.ID).IsChatOrMessage()
		return nil
	})
	if err != nil {
		return reply, err
	}
	if req.Change != 0 {
		reply.Rows, err = c.activityRows([]int64{req.Change}, req)
		reply.Total = len(reply.Rows)
		return reply, err
	}
	if _, err := req.span(); err != nil {
		return reply, err
	}
	if !req.Captures && !isTalk {
		filter.ExceptOp = memory.CaptureOp
	}
	filter.Below = min(cmp.Or(req.UpTo, reply.Latest), reply.Latest) + 1
	if err := c.countActivity(filter, req.Clients, &reply); err != nil {
		return reply, err
	}
	filter.Clients, filter.Limit, filter.Offset = req.Clients, req.Limit, req.Offset
	headers, err := c.memory.Headers(c.ctx, filter)
	if err != nil {
		return reply, err
	}
	reply.Rows, err = c.activityRows(each(headers, func(h datastore.Header) int64 { return h.Seq }), req)
	return reply, err
}

// countActivity fills in the reply's counts and its clients.
func (c *call) countActivity(filter memory.Filter, clients []string, reply *ActivityReply) error {
	sum := func(counts map[string]int) (total int) {
		for name, count := range counts {
			if len(clients) == 0 || slices.Contains(clients, name) {
				total += count
			}
		}
		return total
	}
	shown, err := c.memory.CountByClient(c.ctx, filter)
	if err != nil {
		return err
	}
	reply.Total = sum(shown)
	delete(shown, "")
	reply.Clients = orEmpty(slices.Sorted(maps.Keys(shown)))
	if filter.Below <= reply.Latest {
		filter.Below = reply.Latest + 1
		all, err := c.memory.CountByClient(c.ctx, filter)
		if err != nil {
			return err
		}
		reply.Newer = sum(all) - reply.Total
	}
	if filter.ExceptOp == "" || filter.ItemID != "" {
		return nil
	}
	filter.Op, filter.ExceptOp = filter.ExceptOp, ""
	captures, err := c.memory.CountByClient(c.ctx, filter)
	reply.Captures = sum(captures)
	return err
}

// activityRows tells of some changes. Of the request it takes the item, and the time that is looked at.
func (c *call) activityRows(changes []int64, req ActivityRequest) ([]ActivityRow, error) {
	undos, err := c.memory.Headers(c.ctx, memory.Filter{OnlyUndos: true, Until: req.KnownAt})
	if err != nil {
		return nil, err
	}
	undoneBy := memory.UndoneBy(undos)
	undoNumbered := map[int64]datastore.Header{}
	for _, undo := range undos {
		undoNumbered[undo.Seq] = undo
	}
	rows := []ActivityRow{}
	var names activity.Names
	for _, seq := range changes {
		change, err := c.skim(seq)
		if err != nil {
			return nil, err
		}
		row := c.activityRow(change, &names)
		if req.ID != "" {
			row.Values, err = c.valuesOfItem(change, req.ID, &names)
			if err != nil {
				return nil, err
			}
		}
		if change.Undoes != 0 {
			row.Sentence, err = c.undoSentence(change.Header, undoNumbered, &names)
			if err != nil {
				return nil, err
			}
		}
		if undo, isUndone := undoNumbered[undoneBy[seq]]; isUndone {
			row.Undone = &Undone{undo.Seq, undo.At, activity.ActorOf(undo).Client}
		}
		rows = append(rows, row)
	}
	return rows, names.Fill(c.ctx, c.memory)
}

// skim keeps what it has read of a large change, since the page asks again after every write.
func (c *call) skim(seq int64) (*datastore.Skimmed, error) {
	if kept, isKept := c.largeSkims.Load(seq); isKept {
		return kept.(*datastore.Skimmed), nil
	}
	change, err := c.memory.Skim(c.ctx, seq)
	if err == nil && change.Counts != nil {
		c.largeSkims.Store(seq, change)
	}
	return change, err
}

// valuesOfItem returns what a change did to the values of one node or edge.
func (c *call) valuesOfItem(change *datastore.Skimmed, id string, names *activity.Names) ([]activity.ValueChange, error) {
	if change.Counts == nil {
		return c.describe(change.Record, names).ValuesOf(id), nil
	}
	record, err := c.memory.PartOfChange(c.ctx, change.Seq, id)
	if record == nil {
		return nil, err
	}
	return c.describe(record, names).ValuesOf(id), err
}

func (c *call) activityRow(change *datastore.Skimmed, names *activity.Names) ActivityRow {
	row := ActivityRow{
		Change: change.Seq, At: change.At, Summary: c.describe(change.Record, names).Summary(change.Counts),
		CanUndo: change.Len() > 0 || change.SchemaAfter != "" || change.Counts != nil, IsUndo: change.Undoes != 0,
	}
	if row.CanUndo {
		row.PartErased = change.Purged > 0
		row.JustBefore = change.At - 1 // no two changes have the same time, even in one commit
	}
	return row
}

// undoSentence follows a chain of undos back to the change that it began with.
func (c *call) undoSentence(undo datastore.Header, undos map[int64]datastore.Header, names *activity.Names) ([]activity.Words, error) {
	seq, isRedo := undo.Undoes, false
	for undos[seq].Undoes != 0 {
		seq, isRedo = undos[seq].Undoes, !isRedo
	}
	original, err := c.skim(seq)
	if err != nil {
		return nil, err
	}
	return c.describe(original.Record, names).UndoSentence(undo, isRedo, original.Counts), nil
}

func (c *call) describe(record *datastore.Record, names *activity.Names) activity.Describer {
	return activity.NewDescriber(activity.Read(record), c.who.Zone(), names)
}
