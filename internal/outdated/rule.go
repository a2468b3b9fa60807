package outdated

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory/succession"
)

// leastPoints is what a pair needs to be a match. docs/dreaming.md tells how the points were set and measured.
const leastPoints = 7.5

// leastWordPoints keeps the same subjects, a key and a new number from making a match by themselves.
const leastWordPoints = 2.5

// scoreOf turns points into a score, which is a half at leastPoints.
func scoreOf(points float64) float64 { return 1 / (1 + math.Exp((leastPoints-points)/2)) }

// pair is a stored fact and a newer one.
type pair struct {
	*Finder
	old, newer *fact
}

// changes reports whether the newer fact has a word such as "now" or "sold".
func (p pair) changes() bool { return p.newer.says&saysChange != 0 }

// points adds up the evidence that the newer fact replaces the old one.
func (p pair) points() float64 {
	words := p.wordPoints()
	if words < leastWordPoints || p.isSettled() || !p.datesAllow() || !p.kindsAllow() || !p.subjectsAllow() {
		return 0
	}
	if !p.changes() && oppositeBounds(p.old.text, p.newer.text) {
		return 0
	}
	return words + p.contextPoints()
}

// isSettled reports whether a link, a key or a note already says how the two facts stand to each other.
func (p pair) isSettled() bool {
	old, newer := p.old, p.newer
	sameSubjects := len(old.subjects) == len(newer.subjects) && len(without(old.subjects, newer.subjects)) == 0
	rivals := sameSubjects && p.sameKey() && old.kind != graph.Event && newer.kind != graph.Event
	// Lines that were written into one note together hold together.
	sameWriting := sameSubjects && old.ValidFrom == newer.ValidFrom && old.Text(graph.FromNoteKey) != "" && newer.Text(graph.FromNoteKey) != ""
	return rivals || sameWriting || slices.Contains(newer.linked, old.ID) || slices.Contains(old.linked, newer.ID)
}

func (p pair) sameKey() bool {
	return len(p.old.key) > 0 && succession.Key(p.old.Node) == succession.Key(p.newer.Node)
}

func (p pair) datesAllow() bool {
	if told := p.newer.ToldAt(); told != p.newer.CreatedAt && told < p.old.ToldAt() {
		return false // it was stored later, but comes from an older chat
	}
	if p.old.kind == graph.Event {
		if told := p.newer.CreatedAt; p.newer.isOver(told, p.zone) && p.old.When(told, p.zone) == graph.WhenUpcoming {
			return false // nothing is put off to the past
		}
		return !p.old.isOver(p.newer.CreatedAt, p.zone) // one trip does not replace another
	}
	start := cmp.Or(p.newer.statedStart(), p.newer.CreatedAt)
	return p.old.kind == graph.Task || graph.Validity{ValidFrom: p.old.statedStart(), ValidTo: p.old.ValidTo}.Covers(start)
}

// kindsAllow knows that a plan to change something has not changed it yet.
func (p pair) kindsAllow() bool { return p.newer.kind != graph.Task || p.old.kind == graph.Task }

// lacksProject reports whether the old fact is a project's, and the newer one neither belongs to a project
// nor names that one. What holds in general leaves a project's own value true, but it may finish its task.
func (p pair) lacksProject() bool {
	old, newer := p.old, p.newer
	if len(old.projects) == 0 || len(newer.projects) > 0 || (old.kind == graph.Task && newer.kind != graph.Task) {
		return false
	}
	return !slices.ContainsFunc(old.projects, func(id string) bool {
		name := p.nameOf(id)
		return len(name) > 0 && len(without(name, newer.words)) == 0
	})
}

// subjectsAllow refuses facts of two projects, and facts about two people or two things of one type.
func (p pair) subjectsAllow() bool {
	old, newer := p.old, p.newer
	if len(old.projects) > 0 && len(newer.projects) > 0 && !intersect(old.projects, newer.projects) {
		return false
	}
	if p.lacksProject() && !p.sameKey() {
		return false
	}
	shared := intersect(old.subjects, newer.subjects)
	for _, left := range p.unnamed(old, newer) {
		for _, id := range without(newer.subjects, old.subjects) {
			come := p.graph.Node(id)
			if come == nil || come.Type != left.Type {
				continue
			}
			// "Atlas uses Biome" may replace "Atlas uses ESLint", but "Raj works on Atlas" says nothing of Ana.
			if !shared || (p.isPerson(left) && !p.changes()) {
				return false
			}
		}
	}
	return true
}

// unnamed returns the subjects of a fact that the other fact neither has nor names.
func (p pair) unnamed(of, other *fact) []*graph.Node {
	return lists.Filter(lists.Map(without(of.subjects, other.subjects), p.graph.Node), func(n *graph.Node) bool {
		// The user goes without saying, and so does the project in which the other fact was stored.
		if n == nil || (graph.IsUser(n) && len(other.people) == 0) || slices.Contains(other.projects, n.ID) {
			return false
		}
		name := p.nameOf(n.ID)
		return len(name) == 0 || !slices.Contains(other.words, name[0])
	})
}

