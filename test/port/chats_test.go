package port

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

const awkwardReply = "Use this:\n\n```sh\nmake\n## User\n=1+1, \"quoted\" <b>"

// withChat gives a memory one chat, whose messages' ids start with a prefix, and a fact that cites one of them.
func withChat(u *harness.User, memory, prefix string) {
	var lines string
	for i, text := range []string{"How do I build it?", awkwardReply, "yes", "Done.", "yes"} {
		role := []string{"user", "assistant"}[i%2]
		lines += fmt.Sprintf(`{"chat":"c1","id":"%s%d","role":%q,"text":%s,"at":"2025-03-01T09:0%[2]d:00Z"}`+"\n", prefix, i, role, harness.Quote(text))
	}
	u.Run("import", u.Write("chat.jsonl", lines), "-m", memory)
	u.Run("call", "remember", fmt.Sprintf(`{"id":"%sfact","text":"It builds with make (%[1]s)","source":"%[1]s1","about":["%[1]s1"]}`, prefix), "-m", memory)
}

func TestChatsSurviveEveryExportThatImportsBack(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	withChat(u, "first", "a")
	withChat(u, "second", "b")
	u.Run("export", "out.jsonl", "-m", "first")
	u.Run("export", "out.csv", "-m", "first")
	u.Run("backup", "out.duckdb", "-m", "first")
	rowsOf := func(memory string) string {
		_, rows, _ := strings.Cut(u.Run("export", "-", "-m", memory).Stdout, "\n")
		return rows
	}
	want := rowsOf("first")
	for _, format := range []string{"jsonl", "csv", "duckdb"} {
		for _, memory := range []string{"copy-as-" + format, "first"} {
			u.Run("import", "out."+format, "-m", memory)
			if got := rowsOf(memory); got != want {
				t.Errorf("after an import of %s, %s has:\n%s\nwant:\n%s", format, memory, got, want)
			}
		}
		u.Run("import", "out."+format, "-m", "second")
		rows := rowsOf("second")
		harness.Want(t, gjson.Get(rows, `..#(type=="_message")#.id`), "@this", `["b0","b1","b2","b3","b4"]`)
		harness.Want(t, gjson.Get(rows, `..#(type=="_message_of")#`), "#", "5")
		harness.Want(t, gjson.Get(rows, `..#(id=="afact")`), "properties.source", `"b1"`)
		harness.Want(t, gjson.Get(rows, `..#(source_id=="afact")`), "target_id", `"b1"`)
	}
	harness.Want(t, u.Run("check", "-m", "second", "--json").JSON(), "[problems.#,notes.#]", "[0,0]")
}

func TestChatsInExportsForOtherPrograms(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	withChat(u, "memory", "a")
	u.Run("call", "remember", `{"text":"The chat was useful","about":["chat:c1"]}`)

	u.Run("export", "vault", "--format", "markdown")
	harness.Holds(t, u.Read("vault/chat/2025-03-01 How do I build it.md"), `
# How do I build it?

## User, 2025-03-01 09:00 UTC

> How do I build it?

## Assistant, 2025-03-01 09:01 UTC

> Use this:
>
> `+"```"+`sh
> make
> ## User
> =1+1, "quoted" <b>

## User, 2025-03-01 09:02 UTC
`)
	harness.Holds(t, u.Read("vault/fact/It builds with make (a).md"), "[[2025-03-01 How do I build it]]")
	if _, err := os.Stat(filepath.Join(u.Dir, "vault", "message")); err == nil {
		t.Error("messages have notes of their own")
	}

	official := u.Run("export", "-", "--format", "mcp-memory").Stdout
	harness.Want(t, gjson.Get(official, "..#.observations"), "@this", `[["It builds with make (a)","The chat was useful"]]`)
	harness.Want(t, gjson.Get(official, "..#.type"), "@this", `["entity"]`)

	graphML := u.Run("export", "-", "--format", "graphml").Stdout
	harness.Holds(t, graphML, `<data key="node_label">How do I build it?</data>`)
	harness.Holds(t, graphML, `source="a4" target="chat:c1"`)
}
