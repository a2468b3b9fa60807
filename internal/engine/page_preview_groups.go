package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/shrink"
	"loregraph/internal/wording"
)

// EffectGroup holds the items of one class that share a fate.
type EffectGroup struct {
	Title string     `json:"title" doc:"Such as: 2 facts end"`
	Loss  bool       `json:"loss,omitempty" doc:"The items end or go"`
	Count int        `json:"count"`
	Items []Affected `json:"items" doc:"The first of them"`
}

// Affected is a node or a link that a write bears on.
type Affected struct {
	Node *Ref         `json:"node,omitempty"`
	Link *LinkInWords `json:"link,omitempty"`
	// Detail goes on from the item, as in "into “Ana”".
	Detail string        `json:"detail,omitempty"`
	At     moment.Time   `json:"at,omitzero" doc:"When it ends or holds again, unless that is at once"`
	Values []ValueEffect `json:"values,omitempty"`
}

// LinkInWords reads as a sentence: Ana, works at, Acme.
type LinkInWords struct {
	Source Ref    `json:"source"`
	Verb   string `json:"verb"`
	Target Ref    `json:"target"`
}

// ValueEffect is a value that is overwritten. Before is empty for one that is new, and After for one that is lost.
type ValueEffect struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// fate is what becomes of an item. Groups are shown in this order.
type fate int

const (
	fateErased fate = iota
	fateRedacted
	fateDeleted
	fateMerged
	fateInterrupted
	fateEnded
	fateChanged
	fateDropped
	fateUnlinked
	fateMoved
	fateResumed
	fateSpared
)

// fateWords finish a title for one item, and for several.
var fateWords = map[fate][2]string{
	fateErased:      {"is erased", "are erased"},
	fateRedacted:    {"loses the text", "lose the text"},
	fateDeleted:     {"is deleted", "are deleted"},
	fateMerged:      {"is merged away", "are merged away"},
	fateInterrupted: {"is interrupted", "are interrupted"},
	fateEnded:       {"ends", "end"},
	fateChanged:     {"changes", "change"},
	fateDropped:     {"is dropped, as it would say nothing new", "are dropped, as they would say nothing new"},
	fateUnlinked:    {"is left behind", "are left behind"},
	fateMoved:       {"moves", "move"},
	fateResumed:     {"holds again", "hold again"},
	fateSpared:      {"stays, and may repeat it", "stay, and may repeat it"},
}

// effect is an Affected that has not been put into words, which is done only for those that are shown.
type effect struct {
	fate   fate
	node   *graph.Node
	edge   *graph.Edge
	detail string
	at     moment.Time
	values []valueEffect
}

type valueEffect struct {
	name          string
	before, after rawjson.Value
}

func (e effect) noun() string {
	if e.edge != nil {
		return "link"
	}
	return string(classOf(e.node))
}

// groupEffects sorts effects into groups, and words the first of each. nodeOf finds the ends of links.
func groupEffects(all []effect, limit int, nodeOf func(id string) *graph.Node) []EffectGroup {
	type key struct {
		fate fate
		noun string
	}
	byKey := map[key][]effect{}
	for _, e := range all {
		k := key{e.fate, e.noun()}
		byKey[k] = append(byKey[k], e)
	}
	nouns := []string{"thing", "note", "chat", "fact", "link", "message", "passage"}
	keys := slices.SortedFunc(maps.Keys(byKey), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.fate, b.fate), cmp.Compare(slices.Index(nouns, a.noun), slices.Index(nouns, b.noun)))
	})
	return each(keys, func(k key) EffectGroup {
		count := len(byKey[k])
		return EffectGroup{
			Title: wording.GroupedCount(count, k.noun) + " " + fateWords[k.fate][min(count, 2)-1],
			Loss:  k.fate <= fateEnded, Count: count,
			Items: each(first(byKey[k], limit), func(e effect) Affected { return e.inWords(nodeOf) }),
		}
	})
}

func (e effect) inWords(nodeOf func(id string) *graph.Node) Affected {
	a := Affected{Detail: e.detail, At: e.at, Values: lists.Map(e.values, valueEffect.inWords)}
	if e.edge == nil {
		a.Node = new(refOf(e.node))
		return a
	}
	end := func(id string) Ref {
		if n := nodeOf(id); n != nil {
			return refOf(n)
		}
		return Ref{Class: ThingClass, Name: "something that is gone"}
	}
	verb := wording.Name(e.edge.Type)
	if e.edge.Type == graph.Supersedes {
		verb = "replaces"
	}
	a.Link = &LinkInWords{end(e.edge.SourceID), verb, end(e.edge.TargetID)}
	return a
}

func (v valueEffect) inWords() ValueEffect {
	return ValueEffect{wording.Label(v.name), shortValue(v.before), shortValue(v.after)}
}

// digestOf stands for a set of lines, in any order.
func digestOf(lines []string) string {
	sum := sha256.New()
	for _, line := range slices.Sorted(slices.Values(lines)) {
		fmt.Fprintf(sum, "%d:%s", len(line), line)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// shortValue spells a value, and cuts a long one.
func shortValue(v rawjson.Value) string { return shrink.Text(wording.Value(v), 600) }
