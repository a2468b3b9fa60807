package secrets

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// said is a line of a transcript in the format "chat". The messages of a chat are a minute apart.
func said(chat string, minute int, role, text string) string {
	return fmt.Sprintf(`{"chat":%q,"role":%q,"text":%s,"at":"2025-03-01T09:%02d:00Z"}`+"\n", chat, role, harness.Quote(text), minute)
}

// twoChats has the marker in the first prompt of the chat "leak".
var twoChats = said("leak", 0, "user", "The door opens with "+marker) + said("leak", 1, "assistant", "Noted.") +
	said("leak", 2, "user", "And the window?") + said("other", 10, "user", "Plan the garden")

// messageWith returns the id of the message that holds a text.
func messageWith(u *harness.User, text string) string {
	u.T.Helper()
	for _, n := range exported(u, "_message") {
		if strings.Contains(n.Get("properties.text").Str, text) {
			return n.Get("id").Str
		}
	}
	u.T.Fatalf("no message holds %q", text)
	return ""
}

func exported(u *harness.User, nodeType string, args ...string) []gjson.Result {
	return gjson.Get(u.Run(append([]string{"export", "-"}, args...)...).Stdout, fmt.Sprintf(`..#(type==%q)#`, nodeType)).Array()
}

func wantMessages(u *harness.User, want string, args ...string) {
	u.T.Helper()
	var texts []string
	for _, n := range exported(u, "_message", args...) {
		texts = append(texts, n.Get("properties.text").Str)
	}
	if got := strings.Join(texts, " | "); got != want {
		u.T.Errorf("the messages are: %s\nwant: %s", got, want)
	}
}

// hear sends a prompt of a running chat through a hook.
func hear(u *harness.User, session, prompt string) {
	u.Pipe(fmt.Sprintf(`{"session_id":%q,"cwd":%q,"hook_event_name":"UserPromptSubmit","prompt":%q}`, session, u.Dir, prompt), "hook", "claude-code", "--capture")
}

func TestAPurgedChatIsErasedAndStaysOut(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Run("call", "add_node", `{"type":"note"}`)
	u.Run("backup", "older.duckdb")
	u.Write("chats.jsonl", twoChats)
	u.Run("import", "chats.jsonl")
	u.Run("export", "all.jsonl")
	u.Run("backup", "own.duckdb")
	c := u.Start()
	c.OK("remember", `{"id":"cites-chat","text":"There is a door","source":"chat:leak"}`)
	c.OK("remember", `{"id":"cites-message","text":"There is a window","source":%q}`, messageWith(u, "window"))
	c.OK("get_node", `{"id":%q}`, messageWith(u, marker))
	c.OK("delete_node", `{"id":%q}`, messageWith(u, marker))
	makeBackup(c)

	preview := u.Refused("Add --yes", "purge", "chat:leak").Stderr
	for _, part := range []string{"with 3 messages", `"cites-chat", "cites-message"`, "own transcript still holds the text"} {
		harness.Holds(t, preview, part)
	}
	if strings.Contains(preview, "msg:") {
		t.Errorf("the preview lists the ids of messages: %s", preview)
	}
	harness.Want(t, u.Run("purge", "chat:leak", "--yes", "--json").JSON(), "[whole_chat,messages,nodes,facts]", `[true,3,4,["cites-chat","cites-message"]]`)

	u.Run("import", "chats.jsonl")
	u.Run("import", "all.jsonl")
	hear(u, "leak", "Is it still "+marker)
	wantMessages(u, "Plan the garden")
	harness.Must(t, c.Close())
	wantNoTrace(t, u.Home, marker)
	wantNoTrace(t, u.Home, "And the window")

	u.Run("copy", "memory", "copied")
	u.Run("restore", "older.duckdb")
	for _, memory := range []string{"memory", "copied"} {
		u.Run("import", "chats.jsonl", "-m", memory)
		wantMessages(u, "Plan the garden", "-m", memory)
		u.Run("check", "-m", memory)
	}
	restored := u.Run("restore", "own.duckdb")
	harness.Holds(t, restored.Stdout+restored.Stderr, `purge it again: "chat:leak"`)
}

func TestAChatThatOnlyABackupHoldsStaysOutToo(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Run("call", "add_node", `{"type":"note"}`)
	u.Run("backup", "older.duckdb")
	u.Run("import", u.Write("chats.jsonl", twoChats))
	u.Run("restore", "older.duckdb")

	u.Run("purge", "chat:leak", "--yes")

	u.Run("import", "chats.jsonl")
	wantMessages(u, "Plan the garden")
	wantNoTrace(t, u.Home, marker)

	// Of a memory that is lost, the newest automatic backup knows what was purged.
	harness.Must(t, os.WriteFile(u.File("memory"), []byte("damaged"), 0o600))
	u.Run("restore", "older.duckdb")
	u.Run("import", "chats.jsonl")
	wantMessages(u, "Plan the garden")
}

