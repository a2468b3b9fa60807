package display

import (
	"cmp"
	"slices"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/planning"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// LongestName is the most bytes of a name that is made from a text.
const LongestName = 120

// NameOf returns what a person would call a node. It is never empty, and never a random id.
func NameOf(n *graph.Node) string {
	name := strings.TrimSpace(n.Name())
	switch {
	case n.Type == graph.Fact || n.Type == graph.Message:
		return cmp.Or(FirstWords(n.Text("text"), LongestName), "Empty "+string(ClassOf(n)))
	case n.Type == graph.Passage:
		return cmp.Or(n.Text("heading"), OpeningOf(n, LongestName), "Empty passage")
	case n.ID == graph.BootstrapID:
		return cmp.Or(name, "Instructions for agents")
	case planning.Owns(n):
		return planning.Title(n)
	case graph.IsUser(n) && (name == "" || name == graph.Me):
		return "You"
	case name != "":
		return name
	case ClassOf(n) != ThingClass:
		return "Untitled " + string(ClassOf(n))
	case !graph.IsRandomID(n.ID):
		return cmp.Or(FirstWords(n.Text("text"), LongestName), n.ID)
	}
	for _, m := range PlainProperties(n) {
		if m.Value.Kind() == rawjson.KindString {
			return FirstWords(m.Value.Text(), LongestName)
		}
	}
	return "Unnamed " + wording.Name(n.Type)
}

// PlainProperties returns a node's plain values other than its names. It leaves out what is kept for programs.
func PlainProperties(n *graph.Node) []rawjson.Member {
	return slices.DeleteFunc(edit.WithoutBookkeeping(n.Properties).Members(), func(m rawjson.Member) bool {
		text := strings.TrimSpace(m.Value.Text())
		isPlain := m.Value.Kind() == rawjson.KindString || m.Value.Kind() == rawjson.KindNumber
		return !isPlain || text == "" || graph.IsSystem(m.Key) || graph.IsRandomID(text) || m.Key == "name" || m.Key == "title" || m.Key == "source"
	})
}
