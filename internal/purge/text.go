package purge

import (
	"slices"
	"strings"
	"unicode/utf8"

	"loregraph/datastore"
	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// Limits on the text to erase. A shorter one would be found all over a memory.
const (
	MinText = 4 // characters
	MaxText = 64 << 10
)

// ownNames are what Loregraph reads in users' data. A memory in which they were replaced would not work.
var ownNames = []string{
	secrets.Placeholder, graph.BootstrapID, graph.Pinned, edit.MergedIDs, edit.MergedValues, succession.StatedKey, succession.FormerKey, document.RecordKey,
	"name", "title", "text", "kind", "source", "session", "confidence", "part_of",
	"heading", "line", "folder", "file", "unresolved", "attachments", "hash", "properties", "labels", "_extracted",
}

// textPurge is the purge of a piece of text, wherever it stands.
type textPurge struct {
	spellings []string
	replacer  *strings.Replacer
	planned   bool
	summary   Summary
}

// NewText returns the purge of a text, which is matched exactly.
func NewText(text string) (Planner, error) {
	switch {
	case len(text) > MaxText:
		return nil, fault.New(fault.TooLarge, "the text to erase may take %d KiB at most. Purge its node instead", MaxText>>10)
	case utf8.RuneCountInString(strings.TrimSpace(text)) < MinText:
		return nil, fault.Invalid("the text to erase must have at least %d characters, since a shorter one is part of much else. Purge its node instead", MinText)
	case slices.ContainsFunc(slices.Concat(ownNames, ownTimes), func(name string) bool { return strings.Contains(name, text) }):
		return nil, fault.Invalid("that text is part of a name that Loregraph itself relies on. Give more of what stands around it, or purge its node")
	}
	// It may be stored with other line ends, or inside JSON that is itself a string.
	unix := strings.ReplaceAll(text, "\r\n", "\n")
	quoted := string(rawjson.String(unix))
	spellings := slices.Compact([]string{quoted[1 : len(quoted)-1], strings.ReplaceAll(unix, "\n", "\r\n"), text, unix})
	spellings = append(spellings, longLines(unix)...)
	var pairs []string
	for _, spelling := range spellings {
		pairs = append(pairs, spelling, secrets.Placeholder)
	}
	return &textPurge{spellings: spellings, replacer: strings.NewReplacer(pairs...)}, nil
}

// longLines returns the lines of a text that are worth erasing by themselves. A
// private key in a document is stored in several passages, of which none has it whole.
func longLines(text string) []string {
	const shortest = 16
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if len(line) >= shortest && line != text && !strings.HasPrefix(line, "-----") {
			lines = append(lines, line)
		}
	}
	return lines
}

func (p *textPurge) Summary() Summary { return p.summary }

func (p *textPurge) isIn(text string) bool {
	return slices.ContainsFunc(p.spellings, func(spelling string) bool { return strings.Contains(text, spelling) })
}

// Plan returns the eraser for the records. It is never nil: the text may lie in
// a stored reply, or in a block that the file no longer uses.
func (p *textPurge) Plan(records datastore.Records) (datastore.Eraser, error) {
	x := &textEraser{purge: p, newIDs: map[string]string{}, changed: map[string]bool{}}
	taken, edges := map[string]bool{}, map[string]bool{}
	schemas := []string{records.Schema}
	err := replay(records, func(c *datastore.Change) {
		schemas = append(schemas, c.SchemaAfter)
		for _, pair := range c.Nodes {
			for _, n := range versions(pair) {
				x.noteID(n.ID, x.idOf(n), taken)
				if x.Node(n) != n {
					x.changed[n.ID] = true
				}
			}
		}
		for _, pair := range c.Edges {
			for _, e := range versions(pair) {
				for _, id := range []string{e.ID, e.SourceID, e.TargetID} {
					x.noteID(id, x.Text(id), taken)
				}
				if x.Edge(e) != e {
					edges[e.ID] = true
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	x.makeIDsUnique(taken)
	inSchema, err := x.checkSchemas(schemas)
	if !p.planned {
		p.planned = true
		p.summary = Summary{Found: inSchema || len(x.changed)+len(edges) > 0, Edges: len(edges)}
		for id := range x.changed {
			p.summary.Changed = append(p.summary.Changed, x.id(id))
		}
		slices.Sort(p.summary.Changed)
	}
	return x, err
}
