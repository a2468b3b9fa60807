package search

import (
	"cmp"
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// matchMode is what a node must hold to count as a match.
type matchMode uint8

const (
	matchAnyWord  matchMode = iota
	matchLiteral            // the query as typed
	matchAllWords           // the fallback when no node holds it so
)

// shortID is the shortest piece of a random id that finds its node.
const shortID = 8

// readLiteral returns the query as a run of characters, and whether it must match
// as one: it must if it is quoted, looks like code, or has no words.
func readLiteral(text string, tokens []questionToken) (string, matchMode) {
	literal := strings.ToLower(text)
	if parts := strings.Split(literal, `"`); len(parts) == 3 && parts[0] == "" && parts[1] != "" && parts[2] == "" {
		return parts[1], matchLiteral
	}
	onlyDate := !slices.ContainsFunc(tokens, func(t questionToken) bool { return !t.dates })
	if len(tokens) == 0 || (looksLikeCode(literal) && !onlyDate) {
		return literal, matchLiteral
	}
	return literal, matchAnyWord
}

// looksLikeCode tells a path, an address or a scrap of code from prose.
func looksLikeCode(text string) bool {
	fields := len(strings.Fields(text))
	if fields <= 2 && strings.ContainsAny(text, "\\/\"`%$@=<>[]{}()|*^~&") {
		return true
	}
	return fields == 1 && (strings.ContainsAny(strings.TrimRight(text, "?!.,:"), ".-:+#") || strings.Trim(text, "_") != text)
}

// markLiteralHolders marks the nodes that may hold the query as a substring: those
// with words that hold its longest pieces.
func (s *search) markLiteralHolders() {
	const mostPieces = 3
	const few = 16    // reading this many nodes costs less than another look at the vocabulary
	const telling = 3 // bytes; most nodes hold any shorter piece
	if s.holdersMarked {
		return
	}
	s.holdersMarked = true
	var pieces []string
	tokenize(s.literal, func(token string, _ shape) {
		pieces = append(pieces, strings.FieldsFunc(token, func(r rune) bool { return r == '\'' || r == '+' || r == '#' })...)
	})
	slices.SortStableFunc(pieces, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	pieces = pieces[:min(len(pieces), mostPieces)]
	wanted, left := symbolsOf(s.literal), 0
	admit := func(h graph.Handle) {
		if s.matches[h].marks&mayHold == 0 && (wanted == 0 || s.symbols[h]&wanted == wanted) {
			s.mark(h, mayHold)
			left++
		}
	}
	if len(pieces) > 0 && (wanted == 0 || len(pieces[0]) >= telling) {
		s.eachHolder(pieces[0], admit)
		pieces = slices.DeleteFunc(pieces[1:], isOneByte)
	} else {
		for h, symbols := range s.symbols {
			if symbols&wanted == wanted {
				admit(graph.Handle(h))
			}
		}
	}
	for i, piece := range pieces {
		if left > few && (i == 0 || !isOneByte(piece)) {
			left = s.keepHolders(piece)
		}
	}
	// Random ids are not in the vocabulary, and people quote the start of one.
	if len(s.literal) >= shortID && isHex(s.literal) && len(s.exact) == 0 {
		for h, n := range s.view.Nodes() {
			if strings.Contains(n.ID, s.literal) {
				s.mark(h, mayHold)
			}
		}
	}
}

func isOneByte(piece string) bool { return len(piece) == 1 }

// eachHolder visits the nodes with a word that holds piece, some more than once.
func (s *search) eachHolder(piece string, visit func(graph.Handle)) {
	var terms []termID
	for id := range s.holding(piece) {
		terms = append(terms, s.entries[id].term)
	}
	for _, term := range lists.SortedSet(terms) {
		for _, p := range s.postings[term] {
			visit(p.node)
		}
	}
}

// keepHolders unmarks the nodes with no word that holds piece, and counts the rest.
func (s *search) keepHolders(piece string) (left int) {
	s.eachHolder(piece, func(h graph.Handle) {
		if s.matches[h].marks&mayHold != 0 {
			s.matches[h].marks |= hasPiece
		}
	})
	for h := range s.touchedNodes() {
		if s.matches[h].marks&hasPiece == 0 {
			s.matches[h].marks &^= mayHold
		} else {
			s.matches[h].marks &^= hasPiece
			left++
		}
	}
	return left
}

// holdsLiteral reports whether an admitted node holds the query as a substring.
func (s *search) holdsLiteral(h graph.Handle) bool {
	if s.matches[h].marks&mayHold == 0 || !s.passesFilters(h) {
		return false
	}
	d := &s.documents[h]
	holds := func(text string) bool { return strings.Contains(Fold(text), s.literal) }
	found := holds(d.node.Labels) || ((len(s.literal) >= shortID || !graph.IsRandomID(d.node.ID)) && holds(d.node.ID))
	// JSON with no escapes holds its values as they are, and is quicker to rule out than to parse.
	if raw := string(d.node.Properties); !found && (strings.Contains(raw, `\`) || holds(raw)) {
		eachValue(d.node, func(_, text string) { found = found || holds(text) })
	}
	if !found {
		s.matches[h].marks &^= mayHold
	}
	return found
}
