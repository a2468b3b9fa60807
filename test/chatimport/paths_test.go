package chatimport

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loregraph/test/internal/harness"
)

func mixture() map[string]string {
	return map[string]string{
		".claude/projects/-w/a.jsonl":                claudeChat("a", "/w"),
		".claude/projects/-w/memory/MEMORY.md":       "# Notes of the client",
		".claude/CLAUDE.md":                          "# Rules",
		".claude/history.jsonl":                      `{"display":"ask a","sessionId":"a"}`,
		".codex/sessions/2025/03/01/rollout-b.jsonl": codexChat("b"),
		".codex/skills/s/SKILL.md":                   "# A skill",
		".gemini/tmp/w/chats/session-c.jsonl":        geminiChat("c", "h"),
		".gemini/tmp/w/.project_root":                "/w/gemini",
		"openai/conversations.json":                  "[" + chatGPTChat("d") + "]",
		"anthropic/conversations.json":               "[" + claudeAIChat("e") + "]",
	}
}

func TestFolderOfEverySource(t *testing.T) {
	u := newUser(t)
	for name, text := range mixture() {
		u.Write("all/"+name, text)
	}
	u.Write("all.zip", zipped(t, mixture()))
	harness.Holds(t, u.Run("import", "all", "--dry-run").Stdout, "Would add 5 chats and 10 messages")
	u.Refused("holds chats", "import", "all", "--watch")

	report := u.imports("all", "--format", "codex")
	harness.Want(t, report, "[format,chats.added]", `["codex",1]`)
	harness.Holds(t, report.Get("notes").Raw, "--format claude-ai")

	harness.Holds(t, u.Run("import", "all.zip", "--strict").Stdout, "Added 4 chats and 8 messages; 1 chat and 2 messages already known, 0 skipped.")
	harness.Want(t, u.stored().nodes["chat:c"], "properties.folder", `"/w/gemini"`)
	for _, path := range []string{"all", "all/.claude", "all/.claude/projects", "all/.claude/projects/-w"} {
		report = u.imports(path)
		harness.Want(t, report, "[nodes,chats.messages_added,change]", `[0,0]`)
		harness.Holds(t, report.Get("notes").Raw, "Markdown file")
	}
	u.Run("undo", "2")
	u.stored().hasChats("b")
}

func TestNotesStayNotes(t *testing.T) {
	u := newUser(t)
	u.Write("vault/projects/shop/Plan.md", "# Plan")
	u.Write("vault/projects/shop/a.jsonl", claudeChat("a", "/w"))
	u.Write("vault/conversations.json", "["+chatGPTChat("b")+"]")
	report := u.imports("vault", "--strict")
	harness.Want(t, report, "[format,chats]", `["markdown"]`)
	harness.Holds(t, report.Get("notes.0").Str, "2 files of chats in it stayed out")
	harness.Want(t, u.imports("vault", "--format", "chat"), "chats.added", "2")
	harness.Want(t, u.imports(u.Write("quote.md", claudeChat("c", "/w"))), "format", `"markdown"`)
}

func TestDamage(t *testing.T) {
	u := newUser(t)
	first, rest, _ := strings.Cut(claudeChat("a", "/w"), "\n")
	u.Write("in/a.jsonl", first+"\n{\"type\":\x00\n"+rest)
	u.Write("in/b.jsonl", "\x00\x01 not a transcript")
	u.Write("in/c.jsonl.zst", compressed(t, codexChat("c"))[:30])
	u.Write("in/conversations.json", "["+chatGPTChat("d")+","+chatGPTChat("e")[:150])
	u.Write("in/cut.zip", zipped(t, mixture())[:100])
	u.Write("in/empty.jsonl", "")
	u.Refused("because of --strict", "import", "in", "--strict")
	report := u.imports("in")
	harness.Want(t, report, "skipped.#.where", `["b.jsonl","c.jsonl.zst","cut.zip","a.jsonl, line 2","conversations.json"]`)
	harness.Want(t, report, "change", "1")
	s := u.stored()
	s.hasChats("a", "d")
	s.says("a", "> ask a", "answer a")

	u.Refused("no whole zip", "import", "in/cut.zip")
	u.Refused("holds no codex chats", "import", "in/b.jsonl", "--format", "codex")
	u.Refused("--format claude-code", "import", "in/a.jsonl", "--format", "gemini")
	u.Refused("unpack the outer one", "import", u.Write("outer.zip", zipped(t, map[string]string{"inner.zip": zipped(t, mixture())})))
}

