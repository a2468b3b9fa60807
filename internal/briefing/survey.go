package briefing

import (
	"cmp"
	"slices"
	"time"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/project"
	"loregraph/schema"
)

const (
	day = moment.Time(24 * time.Hour / time.Microsecond)
	// soon is how near a due date must be to put its task first.
	soon = 14 * day
)

// The tiers of what is "also known". Facts that hold everywhere have the first two.
const (
	projectFactTier = iota + 2
	pastEventTier
	thingTier
)

// sharedFactTier puts "Ana is the user's sister" after the two tiers of the facts about the user alone.
const sharedFactTier = 2

// noteTier puts the notes of a project after the two tiers of its facts.
const noteTier = 2

// candidate is a node with its rank: the lower tier first, and in a tier the nearer to now.
type candidate struct {
	node     *graph.Node
	tier     int
	distance moment.Time
}

func compareCandidates(a, b candidate) int {
	if order := cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(a.distance, b.distance)); order != 0 {
		return order
	}
	return graph.CompareNodes(b.node, a.node)
}

// shortlist keeps the best candidates of a sort, and counts them all.
type shortlist struct {
	top   *graph.Top[candidate]
	total int
}

func (s *shortlist) add(c candidate, tier int) {
	c.tier = tier
	s.total++
	s.top.Add(c)
}

func (s *shortlist) nodes() []*graph.Node { return nodesOf(s.top.Sorted()) }

func nodesOf(candidates []candidate) []*graph.Node {
	return lists.Map(candidates, func(c candidate) *graph.Node { return c.node })
}

// survey is one pass over the memory, which sorts what a reader may be told.
type survey struct {
	Reader
	*project.Places
	view    graph.View
	schema  *schema.Schema
	entries []entry
	user    *graph.Node

	pins, preferences, tasks, coming, handoffs, decisions, latest shortlist
	ofUser, ofProject, people, projects, others                   shortlist
	lastChats                                                     shortlist

	// facts counts those that the reader may be told, and tasksElsewhere the open tasks of other projects.
	facts, tasksElsewhere int
}

func takeSurvey(state *memory.State, view graph.View, reader Reader, mostLines int) *survey {
	s := &survey{Reader: reader, Places: project.NewPlaces(state, view, reader.Project), view: view, schema: state.Schema}
	s.entries, s.user = catalogs.Of(state).entries, edit.User(state)
	for _, list := range []*shortlist{&s.pins, &s.preferences, &s.tasks, &s.coming, &s.handoffs, &s.decisions, &s.ofUser, &s.ofProject, &s.people, &s.projects, &s.others} {
		list.top = graph.NewTop(mostLines, compareCandidates)
	}
	const mostLatest = 200 // they are read for words of decision, which is too slow for all facts
	const mostChats = 5
	s.latest.top, s.lastChats.top = graph.NewTop(mostLatest, compareCandidates), graph.NewTop(mostChats, compareCandidates)
	// Newer nodes tend to have higher handles. With them first, the shortlists seldom change.
	for h := len(s.entries) - 1; h >= 0; h-- {
		if e := &s.entries[h]; e.pinned || (e.role != noRole && e.role != roleMessage) {
			s.consider(graph.Handle(h), e)
		}
	}
	return s
}

func (s *survey) inProject() bool { return s.Project != nil || s.InUnknownProject }

func (s *survey) consider(h graph.Handle, e *entry) {
	now := s.view.ValidAt
	status := e.lifetime.StatusAt(now, false)
	isFact := e.role.isFact()
	if status != graph.Active && (status != graph.Upcoming || !isFact) { // a fact that starts later is coming up
		return
	}
	c := candidate{node: s.view.At(h), distance: max(e.at-now, now-e.at)}
	var where project.Place
	switch {
	case isFact || e.role == roleChat:
		where = s.OfLinked(h)
	case e.role == roleThing:
		where = s.OfThing(h)
	default:
		where = s.Of(c.node)
	}
	if where.Scope == project.Other && s.inProject() {
		if e.role == roleTask {
			s.tasksElsewhere++
		}
		return
	}
	isReadersWork := where.Scope == project.Own || !s.inProject()
	if isFact {
		s.facts++
	}
	if e.pinned && status == graph.Active {
		s.pins.add(c, 0)
	}
	switch {
	case status == graph.Upcoming || (e.role == roleEvent && s.isComing(c.node, e)):
		s.coming.add(c, 0)
	case e.role == roleTask && e.hasDue && e.at < now+soon:
		s.tasks.add(c, 0)
	case e.role == roleTask:
		s.tasks.add(c, 1+tierOf(isReadersWork))
	case e.role == roleHandoff && isReadersWork:
		s.handoffs.add(c, 0)
	case e.role == roleChat && isReadersWork && where.Scope != project.Other && c.node.ID != s.Chat:
		s.considerChat(h, c)
	case e.role == roleNote && where.Scope == project.Own:
		s.ofProject.add(c, noteTier)
	case e.role == roleThing:
		s.considerThing(h, c, where)
	case isFact && e.role != roleHandoff:
		s.considerFact(h, e, c, where)
	}
}

