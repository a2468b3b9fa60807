// Package facts stores statements with their subjects, sources and times, and
// tells how they followed one another.
package facts

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// Statement is a fact to be stored.
type Statement struct {
	ID, Text, Key, Kind, Source, Session string
	// Labels is nil if the caller gave none. See inherit for what each value does.
	Labels *string

	Confidence *float64
	About      []string
	Due        moment.Range
	// Said is when it was said, if its source is a chat or a message.
	Said moment.Time
	// Cues are words that someone would ask by, and Files the paths that the fact concerns.
	// Each is nil if the caller gave none, and is then inherited.
	Cues, Files []string
	// Project is the id of the project in whose folder the fact is stored, or empty.
	// It counts only together with Projects; see place.
	Project  string
	Projects Projects
	graph.Validity
	Covered                 edit.Covered
	Supersedes, Contradicts []string
	// Retracted are facts that the same call has just ended. This one replaces them.
	Retracted []*graph.Node
}

// PropertyKeys returns the names of the properties that a fact may have.
func PropertyKeys() []string {
	return []string{"text", "key", "kind", "source", "session", "confidence", "cues", "files", "due", graph.SaidKey}
}

// Result is what became of a Statement.
type Result struct {
	Fact       *graph.Node
	Subjects   []string
	Existing   bool     // it repeated Fact, which was not stored again
	Superseded []string // the facts that it has ended
	Rivals     []string // the facts with its key that held at its start, or now
}

// writer stores one statement. After its first error it writes nothing more, so
// only Remember has to check err.
type writer struct {
	Result
	c   *memory.Change
	s   Statement
	err error

	corrected, contradicted []*graph.Node // the facts in s.Supersedes and s.Contradicts
	replaced                []*graph.Node // corrected, followed by s.Retracted and displaced
	displaced               []*graph.Node // they have its key, but are no rivals; see place
	project                 string        // the one that it belongs to by its folder
	cause                   succession.Cause
	givesWay                bool // its end is only where a newer rival begins; see giveWayToNewer
}

// Remember stores a fact, and ends those that it replaces. The rules are:
//
//   - A fact is a node, with an About edge to each of its subjects.
//   - A statement that repeats a stored fact exactly is not stored again.
//   - Facts with the same key and subjects are rivals, of which one holds at a
//     time. The later ends the earlier; package succession works out the dates.
//   - A fact in Supersedes ends where the new one begins, with or without a key.
//   - A fact in Contradicts is linked to the new one, and both stay.
//   - The new fact takes what the statement leaves out from the facts that it
//     replaces: subjects, key, kind, labels, cues, files and a task's due date.
//   - What follows a retracted task or event takes neither its kind nor its due date.
//   - An event keeps its dates when it is replaced, and is marked as withdrawn.
//   - A fact from a chat starts when it was said, and replaces none that was told later.
func Remember(c *memory.Change, s Statement) (Result, error) {
	c.ResolveRivals()
	s.startWhenSaid()
	w := &writer{c: c, s: s}
	if err := s.check(c); err != nil {
		return Result{}, err
	}
	if err := w.findNamedFacts(); err != nil {
		return Result{}, err
	}
	w.findRestated(s)
	w.giveWayToNewer()
	w.place()
	kind := w.kind()
	if kind == "" && s.Due.First != 0 {
		kind, w.s.Kind = graph.Task, graph.Task
	}
	if s.Due.First != 0 && kind != graph.Task {
		c.WarnAs("Only a task can be due, so the due date has no effect.",
			"only a task is ever due. For the date of an event, give valid_from")
	}
	if kind == graph.Event {
		w.storeEvent()
		return w.Result, w.err
	}
	// A task may be done on the day it begins.
	if kind != graph.Task || s.ValidTo != s.ValidFrom {
		if err := edit.CheckValidity(s.Validity); err != nil {
			return Result{}, err
		}
	}
	if kind == graph.Task {
		w.readTaskDates()
	}
	w.storeFact()
	return w.Result, w.err
}

