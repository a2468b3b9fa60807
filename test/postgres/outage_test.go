//go:build unix

package postgres

import (
	"bytes"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"loregraph/test/internal/harness"
)

func TestOutage(t *testing.T) {
	database, u := harness.StartPostgres(t), harness.NewUser(t)
	c, s := u.Start(database.URL("")), serve(u, database.URL(""))
	c.OK("add_node", note("before"))
	harness.Want(t, c.OK("search", `{"query":"before"}`), "warnings", "")
	said := s.call("get_node", `{"id":"before","after_change":1}`).Raw + s.get("/api/v1/status")

	database.Crash()
	late := u.Start(database.URL(""))
	late.Fails("unavailable", "Check that it is running", "get_schema", `{}`)
	c.Fails("unavailable", "stored", "add_node", note("during"))
	eventually(t, "reads warn", func() bool { return strings.Contains(c.OK("get_node", `{"id":"before"}`).Raw, "may be stale") })
	found := c.OK("search", `{"query":"before"}`)
	harness.Want(t, found, "count", "1")
	holds(t, found.Get("warnings").Raw, "may be stale")
	c.Fails("unavailable", "nothing was stored", "add_node", note("during"))
	c.Fails("unavailable", "not yet 2", "get_node", `{"id":"before","after_change":2}`)
	said += s.call("add_node", note("during")).Raw + s.get("/api/v1/status") + s.get("/metrics") + s.get("/openapi.json")

	database.Start()
	eventually(t, "writes succeed", func() bool { return c.Call("add_node", note("after")).Get("success").Bool() })
	eventually(t, "the warning ends", func() bool { return !c.OK("get_node", `{"id":"after"}`).Get("warnings").Exists() })
	late.OK("get_node", `{"id":"after","after_change":2}`)
	late.Fails("not_found", "", "get_node", `{"id":"during"}`)

	holds(t, c.Stderr(), "lost touch with the database")
	holds(t, said, "postgres://app@"+database.Address)
	wantNoPassword(t, said+c.Stderr()+late.Stderr()+s.Log())
}

func TestDroppedSchemaIsNoOutage(t *testing.T) {
	database := harness.StartPostgres(t)
	c := harness.NewUser(t).Start(database.URL("work"))
	c.OK("add_node", note("before"))
	address, _, _ := strings.Cut(database.URL(""), "#")
	conn, err := pgx.Connect(t.Context(), address)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), "DROP SCHEMA loregraph_work CASCADE")
	must(t, err)
	c.Fails("unavailable", "tables are gone", "add_node", note("after"))

	u := harness.NewUser(t)
	u.Run("call", "add_node", note("new"), "-m", database.URL("work"))
	c.Fails("unavailable", "is another", "add_node", note("after"))
	u.Refused("not_found", "call", "get_node", `{"id":"after"}`, "-m", database.URL("work"))
}

// proxied returns the address of a memory behind a proxy, which hangs up
// rather than relay an answer that passes refuses.
func proxied(t *testing.T, database *harness.Postgres, passes func(answer []byte) bool) string {
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = proxy.Close() })
	relay := func(client net.Conn) {
		defer client.Close()
		upstream, err := net.Dial("tcp", database.Address)
		if err != nil {
			return
		}
		go func() { _, _ = io.Copy(upstream, client); _ = upstream.Close() }()
		for buffer := make([]byte, 1<<16); ; {
			n, err := upstream.Read(buffer)
			if err != nil || !passes(buffer[:n]) {
				return
			}
			_, _ = client.Write(buffer[:n])
		}
	}
	go func() {
		for client, err := proxy.Accept(); err == nil; client, err = proxy.Accept() {
			go relay(client)
		}
	}()
	return strings.Replace(database.URL(""), database.Address, proxy.Addr().String(), 1)
}

func TestACommitWithNoAnswerIsLookedUp(t *testing.T) {
	var armed atomic.Bool
	c := harness.NewUser(t).Start(proxied(t, harness.StartPostgres(t), func(answer []byte) bool {
		return !bytes.Contains(answer, []byte("COMMIT\x00")) || !armed.Swap(false)
	}))
	c.OK("add_node", note("first"))
	armed.Store(true)
	harness.Want(t, c.OK("add_node", note("unanswered")), "change", "2")
	if armed.Load() {
		t.Fatal("the proxy saw no COMMIT")
	}
	c.OK("get_node", `{"id":"unanswered"}`)
	harness.Want(t, c.OK("add_node", note("next")), "change", "3")
}

func TestASilentDatabaseCountsAsAway(t *testing.T) {
	t.Parallel() // it mostly waits
	var silent atomic.Bool
	c := harness.NewUser(t).Start(proxied(t, harness.StartPostgres(t), func([]byte) bool {
		for silent.Load() {
			time.Sleep(10 * time.Millisecond)
		}
		return true
	}))
	c.OK("add_node", note("first"))
	silent.Store(true)
	defer silent.Store(false)
	c.Fails("unavailable", "nothing was stored", "add_node", note("second"))
	holds(t, c.OK("get_node", `{"id":"first"}`).Raw, "may be stale")
	silent.Store(false)
	eventually(t, "writes succeed", func() bool { return c.Call("add_node", note("second")).Get("change").Int() == 2 })
}
