package page_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"loregraph/test/internal/harness"
)

// fillLargeMemory stores 100,000 nodes from two clients: 20 projects, 19,980 people, and 80,000 facts about them.
func fillLargeMemory(u *harness.User) {
	const nodes, projects, things, perBatch = 100_000, 20, 20_000, 2500
	random := rand.New(rand.NewPCG(1, 2))
	agents := []*harness.Client{u.Start("work", "--client", "codex"), u.Start("work", "--client", "cursor")}
	kinds := []string{`"kind":"task","due":"2101-01-01"`, `"kind":"event","valid_from":"2101-01-01"`, `"valid_from":"2020-01-01","valid_to":"2021-01-01"`}
	var ops []string
	add := func(tool, format string, args ...any) {
		ops = append(ops, fmt.Sprintf(`{"tool":%q,"args":{%s}}`, tool, fmt.Sprintf(format, args...)))
	}
	for i := range nodes {
		switch {
		case i < projects:
			add("add_node", `"id":"n%d","type":"project","properties":{"name":"Project p%[1]d"}`, i)
		case i < things:
			add("add_node", `"id":"n%d","type":"person","properties":{"name":"Person p%d"}`, i, random.IntN(nodes))
			add("add_edge", `"type":"works_on","source_id":"n%d","target_id":"n%d"`, i, random.IntN(projects))
		default:
			kind := `"kind":"decision"`
			if i%10 < len(kinds) {
				kind = kinds[i%10]
			}
			add("remember", `"text":"Report %d says that w%d depends on w%d","about":["n%d","n%d"],%s`,
				i, random.IntN(5000), random.IntN(5000), random.IntN(projects), projects+random.IntN(things-projects), kind)
		}
		if (i+1)%perBatch == 0 {
			agents[i/perBatch%len(agents)].OK("batch", `{"ops":[%s]}`, strings.Join(ops, ","))
			ops = nil
		}
	}
	must(u.T, agents[1].Close())
	must(u.T, agents[0].Close())
}

// drawn waits for a list with rows, and for the frame that shows it. Its value is the page's clock.
const drawn = `async () => {
	const frame = () => new Promise(requestAnimationFrame);
	while (!document.querySelector('.item:not(.former)')) await frame();
	await frame();
	return performance.now();
}`

// BenchmarkFirstList opens the list of facts on 100,000 nodes, from a server that has just started.
//
// start-ms is how long the server takes to load the memory. first-ms runs from the start of navigation
// until the list is drawn, for the server's very first request, while it still builds its search index.
// again-ms is a reload, and uncached-ms one with the browser's cache emptied, once the server is idle.
// The other figures run from a change of the address until that list is drawn.
func BenchmarkFirstList(b *testing.B) {
	u := harness.NewUser(b)
	fillLargeMemory(u)
	b.Run("100000", func(b *testing.B) {
		u.T = b
		p := newTab(b, "")
		began := time.Now()
		address := serve(u)
		loaded, err := http.Get(address + "/healthz")
		must(b, err)
		must(b, loaded.Body.Close())
		b.ReportMetric(float64(time.Since(began).Milliseconds()), "start-ms")
		p.origin = address
		p.expectOutage() // the server ends before the tab does
		report := func(name, code string) {
			took, err := chromedp.Run(p.ctx, chromedp.Evaluate[float64](code, chromedp.EvalAwaitPromise))
			must(b, err)
			b.ReportMetric(took, name+"-ms")
		}
		p.do(chromedp.Navigate(address + "/#facts"))
		report("first", "("+drawn+")()")
		p.do(chromedp.Reload())
		report("again", "("+drawn+")()")
		for _, list := range [][2]string{
			{"project", "facts?project=n7"}, {"kind", "facts?kind=decision"}, {"tasks", "facts?status=open"}, {"coming", "facts?status=upcoming"},
			{"ended", "facts?status=ended"}, {"client", "facts?client=cursor"}, {"period", "facts?since=7d"}, {"words", "facts?name=w777"},
			{"last-page", "facts?page=1400"}, {"things", "things"}, {"search-rare", "search?q=w777"}, {"search-common", "search?q=report"},
		} {
			report(list[0], script(`(async () => {
				document.querySelectorAll('.item').forEach(row => row.classList.add('former'));
				const began = performance.now();
				location.hash = %s;
				return await (`+drawn+`)() - began;
			})()`, list[1]))
		}
		p.goTo("facts")
		p.do(chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
			_, err := cdp.Call(ctx, tab, network.ClearBrowserCache, cdp.Empty{})
			return err
		}), chromedp.Reload())
		report("uncached", "("+drawn+")()")
		b.ReportMetric(0, "ns/op")
	})
}
