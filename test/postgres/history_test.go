//go:build unix

package postgres

import (
	"testing"

	"loregraph/test/internal/harness"
)

func TestANodesHistoryHasItsFacts(t *testing.T) {
	c := harness.NewUser(t).Start("-m", harness.StartPostgres(t).URL("team"))
	c.OK("add_node", `{"id":"ana","type":"person"}`)
	c.OK("remember", `{"id":"tea","text":"Ana likes tea","about":["ana"]}`)
	c.OK("remember", `{"retract":"tea"}`)
	c.OK("delete_node", `{"id":"tea"}`)
	c.OK("remember", `{"id":"tea","text":"Tea is a drink"}`)
	harness.Want(t, c.OK("history", `{"id":"ana"}`), "changes.#.summary", `["deleted 1 fact","retracted 1 fact","added 1 fact","added 1 node"]`)
}
