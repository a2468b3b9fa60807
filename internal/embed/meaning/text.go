package meaning

import (
	"crypto/sha256"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
)

// textOf returns what the model reads of a node: a fact's text and cues, a
// passage's text, the start of a message's, or else the name and the other values.
// It is empty for no node, and for a chat, which is found through its messages.
func textOf(n *graph.Node) string {
	const longest = 32_000    // no provider reads more
	const messageStart = 1000 // about what the default model reads at once
	if n == nil || n.Type == graph.Chat {
		return ""
	}
	text := n.OwnText()
	if n.Type == graph.Message {
		return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), messageStart)], ""))
	}
	if n.Type == graph.Fact {
		for cue := range n.Properties.Get("cues").Leaves() {
			text += "\n" + cue.Text()
		}
	} else if n.Type != graph.Passage {
		name := n.Name()
		parts := []string{name}
		for _, value := range edit.Knowledge(n).All() {
			for leaf := range value.Leaves() {
				if part := leaf.Text(); part != name {
					parts = append(parts, part)
				}
			}
		}
		text = strings.Join(parts, "\n")
	}
	return strings.TrimSpace(text[:min(len(text), longest)])
}

// digest stands for one text as one model read it.
type digest [12]byte

func digestOf(model, text string) digest {
	sum := sha256.Sum256([]byte(model + "\x00" + text))
	return digest(sum[:])
}
