package engine

import (
	"sync"
	"time"

	"loregraph/internal/activity"
	"loregraph/internal/display"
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
	activity.ItemSummary
	Card    *Card        `json:"card,omitempty" doc:"The node as it is now, if the memory still holds it"`
	Deleted *display.Ref `json:"deleted,omitempty" doc:"The node or link, if only the history holds it now"`
}

func (c *call) activityItems(req ActivityItemsRequest) (ActivityItemsReply, error) {
	change, err := c.openedChange.open(c, req.Change)
	if err != nil {
		return ActivityItemsReply{}, err
	}
	var names activity.Names
	describer := activity.NewDescriber(change, c.who.Zone(), &names)
	shown, _ := pageOf(change.Items, req.Offset, req.Limit)
	reply := ActivityItemsReply{Total: len(change.Items)}
	reply.Items = each(shown, func(item *activity.Item) ActivityItem { return ActivityItem{ItemSummary: describer.ItemSummary(item)} })
	if err := names.Fill(c.ctx, c.memory); err != nil {
		return reply, err
	}
	err = c.read(When{}, func(v view) error {
		reply.ReadPoint = ReadPoint{v.state.Seq}
		for i, item := range shown {
			reply.Items[i].addPresent(v, item)
		}
		return nil
	})
	return reply, err
}

// addPresent says what has become of the item, so that the page can offer what may still be done with it.
func (item *ActivityItem) addPresent(v view, changed *activity.Item) {
	switch e := changed.Edge.Latest(); {
	case e != nil && v.Edge(e.ID) == nil:
		item.Deleted = &display.Ref{ID: e.ID, Type: e.Type, Class: display.ThingClass, Name: wording.Name(e.Type)}
	case e != nil:
	case v.Node(changed.ID) != nil:
		item.Card = new(v.card(v.Node(changed.ID)))
	case changed.Node.Latest() != nil && edit.Heir(v.state, changed.ID) == nil: // erasing a merged node would erase its heir
		item.Deleted = new(display.RefOf(changed.Node.Latest()))
	}
}

// openedChange keeps the large change whose items were read last. Reading an import takes
// seconds, which each further page is spared. It takes much RAM too, so it is not kept for long.
type openedChange struct {
	mu   sync.Mutex
	seq  int64
	kept *activity.Change
	drop *time.Timer
}

func (o *openedChange) open(c *call, seq int64) (*activity.Change, error) {
	const large, keptFor = 1000, 2 * time.Minute
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.kept != nil && o.seq == seq {
		o.drop.Reset(keptFor)
		return o.kept, nil
	}
	entry, err := c.memory.Entry(c.ctx, seq)
	if err != nil {
		return nil, err
	}
	change := activity.Read(entry.Record)
	if entry.Len() >= large {
		if o.drop != nil {
			o.drop.Stop()
		}
		o.seq, o.kept, o.drop = seq, change, time.AfterFunc(keptFor, o.forget)
	}
	return change, nil
}

func (o *openedChange) forget() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.kept = nil
}
