package briefing

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/recall"
	"loregraph/internal/search"
)

// reminderTokens leaves room within 400 for the tags that a hook puts around a reminder.
const reminderTokens = 380

const reminderHeading = "From the user's memory; it may bear on this prompt:"

// InView is what a chat has before it already.
type InView struct {
	// IDs are those that its briefing and reminders have told.
	IDs []string
	// Holds reports whether a message is one of the chat's own that it still sees.
	Holds func(message *graph.Node) bool
}

var fencedCode = regexp.MustCompile("(?s)```.*?```")

// Gist returns the part of a prompt that is searched for. Around a long paste, the request stands at the start or the end.
func Gist(prompt string) string {
	const half = 400 // bytes; a model takes too long for more
	if prose := fencedCode.ReplaceAllString(prompt, " "); strings.TrimSpace(prose) != "" {
		prompt = prose
	}
	if len(prompt) > 2*half {
		prompt = strings.ToValidUTF8(prompt[:half]+"\n"+prompt[len(prompt)-half:], "")
	}
	return strings.TrimSpace(prompt)
}

// Reminder tells the few hits that bear on a prompt. It is empty if none does, or if the chat has seen them all.
func Reminder(view graph.View, found search.Result, inView InView, zone *time.Location) Text {
	const mostForOne = 130
	var reminder Text
	room := reminderTokens - Tokens(reminderHeading)
	// A line that does not fit is left out. Cut to what happens to be left, it might lose the part that matters.
	tell := func(id, line string) {
		if cost := Tokens(line) + 1; line != "" && cost <= room && !slices.Contains(inView.IDs, id) {
			room -= cost
			reminder.Text += "\n" + line
			reminder.IDs = append(reminder.IDs, id)
		}
	}
	for _, e := range edgesThatAnswer(found) {
		tell(e.Edge.ID, edgeLine(view, e.Edge, zone, mostForOne))
	}
	for _, hit := range hitsThatBear(view, found, inView) {
		tell(hit.Node.ID, hitLine(view, hit, zone, mostForOne))
	}
	if reminder.Text != "" {
		reminder.Text = reminderHeading + reminder.Text
	}
	return reminder
}

// edgesThatAnswer returns the edges that meet a whole question, as lives_in does "Where does Ana live?".
func edgesThatAnswer(found search.Result) []search.EdgeHit {
	const most = 3
	edges := lists.Filter(found.Edges, func(e search.EdgeHit) bool { return e.Asked && e.Coverage == 1 })
	return edges[:min(len(edges), most)]
}

// hitsThatBear picks among all hits, also those that the chat has seen. Otherwise a
// prompt that is repeated would get the next best ones, which bear on it less.
func hitsThatBear(view graph.View, found search.Result, inView InView) []search.Hit {
	const (
		mostKnown, mostSaid = 6, 2
		// slack is how far below zero the bearing of a fact may be, once another has reached zero.
		slack = 1.2
		// widestGap is how far it may be below the best.
		widestGap = 3
	)
	known := recall.WorthShowing(found)
	known = known[:min(len(known), mostKnown)]
	best := math.Inf(-1)
	for _, hit := range known {
		best = max(best, hit.Bearing)
	}
	known = lists.Filter(known, func(hit search.Hit) bool { return best >= 0 && hit.Bearing >= max(-slack, best-widestGap) })
	// Beside this project's way to run the tests, another's would only mislead.
	if slices.ContainsFunc(known, func(hit search.Hit) bool { return !hit.Elsewhere && hit.Bearing >= 0 }) {
		known = slices.DeleteFunc(known, func(hit search.Hit) bool { return hit.Elsewhere })
	}
	if found.Talk == nil {
		return known
	}
	unseen := lists.Filter(found.Talk.Hits, func(hit search.Hit) bool { return hit.Matched && !inView.Holds(hit.Node) })
	said := lists.Filter(unseen, func(hit search.Hit) bool { return hit.Bearing >= max(0, best-slack) })
	all := search.Interleave(view, known, recall.WithLaterWord(said[:min(len(said), mostSaid)], unseen))
	// The facts that were drawn from a message say it better, and if they have ended, it is out of date.
	return slices.DeleteFunc(all, func(hit search.Hit) bool { return hit.Distilled })
}

func hitLine(view graph.View, hit search.Hit, zone *time.Location, mostTokens int) string {
	const passageSize = 300
	words, project := wordsOf(hit.Node), ""
	if hit.Node.IsStatement() {
		words = hit.Passage(passageSize)
	}
	if hit.Project != nil {
		project = "in the project " + short(view.Caption(hit.Project.ID))
	}
	return nodeLine(view, hit.Node, words, zone, mostTokens, project)
}
