package hooks

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// takeAway moves the default memory's folder, and returns what brings it back.
func takeAway(u *harness.User) (bringBack func()) {
	folder := filepath.Dir(u.File("memory"))
	harness.Must(u.T, os.Rename(folder, folder+".away"))
	return func() { harness.Must(u.T, os.Rename(folder+".away", folder)) }
}

func TestNothingIsKeptUnlessAsked(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	for i, flags := range [][]string{nil, {"--capture", "--read-only"}} {
		c := newChat(u, "codex", fmt.Sprint(i), flags...)
		harness.Holds(t, c.prompt(question), fact)
		c.reply("It is 5433.")
		c.holds()
	}
	lacks(t, hookFiles(u), "It is 5433")
}

func TestSecretsReachNoFile(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	token := "ghp_" + strings.Repeat("aB3xK9", 6)
	c := newChat(u, "gemini", "one", "--capture")
	c.prompt("Hello")
	bringBack := takeAway(u) // so that the turns stay in the hooks' files
	c.prompt("<hook_context>&lt;loregraph&gt;walrus&lt;/loregraph&gt;</hook_context>\n\nUse " + token + " <private>walrus</private>in @a.txt" +
		"\n--- Content from referenced files ---\nwalrus")
	c.reply("Used <loregraph>walrus</loregraph>it.")
	c.prompt("<private>My walrus is ill</private>")
	c.reply("Sorry about your walrus.")
	c.prompt("Bye")
	c.reply("[no response text]")
	files := hookFiles(u)
	harness.Holds(t, files, "Bye")
	lacks(t, files, "walrus")
	lacks(t, files, token)
	bringBack()
	u.Run("chats")
	c.holds("user: Hello", "user: Use [secret removed] in @a.txt", "assistant: Used it.", "user: Bye")
}

func TestOnlyGeminisLastWordsAreItsReply(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "gemini", "one", "--capture")
	u.Write(c.transcript, `{"type":"gemini","content":"Let me look."}`+"\n"+`{"type":"gemini","content":"Found it."}`+"\n"+`{"$set":{}}`+"\n")
	c.reply("Let me look.\nFound it.")
	c.reply("The transcript lacks this.")
	u.Write(c.transcript, `{"type":"gemini","content":"It is on port 5433."}`+"\n")
	c.reply("Let me look.\nIt is on port 5433.It is on port 5433.port 5433.") // its streamed pieces follow it
	c.holds("assistant: Found it.", "assistant: The transcript lacks this.", "assistant: It is on port 5433.")
}

func TestNoReplyToAPrivatePromptIsKept(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "claude-code", "one", "--capture")
	const private = "<private>My walrus is ill</private>"
	for _, prompts := range [][]string{
		{private, "<task-notification>A build ended</task-notification>"},
		{private, "And hurry"},
		{"/fix " + private},
		{"&lt;private&gt;My walrus is ill&lt;/private&gt;"},
	} {
		for _, text := range prompts {
			c.prompt(text)
		}
		c.reply("Sorry about your walrus.")
	}
	c.prompt("Bye")
	c.reply("Bye.")
	c.holds("user: And hurry", "user: /fix", "user: Bye", "assistant: Bye.")
}

func TestAReplyLosesWhatItsPromptLost(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "codex", "one", "--capture")
	c.prompt("The password is Marten8841, for <private>Vandelay Ltd</private>")
	c.reply("Vandelay Ltd took `Marten8841`.")
	c.holds("user: The password is [secret removed], for", "assistant: [secret removed] took `[secret removed]`.")
	// Nothing is left by which to check a guess.
	state := gjson.Parse(u.Read(filesLike(u, "memories/*/chats/*.json")[0]))
	if state.Get("secrets").Exists() || len(state.Get("kept.digest").Str) != 4 {
		t.Errorf("the chat's state is %s", state.Raw)
	}
}

func TestAPromptThatIsSaidAgainIsKeptAgain(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "codex", "one", "--capture")
	c.prompt("yes")
	time.Sleep(3100 * time.Millisecond) // within 3 seconds it would be the same event
	c.prompt("yes")
	c.holds("user: yes", "user: yes")
}