// wordPoints counts what the two have in common.
func (p pair) wordPoints() float64 {
	owners := slices.Concat(p.old.ownerNames, p.newer.ownerNames, p.theUser)
	oldWords, newWords := without(p.old.words, owners), without(p.newer.words, owners)

	// That both have "moved" gives them no common topic. But "Moved the piano" does finish "Move the piano".
	changeWords := p.old.changeWords
	if p.old.kind != graph.Task {
		changeWords = slices.Concat(changeWords, p.newer.changeWords)
	}
	oldTopic, newTopic := without(oldWords, changeWords), without(newWords, changeWords)

	points := 5*p.share(oldWords, newTopic) + 3*p.share(newWords, oldTopic)
	points += 3.5 * max(p.keyShare(p.old, p.newer, owners), p.keyShare(p.newer, p.old, owners))
	if len(oldWords) > 0 && oldWords[0].isIn(newTopic) { // a sentence tends to start with its topic
		points++
	}
	if p.changes() {
		// "Sold the Skoda" names what it ends. The first word is left out, as it mostly says only who acts.
		points += 2 * min(p.weightShared(without(p.valuesIn(p.old.text), owners), newTopic), 1)
		points += 2 * min(p.weightShared(without(oldWords, p.old.opening), newTopic), 1)
	}
	if points > 0 && p.old.wording.startsLike(p.newer.wording) { // "My editor is Vim", and "My editor is Zed"
		points += 1.5
	}
	return points + p.homePoints()
}

// keyShare returns how much of a fact's key is among the other's words. The key "home" is not in "the home router".
func (p pair) keyShare(f, other *fact, owners []*word) float64 {
	if f.keyIsHome && other.says&(saysHome|saysMove|saysShift) == 0 {
		return 0
	}
	return p.share(without(f.key, owners), other.all)
}

// homePoints knows that "We moved to York" replaces "We live in Leeds", though they share no word.
func (p pair) homePoints() float64 {
	moves := p.movesHouse(p.newer, p.old)
	if (p.old.says&saysHome == 0 && !p.movesHouse(p.old, p.newer)) || (p.newer.says&saysHome == 0 && !moves) {
		return 0
	}
	samePeople := intersect(p.old.people, p.newer.people) || p.old.wording.opening() == p.newer.wording.opening()
	switch {
	case !samePeople:
		return 0
	case moves && p.old.says&saysHome != 0:
		return 5
	}
	return 2
}

// movesHouse tells "Ana moved to York" from "The appointment moved to Friday". The one
// who moves must be a person that the facts are about, or be named in the other fact too.
func (p pair) movesHouse(f, other *fact) bool {
	if f.says&saysMove != 0 {
		return true
	}
	return f.mover != nil && f.mover.isIn(slices.Concat(f.ownerNames, p.theUser, other.words))
}

// contextPoints counts all but the words in common.
func (p pair) contextPoints() (points float64) {
	old, newer := p.old, p.newer
	add := func(applies bool, worth float64) {
		if applies {
			points += worth
		}
	}
	sameSubjects := len(p.unnamed(old, newer)) == 0 && len(p.unnamed(newer, old)) == 0
	add(sameSubjects, 2)
	add(!sameSubjects && len(old.subjects) > 0 && len(newer.subjects) > 0 && !intersect(old.subjects, newer.subjects), -1)

	add(p.changes(), 0.5)
	add(len(without(old.numbers, newer.numbers)) > 0 && len(without(newer.numbers, old.numbers)) > 0, 1)
	add(len(old.key) > 0, 1) // a key is given to what is expected to change
	add(len(old.key) > 0 && len(newer.key) > 0 && !intersect(old.key, newer.key), -2)
	add(newer.hasReplaced && old.kind != graph.Task, -2) // the caller has named what it replaces
	add(!p.changes() && old.says&newer.says&saysSeveral != 0, -2.5)
	add(old.isTalk || newer.isTalk, -3)
	add(old.session != "" && old.session == newer.session, -1.5)

	if old.kind == graph.Task {
		add(newer.kind == graph.Task, -1.5)
		add(newer.kind != graph.Task, 1.5)
		return points
	}
	oneEvent := (old.kind == graph.Event) != (newer.kind == graph.Event)
	add(oneEvent && !p.changes(), -2)
	add(!oneEvent && old.kind != "" && newer.kind != "" && old.kind != newer.kind, -2.5)
	// Two undated events may both have happened.
	add(old.kind == graph.Event && !old.isDatedEvent() && !p.changes(), -4)
	// "Bob is allergic to nuts" does not replace "Ana is allergic to nuts".
	add(!p.changes() && !intersect(old.subjects, newer.subjects) && old.opensWithout(newer) && newer.opensWithout(old), -2)
	return points
}

// oppositeBounds reports whether one text sets a lower bound and the other an upper one, which can both hold.
func oppositeBounds(a, b string) bool {
	direction := func(text string) int {
		return strings.Count(text, ">") + strings.Count(text, "≥") - strings.Count(text, "<") - strings.Count(text, "≤")
	}
	return direction(a)*direction(b) < 0
}
