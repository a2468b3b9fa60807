package recall_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

// said returns a line of the import format "chat".
func said(chat, id, role, text string) string {
	return fmt.Sprintf(`{"chat":%q,"id":%q,"role":%q,"text":%q,"at":"2025-03-01T10:00:00Z"}`+"\n", chat, id, role, text)
}

func importChats(u *harness.User, lines ...string) {
	u.Run("import", "--format", "chat", u.Write(filepath.Join(u.Home, "chats.jsonl"), strings.Join(lines, "")))
}

func withOldChats(t *testing.T) (*harness.User, *harness.Client) {
	u := harness.NewUser(t)
	filler := strings.Repeat("There are many ways to look at this. ", 100)
	importChats(u,
		said("one", "ask", "user", "Why does the invoice job hang at night?"),
		said("one", "answer", "assistant", filler+"The invoice job waits for the lock that the backup holds. "+filler),
		said("two", "told", "user", "The boiler in the cellar was serviced by Haugen last spring, and is due again in 2026."))
	return u, u.StartChecked()
}

func TestAMessageIsFoundByItsPassageAndCanBeReadAround(t *testing.T) {
	_, c := withOldChats(t)
	reply := c.OK("recall", `{"query":"why does the invoice job hang at night?"}`)
	harness.Want(t, reply, "items.#.[id,type,role,source,valid_from]", `[["answer","_message","assistant","chat:one","2025-03-01T10:00:00Z"]]`)
	harness.Holds(t, reply.Get("next").Str, "get_node")
	found := c.OK("search", `{"query":"backup lock"}`)
	harness.Want(t, found, "nodes.0.[id,properties.role]", `["answer","assistant"]`)
	for _, passage := range []string{reply.Get("items.0.text").Str, found.Get("nodes.0.properties.text").Str} {
		if !strings.HasPrefix(passage, "…The invoice job waits for the lock") || len(passage) > 600 {
			t.Errorf("the passage is %q", passage)
		}
	}
	harness.Want(t, c.OK("get_node", `{"id":"answer","include":["messages"]}`), "messages.#.id", `["ask","answer"]`)
}

func TestAFactThatWasDrawnFromAMessageComesBeforeIt(t *testing.T) {
	_, c := withOldChats(t)
	const question = `{"query":"who serviced the boiler?"}`
	c.OK("remember", `{"id":"drawn","text":"Haugen looks after the heating","source":"told"}`)
	harness.Want(t, c.OK("recall", question), "items.#.id", `["drawn","told"]`)
	c.OK("remember", `{"id":"newer","text":"Vik has taken over from Haugen","supersedes":"drawn"}`)
	harness.Want(t, c.OK("recall", question), "items.#.id", `["newer","told"]`)
}

func TestAQuestionComesWithItsReplyAndAValueWithItsLaterChange(t *testing.T) {
	u := harness.NewUser(t)
	importChats(u,
		said("one", "leaning", "user", "Which database should we use for the shop? I am leaning to MySQL."),
		said("one", "advice", "assistant", "I suggest PostgreSQL, for its checks."),
		said("two", "old", "user", "The staging server runs on port 8080"),
		strings.Replace(said("three", "new", "user", "I changed staging to 9090"), "2025-03", "2025-11", 1),
		strings.Replace(said("four", "last", "user", "Let us plan the garden for next summer, with beans and roses"), "2025-03", "2025-12", 1))
	c := u.Start()
	harness.Want(t, c.OK("recall", `{"query":"which database did we pick?"}`), "items.#.id", `["leaning","advice"]`)
	harness.Want(t, c.OK("recall", `{"query":"what port is staging on?"}`), "items.#.id", `["old","new"]`)
	wantCited(t, startChat(u, "a").prompt("what port is staging on?"), "old new")
}
