package page_test

import (
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"loregraph/test/internal/harness"
)

func reviewAgent(t *testing.T) (*harness.User, *harness.Client) {
	u := harness.NewUser(t)
	return u, u.Start("work", "--tools", "default,planning,maintenance")
}

func openReview(u *harness.User, token string) *tab {
	p := open(u.T, serveWithTokens(u))
	p.signIn(token)
	p.sees("nav", "Review")
	p.goTo("review")
	return p
}

// buttonIn finds a button of the card, or of its side, that holds a text.
func (p *tab) buttonIn(part, text, button string) point {
	p.t.Helper()
	p.until(`(document.querySelector('[data-aim]')?.removeAttribute('data-aim'), `+showing+`.dataset.aim = 'here')`, part, text)
	return p.element("[data-aim] button", button)
}

// reviewLayout is the place and size of every card.
func (p *tab) reviewLayout() string {
	return evaluate[string](p, `[...document.querySelectorAll('.decision')].map(e => e.offsetTop + '+' + e.offsetHeight).join()`)
}

func (p *tab) wantReviewLayout(layout string) {
	p.t.Helper()
	if now := p.reviewLayout(); now != layout || now == "" {
		p.t.Errorf("the cards were at %s, and are at %s", layout, now)
	}
}

func TestReviewGivesAChoiceAndHoldsStill(t *testing.T) {
	u, agent := reviewAgent(t)
	agent.OK("add_node", `{"id":"bo","type":"person","properties":{"name":"Bo Lind"}}`)
	for _, fact := range []string{
		`"id":"nuts","text":"Bo is allergic to <b>nuts</b>","source":"his doctor","valid_from":"2024-03-05"`,
		`"id":"no-nuts","text":"Bo eats anything","source":"a guess","contradicts":"nuts"`,
		`"id":"vim","text":"Bo's editor is Vim","source":"Bo"`, `"id":"zed","text":"Bo's editor is now Zed","source":"Bo"`,
		`"id":"maybe","text":"Bo may go abroad","source":"Bo","confidence":0.2`,
	} {
		agent.OK("remember", `{"about":["bo"],%s}`, fact)
	}
	p := openReview(u, writeToken)
	p.sees(".side", "<b>nuts</b>", "his doctor", "Mar 5, 2024", "a guess", "test")
	p.sees(".decision", "Which of these is true now?", "Is this true?")
	p.inPlainWords()
	p.accessible()
	layout := p.reviewLayout()

	// The fact that was stored first is the true one.
	p.clickAt(p.buttonIn(".side", "his doctor", "Only this is true"))
	p.sees("dialog .effects", "Bo eats anything")
	p.accessible()
	p.submit()
	p.sees(".fate", "Retracted “Bo eats anything”")
	want(t, agent.OK("get_node", `{"id":"nuts"}`), "node.status", `"active"`)
	want(t, agent.OK("get_node", `{"id":"no-nuts"}`), "node.status", `"obsolete"`)

	// A held key decides one card, and Undo takes back just that.
	p.buttonIn(".decision", "editor is Vim", "Both are true")
	p.until(`(`+showing+`.focus(), true)`, "[data-aim] button", "Both are true")
	p.press(kb.Enter)
	p.do(chromedp.KeyEvent(strings.Repeat(kb.Enter, 10), func(key *input.DispatchKeyEventParams) { key.AutoRepeat = new(true) }))
	p.sees(".fate", "Kept both facts")
	want(t, agent.OK("checkup", `{}`), "[dismissed,open]", "[1,1]")
	p.wantReviewLayout(layout)
	p.press("z", chromedp.ModifierCtrl)
	p.sees(".toast", "Undone: Kept both facts")
	p.loses(".fate", "Kept both facts")
	want(t, agent.OK("checkup", `{}`), "[dismissed,open]", "[0,2]")
	want(t, agent.OK("get_node", `{"id":"no-nuts"}`), "node.status", `"obsolete"`)
	p.press("z", chromedp.ModifierCtrl, chromedp.ModifierShift)
	p.sees(".toast", "Redone: Kept both facts")
	want(t, agent.OK("checkup", `{}`), "[dismissed,open]", "[1,1]")
	p.pressUndo()
	p.sees(".toast", "Undone: Kept both facts")
	p.lacks(".fate", "Kept both facts")

	// An agent changes one card's fact, and adds a finding that ranks first.
	agent.OK("batch", `{"ops":[{"tool":"update_node","args":{"id":"maybe","properties":{"text":"Bo may sell the house"}}},
		{"tool":"add_node","args":{"id":"typo","type":"person","properties":{"name":"Katharina Webre","role":"Dentist"}}},
		{"tool":"add_node","args":{"id":"right","type":"person","properties":{"name":"Katharina Weber","role":"Dentist"}}},
		{"tool":"add_edge","args":{"type":"relates_to","source_id":"typo","target_id":"bo"}},
		{"tool":"add_edge","args":{"type":"relates_to","source_id":"right","target_id":"bo"}}]}`)
	p.sees(".fate", "Out of date")
	p.lacks(".decision button", "It is true")
	p.sees(".decision", "Bo may go abroad")
	p.wantReviewLayout(layout)
	p.accessible()
	p.click(".new-items button", "Show 2 new")
	p.sees(".decision", "Bo may sell the house")

	p.click(".decision button", "Merge")
	p.click("dialog fieldset:nth-of-type(2) label", "Katharina Weber")
	p.sees("dialog .effects[aria-busy=false]", "Katharina Webre")
	p.submit()
	p.sees(".fate", "Merged")
	want(t, agent.OK("get_node", `{"id":"typo"}`), "node.properties.name", `"Katharina Weber"`)

	// What an agent has dismissed can be taken back too.
	agent.OK("dismiss", `{"id":%s}`, agent.OK("dreaming", `{"kind":"outdated"}`).Get("findings.0.id").Raw)
	p.choose("#findings select", "Dismissed")
	p.click(".decision button", "Take the dismissal back")
	p.stored(agent, "checkup", `{}`, "dismissed", "0")
	p.until(`location.hash === '#review?show=dismissed'`)
}

