package graph

import "cmp"

// ShortName is what to call a node in a sentence: its name, else its text, else
// its id, cut to 60 characters.
func (n *Node) ShortName() string {
	const longest = 60
	text := cmp.Or(n.Name(), n.Text("text"), n.ID)
	if runes := []rune(text[:min(len(text), 4*longest+4)]); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}
