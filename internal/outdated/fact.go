package outdated

import (
	"slices"
	"strings"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/internal/project"
	"loregraph/schema"
)

// fact is a fact taken apart for the rule.
type fact struct {
	*graph.Node
	kind, session string

	text      string // its start, if it is long
	wording   wording
	says      sayings
	keyIsHome bool // its key is one for where someone lives
	isTalk    bool
	words     []*word // of the text, in their order, but for numbers
	opening   []*word // those of its first word
	numbers   []*word
	key       []*word
	all       []*word // words, key and cues

	changeWords []*word // those that say only that something has changed
	mover       *word   // who or what has "moved to" somewhere, unless the text shows that it is a person

	subjects []string // ids, as are the next two
	people   []string // the subjects that are people
	projects []string // those that it belongs to; with none it holds everywhere
	// ownerNames are the words that name its people and projects. Very many facts share those, so they are no evidence.
	ownerNames []*word

	linked      []string // the facts that it supersedes or contradicts
	hasReplaced bool     // it supersedes some fact
	inSeries    bool
}

// read returns a fact taken apart. It does the work once for each version of a node.
func (f *Finder) read(n *graph.Node) *fact {
	if known := f.facts[n]; known != nil {
		return known
	}
	text := beginning(n.Text("text"))
	read := &fact{Node: n, kind: n.Kind(), session: n.Text("session"), key: f.wordsOf(n.Text("key")), text: text, wording: wordingOf(text)}
	for _, w := range f.wordsOf(text) {
		if w.isNumber() {
			read.numbers = append(read.numbers, w)
		} else {
			read.words = append(read.words, w)
		}
	}
	read.isTalk = isTalk(text)
	if !read.isTalk { // some such phrase turns up in any long talk
		f.readPhrases(read)
	}
	if len(read.key) > 0 {
		// A key is read as the start of a sentence: "home is" tells where someone lives, but "home router is" does not.
		read.keyIsHome = wordingOf(n.Text("key")+" is").sayings()&saysHome != 0
	}
	if read.keyIsHome {
		read.says |= saysHome
	}
	read.opening = f.wordsOf(read.wording.opening())
	var cues []string
	for cue := range n.Properties.Get("cues").Leaves() {
		cues = append(cues, cue.Text())
	}
	read.all = read.words
	if len(read.key)+len(cues) > 0 {
		read.all = lists.Unique(slices.Concat(read.words, read.key, f.wordsOf(strings.Join(cues, ", "))))
	}
	f.readLinks(read)
	f.facts[n] = read
	return read
}

// readPhrases fills in what the lists of phrases tell of a fact.
func (f *Finder) readPhrases(read *fact) {
	for _, found := range read.wording.phrases() {
		read.says |= found.says
		if found.says&^saysShift == saysChange {
			read.changeWords = append(read.changeWords, f.wordsOf(found.text)...)
		}
		if found.says&saysShift == 0 {
			continue
		}
		// The last word before it tells who moves.
		words := without(f.wordsOf(string(found.before)), slices.Concat(read.changeWords, f.adverbs))
		if len(words) == 0 || read.says&saysPerson != 0 {
			read.says |= saysMove
		} else {
			read.mover = words[len(words)-1]
		}
	}
}

// readLinks fills in whom a fact is about, and where it belongs.
func (f *Finder) readLinks(read *fact) {
	const mostLinks = 32
	var storedIn []string
	edges := f.graph.Out(read.ID)
	for _, e := range edges[:min(len(edges), mostLinks)] {
		target := f.graph.Node(e.TargetID)
		switch {
		case target == nil:
		case e.Type == graph.Supersedes || e.Type == graph.Contradicts:
			read.linked = append(read.linked, target.ID)
			read.hasReplaced = read.hasReplaced || e.Type == graph.Supersedes
		case e.Type == graph.StoredIn:
			storedIn = append(storedIn, target.ID)
		case e.Type == graph.About:
			read.subjects = append(read.subjects, target.ID)
			if f.isPerson(target) && !project.Is(f.state, target) {
				read.people = append(read.people, target.ID)
			} else if around := f.projectAround(target); around != nil {
				read.projects = append(read.projects, around.ID)
			}
		}
	}
	if len(read.projects) == 0 && len(read.people) == 0 && read.kind != graph.Preference {
		read.projects = storedIn
	}
	for _, id := range slices.Concat(read.people, read.projects) {
		read.ownerNames = append(read.ownerNames, f.nameOf(id)...)
	}
}

func (f *Finder) projectAround(subject *graph.Node) *graph.Node {
	if _, known := f.projects[subject]; !known {
		f.projects[subject] = project.Around(f.state, f.graph, subject, f.now)
	}
	return f.projects[subject]
}

func (f *Finder) isPerson(n *graph.Node) bool {
	return graph.IsUser(n) || f.state.Schema.Means(schema.Node, n.Type, schema.Person)
}

// nameOf returns the words that name a node.
func (f *Finder) nameOf(id string) []*word {
	n := f.graph.Node(id)
	if n == nil {
		return nil
	}
	if _, known := f.names[n]; !known {
		f.names[n] = f.wordsOf(n.ShortName())
	}
	return f.names[n]
}

// statedStart returns the start that was given for a fact, or zero. One that is only the time of storing is none.
func (f *fact) statedStart() moment.Time {
	if f.ValidFrom == f.CreatedAt {
		return 0
	}
	return f.ValidFrom
}

// isDatedEvent reports whether it is an event of which the time is known.
func (f *fact) isDatedEvent() bool { return f.kind == graph.Event && f.statedStart() != 0 }

// isOver reports whether it is an event that has happened by a time.
func (f *fact) isOver(at moment.Time, zone *time.Location) bool {
	return f.isDatedEvent() && f.When(at, zone) == graph.WhenPast
}

// opensWithout reports whether the fact's first word has a meaning, and the other fact lacks it.
// Of two Chinese characters, the middle term is the pair.
func (f *fact) opensWithout(other *fact) bool {
	return len(f.opening) > 0 && !f.opening[len(f.opening)/2].isIn(other.words)
}

// Stands reports whether a node is a fact that holds at a time, or will later.
func Stands(n *graph.Node, at moment.Time) bool {
	if n == nil || n.Type != graph.Fact {
		return false
	}
	life := n.Lifetime()
	return life.Covers(max(at, life.ValidFrom))
}

func intersect[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}

// without may return items itself.
func without[T comparable](items, others []T) []T {
	if !intersect(items, others) {
		return items
	}
	return lists.Filter(items, func(item T) bool { return !slices.Contains(others, item) })
}
