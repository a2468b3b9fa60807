package briefing

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/project"
	"loregraph/internal/wording"
)

// longest is the length of the longest briefing, which still fits into a tool's reply.
const longest = 8000

// Reader says who is briefed.
type Reader struct {
	Zone *time.Location
	// Project is the one that the reader works in, and Context what they work on. Either may be nil.
	Project, Context *graph.Node
	// InUnknownProject says that the reader is in a repository that has no node yet.
	InUnknownProject bool
	// Chat is the id of the reader's own chat, or empty.
	Chat string
}

// Brief writes the briefing for the start of a chat, in at most so many tokens.
func Brief(state *memory.State, view graph.View, reader Reader, budget int) Text {
	const shortestLine = 6
	budget = min(budget, longest)
	today := "Today is " + view.ValidAt.Std().In(reader.Zone).Format("Monday 2006-01-02") + "."
	if view.NodeCount() == 0 {
		return firstThatFits(budget, "The user's long-term memory (Loregraph) is empty so far. "+today, today)
	}
	d := &draft{survey: takeSurvey(state, view, reader, budget/shortestLine+1), budget: budget, shown: map[*graph.Node]bool{}, printed: map[string]bool{}}
	d.annotator = annotator{view: view, zone: reader.Zone}
	if reader.Project != nil {
		d.annotator.implied = reader.Project.ID
	}
	d.sections = d.survey.sections()
	d.opening = "From the user's long-term memory (Loregraph), with ids in brackets. " + today
	if budget < smallBudget {
		d.opening = today
	}
	d.spent = lineCost(d.opening)
	d.reserveClosing()
	if d.room() < 0 {
		return firstThatFits(budget, today)
	}
	d.fill(func(s *section) int { return min(s.mainLines, len(s.nodes)) })
	d.reserveClosing()
	d.fill(func(s *section) int { return len(s.nodes) })
	return d.text()
}

// With less than smallBudget, the first and the last line are kept to a few words.
const smallBudget = 300

func firstThatFits(budget int, texts ...string) Text {
	if i := slices.IndexFunc(texts, func(text string) bool { return Tokens(text) <= budget }); i >= 0 {
		return Text{Text: texts[i]}
	}
	return Text{}
}

func lineCost(line string) int { return Tokens(line + "\n") }

// draft is a briefing that is being written.
type draft struct {
	*survey
	annotator               annotator
	opening                 string
	sections                []*section
	budget, spent, reserved int
	shown                   map[*graph.Node]bool
	// printed holds the words and notes of each line, since two nodes may say the same.
	printed map[string]bool
}

type shownLine struct {
	node  *graph.Node
	text  string
	whole bool
	limit int // the tokens that it was allowed
}

// reserveClosing keeps room for the last line. That can only get shorter as more is told.
func (d *draft) reserveClosing() { d.reserved = Tokens(d.closing(true)) }

// room returns how many tokens are still free.
func (d *draft) room() int { return d.budget - d.spent - d.reserved }

// fill shares out the room. Each turn goes to the section that has had the least for its weight,
// so none starves, and what one does not need goes to the others.
func (d *draft) fill(end func(*section) int) {
	open := slices.Clone(d.sections)
	for len(open) > 0 {
		s := slices.MinFunc(open, func(a, b *section) int {
			return cmp.Or(cmp.Compare(a.spent*b.weight, b.spent*a.weight), cmp.Compare(b.weight, a.weight))
		})
		if !d.addLine(s, end(s)) && !d.lengthenLine(s) {
			open = slices.DeleteFunc(open, func(other *section) bool { return other == s })
		}
	}
}

// step is the most that a line gets in one turn.
func (d *draft) step() int { return max(d.budget/8, 90) }

// addLine tells the section's next node, if that is before end and fits.
func (d *draft) addLine(s *section, end int) bool {
	for ; s.next < end; s.next++ {
		n := s.nodes[s.next]
		if d.shown[n] {
			continue
		}
		words, notes := d.parts(s, n)
		saying := words + "\n" + strings.Join(notes, "")
		full, _ := line(words, notes, n.ID, d.step())
		if d.printed[saying] {
			d.shown[n] = true
			continue
		}
		if full == "" { // its id is too long for any line
			continue
		}
		heading := 0
		if len(s.lines) == 0 {
			heading = lineCost(s.heading)
		}
		// Only a section's first line is cut for want of room. With 20 tokens left, a long task is cut
		// if it is the first under "Open tasks:". If it is the second, a short line of another section gets the room.
		l := shownLine{node: n, limit: min(d.step(), d.room()-heading-1)}
		l.text, l.whole = line(words, notes, n.ID, l.limit)
		if l.text == "" || (l.text != full && heading == 0) {
			return false
		}
		s.lines = append(s.lines, l)
		d.shown[n], d.printed[saying] = true, true
		d.spend(s, heading+lineCost(l.text))
		return true
	}
	return false
}