// kind returns the kind that the fact will have. If the statement gives none, that of an event
// with its key counts only while no other fact holds the key.
func (w *writer) kind() string {
	given := w.s.node(w.c)
	rivals := lists.Map(w.c.Ledger().Holding(w.s.Key, w.Subjects, given.CreatedAt), w.c.Node)
	if len(rivals) == 0 {
		rivals = w.keyedEvents()
	}
	fact := w.s.inherit(given, slices.Concat(w.replaced, rivals), w.c.Zone())
	return fact.Kind()
}

// storeFact is Remember for a statement that is no event.
func (w *writer) storeFact() {
	if w.correctsAnotherTime() {
		w.cause = succession.Rearrangement
	}
	given := w.s.Validity
	draft := w.draft()
	dates, inPlace := w.correctionDates()
	if !w.Existing && dates != given {
		if given == (graph.Validity{}) {
			w.c.WarnAs("The fact that this corrects does not hold now, so this takes its dates.",
				"fact %s does not hold now, so this takes its dates. To state what holds now, give valid_from or leave out supersedes", fault.Quote(w.corrected[0].ID))
		}
		w.s.Validity = dates
		draft = w.draft() // with other dates it has other rivals, and may be a repeat after all
		// The end of what was never finished must not make its correction a finished task.
		if given.ValidTo == 0 && dates.ValidTo != 0 && latestCorrection(w.c, w.corrected[0]).DoneAt() == 0 {
			draft = succession.Unfinished(draft, draft.CreatedAt)
		}
	}
	if w.givesWay {
		draft = succession.Unfinished(draft, draft.CreatedAt)
	}
	// A correction with no date starts now, whether or not it has a key.
	if len(w.replaced) > 0 && draft.ValidFrom == 0 && draft.Covers(draft.CreatedAt) {
		draft.ValidFrom = draft.CreatedAt
	}

	w.store(draft)
	w.linkOpponents()
	for i, old := range w.corrected {
		if i == 0 && inPlace && !w.Existing {
			w.withdraw(old)
		} else {
			w.supersede(old.ID, cmp.Or(draft.ValidFrom, old.ValidFrom, draft.CreatedAt))
		}
	}
	w.endDisplaced()
	w.endRivals()
	w.endLaterRivals()
	w.replaceKeyedEvents()
}

func (w *writer) linkOpponents() {
	for _, other := range w.contradicted {
		if !succession.Linked(w.c.Unchecked(), graph.Contradicts, other.ID, w.Fact.ID) { // one link serves both directions
			w.link(graph.Edge{Type: graph.Contradicts, SourceID: w.Fact.ID, TargetID: other.ID})
		}
	}
}

func (s *Statement) check(c *memory.Change) error {
	if strings.TrimSpace(s.Text) == "" {
		return fault.InField(fault.Invalid("text is missing or blank. State the fact in one sentence"),
			"text", "Write the fact in a sentence.")
	}
	// A stored fact may be stated again with its id, to give it a link.
	stored := c.Node(s.ID)
	addsLink := stored != nil && stored.Type == graph.Fact && stored.Text("text") == s.Text && len(s.Supersedes)+len(s.Contradicts) > 0
	if !addsLink {
		if err := edit.CheckNewID(c, s.ID); err != nil {
			return err
		}
	}
	for _, id := range s.About {
		if c.Node(edit.Resolve(c, id)) == nil {
			return fmt.Errorf("about: %w", edit.NoNode(id))
		}
	}
	return nil
}

// findNamedFacts looks up the facts that the statement names. If the statement
// has no subjects or no key, it takes those of the first.
func (w *writer) findNamedFacts() (err error) {
	w.corrected, err = lookUp(w.c, "supersedes", w.s.Supersedes)
	if err != nil {
		return err
	}
	w.contradicted, err = lookUp(w.c, "contradicts", w.s.Contradicts)
	if err != nil {
		return err
	}
	contradicted := lists.SortedSet(lists.Map(w.contradicted, graph.NodeID))
	for _, old := range w.corrected {
		if _, both := slices.BinarySearch(contradicted, old.ID); both {
			return fault.ForPerson(fault.Invalid("fact %s is both superseded and contradicted. Choose one", fault.Quote(old.ID)),
				"%s can't be both replaced and contradicted.", wording.Quote(old.ShortName()))
		}
	}
	w.replaced = slices.Concat(w.corrected, w.s.Retracted)
	if len(w.replaced) > 0 && !w.leavesKey(w.replaced[0]) {
		w.s.Key = cmp.Or(w.s.Key, w.replaced[0].Text("key"))
	}
	subjects := w.s.About
	if named := slices.Concat(w.replaced, w.contradicted); subjects == nil && len(named) > 0 {
		subjects = subjectsOf(w.c, named[0].ID)
	}
	w.Subjects = resolveAll(w.c, subjects)
	return nil
}

