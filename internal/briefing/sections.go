package briefing

import (
	"cmp"
	"math"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
)

// section is a heading, with the nodes that may stand under it.
type section struct {
	heading string
	// title and isNews are for Part. An empty title means the heading.
	title  string
	isNews bool
	// weight is its claim on the room, against those of the other sections.
	weight int
	// nodes are best first.
	nodes []*graph.Node
	// mainLines is how many of them matter most. The others only get room that no section has a better use for.
	mainLines int
	// order, if set, puts the lines in another order than that of nodes.
	order func(a, b *graph.Node) int
	// dated has every line say its date.
	dated bool
	// noun, if set, has the last line count those of total that were left out.
	noun  string
	total int

	lines []shownLine
	next  int // in nodes
	spent int
}

const (
	tasksHeading = "Open tasks:"
	pin          = "pin"
	allLines     = math.MaxInt
)

// sections returns those of a briefing, in the order in which they are read.
func (s *survey) sections() []*section {
	const ahead = 45 * day
	coming := s.coming.nodes()
	near := len(lists.Filter(coming, func(n *graph.Node) bool { return dateOf(n) < s.view.ValidAt+ahead }))
	user := &section{heading: "The user:", title: "You", weight: 2, nodes: s.withFacts(&s.ofUser, s.user), mainLines: 3}
	people := &section{heading: "People:", weight: 1, nodes: s.people.nodes()}
	if !s.inProject() {
		user.weight, user.mainLines, people.mainLines = 3, 6, 5
	}
	work := &section{heading: "This project:", weight: 3, nodes: s.withFacts(&s.ofProject, s.Project, s.Context), mainLines: 4}
	if s.Project == nil {
		work.heading = "The present topic:"
	}
	stopped := s.whereWorkStopped()
	recent := &section{heading: "Recent decisions and news:", isNews: true, weight: 2, nodes: s.recent(), mainLines: 4, order: newestFirst, dated: true}
	dropRepeats(user, stopped, recent, work)
	return []*section{
		user,
		{heading: "The user's own note on how to work with them:", title: "Your note on how to work with you", weight: 12, nodes: s.visible(s.view.Node(graph.BootstrapID)), mainLines: allLines},
		{heading: "Pinned:", weight: 8, nodes: s.pins.nodes(), mainLines: allLines, noun: pin, total: s.pins.total},
		{heading: "Preferences:", weight: 8, nodes: s.preferences.nodes(), mainLines: allLines, noun: "preference", total: s.preferences.total},
		people,
		work,
		{heading: "Projects:", weight: 1, nodes: s.projects.nodes(), mainLines: 4},
		stopped,
		s.openTasks(),
		{heading: "Coming up:", isNews: true, weight: 4, nodes: coming, mainLines: max(near, 1), order: s.byStart, noun: "upcoming event", total: s.coming.total},
		recent,
		{heading: "Also known:", weight: 2, nodes: s.others.nodes()},
	}
}

// dropRepeats gives a node that several sections have to the first that counts it among its main ones.
func dropRepeats(sections ...*section) {
	var taken []*graph.Node
	for _, s := range sections {
		s.nodes = lists.Filter(s.nodes, func(n *graph.Node) bool { return !slices.Contains(taken, n) })
		taken = append(taken, s.nodes[:min(s.mainLines, len(s.nodes))]...)
	}
}

func (s *survey) visible(nodes ...*graph.Node) []*graph.Node {
	return lists.Filter(nodes, s.view.Shows)
}

// withFacts returns those of the things that say something, followed by the facts of a shortlist.
func (s *survey) withFacts(facts *shortlist, things ...*graph.Node) []*graph.Node {
	return append(lists.Filter(lists.Unique(s.visible(things...)), func(n *graph.Node) bool { return !isBlankUser(n) }), facts.nodes()...)
}

// isBlankUser reports whether a node is the user as Loregraph makes them, with nothing known yet.
func isBlankUser(n *graph.Node) bool {
	return graph.IsUser(n) && (wordsOf(n) == n.Type || wordsOf(n) == graph.Me)
}

func newestFirst(a, b *graph.Node) int { return cmp.Compare(dateOf(b), dateOf(a)) }

func (s *survey) byStart(a, b *graph.Node) int {
	return cmp.Compare(a.Happens(s.Zone).ValidFrom, b.Happens(s.Zone).ValidFrom)
}

