package search

import (
	"cmp"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// search is one query under way.
type search struct {
	*Index
	*scratch
	question
	view          graph.View
	query         Query
	weights       perSignal
	today         day
	need          int // hits up to the end of the page, and one more
	subjects      []graph.Handle
	exact         []graph.Handle
	similar       []Similar
	matchMode     matchMode
	maxBoost      maxBoost
	unread        []int // the words whose posting lists pruning has skipped
	required      mark  // the marks that a node needs to pass the filters
	typeHash      uint32
	holdersMarked bool // markLiteralHolders has run
}

// Search returns one page of the nodes that match. The view must be of the
// graph that the index follows.
func (x *Index) Search(view graph.View, q Query) (Result, error) {
	if err := q.check(view); err != nil {
		return Result{}, err
	}
	weights, err := q.Weights.resolve()
	if err != nil {
		return Result{}, err
	}
	q.Sort = cmp.Or(q.Sort, SortRelevance)
	q.Limit, q.Offset = min(cmp.Or(q.Limit, defaultLimit), x.nodeCount), min(q.Offset, x.nodeCount)
	tables := getScratch(len(x.profiles))
	defer tables.release()
	s := &search{Index: x, scratch: tables, view: view, query: q, weights: weights, today: dayOf(view.ValidAt), need: q.Offset + q.Limit + 1}
	s.markFilters()
	if strings.TrimSpace(q.Text) == "" {
		entries := s.list(s.admits)
		return s.page(entries, Result{found: len(entries) > 0}), nil
	}
	s.markSurroundings(q.Context, inContext)
	s.readQuestion()
	s.setMaxBoost()
	s.findExact()
	s.matchWords()
	entries := s.find()
	if len(entries) == 0 && s.matchMode == matchLiteral {
		s.matchMode = matchAllWords
		entries = s.find()
	}
	return s.page(entries, s.judge(entries)), nil
}

// find returns at least the entries up to the end of the page, in order.
func (s *search) find() []entry {
	if s.query.Sort != SortRelevance {
		s.markLiteralHolders()
		return s.list(func(h graph.Handle) bool { return s.isMatch(h) || s.holdsLiteral(h) })
	}
	if s.matchMode == matchLiteral {
		s.markLiteralHolders()
	}
	entries := s.rank()
	if len(entries) < s.need {
		// Nodes that hold the query only inside other words come after all the rest.
		s.markLiteralHolders()
		entries = append(entries, s.list(func(h graph.Handle) bool { return s.matches[h].marks&isEntry == 0 && s.holdsLiteral(h) })...)
	}
	return entries
}

func (s *search) page(entries []entry, r Result) Result {
	end := s.query.Offset + s.query.Limit
	r.HasMore = len(entries) > end
	r.pruned = len(s.unread) > 0
	for _, e := range entries[min(s.query.Offset, len(entries)):min(end, len(entries))] {
		hit := Hit{Node: s.documents[e.node].node, Score: e.score, Matched: e.matched}
		if s.query.Explain {
			hit.Signals = s.explain(e)
		}
		r.Hits = append(r.Hits, hit)
	}
	r.Subjects = lists.Map(s.subjects, func(h graph.Handle) *graph.Node { return s.documents[h].node })
	return r
}
