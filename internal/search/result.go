package search

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// Hit is one node of a result.
type Hit struct {
	Node    *graph.Node
	Score   float64            // comparable within one search only
	Signals map[Signal]float64 // with Explain: the shares of Score
	// Relevance is Score as it would be if the caller worked in the node's project.
	Relevance float64
	// Project is the project that the node belongs to, unless that is the caller's.
	Project *graph.Node
	// Elsewhere says that the query does not name that project either.
	Elsewhere bool
	// Matched is false for a node that is only stored or linked next to a match.
	Matched bool
	// HasWord says that the node itself has a word of the question, or a piece of one.
	HasWord bool
	// Exact says that the whole query is its id or name.
	Exact bool
	// Similarity is the cosine between it and the question, if the model puts it among the nearest.
	Similarity float64
	// Bearing is zero or more if the hit is worth telling unasked. It is set for WithBearing alone.
	Bearing float64
	Match
	MessageHit
	passages *passageFinder
}

// MessageHit is what a search for an answer also tells of a message.
type MessageHit struct {
	Stated bool // it is a prompt that asks nothing
	Reply  *Hit // the reply, if it is a prompt that asks
	// Drawn are the facts that were drawn from it, or that have replaced those.
	// Distilled is true also if none of them still holds.
	Drawn     []Hit
	Distilled bool
}

// Strength is how much of the question a hit meets, by words or by meaning, from 0 to 1.
func (h Hit) Strength() float64 {
	const sameMeaning = 0.7 // the cosine of a question and a plain answer to it
	return max(h.Coverage, min(1, (h.Similarity-unrelatedToSentence)/(sameMeaning-unrelatedToSentence)))
}

// Result is one page of hits, best first.
type Result struct {
	Hits    []Hit
	HasMore bool
	// Beyond is about how many matches follow the page and meet as much of the question as its best. It is counted for ForAnswer alone.
	Beyond   int
	Hidden   Hidden
	Subjects []*graph.Node // the nodes that the question names
	Edges    []EdgeHit     // for ForAnswer alone
	Talk     *Result       // for ForAnswer alone: the messages, if any were searched
	needs    []need
	pruned   bool
}

func (s *search) page(entries []entry) Result {
	end := s.query.Offset + s.query.Limit
	r := Result{HasMore: len(entries) > end, Hidden: s.countHidden(entries), needs: s.needs, pruned: len(s.unread) > 0}
	onPage := entries[min(s.query.Offset, len(entries)):min(end, len(entries))]
	r.Hits = lists.Map(onPage, s.hit)
	passages := &passageFinder{&s.vocabulary, s.termsOfWords(), s.question}
	for i := range r.Hits {
		r.Hits[i].passages = passages
		if s.ofTalk && s.query.ForAnswer {
			s.describeMessageHit(&r.Hits[i], onPage[i].node)
		}
	}
	if s.query.WithBearing {
		s.setBearings(r.Hits, onPage)
	}
	if s.ofTalk {
		return r
	}
	r.Subjects = lists.Map(s.subjects, func(h graph.Handle) *graph.Node { return s.documents[h].node })
	if s.query.ForAnswer && s.query.Kind == "" && s.query.During == (graph.Validity{}) {
		r.Edges = s.findEdges()
	}
	if s.query.ForAnswer && len(entries) >= min(end, poolSize) && len(entries) > 0 {
		r.Beyond = s.countBeyond(entries[:min(end, len(entries))])
	}
	return r
}

func (s *search) hit(e entry) Hit {
	hit := Hit{Node: s.documents[e.node].node, Score: e.score, Relevance: e.score, Matched: e.matched}
	hit.Match = Match{Coverage: s.coverage(e), words: e.words, whole: s.meetsWhole(e)}
	hit.Exact = s.matches[e.node].marks&(isNamed|isIdentified) != 0
	hit.HasWord = s.matches[e.node].words != 0 || s.matches[e.node].marks&mayHold != 0
	if c := e.candidate; c != nil {
		hit.Matched, hit.Similarity = e.matched || c.answers, c.similarity
	}
	hit.Matched = hit.Matched && !s.isBesideThePoint(e, hit.Coverage) && !s.isEcho(e.node)
	if other := s.projectToShow(e.node); other != noNode {
		hit.Project = s.view.At(other)
	}
	hit.Elsewhere = s.prefersProject() && s.isElsewhere(e.node)
	if hit.Elsewhere {
		hit.Relevance *= 1 + s.weights[byProject]
	}
	if s.query.Explain {
		hit.Signals = s.explain(e)
	}
	return hit
}

// isBesideThePoint reports whether a match is of no use for a question that asks for a kind or a time.
func (s *search) isBesideThePoint(e entry, coverage float64) bool {
	p := &s.profiles[e.node]
	switch {
	case !s.asksForKindOrTime() || s.ofTalk:
		return false
	case s.matches[e.node].marks&(isSubject|isSelf) != 0: // the Ana of "what did Ana do today?"
		return true
	case len(s.needs) > 0 || s.holdsDate(e):
		return false
	case s.intents&wantsKind == wantsTasks && p.traits&isTask == 0: // it may be a task that was stored with no kind
		return !slices.ContainsFunc(s.wordsOf(s.matches[e.node].words), func(w questionWord) bool { return w.intent != 0 })
	}
	return coverage == 0 // it has only a stray word, such as the year
}

// countBeyond counts the nodes outside a page that meet what its best hit meets: words, kind and period.
func (s *search) countBeyond(page []entry) (count int) {
	best := slices.MaxFunc(page, func(a, b entry) int { return cmp.Compare(s.coverage(a), s.coverage(b)) })
	wanted := best.words & s.neededWords()
	ofKind, inPeriod := s.isOfKind(&s.profiles[best.node]), s.inPeriods(&s.profiles[best.node]) > 0
	if wanted == 0 && !ofKind && !inPeriod && s.literal != "" {
		return 0
	}
	var naming wordSet
	for _, h := range s.subjects {
		naming |= s.wordsNaming(h)
	}
	isLike := func(h graph.Handle) bool {
		p, lacks := &s.profiles[h], wanted&^s.matches[h].words
		switch {
		case lacks&^naming != 0, lacks != 0 && !s.isAboutSubject(h):
			return false
		case ofKind && !s.isOfKind(p), inPeriod && s.inPeriods(p) == 0:
			return false
		case s.matchMode == matchLiteral && !s.holdsLiteral(h):
			return false
		}
		return s.admits(h)
	}
	nodes := s.allNodes
	if inPeriod || wanted&^naming != 0 || (wanted != 0 && !s.hasHub) {
		nodes = s.touchedNodes()
	}
	for h := range nodes {
		if isLike(h) {
			count++
		}
	}
	return count - len(lists.Filter(page, func(e entry) bool { return isLike(e.node) }))
}
