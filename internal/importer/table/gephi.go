package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

var direction = regexp.MustCompile(`(?i)^(directed|undirected|mixed)$`)

// findDirections returns the column "Type" of a table of edges, if it only says whether they
// are directed, as in Gephi. Then "Kind" or "Label" becomes the type. Otherwise it returns -1.
func (s *sheet) findDirections() int {
	at := s.find("type")
	if !s.edges || at < 0 || s.fields != nil || s.has(propertiesRole) {
		return -1
	}
	if cells := s.cellsOf(at); len(cells) == 0 || !all(cells, direction.MatchString) {
		return -1
	}
	if s.roles[typeRole] == at {
		delete(s.roles, typeRole)
		for _, heading := range []string{"kind", "label", "reltype", "interaction"} {
			if i := s.find(heading); i >= 0 && areTypes(s.cellsOf(i)) {
				s.assign(typeRole, heading)
			}
		}
	}
	return at
}

// areTypes tells the names of relations from numbers, and from captions that differ for each edge.
func areTypes(cells []string) bool {
	const surelyFew = 100
	hasLetter := func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }
	return slices.ContainsFunc(cells, hasLetter) && len(lists.SortedSet(cells)) <= max(surelyFew, len(cells)/2)
}

// asDirected gives false for an edge that is undirected, and nothing for any other.
func asDirected(cell string) rawjson.Value {
	if strings.EqualFold(cell, "undirected") {
		return "false"
	}
	return ""
}
