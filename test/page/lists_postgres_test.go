//go:build unix

package page_test

import (
	"testing"

	"loregraph/test/internal/harness"
)

// Who stored a node is read from the journal, and another server may add to that.
func TestListsKnowTheClientsInPostgres(t *testing.T) {
	u, memory := harness.NewUser(t), harness.StartPostgres(t).URL("work")
	storeCrates(u.Start(memory, "--client", "codex"), 2)
	p := open(t, start(u, "serve", memory, "--listen", "127.0.0.1:0", "--no-token")+"/#facts")
	p.sees("[data-id=crate1]", "Codex")
	u.Start(memory, "--client", "cursor").OK("remember", `{"id":"van","text":"The van comes at noon"}`)
	p.choose("select[name=client]", "Cursor")
	p.lists("van")
}