func TestReviewPagesSkipNothing(t *testing.T) {
	u, agent := reviewAgent(t)
	for _, name := range strings.Fields("Apples Bridges Cacti Drums Eagles Fjords Glaciers Harps Igloos Jazz Kites Lemurs") {
		agent.OK("add_node", `{"type":"topic","properties":{"name":%q}}`, name)
	}
	p := openReview(u, writeToken)
	p.choose("#findings select", "Unconnected (12)")
	p.until(`location.hash === '#review?kind=orphan'`)
	p.sees(".pager", "2 more")
	names := func() string {
		return evaluate[string](p, `[...document.querySelectorAll('.says')].map(e => e.innerText).join(' ')`)
	}
	first := names()
	at := p.element(".decision button", "Leave it")
	p.clickAt(at)
	p.sees(".fate", "Left")
	p.clickAt(at, chromedp.ClickCount(2))
	p.sees("#findings select", "Unconnected (11)")
	p.lacks(".new-items button", "new")
	p.click(".pager button", "Next")
	p.until(`location.hash === '#review?kind=orphan&skip=9' && document.querySelectorAll('.decision').length === 2`)
	for _, name := range strings.Fields(names()) {
		if strings.Contains(first, name) {
			t.Errorf("%s is on both pages", name)
		}
	}
	want(t, agent.OK("checkup", `{}`), "dismissed", "1")
}

func gateSkill(agent *harness.Client, name string) {
	agent.OK("register_skill", `{"name":%q,"effect":[{"key":%[1]q,"op":"add","value":1}]}`, name)
	agent.OK("set_constraint", `{"kind":"gate","skill":%q,"reason":"It costs money"}`, name)
	agent.Fails("conflict", "approval", "apply_action", `{"skill":%q}`, name)
}

