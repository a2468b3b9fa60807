//go:build unix

package page_test

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"loregraph/test/internal/harness"
)

// aWeekOfWork fills a memory with a little of everything, and serves it with both tokens.
func aWeekOfWork(t *testing.T, memory string) (p *tab, agent *harness.Client) {
	u, files := harness.NewUser(t), t.TempDir()
	agent = u.Start(memory)
	agent.OK("batch", `{"ops":[
		{"tool":"add_node","args":{"id":"kiln","type":"project","properties":{"name":"Kiln"}}},
		{"tool":"remember","args":{"id":"port","text":"Kiln lisens on port 81","about":["kiln"],"source":"the runbook","valid_from":"2024-03-01"}},
		{"tool":"remember","args":{"text":"Order the glaze","kind":"task"}},
		{"tool":"remember","args":{"id":"monday","text":"Firings are on Mondays","about":["kiln"]}},
		{"tool":"remember","args":{"text":"Firings are on Fridays","about":["kiln"],"contradicts":["monday"]}}]}`)
	u.Write(filepath.Join(files, "notes", "Glazes.md"), "# Glazes\n\nCeladon needs a *reducing* fire. See [[Clay]].\n")
	u.Write(filepath.Join(files, "notes", "Clay.md"), "Stoneware shrinks by a tenth.\n")
	u.Run("import", filepath.Join(files, "notes"), "-m", memory)
	chat := u.Write(filepath.Join(files, "chat.jsonl"), `{"chat":"one","role":"user","text":"Why did the bowl crack?","at":"2024-05-01T10:00:00Z"}
{"chat":"one","role":"assistant","text":"It cooled too fast.","at":"2024-05-01T10:01:00Z"}`)
	u.Run("import", chat, "--format", "chat", "-m", memory)

	u.Env = []string{"LOREGRAPH_TOKEN=" + writeToken, "LOREGRAPH_READ_TOKEN=" + readToken}
	return open(t, start(u, "serve", memory, "--listen", "127.0.0.1:0")), agent
}

// readEverything goes through every view, and runs check on each.
func (p *tab) readEverything(check func()) {
	p.t.Helper()
	arrive := func(texts ...string) {
		p.t.Helper()
		p.sees("main", texts...)
		p.lacks("body", harness.Password)
		p.inPlainWords()
		check()
	}
	arrive("Order the glaze", "The briefing")
	for _, view := range [][2]string{
		{"Facts", "Kiln lisens"}, {"Things", "1 thing"}, {"Activity", "2 notes"}, {"Review", "Firings are on Fridays"},
		{"Graph", "Kiln"}, {"Schema", "Project"}, {"Settings", "Backups"}, {"Chats", "2 messages"},
	} {
		p.click("nav a", view[0])
		p.until(`document.title.startsWith(%s)`, view[0])
		arrive(view[1])
	}
	p.click("main a", "Why did the bowl crack?")
	arrive("It cooled too fast.")

	p.enter("#search", "celadon"+kb.Enter)
	p.sees("mark", "Celadon")
	p.until(`document.activeElement.localName === 'main'`)
	p.click("main a", "Glazes")
	p.sees("em", "reducing")
	p.click("main p a", "Clay")
	arrive("Stoneware shrinks")
}

func TestTheMainFlowsOnPostgres(t *testing.T) {
	p, agent := aWeekOfWork(t, harness.StartPostgres(t).URL("work"))
	p.signIn(writeToken)
	p.readEverything(func() {})

	const port = `{"id":"port"}`
	p.click("nav a", "Facts")
	p.click("main button", "Correct: Kiln lisens")
	p.enter("dialog textarea", "Kiln listens on port 81")
	p.submit()
	p.stored(agent, "get_node", port, "node.[properties.text,properties.source,valid_from]", `["Kiln listens on port 81","the runbook","2024-03-01T00:00:00Z"]`)
	p.press("z", chromedp.ModifierCtrl)
	p.sees(".toast", "Undone: Corrected")
	p.stored(agent, "get_node", port, "node.properties.text", `"Kiln lisens on port 81"`)
}

func TestTheReadTokenSeesAllAndIsOfferedNoChange(t *testing.T) {
	p, agent := aWeekOfWork(t, "work")
	p.signIn(readToken)
	p.sees("header", "Read-only")
	p.readEverything(func() {
		for _, action := range []string{"New ", "Correct", "Done", "Edit", "Actions for", "Undo", "Dismiss", "true", "Erase", "Apply", "Back up"} {
			p.lacks("main button", action)
		}
		p.lacks("body", ".duckdb")
	})

	p.expectRefusals("/remember")
	p.until(`(fetch('api/v1/page/remember', {method: 'POST', body: '{"retract":"port"}'}).then(reply => { window.refusal = reply.status }), true)`)
	p.until(`window.refusal === 403`)
	want(t, agent.OK("get_node", `{"id":"port"}`), "node.status", `"active"`)
}
