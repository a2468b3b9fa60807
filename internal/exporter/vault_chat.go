package exporter

import (
	"strings"
	"time"

	"loregraph/internal/graph"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")

// fileTitle is the title from which a note's name is made. A chat's starts with its day, so that chats sort by date.
func (v vault) fileTitle(n *graph.Node) string {
	if n.Type == graph.Chat && n.ValidFrom != 0 {
		return n.ValidFrom.Std().UTC().Format(time.DateOnly) + " " + v.title(n)
	}
	return v.title(n)
}

// conversation writes out the messages of a chat. Each is a quotation, so that
// a heading or an unclosed code block in one can't pass for the next message.
func (v vault) conversation(chat *graph.Node) string {
	var text strings.Builder
	for _, m := range v.Messages(chat) {
		speaker := "Assistant"
		if m.Text("role") == graph.RoleUser {
			speaker = "User"
		}
		text.WriteString("\n## " + speaker)
		if m.ValidFrom != 0 {
			text.WriteString(", " + m.ValidFrom.Std().UTC().Format("2006-01-02 15:04 MST"))
		}
		text.WriteString("\n\n")
		for line := range strings.SplitSeq(lineEnds.Replace(m.Text("text")), "\n") {
			text.WriteString(strings.TrimSuffix("> "+line, " ") + "\n")
		}
	}
	return text.String()
}
