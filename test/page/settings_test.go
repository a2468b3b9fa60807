package page_test

import (
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"loregraph/test/internal/harness"
)

func TestSettingsShowClientsAndOverwriteNothing(t *testing.T) {
	u := harness.NewUser(t)
	folder := filepath.Dir(u.Write("atlas/README", ""))
	agent := harness.Connect(t, u.Command("work", "--tools", "all", "--project", folder), harness.Options{Name: "claude-code"})
	agent.OK("add_node", `{"type":"project","properties":{"name":"Atlas","path":%q}}`, folder)
	passing := harness.Connect(t, u.Command("work", "--read-only"), harness.Options{Name: "<b>visitor</b>"})
	p := open(t, serveWithTokens(u)+"/#settings")
	p.expectRefusals("/session", "/change_decay")
	p.signIn("wrong")
	p.sees(".problem", "That token is wrong")
	p.accessible()
	p.signIn(writeToken)
	p.sees("p.memory", "work")
	p.sees("main", "Claude Code", "Working on Atlas", "<b>visitor</b> Only reads", "words alone", "loregraph embed setup -m work", "work.duckdb")
	p.sees(".figures a", "1\nthing")
	must(t, passing.Cmd.Process.Kill())
	p.lacks("main", "visitor")

	p.click("button", "Back up now")
	p.sees("main", "You asked for it", "loregraph restore FILE -m work")
	p.click("button", "Turn on")
	p.stored(agent, "upkeep", `{}`, "state", `"running"`)
	p.click("summary", "About this server")
	p.inPlainWords()
	p.accessible()

	// A rate that was not touched stays as the agent left it, and one that was is shown before it is replaced.
	const rates = "decay.rates.[event,task]"
	p.click("button", "Set decay")
	p.enter("dialog [name=event]", "0.25")
	agent.OK("upkeep", `{"rates":{"event":0.5,"task":0.75}}`)
	p.click("dialog .primary", "Save")
	p.sees("dialog", "Changed elsewhere to 0.5")
	want(t, agent.OK("upkeep", `{}`), rates, "[0.5,0.75]")
	p.accessible()
	agent.OK("upkeep", `{"rates":{"task":0.9}}`)
	p.submit()
	want(t, agent.OK("upkeep", `{}`), rates, "[0.25,0.9]")

	p.expectRefusals("") // a load may be under way
	p.click("main button", "Sign out")
	p.click("dialog .primary", "Sign out")
	p.signIn(readToken)
	p.sees("main", "Working on Atlas", "You asked for it", "Cold after 9 days")
	p.until(`[...document.querySelectorAll('main button')].map(button => button.innerText).join() === 'Sign out'`)
	p.until(`!document.body.textContent.includes(%s)`, u.Dir)
}

func TestARestartCostsNeitherTheSignInNorADraft(t *testing.T) {
	if usual, err := net.Listen("tcp", "127.0.0.1:3030"); err == nil { // other tests may want it during the restart
		defer usual.Close()
	}
	u := harness.NewUser(t)
	u.Run("create", "work")
	u.Run("create", "diary")
	first := u.Listen("ui", "work", "--no-open")
	link := strings.TrimSpace(first.Printed)
	p := open(t, link+"#settings")
	p.expectOutage()
	p.click("button.memory", "work")
	p.press(kb.Enter)
	p.sees("main h2", "diary")
	p.click("button", "Set decay")
	p.enter("dialog [name=event]", "0.25")

	first.Kill()
	p.sees(".banner", "does not answer")
	u.Listen("ui", "work", "--no-open")
	p.loses(".banner", "does not answer")
	p.submit()
	for memory, rate := range map[string]string{"diary": "0.25", "work": "0.05"} {
		want(t, u.Run("call", "upkeep", "-m", memory).JSON(), "decay.rates.event", rate)
	}

	p.goTo("settings?memory=dairy")
	p.sees("main", "no memory named dairy")
	p.accessible()
	p.click("main a", "work")
	p.sees("main h2", "work")
	p.expectRefusals("")
	p.click("main button", "Sign out")
	p.click("dialog .primary", "Sign out")
	p.sees("h1", "You need a new link")
	p.do(chromedp.Navigate(link))
	p.sees("main", "used already", "loregraph ui")
	p.lacks("main", "oken")
}

func TestATabKeepsToItsMemoryWhenAnotherTakesThePort(t *testing.T) {
	u := harness.NewUser(t)
	first := u.Listen("serve", "work", "--no-token", "--listen", "127.0.0.1:0")
	address := first.Printed[strings.Index(first.Printed, "127.") : len(first.Printed)-1]
	p := open(t, "http://"+address+"/#settings")
	p.expectOutage()
	p.expectRefusals("")
	p.sees("main h2", "work")
	p.goTo("facts")
	p.click("button", "New fact")
	p.enter("dialog textarea", "Meant for the first")
	p.until(`(localStorage.setItem('loregraph:draft:damaged', '{'), true)`)
	first.Kill()
	namesake := u.Listen("serve", "./work.duckdb", "--no-token", "--listen", address)
	p.sees(".toast", "another memory of the same name")
	p.until(`document.querySelector('dialog textarea').value === ''`)
	p.click("dialog button", "Cancel")
	p.loses("dialog", "")
	namesake.Kill()
	u.Listen("serve", "diary", "--no-token", "--listen", address)
	p.sees("main", "no memory named work")
}

func TestAnAgentOpensThePageAtAnItem(t *testing.T) {
	u := harness.NewUser(t)
	opened := u.StandInBrowser("")
	agent := u.Start()
	agent.OK("add_node", `{"id":"people/ana ruiz?","type":"person","properties":{"name":"Ana Ruiz"},"memory":"family"}`)
	agent.OK("open_page", `{"id":"people/ana ruiz?","memory":"family"}`)
	harness.Eventually(t, "the browser has a link", func() bool { return len(opened()) == 1 })
	p := open(t, opened()[0])
	p.sees("h1", "Ana Ruiz")
	p.sees("button.memory", "family")

	// A browser has six connections to a server, and each tab in view holds one.
	for range 6 {
		p.until(`(Object.defineProperty(document, 'hidden', {value: true}), document.dispatchEvent(new Event('visibilitychange')))`)
		p = open(t, p.origin+"/#settings")
		p.sees("main", "Connected now")
	}
}
