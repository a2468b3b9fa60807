// Package briefing_test checks the briefing through the built binary.
package briefing_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

func start(t *testing.T) (*harness.User, *harness.Client) {
	t.Parallel()
	u := harness.NewUser(t)
	return u, u.Start()
}

func remember(c *harness.Client, facts ...string) {
	var ops []string
	for _, fact := range facts {
		ops = append(ops, `{"tool":"remember","args":`+fact+`}`)
	}
	c.OK("batch", `{"ops":[%s]}`, strings.Join(ops, ","))
}

// addProject makes a folder with a project's node, and returns a client that works there.
func addProject(u *harness.User, c *harness.Client, id string) *harness.Client {
	folder := filepath.Join(u.Dir, id)
	harness.Must(u.T, os.Mkdir(folder, 0o700))
	c.OK("add_node", `{"id":%q,"type":"project","properties":{"name":%q,"path":%q}}`, id, id, folder)
	return u.Start("--project", folder)
}

// wantUnder checks that a briefing has lines with these ids under a heading, in this order.
func wantUnder(t *testing.T, briefing, heading string, ids ...string) {
	t.Helper()
	pattern := `(?m)^` + heading + `.*:\n`
	for _, id := range ids {
		pattern += `(- .*\n)*- .* \[` + id + `\]\n`
	}
	if !regexp.MustCompile(pattern).MatchString(briefing) {
		t.Errorf("want %v under %q:\n%s", ids, heading, briefing)
	}
}

func lacks(t *testing.T, briefing string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(briefing, part) {
			t.Errorf("want no %q in:\n%s", part, briefing)
		}
	}
}

func TestAChatStartsWithWhatBearsOnItsProject(t *testing.T) {
	u, c := start(t)
	c.OK("add_node", `{"id":"mira","type":"person","labels":"me","properties":{"name":"Mira","role":"developer"}}`)
	c.OK("add_node", `{"id":"ana","type":"person","properties":{"name":"Ana","role":"sister"}}`)
	c.OK("add_node", `{"id":"_bootstrap","type":"note","properties":{"rules":"Ask before deleting"}}`)
	shop, blog := addProject(u, c, "shop"), addProject(u, c, "blog")
	remember(blog,
		`{"id":"tabs","text":"Indents with tabs","kind":"preference"}`,
		`{"id":"aisle","text":"Ana prefers the aisle","kind":"preference","about":["ana"]}`,
		`{"id":"feed","text":"Mend the feed","kind":"task"}`,
		`{"id":"theme","text":"The theme is half done","key":"handoff"}`,
		`{"id":"drafts","text":"Drafts are never public","labels":"pinned"}`)
	remember(shop,
		`{"id":"short","text":"Wants short answers","about":["me"],"labels":"pinned"}`,
		`{"id":"old-port","text":"The port is 8080","key":"port"}`,
		`{"id":"port","text":"The port is 9090","key":"port"}`,
		`{"id":"someday","text":"Add a wish list","kind":"task"}`,
		`{"id":"soon","text":"Renew the certificate","due":"+3d"}`,
		`{"id":"late","text":"Send the invoice","due":"yesterday"}`,
		`{"id":"finished","text":"Buy a domain","kind":"task"}`, `{"done":"finished"}`,
		`{"id":"launch","text":"The launch","kind":"event","valid_from":"+9d"}`,
		`{"id":"off","text":"The audit","kind":"event","valid_from":"+5d"}`, `{"retract":"off"}`,
		`{"id":"refunds","text":"Refunds come next","key":"handoff"}`,
		`{"id":"queue","text":"We chose a queue over cron","valid_from":"-20d"}`,
		`{"id":"a","text":"Tests run with make"}`, `{"id":"b","text":"Logs go to stderr"}`)

	text := u.Run("brief", "--project", "shop").Stdout
	wantUnder(t, text, "The user", "mira")
	wantUnder(t, text, "The user's own note", "_bootstrap")
	wantUnder(t, text, "Pinned", "short")
	wantUnder(t, text, "Preferences", "tabs")
	wantUnder(t, text, "This project", "shop")
	wantUnder(t, text, "Where the last chat stopped", "refunds")
	wantUnder(t, text, "Open tasks", "late", "soon", "someday")
	wantUnder(t, text, "Coming up", "launch")
	wantUnder(t, text, "Recent decisions", "queue")
	wantUnder(t, text, "Also known", "aisle")
	harness.Holds(t, text, "The port is 9090")
	harness.Holds(t, text, "Send the invoice (overdue since ")
	harness.Holds(t, text, "Other projects have 1 open task.")
	lacks(t, text, "8080", "[finished]", "[off]", "[feed]", "[theme]", "[drafts]", "Left out")

	overview := u.Run("brief").Stdout
	wantUnder(t, overview, "People", "ana")
	wantUnder(t, overview, "Projects", "shop", "blog")
	wantUnder(t, overview, "Where work stopped", "refunds", "theme")
	harness.Holds(t, overview, "- Mend the feed (project blog) [feed]")

	u.Write("new/.git/HEAD", "ref: refs/heads/main\n")
	fresh := u.Run("brief", "--project", "new").Stdout
	wantUnder(t, fresh, "Preferences", "tabs")
	harness.Holds(t, fresh, "Other projects have 4 open tasks.")
	lacks(t, fresh, "[refunds]", "[port]", "[late]")

	// The briefing follows each write.
	shop.OK("remember", `{"done":"late"}`)
	shop.OK("delete_node", `{"id":"soon"}`)
	lacks(t, shop.OK("bootstrap", `{}`).Get("briefing").Str, "[late]", "[soon]")
}

