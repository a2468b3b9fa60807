package recall_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"loregraph/internal/briefing"
	"loregraph/internal/lists"
	"loregraph/test/internal/harness"
)

// hookChat is a chat in Claude Code that has had its briefing.
type hookChat struct {
	*harness.User
	id string
}

func startChat(u *harness.User, id string) hookChat {
	u.Env = append(u.Env, "LOREGRAPH_HOOK_TIMEOUT=1m") // a loaded machine must not decide the test
	c := hookChat{u, id}
	c.event(`"hook_event_name":"SessionStart","source":"startup"`)
	return c
}

func (c hookChat) event(fields string) string {
	input := fmt.Sprintf(`{"session_id":%q,"cwd":%q,%s}`, c.id, c.Home, fields)
	return c.Pipe(input, "hook", "claude-code", "--capture").JSON().Get("hookSpecificOutput.additionalContext").Str
}

func (c hookChat) prompt(text string) string {
	return c.event(fmt.Sprintf(`"hook_event_name":"UserPromptSubmit","prompt":%q`, text))
}

var citedID = regexp.MustCompile(`(?m)\[(\S+)\]$`)

func wantCited(t *testing.T, text, ids string) {
	t.Helper()
	got := lists.Map(citedID.FindAllStringSubmatch(text, -1), func(parts []string) string { return parts[1] })
	if strings.Join(got, " ") != ids {
		t.Errorf("want %q, got:\n%s", ids, text)
	}
}

// The facts are stored after the chat has begun, so that its briefing has none of them.
func TestAReminderHasWhatBearsOnThePromptAndNothingTwice(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("remember", `{"text":"The office closes at six"}`)
	chat := startChat(u, "a")
	batch(c,
		op("remember", `{"id":"webhook","text":"The payment webhook must never be retried, as the provider then charges twice"}`),
		op("remember", `{"id":"flight","text":"Ana flies on the 17th and is back on the 23rd, at times 17 and 23"}`),
		op("remember", `{"id":"manners","text":"Write thanks at the end of each letter to a customer"}`))
	for _, unrelated := range []string{"thanks", "what is 17 times 23?", "how are you today?", "ok", "write a haiku on autumn", "👍"} {
		wantCited(t, chat.prompt(unrelated), "")
	}
	paste := "```\n" + strings.Repeat("at office.letter.customer(flight.js:17)\n", 2000) + "```"
	wantCited(t, chat.prompt(paste+"\nadd a retry to the payment webhook"), "webhook")
	wantCited(t, chat.prompt("may the payment webhook be retried?"), "")
}

func TestAReminderStaysWithin400Tokens(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("remember", `{"text":"The office closes at six"}`)
	chat := startChat(u, "a")
	for i := range 12 {
		c.OK("remember", `{"text":"Rule %d for our staging database: %s"}`, i, strings.Repeat("keep 0x1F backups, ", 40))
	}
	reminder := chat.prompt("what are the rules for our staging database?")
	if tokens := briefing.Tokens(reminder); tokens < 200 || tokens > 400 {
		t.Errorf("%d tokens:\n%s", tokens, reminder)
	}
}

func TestAReminderDrawsOnOtherChatsOnly(t *testing.T) {
	u, c := withOldChats(t)
	importChats(u, said("three", "last", "user", "Let us plan the garden for next summer, with beans and roses"))
	const question = "who serviced our boiler in the cellar?"
	wantCited(t, startChat(u, "a").prompt(question), "told")
	wantCited(t, startChat(u, "b").prompt("make the invoice job faster"), "")
	wantCited(t, startChat(u, "c").prompt("what did you say the invoice job waits for?"), "answer")

	own := startChat(u, "d")
	own.prompt("My greenhouse heater runs on propane from the red tank behind the shed.")
	wantCited(t, own.prompt("what does my greenhouse heater run on?"), "")

	c.OK("remember", `{"id":"drawn","text":"Haugen looks after the heating","source":"told"}`)
	c.OK("remember", `{"retract":"drawn"}`)
	wantCited(t, startChat(u, "e").prompt(question), "")
}

func TestAServerRemindsOfALargeFirstImportWithoutARestart(t *testing.T) {
	u := harness.NewUser(t)
	u.Start().OK("remember", `{"text":"The office closes at six"}`)
	lines := []string{said("old", "told", "user", "The boiler in the cellar was serviced by Haugen last spring.")}
	for i := range 1600 {
		lines = append(lines, said("other", fmt.Sprint("m", i), "user", fmt.Sprint("Remark ", i)))
	}
	importChats(u, lines...)
	chat := startChat(u, "a")
	harness.Eventually(t, "a reminder", func() bool { return strings.Contains(chat.prompt("who serviced our boiler?"), "[told]") })
}
