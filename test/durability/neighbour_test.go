//go:build unix

package durability

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestAnotherProgramsSchemaFileIsLeftAlone(t *testing.T) {
	seed := harness.NewUser(t)
	seed.Run("call", "apply_schema", declareKind)
	seed.Run("backup", "good.duckdb")
	good, original := filepath.Join(seed.Dir, "good.duckdb"), filepath.Join(seed.Dir, "old", "memory.duckdb")
	writeOriginal(t, seed, original)
	const (
		memory = "./mem.duckdb"
		tables = "version: 2\nmodels:\n  - name: orders\n"
		graph  = "nodes:\n  gene:\n    description: Theirs\nedges: {}\n"
	)
	restore := func(u *harness.User) { u.Run("restore", good, "-m", memory) }
	open := func(u *harness.User) { u.Run("call", "add_node", note("a"), "-m", memory) }
	for _, c := range []struct {
		name, theirs  string
		before, after func(*harness.User)
	}{
		{"first open", graph, nil, open},
		{"an empty file", "", nil, open},
		{"restore", tables, nil, restore},
		{"restore of an original file", tables, nil, func(u *harness.User) { u.Run("restore", original, "-m", memory) }},
		{"copy", graph, nil, func(u *harness.User) { u.Run("copy", good, memory) }},
		{"upgrade", tables, func(u *harness.User) { u.Write(memory, seed.Read(original)) }, open},
		{"damage", tables, func(u *harness.User) { u.Write(memory, "damaged") }, restore},
		{"it takes the mirror's place", tables, open, func(*harness.User) {}},
		{"it takes the mirror's place before a restore", graph + "version: 2\n", open, restore},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := harness.NewUser(t)
			if c.before != nil {
				c.before(u)
			}
			theirs := []string{u.Write("schema.yaml", c.theirs)}
			if c.name == "restore" {
				theirs = append(theirs, u.Write("mem.schema.yaml", c.theirs))
			}
			c.after(u)
			u.Run("call", "apply_schema", `{"yaml":"nodes: {place: {description: A town}}"}`, "-m", memory)
			reply := u.Run("call", "get_schema", "-m", memory).JSON()
			if mirror := u.Read(reply.Get("file").Str); reply.Get("warnings").Exists() || !strings.Contains(mirror, "A town") || strings.Contains(mirror, "Theirs") {
				t.Errorf("get_schema: %s", reply.Raw)
			}
			for _, path := range theirs {
				if u.Read(path) != c.theirs {
					t.Errorf("%s became %s", path, u.Read(path))
				}
			}
		})
	}
}

func TestARenamedMemoryKeepsItsSchemaFile(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", note("a"), "-m", "./a.duckdb")
	must(t, os.Rename(filepath.Join(u.Dir, "a.duckdb"), filepath.Join(u.Dir, "b.duckdb")))
	if file := u.Run("call", "get_schema", "-m", "./b.duckdb").JSON().Get("file").Str; file != filepath.Join(u.Dir, "schema.yaml") {
		t.Errorf("the mirror is %s", file)
	}
	harness.Holds(t, u.Read("schema.yaml"), `"b.duckdb"`)
}
