package purge

import (
	"maps"
	"slices"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// drawnRecords knows which facts an import drew from which passages. Each has the words
// of the other, so a passage takes its facts along, and a fact takes its lines.
type drawnRecords struct {
	facts map[string]instance     // by id
	lines map[factSource][]string // the hashes of all the lines, or tags, that a fact has had there
}

// factSource is a passage or its note, and the id of a fact that was drawn from it.
type factSource struct {
	node instance
	fact string
}

func (r drawnRecords) read(n *graph.Node) {
	if n.Type == graph.Fact && n.Text(graph.FromNoteKey) != "" {
		r.facts[n.ID] = instanceOf(n)
	}
	for _, d := range n.Drawn() {
		r.add(factSource{instanceOf(n), d.Fact}, d.Lines)
		if section := strings.LastIndexByte(n.ID, '#'); section >= 0 && d.Tags != nil {
			r.add(factSource{instance{id: n.ID[:section]}, d.Fact}, d.Tags)
		}
	}
}

func (r drawnRecords) add(from factSource, hashes []string) {
	r.lines[from] = lists.Unique(append(r.lines[from], hashes...))
}

// extend adds to the instances the facts that were drawn from the passages among them.
func (r drawnRecords) extend(instances map[instance]bool) {
	for from := range r.lines {
		if fact, ok := r.facts[from.fact]; ok && instances[from.node] {
			instances[fact] = true
		}
	}
}

// erasedLines has the hashes of what goes with a fact: lines by the id of their passage, and tags by that of their note.
type erasedLines map[string][]string

// linesOf returns the lines of the facts that are among the instances.
// A backup from before a fact was drawn knows nothing of it, so known has those found so far.
func (r drawnRecords) linesOf(instances map[instance]bool, known erasedLines) erasedLines {
	erased := erasedLines{}
	maps.Copy(erased, known)
	for from, hashes := range r.lines {
		if instances[r.facts[from.fact]] {
			erased[from.node.id] = slices.Concat(erased[from.node.id], hashes)
		}
	}
	return erased
}

// from returns a version of a node without the erased lines and tags.
func (erased erasedLines) from(n *graph.Node) *graph.Node {
	hashes := erased[n.ID]
	isErased := func(text string) bool { return slices.Contains(hashes, graph.LineHash(text)) }
	left := *n
	switch {
	case hashes == nil:
	case n.Type == graph.Document:
		left = document.WithoutTags(left, isErased)
	case n.Type == graph.Passage:
		left = withoutLines(n, hashes)
	}
	if left == *n {
		return n
	}
	return &left
}

// withoutLines also marks the record of the lines, which tells later imports to leave them out too.
func withoutLines(n *graph.Node, hashes []string) graph.Node {
	drawn := n.Drawn()
	for i, d := range drawn {
		if slices.ContainsFunc(d.Lines, func(hash string) bool { return slices.Contains(hashes, hash) }) {
			drawn[i] = graph.Drawn{Key: d.Key, Lines: []string{graph.LineHash(document.ErasedLine)}, Purged: true}
		}
	}
	lines := strings.Split(n.Text("text"), "\n")
	for i, line := range lines {
		if slices.Contains(hashes, graph.LineHash(line)) {
			lines[i] = document.ErasedLine
		}
	}
	left := n.WithDrawn(drawn)
	left.Properties = left.Properties.With("text", rawjson.String(strings.Join(lines, "\n")))
	return left
}
