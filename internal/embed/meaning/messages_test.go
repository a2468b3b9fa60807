package meaning

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/embed"
	"loregraph/internal/embed/vector"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// recorder is a provider that notes what it is sent.
type recorder struct {
	embed.Provider
	local bool
	texts []string
}

func (r *recorder) ID() string    { return "recorder" }
func (r *recorder) IsLocal() bool { return r.local }

func (r *recorder) Documents(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	r.texts = append(r.texts, texts...)
	for range texts {
		vectors = append(vectors, []float32{1, 0})
	}
	return vectors, nil
}

func message(role, text string, day int) graph.Node {
	properties := rawjson.Empty.With("role", rawjson.String(role)).With("text", rawjson.String(text))
	return graph.Node{Type: graph.Message, Properties: properties, Validity: graph.Validity{ValidFrom: moment.Of(time.Date(2024, 5, day, 0, 0, 0, 0, time.UTC))}}
}

func TestMessagesComeLastAndStayOnThisMachine(t *testing.T) {
	long := strings.Repeat("a", 5000)
	for name, c := range map[string]struct {
		local, lasting bool
		want           []string
		pending        int
	}{
		"a server":        {local: true, lasting: true, want: []string{"fact", "new prompt", "old prompt", long[:1000]}},
		"a command":       {local: true, want: []string{"fact"}, pending: 3},
		"another machine": {lasting: true, want: []string{"fact"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := memorytest.Open(t)
			err := m.Update(t.Context(), caller.Caller{}, "seed", func(change *memory.Change) error {
				for _, n := range []graph.Node{
					{Type: graph.Fact, Properties: `{"text":"fact"}`}, {Type: graph.Chat, Properties: `{"title":"title"}`},
					message(graph.RoleUser, "new prompt", 2), message(graph.RoleUser, "old prompt", 1), message(graph.RoleAssistant, long, 3),
				} {
					if _, err := change.SaveNode(n); err != nil {
						return err
					}
				}
				return nil
			})
			provider := &recorder{local: c.local}
			w := worker{queued: map[string]bool{}, Model: &Model{
				memory: m, choice: choice{Spec: embed.Default}, provider: provider, updated: make(chan struct{}), lasting: &atomic.Bool{},
				index: &vector.Index{}, digests: map[string]digest{}, embeddedMessages: map[string]bool{},
			}}
			w.lasting.Store(c.lasting)
			for i := 0; err == nil && i < 10; i++ {
				w.restUntil = time.Time{}
				err = w.step(t.Context())
			}
			if err != nil || !slices.Equal(provider.texts, c.want) {
				t.Errorf("it was sent %q; error %v", provider.texts, err)
			}
			s := w.Status()
			if s.State != Ready || s.Embedded != 1 || s.Pending != 0 || s.PendingMessages != c.pending || s.EmbeddedMessages != len(c.want)-1 {
				t.Errorf("the status is %+v", s)
			}
		})
	}
}
