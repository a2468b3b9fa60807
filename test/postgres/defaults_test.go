//go:build unix

package postgres

import (
	"fmt"
	"testing"
	"time"

	"loregraph/test/internal/harness"
)

func TestAWriteIsDurableThoughTheDatabasesDefaultIsNot(t *testing.T) {
	database, u := harness.StartPostgres(t), harness.NewUser(t)
	database.Exec(`ALTER SYSTEM SET synchronous_commit = off`)
	database.Exec(`ALTER SYSTEM SET wal_writer_delay = '10s'`)
	database.Crash()
	database.Start()
	c := u.Start(database.URL(""))
	for i := range 3 {
		c.OK("add_node", note(fmt.Sprint(i)))
	}
	database.Crash()
	database.Start()
	if n := database.Value(`SELECT count(*) FROM loregraph_memory.nodes`); n != "3" {
		t.Errorf("%s of 3 acknowledged writes are there", n)
	}
}

func TestTheCountsOfUseOfAllServersAddUp(t *testing.T) {
	database, u := harness.StartPostgres(t), harness.NewUser(t)
	a, b := u.Start(database.URL("")), u.Start(database.URL(""))
	a.OK("add_node", note("x"))
	for _, c := range []*harness.Client{a, b, a, b, a} {
		c.OK("get_node", `{"id":"x","after_change":1}`)
	}
	must(t, a.Close())
	must(t, b.Close())
	if n := database.Value(`SELECT get_byte(value, 0) FROM loregraph_memory.extras WHERE space = 'usage'`); n != "5" {
		t.Errorf("5 reads are counted as %s", n)
	}
}

func TestServersGoByTheDatabasesClock(t *testing.T) {
	database, u := harness.StartPostgres(t), harness.NewUser(t)
	// To the servers, this database's clock is three hours ahead.
	database.Exec(`CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz RETURN pg_catalog.clock_timestamp() + interval '3 hours';
		ALTER ROLE app SET search_path = public, pg_catalog`)
	c := u.Start(database.URL(""))
	c.OK("add_node", `{"id":"x","type":"note","valid_from":%q}`, time.Now().Add(time.Hour).Format(time.RFC3339))
	harness.Want(t, c.OK("search", `{"query":""}`), "nodes.#.id", `["x"]`)
	if ahead := database.Value(`SELECT changed_at > now() + interval '2 hours' FROM loregraph_memory.journal WHERE change = 1`); ahead != "true" {
		t.Error("the change is dated by the server's clock")
	}
}

func TestAChangeDatedNextYearLeavesThePresentAlone(t *testing.T) {
	database, u := harness.StartPostgres(t), harness.NewUser(t)
	u.Run("call", "add_node", note("ahead"), "-m", database.URL(""))
	database.Exec(`UPDATE loregraph_memory.journal SET changed_at = changed_at + interval '1 year'`)
	a, b := u.Start(database.URL("")), u.Start(database.URL(""))
	a.OK("add_node", `{"id":"ending","type":"note","valid_to":%q}`, time.Now().AddDate(0, 1, 0).Format(time.RFC3339))
	harness.Want(t, b.OK("search", `{"query":"","after_change":2}`), "nodes.#.id", `["ending","ahead"]`)
	harness.Want(t, b.OK("history", `{"since":%q}`, time.Now().Add(time.Minute).Format(time.RFC3339)), "changes.#", "0")
}
