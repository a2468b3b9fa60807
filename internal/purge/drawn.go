package purge

import (
	"maps"
	"slices"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

// drawnRecords knows which facts an import drew from which passages. Each has the words
// of the other, so a passage takes its facts along, and a fact takes its lines.
type drawnRecords struct {
	facts map[string]instance        // by id
	lines map[origin]map[string]bool // the hashes of all the lines that a fact has had there
}

// origin is a passage, and the id of a fact that was drawn from it.
type origin struct {
	passage instance
	fact    string
}

func (r drawnRecords) read(n *graph.Node) {
	if n.Type == graph.Fact && n.Text(graph.FromNoteKey) != "" {
		r.facts[n.ID] = instanceOf(n)
	}
	for _, d := range n.Drawn() {
		from := origin{instanceOf(n), d.Fact}
		if r.lines[from] == nil {
			r.lines[from] = map[string]bool{}
		}
		for _, hash := range d.Lines {
			r.lines[from][hash] = true
		}
	}
}

// extend adds to the instances the facts that were drawn from the passages among them.
func (r drawnRecords) extend(instances map[instance]bool) {
	for from := range r.lines {
		if fact, ok := r.facts[from.fact]; ok && instances[from.passage] {
			instances[fact] = true
		}
	}
}

// erasedLines has, by the id of a passage, the hashes of its lines that go with a fact.
type erasedLines map[string]map[string]bool

// linesOf returns the lines of the facts that are among the instances.
// A backup from before a fact was drawn knows nothing of it, so known has those found so far.
func (r drawnRecords) linesOf(instances map[instance]bool, known erasedLines) erasedLines {
	erased := erasedLines{}
	add := func(passage string, hashes map[string]bool) {
		if erased[passage] == nil {
			erased[passage] = map[string]bool{}
		}
		maps.Copy(erased[passage], hashes)
	}
	for passage, hashes := range known {
		add(passage, hashes)
	}
	for from, hashes := range r.lines {
		if instances[r.facts[from.fact]] {
			add(from.passage.id, hashes)
		}
	}
	return erased
}

// from returns a version of a node without the erased lines. Its record tells later imports to leave them out too.
func (erased erasedLines) from(n *graph.Node) *graph.Node {
	hashes := erased[n.ID]
	if n.Type != graph.Passage || hashes == nil {
		return n
	}
	drawn := n.Drawn()
	for i, d := range drawn {
		if slices.ContainsFunc(d.Lines, func(hash string) bool { return hashes[hash] }) {
			drawn[i] = graph.Drawn{Key: d.Key, Lines: []string{graph.LineHash(document.ErasedLine)}, Purged: true}
		}
	}
	lines := strings.Split(n.Text("text"), "\n")
	for i, line := range lines {
		if hashes[graph.LineHash(line)] {
			lines[i] = document.ErasedLine
		}
	}
	left := n.WithDrawn(drawn)
	left.Properties = left.Properties.With("text", rawjson.String(strings.Join(lines, "\n")))
	if left == *n {
		return n
	}
	return &left
}
