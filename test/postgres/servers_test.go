//go:build unix

package postgres

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// awkward is what jsonb would change or refuse.
const awkward = `{"z":9007199254740993,"a":"nul\u0000 \\u0000 é 🙂","n":1.10}`

func TestServersShareAMemory(t *testing.T) {
	t.Parallel() // it mostly waits
	database, u := harness.StartPostgres(t), harness.NewUser(t)
	start := func(t *testing.T, memory string, flags ...string) (a, b *harness.Client) {
		user := *u
		user.T = t
		flags = append(flags, database.URL(memory), "--tools", "maintenance", "--client", "same")
		return user.Start(flags...), user.Start(flags...)
	}

	t.Run("writes, schema and undo", func(t *testing.T) {
		a, b := start(t, "Mixed Case")
		for c, want := range map[*harness.Client]bool{a: true, u.Start(): false} {
			listed, err := c.ListTools(t.Context(), nil)
			must(t, err)
			if text, _ := json.Marshal(listed); strings.Contains(string(text), "after_change") != want {
				t.Errorf("after_change should be advertised: %v", want)
			}
		}
		a.OK("add_node", `{"id":"x","type":"note","properties":`+awkward+`}`)
		harness.Want(t, b.OK("get_node", `{"id":"x","after_change":1}`), "node.properties", awkward)
		b.Fails("conflict", "", "add_node", note("x"))
		b.Fails("unavailable", "not yet 99", "get_node", `{"id":"x","after_change":99}`)
		b.Fails("invalid_argument", "after_change", "get_node", `{"id":"x","after_change":"soon"}`)
		a.OK("apply_schema", `{"yaml":"strict: true\nmigrations: [{rename_node: {from: note, to: memo}}]"}`)
		b.Fails("schema_violation", "", "add_node", note("y"))
		harness.Want(t, b.OK("get_node", `{"id":"x"}`), "node.type", `"memo"`)
		b.OK("undo", `{"change":2}`)
		eventually(t, "the undo arrives unasked", func() bool { return a.OK("get_node", `{"id":"x"}`).Get("node.type").Str == "note" })
	})

	t.Run("purge", func(t *testing.T) {
		a, b := start(t, "purge")
		a.OK("add_node", note("kept"))
		a.OK("add_node", `{"id":"swordfish","type":"note","properties":`+awkward+`}`)
		a.OK("add_edge", `{"id":"e","type":"uses","source_id":"kept","target_id":"swordfish","properties":`+awkward+`}`)
		a.OK("update_edge", `{"id":"e","properties":{"more":1}}`)
		b.OK("set_context", `{"id":"swordfish","after_change":4}`)
		purged := u.Run("purge", "swordfish", "--yes", "-m", database.URL("purge"))
		holds(t, purged.Stdout, "PostgreSQL's WAL")
		b.Fails("not_found", "", "get_node", `{"id":"swordfish","after_change":5}`)
		harness.Want(t, a.OK("list_edges", `{"after_change":5}`), "count", "0")
		for _, table := range []string{"nodes", "edges", "journal", "extras"} {
			if n := database.Value(`SELECT count(*) FROM loregraph_purge.` + table + ` t WHERE t::text LIKE '%swordfish%'`); n != "0" {
				t.Errorf("%s rows of %s hold the node", n, table)
			}
		}
		u.Run("check", "-m", database.URL("purge"))
	})

	t.Run("no size is claimed", func(t *testing.T) {
		a, _ := start(t, "size")
		a.OK("add_node", note("x"))
		harness.Want(t, a.OK("list_memories", `{}`), "memories.0.[name,bytes]", `["size"]`)
		harness.Want(t, u.Run("doctor", "--json", "-m", database.URL("size")).JSON(), "memories.0.[name,bytes]", `["size"]`)
		harness.Want(t, gjson.Parse(serve(u, database.URL("size")).get("/api/v1/status")), "memory.[name,bytes]", `["size"]`)
	})

	t.Run("settings and the lead", func(t *testing.T) {
		a, b := start(t, "settings")
		harness.Want(t, b.OK("set_context", `{}`), "context", "null")
		harness.Want(t, b.OK("upkeep", `{}`), "state", `"off"`)
		a.OK("add_node", note("atlas"))
		a.OK("set_context", `{"id":"atlas"}`)
		a.OK("upkeep", `{"action":"start"}`)
		eventually(t, "the context arrives", func() bool { return b.OK("set_context", `{}`).Get("context").Str == "atlas" })
		wantOneLeader(t, a, b)
	})

	t.Run("several memories", func(t *testing.T) {
		a, b := start(t, "one", "--memories")
		a.OK("add_node", `{"id":"x","type":"note","memory":"two"}`)
		b.OK("get_node", `{"id":"x","memory":"two"}`)
		b.Fails("not_found", "", "get_node", `{"id":"x"}`)
		b.Fails("not_found", "no memory", "get_node", `{"id":"x","memory":"three"}`)
		holds(t, b.OK("list_memories", `{}`).Get("memories.#.name").Raw, `"two"`)
	})

	t.Run("backfill", func(t *testing.T) {
		var embedded atomic.Int64
		provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var request struct{ Input []string }
			_ = json.NewDecoder(r.Body).Decode(&request)
			var vectors [][]float32
			for _, text := range request.Input {
				vectors = append(vectors, []float32{1, float32(len(text))})
				if !strings.Contains(text, "question") {
					embedded.Add(1)
				}
			}
			_ = json.NewEncoder(w).Encode(map[string][][]float32{"embeddings": vectors})
		}))
		defer provider.Close()
		u.Env = []string{"LOREGRAPH_EMBED=ollama:tiny", "OLLAMA_HOST=" + provider.URL}
		a, b := start(t, "vectors")
		a.OK("batch", addNotes(100))
		for _, c := range []*harness.Client{a, b} {
			eventually(t, "every node has a vector", func() bool {
				return !c.OK("search", `{"query":"a question","after_change":1}`).Get("warnings").Exists()
			})
		}
		if n := embedded.Load(); n != 100 {
			t.Errorf("%d texts were embedded for 100 nodes", n)
		}
	})
}

// wantOneLeader checks that one of two servers runs upkeep, and that the other takes over when it is killed.
func wantOneLeader(t *testing.T, a, b *harness.Client) {
	t.Helper()
	ran := func(c *harness.Client) bool { return c.OK("upkeep", `{}`).Get("round").Exists() }
	eventually(t, "both know of upkeep", func() bool { return b.OK("upkeep", `{}`).Get("state").Str == "running" })
	eventually(t, "one runs upkeep", func() bool { return ran(a) || ran(b) })
	if ran(b) {
		a, b = b, a
	}
	if ran(b) {
		t.Fatal("both servers ran upkeep")
	}
	must(t, a.Cmd.Process.Kill())
	eventually(t, "the other takes over", func() bool { return ran(b) })
}