func TestReviewAnswersRequests(t *testing.T) {
	u, agent := reviewAgent(t)
	agent.OK("remember", `{"id":"tea","text":"Bo likes tea","source":"Bo"}`)
	gateSkill(agent, "order_lunch")
	gateSkill(agent, "deploy")
	p := openReview(u, writeToken)
	p.sees("nav .count", "2")
	p.sees("#requests", "Do “order lunch” once?", "test asked on", "order lunch goes up by 1", "It costs money")
	p.inPlainWords()
	layout := p.reviewLayout()
	approveDeploy := p.buttonIn(".decision", "“deploy”", "Approve once")

	agent.OK("register_skill", `{"name":"order_lunch","effect":[{"key":"cash","op":"sub","value":900}]}`)
	gateSkill(agent, "wipe")
	p.sees(".fate", "Out of date")
	p.sees(".new-items", "1 new")
	p.wantReviewLayout(layout)
	p.clickAt(approveDeploy)
	p.sees(".fate", "Approved for one use")
	want(t, u.Run("approve", "-m", "work", "--json").JSON(), "[requests.#.[id,approved],outdated.#.id]", `[[["deploy",true],["wipe",false]],["order_lunch"]]`)
	p.wantReviewLayout(layout)
	p.accessible()

	p.press("z", chromedp.ModifierCtrl)
	p.sees(".toast", "Undone: Approved")
	p.lacks(".toast", "until the agent acts")
	agent.Fails("conflict", "needs the user's approval", "apply_action", `{"skill":"deploy"}`)
	agent.OK("get_node", `{"id":"tea"}`)

	p.clickAt(p.buttonIn(".decision", "“deploy”", "Deny"))
	p.enter("dialog input", "Not on a Friday")
	p.accessible()
	p.press(kb.Enter)
	p.sees(".fate", "Not on a Friday")
	agent.Fails("conflict", `said no to this, and nothing was changed. Their reason: "Not on a Friday"`, "apply_action", `{"skill":"deploy"}`)
	p.click(".fate button", "Take back")
	p.clickAt(p.buttonIn(".decision", "“deploy”", "Approve once"))
	p.sees(".fate", "Approved for one use")
	want(t, agent.OK("apply_action", `{"skill":"deploy"}`), "state.deploy", "1")
	p.sees(".fate", "The agent has used your approval")
	p.wantReviewLayout(layout)
	p.expectRefusals("/approve")
	p.pressUndo()
	p.sees(".toast", "It is too late")
	p.pressUndo()
	p.sees(".toast", "can’t be undone: Approved")
}

func TestReviewOffersAReaderNoAnswers(t *testing.T) {
	u, agent := reviewAgent(t)
	agent.OK("remember", `{"text":"Bo may go abroad","source":"Bo","confidence":0.2}`)
	gateSkill(agent, "deploy")
	p := openReview(u, readToken)
	p.sees(".decision", "Bo may go abroad")
	p.sees("main", "Requests for approval are not shown")
	p.until(`!document.querySelector('.decision button')`)
}

func TestOnlyASignedInWriterApproves(t *testing.T) {
	u, agent := reviewAgent(t)
	gateSkill(agent, "deploy")
	tokenless, guarded := serve(u), serveWithTokens(u)
	for _, caller := range []struct {
		name, address, bearer, signIn string
		status, pageStatus            int
	}{
		{"nobody", guarded, "", "", 401, 401},
		{"a bare token", guarded, writeToken, "", 403, 401},
		{"a reader's cookie", guarded, "", `{"token":"` + readToken + `"}`, 403, 403},
		{"loopback", tokenless, "", "", 403, 401},
		{"a cookie that proves nothing", tokenless, "", `{}`, 403, 403},
		{"a writer's cookie", guarded, "", `{"token":"` + writeToken + `"}`, 200, 200},
	} {
		agent.Fails("conflict", "", "apply_action", `{"skill":"deploy"}`)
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
		expect(caller.pageStatus, "POST", "page/approve", `{"id":"deploy"}`)
	}
	agent.OK("apply_action", `{"skill":"deploy"}`)
}