// openTasks starts with those that are overdue or soon due, in the order of their dates.
// If they don't all fit, those nearest to today stay: a task of last year must not push out tomorrow's.
func (s *survey) openTasks() *section {
	const mostGuessed = 100 // reading a text for a date is slow
	now, tasks := s.view.ValidAt, s.tasks.top.Sorted()
	urgent := map[*graph.Node]moment.Time{}
	for i, c := range tasks {
		due := c.node.Due()
		if due == 0 && i < mostGuessed {
			due = namedDay(c.node, s.Zone)
		}
		if due != 0 && due < now+soon {
			urgent[c.node], tasks[i] = due, candidate{node: c.node, distance: max(due-now, now-due)}
		}
	}
	slices.SortFunc(tasks, compareCandidates)
	return &section{
		heading: tasksHeading, isNews: true, weight: 5, nodes: nodesOf(tasks), mainLines: allLines, noun: "open task", total: s.tasks.total,
		order: func(a, b *graph.Node) int {
			return cmp.Compare(cmp.Or(urgent[a], now+soon), cmp.Or(urgent[b], now+soon))
		},
	}
}

// recent returns the decisions of the last months, and then what else was stated in the last weeks.
func (s *survey) recent() []*graph.Node {
	const decisionsLast, newsLasts = 90 * day, 14 * day
	since := func(age moment.Time, nodes []*graph.Node) []*graph.Node {
		return lists.Filter(nodes, func(n *graph.Node) bool { return dateOf(n) >= s.view.ValidAt-age })
	}
	latest := s.latest.nodes()
	decisions := append(lists.Filter(since(decisionsLast, latest), isDecision), since(decisionsLast, s.decisions.nodes())...)
	slices.SortStableFunc(decisions, newestFirst)
	return lists.Unique(append(decisions, since(newsLasts, latest)...))
}

// whereWorkStopped has the handoff, and the end of the last chat if that is newer. With neither, it has what was stored last.
func (s *survey) whereWorkStopped() *section {
	stopped := &section{heading: "Where the last chat stopped:", weight: 4, nodes: s.handoffs.nodes(), mainLines: 1, dated: true}
	if !s.inProject() {
		stopped.heading, stopped.mainLines = "Where work stopped:", 3
	}
	end := s.endOfLastChat()
	switch {
	case len(end) > 0 && (len(stopped.nodes) == 0 || dateOf(stopped.nodes[0]) < dateOf(end[0])):
		// The handoff still comes first: it was written to be read here, and the last words of a chat were not.
		stopped.nodes = slices.Insert(stopped.nodes, min(len(stopped.nodes), 1), end...)
		stopped.mainLines += len(end)
		stopped.order = func(a, b *graph.Node) int { return cmp.Or(cmp.Compare(dateOf(a), dateOf(b)), graph.CompareNodes(a, b)) }
	case len(stopped.nodes) == 0:
		stopped.heading, stopped.weight, stopped.nodes, stopped.mainLines = "Stored last:", 2, s.lastSession(), 3
	}
	return stopped
}

// endOfLastChat returns the end of the last chat, newest first. If that chat is as
// short as a sum and its result, the work stopped in an earlier one, whose end follows.
func (s *survey) endOfLastChat() (ends []*graph.Node) {
	const throwaway = 80 // bytes
	for i, chat := range s.lastChats.nodes() {
		end, bytes := s.endOf(chat)
		if bytes > throwaway {
			return append(ends, end...)
		}
		if i == 0 {
			ends = end
		}
	}
	return ends
}

// endOf returns a chat's last exchange, newest first, and its size. If that says as little as "thanks", it adds the one before.
func (s *survey) endOf(chat *graph.Node) (end []*graph.Node, bytes int) {
	const enough, most = 160, 4 // bytes and messages
	for _, n := range slices.Backward(s.visible(s.view.Messages(chat)...)) {
		end = append(end, n)
		bytes += len(n.Text("text"))
		if len(end) == most || (bytes >= enough && n.Text("role") == graph.RoleUser) {
			break
		}
	}
	return end, bytes
}

// lastSession returns the facts that share the session of the newest one or, if it has none, its day.
func (s *survey) lastSession() []*graph.Node {
	const most = 3
	latest := s.latest.nodes()
	session := func(n *graph.Node) string { return cmp.Or(n.Text("session"), dateOf(n).Day(s.Zone)) }
	same := lists.Filter(latest, func(n *graph.Node) bool { return session(n) == session(latest[0]) })
	return same[:min(len(same), most)]
}