// draft returns the node for the statement, and stores nothing. It sets Rivals
// and, if the memory has this fact already, Fact and Existing.
func (w *writer) draft() graph.Node {
	given := w.s.node(w.c)
	var holders []string // the rivals that it will end
	if edit.HasKey(&given) {
		if len(w.replaced) == 0 {
			given.Validity = edit.IntendedDates(w.c, given.Validity, w.amongRivals(given))
		}
		placed := w.amongRivals(given)
		holders = placed.Holders()
		if w.cause == succession.Edit {
			holders = append(holders, placed.Overtaken()...)
		}
		w.Rivals = slices.Concat(holders, w.c.Ledger().Holding(w.s.Key, w.Subjects, given.CreatedAt))
	}
	draft := w.s.inherit(given, slices.Concat(w.replaced, lists.Map(holders, w.c.Node)), w.c.Zone())
	w.noteRepeat(given, draft)
	return draft
}

// noteRepeat sets Fact and Existing if the memory has the fact already.
func (w *writer) noteRepeat(given, draft graph.Node) {
	if w.s.ID == "" {
		w.Fact = w.findRepeat(given, draft)
	} else {
		w.Fact = w.c.Node(w.s.ID)
	}
	w.Existing = w.Fact != nil
}

// amongRivals tells where a fact with a key would stand among its rivals.
func (w *writer) amongRivals(fact graph.Node) succession.Draft {
	return w.c.Ledger().DraftFact(fact, w.Subjects, lists.Map(w.contradicted, graph.NodeID))
}

// node returns the fact as the caller gave it.
func (s *Statement) node(c *memory.Change) graph.Node {
	n := graph.Node{ID: s.ID, Type: graph.Fact, CreatedAt: c.Now(), Validity: s.Validity}
	if s.Labels != nil {
		n.Labels = *s.Labels
	}
	var members []rawjson.Member
	for _, field := range [][2]string{{"text", s.Text}, {"key", s.Key}, {"kind", s.Kind}, {"source", s.Source}, {"session", s.Session}} {
		if key, value := field[0], field[1]; value != "" {
			members = append(members, rawjson.Member{Key: key, Value: rawjson.String(value)})
		}
	}
	if s.Confidence != nil {
		members = append(members, rawjson.Member{Key: "confidence", Value: rawjson.Value(strconv.FormatFloat(*s.Confidence, 'g', -1, 64))})
	}
	if s.Due.First != 0 {
		members = append(members, rawjson.Member{Key: "due", Value: DueValue(s.Due, c.Zone())})
	}
	if s.Said != 0 {
		members = append(members, rawjson.Member{Key: graph.SaidKey, Value: succession.TimeValue(s.Said)})
	}
	n.Properties = s.withLists(rawjson.NewObject(members...))
	return n
}

// withLists adds the statement's cues and files to those that the properties have.
func (s *Statement) withLists(properties rawjson.Object) rawjson.Object {
	return addToList(addToList(properties, "cues", s.Cues), "files", s.Files)
}

// addToList adds to a property that lists texts those that it lacks, and that are not blank.
func addToList(properties rawjson.Object, key string, texts []string) rawjson.Object {
	texts = lists.Filter(lists.Map(texts, strings.TrimSpace), func(text string) bool { return text != "" })
	if len(texts) == 0 {
		return properties
	}
	values := slices.Concat(slices.Collect(properties.Get(key).Items()), lists.Map(texts, rawjson.String))
	return properties.With(key, rawjson.List(lists.Unique(values)...))
}

