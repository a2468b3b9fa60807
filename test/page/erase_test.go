package page_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"loregraph/test/internal/harness"
)

// pickFromMenu runs a command of the item whose page is on show.
func (p *tab) pickFromMenu(name, command string) {
	p.t.Helper()
	p.click("main button", "Actions for "+name)
	p.click(".menu button", command)
}

func (p *tab) agreeToErase() {
	p.t.Helper()
	p.click("dialog label", "can’t be undone")
	p.click("dialog footer .primary", "Erase for good")
}

func TestMergeAndDeleteDoWhatTheyShow(t *testing.T) {
	u := harness.NewUser(t)
	p := open(t, serve(u))
	p.expectRefusals("/confirm", "/preview")
	agent := u.Start("work")
	agent.OK("apply_schema", `{"yaml":"nodes: {person: {description: Someone}, place: {description: A town}}\nedges: {lives_in: {description: Home, single: true}, knows: {description: Has met}}"}`)
	agent.OK("batch", `{"ops":[
		{"tool":"add_node","args":{"id":"ana","type":"person","properties":{"name":"Ana Silva","role":"lead"}}},
		{"tool":"add_node","args":{"id":"typo","type":"person","properties":{"name":"Ana Sliva","role":"<b>chef</b>","badge":12345678901234567890}}},
		{"tool":"add_node","args":{"id":"oslo","type":"place","properties":{"name":"Oslo"}}},
		{"tool":"add_node","args":{"id":"rome","type":"place","properties":{"name":"Rome"}}},
		{"tool":"add_edge","args":{"type":"lives_in","source_id":"ana","target_id":"oslo","valid_from":"2020-01-01"}},
		{"tool":"add_edge","args":{"type":"lives_in","source_id":"typo","target_id":"rome","valid_from":"2022-01-01"}},
		{"tool":"add_edge","args":{"type":"knows","source_id":"ana","target_id":"typo"}},
		{"tool":"remember","args":{"text":"Has a cat","about":["ana"]}},
		{"tool":"remember","args":{"text":"Drinks tea","about":["ana"],"key":"drink","valid_from":"2020-01-01"}},
		{"tool":"remember","args":{"text":"Drinks milk","about":["typo"],"key":"drink","valid_from":"2023-01-01"}}]}`)

	p.visit("typo", "Ana Sliva")
	p.pickFromMenu("Ana Sliva", "Merge")
	p.enter("dialog input", "Silva"+kb.Enter)
	p.click("dialog fieldset:last-of-type label", "<b>chef</b>")
	p.sees(".effects[aria-busy=false] .loss", "Drinks tea", "Ana Silva lives in Oslo", "into “Ana Silva”")
	p.sees(".effects", "Ana Silva knows Ana Sliva", "lead gives way to <b>chef</b>", "12345678901234567890")
	p.accessible()
	p.inPlainWords()

	// The busier one was offered as the one that stays. That must hold when the other becomes busier.
	agent.OK("remember", `{"text":"Runs on Sundays","about":["typo"]}`)
	agent.OK("remember", `{"text":"Swims on Mondays","about":["typo"]}`)
	p.click("dialog footer .primary:enabled", "Merge")
	p.sees("dialog", "Nothing was done", "Runs on Sundays", "“Ana Sliva” gained 2 facts.")
	want(t, agent.OK("get_node", `{"id":"typo"}`), "node.id", `"typo"`)
	p.submit()
	p.sees("h1", "Ana Silva")
	want(t, agent.OK("get_node", `{"id":"typo"}`), "node.properties.[name,role,badge,_merged_values.role]", `["Ana Silva","<b>chef</b>",12345678901234567890,["lead"]]`)

	var many []string
	for i := range 70 {
		many = append(many, fmt.Sprintf(`{"tool":"remember","args":{"text":"Visit number %d.","about":["oslo"]}}`, i))
	}
	agent.OK("batch", `{"ops":[%s]}`, strings.Join(many, ","))
	p.visit("oslo", "Oslo")
	p.pickFromMenu("Oslo", "Delete")
	p.sees("dialog", "Ana Silva lives in Oslo", "The history keeps what is deleted")
	p.click("dialog summary", "70 facts are left behind")
	p.click("dialog button", "Show more")
	p.until(`document.querySelectorAll('dialog .long li').length === 70`)
	p.accessible()
	p.submit()
	agent.Fails("not_found", "add_node", "get_node", `{"id":"oslo"}`)
	p.click(".toast button", "Undo")
	p.sees("h1", "Oslo")

	// An agent is quicker, and the refusal names no tool.
	p.pickFromMenu("Oslo", "Delete")
	p.sees("dialog", "1 thing is deleted")
	agent.OK("merge_nodes", `{"keep":"rome","merge":["oslo"]}`)
	p.click("dialog footer .primary", "Delete")
	p.sees("dialog", "it has been merged into “Rome”")
	p.inPlainWords()

	// With no token, any program could pass for the page.
	p.click("dialog button", "Erase for good")
	p.sees("dialog", "not offered here", "loregraph ui work")
	p.expectRefusals("/purge")
	p.until(`(fetch('api/v1/page/purge', {method: 'POST', headers: {'Content-Type': 'application/json'}, body: '{"id":"rome"}'}).then(r => { window.refusal = r.status }), true)`)
	p.until(`window.refusal === 403`)
}

