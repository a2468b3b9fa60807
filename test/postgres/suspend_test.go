//go:build unix

package postgres

import (
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"loregraph/test/internal/harness"
)

func TestASuspendedServerHoldsNoLockAndMakesNoEmptyMemory(t *testing.T) {
	database := harness.StartPostgres(t)
	u := harness.NewUser(t)
	c := harness.Connect(t, harness.AsJob(u.Command(database.URL("work"))), harness.Options{})
	c.OK("add_node", note("before"))
	hasLocks := func() bool {
		return database.Value("SELECT count(*)::text FROM pg_locks WHERE locktype = 'advisory'") != "0"
	}
	eventually(t, "the server leads", hasLocks)
	resume := harness.Suspend(t, c.Cmd, syscall.SIGTSTP)
	eventually(t, "its locks are free", func() bool { return !hasLocks() })

	address, _, _ := strings.Cut(database.URL(""), "#")
	conn, err := pgx.Connect(t.Context(), address)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), "ALTER SCHEMA loregraph_work RENAME TO away")
	must(t, err)
	resume()
	c.Fails("unavailable", "moved", "add_node", note("refused"))
	// This would fail if the server had made the schema again.
	_, err = conn.Exec(t.Context(), "ALTER SCHEMA away RENAME TO loregraph_work")
	must(t, err)
	c.OK("get_node", `{"id":"before"}`)
}
