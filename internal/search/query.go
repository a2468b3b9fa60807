package search

import (
	"slices"
	"strings"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// Sort is the order of results.
type Sort string

// The orders. The zero Sort means SortRelevance.
const (
	SortRelevance Sort = "relevance"
	SortUpdated   Sort = "updated" // last changed first
	SortUsed      Sort = "used"    // last used first
)

// Usage tells how often a node was used, and when last.
type Usage interface {
	Use(id string) (count int, last moment.Time)
	// LastUses visits every node that was used.
	LastUses(visit func(id string, last moment.Time))
}

// Similar is a node that an embedding model puts near the question.
type Similar struct {
	ID         string
	Similarity float64 // cosine
}

// Meaning returns the nodes nearest to the question, best first: at most most of
// those that keep accepts, however far they are.
type Meaning func(most int, keep func(id string) bool) []Similar

// Query is one search. An empty Text lists nodes: newest first or, with Kind, During or ForAnswer, as listByDate does.
type Query struct {
	Text                       string
	Type, Label, Session, Kind string                 // keep only nodes that have these
	Within                     string                 // a node id: keep only that node's surroundings
	During                     graph.Validity         // keep only what began, happened or was due then
	Keep                       func(*graph.Node) bool // keep only what it accepts; may be nil
	Zone                       *time.Location         // in which the text's dates are read; nil means UTC
	// ForAnswer also finds finished tasks, the successors of facts that match
	// and, if the text asks what was before, replaced facts.
	ForAnswer bool
	// WithBearing works out each hit's Bearing.
	WithBearing bool
	WordsOnly   bool // makes UsesMeaning false
	// WithoutShortStems matches no word by a stem of one letter, since a person could not tell why it was found.
	WithoutShortStems bool

	Context string // a node id: boost its surroundings, if it exists
	Project string // the id of the project in which the caller works
	User    string // the id of the node that "I" names
	// InUnknownProject says that the caller works in a project that has no node yet.
	InUnknownProject bool
	IsProject        func(*graph.Node) bool // may be nil

	Sort          Sort
	Weights       Weights
	Explain       bool
	Limit, Offset int     // a Limit of zero means 20
	Use           Usage   // may be nil
	Meaning       Meaning // may be nil
	// Schema says which types are people and which edges mean containment.
	// If it is nil, the names of the types decide.
	Schema *schema.Schema

	named []*graph.Node // the nodes that the text names, for the index of talk, which knows no names
}

func (q *Query) hasText() bool { return strings.TrimSpace(q.Text) != "" }

const (
	defaultLimit = 20
	longestQuery = 16 << 10
)

// UsesMeaning reports whether Meaning could change the result, and so whether
// the question is worth a model's time.
func (q *Query) UsesMeaning() bool {
	weight, set := q.Weights[signalTable[byMeaning].name]
	if q.WordsOnly || (set && weight == 0) || (q.Sort != "" && q.Sort != SortRelevance) || len(q.Text) > longestQuery {
		return false
	}
	tokens, _ := questionTokens(q.Text, time.Now())
	_, mode := readLiteral(strings.TrimSpace(plain(q.Text)), tokens)
	return mode == matchAnyWord
}

func (q *Query) check(view graph.View) error {
	sorts := []string{string(SortRelevance), string(SortUpdated), string(SortUsed)}
	switch {
	case len(q.Text) > longestQuery:
		return fault.New(fault.TooLarge, "the query has %d bytes and the limit is %d; search for its key words", len(q.Text), longestQuery)
	case q.Limit < 0 || q.Offset < 0:
		return fault.Invalid("limit and offset cannot be negative")
	case q.Sort != "" && !slices.Contains(sorts, string(q.Sort)):
		return fault.Invalid("sort is %s; give relevance, updated or used.%s", fault.Quote(string(q.Sort)), fault.SuggestClose(string(q.Sort), sorts))
	case q.Within != "" && view.Node(q.Within) == nil:
		return fault.New(fault.NotFound, "within names %s, and no node has that id; search for the node first", fault.Quote(q.Within))
	}
	return nil
}
