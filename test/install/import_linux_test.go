package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"loregraph/test/internal/harness"
)

const pickQuestion = "Bring in:"

// overwritten matches the progress bars that the rest of their line has replaced.
var overwritten = regexp.MustCompile(`(?m)^.*\r([^\r\n])`)

func codexChat(id, folder string) string {
	return `{"type":"session_meta","payload":{"id":"` + id + `","cwd":` + harness.Quote(folder) + `}}
{"timestamp":"2025-03-01T09:00:00Z","type":"event_msg","payload":{"type":"user_message","message":"about ` + id + `"}}
`
}

// mover returns a user who has used other programs. The list has these items, in this order:
//
//   - 1: Codex's chats of the folder "Ana's shop"
//   - 2: a damaged file of the official server
//   - 3: a chat of Claude Code in which nothing was said
//   - 4 to 6: Claude Code's notes and chats, and Codex's chats, of the folder "private"
//   - 7: basic-memory's notes
func mover(t *testing.T) *harness.User {
	u := ownHome(harness.NewUser(t))
	u.Env = append(u.Env, "PATH=", "NVM_DIR=", "npm_config_cache=", "npm_config_prefix=")
	private := filepath.Join(u.Dir, "private")
	u.Write("private/README.md", "")
	u.Write(".cursor/mcp.json", `{"mcpServers": {"memory": {"env": {"MEMORY_FILE_PATH": "${userHome}/memory.jsonl"}}}}`)
	u.Write(".claude/projects/private/empty-chat.jsonl", `{"type":"mode","sessionId":"a","cwd":`+harness.Quote(private)+"}\n")
	must(t, os.Chtimes(filepath.Join(u.Dir, ".claude/projects/private/empty-chat.jsonl"), time.Time{}, time.Unix(1e9, 0)))
	for i, file := range [][2]string{
		{".codex/sessions/2025/03/01/rollout-a.jsonl", codexChat("tiles", filepath.Join(u.Dir, "Ana's shop"))},
		{"memory.jsonl", "damaged"},
		{".claude/projects/-w/a.jsonl", `{"type":"mode","sessionId":"a","cwd":"/w"}` + "\n"},
		{".claude/projects/private/memory/salary.md", "The salary is agreed."},
		{".codex/sessions/2025/03/01/rollout-b.jsonl", codexChat("salary", private)},
		{"basic-memory/Coffee.md", "Pour slowly."},
	} {
		u.Write(file[0], file[1])
		must(t, os.Chtimes(filepath.Join(u.Dir, file[0]), time.Time{}, time.Date(2025, 3, 20-i, 12, 0, 0, 0, time.UTC)))
	}
	return u
}

func TestImportWithNoTerminalOnlyLists(t *testing.T) {
	t.Parallel()
	u := mover(t)
	listed := u.Pipe("all\n", "import", "-m", "work").Stdout
	holds(t, strings.Join(strings.Fields(listed), " "), "1 Codex chats ~/Ana's shop 1 chat 1 KB 2025-03-20 loregraph import ")
	holds(t, listed, "Nothing was imported")
	if _, err := os.Stat(u.File("work")); err == nil {
		t.Error("the list made a memory")
	}

	_, command, _ := strings.Cut(listed, "loregraph import ")
	command, _, _ = strings.Cut(command, "\n")
	pasted := exec.Command("/bin/sh", "-c", `"$0" import `+command, u.Binary)
	pasted.Env = u.Command().Env
	said, err := pasted.CombinedOutput()
	must(t, err)
	holds(t, string(said), "Added 1 chat and 1 message")

	list := u.Run("import", "--json", "-m", "work").JSON()
	harness.Want(t, list, "found.#.in_memory", "[1]")
	harness.Want(t, list, "found.0.[number,kind,files,in_memory,modified_at]", `[1,"chats",1,1,"2025-03-20T12:00:00Z"]`)
	u.Refused(`Did you mean "work"?`, "import", "-m", "workk")
	u.Refused("--watch needs a PATH", "import", "--watch")
	u.Refused("needs --format codex", "import", ".claude", "--began-in", "/w")

	u.Env = append(u.Env, "HOME="+t.TempDir())
	nothing := u.Run("import").Stdout
	holds(t, nothing, "~/.claude/projects")
	holds(t, nothing, "an export of ChatGPT")
}

func TestImportBringsInWhatIsPicked(t *testing.T) {
	t.Parallel()
	u := mover(t)
	u.Run("capture", "exclude", "private")
	pick := func(code int, keys string, flags ...string) string {
		term := onTerminal(t, u, append([]string{"import"}, flags...)...)
		term.answer(pickQuestion, keys)
		_, after, _ := strings.Cut(term.end(code), "Chats that you bring in become readable by every agent")
		return strings.Join(strings.Fields(overwritten.ReplaceAllString(after, "$1")), " ")
	}
	holds(t, pick(0, "\n"), "Nothing was picked")
	dry := pick(0, "9\n3-1\ntiles\n1, 6 - 7\n", "--dry-run")
	for _, part := range []string{`"9" is not in the list`, `"3-1" is not`, `"tiles" is not`, "would add 1 chat and 1 message", "7 basic-memory main would add", "a dry run"} {
		holds(t, dry, part)
	}
	holds(t, dry, "and 1 more would add 1 chat and 1 message; 1 message excluded")

	all := pick(1, "ALL\n")
	for _, part := range []string{
		"1 Codex chats ~/Ana's shop change 1: 1 chat and 1 message 2 Official memory server ~/memory.jsonl Failed: ",
		"3 Claude Code chats /w nothing new 7 basic-memory main change 2: ", "1 of 4 picks failed: 2",
	} {
		holds(t, all, part)
	}
	u.Run("undo", "1")
	list := u.Run("import", "--json").JSON()
	harness.Want(t, list, "found.#(in_memory>0)#.number", "[7]")
	harness.Want(t, list, `found.#(exclusion=="excluded")#.number`, "[4,5,6]")
}
