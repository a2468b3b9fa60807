package page_test

import (
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"loregraph/test/internal/harness"
)

func TestDreamingSchemaAndOperator(t *testing.T) {
	p, agent := openSeeded(t)
	agent.OK("add_node", `{"id":"ana2","type":"person","properties":{"name":"Ruiz, Ana"}}`)
	p.click("nav a", "Dreaming")
	p.sees("#dreaming article:first-child", "look like the same thing")
	p.click("#dreaming button", "Accept")
	p.stored(agent, "get_node", `{"id":"ana2"}`, "node.id", `"ana"`)
	p.lacks("#dreaming", "look like the same thing")
	p.click("#dreaming button", "Dismiss")
	p.stored(agent, "checkup", `{}`, "dismissed", "1")

	p.click("nav a", "Schema")
	p.expectRefusals("/apply_schema")
	p.enter("#schema textarea", "nodes: [")
	p.click("#schema button", "Preview")
	p.sees("#schema .problem", "line")
	p.enter("#schema textarea", "migrations: [rename_node: {from: person, to: human}]")
	p.click("#schema button", "Preview")
	p.sees("#schema", "person → human", "2 stored rows would be rewritten")
	want(t, agent.OK("get_node", ana), "node.type", `"person"`)
	p.click("#schema button", "Apply")
	p.sees("#schema pre", "human:")
	want(t, agent.OK("get_node", ana), "node.type", `"human"`)

	p.click("nav a", "Operator")
	p.sees("#operator", "/api/v1", "apply_schema", "words alone", "work.duckdb", "loregraph restore FILE -m work")
	p.click("#operator button", "Back up now")
	p.sees("#operator td", "before-edits")
	p.click("#operator button", "Start")
	p.sees("#operator dd", "running")
	p.click("#operator button", "Set decay")
	p.enter("dialog [name=event]", "0.25")
	p.submit()
	want(t, agent.OK("upkeep", `{}`), "[state,decay.rates.event]", `["running",0.25]`)

	p.click("nav a", "Approvals")
	p.sees("#approvals", "can’t answer requests", "loregraph ui")
}

const deploy = `{"skill":"deploy"}`

func askApproval(agent *harness.Client, reason string) {
	agent.OK("set_world_state", `{"state":{"deploys":0}}`)
	agent.OK("register_skill", `{"name":"deploy","effect":[{"key":"deploys","op":"add","value":1}]}`)
	agent.OK("set_constraint", `{"kind":"gate","skill":"deploy","reason":%q}`, reason)
	agent.Fails("conflict", "", "apply_action", deploy)
}

func TestApprovals(t *testing.T) {
	u, agent := seeded(t)
	p := open(t, serveWithTokens(u))
	p.signIn(writeToken)
	p.click("nav a", "Approvals")
	p.sees("#approvals", "Nothing is waiting")
	askApproval(agent, "It costs money")
	p.sees("#waiting", "1")
	p.sees("#approvals", "It costs money")
	p.click("#approvals button", "Deny")
	p.sees("#approvals", "Nothing is waiting")
	agent.Fails("conflict", "", "apply_action", deploy)
	p.click("#approvals button", "Approve")
	p.sees(".toast", "Approved for one use")
	want(t, agent.OK("apply_action", deploy), "state.deploys", "1")
}

func TestOnlyASignedInWriterApproves(t *testing.T) {
	u, agent := seeded(t)
	askApproval(agent, "It costs money")
	tokenless, guarded := serve(u), serveWithTokens(u)
	for _, caller := range []struct {
		name, address, bearer, signIn string
		status                        int
	}{
		{"nobody", guarded, "", "", 401},
		{"a bare token", guarded, writeToken, "", 403},
		{"a reader's cookie", guarded, "", `{"token":"` + readToken + `"}`, 403},
		{"loopback", tokenless, "", "", 403},
		{"a cookie that proves nothing", tokenless, "", `{}`, 403},
		{"a writer's cookie", guarded, "", `{"token":"` + writeToken + `"}`, 200},
	} {
		agent.Fails("conflict", "", "apply_action", deploy)
		jar, err := cookiejar.New(nil)
		must(t, err)
		expect := func(status int, method, path, body string) {
			r, err := http.NewRequest(method, caller.address+"/api/v1/"+path, strings.NewReader(body))
			must(t, err)
			r.Header.Set("Authorization", "Bearer "+caller.bearer)
			response, err := (&http.Client{Jar: jar}).Do(r)
			must(t, err)
			must(t, response.Body.Close())
			if response.StatusCode != status {
				t.Errorf("%s: %s %s gave %d, want %d", caller.name, method, path, response.StatusCode, status)
			}
		}
		if caller.signIn != "" {
			expect(200, "POST", "session", caller.signIn)
		}
		expect(404, "POST", "tools/approve", `{"id":"deploy"}`)
		expect(caller.status, "GET", "approvals", "")
		expect(caller.status, "POST", "approvals", `{"id":"deploy"}`)
	}
	agent.OK("apply_action", deploy)
}

func TestReaderSeesNoEditing(t *testing.T) {
	u, _ := seeded(t)
	p := open(t, serveWithTokens(u))
	p.expectRefusals("/session")
	p.signIn("wrong")
	p.sees("#signin", "the token is wrong")
	p.signIn(readToken)
	p.sees("#read-only", "Read-only")
	p.draws(everyone)
	offers := func(labels string) {
		t.Helper()
		p.until(`[...document.querySelectorAll('main button, .menu span, dialog')].filter(e => e.checkVisibility()).map(e => e.innerText).join() === %s`, labels)
	}
	p.clickAt(p.node("ana"))
	p.sees("#panel h2", "Ana")
	p.press("en")
	p.clickAt(p.node("ana"), chromedp.ButtonRight)
	offers("Overview,Tidy,Fit,Now,×,Show ended,Show,Expand,Hide")
	for view, text := range map[string]string{"Dreaming": "score", "Schema": "Revision", "Approvals": "can’t answer", "Operator": "Cold below"} {
		p.click("nav a", view)
		p.sees("main", text)
		offers("")
	}
}
