package tools

import (
	"cmp"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

func init() {
	register(plain(Tool{
		Name: "history", Title: "List changes", set: defaultSet,
		Description: `Who changed what and when, newest first. With change, that change's items before and after. For what was true when, use timeline. Example: {"id":"ana"}`,
	}, history))
}

type historyInput struct {
	ID     string      `json:"id" doc:"A node, with its edges and facts, or an edge" arg:"literal"`
	Client string      `json:"client" arg:"literal"`
	Since  moment.Time `json:"since"`
	Change int64       `json:"change" arg:"min=1"`
	Limit  int         `json:"limit" arg:"min=1,max=1000"`
	Offset int         `json:"offset" arg:"min=0"`
}

// dropAbsent takes "None" and the like for absent, unless the journal knows an item or a client by that name.
func (in *historyInput) dropAbsent(e *env) (err error) {
	in.ID, err = unlessAbsent(e, in.ID, memory.Filter{ItemID: in.ID, Limit: 1})
	if err != nil {
		return err
	}
	in.Client, err = unlessAbsent(e, in.Client, memory.Filter{Client: in.Client, Limit: 1})
	return err
}

func unlessAbsent(e *env, name string, byName memory.Filter) (string, error) {
	if !MeansAbsent(name) {
		return name, nil
	}
	entries, err := e.memory.History(e.ctx, byName)
	if len(entries) == 0 {
		return "", err
	}
	return name, nil
}

type change struct {
	Change   int64         `json:"change"`
	At       moment.Time   `json:"at"`
	Client   string        `json:"client"`
	Op       string        `json:"op"`
	Summary  string        `json:"summary"`
	IDs      []string      `json:"ids" doc:"The first few items touched"`
	Undoes   int64         `json:"undoes,omitempty"`
	UndoneBy int64         `json:"undone_by,omitempty"`
	Item     *changed      `json:"item,omitempty" doc:"What it did to the id asked about"`
	Facts    []changedFact `json:"facts,omitempty" doc:"What it did to the first few facts about that id"`
}

// changed is one item of a change.
type changed struct {
	Kind   string        `json:"kind" arg:"enum=node|edge|schema"`
	ID     string        `json:"id,omitempty"`
	Before rawjson.Value `json:"before"`
	After  rawjson.Value `json:"after"`
}

type historyOutput struct {
	Count      int       `json:"count"`
	Changes    []change  `json:"changes"`
	Items      []changed `json:"items,omitzero" doc:"With change: a page of its items"`
	Total      int       `json:"total,omitempty" doc:"With change: how many items it has"`
	HasMore    bool      `json:"has_more"`
	NextOffset *int      `json:"next_offset"`
	offset     int
}

func (o *historyOutput) shorten() (how string) {
	if o.Items != nil {
		how = shortenPage(&o.Items, &o.Count, &o.HasMore)
	} else {
		how = shortenPage(&o.Changes, &o.Count, &o.HasMore)
	}
	o.NextOffset = nextOffset(o.offset+o.Count, o.HasMore)
	return how
}

func history(e *env, in historyInput) (historyOutput, error) {
	const usualChanges, usualItems = 20, 100
	out := historyOutput{offset: in.Offset}
	if in.Change != 0 {
		entry, err := e.memory.Entry(e.ctx, in.Change)
		if err != nil {
			return out, err
		}
		out.Changes, out.Total = []change{showChange(entry)}, itemCount(entry.Change)
		out.Items = []changed{}
		for i := in.Offset; i < min(out.Total, in.Offset+cmp.Or(in.Limit, usualItems)); i++ {
			out.Items = append(out.Items, itemAt(entry.Change, i))
		}
		out.Count, out.HasMore = len(out.Items), in.Offset+len(out.Items) < out.Total
	} else {
		if err := in.dropAbsent(e); err != nil {
			return out, err
		}
		limit := cmp.Or(in.Limit, usualChanges)
		entries, err := e.memory.History(e.ctx, memory.Filter{ItemID: in.ID, Client: in.Client, Since: in.Since, Limit: limit + 1, Offset: in.Offset})
		if err != nil {
			return out, err
		}
		entries, out.HasMore = page(entries, 0, limit)
		isAbout, err := factsAbout(e, in.ID, entries)
		if err != nil {
			return out, err
		}
		out.Count, out.Changes = len(entries), each(entries, func(entry memory.Entry) change {
			shown := showChange(entry)
			if i := slices.Index(itemIDs(entry.Change), in.ID); i >= 0 && in.ID != "" {
				shown.Item = new(itemAt(entry.Change, i))
			}
			shown.Facts = changedFacts(entry.Change, isAbout)
			return shown
		})
	}
	out.NextOffset = nextOffset(in.Offset+out.Count, out.HasMore)
	return out, nil
}

func showChange(entry memory.Entry) change {
	const few = 5
	ids := itemIDs(entry.Change)
	return change{
		Change: entry.Seq, At: entry.At, Client: entry.Client, Op: entry.Op, Summary: summarise(entry.Change),
		IDs: ids[:min(few, len(ids))], Undoes: entry.Undoes, UndoneBy: entry.UndoneBy,
	}
}

// The items of a change are its nodes, then its edges, then the schema.
func itemCount(c *datastore.Change) int { return c.Len() + min(1, len(c.SchemaAfter)) }

func itemIDs(c *datastore.Change) []string {
	return append(each(c.Nodes, func(p graph.Pair[graph.Node]) string { return p.Latest().ID }),
		each(c.Edges, func(p graph.Pair[graph.Edge]) string { return p.Latest().ID })...)
}

func itemAt(c *datastore.Change, i int) changed {
	switch {
	case i < len(c.Nodes):
		return showPair("node", c.Nodes[i].Latest().ID, c.Nodes[i])
	case i < c.Len():
		p := c.Edges[i-len(c.Nodes)]
		return showPair("edge", p.Latest().ID, p)
	}
	return changed{Kind: "schema", Before: rawjson.String(c.SchemaBefore), After: rawjson.String(c.SchemaAfter)}
}

func showPair[T graph.Node | graph.Edge](kind, id string, p graph.Pair[T]) changed {
	before, _ := rawjson.Marshal(p.Before) // both were just decoded from JSON
	after, _ := rawjson.Marshal(p.After)
	return changed{Kind: kind, ID: id, Before: before, After: after}
}
