package search

import (
	"cmp"
	"strings"
	"time"

	"loregraph/internal/graph"
)

// search is one query under way.
type search struct {
	*Index
	*scratch
	question
	projects
	view                                    graph.View
	query                                   Query
	weights                                 perSignal
	behindUTC                               time.Duration
	lastStretch                             stretch
	self                                    graph.Handle // the user if the question says "I", and else noNode
	hitsWanted                              int          // hits up to the end of the page, and one more
	subjects                                []graph.Handle
	exact                                   []graph.Handle
	matchMode                               matchMode
	maxBoost                                maxBoost
	unread                                  []int // the words whose posting lists pruning has skipped
	required                                mark  // the marks that a node needs to pass the filters
	typeHash, kindHash                      uint32
	showsDone, showsReplaced, showsUpcoming bool
	hidden                                  []entry // the matches that the view does not show, best first
	hiddenFromList                          Hidden
	hasHub                                  bool // a subject has too many facts to mark them as nearSubject
	holdersMarked                           bool // markLiteralHolders has run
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
	q.Kind, q.Zone = strings.ToLower(strings.TrimSpace(q.Kind)), cmp.Or(q.Zone, time.UTC)
	q.Sort = cmp.Or(q.Sort, SortRelevance)
	q.Limit, q.Offset = min(cmp.Or(q.Limit, defaultLimit), x.nodeCount), min(q.Offset, x.nodeCount)
	if x.ofTalk && q.Type == "" && view.Node(strings.TrimSpace(q.Text)) == nil {
		q.Type = graph.Message // a chat's title mostly repeats its first message
	}
	s := x.newSearch(view, q)
	defer s.release()
	s.weights = weights
	if q.hasText() {
		s.readQuestion()
	}
	// The filters of recall say all that "what did we do?" asks.
	hasFilter := q.Kind != "" || q.During != graph.Validity{}
	if q.ForAnswer && hasFilter && s.matchMode == matchAnyWord && len(s.subjects) == 0 && s.isOnlyNames() {
		s.question = question{}
	}
	s.chooseWhatToShow()
	s.markFilters()
	s.findProjects()
	switch {
	case x.ofTalk && q.ForAnswer && (s.literal == "" || s.asksOnlyForKindOrTime()):
		return s.page(s.listChats()), nil
	case s.literal != "":
	case q.Sort == SortRelevance && (q.ForAnswer || hasFilter):
		return s.page(s.listByDate(anyNode)), nil
	default:
		return s.page(s.list(s.admits)), nil
	}
	s.setMaxBoost()
	s.findExact()
	s.matchWords()
	entries := s.find()
	if len(entries) == 0 && s.matchMode == matchLiteral {
		s.matchMode = matchAllWords
		entries = s.find()
	}
	if len(entries) == 0 && q.ForAnswer && hasFilter && !x.ofTalk && s.matchMode == matchAnyWord {
		entries = s.listByDate(anyNode) // they match by kind or time, if by no word
	}
	return s.page(entries), nil
}

func anyNode(graph.Handle) bool { return true }

// newSearch starts a search. The caller must release it.
func (x *Index) newSearch(view graph.View, q Query) *search {
	s := &search{Index: x, scratch: getScratch(len(x.profiles)), view: view, query: q, self: noNode, hitsWanted: q.Offset + q.Limit + 1}
	s.projects = projects{above: map[graph.Handle][]graph.Handle{}, within: noNode}
	_, offset := view.ValidAt.Std().In(q.Zone).Zone()
	s.behindUTC = time.Duration(max(0, -offset)) * time.Second
	return s
}

// find returns at least the entries up to the end of the page, in order.
func (s *search) find() []entry {
	if s.query.Sort != SortRelevance {
		s.markLiteralHolders()
		return s.list(func(h graph.Handle) bool { return s.wouldMatch(h) || s.holdsLiteral(h) })
	}
	if s.matchMode == matchLiteral {
		s.markLiteralHolders()
	}
	entries := s.rank()
	if len(entries) < s.hitsWanted && s.asksForKindOrTime() && s.matchMode == matchAnyWord && !s.query.ForAnswer {
		// The pool has room for a part of a long list only. An answer counts the rest in Beyond.
		rest := s.listByDate(func(h graph.Handle) bool {
			p := &s.profiles[h]
			return s.matches[h].marks&isEntry == 0 && ((s.weights[byKind] > 0 && s.isOfKind(p)) || (s.weights[byDate] > 0 && s.inPeriods(p) > 0))
		})
		for _, e := range rest {
			s.mark(e.node, isEntry)
		}
		entries = append(entries, rest...)
	}
	if len(entries) < s.hitsWanted {
		// Nodes that hold the query only inside other words come after all the rest.
		s.markLiteralHolders()
		entries = append(entries, s.list(func(h graph.Handle) bool { return s.matches[h].marks&isEntry == 0 && s.holdsLiteral(h) })...)
	}
	return entries
}
