package effects

import (
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/display"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/purge"
	"loregraph/internal/wording"
)

// OfPurge returns what a purge takes, and the facts that it spares although they may repeat it.
func OfPurge(reach *purge.Reach, byText bool, spared []string) List {
	var all []effect
	for _, p := range reach.Nodes {
		e := effect{outcome: outcomeErased, node: p.Before}
		switch {
		case byText:
			e = effect{outcome: outcomeRedacted, node: p.After}
		case p.After != nil && p.Before.Type == graph.Chat:
			e = effect{outcome: outcomeChanged, node: p.Before, detail: "loses its title, which may come from the message"}
		case p.After != nil && p.Before.Type == graph.Passage && p.After.Text("text") != p.Before.Text("text"):
			e = effect{outcome: outcomeChanged, node: p.Before, detail: "loses the line that the fact came from"}
		case p.After != nil:
			e = effect{outcome: outcomeChanged, node: p.Before, detail: "loses what a merge copied into it"}
			e.values = differences(propertyValues(p.Before.Properties), propertyValues(p.After.Properties))
		}
		details := []string{e.detail}
		if container := reach.WholeOf(p.Before); container != nil && display.RefOf(container).Name != display.RefOf(e.node).Name {
			details = append(details, "in "+wording.Quote(display.RefOf(container).Name))
		}
		if !reach.IsLive(p.Before) {
			details = append(details, "only in the history")
		}
		e.detail = strings.Join(lists.Filter(details, func(d string) bool { return d != "" }), ", ")
		all = append(all, e)
	}
	for _, p := range reach.Edges {
		switch {
		case byText && p.Before.Type == p.After.Type && p.Before.Properties == p.After.Properties: // only an id holds it
		case byText:
			all = append(all, effect{outcome: outcomeRedacted, edge: p.After})
		case (!display.IsBelonging(p.Before.Type) && p.Before.Type != graph.Supersedes) || len(reach.Nodes) == 0:
			all = append(all, effect{outcome: outcomeErased, edge: p.Before})
		}
	}
	for _, id := range spared {
		all = append(all, effect{outcome: outcomeSpared, node: reach.Node(id)})
	}
	return all
}

// PurgeDigest goes by ids alone. A digest of the text would let a short secret be guessed.
func PurgeDigest(reach *purge.Reach) string {
	return Digest(slices.Concat(
		lists.Map(reach.Nodes, func(p graph.Pair[graph.Node]) string { return fmt.Sprintln("node", p.Latest().ID, p.After == nil) }),
		lists.Map(reach.Edges, func(p graph.Pair[graph.Edge]) string { return fmt.Sprintln("edge", p.Latest().ID, p.After == nil) }),
	))
}

// OnOthers returns what the deletion before a purge does besides, such as a fact that holds again.
func (x *Effects) OnOthers() List {
	return lists.Filter(x.all, func(e effect) bool { return e.outcome != outcomeDeleted && e.outcome != outcomeUnlinked })
}