// tierOf returns 0, the first tier, for what comes first, and else 1.
func tierOf(comesFirst bool) int {
	if comesFirst {
		return 0
	}
	return 1
}

// isComing reports whether an event is not over yet.
func (s *survey) isComing(n *graph.Node, e *entry) bool {
	const margin = 3 * day // a date lasts to the end of its day, in any zone
	now := s.view.ValidAt
	return e.over > now+margin || (e.over > now-margin && n.When(now, s.Zone) != graph.WhenPast)
}

// considerChat ranks a chat by its last message, since an old chat may have been taken up again.
func (s *survey) considerChat(h graph.Handle, c candidate) {
	if last := s.lastOf(s.view.In(h), func(r role) bool { return r == roleMessage }); last != 0 {
		c.distance = s.view.ValidAt - last
		s.lastChats.add(c, 0)
	}
}

// lastOf returns the latest time up to now among the linked nodes of some roles, or zero.
func (s *survey) lastOf(links []graph.Link, counts func(role) bool) (last moment.Time) {
	for _, l := range links {
		if e := &s.entries[l.Other]; counts(e.role) && e.at <= s.view.ValidAt {
			last = max(last, e.at)
		}
	}
	return last
}

func (s *survey) considerThing(h graph.Handle, c candidate, where project.Place) {
	switch in := s.view.In(h); {
	case c.node == s.user || c.node == s.Project:
	case where.Scope == project.Other && where.Project == h:
		c.distance = s.view.ValidAt - s.lastOf(in, func(r role) bool { return r.isFact() || r == roleChat }) // it is as recent as the last thing said of it
		s.projects.add(c, 0)
	case s.isPerson(c.node):
		s.people.add(c, -len(in)) // the more is known of people, the more they matter
	default:
		s.others.add(c, thingTier+tierOf(where.Scope == project.Own))
	}
}

func (s *survey) isPerson(n *graph.Node) bool {
	return n != nil && s.schema.Means(schema.Node, n.Type, schema.Person)
}

// considerFact sorts a fact that is no open task, no handoff and nothing to come.
func (s *survey) considerFact(h graph.Handle, e *entry, c candidate, where project.Place) {
	isHere := where.Scope == project.Own
	// "Ana prefers the aisle" is no preference of the user's.
	if e.role == rolePreference && where.Scope != project.Other && (s.user == nil || s.isAbout(h, s.user) || !s.isAboutSomeoneElse(h)) {
		s.preferences.add(c, tierOf(isHere))
		return
	}
	if e.role == roleDecision {
		s.decisions.add(c, 0)
	}
	if (isHere || !s.inProject()) && e.role != rolePreference && e.role != roleDrawnFact {
		s.latest.add(c, 0)
	}
	// A fact has a key if it is the present value of something, such as an address or a port. Those come first.
	switch tier := tierOf(e.role == roleKeyedFact); {
	case e.role == roleEvent:
		s.others.add(c, pastEventTier)
	case isHere || s.isAbout(h, s.Context):
		s.ofProject.add(c, tier)
	case where.Scope == project.Other:
		s.others.add(c, projectFactTier)
	case s.isAbout(h, s.user):
		if s.isAboutSomeoneElse(h) {
			tier += sharedFactTier
		}
		s.ofUser.add(c, tier)
	case e.role == roleDrawnFact: // notes hold hundreds, which must not crowd out what was stored one by one
		s.others.add(c, projectFactTier)
	default:
		s.others.add(c, tier)
	}
}

func (s *survey) isAbout(fact graph.Handle, subject *graph.Node) bool {
	return subject != nil && slices.ContainsFunc(s.view.Out(fact), func(l graph.Link) bool { return s.view.At(l.Other) == subject })
}

func (s *survey) isAboutSomeoneElse(fact graph.Handle) bool {
	return slices.ContainsFunc(s.view.Out(fact), func(l graph.Link) bool {
		n := s.view.At(l.Other)
		return n != s.user && s.isPerson(n)
	})
}
