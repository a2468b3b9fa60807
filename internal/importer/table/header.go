package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// role is what a column means. Any other column is a property.
type role int

const (
	idRole role = iota
	nameRole
	typeRole
	labelsRole
	sourceRole
	targetRole
	factsRole
	propertiesRole
	createdRole
	updatedRole
	fromRole
	toRole
)

// The headings of each role, best first, with no case or separators.
var (
	sharedHeadings = map[role][]string{
		propertiesRole: {"properties"}, createdRole: {"createdat"}, fromRole: {"validfrom"}, toRole: {"validto", "validuntil"},
	}
	nodeHeadings = map[role][]string{
		idRole:      {"id", "nodeid", "entityid", "identifier", "key"},
		nameRole:    {"name", "entityname", "fullname", "entity", "node", "title", "label"},
		typeRole:    {"type", "nodetype", "entitytype", "kind"},
		labelsRole:  {"labels", "tags"},
		factsRole:   {"observations", "observation", "facts"},
		updatedRole: {"updatedat"},
	}
	edgeHeadings = map[role][]string{
		idRole:     {"id", "edgeid"},
		typeRole:   {"relationtype", "relationshiptype", "edgetype", "relation", "relationship", "predicate", "type", "label", "kind"},
		sourceRole: {"sourceid", "source", "fromid", "startid", "from", "src", "subject"},
		targetRole: {"targetid", "target", "toid", "endid", "to", "dst", "destination", "object"},
	}
)

// header is the layout of a table.
type header struct {
	row
	separator byte
	edges     bool
	columns   map[role]int
}

const usualSeparators = ",;\t|"

var separatorLine = regexp.MustCompile(`(?i)^"?sep=([\t -~])`)

// findHeader looks past titles and comments for the row that names the
// columns: the first with the most known headings.
func findHeader(text string) (best *header) {
	const maxRows, maxBytes = 20, 1 << 20
	separators := []byte(usualSeparators)
	if m := separatorLine.FindStringSubmatch(text); m != nil {
		separators = []byte(m[1])
	}
	for _, separator := range separators {
		seen := 0
		for r := range rows(text[:min(len(text), maxBytes)], separator) {
			if h := readHeader(r, separator); h != nil && (best == nil || h.beats(best)) {
				best = h
			}
			seen++
			if seen == maxRows {
				break
			}
		}
	}
	return best
}

// beats compares two candidates. Data can look like headings too, so a later row
// wins only if the earlier has just one known heading, and so may be a title.
func (h *header) beats(other *header) bool {
	if h.line == other.line {
		return len(h.columns) > len(other.columns) || len(h.columns) == len(other.columns) && len(h.cells) > len(other.cells)
	}
	if h.line < other.line {
		return !other.beats(h)
	}
	return len(other.columns) == 1 && len(h.columns) > 1 && h.filledCells() > other.filledCells()
}

func (h *header) filledCells() int {
	return len(slices.DeleteFunc(slices.Clone(h.cells), func(c string) bool { return !filled(c) }))
}

func readHeader(r row, separator byte) *header {
	folded := make([]string, len(r.cells))
	for i, cell := range r.cells {
		folded[i] = strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) {
				return unicode.ToLower(c)
			}
			return -1
		}, cell)
	}
	asEdges := &header{row: r, separator: separator, edges: true, columns: findColumns(folded, edgeHeadings)}
	asNodes := &header{row: r, separator: separator, columns: findColumns(folded, nodeHeadings)}
	// Beside a name, "from" and "to" are more likely the dates of a thing.
	dated := slices.Contains(folded, "name") && slices.Contains(folded, "from")
	switch {
	case asEdges.has(sourceRole) && asEdges.has(targetRole) && !dated:
		return asEdges
	case asNodes.has(idRole) || asNodes.has(nameRole):
		return asNodes
	}
	return nil
}

func findColumns(folded []string, own map[role][]string) map[role]int {
	columns := map[role]int{}
	for _, headings := range []map[role][]string{own, sharedHeadings} {
		for r, names := range headings {
			if i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(folded, name) }); i >= 0 {
				columns[r] = slices.Index(folded, names[i])
			}
		}
	}
	return columns
}

func (h *header) has(r role) bool {
	_, ok := h.columns[r]
	return ok
}

// cell returns the text of a row under a role, or nothing.
func (h *header) cell(r row, of role) string {
	if i, ok := h.columns[of]; ok && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// keys returns the property that each column holds, or nothing for a column with a role.
func (h *header) keys() []string {
	keys := make([]string, len(h.cells))
	taken := map[string]int{}
	for i, cell := range h.cells {
		key := strings.Join(strings.Fields(trim(cell)), "_")
		if !camelCase.MatchString(key) {
			key = strings.ToLower(key)
		}
		if key == "" {
			key = fmt.Sprintf("column_%d", i+1)
		}
		for base := key; taken[key] > 0; taken[base]++ {
			key = fmt.Sprintf("%s_%d", base, taken[base]+1)
		}
		keys[i] = key
		taken[key] = 1
	}
	for r, i := range h.columns {
		if r != nameRole {
			keys[i] = ""
		} else if keys[i] != "title" {
			keys[i] = "name"
		}
	}
	return keys
}

var camelCase = regexp.MustCompile(`^[a-z][A-Za-z0-9]*$`)