func TestErasingLeavesNothing(t *testing.T) {
	t.Run("a second memory that another process owns", func(t *testing.T) {
		u := harness.NewUser(t)
		agent := u.Start("side")
		agent.OK("remember", `{"text":"The agent has the memory open."}`)
		u.Env = []string{"LOREGRAPH_TOKEN=" + writeToken}
		address := start(u, "serve", "work", "--memories", "side", "--listen", "127.0.0.1:0")
		state := filepath.Join(u.Home, ".hooks", "memories", "side")
		u.Write(filepath.Join(state, "address.json"), harness.Quote(u.File("side")))
		u.Write(filepath.Join(state, "waiting", "1.json"), `{"chat":{"id":"late","client":"codex","messages":[{"role":"user","text":"It is tulip42, remember","at":"2025-01-01T10:00:00Z"}]}}`)

		eraseASecret(open(t, address+"/#home?memory=side"), agent, "memory=side&", "1 message loses the text")
		must(t, filepath.WalkDir(u.Home, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			if data, _ := os.ReadFile(path); strings.Contains(string(data), "tulip42") { // a file that has gone meanwhile holds nothing
				t.Errorf("%s still holds the secret", path)
			}
			return nil
		}))
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		memory := harness.StartPostgres(t).URL("work")
		u := harness.NewUser(t)
		agent := u.Start(memory)
		u.Env = []string{"LOREGRAPH_TOKEN=" + writeToken}
		eraseASecret(open(t, start(u, "serve", memory, "--listen", "127.0.0.1:0")), agent, "", "The database server’s own logs")
	})
}

// eraseASecret erases a deleted fact, and then the secret wherever else it stands. lasting goes into each address.
func eraseASecret(p *tab, agent *harness.Client, lasting, alsoShown string) {
	p.expectRefusals("/session", "/purge")
	agent.OK("add_node", `{"id":"router","type":"device","properties":{"name":"Router tulip42"}}`)
	agent.OK("remember", `{"id":"wifi-tulip42","text":"The Wi-Fi password is tulip42"}`)
	agent.OK("update_node", `{"id":"router","properties":{"name":"Router"}}`)
	p.signIn(writeToken)
	p.sees("nav", "Home")
	holdsNoSecret := func() {
		p.t.Helper()
		all := evaluate[string](p, `JSON.stringify([document.documentElement.outerHTML, location.href, history.state, {...localStorage}, {...sessionStorage},
			[...document.querySelectorAll('input, textarea')].map(box => box.value)])`)
		if all == "" || strings.Contains(all, "tulip42") {
			p.t.Errorf("the page still holds the secret:\n%.3000s", all)
		}
	}

	p.goTo("item/wifi-tulip42?" + lasting)
	p.pickFromMenu("The Wi-Fi", "Delete")
	p.sees("dialog", "1 fact is deleted")
	p.submit()
	p.sees(".toast", "tulip42")
	p.click("main button", "Erase for good")
	p.sees("dialog", "The Wi-Fi password is tulip42 · only in the history", "2 changes in the history")
	p.until(`document.querySelector('dialog footer .primary').disabled`)
	p.accessible()
	p.agreeToErase()
	p.sees("dialog h2", "Erased for good")
	holdsNoSecret()
	p.click("dialog button", "Close")

	agent.OK("remember", `{"id":"guest","text":"Guests get tulip42 too"}`)
	p.goTo("search?" + lasting + "q=tulip42")
	p.until(`(localStorage.setItem('loregraph:draft:work:new', '{"at": ' + Date.now() + ', "value": "tulip42"}'), true)`)
	p.pickFromMenu("Guests get", "Erase for good")
	p.click("dialog button", "Erase a text everywhere")
	p.enter("dialog textarea", "nowhere at all")
	p.click("dialog footer .primary", "Find it")
	p.sees("dialog", "The memory does not hold it", "drafts in this browser are dropped")
	p.click("dialog button", "Change the text")
	p.enter("dialog textarea", "tulip42")
	p.click("dialog footer .primary", "Find it")
	p.sees("dialog", "Guests get [secret removed] too", "Router [secret removed] · only in the history", alsoShown)
	agent.OK("remember", `{"text":"The printer knows tulip42"}`)
	p.agreeToErase()
	p.sees("dialog", "Nothing was done", "The printer knows [secret removed]")
	p.agreeToErase()
	p.sees("dialog h2", "Erased for good")
	holdsNoSecret()
	want(p.t, agent.OK("get_node", `{"id":"guest"}`), "node.properties.text", `"Guests get [secret removed] too"`)
	p.click("dialog button", "Close")

	p.goTo("activity?" + lasting)
	p.sees("main", "Guests get [secret removed]")
	holdsNoSecret()
	p.goTo("item/guest?" + lasting)
	p.sees("h1", "Guests get")
	agent.OK("update_node", `{"id":"guest","properties":{"text":"Guests get their own network"}}`)
	p.sees("h1", "their own network")
}
