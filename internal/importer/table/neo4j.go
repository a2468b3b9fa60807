package table

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// field is what a heading of Neo4j, such as personId:ID(People) or roles:string[], says after its name.
type field struct {
	kind string // in lower case
	// space is the group within which an id is unique.
	space  string
	isList bool
}

var (
	neo4jHeading = regexp.MustCompile(`(?i)^([^,;\t|]*?):(id|start_id|end_id|label|type|ignore|string|char|boolean|byte|short|int|long|float|double|point|duration|date|(?:local)?(?:date)?time)(\[\])?(?:\((.*)\))?(?:\{.*\})?(?::\w+)?$`)
	numberKinds  = []string{"byte", "short", "int", "long", "float", "double"}
	apocHeadings = map[string]string{"_id": ":ID", "_labels": ":LABEL", "_start": ":START_ID", "_end": ":END_ID", "_type": ":TYPE"}
	// The end of a file's name that numbers the parts of a table, or only says that it holds edges.
	partSuffix  = regexp.MustCompile(`(?i)([-_.]?(part)?[-_]?\d+)?\.\w+$`)
	edgesSuffix = regexp.MustCompile(`(?i)(^|[-_. ])(rels?|relations?|relationships?|edges?|links?)$`)
	spaceSuffix = regexp.MustCompile(`(?i)(^|[-_ ])ids?$`)
)

// neo4jHeader reads the headings of neo4j-admin's import, and of APOC's export. It returns nil for any others.
func neo4jHeader(r row) *header {
	names, fields := lists.Map(r.cells, trim), make([]field, len(r.cells))
	isAPOC := slices.Contains(names, "_labels") || slices.Contains(names, "_start")
	columns := map[string]int{}
	for i, name := range names {
		if isAPOC {
			name = cmp.Or(apocHeadings[name], name)
			fields[i].kind = "apoc"
		}
		if m := neo4jHeading.FindStringSubmatch(width.Fold.String(name)); m != nil {
			names[i], fields[i] = m[1], field{kind: strings.ToLower(m[2]), isList: m[3] != "", space: m[4]}
			columns[fields[i].kind] = i
		}
		if fields[i].kind == "ignore" {
			names[i] = ""
		}
	}
	_, hasStart := columns["start_id"]
	_, hasEnd := columns["end_id"]
	h := newHeader(r, names, hasStart && hasEnd)
	h.fields = fields
	roles := map[string]role{"id": idRole, "label": typeRole}
	if h.edges {
		roles = map[string]role{"start_id": sourceRole, "end_id": targetRole, "type": typeRole}
		delete(h.roles, idRole) // to Neo4j it is a property, which may repeat
	}
	found := false
	for kind, of := range roles {
		if i, ok := columns[kind]; ok {
			h.roles[of], found = i, true
		}
	}
	if found && !h.edges && !h.has(nameRole) && listedHeader(r) == nil {
		h.findOwnName()
	}
	if !found || !h.edges && !h.has(idRole) && !h.has(nameRole) {
		return nil
	}
	return h
}

// splitNodesFromEdges splits a table of APOC, which has the columns of nodes before those of edges. Any other stays whole.
func (s *sheet) splitNodesFromEdges() []*sheet {
	at := s.roles[sourceRole]
	if s.fields == nil || !slices.Contains(s.fields[:at], field{kind: "label"}) {
		return []*sheet{s}
	}
	nodes := &sheet{header: neo4jHeader(row{cells: s.cells[:at], separator: s.separator}), path: s.path, name: s.name, place: s.place}
	edges := &sheet{header: neo4jHeader(row{cells: s.cells[at:], separator: s.separator}), path: s.path, name: s.name, place: s.place}
	if nodes.header == nil || edges.header == nil {
		return []*sheet{s}
	}
	for _, r := range s.body {
		if r.cell(at) == "" {
			nodes.body = append(nodes.body, r)
		} else {
			r.cells = r.cells[at:]
			edges.body = append(edges.body, r)
		}
	}
	return []*sheet{nodes, edges}
}

