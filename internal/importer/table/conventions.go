package table

import (
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/lists"
)

var (
	word = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pL+|\d+`)
	// The words by which two headings differ if they name the ends of an edge. The vague ones also name other pairs.
	clearEnds = map[string]string{"source": "target", "from": "to", "src": "dst", "subject": "object", "origin": "destination"}
	vagueEnds = map[string]string{"start": "end", "head": "tail", "parent": "child", "1": "2", "a": "b"}
	idWord    = regexp.MustCompile(`\b(u?u?id|guid|key|node|entity)\b`)
	namePart  = regexp.MustCompile(`^(first|last|given|family)name$`)
	// otherPair matches headings that tell when an edge holds, or of what kind its ends are.
	otherPair = regexp.MustCompile(`\b(valid|date|time|day|month|year|at|type|kind|labels?)\b|^start$`)
)

// readHeader reads a row as headings. It returns nil if they name neither nodes nor edges.
func readHeader(r row) *header {
	if h := neo4jHeader(r); h != nil {
		return h
	}
	h := listedHeader(r)
	if h == nil || !h.edges {
		h = newHeader(r, r.cells, false)
		if paired := pairedHeader(h); paired != nil {
			h = paired
		}
	}
	if h.edges {
		h.assign(typeRole, "reltype rel linktype relationname interaction")
		return h
	}
	h.assign(idRole, "uid uuid guid")
	h.assign(nameRole, "nodename nodelabel displayname")
	h.findNameParts()
	if h.has(idRole) || h.has(nameRole) || h.nameParts != nil || h.findOwnName() {
		return h
	}
	return nil
}

// findNameParts lets a first and a last name make the name. Beside them, a title is "Dr." or a job.
func (h *header) findNameParts() {
	first, last := h.find("firstname givenname"), h.find("lastname familyname surname")
	hasFullName := h.has(nameRole) && h.roles[nameRole] != h.find("title label")
	if first >= 0 && last >= 0 && !hasFullName {
		delete(h.roles, nameRole)
		h.nameParts = lists.Filter([]int{first, h.find("middlename"), last}, func(i int) bool { return i >= 0 })
	}
}

// findOwnName makes a column such as "Company Name" the name, and reports whether there is one.
// It is the first or second, as later ones tend to name something else, such as the customer of an order.
func (h *header) findOwnName() bool {
	for i, heading := range lists.First(h.names, 2) {
		if strings.HasSuffix(wordsOf(heading), " name") && !namePart.MatchString(h.folded[i]) && !strings.ContainsAny(heading, separators) {
			h.roles[nameRole], h.isNameGuessed = i, true
			return true
		}
	}
	return false
}

// wordsOf turns "fromUID" into "from uid".
func wordsOf(heading string) string {
	return strings.ToLower(strings.Join(word.FindAllString(heading, -1), " "))
}

// pairedHeader looks for two headings such as from_uid and to_uid, and reads the row as those of edges.
// A table with a name column holds nodes. One with an id column does too, unless the pair holds ids.
func pairedHeader(asNodes *header) *header {
	h := newHeader(asNodes.row, asNodes.cells, true)
	if asNodes.has(nameRole) && asNodes.folded[asNodes.roles[nameRole]] != "label" {
		return nil
	}
	headings := lists.Map(lists.First(h.cells, 100), wordsOf)
	mayBeNodes := asNodes.has(idRole) || asNodes.has(nameRole) || asNodes.find("lastname") >= 0
	for _, needsID := range []bool{true, false} {
		for source, heading := range headings {
			holdsIDs := idWord.MatchString(heading)
			if otherPair.MatchString(heading) || !holdsIDs && (needsID || mayBeNodes) {
				continue
			}
			target := otherEnd(heading, headings, clearEnds)
			if target < 0 && (holdsIDs || h.has(typeRole)) {
				target = otherEnd(heading, headings, vagueEnds)
			}
			if target >= 0 {
				h.roles[sourceRole], h.roles[targetRole] = source, target
				return h
			}
		}
	}
	return nil
}

// otherEnd returns the column whose heading is this one with one word turned round, or -1.
func otherEnd(heading string, headings []string, opposites map[string]string) int {
	words := strings.Split(heading, " ")
	for i, one := range lists.First(words, 5) {
		turned := slices.Clone(words)
		turned[i] = opposites[one]
		if at := slices.Index(headings, strings.Join(turned, " ")); turned[i] != "" && at >= 0 {
			return at
		}
	}
	return -1
}

// ownKey returns the cell of a first column such as person_id. Edges may call the node by it.
func (s *sheet) ownKey(r row) string {
	if s.has(idRole) || !strings.HasSuffix(s.folded[0], "id") || !idWord.MatchString(wordsOf(s.names[0])) {
		return ""
	}
	return r.cell(0)
}
