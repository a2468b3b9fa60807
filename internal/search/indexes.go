package search

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
)

// Indexes are the two indexes of a graph. Chats have their own, since they are many
// and long: in one index they would decide which words are rare, and crowd out the facts.
type Indexes struct {
	Knowledge *Index
	// Talk is called only if the search needs chats, since their index may take seconds to build. It may be nil.
	Talk func() *Index
	// Citing returns the facts that have a message as their source. It may be nil.
	Citing func(messageID string) []*graph.Node
}

// mostMessages is how many messages a search for an answer finds.
const mostMessages = 30

// Search searches both indexes. For an answer, the messages are in the result's Talk. Else they are among its hits.
func (x Indexes) Search(view graph.View, q Query) (Result, error) {
	if x.Talk == nil || !q.reachesTalk(view) {
		return x.Knowledge.Search(view, q)
	}
	limit, offset := cmp.Or(q.Limit, defaultLimit), min(q.Offset, view.NodeCount())
	q.Limit, q.Offset = max(poolSize, offset+limit), 0
	known, err := x.Knowledge.Search(view, q)
	if err != nil {
		return Result{}, err
	}
	q.named, q.Limit = known.Subjects, offset+limit
	if q.ForAnswer {
		q.Limit = mostMessages
	}
	said, err := x.Talk().Search(view, q)
	if q.ForAnswer {
		for i := range said.Hits {
			x.noteDrawn(view, &said.Hits[i])
		}
		known.Talk = &said
		return known, err
	}
	all := merge(view, q, known.Hits, said.Hits)
	known.Hits = all[min(offset, len(all)):min(offset+limit, len(all))]
	known.HasMore = known.HasMore || said.HasMore || len(all) > offset+limit
	return known, err
}

// noteDrawn finds the facts that stand for a message. They may be in other words, and so match nothing themselves.
func (x Indexes) noteDrawn(view graph.View, message *Hit) {
	const most = 2 // the facts of a longer message are mostly on other topics
	if x.Citing == nil {
		return
	}
	facts := x.Citing(message.Node.ID)
	message.Distilled = len(facts) > 0
	if len(facts) > most {
		return
	}
	shows := func(h graph.Handle) bool { return view.Shows(view.At(h)) }
	for _, fact := range facts {
		first, _ := view.Handle(fact.ID)
		if h := followSuccessors(view, first, shows); h != noNode && shows(h) {
			message.Drawn = append(message.Drawn, Hit{Node: view.At(h), Matched: true, Project: message.Project})
		}
	}
}

// reachesTalk reports whether a query may find chats or messages. A bare listing leaves them out, or it would show little else.
func (q *Query) reachesTalk(view graph.View) bool {
	switch {
	case view.NodeTypes()[graph.Chat]+view.NodeTypes()[graph.Message] == 0 || q.Kind != "":
		return false
	case q.Type != "":
		return q.Type == graph.Chat || q.Type == graph.Message
	}
	namesChat := view.Node(q.Within).IsChatOrMessage() || view.Node(q.Session).IsChatOrMessage()
	return q.hasText() || q.Label != "" || namesChat || (q.ForAnswer && q.During != graph.Validity{})
}

// merge joins the hits of the two indexes in the order that the query asks for.
func merge(view graph.View, q Query, known, said []Hit) []Hit {
	timeOf := func(h Hit) moment.Time { return h.Node.UpdatedAt }
	switch {
	case q.Sort == SortUsed && q.Use != nil:
		timeOf = func(h Hit) moment.Time {
			_, last := q.Use.Use(h.Node.ID)
			return last
		}
	case q.Sort != SortUpdated:
		return Interleave(view, known, said)
	}
	all := slices.Concat(known, said)
	slices.SortStableFunc(all, func(a, b Hit) int { return cmp.Compare(timeOf(b), timeOf(a)) })
	return all
}

// Interleave joins ranked knowledge and ranked messages. Facts are few and trusted, so a message
// passes one only if it meets much more of the question, and never one that was drawn from it.
func Interleave(view graph.View, known, said []Hit) (all []Hit) {
	// Among thousands of messages some will hold the question's words by chance. So each
	// message that passes makes it harder for the next, and each fact makes it easier.
	const leastLead, firstLead, perMessage, perFact = 0.1, 0.55, 0.35, 0.12
	citing := map[string][]Hit{}
	for _, hit := range known[:min(len(known), poolSize)] {
		if source := hit.Node.Text("source"); hit.Node.Type == graph.Fact && source != "" && hit.Matched {
			citing[source] = append(citing[source], hit)
		}
	}
	lead := firstLead
	for len(said) > 0 {
		message := said[0]
		if len(known) > 0 && !message.Exact && (known[0].Exact || message.Coverage < known[0].Strength()+lead) {
			all, known = append(all, known[0]), known[1:]
			lead = max(leastLead, lead-perFact)
			continue
		}
		all = append(append(all, citing[message.Node.ID]...), message.Drawn...)
		if chat := view.ChatOf(message.Node); chat != nil {
			all = append(all, lists.Filter(citing[chat.ID], func(fact Hit) bool { return fact.Strength() > 0 })...)
		}
		all, said = append(all, message), said[1:]
		if message.Reply != nil {
			all = append(all, *message.Reply)
		}
		lead += perMessage
	}
	seen := map[*graph.Node]bool{}
	return slices.DeleteFunc(append(all, known...), func(hit Hit) bool {
		repeated := seen[hit.Node]
		seen[hit.Node] = true
		return repeated
	})
}
