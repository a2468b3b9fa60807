package durability

import (
	"testing"

	"loregraph/test/internal/harness"
)

func TestHistoryOfAnItemCalledNone(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("add_node", note("ana"))
	u.Run("call", "create_entities", `{"entities":[{"name":"None","entityType":"note","observations":[]}]}`)
	c.OK("delete_node", `{"id":"None"}`)
	harness.Want(t, u.Run("history", "None", "--json").JSON(), "changes.#.ids", `[["None"],["None"]]`)
	harness.Want(t, c.OK("history", `{"id":"null","client":"None"}`), "changes.#(ids.0==\"ana\").op", `"add_node"`)
}
