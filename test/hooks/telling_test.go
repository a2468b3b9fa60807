package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"loregraph/test/internal/harness"
)

func TestEachClientIsBriefedRemindedAndHeard(t *testing.T) {
	t.Parallel()
	for client := range eventNames {
		t.Run(client, func(t *testing.T) {
			u, _ := withMemory(t)
			c := newChat(u, client, "one", "--capture")
			briefing := c.start("startup")
			harness.Holds(t, briefing, task)
			lacks(t, briefing, fact)
			silent(t, c.prompt("thanks"))
			harness.Holds(t, c.prompt(question), fact)
			c.reply("It is 5433.")
			silent(t, c.prompt(question))
			c.holds("user: thanks", "user: "+question, "assistant: It is 5433.", "user: "+question)
			harness.Want(t, c.node(), "node.properties.client", `"`+client+`"`)
			harness.Want(t, c.node(), "node.properties.folder", harness.Quote(u.Dir))
			lacks(t, hookFiles(u), "staging")
			silent(t, failures(u))
		})
	}
}

func TestAChatStartsOverAfterACompaction(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	compactions := map[string]func(c chat) string{
		"claude-code compact": func(c chat) string { return c.start("compact") },
		"codex clear":         func(c chat) string { return c.start("clear") },
		"cursor":              func(c chat) string { return c.send("preCompact", "trigger", "auto") + c.prompt("go on") },
		"vscode":              func(c chat) string { return c.send("PreCompact", "trigger", "auto") + c.prompt("go on") },
		"gemini manual":       func(c chat) string { return c.send("PreCompress", "trigger", "manual") + c.prompt("go on") },
		"gemini clear": func(c chat) string {
			silent(t, c.start("clear")) // Gemini CLI would drop it
			return c.prompt("go on")
		},
		"gemini auto": func(c chat) string {
			c.send("PreCompress", "trigger", "auto") // it comes with every call of the model
			silent(t, c.prompt("next"))
			u.Write(c.transcript, `{"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}`+"\n")
			return c.prompt("go on")
		},
	}
	for name, compact := range compactions {
		t.Log(name)
		c := newChat(u, strings.Fields(name)[0], name)
		c.start("startup")
		harness.Holds(t, c.prompt(question), fact)
		harness.Holds(t, compact(c), task)
		again := c.prompt(question)
		harness.Holds(t, again, fact)
		lacks(t, again, task)
	}
}

func TestAResumedChatIsToldNothingTwice(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "claude-code", "one")
	c.start("startup")
	harness.Holds(t, c.prompt(question), fact)
	silent(t, c.start("resume"))
	silent(t, c.prompt(question))
	silent(t, c.prompt("Must I renew the harbour permit?"))
	other := newChat(u, "claude-code", "two")
	other.args = []string{"Claude Code"} // as install takes it too
	harness.Holds(t, other.prompt(question), fact)

	harness.Holds(t, newChat(u, "codex", "from before the hooks").start("resume"), task)
	silent(t, newChat(u, "claude-code", "a fork").start("fork"))
	forgetful := newChat(u, "gemini", "three")
	forgetful.start("startup")
	harness.Holds(t, forgetful.prompt(question), fact)
	harness.Holds(t, forgetful.start("resume"), task)
	harness.Holds(t, forgetful.prompt(question), fact)
}

func TestABriefingThatWasMissedComesWithAPrompt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	failed, neverStarted := newChat(u, "codex", "failed"), newChat(u, "codex", "never started")
	silent(t, failed.start("startup"))
	if _, err := os.Stat(filepath.Dir(u.File("memory"))); !os.IsNotExist(err) {
		t.Errorf("a hook that only reads made a memory (%v)", err)
	}
	u.Start().OK("remember", `{"text":%q,"kind":"task"}`, task)
	harness.Holds(t, failed.prompt("hello"), task)
	silent(t, failed.prompt("thanks"))

	silent(t, neverStarted.prompt("hello"))
	neverStarted.reply("Hello.")
	harness.Holds(t, neverStarted.prompt("thanks"), task)
}

func TestABriefingThatCouldNotBeWrittenComesAgain(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "codex", "one")
	readOnly, err := os.Open(u.Write("output", ""))
	harness.Must(t, err)
	defer readOnly.Close()
	cmd := u.Command("hook", "codex")
	cmd.Stdin, cmd.Stdout = strings.NewReader(c.event("SessionStart")), readOnly
	harness.Must(t, cmd.Run())
	harness.Holds(t, c.prompt("hello"), task)
}

func TestAnEventThatArrivesTwiceCountsOnce(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	for _, client := range []string{"cursor", "vscode"} {
		own := newChat(u, client, client, "--capture")
		own.transcript = filepath.Join(u.Dir, "GitHub.copilot-chat", "transcripts", "one.jsonl")
		borrowed := own
		borrowed.args = []string{"claude-code", "--capture"}
		atOnce := func(send func(chat) string) string {
			var told [2]string
			var both sync.WaitGroup
			for i, c := range []chat{borrowed, own} {
				both.Go(func() { told[i] = send(c) })
			}
			both.Wait()
			return told[0] + told[1]
		}
		told := atOnce(func(c chat) string { return c.start("new") }) + atOnce(func(c chat) string { return c.prompt(question) })
		if strings.Count(told, task) != 1 || strings.Count(told, fact) != 1 {
			t.Errorf("%s was told:\n%s", client, told)
		}
		borrowed.reply("It is 5433.")
		own.reply("It is 5433.")
		own.holds("user: "+question, "assistant: It is 5433.")
		harness.Want(t, own.node(), "node.properties.client", `"`+client+`"`)
	}
}

func TestWhatThePersonDidNotSayIsPassedOver(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "claude-code", "one", "--capture")
	c.start("startup")
	silent(t, c.send("SessionStart", "source", "compact", "agent_id", "a1"))
	silent(t, c.send("UserPromptSubmit", "prompt", question, "agent_id", "a1"))
	silent(t, c.send("UserPromptSubmit", "prompt", question, "source", "loop_wakeup"))
	silent(t, c.send("SubagentStop", "last_assistant_message", "Found it."))
	silent(t, c.send("PostToolUse", "prompt", question))
	silent(t, c.prompt("/review"))
	silent(t, c.prompt("<task-notification>"+question+"</task-notification>"))
	harness.Holds(t, c.prompt("/review "+question), fact)
	c.holds("user: /review " + question)
	silent(t, failures(u))
}

func TestOldStateIsCleared(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	newChat(u, "codex", "old").start("startup")
	old := filesLike(u, "memories/*/chats/*") // the state and its lock
	longAgo := time.Now().AddDate(0, 0, -40)
	for _, path := range append(filesLike(u, "swept.json"), old...) {
		harness.Must(t, os.Chtimes(path, longAgo, longAgo))
	}
	newChat(u, "codex", "../../new").start("startup")
	if left := filesLike(u, "memories/*/chats/*"); len(old) != 2 || len(left) != 2 || left[0] == old[0] {
		t.Errorf("the chats' files were %q, and are %q", old, left)
	}
}
