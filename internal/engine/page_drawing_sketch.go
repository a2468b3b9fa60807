package engine

import (
	"cmp"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/internal/project"
	"loregraph/schema"
)

// sketch is the growing choice of nodes for a drawing.
type sketch struct {
	selection
	hidden    map[string]bool
	project   *graph.Node
	inProject map[*graph.Node]bool
	knownTies map[*graph.Node][]drawnTie // a hub may have thousands, and they are needed several times
}

func newSketch(v view, chosenProject *graph.Node, hidden []string) *sketch {
	d := &sketch{selection: selection{view: v, has: map[*graph.Node]bool{}}, project: chosenProject}
	d.hidden, d.knownTies = map[string]bool{}, map[*graph.Node][]drawnTie{}
	for _, id := range hidden {
		d.hidden[id] = true
	}
	if chosenProject != nil {
		d.inProject = d.members(chosenProject)
	}
	return d
}

// members returns a project with its parts, what they are tied to, and the subjects of the facts stored in it.
func (d *sketch) members(root *graph.Node) map[*graph.Node]bool {
	members, isPart := map[*graph.Node]bool{root: true}, map[*graph.Node]bool{root: true}
	for parts := []*graph.Node{root}; len(parts) > 0; parts = parts[1:] {
		for _, tie := range d.ties(parts[0]) {
			members[tie.other] = true
			switch {
			case tie.edge == nil || tie.outgoing:
			case tie.edge.Type == graph.StoredIn:
				for _, subject := range d.drawnTargets(tie.other, graph.About) {
					members[subject] = members[subject] || !project.Is(d.state, subject)
				}
			case !isPart[tie.other] && d.state.Schema.Means(schema.Edge, tie.edge.Type, schema.Containment):
				isPart[tie.other] = true
				parts = append(parts, tie.other)
			}
		}
	}
	return members
}

// put adds a node whether it holds or not.
func (d *sketch) put(n *graph.Node) {
	if !d.has[n] {
		d.has[n] = true
		d.nodes = append(d.nodes, n)
	}
}

// mayOffer reports whether a node may be added without being asked for.
func (d *sketch) mayOffer(n *graph.Node) bool {
	return d.Shows(n) && isDrawnUnasked(n) && !d.hidden[n.ID] && (d.project == nil || d.inProject[n])
}

// weighedNode is a node with the number of its edges, less those that only hold a note together.
type weighedNode struct {
	*graph.Node
	weight int
}

func (d *sketch) weigh(n *graph.Node) weighedNode {
	weighed := weighedNode{Node: n}
	for l := range d.linksBothWays(n) {
		if l.Edge.Type != graph.PassageOf {
			weighed.weight++
		}
	}
	return weighed
}

func heaviestFirst(a, b weighedNode) int {
	return cmp.Or(cmp.Compare(b.weight, a.weight), graph.CompareNodes(a.Node, b.Node))
}

// addNeighbours lets the hubs take turns in adding their best linked neighbours, until there are size nodes.
func (d *sketch) addNeighbours(hubs []*graph.Node, size int, allowed func(*graph.Node) bool) {
	queues := each(hubs, func(hub *graph.Node) []weighedNode {
		best := graph.NewTop(size, heaviestFirst)
		for _, n := range d.neighbours(hub) {
			if !d.has[n] && allowed(n) {
				best.Add(d.weigh(n))
			}
		}
		return best.Sorted()
	})
	d.addUpTo(size, inTurns(queues))
}

// inTurns lists the first of each queue, then the second of each, and so on.
func inTurns(queues [][]weighedNode) (all []weighedNode) {
	for len(queues) > 0 {
		queues = slices.DeleteFunc(queues, func(queue []weighedNode) bool { return len(queue) == 0 })
		for i, queue := range queues {
			all = append(all, queue[0])
			queues[i] = queue[1:]
		}
	}
	return all
}

func (d *sketch) addUpTo(size int, candidates []weighedNode) {
	for _, n := range candidates {
		if len(d.nodes) < size {
			d.add(n.Node)
		}
	}
}

// fillAround adds what is one step from a node, and then what is two.
func (d *sketch) fillAround(centre *graph.Node, size int) {
	if len(d.nodes) >= size {
		return
	}
	notHidden := func(n *graph.Node) bool { return !d.hidden[n.ID] }
	d.addNeighbours([]*graph.Node{centre}, size, notHidden)
	d.addNeighbours(lists.Filter(d.neighbours(centre), func(n *graph.Node) bool { return d.has[n] }), size, notHidden)
}

// fill gives a third of the room to the best linked nodes of each type, so that a large vault does not
// crowd out the people. Their neighbours come next, so that the drawing hangs together.
func (d *sketch) fill(size int) {
	if len(d.nodes) >= size {
		return
	}
	byType := map[string]*graph.Top[weighedNode]{}
	for _, n := range d.withoutChats().Nodes() {
		if !d.mayOffer(n) {
			continue
		}
		if byType[n.Type] == nil {
			byType[n.Type] = graph.NewTop(size, heaviestFirst)
		}
		byType[n.Type].Add(d.weigh(n))
	}
	var queues [][]weighedNode
	for _, best := range byType {
		queues = append(queues, best.Sorted())
	}
	slices.SortFunc(queues, func(a, b []weighedNode) int { return heaviestFirst(a[0], b[0]) })
	ranked := inTurns(queues)
	d.addUpTo(size/3, ranked)
	d.addNeighbours(d.nodes, size, d.mayOffer)
	d.addUpTo(size, ranked)
}

// addNews adds the nodes that were last written, linked, or given a fact.
func (d *sketch) addNews(since moment.Time) {
	const most = 8
	newest := graph.NewTop(most, func(a, b *graph.Node) int { return graph.CompareNodes(b, a) })
	offered := map[*graph.Node]bool{}
	offer := func(n *graph.Node) {
		if !offered[n] && !d.has[n] && d.mayOffer(n) {
			offered[n] = true
			newest.Add(n)
		}
	}
	rest := d.withoutChats()
	for h, n := range rest.Nodes() {
		if n.UpdatedAt > since {
			offer(n)
		}
		for _, l := range rest.Out(h) {
			if l.Edge.CreatedAt > since {
				offer(n)
				offer(rest.At(l.Other))
			}
		}
	}
	for _, n := range newest.Sorted() {
		d.add(n)
	}
}
