package vault

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/secrets"
)

// synced is a folder with the memory that it is imported into.
type synced struct {
	*testing.T
	m      *memory.Memory
	folder string
	clock  time.Time // of the last write. It is long past, so that no stamp is racy
}

func newSynced(t *testing.T, m *memory.Memory) *synced {
	s := &synced{T: t, m: m, clock: time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC)}
	if m == nil {
		s.m = memorytest.Open(t)
	}
	folder, err := filepath.EvalSymlinks(t.TempDir())
	s.must(err)
	s.folder = folder
	return s
}

func (s *synced) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *synced) same(got, want string) {
	s.Helper()
	if got != want {
		s.Errorf("\ngot  %s\nwant %s", got, want)
	}
}

func (s *synced) path(file string) string { return filepath.Join(s.folder, file) }

func (s *synced) write(file, text string) {
	s.must(os.WriteFile(s.path(file), []byte(text), 0o600))
	s.must(os.Chtimes(s.path(file), s.clock, s.clock))
}

// replace edits a file, a day after the last edit.
func (s *synced) replace(file string, pairs ...string) {
	data, err := os.ReadFile(s.path(file))
	s.must(err)
	s.clock = s.clock.AddDate(0, 0, 1)
	s.write(file, strings.NewReplacer(pairs...).Replace(string(data)))
}

// change returns the number of the change, or 0 if it stored nothing.
func (s *synced) change(build func(*memory.Change) error) (seq int64) {
	s.Helper()
	s.must(s.m.Update(s.Context(), caller.Caller{}, "test", func(c *memory.Change) error {
		err := build(c)
		c.ResolveRivals()
		seq = c.Seq()
		return err
	}))
	return seq
}

func (s *synced) undo(seq int64) {
	s.change(func(c *memory.Change) error {
		_, err := s.m.Undo(s.Context(), c, "", seq)
		return err
	})
}

func watching(job *importer.Job) { job.Following = true }

func (s *synced) sync(options ...func(*importer.Job)) (*importer.Report, int64) {
	s.Helper()
	job, err := importer.NewJob(s.folder, "", s.m, func(string, int, int) {})
	s.must(err)
	job.Secrets = &secrets.Filter{}
	for _, option := range options {
		option(job)
	}
	apply, err := read(s.Context(), job)
	s.must(err)
	return job.Report, s.change(apply)
}

func (s *synced) changesNothing(options ...func(*importer.Job)) {
	s.Helper()
	if report, seq := s.sync(options...); seq != 0 {
		s.Errorf("the import changed something: %+v", report)
	}
}

func (s *synced) look(at func(*graph.Graph)) {
	s.must(s.m.Read(func(state *memory.State) error {
		at(state.Graph)
		return nil
	}))
}

func (s *synced) node(id string) (n *graph.Node) {
	s.look(func(g *graph.Graph) { n = g.Node(id) })
	return n
}

func (s *synced) out(id string) (edges []*graph.Edge) {
	s.look(func(g *graph.Graph) {
		out, _ := g.Links(id)
		for _, l := range out {
			edges = append(edges, l.Edge)
		}
	})
	return edges
}

// links lists the edges from a node that have no end.
func (s *synced) links(id string) string {
	var links []string
	for _, e := range s.out(id) {
		if e.ValidTo == 0 {
			links = append(links, e.Type+">"+e.TargetID)
		}
	}
	slices.Sort(links)
	return strings.Join(links, " ")
}