func TestWhatMustStayOut(t *testing.T) {
	u := newUser(t)
	token := "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
	private := filepath.Dir(u.Write("private/file", ""))
	u.Run("capture", "exclude", private)
	u.Run("capture", "pause")
	during := time.Now().UTC().Format(time.RFC3339Nano)
	u.Run("capture", "resume")
	u.Write("in/a.jsonl", strings.Replace(claudeChat("a", "/w"), "ask a", "use "+token, 1)+`{"type":"ai-title","aiTitle":"`+token+`"}`)
	u.Write("in/b.jsonl", claudeChat("b", filepath.Join(private, "sub")))
	u.Write("in/c.jsonl", codexChat("c")+fmt.Sprintf(`{"timestamp":%q,"type":"event_msg","payload":{"type":"user_message","message":"hush"}}
{"timestamp":%q,"type":"event_msg","payload":{"type":"agent_message","message":"hush too"}}`, during, time.Now().UTC().Format(time.RFC3339Nano)))
	u.Write("in/d.jsonl", geminiChat("d", "h"))
	u.Write("in/e.jsonl", strings.NewReplacer("ask e", "<private>hush</private>", "answer e", "you said hush").Replace(claudeChat("e", "/w"))+`{"type":"ai-title","aiTitle":"hush"}
{"type":"user","message":{"content":"Next"}}`)
	report := u.imports("in")
	harness.Want(t, report, "[chats.added,chats.excluded,chats.paused]", "[4,2,2]")
	harness.Holds(t, report.Get("warnings").Raw, "2 credentials")
	s := u.stored()
	s.says("a", "> use [secret removed]", "answer a")
	if strings.Contains(s.export, token) || strings.Contains(s.export, "hush") {
		t.Errorf("something was kept that must stay out:\n%s", s.export)
	}
	u.Run("purge", "chat:d", "--yes")
	report = u.imports("in")
	harness.Want(t, report, "[chats.purged,chats.messages_added,warnings]", "[2,0]")
	harness.Holds(t, report.Get("notes").Raw, "2 messages that you have purged stayed out")
}

func TestAnExcludedFolderHoweverAChatNamesIt(t *testing.T) {
	u := newUser(t)
	sub := filepath.Dir(u.Write("private/sub/file", ""))
	u.Run("capture", "exclude", "private")
	u.Write("in/left.jsonl", claudeChat("left", sub)+claudeLines("left", "/w", `
{"type":"user","uuid":"3","parentUuid":"2","message":{"content":"after the agent has left the folder"}}`))
	u.Write("in/hashed.jsonl", geminiChat("hashed", fmt.Sprintf("%x", sha256.Sum256([]byte(sub)))))
	u.Write("in/early.jsonl", timed(`{"id":"early","timestamp":@T,"instructions":null}
{"type":"message","role":"user","content":[{"type":"input_text","text":"<environment_context>\n<cwd>`+sub+`</cwd>\n</environment_context>"}]}
{"type":"message","role":"user","content":[{"type":"input_text","text":"Hello"}]}`))
	u.Write("in/unknown.jsonl", geminiChat("unknown", "h"))
	harness.Holds(t, u.imports("in").Get("notes").Raw, "the folder of 1 chat is not known")
	u.stored().hasChats("unknown")
}

