package facts

import (
	"cmp"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// Projects answers what storing a fact needs to know of projects.
type Projects interface {
	// Around returns the id of the project that a node is, or is a part of, or nothing.
	Around(id string) string
	// SaveOwn stores the node of the caller's project, if it is not stored yet.
	SaveOwn() error
}

// StoredIn returns the id of the project that a fact belongs to by its folder, or nothing.
func StoredIn(g *graph.Graph, fact *graph.Node) string {
	out, _ := g.Links(fact.ID)
	return targetOf(lists.Map(out, func(l graph.Link) *graph.Edge { return l.Edge }), graph.StoredIn)
}

func storedIn(c *memory.Change, factID string) string { return targetOf(c.Out(factID), graph.StoredIn) }

func targetOf(edges []*graph.Edge, edgeType string) string {
	for _, e := range edges {
		if e.Type == edgeType {
			return e.TargetID
		}
	}
	return ""
}

// place decides whether the fact belongs to the project in whose folder it is
// stored. It does unless it is a preference, or about a person or a project.
//
// A fact with a key also gets that project as a subject, so that one key can have
// a value in each project. The key is then no longer the same as in facts that were
// stored outside any project, so those are ended here, and not as rivals.
func (w *writer) place() {
	if w.s.Projects == nil {
		return
	}
	project := w.s.Project
	if named := slices.Concat(w.replaced, w.contradicted); len(named) > 0 {
		project = w.takeProjectOf(named[0])
	}
	if project == "" || slices.ContainsFunc(w.Subjects, func(id string) bool { return id == project || w.decidesPlace(id) }) {
		return
	}
	given := w.s.inherit(w.s.node(w.c), w.replaced, w.c.Zone())
	if !edit.HasKey(&given) {
		if given.Kind() != graph.Preference {
			w.project = project
		}
		return
	}
	w.placeKey(given, project)
}

// takeProjectOf returns the project of a fact that the statement corrects or contradicts.
// If its folder alone made that project a subject, place decides anew whether it is one.
func (w *writer) takeProjectOf(old *graph.Node) string {
	if project := storedIn(w.c, old.ID); project != "" {
		if w.s.About == nil {
			w.Subjects = slices.DeleteFunc(w.Subjects, func(id string) bool { return id == project })
		}
		return project
	}
	return cmp.Or(lists.Map(subjectsOf(w.c, old.ID), w.s.Projects.Around)...)
}

// decidesPlace reports whether a fact's folder is beside the point if it has this subject.
func (w *writer) decidesPlace(subject string) bool {
	n := w.c.Node(subject)
	return graph.IsUser(n) || w.c.Schema().Means(schema.Node, n.Type, schema.Person) || w.s.Projects.Around(subject) != ""
}

// placeKey is place for a fact with a key. In the examples it is stored in the project shop. It becomes one of these:
//
//   - A value for every project. The preference "Indent with tabs" is not tied to shop, and ends shop's own value.
//   - A rival of the facts from outside any project. "The port is 9090 until Friday" keeps their subjects,
//     so that "The port is 8080" holds again on Saturday. So does a repeat of "The port is 8080".
//   - The project's own value. "The port is 9090" gets shop as a subject, and so leaves the port of blog alone.
//     It ends "The port is 8080" if that is from outside any project.
func (w *writer) placeKey(given graph.Node, project string) {
	withProject := lists.SortedSet(append(slices.Clone(w.Subjects), project))
	own := w.holdersOfKey(given, withProject)
	if len(own) == 0 && w.meetsSharedEvent(&given, project, withProject) {
		w.project = project // a rival
		return
	}
	shared, sharedLater := w.sharedHolders(given, project)
	// Ending a fact is for good. If it should go on later, or the new one should give way to it, they must be rivals.
	canEndShared := given.ValidTo == 0 && len(sharedLater) == 0
	if len(own) == 0 {
		given = w.s.inherit(given, shared, w.c.Zone())
	}
	hasOnlyShared := len(own) == 0 && len(shared)+len(sharedLater) > 0

	switch {
	case given.Kind() == graph.Preference: // a value for every project
		if given.ValidTo == 0 {
			w.displace(lists.Filter(own, func(n *graph.Node) bool { return storedIn(w.c, n.ID) == project }))
		}
	case hasOnlyShared && (!canEndShared || w.repeats()): // a rival
		w.project = project
	default: // the project's own value
		w.project, w.Subjects = project, withProject
		if canEndShared {
			w.displace(shared)
		}
	}
}

// holdersOfKey returns the facts that a new one would end if it had these subjects.
func (w *writer) holdersOfKey(given graph.Node, subjects []string) []*graph.Node {
	draft := w.c.Ledger().DraftFact(given, subjects, lists.Map(w.contradicted, graph.NodeID))
	return lists.Map(lists.Unique(append(draft.Holders(), draft.Overtaken()...)), w.c.Node)
}

// sharedHolders returns the holders of the key that lack the project as a subject, and the facts
// that will hold it for good after them. It returns none if one of them belongs to another project.
func (w *writer) sharedHolders(given graph.Node, project string) (holders, later []*graph.Node) {
	const farAhead = moment.Time(1) << 62
	holders = w.holdersOfKey(given, w.Subjects)
	later = lists.Map(w.c.Ledger().Holding(w.s.Key, w.Subjects, farAhead), w.c.Node)
	if w.anyOfOtherProject(slices.Concat(holders, later), project) {
		return nil, nil
	}
	return holders, lists.Filter(later, func(n *graph.Node) bool { return !slices.Contains(holders, n) })
}

// meetsSharedEvent reports whether the rules for events apply between a new fact and one that lacks
// the project as a subject. What they do to each other depends on their dates, so they must be rivals.
func (w *writer) meetsSharedEvent(given *graph.Node, project string, withProject []string) bool {
	if given.Kind() == graph.Preference || len(w.eventRivals(given, withProject)) > 0 {
		return false
	}
	shared := w.eventRivals(given, w.Subjects)
	return len(shared) > 0 && !w.anyOfOtherProject(shared, project)
}

func (w *writer) anyOfOtherProject(facts []*graph.Node, project string) bool {
	return slices.ContainsFunc(facts, func(n *graph.Node) bool { return cmp.Or(storedIn(w.c, n.ID), project) != project })
}

// displace notes facts for endDisplaced, unless the statement names them itself.
func (w *writer) displace(facts []*graph.Node) {
	w.displaced = lists.Filter(facts, func(n *graph.Node) bool { return !slices.Contains(w.replaced, n) })
	w.replaced = append(w.replaced, w.displaced...)
}

// repeats reports whether the memory has the fact already, with the subjects that it has so far.
func (w *writer) repeats() bool {
	trial := *w // draft sets fields
	trial.draft()
	return trial.Existing
}

// isElsewhere reports whether a stored fact belongs to another project by its folder.
// The same words there are another fact.
func (w *writer) isElsewhere(fact *graph.Node) bool {
	return w.project != "" && cmp.Or(storedIn(w.c, fact.ID), w.project) != w.project
}

// linkToProject ties a new fact to the project that place has chosen.
func (w *writer) linkToProject() {
	if w.err != nil || w.project == "" {
		return
	}
	if w.project == w.s.Project {
		w.err = w.s.Projects.SaveOwn()
	}
	w.link(graph.Edge{Type: graph.StoredIn, SourceID: w.Fact.ID, TargetID: w.project})
}

// endDisplaced ends the facts that placeKey has found.
func (w *writer) endDisplaced() {
	if w.Existing {
		return
	}
	for _, old := range w.displaced {
		w.supersede(old.ID, cmp.Or(w.Fact.ValidFrom, w.Fact.CreatedAt))
	}
}

// describedHere returns the active facts that a statement describes, as seen from its
// project: that project's own, or else those that belong to none by their folder.
func describedHere(c *memory.Change, s Statement, described func(subjects []string) []string) []string {
	subjects := resolveAll(c, s.About)
	if s.Project == "" {
		return described(subjects)
	}
	storedInProject := func(project string) func(string) bool {
		return func(id string) bool { return storedIn(c, id) == project }
	}
	withProject := described(lists.SortedSet(append(slices.Clone(subjects), s.Project)))
	asGiven := described(subjects)
	if own := lists.Filter(slices.Concat(withProject, asGiven), storedInProject(s.Project)); len(own) > 0 {
		return own
	}
	return lists.Filter(asGiven, storedInProject(""))
}
