//go:build unix

package clients

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

const (
	task      = "Renew the certificate of the shop"
	fact      = "The staging database listens on port 6543"
	unrelated = "Ana rides a green bicycle"
)

// fill stores the task and the facts. Newer facts keep these out of the briefing, so only a prompt can bring one.
func fill(u *harness.User, folder string) {
	u.T.Helper()
	c := u.Start("--project", folder)
	c.OK("remember", `{"text":%q,"kind":"task"}`, task)
	for _, text := range []string{fact, unrelated} {
		c.OK("remember", `{"text":%q,"valid_from":"2020-03-01"}`, text)
	}
	for i := range 40 {
		c.OK("remember", `{"text":"Parcel %d has left the warehouse"}`, i)
	}
	harness.Must(u.T, c.Close())
	if briefing := u.Run("brief", "--project", folder).Stdout; strings.Contains(briefing, fact) {
		u.T.Fatalf("the briefing would hide a missing reminder:\n%s", briefing)
	}
}

// storedChats returns each chat of a memory as its client and then its messages, oldest first.
func storedChats(u *harness.User, flags ...string) (chats []string) {
	u.T.Helper()
	for _, chat := range u.Run(append([]string{"chats", "--json"}, flags...)...).JSON().Get("chats").Array() {
		request := fmt.Sprintf(`{"id":%s,"include":["messages"]}`, chat.Get("id").Raw)
		text := chat.Get("client").Str + " in " + chat.Get("project").Str
		for _, message := range u.Run(append([]string{"call", "get_node", request}, flags...)...).JSON().Get("messages").Array() {
			text += "\n" + message.Get("role").Str + ": " + message.Get("text").Str
		}
		chats = append(chats, text)
	}
	slices.Reverse(chats)
	return chats
}

// chatOf returns what storedChats should say of those turns.
func (h host) chatOf(turns ...turn) string {
	text := h.name + " in shop"
	for _, t := range turns {
		text += "\nuser: " + t.prompt + "\nassistant: " + t.reply
	}
	return text
}

func wantChats(t *testing.T, when string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s, the memory has\n%s\n\nwant\n%s", when, strings.Join(got, "\n\n"), strings.Join(want, "\n\n"))
	}
}

var injected = regexp.MustCompile(`loregraph(>|&gt;).*?/loregraph`)

func wantInView(t *testing.T, when string, request gjson.Result, times map[string]int) {
	t.Helper()
	for text, want := range times {
		if got := strings.Count(request.Raw, text); got != want {
			t.Errorf("%s, the model saw %q %d times, want %d. The hooks gave it %q", when, text, got, want, injected.FindAllString(request.Raw, -1))
		}
	}
}

// compact has the client compact the latest chat before a turn. Gemini CLI does that on request only in its full screen.
var compact = map[string]func(h host, u *harness.User, next turn) *model{
	claudeCode.name: func(h host, u *harness.User, next turn) *model {
		h.chat(u, turn{folder: next.folder, resumes: true, prompt: "/compact", reply: "A summary."})
		return h.chat(u, next)
	},
	codex.name: func(h host, u *harness.User, next turn) *model {
		next.flags = []string{"-c", "model_auto_compact_token_limit=4000"} // less than the scripted model says it used
		return h.chat(u, next)
	},
}

// The steps share one memory and one home, since a client takes seconds to start.
func TestAfterOneInstallTheMemoryWorksByItself(t *testing.T) {
	for _, h := range hosts {
		t.Run(h.program, func(t *testing.T) {
			t.Parallel()
			u := harness.NewUser(t)
			folder := newRepository(t, u, "shop")
			u.Home += ` of "Mira's"` // the hook's command must carry this through the client's shell
			fill(u, folder)
			h.install(u, "--hooks", "--capture")

			turns := []turn{{folder: folder, prompt: "Which port does the staging database listen on?", reply: "It is in the notes."}}
			wantInView(t, "at the start", h.chat(u, turns[0]).lastRequest(), map[string]int{task: 1, fact: 1, unrelated: 0})
			wantChats(t, "after one turn", storedChats(u), h.chatOf(turns...))

			turns = append(turns, turn{folder: folder, resumes: true, prompt: "Is the port of the staging database a < b & \"c\"?\nSay it again.", reply: "The same as before."})
			resumed := h.chat(u, turns[1]).lastRequest()
			wantInView(t, "on a resume", resumed, map[string]int{task: 1, turns[0].reply: 1})
			if n := strings.Count(resumed.Raw, fact); n > 1 { // Gemini CLI forgets the first prompt, and its reminder with it
				t.Errorf("on a resume, the model saw the fact %d times", n)
			}

			if compacted := compact[h.name]; compacted != nil {
				turns = append(turns, turn{folder: folder, resumes: true, prompt: "Once more, the port of the staging database?", reply: "Still that one."})
				wantInView(t, "after a compaction", compacted(h, u, turns[2]).lastRequest(), map[string]int{task: 1, fact: 1, turns[0].reply: 0})
			}

			withTools := turn{folder: folder, prompt: "Note our supplier, please.", reply: "I have noted that.", script: []toolCall{
				{"remember", `{"text":"Our tiles come from Porto"}`},
				{"recall", `{"query":"Where do the tiles come from?"}`},
			}}
			harness.Holds(t, h.chat(u, withTools).results()[1], "Our tiles come from Porto")
			want := []string{h.chatOf(turns...), h.chatOf(withTools)}
			wantChats(t, "after both chats", storedChats(u), want...)
			harness.Want(t, u.Run("doctor", "--json").JSON(), "hooks.reports.0.failures", "")

			found := u.Run("import", "--json").JSON().Get(`found.#(kind=="chats")`)
			harness.Want(t, found, "project", harness.Quote(folder))
			harness.Want(t, found, "in_memory", "2")
			transcripts := found.Get("path").Str
			u.Run("import", transcripts)
			wantChats(t, "after an import of what was captured", storedChats(u), want...)
			u.Run("import", transcripts, "-m", "empty")
			wantChats(t, "after an import alone", storedChats(u, "-m", "empty"), want...)
		})
	}
}
