package search

import (
	"runtime"
	"slices"
	"sync"

	"loregraph/internal/graph"
)

// leastPerWorker is the fewest nodes for which another goroutine is started.
const leastPerWorker = 1000

// inParallel runs so many jobs, side by side if that is worth it.
func inParallel(jobs int, worthIt bool, job func(int)) {
	var wait sync.WaitGroup
	for i := range jobs {
		if worthIt {
			wait.Go(func() { job(i) })
		} else {
			job(i)
		}
	}
	wait.Wait()
}

// analyzeAll fills in documents and profiles, and returns the nodes' names and roles.
func (x *Index) analyzeAll(g *graph.Graph, handles []graph.Handle) (names, roles []nameEntry) {
	const mostWorkers = 8
	share := max(leastPerWorker, len(handles)/min(runtime.GOMAXPROCS(0), mostWorkers)+1)
	shares := slices.Collect(slices.Chunk(handles, share))
	analyzers := make([]*analyzer, len(shares))
	inParallel(len(shares), len(shares) > 1, func(i int) {
		analyzers[i] = &analyzer{known: &x.vocabulary, foreign: map[foreignWord]wordID{}}
		for _, h := range shares[i] {
			x.describe(g, h, analyzers[i])
		}
	})
	ids := make([][]wordID, len(shares))
	for i, a := range analyzers {
		ids[i] = x.adopt(a)
		names = append(names, a.names...)
		roles = append(roles, a.roles...)
	}
	inParallel(len(shares), len(shares) > 1, func(i int) {
		for _, h := range shares[i] {
			renumber(x.documents[h].tokens, ids[i])
		}
	})
	return names, roles
}

// describe fills in the tables for one node. Its tokens have the analyzer's local word ids.
func (x *Index) describe(g *graph.Graph, h graph.Handle, a *analyzer) {
	n, d, p := g.At(h), &x.documents[h], &x.profiles[h]
	*d, *p = document{node: n}, newProfile(n)
	if n.Type == graph.Fact {
		d.session = n.Text("session")
	}
	p.handle = h
	p.noteSubjects(g, h)
	x.symbols[h] = a.analyze(n, d, p)
	if n.Type == graph.Message {
		describeMessage(g, d, p)
	}
	if d.session != "" {
		p.traits |= inSession
	}
	x.updated[h] = n.UpdatedAt
	a.names = appendNameEntries(a.names, h, nameKeys(n))
	a.roles = appendNameEntries(a.roles, h, roleKeys(n))
}

// adopt adds an analyzer's words to the vocabulary, and returns their ids, indexed by local id.
func (v *vocabulary) adopt(a *analyzer) []wordID {
	v.expect(len(a.words))
	ids := make([]wordID, len(a.words))
	for local, w := range a.words {
		if w.lower == wordID(local) {
			ids[local] = v.intern(a.texts[local], a.stems[local])
			v.use(ids[local], w.uses)
		}
	}
	return ids
}
