//go:build unix

package secrets

import (
	"fmt"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestPurgeInPostgreSQL(t *testing.T) {
	database := harness.StartPostgres(t)
	for name, purge := range purges {
		t.Run(name, func(t *testing.T) {
			memory := strings.ReplaceAll(name, " ", "_")
			u := harness.NewUser(t)
			u.Env = []string{"LOREGRAPH_MEMORY=" + database.URL(memory)}
			w := newWorld(u, 1)
			ids := w.plant()
			for range 25 {
				w.step()
			}
			// The tables' files hold live and dead rows alike, and the statistics hold samples of them.
			places := func() string {
				database.Exec("CHECKPOINT")
				return database.Value(fmt.Sprintf(`SELECT concat_ws(' ',
					(SELECT 'files' FROM pg_class WHERE relnamespace = 'loregraph_%s'::regnamespace AND relkind IN ('r', 'i')
						AND position('%s'::bytea IN pg_read_binary_file(pg_relation_filepath(oid))) > 0 LIMIT 1),
					(SELECT 'journal' FROM loregraph_%[1]s.journal j WHERE j::text ILIKE '%%%[2]s%%' LIMIT 1),
					(SELECT 'statistics' FROM pg_stats s WHERE schemaname = 'loregraph_%[1]s' AND s::text ILIKE '%%%[2]s%%' LIMIT 1))`, memory, marker))
			}
			database.Exec("ANALYZE")
			if got := places(); got != "files journal statistics" {
				t.Fatalf("the marker shows only in %q, so its absence would prove little", got)
			}

			purge(u, ids)

			u.Run("import", "chats.jsonl")
			if got := places(); got != "" {
				t.Errorf("the marker is still in: %s", got)
			}
			w.c.OK("add_node", `{"type":"note"}`) // a write first catches up with the purge
			if strings.Contains(everyReply(w.c), marker) {
				t.Error("the other server still has the marker")
			}
			u.Run("check")
		})
	}
}