// decimalsOf settles a doubt about 2.300 by a column's heading. Neo4j writes fractions with a point, but an int has none.
func (h *header) decimalsOf(i int, ofTable decimals) decimals {
	if ofTable == unknownDecimals && h.fields != nil && h.fields[i].kind != "int" && h.fields[i].kind != "long" {
		return pointDecimals
	}
	return ofTable
}

// useFields lets the headings of Neo4j decide how their columns are read.
func (s *sheet) useFields() {
	for i, f := range s.fields {
		c := &s.columns[i]
		isBareID := f.kind == "id" && (s.names[i] == "" || s.folded[i] == "id")
		isNumber := slices.Contains(numberKinds, f.kind)
		mayBeLocal := isNumber && (!all(s.cellsOf(i), isJSONNumber) || all(s.cellsOf(i), asCommaNumber.reads))
		switch {
		case f.kind == "ignore", f.kind == "label", isBareID:
			c.key = ""
		case f.kind == "id":
			*c = column{cmp.Or(c.key, keyOf(s.names[i])), rawjson.String}
		case f.kind == "apoc":
			c.parse = orList(c.parse)
		case !f.isList && (strings.Contains(f.kind, "date") || mayBeLocal):
			// These are read as in any table, since a spreadsheet may have saved them in its own way.
		case f.kind != "":
			c.parse = f.parse
		}
	}
}

func (f field) parse(cell string) rawjson.Value {
	if f.isList {
		return rawjson.List(lists.Map(lists.Map(strings.Split(cell, ";"), trim), field{kind: f.kind}.parse)...)
	}
	switch {
	case f.kind == "boolean":
		return orText(asBoolean)(cell)
	case slices.Contains(numberKinds, f.kind) && isJSONNumber(cell):
		return rawjson.Value(cell)
	}
	return rawjson.String(cell)
}

func isJSONNumber(cell string) bool {
	value, err := rawjson.Clean([]byte(cell))
	return err == nil && string(value) == cell && value.Kind() == rawjson.KindNumber
}

// orList reads the lists that APOC writes as JSON.
func orList(parse parser) parser {
	return func(cell string) rawjson.Value {
		if strings.HasPrefix(cell, "[") {
			if list, err := rawjson.Clean([]byte(cell)); err == nil {
				return list
			}
		}
		return parse(cell)
	}
}

// idIn returns the id under a role. It starts with its space, if it has one, so that person 1 is not movie 1.
func (h *header) idIn(r row, of role) string {
	id := h.cell(r, of)
	if id == "" || h.fields == nil {
		return id
	}
	own := h.fields[h.roles[of]]
	if own.kind == "id" { // several columns together may make the id
		id = ""
		for i, f := range h.fields {
			if f == own {
				id += r.cell(i)
			}
		}
	}
	if own.space == "" {
		return id
	}
	return own.space + ":" + id
}

// neo4jType returns the type and the further labels of a row. Where the table has no column for
// them, Neo4j was told on its command line. Then the space of the ids or the file's name comes nearest.
func (s *sheet) neo4jType(r row) (itemType string, labels []string) {
	switch {
	case s.has(typeRole) && s.fields[s.roles[typeRole]].kind == "label":
		labels = strings.FieldsFunc(s.cell(r, typeRole), func(c rune) bool { return c == ';' || c == ':' })
		if len(labels) == 0 {
			return "", nil
		}
		return labels[0], labels[1:]
	case s.has(typeRole):
		return s.cell(r, typeRole), nil
	case s.edges:
		return edgesSuffix.ReplaceAllString(cmp.Or(s.name, partSuffix.ReplaceAllString(filepath.Base(s.path), "")), ""), nil
	}
	return spaceSuffix.ReplaceAllString(s.fields[s.roles[idRole]].space, ""), nil
}