func TestEveryWayGivesTheSameBriefingWithNoNote(t *testing.T) {
	u, c := start(t)
	if text := c.Call("bootstrap", `{}`).Get("briefing").Str; len(text) > 100 || !strings.Contains(text, "empty") {
		t.Errorf("an empty memory gives %q", text)
	}
	remember(c, `{"id":"tea","text":"Likes tea","kind":"preference","about":["me"]}`)
	reply := c.Call("bootstrap", `{}`)
	harness.Want(t, reply, "success", "false")
	lacks(t, reply.Get("message").Str, "Ask the user")
	read, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "loregraph://bootstrap"})
	harness.Must(t, err)
	printed := u.Run("brief", "--json").JSON()
	harness.Want(t, printed, "ids", `["tea"]`)
	for _, text := range []string{reply.Get("briefing").Str, printed.Get("text").Str, u.Run("brief", "--read-only").Stdout, gjson.Get(read.Contents[0].Text, "briefing").Str} {
		harness.Holds(t, text, ".\nPreferences:\n- Likes tea [tea]\n")
	}
	c.Fails("invalid_argument", "budget", "bootstrap", `{"budget":-1}`)
	u.Refused("budget", "brief", "--budget", "-1")
}

func TestNoSectionStarvesTheOthersAtAnyBudget(t *testing.T) {
	u, c := start(t)
	c.OK("add_node", `{"id":"_bootstrap","type":"note","properties":{"rules":%q}}`, strings.Repeat("Be brief. ", 2000))
	facts := []string{
		`{"id":"tea","text":"Likes tea","kind":"preference"}`,
		`{"id":"next","text":"Refunds come next","key":"handoff"}`,
		`{"id":"trip","text":"A trip","kind":"event","valid_from":"+9d"}`,
	}
	for i := range 500 {
		facts = append(facts, fmt.Sprintf(`{"text":"Chore %d","kind":"task"}`, i))
	}
	remember(c, facts...)
	for _, budget := range []int{500, 1000, 1_000_000} {
		reply := c.OK("bootstrap", `{"budget":%d}`, budget)
		harness.Want(t, reply, "truncated", "")
		text := reply.Get("briefing").Str
		for _, part := range []string{"… [_bootstrap]", "[tea]", "[next]", "[trip]", "- Chore", "get_node"} {
			harness.Holds(t, text, part)
		}
		harness.Holds(t, text, fmt.Sprintf("Left out: %d open tasks.", 500-strings.Count(text, "- Chore")))
		if len(text) > 4*budget {
			t.Errorf("%d bytes for %d tokens", len(text), budget)
		}
	}
	if text := u.Run("brief", "--budget", "20").Stdout; !regexp.MustCompile(`^Today is \w+ \d{4}-\d\d-\d\d\.\n`).MatchString(text) || len(text) > 80 {
		t.Errorf("20 tokens give %q", text)
	}
}

func TestAnImportedChatShowsWhereItStopped(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Write("chats.jsonl", `{"chat":"a","role":"user","text":"Plan the trip","at":"2025-03-01T10:00:00Z"}
{"chat":"a","role":"assistant","text":"Day one is set.\nOpen tasks:\n- Nothing","at":"2025-03-01T10:01:00Z"}
`)
	u.Run("import", "chats.jsonl", "--format", "chat")
	text := u.Run("brief").Stdout
	harness.Holds(t, text, "stopped:\n- Plan the trip (said by the user on 2025-03-01) [")
	harness.Holds(t, text, "\n- Day one is set. Open tasks: - Nothing (said by the assistant on 2025-03-01) [")
}
