package engine

import (
	"cmp"
	"strings"

	"loregraph/internal/display"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/search"
)

// Browse lists nodes for a person, a page at a time. With a query it searches them.
var Browse = operation(Traits{Name: "browse", Operator: true}, (*call).browse)

// BrowseRequest says what to list. A filter that is left out keeps everything.
type BrowseRequest struct {
	Classes []display.Class `json:"classes" doc:"Of fact, thing, note, passage, chat and message. By default all, but passages and messages only in a search"`
	Query   string          `json:"query" doc:"Searches by words and meaning, best first"`
	Name    string          `json:"name" arg:"literal" doc:"Keeps the nodes whose name holds these letters. With no order, the closest come first"`

	Types   []string `json:"types"`
	Kind    string   `json:"kind" arg:"literal" doc:"Of a fact, such as task or event. A plain one has the kind fact"`
	Project string   `json:"project" arg:"literal" doc:"An id"`
	About   string   `json:"about" arg:"literal" doc:"The id of a subject of the facts"`
	Clients []string `json:"clients" doc:"Any of them"`
	Status  string   `json:"status" arg:"enum=current|upcoming|open|done|ended|replaced|retracted|all" doc:"By default current. Ended takes in done, replaced and retracted. Upcoming takes in events that are under way"`
	// The period is about the time that the order goes by: when a task is due or an event
	// happens, or else when a node was stored, a note changed or a chat held.
	Period

	Order  string `json:"order" arg:"enum=newest|oldest|date|name" doc:"By default newest. Date goes by when events happen and tasks are due, the earliest first, and the undated last"`
	Limit  int    `json:"limit" arg:"min=1,max=500,default=50"`
	Offset int    `json:"offset" arg:"min=0"`
	Times
}

// BrowseReply is one page of a list.
type BrowseReply struct {
	Cards []Card `json:"cards"`
	Place
	// The rest is for searches.
	Phrases   map[string]Phrase `json:"phrases,omitempty" doc:"Why each card matches, by its id"`
	Capped    bool              `json:"capped,omitempty" doc:"There are more matches than total. Later pages reach them"`
	NotNow    int               `json:"not_now,omitempty" doc:"Matches that have ended or not yet begun, which the status all would add"`
	Elsewhere int               `json:"elsewhere,omitempty" doc:"Matches outside the project"`
	ReadPoint
}

func (c *call) browse(req BrowseRequest) (reply BrowseReply, err error) {
	if strings.TrimSpace(req.Query) != "" {
		return c.browseMatches(req)
	}
	err = c.read(req.times(), func(v view) error {
		filter, err := v.newFilter(req)
		if err != nil {
			return err
		}
		nodes, total := filter.page()
		reply = BrowseReply{Cards: each(nodes, v.card), Place: placeOf(req.Offset, len(nodes), total), ReadPoint: ReadPoint{v.state.Seq}}
		return nil
	})
	return reply, err
}

// listed is a node with its place in a list: by rank, then by name, and then the newest first.
type listed struct {
	node *graph.Node
	rank int64
	name string
}

func compareListed(a, b listed) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	if a.name != b.name {
		return cmp.Compare(a.name, b.name)
	}
	return graph.CompareNodes(b.node, a.node)
}

// page returns the nodes of the page that is asked for, and how many pass in all.
func (f *nodeFilter) page() (nodes []*graph.Node, total int) {
	best := graph.NewTop(min(f.Offset, f.view.NodeCount())+f.Limit, compareListed)
	typed := search.Fold(strings.TrimSpace(f.Name))
	for n := range f.candidates {
		if !f.keeps(n) {
			continue
		}
		item, isListed := listed{}, true
		if typed != "" {
			item, isListed = rankByName(n, typed)
		}
		if !isListed {
			continue
		}
		if typed == "" || f.Order != "" {
			item = f.rankByOrder(n)
		}
		best.Add(item)
		total++
	}
	page, _ := pageOf(best.Sorted(), f.Offset, f.Limit)
	return each(page, func(item listed) *graph.Node { return item.node }), total
}

// candidates yields the nodes that may pass, mostly the newest first.
// That is the usual order, so once a page is full, one comparison rejects each older node.
func (f *nodeFilter) candidates(yield func(*graph.Node) bool) {
	if f.about != nil {
		for n := range f.about {
			if !yield(n) {
				return
			}
		}
		return
	}
	for h := f.view.Handles() - 1; h >= 0; h-- {
		if n := f.view.At(graph.Handle(h)); n != nil && !yield(n) {
			return
		}
	}
}

func (f *nodeFilter) rankByOrder(n *graph.Node) listed {
	const undated = 1 << 62
	switch f.Order {
	case "name":
		return listed{node: n, name: search.Fold(display.NameOf(n))}
	case "date":
		return listed{node: n, rank: int64(cmp.Or(f.view.dateOf(n).ValidFrom, undated))}
	case "oldest":
		return listed{node: n, rank: int64(f.view.ageOf(n))}
	}
	return listed{node: n, rank: -int64(f.view.ageOf(n))}
}

// rankByName ranks a node by how its names hold what was typed. Facts and chats come after
// the rest. It reports false if no name holds all the typed words.
func rankByName(n *graph.Node, typed string) (item listed, holds bool) {
	names := []string{display.NameOf(n)}
	if n.Type == graph.Fact {
		names[0] = n.Text("text")
	}
	if graph.IsUser(n) {
		names = append(names, graph.Me, "you")
	}
	if strings.Contains(string(n.Properties), `"alias`) {
		for _, key := range []string{"alias", "aliases"} {
			for value := range n.Properties.Get(key).Leaves() {
				names = append(names, value.Text())
			}
		}
	}
	for _, name := range names {
		name = search.Fold(name)
		if !holdsAll(name, typed) {
			continue
		}
		rank := rankOfMatch(name, typed)
		if !holds || rank < item.rank {
			item, holds = listed{n, rank, name}, true
		}
	}
	if n.Type == graph.Fact || n.Type == graph.Chat {
		item.rank += matchesAnywhere + 1
	}
	if n.ID == typed && !holds {
		return listed{node: n}, true
	}
	return item, holds
}

// The ways in which a name holds what was typed, the best first.
const (
	matchesWhole int64 = iota
	matchesStart
	matchesStartOfWord
	matchesAnywhere
)

func rankOfMatch(name, typed string) int64 {
	switch {
	case name == typed:
		return matchesWhole
	case strings.HasPrefix(name, typed):
		return matchesStart
	case strings.Contains(name, " "+typed):
		return matchesStartOfWord
	}
	return matchesAnywhere
}

func holdsAll(text, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// ageOf returns the time by which a node counts as new.
func (v view) ageOf(n *graph.Node) moment.Time {
	switch n.Type {
	case graph.Chat:
		return v.lastSaid(n)
	case graph.Message:
		return cmp.Or(n.ValidFrom, n.CreatedAt)
	case graph.Document, graph.Passage:
		return n.UpdatedAt
	}
	return n.CreatedAt
}

// dateOf returns when an event happens, a task is due, or anything else begins. It is zero if there is no such date.
func (v view) dateOf(n *graph.Node) graph.Validity {
	at := n.ValidFrom
	switch n.Kind() {
	case graph.Event:
		return n.Happens(v.zone)
	case graph.Task:
		at = n.Due()
		if at != 0 && !n.IsDueAtInstant() { // a date stands for that day in the caller's zone
			at, _ = moment.ParseIn(at.Day(v.zone), v.zone)
		}
	}
	if at == 0 {
		return graph.Validity{}
	}
	return graph.Validity{ValidFrom: at, ValidTo: at + 1}
}
