//go:build unix

package postgres

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/test/internal/harness"
)

func TestNoRowCrossesBehindAPooler(t *testing.T) {
	database := harness.StartPostgres(t)
	for _, c := range []struct {
		mode string
		size int
	}{{"transaction", 1}, {"transaction", 3}, {"session", 40}} {
		t.Run(fmt.Sprint(c.mode, c.size), func(t *testing.T) {
			pooler, u := database.StartPooler(c.mode, c.size), harness.NewUser(t)
			teams := []string{fmt.Sprint("red", c.size), fmt.Sprint("blue", c.size)}
			const serversEach, writesEach = 2, 15
			var clients sync.WaitGroup
			servers := map[string][]*harness.Client{}
			for _, team := range teams {
				for range serversEach {
					servers[team] = append(servers[team], u.Start(pooler.URL(team)))
				}
			}
			for i, team := range teams {
				for n, server := range servers[team] {
					clients.Go(func() { writeAndRead(t, server, fmt.Sprint(team, "-", n), teams[1-i], writesEach) })
				}
			}
			clients.Wait()
			for _, team := range teams {
				a, b := servers[team][0], servers[team][1]
				for _, table := range []string{"nodes", "journal"} {
					query := fmt.Sprintf(`SELECT count(*) || ' ' || count(*) FILTER (WHERE id LIKE '%s-%%') FROM loregraph_%[1]s.%s WHERE id IS NOT NULL`, team, table)
					if got, want := database.Value(query), fmt.Sprint(serversEach*writesEach, serversEach*writesEach); got != want {
						t.Errorf("%s of %s: all rows and its own are %s, want %s", table, team, got, want)
					}
				}
				change := a.OK("batch", addNotes(60)).Get("change").Int()
				eventually(t, "the write arrives unasked", func() bool { return b.Call("get_node", `{"id":"n59"}`).Get("success").Bool() })
				b.OK("set_context", `{"id":%q}`, team+"-0-0")
				b.OK("undo", `{"change":%d}`, change)
				u.Run("purge", team+"-1-0", "--yes", "-m", pooler.URL(team))
				u.Run("check", "-m", pooler.URL(team))
			}
			u.Run("copy", pooler.URL(teams[0]), pooler.URL(teams[0]+"copy"))
		})
	}
}

// writeAndRead adds nodes, and fails the test if a reply names the other memory.
func writeAndRead(t *testing.T, c *harness.Client, prefix, other string, writes int) {
	for i := range writes {
		for _, call := range [][2]string{{"add_node", note(fmt.Sprint(prefix, "-", i))}, {"history", `{"limit":3}`}, {"search", `{"query":""}`}} {
			reply, err := c.Try(call[0], call[1])
			if err != nil || !reply.Get("success").Bool() || strings.Contains(reply.Raw, other+"-") {
				t.Errorf("%s of %s: %v %.300s", call[0], prefix, err, reply.Raw)
				return
			}
		}
	}
}

func TestOneServerLeadsBehindAPooler(t *testing.T) {
	t.Parallel() // it mostly waits
	pooler, u := harness.StartPostgres(t).StartPooler("transaction", 1), harness.NewUser(t)
	a, b := u.Start(pooler.URL(""), "--tools", "maintenance"), u.Start(pooler.URL(""), "--tools", "maintenance")
	a.OK("add_node", note("x"))
	a.OK("upkeep", `{"action":"start"}`)
	wantOneLeader(t, a, b)
}

func TestNoCancelRequestGoesThroughAPooler(t *testing.T) {
	database, u := harness.StartPostgres(t), harness.NewUser(t)
	pooler := database.StartPooler("transaction", 5)
	c := u.Start(pooler.URL(""))
	c.OK("add_node", note("x"))
	address, _, _ := strings.Cut(database.URL(""), "#")
	conn, err := pgx.Connect(t.Context(), address)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), "BEGIN; LOCK loregraph_memory.journal")
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = c.CallTool(ctx, &mcp.CallToolParams{Name: "history"}) }()
	const waiting = `SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%OFFSET%'`
	eventually(t, "the call waits for the database", func() bool { return database.Value(waiting) != "0" })
	before := len(database.Log())
	cancel()
	eventually(t, "the server hangs up", func() bool { return strings.Contains(database.Log()[before:], "closing because") })
	must(t, conn.Close(t.Context()))
	c.OK("history", `{}`)
	if strings.Contains(database.Log(), "cancel") {
		t.Errorf("a statement was cancelled:\n%s", database.Log())
	}
}