func TestAPurgedMessageTakesItsTitleAndItsDeletedCopy(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	hear(u, "leak", "The door opens  with "+marker)
	u.Run("call", "delete_node", fmt.Sprintf(`{"id":%q}`, messageWith(u, marker)))
	u.Run("import", u.Write("chats.jsonl", twoChats))
	u.Run("export", "all.jsonl")
	harness.Holds(t, exported(u, "_chat")[0].Get("properties.title").Str, marker)

	harness.Holds(t, u.Refused("Add --yes", "purge", messageWith(u, marker)).Stderr, `the message from the chat "chat:leak", and that chat's title`)
	u.Run("purge", messageWith(u, marker), "--yes")

	u.Run("import", "chats.jsonl")
	u.Run("import", "all.jsonl")
	hear(u, "leak", "Go on")
	wantMessages(u, "Noted. | And the window? | Plan the garden | Go on")
	wantNoTrace(t, u.Home, marker)

	// A later message gave the chat nothing. In another chat, the same words are welcome.
	u.Run("call", "update_node", `{"id":"chat:leak","properties":{"title":"The house"}}`)
	u.Run("purge", messageWith(u, "Go on"), "--yes")
	hear(u, "next", "Go on")
	wantMessages(u, "Noted. | And the window? | Plan the garden | Go on")
	harness.Want(t, exported(u, "_chat")[0], "properties.title", `"The house"`)

	u.Refused("Purge the message", "purge", exported(u, "_message_of")[0].Get("id").Str, "--yes")
}

func TestAPurgedReplyStaysOutInItsLongerAndShorterForms(t *testing.T) {
	t.Parallel()
	short, long := "It is "+marker, "Let me look.\n\nIt is "+marker
	for _, forms := range [][2]string{{short, long}, {long, short}} {
		u := harness.NewUser(t)
		chat := func(reply string) string {
			return said("c", 0, "user", "Which code?") + said("c", 1, "assistant", reply)
		}
		u.Run("import", u.Write("first.jsonl", chat(forms[0])))
		u.Run("purge", messageWith(u, marker), "--yes")
		u.Run("import", u.Write("second.jsonl", chat(forms[1])+said("c", 2, "user", "Thanks")+said("c", 3, "assistant", "Welcome")))
		wantMessages(u, "Which code? | Thanks | Welcome")
	}
}

func TestPurgedTextStaysOutOfChats(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	// The title is cut in the middle of the phrase.
	phrase := marker + " horse battery staple and other words"
	start := "Please keep in mind that the phrase for the safe is "
	u.Write("chats.jsonl", said("leak", 0, "user", start+phrase+", or 4821")+said("leak", 1, "assistant", "The user gave a text."))
	u.Run("import", "chats.jsonl")
	u.Run("export", "all.jsonl")
	hear(u, "live", "Hello")
	heard := exported(u, "_message")[2].Get("properties._captured").Raw

	harness.Holds(t, u.Pipe(phrase, "purge", "--text").Stderr, `1 message of 1 chat ("chat:leak")`)
	for _, text := range []string{phrase, "4821", "user", "client", heard[4:12]} {
		purgeText(u, text)
	}

	harness.Want(t, exported(u, "_message")[2], "properties.[role,_captured]", `["user",`+heard+`]`)
	harness.Want(t, exported(u, "_chat")[1], "properties.client", `"claude-code"`)
	left := "The [secret removed] gave a text. | Hello"
	u.Run("import", "all.jsonl")
	u.Run("import", "chats.jsonl")
	wantMessages(u, start+"[secret removed], or [secret removed] | "+left)
	// With the message gone, only the purge's mark can know its first form.
	u.Run("call", "delete_node", fmt.Sprintf(`{"id":%q}`, messageWith(u, start)))
	u.Run("import", "chats.jsonl")
	u.Run("import", "all.jsonl")
	wantMessages(u, left)
	wantNoTrace(t, u.Home, marker)
}

func TestAPurgeReachesTheTurnsThatWait(t *testing.T) {
	t.Parallel()
	for name, purge := range map[string]func(*harness.User){
		"by id":   func(u *harness.User) { u.Run("purge", "chat:leak", "--yes") },
		"by text": func(u *harness.User) { purgeText(u, marker) },
	} {
		t.Run(name, func(t *testing.T) {
			u := harness.NewUser(t)
			hear(u, "other", "Plan the garden")
			file := u.File("memory")
			harness.Must(t, os.Rename(file, file+".away"))
			u.Write(file, "damaged")
			hear(u, "leak", "The door opens with "+marker)
			harness.Must(t, os.Rename(file+".away", file))
			wantTraces(t, u.Home, marker)

			purge(u)

			wantNoTrace(t, u.Home, marker)
		})
	}
}

func TestAnExportOfAnotherMemoryDoesNotBringPurgedTextBack(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	prompt := said("c", 0, "user", "Which code?")
	u.Run("import", u.Write("last-part.jsonl", prompt+said("c", 1, "assistant", "It is "+marker)))
	whole := strings.Replace(said("c", 1, "assistant", "Let me look. It is "+marker), ":00Z", ":02Z", 1)
	u.Run("import", u.Write("whole-turn.jsonl", prompt+whole+said("c", 2, "user", "Thanks")+said("c", 3, "assistant", "Welcome")), "-m", "other")
	u.Run("export", "all.jsonl", "-m", "other")
	purgeText(u, marker)

	u.Run("import", "all.jsonl")

	wantMessages(u, "Which code? | It is [secret removed] | Thanks | Welcome")
}
