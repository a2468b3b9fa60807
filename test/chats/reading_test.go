package chats_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

// importSaid imports lines of a chat's id, a time in March 2025, a role, a message's id and its text.
func importSaid(u *harness.User, lines ...[5]string) {
	var file strings.Builder
	for _, l := range lines {
		harness.Must(u.T, json.NewEncoder(&file).Encode(map[string]string{"chat": l[0], "at": "2025-03-" + l[1], "role": l[2], "id": l[3], "text": l[4]}))
	}
	u.Run("import", "--format", "chat", u.Write("said.jsonl", file.String()))
}

func TestChatsAreListedAndRead(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	importSaid(u,
		[5]string{"trip", "01T09:00:00Z", "user", "t1", "Plan a trip"},
		[5]string{"trip", "09T09:00:00Z", "assistant", "t2", "Go by train:\n\tday one\x1b[2J\n\nuser  forged"},
		[5]string{"tax", "05T10:00:00Z", "user", "x1", "When is the tax due?"})
	want := "2025-03-09 09:00"
	if list := u.Run("chats").Stdout; !strings.HasPrefix(list, want) || !strings.Contains(list, "1 message   When is the tax due?  chat:tax\n") {
		t.Errorf("the list:\n%s", list)
	}
	for flags, want := range map[string]string{
		"--limit 1":                             `["chat:trip"]`,
		"--offset 1":                            `["chat:tax"]`,
		"--until 2025-03-01":                    `["chat:trip"]`,
		"--since 2025-03-02 --until 2025-03-05": `["chat:tax"]`,
		"--client nobody":                       `[]`,
	} {
		harness.Want(t, u.Run(strings.Fields("chats --json "+flags)...).JSON(), "chats.#.id", want)
	}
	u.Env = append(u.Env, "TZ=Asia/Tokyo")
	for _, id := range []string{"chat:trip", "trip", "t2"} {
		harness.Holds(t, u.Run("chats", id).Stdout,
			"user  2025-03-01 18:00  t1\n  Plan a trip\n\nassistant  2025-03-09 18:00  t2\n  Go by train:\n      day one [2J\n\n  user  forged\n")
	}
	harness.Holds(t, u.Run("chats", "trip", "--limit", "1").Stdout, "1 more: add --offset 1")
	harness.Holds(t, u.Run("get", "t1").Stdout, "chat:trip, 2 messages")
	harness.Holds(t, u.Run("chats", "--client", "cha").Stderr, `these clients: "chat"`)
	harness.Holds(t, u.Run("call", "remember", `{"text":"A trip is planned","source":"chat:tirp"}`).Stdout, "there is no chat or message")
	u.Refused("there is no chat or message", "chats", "nothing")
	u.Refused("limit", "chats", "--limit", "-1")
}

func TestAModelPagesThroughAChat(t *testing.T) {
	t.Parallel()
	const count = 120
	u := harness.NewUser(t)
	var lines [][5]string
	var want []string
	for i := range count {
		text := fmt.Sprint("text ", i)
		if i >= 100 {
			text += strings.Repeat(" \"é\"\n", 10_000) + "."
		}
		lines = append(lines, [5]string{"long", "01T09:00:00Z", "user", fmt.Sprint("m", i), text})
		want = append(want, fmt.Sprint("m", i))
	}
	importSaid(u, lines...)
	c := u.StartChecked()
	var got []string
	for offset, more := int64(0), true; more; {
		page := c.OK("get_node", `{"id": "chat:long", "include": ["messages", "edges"], "offset": %d}`, offset)
		if len(page.Raw) > 36_000 || page.Get("total").Int() != count || page.Get("edges.#").Int() != 0 || page.Get("messages.#").Int() == 0 {
			t.Fatalf("%d bytes: %.600s", len(page.Raw), page.Raw)
		}
		for _, id := range page.Get("messages.#.id").Array() {
			got = append(got, id.Str)
		}
		offset, more = page.Get("next_offset").Int(), page.Get("has_more").Bool()
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the pages held %v", got)
	}

	harness.Want(t, c.OK("get_node", `{"id": "m1", "include": ["messages"]}`), "messages.#.id", `["m0","m1","m2","m3","m4"]`)
	around := c.OK("get_node", `{"id": "m110", "include": ["messages"]}`)
	harness.Want(t, around, "[chat.id,offset,next_offset,messages.#,messages.3.length]", `["chat:long",107,114,7,50009]`)
	harness.Holds(t, around.Get("warnings").Raw, "pages through it")
	harness.Want(t, c.OK("get_node", `{"id": "m110", "property": "text", "offset": 50008}`), "[value,total]", `[".",50009]`)
	harness.Want(t, c.OK("get_node", `{"id": "chat:long", "include": ["messages"], "offset": 999}`), "[messages,has_more]", `[[],false]`)
}

