package page_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"loregraph/test/internal/harness"
)

// BenchmarkGraph opens the graph and the schema on 100,000 nodes. Each figure runs from a change of the address until the view is drawn.
func BenchmarkGraph(b *testing.B) {
	u := harness.NewUser(b)
	fillLargeMemory(u)
	b.Run("100000", func(b *testing.B) {
		u.T = b
		address := serve(u)
		loaded, err := http.Get(address + "/healthz")
		must(b, err)
		must(b, loaded.Body.Close())
		p := newTab(b, address)
		p.do(chromedp.Navigate(address + "/#nowhere")) // the home page would keep the server busy
		for _, view := range [][3]string{
			{"overview", "graph", ".legend li"}, {"project", "graph?project=n7", ".legend li"}, {"hub", "graph/n9", ".legend li"}, {"schema", "schema", ".values"},
		} {
			p.goTo("nowhere")
			p.sees("main", "no such view")
			took, err := chromedp.Run(p.ctx, chromedp.Evaluate[float64](script(`(async () => {
				const frame = () => new Promise(requestAnimationFrame), began = performance.now();
				location.hash = %s;
				while (!document.querySelector(%s) || document.querySelector('.blank .loading')) await frame();
				await frame();
				return performance.now() - began;
			})()`, view[1], view[2]), chromedp.EvalAwaitPromise))
			must(b, err)
			b.ReportMetric(took, view[0]+"-ms")
		}
		b.ReportMetric(0, "ns/op")
	})
}