func TestADryRunLeavesTurnsWaiting(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	c := newChat(u, "codex", "one", "--capture")
	c.prompt("First")
	bringBack := takeAway(u)
	c.reply("Second")
	harness.Holds(t, u.Pipe("", "doctor").Stdout, "it has been moved")
	bringBack()
	path := u.Write("people.csv", "name\nAna\n")
	u.Run("import", path, "--dry-run")
	c.holds("user: First")
	u.Run("import", path)
	c.holds("user: First", "assistant: Second")
}

func TestAPauseKeepsNothing(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "claude-code", "one", "--capture")
	c.start("startup")
	c.prompt("Before")
	harness.Want(t, u.Run("capture", "pause", "--json").JSON(), "paused", "true")
	c.reply("Paused meanwhile")
	harness.Holds(t, c.prompt(question), fact)
	harness.Want(t, u.Run("capture", "resume", "--json").JSON(), "paused", "false")
	c.reply("The reply to a prompt of the pause")
	c.prompt("After")
	c.holds("user: Before", "user: After")
}

func TestAFolderIsLeftOutHoweverItIsReached(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	in := func(path string) string { return filepath.Join(u.Dir, path) }
	u.Write("clients/acme/src/a.txt", "a")
	u.Write("clients-other/a.txt", "a")
	for _, args := range []string{"init", "add .", "-c user.name=a -c user.email=a@example.com commit -m a", "worktree add ../../tree"} {
		git := exec.Command(harness.Program(t, "git", "install git"), strings.Fields(args)...)
		git.Dir, git.Env = in("clients/acme"), []string{"HOME=" + u.Dir}
		harness.Must(t, git.Run())
	}
	harness.Must(t, os.Symlink(in("clients/acme"), in("link")))
	u.Refused("is not a folder", "capture", "exclude", "clinets")
	harness.Holds(t, u.Run("capture", "exclude", "clients").Stdout, in("clients"))
	c := newChat(u, "codex", "one", "--capture")
	say := func(folder string) {
		c.folder = in(folder)
		c.prompt(folder)
	}
	for _, folder := range []string{"clients", "clients/acme/src", "link/src", "tree/src", "clients-other"} {
		say(folder)
	}
	u.Refused("as a part of "+in("clients"), "capture", "include", "clients/acme")
	u.Run("capture", "include", "clients")
	say("tree")
	c.holds("user: clients-other", "user: tree")
}

func TestDamagedRulesKeepNothing(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	for i, rules := range []string{``, `{"excluded":["/a"`, `{"exclude":["/a"]}`, `{"excluded":["a"]}`} {
		u.Write(filepath.Join(u.Home, ".hooks", "capture.json"), rules)
		c := newChat(u, "codex", fmt.Sprint(i), "--capture")
		harness.Holds(t, c.prompt(question), fact)
		c.holds()
	}
	u.Refused("no chat is kept", "capture", "resume")
	harness.Holds(t, failures(u), "no chat is kept")
}

func TestTurnsWaitAndAreCaughtUpOnce(t *testing.T) {
	t.Parallel()
	ways := map[string]func(c chat){
		"hook":    func(c chat) { newChat(c.u, "codex", "another").start("startup") },
		"command": func(c chat) { c.u.Run("chats") },
		"server": func(c chat) {
			c.u.Start()
			harness.Eventually(c.u.T, "the turns to be stored", func() bool { return waiting(c.u) == 0 })
		},
	}
	for name, catchUp := range ways {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			c := newChat(u, "claude-code", "one", "--capture")
			c.prompt("First")
			bringBack := takeAway(u)
			c.reply("Second")
			c.prompt("Third")
			if waiting(u) != 2 {
				t.Errorf("%d turns wait, want 2", waiting(u))
			}
			harness.Holds(t, failures(u), "there is no memory at")
			bringBack()
			path := filesLike(u, "memories/*/waiting/*")[0]
			turn := u.Read(path)
			catchUp(c)
			u.Write(path, turn) // as if the process was killed before it deleted the file
			u.Run("chats")
			c.holds("user: First", "assistant: Second", "user: Third")
			harness.Holds(t, turn, `"at":"`+c.node().Get("messages.1.at").Time().Format("2006-01-02T15:04:05"))
		})
	}
}