// lengthenLine gives more room to a line of the section that was cut. Only the user's note may take all that is left.
func (d *draft) lengthenLine(s *section) bool {
	const mostSteps = 3
	for i := range s.lines {
		old := &s.lines[i]
		if old.whole || (old.limit >= mostSteps*d.step() && old.node.ID != graph.BootstrapID) {
			continue
		}
		longer := shownLine{node: old.node, limit: min(old.limit+d.step(), Tokens(old.text)+d.room()-1)}
		words, notes := d.parts(s, old.node)
		longer.text, longer.whole = line(words, notes, old.node.ID, longer.limit)
		if longer.limit > old.limit {
			d.spend(s, lineCost(longer.text)-lineCost(old.text))
			*old = longer
			return true
		}
	}
	return false
}

func (d *draft) spend(s *section, tokens int) {
	s.spent += tokens
	d.spent += tokens
}

// parts returns a node's words and notes, less what the briefing makes clear in other ways.
func (d *draft) parts(s *section, n *graph.Node) (words string, notes []string) {
	where := d.Of(n)
	isProject := where.Scope != project.Everywhere && d.view.At(where.Project) == n
	trimmed := *n
	if isProject {
		trimmed.Properties = n.Properties.Without("path", "remote")
	}
	words = oneLine(wordsOf(&trimmed), d.budget)
	if n.ID == graph.BootstrapID {
		words = strings.TrimPrefix(words, n.Type+"; ")
	}
	notes = d.annotator.notes(n, words)
	if s.heading == tasksHeading {
		notes = slices.DeleteFunc(notes, func(note string) bool { return note == openTask })
	}
	if s.dated && n.Type == graph.Fact && n.Kind() != graph.Event && d.annotator.dates(n, words) == "" {
		notes = append(notes, d.annotator.day(dateOf(n)))
	}
	if home := d.view.At(where.Project); where.Scope == project.Other && !isProject {
		names := facts.NamesNotIn(d.view.Graph, words+strings.Join(notes, " "), []string{home.ID})
		notes = append(notes, labelled("project ", strings.Join(names, "")))
	}
	return words, notes
}

// closing says what was left out, and how to get it.
func (d *draft) closing(anyCut bool) string {
	if d.budget < smallBudget {
		return "The tool recall finds more."
	}
	var left, sentences []string
	others, howTo := d.facts, "The tool recall finds more, by a question or a kind"
	for n := range d.shown {
		if n.Type == graph.Fact {
			others--
		}
	}
	for _, s := range d.sections {
		missing := s.total - len(lists.Filter(s.nodes, func(n *graph.Node) bool { return d.shown[n] }))
		if s.noun == "" || missing == 0 {
			continue
		}
		left = append(left, wording.Count(missing, s.noun))
		if s.noun == pin { // pins are of every sort, and so are counted there too
			howTo += `; search lists the label "pinned"`
		} else {
			others -= missing
		}
	}
	if others > 0 {
		left = append(left, wording.Count(others, "other fact"))
	}
	if len(left) > 0 {
		sentences = append(sentences, "Left out: "+strings.Join(left, ", ")+".")
	}
	if d.tasksElsewhere > 0 {
		sentences = append(sentences, "Other projects have "+wording.Count(d.tasksElsewhere, "open task")+".")
	}
	if anyCut {
		howTo += "; get_node gives what is cut"
	}
	return strings.Join(append(sentences, howTo+"."), " ")
}

func (d *draft) text() (out Text) {
	lines, anyCut := []string{d.opening}, false
	for _, s := range d.sections {
		if len(s.lines) == 0 {
			continue
		}
		lines = append(lines, s.heading)
		if s.order != nil {
			slices.SortStableFunc(s.lines, func(a, b shownLine) int { return s.order(a.node, b.node) })
		}
		for _, l := range s.lines {
			lines = append(lines, l.text)
			anyCut = anyCut || !l.whole
			if l.whole {
				out.IDs = append(out.IDs, l.node.ID)
			}
		}
		nodes := lists.Map(s.lines, func(l shownLine) *graph.Node { return l.node })
		out.Parts = append(out.Parts, Part{cmp.Or(s.title, strings.TrimSuffix(s.heading, ":")), nodes, s.isNews})
	}
	out.Text = strings.Join(append(lines, d.closing(anyCut)), "\n")
	return out
}
