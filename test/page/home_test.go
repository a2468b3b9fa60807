package page_test

import (
	"context"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"loregraph/test/internal/harness"
)

func TestHomeTellsWhatAnAgentIsTold(t *testing.T) {
	u := harness.NewUser(t)
	p := open(t, serve(u))
	p.sees("main", "This memory is empty")
	folder := t.TempDir()
	agent := u.Start("work")
	agent.OK("batch", `{"ops":[
		{"tool":"add_node","args":{"id":"kiln","type":"project","properties":{"name":"Kiln","path":%s}}},
		{"tool":"add_node","args":{"id":"loom","type":"project","properties":{"name":"Loom"}}},
		{"tool":"remember","args":{"text":"Likes <b>short</b> answers","kind":"preference"}},
		{"tool":"remember","args":{"id":"port","text":"Kiln listens on port 81","about":["kiln"]}},
		{"tool":"remember","args":{"id":"glaze","text":"Order the glaze","kind":"task","due":"tomorrow","about":["kiln"]}},
		{"tool":"remember","args":{"text":"Oil the shuttle","kind":"task","about":["loom"]}},
		{"tool":"add_node","args":{"id":"ana","type":"person","properties":{"name":"Ana"}}},
		{"tool":"remember","args":{"text":"Has the key","about":["ana","kiln"]}},
		{"tool":"remember","args":{"text":"The first firing","kind":"event","valid_from":"tomorrow","about":["kiln"]}}]}`, harness.Quote(folder))

	const tasks, briefing = `[aria-label="Open tasks"]`, ".briefing"
	p.sees(tasks, "Order the glaze", "Oil the shuttle")
	p.choose("select[name=project]", "Kiln")
	p.sees(briefing, "in this project", "Likes <b>short</b> answers", "Kiln listens on port 81")
	p.sees(briefing, "Has the key (about Ana)")
	p.sees(tasks, "1 outside this project")
	p.lacks(tasks, "Oil the shuttle")
	p.sees(`[aria-label="Coming up"]`, "The first firing")
	p.sees(`[aria-label="Learned lately"]`, "Kiln listens on port 81")
	p.accessible()
	p.inPlainWords()

	p.click("button", "Exact text")
	p.until(`document.querySelector('dialog pre').textContent === %s`, strings.TrimSpace(u.Run("brief", "-m", "work", "--project", folder).Stdout))
	p.click("dialog button", "Close")

	// What an agent adds waits, so that Done stays under the pointer.
	done := p.element(tasks+" button", "Done: Order the glaze")
	agent.OK("remember", `{"text":"Sweep the floor","kind":"task","due":"today","about":["kiln"]}`)
	p.sees(".new-items", "Show 1 new")
	p.clickAt(done)
	p.stored(agent, "get_node", `{"id":"glaze"}`, "node.status", `"obsolete"`)
	p.sees(tasks+" [data-id=glaze] .item-left", "Done")
	p.lacks(tasks, "Sweep the floor")
	p.click(".new-items button", "Show 1 new")
	p.sees(tasks, "Sweep the floor")

	p.click(briefing+" button", "Actions for Kiln listens")
	p.click(".menu button", "Correct")
	p.enter("dialog textarea", "Kiln listens on port 18")
	p.submit()
	p.sees(briefing, "port 18")
}

func TestTheChosenDayIsTheBrowsersAndOutlivesAReload(t *testing.T) {
	u := harness.NewUser(t)
	agent := u.Start("work")
	// In Tokyo, the first begins on 31 July and the second on 1 August. In UTC both begin on the 31st.
	agent.OK("remember", `{"text":"The shop is in Ueno","valid_from":"2020-07-31T14:30:00Z"}`)
	agent.OK("remember", `{"text":"The shop sells tea","valid_from":"2020-07-31T15:30:00Z"}`)
	address := serve(u)
	p := newTab(t, address)
	p.do(chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		_, err := cdp.Call(ctx, tab, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
		return err
	}), chromedp.Navigate(address+"/#facts"))
	p.sees("main", "The shop sells tea")

	p.click("button", "Look at another day")
	p.until(`(box => (box.value = '2020-07-31', box.dispatchEvent(new Event('input'))))(document.querySelector('dialog [name=date]'))`)
	p.click("dialog label", "What was true")
	p.accessible()
	p.submit()
	p.sees(".banner", "what was true at the end of Jul 31, 2020")
	p.do(chromedp.Reload())
	p.sees(".banner", "the end of Jul 31, 2020")
	p.sees("main", "The shop is in Ueno")
	p.lacks("main", "The shop sells tea")
	p.lacks("main button", "Correct")

	p.click("nav a", "Home")
	p.sees(".briefing", "The shop is in Ueno")
	p.sees(`[aria-label="Coming up"]`, "The shop sells tea")
	p.click("a", "Back to now")
	p.sees(`[aria-label="Learned lately"]`, "The shop sells tea")
}