func TestRepliesGoWithTheirPrompts(t *testing.T) {
	u := newUser(t)
	u.imports(u.Write("a.jsonl", claudeLines("a", "/w", `
{"type":"user","message":{"content":"<private>hush</private>"}}
{"type":"attachment","uuid":"q","attachment":{"type":"queued_command","prompt":"and hurry"}}
{"type":"assistant","message":{"content":"you said hush"}}
{"type":"user","message":{"content":"&lt;private&gt;hush&lt;/private&gt;"}}
{"type":"assistant","message":{"content":"you said hush"}}
{"type":"user","message":{"content":"<system-reminder>not the person's</system-reminder>"}}
{"type":"assistant","message":{"content":"hush again"}}
{"type":"user","message":{"content":"my password is hunter2x"}}
{"type":"assistant","message":{"content":"I will use hunter2x."}}
{"type":"user","message":{"content":"<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args><private>hush</private></command-args>"}}
{"type":"assistant","message":{"content":"you said hush"}}
`)))
	u.stored().says("a", "> and hurry", "> my password is [secret removed]", "I will use [secret removed].", "> /fix")
}

func TestTimesThatAreCorrected(t *testing.T) {
	u := newUser(t)
	const line = `{"chat":"a","role":"user","text":"Hello","at":%q}`
	u.imports(u.Write("a.jsonl", fmt.Sprintf(line, "0001-01-01T00:00:00Z")))
	if at := u.stored().messages["a"][0].Get("valid_from").Time(); at.Year() == 1 {
		t.Errorf("a message with no time is of %s", at)
	}
	harness.Holds(t, u.Run("import", u.Write("a.jsonl", fmt.Sprintf(line, "2025-03-01T10:00:00Z"))).Stdout, "1 time corrected")
}

// Each client's hook gets the texts in another form than its transcript has.
func TestCapturedChatsGainNothing(t *testing.T) {
	u := newUser(t)
	hook := func(client, event, texts string) {
		u.Pipe(fmt.Sprintf(`{"session_id":%q,"cwd":"/w","hook_event_name":%q,%s}`, client, event, texts), "hook", client, "--capture")
	}
	hook("claude-code", "UserPromptSubmit", `"prompt":"ask claude-code"`)
	hook("claude-code", "Stop", `"last_assistant_message":"claude-code"`)
	hook("codex", "UserPromptSubmit", `"prompt":"# Files mentioned by the user:\n\n## My request for Codex:\nask codex"`)
	hook("codex", "Stop", `"last_assistant_message":"answer codex"`)
	hook("gemini", "BeforeAgent", `"prompt":"<hook_context>a briefing</hook_context>\n\nask gemini"`)
	hook("gemini", "AfterAgent", `"prompt":"ask gemini","prompt_response":"Let me look.\nanswer gemini"`)
	u.Write("in/a.jsonl", claudeChat("claude-code", "/w"))
	u.Write("in/b.jsonl", codexChat("codex"))
	u.Write("in/c.jsonl", geminiChat("gemini", "h"))
	harness.Want(t, u.imports("in"), "[chats.known,chats.messages_known,chats.messages_added]", "[3,6,0]")
}

func TestLongLinesAndBombs(t *testing.T) {
	u := newUser(t)
	output := strings.Repeat("0123456789abcdef", 256<<10)
	u.Write("in/a.jsonl", `{"parentUuid":null,"type":"user","message":{"content":[{"type":"tool_result","content":"`+output+`"}]}}`+"\n"+claudeChat("a", "/w"))
	u.Write("in/conversations.json", "["+claudeAIChat("b")+`,{"uuid":"x","files":["`+output+`"],"chat_messages":[]},`+claudeAIChat("c")+"]")
	u.imports("in", "--strict")
	u.stored().hasChats("a", "b", "c")

	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	start := claudeChat("bomb", "/w") + output[:1<<17]
	entry, err := archive.CreateRaw(&zip.FileHeader{Name: "a.jsonl", CompressedSize64: uint64(len(start)), UncompressedSize64: 2 << 30})
	harness.Must(t, err)
	_, err = entry.Write([]byte(start))
	harness.Must(t, err)
	harness.Must(t, archive.Close())
	u.Refused("unpacks to more than the limit of 1 GiB", "import", u.Write("bomb.zip", bomb.String()))
}