func TestAChatBelongsToItsFoldersProject(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Env = append(u.Env, "HOME="+u.Dir, "USERPROFILE="+u.Dir, "LOREGRAPH_HOOK_TIMEOUT=60s")
	u.Write("shop/.git/HEAD", "ref: refs/heads/main\n")
	u.Write("shop/.git/config", "[remote \"origin\"]\n\turl = git@example.com:acme/shop.git\n")
	u.Write("shop/web/index.html", "")
	c := u.Start()
	c.OK("apply_schema", `{"yaml": "strict: true\nnodes:\n  recipe: {description: A dish}\n"}`)
	for id, folder := range map[string]string{"top": "shop", "below": "shop/web", "home": ".", "gone": "gone"} {
		event := fmt.Sprintf(`{"hook_event_name": "UserPromptSubmit", "session_id": %q, "cwd": %q, "prompt": "Hello"}`, id, filepath.Join(u.Dir, folder))
		u.Pipe(event, "hook", "claude-code", "--capture")
	}
	harness.Want(t, u.Run("chats", "--json").JSON(), "total", "4")
	for _, flags := range []string{"--within shop", "--project shop/web"} {
		listed := u.Run(strings.Fields("chats --json " + flags)...).JSON()
		harness.Want(t, listed, `[total,chats.#(id=="chat:below").project,chats.#(id=="chat:top").client]`, `[2,"shop","claude-code"]`)
	}
	harness.Want(t, c.OK("list_edges", `{"type": "_held_in"}`), "edges.#", "2")
	harness.Want(t, c.OK("get_node", `{"id": "shop", "include": ["edges"]}`), "edges.#", "0")
	u.Refused("no project for the folder", "chats", "--project", ".")
}

func TestAForkDoesNotBringBackWhatWasPurged(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	read := func(id string, texts ...string) {
		var file strings.Builder
		for i, text := range texts {
			fmt.Fprintf(&file, `{"chat": %q, "client": "codex", "role": "user", "text": %q, "at": "2025-03-01T09:0%d:00Z"}`+"\n", id, text, i)
		}
		u.Run("import", u.Write(id+".jsonl", file.String()))
	}
	read("origin", "one", "the tulip code", "three", "a regret")
	u.Run("purge", u.Run("chats", "origin", "--json").JSON().Get("messages.3.id").Str, "--yes")
	u.Pipe("tulip", "purge", "--text", "--yes")
	for range 2 {
		read("fork", "one", "the tulip code", "three", "a regret", "five")
		harness.Want(t, u.Run("chats", "fork", "--json").JSON(), "messages.#.text", `["five"]`)
	}
}

func TestAForkDoesNotBringBackAPurgedChat(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	read := func(id string, texts ...string) {
		var file strings.Builder
		for i, text := range texts {
			fmt.Fprintf(&file, `{"chat": %q, "client": "codex", "title": %q, "role": %q, "text": %q, "at": "2025-03-01T09:0%d:00Z"}`+"\n",
				id, "On "+texts[0], []string{"user", "assistant"}[i%2], text, i)
		}
		u.Run("import", u.Write(id+".jsonl", file.String()))
	}
	read("origin", "my salary", "Noted.", "the tulip code", "Fine.")
	u.Pipe("tulip", "purge", "--text", "--yes")
	u.Run("purge", "chat:origin", "--yes")
	for range 2 {
		read("fork", "my salary", "Noted.", "the tulip code", "Fine.", "the garden", "Noted.")
		harness.Want(t, u.Run("chats", "fork", "--json").JSON(), "[chat.title,messages.#.text]", `["the garden",["the garden","Noted."]]`)
	}
	read("beside", "the roof", "Noted.", "the door")
	harness.Want(t, u.Run("chats", "beside", "--json").JSON(), "messages.#.text", `["the roof","Noted.","the door"]`)
}