// inherit gives a fact the kind, labels, cues, files and due date of those that it replaces,
// unless the statement has its own. A pin is passed on in either case: only a statement
// with empty labels drops it.
func (s *Statement) inherit(fact graph.Node, replaced []*graph.Node, zone *time.Location) graph.Node {
	var labels []string
	for _, old := range replaced {
		take := func(key string, wanted bool) {
			if value := old.Properties.Get(key); wanted && value.Text() != "" && fact.Text(key) == "" {
				fact.Properties = fact.Properties.With(key, value)
			}
		}
		goesOn := !s.callsOff(old)
		take("kind", goesOn)
		take("cues", s.Cues == nil)
		take("files", s.Files == nil)
		takesDue := goesOn && fact.Kind() == graph.Task
		if takesDue && fact.Text("due") == "" && old.Text("due") == "" && old.Due() != 0 {
			fact.Properties = fact.Properties.With("due", startAsDue(old, zone))
		}
		take("due", takesDue)
		if s.Labels == nil {
			labels = append(labels, old.Labels)
		} else if *s.Labels != "" && old.HasLabel(graph.Pinned) {
			labels = append(labels, graph.Pinned)
		}
	}
	fact.Labels = edit.JoinLabels(fact.Labels, labels...)
	return fact
}

// findRepeat returns the stored fact that says the same for the same time, or nil.
// It may equal the statement as it was given, or the draft with what that inherits.
func (w *writer) findRepeat(given, draft graph.Node) *graph.Node {
	var candidates []*graph.Node
	switch {
	case isEvent(&draft):
		candidates = w.sameEvents(&draft)
	case edit.HasKey(&draft):
		candidates = lists.Map(w.amongRivals(draft).SameTime(), w.c.Node)
	default:
		candidates = slices.DeleteFunc(withText(w.c, w.s.Text, w.Subjects), func(n *graph.Node) bool {
			return w.isElsewhere(n) || !edit.SameSpan(n.Validity, n.CreatedAt, draft.Validity, draft.CreatedAt)
		})
	}
	for _, n := range candidates {
		if stored := fingerprint(*n); stored == fingerprint(draft) || stored == fingerprint(given) {
			return n
		}
	}
	return nil
}

// fingerprint is equal for facts that say the same. Cues and files only help to find
// a fact, and a caller seldom gives the same ones twice.
func fingerprint(fact graph.Node) string {
	if isEvent(&fact) {
		fact = fact.Withdrawn(0) // sameEvents decides whether that matters
	}
	fact.Properties = fact.Properties.Without("cues", "files")
	return edit.Fingerprint(&fact)
}

// store saves a new fact with its subjects. A fact that the memory has already
// only gains cues and files, and inherits from those that it corrects.
func (w *writer) store(draft graph.Node) {
	if !w.Existing {
		w.Fact = w.save(draft)
		w.linkToProject()
		for _, subject := range w.Subjects {
			w.link(graph.Edge{Type: graph.About, SourceID: w.Fact.ID, TargetID: subject})
		}
		return
	}
	updated := w.s.inherit(*w.Fact, w.corrected, w.c.Zone())
	updated.Properties = w.s.withLists(updated.Properties)
	if updated != *w.Fact {
		updated.UpdatedAt = w.c.Now()
		w.Fact = w.save(updated)
	}
	w.takeKey()
}

// endRivals applies the rule of keys, and adds the facts that it ends to Superseded.
func (w *writer) endRivals() {
	if w.err != nil {
		return
	}
	ended := edit.EndRivals(w.c, w.cause, schema.Node, w.Fact.ID)
	w.Superseded = lists.Unique(append(ended, w.Superseded...))
	w.Fact = cmp.Or(w.c.Node(w.Fact.ID), w.Fact) // a later rival may have given it an end
}

// save returns the stored node or, after an error, n itself.
func (w *writer) save(n graph.Node) *graph.Node {
	var saved *graph.Node
	if w.err == nil {
		saved, w.err = w.c.SaveNode(n)
	}
	return cmp.Or(saved, &n)
}

// link stores an edge, unless it is a loop or is there already.
func (w *writer) link(e graph.Edge) {
	if w.err == nil && e.SourceID != e.TargetID && !succession.Linked(w.c.Unchecked(), e.Type, e.SourceID, e.TargetID) {
		_, w.err = w.c.SaveEdge(e)
	}
}
