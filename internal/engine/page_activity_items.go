package engine

import (
	"sync"
	"time"

	"loregraph/internal/edit"
	"loregraph/internal/wording"
)

// ActivityItems pages through what one change did, item by item.
var ActivityItems = operation(Traits{Name: "activity_items", Operator: true}, (*call).activityItems)

// ActivityItemsRequest names the change.
type ActivityItemsRequest struct {
	Change int64 `json:"change" arg:"required,min=1"`
	Limit  int   `json:"limit" arg:"min=1,max=100,default=20"`
	Offset int   `json:"offset" arg:"min=0"`
}

// ActivityItemsReply is a page of items.
type ActivityItemsReply struct {
	Items []ActivityItem `json:"items"`
	Total int            `json:"total"`
	ReadPoint
}

// ActivityItem is what a change did to one node, link or type.
type ActivityItem struct {
	Sentence []Words       `json:"sentence"`
	Action   Action        `json:"action"`
	Values   []ValueChange `json:"values"`
	Card     *Card         `json:"card,omitempty" doc:"The node as it is now, if the memory still holds it"`
	Deleted  *Ref          `json:"deleted,omitempty" doc:"The node or link, if only the history holds it now"`
	IsLink   bool          `json:"is_link"`
}

func (c *call) activityItems(req ActivityItemsRequest) (ActivityItemsReply, error) {
	all, err := c.openedChange.open(c, req.Change)
	if err != nil {
		return ActivityItemsReply{}, err
	}
	t := teller{all, c.who.Zone(), new(pastNames)}
	shown, _ := pageOf(all.deeds, req.Offset, req.Limit)
	reply := ActivityItemsReply{Total: len(all.deeds)}
	reply.Items = each(shown, func(d *deed) ActivityItem {
		verb, object := t.clause(d)
		return ActivityItem{Sentence: append(plainWords(wording.Capital(verb)+" "), object...), Action: d.action, Values: t.values(d), IsLink: d.noun == linkNoun}
	})
	if err := t.names.fill(c); err != nil {
		return reply, err
	}
	err = c.read(When{}, func(v view) error {
		reply.ReadPoint = ReadPoint{v.state.Seq}
		for i, d := range shown {
			reply.Items[i].addPresent(v, d)
		}
		return nil
	})
	return reply, err
}

// addPresent says what has become of the item, so that the page can offer what may still be done with it.
func (item *ActivityItem) addPresent(v view, d *deed) {
	switch e := d.edge.Latest(); {
	case e != nil && v.Edge(e.ID) == nil:
		item.Deleted = &Ref{ID: e.ID, Type: e.Type, Class: ThingClass, Name: wording.Name(e.Type)}
	case e != nil:
	case v.Node(d.id) != nil:
		item.Card = new(v.card(v.Node(d.id)))
	case d.node.Latest() != nil && edit.Heir(v.state, d.id) == nil: // erasing a merged node would erase its heir
		item.Deleted = new(refOf(d.node.Latest()))
	}
}

// openedChange keeps the large change whose items were read last. Reading an import takes
// seconds, which each further page is spared. It takes much RAM too, so it is not kept for long.
type openedChange struct {
	mu   sync.Mutex
	kept *deedList
	drop *time.Timer
}

func (o *openedChange) open(c *call, seq int64) (*deedList, error) {
	const large, keptFor = 1000, 2 * time.Minute
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.kept != nil && o.kept.record.Seq == seq {
		o.drop.Reset(keptFor)
		return o.kept, nil
	}
	entry, err := c.memory.Entry(c.ctx, seq)
	if err != nil {
		return nil, err
	}
	all := deedsOf(entry.Record)
	if entry.Len() >= large {
		if o.drop != nil {
			o.drop.Stop()
		}
		o.kept, o.drop = all, time.AfterFunc(keptFor, o.forget)
	}
	return all, nil
}

func (o *openedChange) forget() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.kept = nil
}
