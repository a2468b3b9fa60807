package effects

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"loregraph/internal/display"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/shrink"
	"loregraph/internal/wording"
)

// Group holds the items of one class that share an outcome.
type Group struct {
	Title string `json:"title" doc:"Such as: 2 facts end"`
	Loss  bool   `json:"loss,omitempty" doc:"The items end or go"`
	Count int    `json:"count"`
	Items []Item `json:"items" doc:"The first of them"`
}

// Item is a node or a link that a write bears on.
type Item struct {
	Node *display.Ref `json:"node,omitempty"`
	Link *Link        `json:"link,omitempty"`
	// Detail goes on from the item, as in "into “Ana”".
	Detail string      `json:"detail,omitempty"`
	At     moment.Time `json:"at,omitzero" doc:"When it ends or holds again, unless that is at once"`
	Values []Value     `json:"values,omitempty"`
}

// Link reads as a sentence: Ana, works at, Acme.
type Link struct {
	Source display.Ref `json:"source"`
	Verb   string      `json:"verb"`
	Target display.Ref `json:"target"`
}

// Value is a value that is overwritten. Before is empty for one that is new, and After for one that is lost.
type Value struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// outcome is what becomes of an item. Groups are shown in this order.
type outcome int

const (
	outcomeErased outcome = iota
	outcomeRedacted
	outcomeDeleted
	outcomeMerged
	outcomeVoided
	outcomeInterrupted
	outcomeEnded
	outcomeChanged
	outcomeDropped
	outcomeUnlinked
	outcomeMoved
	outcomeResumed
	outcomeSpared
)

// isLoss reports whether the item ends or goes.
func (f outcome) isLoss() bool {
	switch f {
	case outcomeErased, outcomeRedacted, outcomeDeleted, outcomeMerged, outcomeVoided, outcomeInterrupted, outcomeEnded:
		return true
	}
	return false
}

// outcomeWords finish a title for one item, and for several.
var outcomeWords = map[outcome][2]string{
	outcomeErased:      {"is erased", "are erased"},
	outcomeRedacted:    {"loses the text", "lose the text"},
	outcomeDeleted:     {"is deleted", "are deleted"},
	outcomeMerged:      {"is merged away", "are merged away"},
	outcomeVoided:      {"will never have been true", "will never have been true"},
	outcomeInterrupted: {"is interrupted", "are interrupted"},
	outcomeEnded:       {"ends", "end"},
	outcomeChanged:     {"changes", "change"},
	outcomeDropped:     {"is dropped, as it would say nothing new", "are dropped, as they would say nothing new"},
	outcomeUnlinked:    {"is left behind", "are left behind"},
	outcomeMoved:       {"moves", "move"},
	outcomeResumed:     {"holds again", "hold again"},
	outcomeSpared:      {"stays, and may repeat it", "stay, and may repeat it"},
}

// effect is an Item that has not been put into words, which is done only for those that are shown.
type effect struct {
	outcome outcome
	node    *graph.Node
	edge    *graph.Edge
	detail  string
	at      moment.Time
	values  []valueEffect
}

type valueEffect struct {
	name          string
	before, after rawjson.Value
}

func (e effect) noun() string {
	if e.edge != nil {
		return "link"
	}
	return string(display.ClassOf(e.node))
}

// List holds effects in no order.
type List []effect

// Groups sorts effects into groups, and words the first of each. nodeOf finds the ends of links.
func (all List) Groups(limit int, nodeOf func(id string) *graph.Node) []Group {
	type key struct {
		outcome outcome
		noun    string
	}
	byKey := map[key][]effect{}
	for _, e := range all {
		k := key{e.outcome, e.noun()}
		byKey[k] = append(byKey[k], e)
	}
	nouns := []string{"thing", "note", "chat", "fact", "link", "message", "passage"}
	keys := slices.SortedFunc(maps.Keys(byKey), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.outcome, b.outcome), cmp.Compare(slices.Index(nouns, a.noun), slices.Index(nouns, b.noun)))
	})
	groups := lists.Map(keys, func(k key) Group {
		count := len(byKey[k])
		return Group{
			Title: wording.GroupedCount(count, k.noun) + " " + outcomeWords[k.outcome][min(count, 2)-1],
			Loss:  k.outcome.isLoss(), Count: count,
			Items: lists.Map(lists.First(byKey[k], limit), func(e effect) Item { return e.inWords(nodeOf) }),
		}
	})
	return append([]Group{}, groups...) // none shows as []
}

func (e effect) inWords(nodeOf func(id string) *graph.Node) Item {
	a := Item{Detail: e.detail, At: e.at, Values: lists.Map(e.values, valueEffect.inWords)}
	if e.edge == nil {
		a.Node = new(display.RefOf(e.node))
		return a
	}
	end := func(id string) display.Ref {
		if n := nodeOf(id); n != nil {
			return display.RefOf(n)
		}
		return display.Ref{Class: display.ThingClass, Name: "something that is gone"}
	}
	verb := wording.Name(e.edge.Type)
	if e.edge.Type == graph.Supersedes {
		verb = "replaces"
	}
	a.Link = &Link{end(e.edge.SourceID), verb, end(e.edge.TargetID)}
	return a
}

func (v valueEffect) inWords() Value {
	return Value{wording.Label(v.name), ShortValue(v.before), ShortValue(v.after)}
}

// Digest stands for a set of lines, in any order.
func Digest(lines []string) string {
	sum := sha256.New()
	for _, line := range slices.Sorted(slices.Values(lines)) {
		fmt.Fprintf(sum, "%d:%s", len(line), line)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// ShortValue spells a value, and cuts a long one.
func ShortValue(v rawjson.Value) string { return shrink.Text(wording.Value(v), 600) }
