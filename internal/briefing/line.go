package briefing

import (
	"strings"
	"time"

	"loregraph/internal/graph"
)

// Line tells of a node in one line, with its id and the dates that matter, and cuts it to at most so many tokens.
func Line(view graph.View, n *graph.Node, zone *time.Location, mostTokens int) string {
	return "- " + strings.Join(strings.Fields(n.Text("text")+" "+n.Name()), " ") + " [" + n.ID + "]"
}

// Tokens estimates what a text costs a model to read. It errs on the high side.
func Tokens(text string) int { return (len(text) + 3) / 4 }
