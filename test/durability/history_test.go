//go:build unix

package durability

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"loregraph/test/internal/harness"
)

const secret = "hunter2-Zq8x"

func TestUndoBringsBackACascade(t *testing.T) {
	c := harness.NewUser(t).Start()
	c.OK("batch", addMany("n", "note", 41))
	for i := 1; i <= 40; i++ {
		c.OK("add_edge", `{"type":"relates_to","source_id":"n0","target_id":"n%d"}`, i)
	}
	look := func() string {
		return c.OK("get_node", `{"id":"n0"}`).Get("node").Raw + c.OK("list_edges", `{"source_id":"n0"}`).Get("edges").Raw
	}
	before := look()
	harness.Want(t, c.OK("delete_node", `{"id":"n0"}`), "deleted_edges", "40")
	c.OK("undo", `{}`)
	if look() != before {
		t.Errorf("got %s\nwant %s", look(), before)
	}
}

func TestUndoSparesAnotherWindowsWork(t *testing.T) {
	u := harness.NewUser(t)
	one, two := u.Start(), u.Start()
	one.OK("add_node", note("a"))
	two.Fails("not_found", "no change left", "undo", `{}`)
	one.OK("update_node", `{"id":"a","labels":"one"}`)
	two.OK("update_node", `{"id":"a","labels":"two"}`)
	two.OK("add_edge", `{"id":"a","type":"relates_to","source_id":"a","target_id":"a"}`) // the same id is not the same item
	one.Fails("conflict", "by change 3 (update_node", "undo", `{}`)
	u.Run("undo", "3")
	harness.Want(t, one.OK("undo", `{}`), "undone", "2")
	harness.Want(t, u.Run("history", "a", "--json").JSON(), "changes.#.[change,undone_by]", `[[6],[5],[4],[3,5],[2,6],[1]]`)
}

func TestPurgeErasesTheBytes(t *testing.T) {
	for name, then := range map[string]func(u *harness.User, owner, other *harness.Client){
		"live":    func(*harness.User, *harness.Client, *harness.Client) {},
		"updated": func(_ *harness.User, _, c *harness.Client) { c.OK("update_node", `{"id":"key","remove":["title"]}`) },
		"deleted, with no owner": func(_ *harness.User, owner, c *harness.Client) {
			c.OK("delete_node", `{"id":"key"}`)
			_, _ = c.Close(), owner.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := harness.NewUser(t)
			owner, other := startOwner(u), u.Start()
			other.OK("add_node", note("stays"))
			other.OK("add_node", `{"id":"key","type":"note","properties":{"title":%q}}`, secret)
			other.OK("add_edge", `{"type":"relates_to","source_id":"stays","target_id":"key","properties":{"why":%q}}`, secret)
			other.OK("remember", `{"id":"fact","text":"It is rotated monthly","about":["key"]}`)
			other.OK("set_context", `{"id":"key"}`)
			other.OK("apply_schema", `{"yaml":"migrations: [{rename_node: {from: note, to: memo}}]"}`)
			then(u, owner, other)
			inBackups := backups(u, "before-migration")
			u.Write(filepath.Join(filepath.Dir(inBackups[0]), ".memory-20250301T090000.000Z-daily-1.duckdb.draft-abcdefgh"), secret)
			if !slices.ContainsFunc(filesHolding(t, u.Home, secret), func(p string) bool { return strings.HasPrefix(p, u.File("memory")) }) {
				t.Fatal("the secret can't be seen in the file, so its absence would prove nothing")
			}
			u.Refused("--yes", "purge", "key")
			reply := u.Run("purge", "key", "--yes", "--json").JSON()
			harness.Want(t, reply, "[edges,facts,backups]", `[2,["fact"],[]]`)
			harness.Holds(t, reply.Get("cleaned").Raw, filepath.Base(inBackups[0]))
			if left := filesHolding(t, u.Home, secret); len(left) > 0 {
				t.Errorf("the secret is still in %v", left)
			}
			harness.Want(t, u.Run("history", "key", "--json").JSON(), "count", "0")
			harness.Want(t, u.Run("call", "search", fmt.Sprintf(`{"query":%q}`, secret)).JSON(), "count", "0")
			u.Refused("can't be undone", "undo", "2")
			wantNodes(u, 2)
		})
	}
}

func TestCallsWaitWhileTheFileIsSwapped(t *testing.T) {
	u := harness.NewUser(t)
	c := startOwner(u)
	c.OK("batch", addMany("n", "note", 3))
	u.Run("backup", "copy.duckdb")
	var stop atomic.Bool
	var reader sync.WaitGroup
	defer reader.Wait()
	defer stop.Store(true)
	reader.Go(func() {
		for !stop.Load() && succeed(c, "history", `{}`) == nil && !t.Failed() {
			_ = succeed(c, "search", `{"query":"","known_at":"2020-01-01"}`)
		}
	})
	u.Run("purge", "n0", "--yes")
	u.Run("restore", "copy.duckdb")
}
