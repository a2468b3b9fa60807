//go:build unix

package durability

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loregraph/datastore/duckdb"
	"loregraph/test/internal/harness"
)

var kills = flag.Int("kills", 14, "how many seeded moments TestKilledAtAnyMoment tries")

// outcome is what a memory may hold after a kill: of each pair, one or the other.
type outcome struct{ nodes, kinds [2]int }

const seedNodes = 20

// crasher does some work and kills it at a share, from 0 to 1, of its course.
type crasher func(t *testing.T, u *harness.User, share float64) outcome

func TestKilledAtAnyMoment(t *testing.T) {
	seed := harness.NewUser(t)
	seed.Run("call", "apply_schema", declareKind)
	seed.Run("call", "batch", addMany("seed", "kind0", seedNodes))
	seed.Run("backup", "seed.duckdb")
	seed.Run("call", "add_node", fmt.Sprintf(`{"id":%q,"type":"kind0"}`, secret))
	seeded := func(t *testing.T, u *harness.User) {
		must(t, os.CopyFS(u.Home, os.DirFS(seed.Home)))
		must(t, os.RemoveAll(filepath.Join(u.Home, "memory", "backups")))
		u.Write(filepath.Join(u.Home, "memory", "backups", dailyName(time.Now(), 2)), seed.Read("seed.duckdb"))
	}
	original := func(t *testing.T, u *harness.User) { writeOriginal(t, u, u.File("memory")) }
	oneLess := outcome{nodes: [2]int{seedNodes + 1, seedNodes}}
	scenarios := []struct {
		name  string
		crash crasher
	}{
		{"writes", serving(seeded, 10, 0, func(c *harness.Client, _ *harness.User, i int) error {
			return succeed(c, "batch", addMany(fmt.Sprintf("n%d-", i), "kind0", 10))
		})},
		{"migrations", serving(seeded, 0, 1, func(c *harness.Client, _ *harness.User, i int) error {
			return succeed(c, "apply_schema", fmt.Sprintf(`{"yaml":%q}`, renameKind(i)))
		})},
		{"hand edits", serving(seeded, 0, 1, func(c *harness.Client, u *harness.User, i int) error {
			u.Write(schemaFile(u), u.Read(schemaFile(u))+renameKind(i)+"\n")
			return succeed(c, "get_schema", `{}`)
		})},
		{"creation", command(func(*testing.T, *harness.User) {}, outcome{kinds: [2]int{-1, 0}}, "call", "apply_schema", declareKind)},
		{"adoption", command(original, outcome{nodes: [2]int{3, 3}}, "call", "get_schema")},
		{"purge", command(seeded, oneLess, "purge", secret, "--yes")},
		{"restore", command(seeded, oneLess, "restore", filepath.Join(seed.Dir, "seed.duckdb"))},
	}
	random := rand.New(rand.NewPCG(3, 4))
	for i := range *kills {
		s, share := scenarios[i%len(scenarios)], random.Float64()
		t.Run(fmt.Sprintf("%s at %.3f", s.name, share), func(t *testing.T) {
			u := harness.NewUser(t)
			nodes := verifyRecovery(t, u, s.crash(t, u, share))
			if left := filesHolding(t, u.Home, secret); s.name == "purge" && nodes == seedNodes && len(left) > 0 {
				t.Errorf("the node is purged, but is still in %v", left)
			}
		})
	}
}

func succeed(c *harness.Client, tool, arguments string) error {
	reply, err := c.Try(tool, arguments)
	if err == nil && (!reply.Get("success").Bool() || reply.Get("warnings").Exists()) {
		c.T.Errorf("%s: %s", tool, reply.Raw)
	}
	return err
}

// serving kills a server that repeats a step, which adds so many nodes and renames so many times.
func serving(prepare func(*testing.T, *harness.User), nodes, renames int, step func(*harness.Client, *harness.User, int) error) crasher {
	return func(t *testing.T, u *harness.User, share float64) outcome {
		prepare(t, u)
		c := startOwner(u)
		start := time.Now()
		must(t, step(c, u, 0))
		time.AfterFunc(time.Duration(2*share*float64(time.Since(start))), func() { _ = c.Cmd.Process.Kill() })
		done := 1
		for step(c, u, done) == nil {
			done++
		}
		kill(c)
		base := seedNodes + 1 + done*nodes
		return outcome{[2]int{base, base + nodes}, [2]int{done * renames, (done + 1) * renames}}
	}
}

// command kills a command while it owns the memory. A first run measures how long that is.
func command(prepare func(*testing.T, *harness.User), want outcome, args ...string) crasher {
	var course time.Duration
	run := func(t *testing.T, u *harness.User, killAfter time.Duration) (time.Duration, error) {
		prepare(t, u)
		_ = os.Remove(u.File("memory") + ".lock")
		cmd := u.Command(args...)
		must(t, cmd.Start())
		eventually(t, "it takes the lock", func() bool { return exists(u.File("memory") + ".lock") })
		start := time.Now()
		defer time.AfterFunc(killAfter, func() { _ = cmd.Process.Kill() }).Stop()
		err := cmd.Wait()
		return time.Since(start), err
	}
	return func(t *testing.T, u *harness.User, share float64) outcome {
		var err error
		if course == 0 {
			course, err = run(t, harness.NewUser(t), time.Minute)
			must(t, err)
		}
		for {
			took, err := run(t, u, time.Duration(share*float64(course)))
			if err != nil {
				if !strings.Contains(err.Error(), "killed") {
					t.Fatal(err)
				}
				return want
			}
			course = took * 9 / 10 // it ended before the kill, so that does not count
			must(t, os.RemoveAll(u.Home))
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func verifyRecovery(t *testing.T, u *harness.User, want outcome) (nodes int) {
	// No note means that every row fits the schema, and that its file is in force.
	harness.Want(t, u.Run("check", "--json").JSON(), "notes", `[]`)
	file, err := duckdb.ReadFile(t.Context(), u.File("memory"))
	must(t, err)
	nodes = len(file.Nodes)
	if nodes != want.nodes[0] && nodes != want.nodes[1] {
		t.Errorf("%d nodes, want one of %v", nodes, want.nodes)
	}
	declares := func(kind int) bool { return kind < 0 || strings.Contains(file.Schema, " "+kindName(kind)+":") }
	if !declares(want.kinds[0]) && !declares(want.kinds[1]) {
		t.Errorf("want a kind of %v in\n%s", want.kinds, file.Schema)
	}
	if _, mirror, _ := strings.Cut(u.Read(schemaFile(u)), "\n"); mirror != file.Schema {
		t.Errorf("schema.yaml has\n%s\nand the database\n%s", mirror, file.Schema)
	}
	if drafts, _ := filepath.Glob(filepath.Join(u.Home, "memory", ".*")); len(drafts) > 0 {
		t.Errorf("left behind: %v", drafts)
	}
	return nodes
}
