package engine

import (
	"cmp"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/args"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// History lists changes, newest first, or the items of one change.
var History = operation(Traits{Name: "history"}, (*call).history)

// HistoryRequest filters by the fields that it sets, or names one Change. It leaves out
// the captures of chats, unless it sets Captures or its ID is that of a chat or a message.
type HistoryRequest struct {
	ID     string `json:"id" doc:"A node or an edge" arg:"literal"`
	Client string `json:"client" arg:"literal"`
	Period
	Captures bool  `json:"captures"`
	Change   int64 `json:"change" arg:"min=1"`
	Limit    int   `json:"limit" arg:"min=1,max=1000"`
	Offset   int   `json:"offset" arg:"min=0"`
}

// HistoryEntry is one change in brief.
type HistoryEntry struct {
	Change   int64         `json:"change"`
	At       moment.Time   `json:"at"`
	Client   string        `json:"client"`
	Op       string        `json:"op"`
	Summary  string        `json:"summary"`
	IDs      []string      `json:"ids" doc:"The first few items touched"`
	Undoes   int64         `json:"undoes,omitempty"`
	UndoneBy int64         `json:"undone_by,omitempty"`
	Item     *ChangedItem  `json:"item,omitempty" doc:"What it did to the id asked about"`
	Facts    []ChangedFact `json:"facts,omitempty" doc:"What it did to the first few facts about that id"`
}

// ChangedItem is one item of a change, before and after it.
type ChangedItem struct {
	Kind   string        `json:"kind" arg:"enum=node|edge|schema"`
	ID     string        `json:"id,omitempty"`
	Before rawjson.Value `json:"before"`
	After  rawjson.Value `json:"after"`
}

// HistoryReply is a page of changes, or one change with a page of its items.
type HistoryReply struct {
	Count           int            `json:"count"`
	Changes         []HistoryEntry `json:"changes"`
	Items           []ChangedItem  `json:"items,omitzero" doc:"With change: a page of its items"`
	Total           int            `json:"total,omitempty" doc:"With change: how many items it has"`
	HasMore         bool           `json:"has_more"`
	NextOffset      *int           `json:"next_offset"`
	CapturesLeftOut bool           `json:"captures_left_out,omitempty" doc:"Captured chats match too; captures: true lists them"`
	page            page
}

func (r *HistoryReply) position() *page { return &r.page }

// Shorten implements Shortener.
func (r *HistoryReply) Shorten() (how string) {
	if r.Items != nil {
		how = shortenPage(&r.Items, &r.Count, &r.HasMore)
	} else {
		how = shortenPage(&r.Changes, &r.Count, &r.HasMore)
	}
	r.NextOffset = nextOffset(r.page.Start+r.Count, r.HasMore)
	return how
}

func (c *call) history(req HistoryRequest) (reply HistoryReply, err error) {
	if req.Change != 0 {
		reply, err = c.listItems(req)
	} else {
		reply, err = c.listChanges(req)
	}
	reply.page.Start = req.Offset
	reply.NextOffset = nextOffset(req.Offset+reply.Count, reply.HasMore)
	return reply, err
}

func (c *call) listItems(req HistoryRequest) (HistoryReply, error) {
	const usualLimit = 100
	entry, err := c.memory.Entry(c.ctx, req.Change)
	if err != nil {
		return HistoryReply{}, err
	}
	total := itemCount(entry.Record)
	end := min(total, req.Offset+cmp.Or(req.Limit, usualLimit))
	items := []ChangedItem{}
	for i := req.Offset; i < end; i++ {
		items = append(items, itemAt(entry.Record, i))
	}
	return HistoryReply{Count: len(items), Changes: []HistoryEntry{showEntry(entry)}, Items: items, Total: total, HasMore: end < total}, nil
}

// entryKey names a change as the history of an id, or of the whole memory, shows it.
type entryKey struct {
	seq int64
	id  string
}

// isFactPair picks the nodes that keep a change out of largeEntries. The history of "ana" lists a change's facts
// that are about her now. A later merge of "ann" into "ana" adds to those, so a kept entry would be out of date.
func isFactPair(p graph.Pair[graph.Node]) bool { return p.Latest().Type == graph.Fact }

func (c *call) listChanges(req HistoryRequest) (HistoryReply, error) {
	const usualLimit, largeChange = 20, 2000
	id, idErr := c.unlessAbsent(req.ID, memory.Filter{ItemID: req.ID, Limit: 1})
	client, clientErr := c.unlessAbsent(req.Client, memory.Filter{Client: req.Client, Limit: 1})
	period, periodErr := req.span()
	if err := cmp.Or(idErr, clientErr, periodErr); err != nil {
		return HistoryReply{}, err
	}
	limit := cmp.Or(req.Limit, usualLimit)
	filter := memory.Filter{ItemID: id, Client: client, Since: period.ValidFrom, Limit: limit + 1, Offset: req.Offset}
	if period.ValidTo != 0 {
		filter.Until = period.ValidTo - 1 // the filter's end is inclusive
	}
	leftOut, err := c.leaveOutCaptures(req, &filter)
	if err != nil {
		return HistoryReply{}, err
	}
	known := map[int64]HistoryEntry{}
	entries, err := c.memory.HistoryUnlessKnown(c.ctx, filter, func(seq int64) bool {
		shown, isKnown := c.largeEntries.Load(entryKey{seq, id})
		if isKnown {
			known[seq] = shown.(HistoryEntry)
		}
		return isKnown
	})
	if err != nil {
		return HistoryReply{}, err
	}
	entries, more := pageOf(entries, 0, limit)
	isAbout, err := factsAbout(c, id, entries)
	changes := each(entries, func(entry memory.Entry) HistoryEntry {
		if shown, isKnown := known[entry.Seq]; isKnown {
			shown.UndoneBy = entry.UndoneBy
			return shown
		}
		shown := showEntry(entry)
		if i := slices.Index(itemIDs(entry.Record), id); i >= 0 && id != "" {
			shown.Item = new(itemAt(entry.Record, i))
		}
		shown.Facts = changedFacts(entry.Record, isAbout)
		if entry.Len() >= largeChange && !slices.ContainsFunc(entry.Nodes, isFactPair) {
			c.largeEntries.Store(entryKey{entry.Seq, id}, shown)
		}
		return shown
	})
	return HistoryReply{Count: len(changes), Changes: changes, HasMore: more, CapturesLeftOut: leftOut}, err
}

// leaveOutCaptures narrows the filter if the request does not ask for captures, and reports whether that drops any.
func (c *call) leaveOutCaptures(req HistoryRequest, filter *memory.Filter) (bool, error) {
	wanted := req.Captures
	err := c.memory.Read(func(s *memory.State) error {
		wanted = wanted || s.Graph.Node(filter.ItemID).IsChatOrMessage()
		return nil
	})
	if err != nil || wanted {
		return false, err
	}
	captures := *filter
	captures.Op, captures.Limit, captures.Offset = memory.CaptureOp, 1, 0
	filter.ExceptOp = memory.CaptureOp
	found, err := c.memory.Headers(c.ctx, captures)
	return len(found) > 0, err
}

// unlessAbsent takes "None" and the like for no filter, unless the journal knows an item or a client by that name.
func (c *call) unlessAbsent(name string, byName memory.Filter) (string, error) {
	if !args.MeansAbsent(name) {
		return name, nil
	}
	headers, err := c.memory.Headers(c.ctx, byName)
	if len(headers) == 0 {
		return "", err
	}
	return name, nil
}

func showEntry(entry memory.Entry) HistoryEntry {
	const few = 5
	return HistoryEntry{
		Change: entry.Seq, At: entry.At, Client: entry.Client, Op: entry.Op, Summary: summarise(entry.Record),
		IDs: lists.First(itemIDs(entry.Record), few), Undoes: entry.Undoes, UndoneBy: entry.UndoneBy,
	}
}

// The items of a change are its nodes, then its edges, then the schema.
func itemCount(c *datastore.Record) int { return c.Len() + min(1, len(c.SchemaAfter)) }

func itemIDs(c *datastore.Record) []string {
	return append(each(c.Nodes, func(p graph.Pair[graph.Node]) string { return p.Latest().ID }),
		each(c.Edges, func(p graph.Pair[graph.Edge]) string { return p.Latest().ID })...)
}

func itemAt(c *datastore.Record, i int) ChangedItem {
	switch {
	case i < len(c.Nodes):
		return showPair("node", c.Nodes[i].Latest().ID, c.Nodes[i])
	case i < c.Len():
		p := c.Edges[i-len(c.Nodes)]
		return showPair("edge", p.Latest().ID, p)
	}
	return ChangedItem{Kind: "schema", Before: rawjson.String(c.SchemaBefore), After: rawjson.String(c.SchemaAfter)}
}

func showPair[T graph.Node | graph.Edge](kind, id string, p graph.Pair[T]) ChangedItem {
	before, _ := rawjson.Marshal(p.Before) // both were just decoded from JSON
	after, _ := rawjson.Marshal(p.After)
	return ChangedItem{Kind: kind, ID: id, Before: before, After: after}
}
