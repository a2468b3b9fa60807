package ask

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/llm"
	"loregraph/internal/moment"
)

// longestRecord is in tokens. It fits a whole passage of prose.
const longestRecord = 800

// Evidence is what a model may be shown of the memory, the most telling first.
type Evidence struct {
	Nodes []*graph.Node
	// Zone is the one in which the model is shown times. Nil is UTC.
	Zone *time.Location
	// Cut says that the model was not shown all of it.
	Cut   bool
	lines []line
}

// line is a node's record, or a remark that is of use only beside the records that it needs.
type line struct {
	text  string
	node  *graph.Node
	needs []string
}

// Say adds a remark on the nodes with the ids.
func (e *Evidence) Say(text string, ids ...string) {
	e.lines = append(e.lines, line{text: text, needs: ids})
}

// Show adds the records of nodes, each once.
func (e *Evidence) Show(nodes ...*graph.Node) {
	for _, n := range nodes {
		if !slices.Contains(e.Nodes, n) {
			e.Nodes = append(e.Nodes, n)
			e.lines = append(e.lines, line{node: n, text: fmt.Sprintf("Record %q (%s%s): %s", n.ID, n.Type, e.span(n.Validity), edit.Knowledge(n))})
		}
	}
}

// ShowEdges adds how the records are joined.
func (e *Evidence) ShowEdges(edges []*graph.Edge) {
	for _, edge := range edges {
		properties := ""
		if own := edit.WithoutBookkeeping(edge.Properties).Without("source"); !own.IsEmpty() {
			properties = " " + string(own)
		}
		e.Say(fmt.Sprintf("%q %s %q%s%s", edge.SourceID, edge.Type, edge.TargetID, e.span(edge.Validity), properties), edge.SourceID, edge.TargetID)
	}
}

// dropChats takes out the records of chats and messages, and the remarks on them.
func (e *Evidence) dropChats() {
	dropped := lists.Map(lists.Filter(e.Nodes, (*graph.Node).IsChatOrMessage), graph.NodeID)
	e.Nodes = slices.DeleteFunc(e.Nodes, (*graph.Node).IsChatOrMessage)
	e.lines = slices.DeleteFunc(e.lines, func(l line) bool {
		return l.node.IsChatOrMessage() || slices.ContainsFunc(l.needs, func(id string) bool { return slices.Contains(dropped, id) })
	})
}

// fit returns the lines that fit in room tokens, and the nodes whose records are among them.
func (e *Evidence) fit(room int) (text string, shown []*graph.Node) {
	var out strings.Builder
	longest := min(longestRecord, room-1)
	isShown := map[string]bool{}
	for _, l := range e.lines {
		clipped := llm.Clip(l.text, longest) + "\n"
		tokens := llm.Tokens(clipped)
		if tokens > room || slices.ContainsFunc(l.needs, func(id string) bool { return !isShown[id] }) {
			e.Cut = true
			continue
		}
		e.Cut = e.Cut || clipped != l.text+"\n"
		out.WriteString(clipped)
		room -= tokens
		if l.node != nil {
			shown = append(shown, l.node)
			isShown[l.node.ID] = true
		}
	}
	return out.String(), shown
}

func (e *Evidence) span(v graph.Validity) (text string) {
	if v.ValidFrom != 0 {
		text = ", from " + e.local(v.ValidFrom)
	}
	if v.ValidTo != 0 {
		text += ", until " + e.local(v.ValidTo)
	}
	return text
}

// local writes a time so that its date is the one that the user would give.
func (e *Evidence) local(t moment.Time) string {
	zone := cmp.Or(e.Zone, time.UTC)
	if text := t.Std().In(zone).Format(time.RFC3339); strings.HasPrefix(text, t.Day(zone)) {
		return text
	}
	return t.String()
}
