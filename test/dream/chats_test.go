package dream

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/internal/caller"
	"loregraph/internal/chat"
	"loregraph/internal/engine"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/moment"
	"loregraph/internal/owner"
	"loregraph/internal/toolkit"
	"loregraph/test/internal/harness"
	"loregraph/tools"
)

const remark = "From now on every deploy of the shop goes through the staging cluster."

// talker is an agent and its hooks, on one connection.
type talker struct {
	t      *testing.T
	engine *engine.Engine
	who    caller.Caller
	home   string
	sent   map[string]int // messages, by chat
}

func newTalker(t *testing.T) *talker {
	m := memorytest.Open(t)
	a := &talker{t, engine.New(m), caller.Caller{Client: "agent", Connection: "window"}, t.TempDir(), map[string]int{}}
	t.Cleanup(func() {
		defer a.engine.Close()
		memorytest.Check(t, m)
	})
	return a
}

// enter moves to a repository, which it makes.
func (a *talker) enter(name string) {
	folder := filepath.Join(a.home, name)
	must(a.t, os.MkdirAll(filepath.Join(folder, ".git"), 0o700))
	must(a.t, os.WriteFile(filepath.Join(folder, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
	a.who.ProjectFolder = folder
}

func (a *talker) ok(tool, arguments string, args ...any) gjson.Result {
	a.t.Helper()
	session := &toolkit.Session{Hub: owner.HubOf(a.engine)}
	reply := session.Call(a.t.Context(), toolkit.Call{Tool: tools.Find(tool), Arguments: fmt.Appendf(nil, arguments, args...), Caller: a.who})
	must(a.t, reply.Err)
	return gjson.Parse(reply.Text)
}

// says captures prompts, a minute apart. The first message of the chat "a" has the id "a/0".
func (a *talker) says(chatID string, at moment.Time, prompts ...string) (change int64) {
	a.t.Helper()
	talk := chat.Transcript{ID: chatID, Client: "agent", Folder: a.who.ProjectFolder}
	for i, text := range prompts {
		id := fmt.Sprintf("%s/%d", chatID, a.sent[chatID])
		a.sent[chatID]++
		talk.Messages = append(talk.Messages, chat.Message{ID: id, Role: graph.RoleUser, Text: text, At: at.Add(time.Duration(i) * time.Minute)})
	}
	result, err := engine.Capture.Run(a.t.Context(), a.engine, a.who, engine.CaptureRequest{Chats: []chat.Transcript{talk}})
	must(a.t, err)
	return result.Change
}

func (a *talker) wantOffered(chats string) gjson.Result {
	a.t.Helper()
	page := a.ok("dreaming", `{"kind":"undistilled"}`)
	want(a.t, page, "findings.#.node_ids.0", chats)
	return page
}

func TestCapturesStayOutOfTheWayOfUndoAndHistory(t *testing.T) {
	a := newTalker(t)
	a.enter("shop")
	stored := a.ok("remember", `{"id":"port","text":"The port is 8080"}`).Get("change").Int()
	first := a.says("a", daysAgo(1), remark)
	second := a.says("a", daysAgo(0), "And the blog too.")
	a.ok("update_node", `{"id":"shop","labels":"web","if_unchanged_since":%d}`, stored)
	a.says("b", daysAgo(0), "Is it raining?")
	want(t, a.ok("history", `{"id":"shop","limit":2}`), "[changes.#.op,has_more,captures_left_out]", `[["update_node","remember"],false,true]`)
	want(t, a.ok("history", `{"id":"port"}`), "[count,captures_left_out]", `[1]`)
	want(t, a.ok("history", `{"captures":true}`), "count", "5")
	want(t, a.ok("history", `{"id":"chat:a"}`), "changes.#.summary", `["added 1 message","added 1 chat, added 1 message"]`)

	want(t, a.ok("undo", `{}`), "op", `"update_node"`)
	want(t, a.ok("undo", `{}`), "[undone,summary]", fmt.Sprintf(`[%d,"deleted 1 fact"]`, stored))
	want(t, a.ok("list_edges", `{"type":"_held_in"}`), "edges.#.target_id", `["shop","shop"]`)
	want(t, a.ok("undo", `{"change":%d}`, first), "summary", `"deleted 1 message"`)
	want(t, a.ok("undo", `{"change":%d}`, second), "summary", `"deleted 1 message"`)

	// A capture gives this project its path, and then makes the deleted one anew.
	a.enter("blog")
	a.ok("add_node", `{"id":"blog","type":"project","properties":{"name":"blog"}}`)
	a.says("c", daysAgo(0), "What is new on the blog?")
	a.ok("delete_node", `{"id":"blog"}`)
	a.says("d", daysAgo(0), "Where has the blog gone?")
	want(t, a.ok("undo", `{}`), "op", `"delete_node"`)
	want(t, a.ok("undo", `{}`), "op", `"add_node"`)
	want(t, a.ok("get_node", `{"ids":["blog","chat:c","chat:d"]}`), "missing", `["blog"]`)
	want(t, a.ok("list_edges", `{"type":"_held_in"}`), "edges.#.target_id", `["shop","shop"]`)
}

func TestChatsAreOfferedUntilTheyAreDistilled(t *testing.T) {
	a := newTalker(t)
	a.enter("blog")
	a.says("new", daysAgo(1), remark+" New.")
	a.says("old", daysAgo(400), remark+" Old.")
	a.says("trivial", daysAgo(2), "thanks")
	a.says("going-on", daysAgo(0), remark+" Now.")
	a.enter("shop")
	a.says("here", daysAgo(9), remark)
	page := a.wantOffered(`["chat:here","chat:new","chat:old"]`)
	harness.Holds(t, page.Get("findings.0.reason").Str, `in "shop" of `+daysAgo(9).Std().Format(time.DateOnly))
	harness.Holds(t, page.Get("findings.0.reason").Str, remark)
	harness.Holds(t, page.Get("instructions").Str, "source")
	harness.Holds(t, a.ok(page.Get("findings.0.fix.tool").Str, "%s", page.Get("findings.0.fix.args").Raw).Raw, "staging cluster.")

	a.ok("remember", `{"text":"Deploys go through staging","source":"here/0"}`)
	a.ok("remember", `{"text":"The blog has a staging cluster","source":"chat:old"}`)
	a.ok("dismiss", `{"id":%s}`, page.Get("findings.1.id").Raw)
	a.wantOffered(`[]`)
	a.says("here", daysAgo(8), "One more thing: the staging cluster is in Frankfurt.")
	a.wantOffered(`[]`)
	a.says("here", daysAgo(7), "Why?", "How?", "Where?", "When?")
	a.says("new", daysAgo(1).Add(time.Hour), strings.Repeat("More. ", 200))
	page = a.wantOffered(`["chat:here","chat:new"]`)
	harness.Holds(t, page.Get("findings.0.reason").Str, `began: "One more thing`)
	rest := a.ok("get_node", "%s", page.Get("findings.0.fix.args").Raw).Get("messages")
	harness.Holds(t, rest.Get("0").Raw, "Frankfurt")
}

func TestAShortStatementIsOfferedAndAShortQuestionIsNot(t *testing.T) {
	a := newTalker(t)
	a.says("sum", daysAgo(1), "What is 17 times 23, roughly?")
	a.says("port", daysAgo(1), "hi", "I changed staging to 9090")
	harness.Holds(t, a.wantOffered(`["chat:port"]`).Get("findings.0.reason").Str, `began: "I changed`)
}

func TestAFactFromAChatHasItsDateAndProject(t *testing.T) {
	a := newTalker(t)
	a.enter("blog")
	said := daysAgo(400).Seconds()
	a.says("old", said, "The database is MySQL, and we host on Heroku.")
	a.says("later", daysAgo(200), "We cache with Redis now, and not with Memcached.")
	a.ok("remember", `{"id":"db","text":"The database is PostgreSQL","key":"database"}`)
	a.ok("remember", `{"id":"rent","text":"The team switched the linter to Biome"}`)
	a.enter("shop")

	reply := a.ok("remember", `{"id":"db0","text":"The database is MySQL","key":"database","source":"old/0"}`)
	want(t, reply, "[node.valid_from,node.status,node.about,superseded]", fmt.Sprintf(`[%q,"obsolete",["blog"]]`, said))
	want(t, a.ok("get_node", `{"id":"db"}`), "node.status", `"active"`)
	want(t, a.ok("get_node", `{"ids":["shop"]}`), "missing", `["shop"]`)
	want(t, a.ok("remember", `{"text":"The database is MySQL","key":"database","source":"old/0"}`), "[node.id,existing]", `["db0",true]`)

	// The order of distilling does not matter.
	a.ok("remember", `{"id":"redis","text":"The cache is Redis","key":"cache","source":"chat:later"}`)
	want(t, a.ok("remember", `{"text":"The cache is Memcached","key":"cache","source":"old/0"}`), "node.status", `"superseded"`)
	a.ok("remember", `{"id":"first","text":"The queue is Kafka","key":"queue","source":"old/0"}`)
	want(t, a.ok("remember", `{"text":"The queue is NATS","key":"queue","source":"later/0"}`), "[node.status,superseded]", `["active",["first"]]`)

	// Events with a key are no exception, on either side.
	a.ok("remember", `{"id":"home","text":"I live in Oslo","key":"home","about":["me"]}`)
	a.ok("remember", `{"text":"I moved to York","key":"home","about":["me"],"kind":"event","source":"old/0"}`)
	a.ok("remember", `{"id":"visit","text":"Dentist","key":"dentist","about":["me"],"kind":"event","valid_from":%q}`, daysAgo(-30))
	a.ok("remember", `{"text":"Dentist, as first planned","key":"dentist","about":["me"],"kind":"event","valid_from":%q,"source":"old/0"}`, daysAgo(-60))
	a.ok("remember", `{"text":"No visit is planned","key":"dentist","about":["me"],"kind":"fact","source":"old/0"}`)
	want(t, a.ok("get_node", `{"ids":["home","visit"]}`), "nodes.#.status", `["active","active"]`)

	// With no key, it is the fact from the chat that is out of date.
	want(t, a.ok("remember", `{"id":"rent0","text":"The team switched the linter to ESLint","source":"old/0"}`), "[node.id,related]", `["rent0"]`)
	want(t, a.ok("dreaming", `{"kind":"outdated"}`), "findings.#.node_ids", `[["rent0","rent"]]`)
}

func TestManyChatsChangeNoOtherReply(t *testing.T) {
	a := newTalker(t)
	a.enter("shop")
	a.ok("remember", `{"id":"car","text":"The van is a Skoda","source":"a call"}`)
	a.ok("add_node", `{"id":"ana","type":"person","properties":{"name":"Ana"}}`)
	a.ok("add_node", `{"id":"bo","type":"person","properties":{"name":"Bo"}}`)
	a.ok("add_edge", `{"type":"works_on","source_id":"ana","target_id":"shop"}`)
	reads := [][3]string{
		{"overview", `{}`, "[nodes,edges,communities,unlinked]"},
		{"traverse", `{"id":"ana","depth":4}`, "@this"},
		{"related", `{"id":"shop"}`, "@this"},
		{"timeline", `{"id":"shop"}`, "@this"},
		{"list_edges", `{}`, "edges"},
		{"get_node", `{"id":"shop","include":["edges"]}`, "edges"},
		{"query", `{"nodes":{"p":{"id":"shop"},"x":{}},"edges":[{"from":"x","to":"p"}]}`, "@this"},
		{"dreaming", `{}`, "[total,nodes]"},
		{"dreaming", `{"focus":"issues"}`, `findings.#(kind!="undistilled")#`},
		{"checkup", `{}`, "[nodes,edges,facts]"},
		{"read_graph", `{}`, "@this"},
		{"history", `{}`, "changes"},
	}
	var before []string
	for _, read := range reads {
		before = append(before, a.ok(read[0], "%s", read[1]).Get(read[2]).Raw)
	}
	for i := range 60 {
		a.says(fmt.Sprint("talk", i), daysAgo(i+1), fmt.Sprint("Ana sold the Skoda van and bought a Kia, for trip ", i), "Bo")
	}
	for i, read := range reads {
		if after := a.ok(read[0], "%s", read[1]).Get(read[2]).Raw; after != before[i] || after == "" {
			t.Errorf("%s gave %s, and now gives %s", read[0], before[i], after)
		}
	}
	want(t, a.ok("dreaming", `{"focus":"issues"}`), "[total,undistilled_chats]", "[4,60]")
	want(t, a.ok("dreaming", `{"kind":"undistilled","offset":59}`), "[total,findings.0.node_ids]", `[60,["chat:talk59"]]`)
	want(t, a.ok("upkeep", `{"action":"run"}`), "round.mended", "0")
	want(t, a.ok("remember", `{"text":"Sold the Skoda van and bought a Kia"}`), "related.#.id", `["car"]`)

	// What is written later shows, and chats are there for whoever names them.
	a.ok("add_edge", `{"type":"works_on","source_id":"bo","target_id":"shop"}`)
	want(t, a.ok("find_path", `{"from":"ana","to":"bo"}`), "nodes.#.id", `["ana","shop","bo"]`)
	want(t, a.ok("find_path", `{"from":"talk0/0","to":"bo"}`), "nodes.#.id", `["talk0/0","chat:talk0","shop","bo"]`)
	want(t, a.ok("query", `{"nodes":{"c":{"type":"_chat"}},"count":"only"}`), "total", "60")
	want(t, a.ok("traverse", `{"id":"shop","node_types":["_chat"],"limit":3}`), "nodes.#.type", `["project","_chat","_chat"]`)
}

func TestADismissedChatCanBeTakenBack(t *testing.T) {
	a := newTalker(t)
	a.says("a", daysAgo(1), remark)
	a.says("b", daysAgo(2), remark+" Again.")
	wantListed := func(dismissed bool, chats ...string) {
		t.Helper()
		result, err := engine.Review.Run(t.Context(), a.engine, a.who, engine.ReviewRequest{Dismissed: dismissed, Limit: 10})
		must(t, err)
		if got := lists.Map(result.Reply.Questions, func(q engine.Question) string { return q.Cards[0].ID }); !slices.Equal(got, chats) {
			t.Errorf("dismissed %v: got %v, want %v", dismissed, got, chats)
		}
	}
	id := a.wantOffered(`["chat:a","chat:b"]`).Get("findings.0.id").Str
	a.ok("dismiss", `{"id":%q}`, id)
	wantListed(false, "chat:b")
	wantListed(true, "chat:a")
	_, err := engine.Reopen.Run(t.Context(), a.engine, a.who, engine.IDRequest{ID: id})
	must(t, err)
	wantListed(true)
	a.wantOffered(`["chat:a","chat:b"]`)
}
