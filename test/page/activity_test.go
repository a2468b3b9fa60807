package page_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"loregraph/test/internal/harness"
)

// inChange clicks a control in the first row whose sentence has the text.
func (p *tab) inChange(sentence, control string) {
	p.t.Helper()
	p.until(`(row => (document.querySelector('[data-chosen]')?.removeAttribute('data-chosen'), row.dataset.chosen = 'yes'))(`+showing+`.closest('.change'))`,
		".change > div > .sentence", sentence)
	p.click("[data-chosen] :is(a, button)", control)
}

func (p *tab) pressUndo() {
	p.t.Helper()
	p.press("z", chromedp.ModifierCtrl)
}

// announces ends an action as another view would. undo is JavaScript.
func (p *tab) announces(sentence, undo string) {
	p.t.Helper()
	p.until(`import(new URL('activity/undo.js', document.scripts[0].src)).then(module => module.announce(%s, `+undo+`))`, sentence)
	p.sees(".toast", sentence)
}

func TestADayCanBeReviewed(t *testing.T) {
	u := harness.NewUser(t)
	address := serve(u)
	claude := harness.Connect(t, u.Command("work"), harness.Options{Name: "claude-code"})
	codex := harness.Connect(t, u.Command("work"), harness.Options{Name: "codex-mcp-client"})
	claude.OK("remember", `{"id":"porto","text":"Lives in <b>Porto</b>","key":"home"}`)
	claude.OK("remember", `{"text":"Lives in Lyon","key":"home"}`)
	for i := range 58 {
		codex.OK("remember", `{"text":"Turn %d"}`, i)
	}
	var steps []string
	for i := range 25 {
		steps = append(steps, fmt.Sprintf(`{"tool":"add_node","args":{"type":"person","properties":{"name":"Guest %d","seat":1234567890123456789%d}}}`, i, i))
	}
	codex.OK("batch", `{"ops":[%s]}`, strings.Join(steps, ","))
	u.Pipe(`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"Which train goes to Lyon?"}`, "hook", "claude-code", "-m", "work", "--capture")

	p := open(t, address+"/#activity")
	p.sees(".meta", "61 changes", "1 saved chat turn")
	p.lacks(".change", "train")
	p.inChange("Codex added 25 things", "25 items")
	p.click(".small-pager button", "Next items")
	p.sees(".change-items li", "Guest 24", "123456789012345678924")
	p.accessible()
	p.inPlainWords()

	codex.OK("remember", `{"text":"Came meanwhile"}`)
	p.sees(".new-items", "1 new")
	p.sees(".change:first-child", "25 things")
	p.click(".pager a", "Next")
	p.sees(".change:first-child", "Turn 28")
	p.click(".pager a", "Next")
	p.sees(".change", "Claude Code remembered “Lives in <b>Porto</b>”")
	p.click(".new-items button", "1 new")
	p.sees(".change:first-child", "Came meanwhile")
	p.click(".meta a", "saved chat turn")
	p.sees(".change", "Which train goes to Lyon?")

	p.goTo("activity?until=2001-02-03")
	p.sees("h2", "No change matches")
	p.goTo("activity")
	p.choose(".filters select", "Claude Code")
	p.sees(".meta", "2 changes")
	p.until(`location.hash.includes('client=claude-code')`)
	p.inChange("“Lives in Lyon”, which replaced “Lives in <b>Porto</b>”", "just before this")
	p.sees(".banner", "what the memory held")
	p.sees(".item-history", "Porto")
	p.lacks("main", "Lyon")
	p.lacks("main button", "Undo")
}

func TestUndoAtARow(t *testing.T) {
	u := harness.NewUser(t)
	agent := u.Start("work")
	agent.OK("batch", `{"ops":[{"tool":"add_node","args":{"id":"ana","type":"person","properties":{"name":"Ana"}}},
		{"tool":"add_node","args":{"id":"bo","type":"person","properties":{"name":"Bo"}}}]}`)
	agent.OK("update_node", `{"id":"ana","properties":{"role":"cook"}}`)
	agent.OK("remember", `{"id":"code","text":"The door code is 4411"}`)
	agent.OK("delete_node", `{"id":"code"}`)

	p := open(t, start(u, "ui", "work", "--no-open"))
	p.sees("nav", "Home")
	p.goTo("activity")
	p.inChange("added 2 things", "Undo")
	p.sees("dialog", "Nothing was undone", "changed the role of Ana")
	p.accessible()
	p.click("dialog a", "Go to that change")
	p.sees("h1", "One change")
	p.inChange("changed the role", "Undo")
	p.sees(".toast", "Undone: test changed the role of Ana.")
	p.sees(".change", "Undone by you")
	p.pressUndo()
	p.sees(".toast", "Redone: test changed the role of Ana.")
	p.click(".toast button", "Undo")
	p.sees(".toast", "Undone: test changed the role of Ana.")

	p.goTo("activity")
	p.sees(".change", "You undid a change: test changed the role of Ana")
	p.inChange("added 2 things", "Undo")
	p.sees("dialog", "It will delete 2 things.")
	p.accessible()
	p.submit()
	p.stored(agent, "get_node", `{"id":"bo"}`, "error.code", `"not_found"`)
	p.click(".toast button", "Redo")
	p.stored(agent, "get_node", `{"id":"bo"}`, "node.id", `"bo"`)

	p.visit("bo", "Bo")
	p.click(".actions button", "Edit")
	p.enter(field("properties.name"), "Bob")
	p.submit()
	p.click(".toast button", "Undo")
	p.sees(".toast", "Undone: Renamed “Bo” to “Bob”.")

	p.goTo("activity")
	p.inChange("deleted “The door code", "Details")
	p.click(".change-items button", "Erase for good")
	p.agreeToErase()
	p.sees(".change", "You erased something for good", "later erased for good")
	p.lacks("main", "4411")

	// Erasing the new code need not bring back the old one.
	agent.OK("remember", `{"id":"old","text":"The gate code is 7741","key":"gate"}`)
	agent.OK("remember", `{"id":"new","text":"The gate code is 9902","key":"gate"}`)
	p.visit("new", "9902")
	p.pickFromMenu("The gate code is 9902", "Erase for good")
	p.sees("dialog", "agents will believe it again: “The gate code is 7741”")
	p.click("dialog label", "Retract what it replaced")
	p.agreeToErase()
	p.sees("dialog", "The gate code is 7741 · Ended")
}

