package table

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/lists"
)

// role is what a column means. Any other column is a property.
type role int

const (
	idRole role = iota
	nameRole
	typeRole
	sourceRole
	targetRole
	labelsRole
	factsRole
	propertiesRole
	createdRole
	updatedRole
	fromRole
	toRole
)

// The headings of each role, best first, with no case or separators. They also
// give the old reading of a table, so a new heading belongs in readHeader.
var (
	nodeHeadings = map[role]string{
		idRole:      "id nodeid entityid identifier key",
		nameRole:    "name entityname fullname entity node title label",
		typeRole:    "type nodetype entitytype kind",
		labelsRole:  "labels tags",
		factsRole:   "observations observation facts",
		updatedRole: "updatedat",
	}
	edgeHeadings = map[role]string{
		idRole:     "id edgeid",
		typeRole:   "relationtype relationshiptype edgetype relation relationship predicate type label kind",
		sourceRole: "sourceid source fromid startid from src subject",
		targetRole: "targetid target toid endid to dst destination object",
	}
	sharedHeadings = map[role]string{propertiesRole: "properties", createdRole: "createdat", fromRole: "validfrom", toRole: "validto validuntil"}

	punctuation = regexp.MustCompile(`[^\pL\p{Nd}]+`)
	camelCase   = regexp.MustCompile(`^[a-z][A-Za-z0-9]*$`)
)

const noHeadings = `it has no row of headings that names nodes or edges. Give nodes a column "id" or "name", and edges the columns "source" and "target"`

// header is the row that names a table's columns, and what it says of them.
type header struct {
	row
	rows  iter.Seq[row] // of the whole table
	edges bool
	roles map[role]int
	// nameParts are the columns of a person's first, middle and last name, if those make the name.
	nameParts []int
	// isNameGuessed says that only a heading such as "Company Name" was found, which a title may have too.
	isNameGuessed bool
	// names are the headings without what Neo4j adds to them, which is in fields.
	names, folded []string
	fields        []field
}

// findHeader looks past titles for the row that names the columns, in each way to read a table.
func findHeader(readings ...iter.Seq[row]) (best *header) {
	const mostRowsAbove = 20
	for _, rows := range readings {
		seen := 0
		for r := range rows {
			if r.isEmpty() {
				continue
			}
			if h := candidate(r); h != nil && (best == nil || h.beats(best)) {
				best, h.rows = h, rows
			}
			seen++
			if seen == mostRowsAbove {
				break
			}
		}
	}
	return best
}

// candidate reads a row as headings, if it can be that. Under a wrong separator
// a wide row is one long cell, which would take seconds to match against every convention.
func candidate(r row) *header {
	const longestHeading = 16 << 10
	if r.err != nil || len(r.cells) == 1 && len(r.cells[0]) > longestHeading {
		return nil
	}
	r.cells = lists.First(r.cells, maxColumns+1) // enough to be refused
	return readHeader(r)
}

// beats compares two candidates. Data can look like headings too, so the earlier row wins unless it is a title.
func (h *header) beats(other *header) bool {
	switch {
	case h.number < other.number:
		return !h.isTitleOf(other)
	case h.number > other.number:
		return other.isTitleOf(h)
	}
	return cmp.Or(len(h.roles)-len(other.roles), len(h.cells)-len(other.cells)) > 0
}

// isTitleOf recognises a row such as "Title,Staff list" or "Name:,HR" above the real headings.
func (h *header) isTitleOf(later *header) bool {
	isShort := len(h.filled()) <= 2
	switch {
	case len(h.roles)+len(h.nameParts) > 1:
		return false
	case later.width() == h.width():
		return isShort && h.looksLikeCaption() && !later.looksLikeCaption()
	}
	return later.width() > h.width() && (isShort || len(later.roles) > 1)
}

func (h *header) looksLikeCaption() bool {
	return h.isNameGuessed || strings.HasSuffix(trim(h.filled()[0]), ":")
}

// listedHeader reads a row by the lists of headings alone. It returns nil if they find neither nodes nor edges.
func listedHeader(r row) *header {
	asEdges, asNodes := newHeader(r, r.cells, true), newHeader(r, r.cells, false)
	// Beside a name, "from" and "to" are more likely the dates of a thing.
	dated := asNodes.find("name") >= 0 && asNodes.find("from") >= 0
	switch {
	case asEdges.has(sourceRole) && asEdges.has(targetRole) && !dated:
		return asEdges
	case asNodes.has(idRole) || asNodes.has(nameRole):
		return asNodes
	}
	return nil
}

func newHeader(r row, names []string, edges bool) *header {
	h := &header{row: r, edges: edges, roles: map[role]int{}, names: names, folded: lists.Map(names, fold)}
	own := nodeHeadings
	if edges {
		own = edgeHeadings
	}
	for _, list := range []map[role]string{own, sharedHeadings} {
		for of, headings := range list {
			h.assign(of, headings)
		}
	}
	return h
}

// assign gives a role that is still free to the column with the first of the headings.
func (h *header) assign(of role, headings string) {
	if i := h.find(headings); i >= 0 && !h.has(of) {
		h.roles[of] = i
	}
}

func (h *header) find(headings string) int {
	for heading := range strings.FieldsSeq(headings) {
		if i := slices.Index(h.folded, heading); i >= 0 {
			return i
		}
	}
	return -1
}

func fold(heading string) string { return strings.ToLower(punctuation.ReplaceAllString(heading, "")) }

func (h *header) has(of role) bool {
	_, ok := h.roles[of]
	return ok
}

// cell returns the text of a row under a role, or nothing.
func (h *header) cell(r row, of role) string {
	if !h.has(of) {
		return ""
	}
	return r.cell(h.roles[of])
}

// nameIn returns the name of the thing in a row.
func (h *header) nameIn(r row) string {
	if h.nameParts == nil {
		return h.cell(r, nameRole)
	}
	return strings.Join(lists.Filter(lists.Map(h.nameParts, r.cell), filled), " ")
}

func keyOf(heading string) string {
	key := strings.Join(strings.Fields(trim(heading)), "_")
	if camelCase.MatchString(key) {
		return key
	}
	return strings.ToLower(key)
}

// keys returns the property that each column holds, or nothing for a column with a role.
func (h *header) keys() []string {
	keys := make([]string, len(h.names))
	taken := map[string]int{}
	for i, name := range h.names {
		key := cmp.Or(keyOf(name), fmt.Sprintf("column_%d", i+1))
		for base := key; taken[key] > 0; taken[base]++ {
			key = fmt.Sprintf("%s_%d", base, taken[base]+1)
		}
		keys[i], taken[key] = key, 1
	}
	for _, i := range h.roles {
		if !h.has(nameRole) || i != h.roles[nameRole] {
			keys[i] = ""
		} else if keys[i] != "title" {
			keys[i] = "name"
		}
	}
	return keys
}