func TestTurnsWaitForADriveThatIsAway(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	drive, link := filepath.Join(u.Dir, "drive"), filepath.Join(u.Dir, "link")
	harness.Must(t, os.Symlink(drive, link))
	for _, folder := range []string{link, drive} {
		newChat(u, "codex", "one", "--capture", "-m", filepath.Join(folder, "m.duckdb")).prompt("By " + filepath.Base(folder))
	}
	harness.Holds(t, failures(u), "leads nowhere")
	harness.Must(t, os.Mkdir(drive, 0o700))
	path := filepath.Join(drive, "m.duckdb")
	u.Run("create", path)
	u.Run("chats", "-m", path)
	if said := messagesOf(newChat(u, "codex", "one").node("-m", path)); !slices.Equal(said, []string{"user: By link", "user: By drive"}) {
		t.Errorf("the chat holds %q", said)
	}
}

func TestABadTurnDoesNotHoldUpTheRest(t *testing.T) {
	t.Parallel()
	u, server := withMemory(t)
	server.OK("add_node", harness.Note("chat:taken"))
	c := newChat(u, "codex", "one", "--capture")
	c.start("startup")
	u.Write(filepath.Join(filesLike(u, "memories/*")[0], "waiting", "0-damaged.json"), `{"chat":`)
	newChat(u, "codex", "taken", "--capture").prompt("Refused")
	newChat(u, "codex", strings.Repeat("long", 1<<19), "--capture").prompt("Refused")
	c.prompt("Kept")
	c.holds("user: Kept")
	harness.Holds(t, failures(u), "damaged")
	harness.Holds(t, failures(u), "has its id")
	if waiting(u) != 0 {
		t.Errorf("%d turns still wait", waiting(u))
	}
}

func TestTheWorkAndTheWaitingAreBounded(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "codex", "one", "--capture")
	c.start("startup")
	folder := filepath.Join(filesLike(u, "memories/*")[0], "waiting")
	for i := range 130 {
		u.Write(filepath.Join(folder, fmt.Sprintf("%020d.json", i)), fmt.Sprintf(`{"chat":{"id":"old","messages":[{"role":"user","text":"Number %d"}]}}`, i))
	}
	harness.Must(t, os.Truncate(u.Write(filepath.Join(folder, "z.json"), ""), 100<<20))
	c.prompt("One too many")
	harness.Holds(t, failures(u), "are waiting already")
	if waiting(u) != 31 {
		t.Errorf("%d turns wait after one hook, want 31", waiting(u))
	}
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	database, u := harness.StartPostgres(t), newUser(t)
	u.Env = append(u.Env, "LOREGRAPH_MEMORY="+database.URL("work"))
	u.Run("call", "remember", fmt.Sprintf(`{"text":%q}`, fact))
	c := newChat(u, "codex", "one", "--capture")
	harness.Holds(t, c.prompt(question), fact)
	database.Crash()
	c.reply("It is 5433.")
	harness.Holds(t, failures(u), database.Address)
	lacks(t, hookFiles(u), harness.Password)
	database.Start()
	c.prompt("Thanks")
	c.holds("user: "+question, "assistant: It is 5433.", "user: Thanks")

	// Without the password, a hook can get its answer only from a server.
	u.Start()
	harness.Eventually(t, "the server to listen for hooks", func() bool { return len(filesLike(u, "relay-*.owner")) == 1 })
	relayed := newChat(u, "codex", "two", "--capture", "-m", strings.Replace(database.URL("work"), ":"+harness.Password, "", 1))
	harness.Holds(t, relayed.prompt(question), fact)
	relayed.holds("user: " + question)
	lacks(t, hookFiles(u), harness.Password)
}