func TestTheUndoKeyTakesBackOwnActionsOnly(t *testing.T) {
	u := harness.NewUser(t)
	p := open(t, serve(u))
	agent := u.Start("work")
	for _, name := range []string{"milk", "eggs", "rice"} {
		agent.OK("remember", `{"id":%q,"text":"Buy %[1]s","kind":"task"}`, name)
	}
	hasStatus := func(id, status string) {
		t.Helper()
		p.stored(agent, "get_node", `{"id":"`+id+`"}`, "node.status", status)
	}
	finish := func(name string) {
		p.visit(name, "Buy "+name)
		p.click(".actions button", "Done")
		p.sees(".toast", "Done: “Buy "+name)
	}
	p.sees("nav", "Home")
	p.pressUndo()
	p.sees(".toast", "nothing to undo")

	finish("milk")
	p.announces("Approved it.", "undefined")
	p.announces("Dismissed it.", "async () => { document.body.dataset.dismissal = 'undone'; }")
	finish("eggs")
	finish("rice")
	p.sees(".item-history", "You finished the task “Buy rice”")
	p.goTo("settings")
	p.click("button", "Back up now")
	p.sees(".toast", "Made a backup")
	agent.OK("remember", `{"id":"bread","text":"Bought bread"}`)

	// None of these may undo anything, as the count of changes shows below.
	p.enter("#search", "x")
	p.pressUndo()
	p.until(`(document.activeElement.blur(), true)`)
	p.goTo("item/rice?valid_at=2001-02-03")
	p.sees(".banner", "Editing is off")
	p.pressUndo()
	p.sees(".toast", "Go back to now in order to undo.")
	p.visit("rice", "Buy rice")
	p.press("?")
	p.sees("dialog", "Keyboard shortcuts")
	p.pressUndo()
	p.click("dialog button", "Close")

	p.pressUndo()
	p.sees(".toast", "Undone: Done: “Buy rice”.", "Redo")
	p.until(`dispatchEvent(new KeyboardEvent('keydown', {key: 'z', ctrlKey: true, repeat: true}))`)
	p.press("z", chromedp.ModifierCtrl, chromedp.ModifierShift)
	p.sees(".toast", "Redone: Done: “Buy rice”.")
	want(t, agent.OK("history", `{"limit":3}`), "changes.#.op", `["undo","undo","remember"]`)

	for _, undone := range []string{"Done: “Buy rice”.", "Done: “Buy eggs”.", "Dismissed it."} {
		p.press("z", chromedp.ModifierMeta)
		p.sees(".toast", "Undone: "+undone)
	}
	p.until(`document.body.dataset.dismissal === 'undone'`)
	for range 2 {
		p.click(".toast button", "Close this message")
		p.pressUndo()
		p.sees(".toast", "can’t be undone: Approved it.")
	}
	hasStatus("eggs", `"active"`)
	hasStatus("milk", `"obsolete"`)
	hasStatus("bread", `"active"`)

	// Another memory's backup has other changes under the same numbers.
	finish("eggs")
	other := u.Start("other")
	for i := range 20 {
		other.OK("remember", `{"text":"Other %d"}`, i)
	}
	backup := filepath.Join(t.TempDir(), "other.duckdb")
	u.Run("backup", backup, "-m", "other")
	u.Run("restore", backup, "-m", "work")
	p.pressUndo()
	p.sees("dialog", "no longer in the history")
	want(t, agent.OK("history", `{"limit":1}`), "changes.0.op", `"restore"`)
}

func TestTheUndoKeyStaysInItsMemory(t *testing.T) {
	u := harness.NewUser(t)
	work, other := u.Start("work"), u.Start("other")
	for _, agent := range []*harness.Client{work, other} {
		agent.OK("remember", `{"id":"milk","text":"Buy milk","kind":"task"}`)
	}
	other.OK("remember", `{"text":"Has the same number as the person's action"}`)
	p := open(t, start(u, "serve", "work", "--memories", "other", "--listen", "127.0.0.1:0", "--no-token"))
	p.goTo("item/milk")
	p.click(".actions button", "Done")
	p.sees(".toast", "Done")
	p.goTo("activity?memory=other")
	p.sees(".change", "same number")
	p.pressUndo()
	p.sees(".toast", "another memory")
	want(t, other.OK("history", `{}`), "count", `2`)
	p.goTo("activity")
	p.sees(".change", "You finished")
	p.pressUndo()
	p.stored(work, "get_node", `{"id":"milk"}`, "node.status", `"active"`)
}
