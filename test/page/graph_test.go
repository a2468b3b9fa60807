package page_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"loregraph/test/internal/harness"
)

// cy reaches the drawn graph, which is pixels and not elements.
const cy = `document.querySelector('#canvas')._cyreg.cy`

// draws waits until the graph holds just these nodes, in the order of their ids.
func (p *tab) draws(ids string) {
	p.t.Helper()
	p.until(cy+`.nodes().filter(n => !n.data('isAbsent')).map(n => n.data('node').id).sort().join(' ') === %s`, ids)
}

func (p *tab) dot(id string) point {
	p.t.Helper()
	return p.locate(script(`((at, box) => ({X: at.x + box.x, Y: at.y + box.y}))(`+cy+`.getElementById(%s).renderedPosition(),
		document.querySelector('#canvas').getBoundingClientRect())`, "n"+id))
}

func graphOfThree(t *testing.T) (*harness.User, *harness.Client) {
	u := harness.NewUser(t)
	agent := u.Start("work", "--tools", "all")
	agent.OK("batch", `{"ops":[
		{"tool":"add_node","args":{"id":"ana","type":"person","properties":{"name":"Ana Ruiz"}}},
		{"tool":"add_node","args":{"id":"ben","type":"person","valid_from":"2024-01-01","properties":{"name":"Ben Okoro"}}},
		{"tool":"add_node","args":{"id":"atlas","type":"project","properties":{"name":"Atlas"}}},
		{"tool":"add_edge","args":{"id":"ana","type":"works_on","source_id":"ana","target_id":"atlas"}},
		{"tool":"remember","args":{"text":"Atlas listens on 5432","about":["atlas"],"key":"port","valid_from":"2020-01-01"}},
		{"tool":"remember","args":{"text":"Atlas listens on 6543","about":["atlas"],"key":"port","valid_from":"2024-01-01"}}]}`)
	return u, agent
}

func TestGraphFollowsChangesAndTakesEdits(t *testing.T) {
	const markup = `<img src=x onerror=f(1)>`
	u, agent := graphOfThree(t)
	p := open(t, serve(u))
	p.sees("h1", "")
	p.until(`!performance.getEntriesByType('resource').some(file => file.name.includes('cytoscape'))`)
	p.goTo("graph")
	p.draws("ana atlas ben")
	ana, ben := p.dot("ana"), p.dot("ben")

	u.Run("import", "-m", "work", "--format", "chat", u.Write("talk.jsonl", `{"chat":"a","role":"user","text":"Atlas goes through staging.","at":"2024-05-01T10:00:00Z"}`))
	agent.OK("add_node", `{"id":"twin","type":%q,"properties":{"name":%[1]q}}`, markup)
	p.draws("ana atlas ben twin")
	if p.dot("ana") != ana || p.dot("ben") != ben {
		t.Error("a change moved the nodes")
	}
	p.sees(".legend", markup)
	p.until(cy+`.$id('ntwin').data('label') === %s && !document.querySelector('[onerror]')`, markup)

	p.clickAt(ben)
	p.sees(".panel h2", "Ben Okoro")
	p.accessible()
	from, to := p.element(".handle", ""), p.dot("atlas")
	p.do(chromedp.DragAndDropXY(from.X, from.Y, to.X, to.Y))
	p.sees("dialog", "Ben Okoro", "Atlas")
	p.press(kb.Escape)
	p.until(`!document.querySelector('dialog')`)
	p.clickAt(p.dot("ana"), chromedp.ButtonRight)
	p.sees(".menu", "Show neighbours", "Merge", "Erase for good")
	p.press("e")
	p.until(`[...document.querySelectorAll('dialog :is(input, textarea)')].some(box => box.value === 'Ana Ruiz')`)
	p.press(kb.Escape)

	// Back passes a merged node.
	agent.OK("merge_nodes", `{"keep":"ben","merge":["twin"]}`)
	p.goTo("graph/twin")
	p.until(`location.hash === '#graph/ben'`)
	p.until(`(history.back(), true)`)
	p.sees(".panel h2", "Ana Ruiz")

	// While the next node loads, nothing of the former is left to click.
	p.until(`(window.realFetch = fetch, window.fetch = () => new Promise(() => {}))`)
	p.goTo("graph/atlas")
	p.loses(".panel", "Ana Ruiz")
	p.loses(".panel button", "Edit")
	p.until(`window.fetch = window.realFetch`)

	p.do(chromedp.EmulateViewport(phoneWidth, windowHeight))
	p.goTo("graph/ben")
	p.sees(".panel h2", "Ben Okoro")
	p.until(`scrollY === 0 && document.querySelector('.panel h2').getBoundingClientRect().bottom < innerHeight`)
	p.goTo("graph?project=atlas")
	p.draws("ana atlas")
}

func TestGraphOfAVaultIsReadable(t *testing.T) {
	u := harness.NewUser(t)
	folders := []string{"Design", "Meetings", "People", "Reading", "Travel"}
	for i := range 70 {
		u.Write(fmt.Sprintf("vault/%s/Thoughts of week %d.md", folders[i%len(folders)], i), "See [[Index]].")
	}
	u.Run("import", "-m", "work", strings.TrimSuffix(u.Write("vault/Index.md", "All my notes."), "Index.md"))
	p := open(t, serve(u))
	p.goTo("graph")
	p.sees(".legend", "Notes in Design", "Notes in Travel")
	p.until(cy + `.nodes().length > 20 && ` + cy + `.zoom() > 0.8 && ` + cy + `.nodes().every(n => !n.hasClass('crowded') && /^(Thoughts|Index)/.test(n.data('label')))`)
	p.until(`(boxes => boxes.every(a => boxes.every(b => a === b || a.x2 <= b.x1 || b.x2 <= a.x1 || a.y2 <= b.y1 || b.y2 <= a.y1)))(` +
		cy + `.nodes().map(n => ({...n.boundingBox({includeNodes: false})})))`)
	p.inPlainWords()
	const colours = `[...document.querySelectorAll('.legend .dot')].map(dot => dot.style.background)`
	p.until(`new Set(` + colours + `).size === 6`)
	first := evaluate[string](p, colours+`.join()`)
	p.do(chromedp.Reload())
	p.until(colours+`.join() === %s`, first)

	p.until(cy + `.nodes().length > 20`)
	shown := evaluate[int](p, cy+`.nodes().length`)
	counts := func(n int) {
		t.Helper()
		p.until(fmt.Sprintf(`%s.nodes().length === %d`, cy, n))
	}
	p.until(cy+`.$id('nIndex.md').data('label') === %s`, fmt.Sprintf("Index (+%d)", 71-shown))
	hub := p.dot("Index.md")
	p.clickAt(hub)
	p.sees(".panel h2", "Index")
	p.clickAt(hub, chromedp.ClickCount(2))
	counts(shown + 25)

	p.press(kb.ArrowLeft)
	p.sees(".panel h2", "Thoughts of week")
	p.press(kb.F10, chromedp.ModifierShift)
	p.sees(".menu :focus", "Show neighbours")
	p.press(kb.ArrowDown + kb.Enter) // Hide
	counts(shown + 24)
	p.press(kb.ArrowUp)
	p.sees(".panel h2", "Index")
	p.press(kb.Enter)
	counts(71)
	p.click("button", "Keys of the graph")
	p.sees("dialog", "Add a fact", "Tidy")
}

func TestGraphSlidesThroughTime(t *testing.T) {
	u, agent := graphOfThree(t)
	p := open(t, serveWithTokens(u))
	p.goTo("graph")
	p.signIn(readToken)
	p.draws("ana atlas ben")
	p.clickAt(p.dot("atlas"))
	p.sees(".panel", "6543")
	p.lacks("button", "New thing")
	p.lacks("button", "Link to another")
	beforeDeleting := time.Now().Format(time.RFC3339Nano)
	agent.OK("delete_node", `{"id":"ana"}`)
	p.draws("atlas ben")

	steps := evaluate[string](p, `String(history.length)`)
	p.until(`(document.querySelector('.time input').focus(), true)`)
	p.press(kb.Home + kb.PageUp) // a little after the start of 2020
	p.sees(".panel", "5432")
	p.draws("atlas")
	p.until(`location.hash.startsWith('#graph/atlas?valid_at=202') && String(history.length) === %s`, steps)
	p.do(chromedp.Reload())
	p.sees(".panel", "5432")
	p.click(".banner a", "Back to now")
	p.sees(".panel", "6543")

	p.click("button", "Overview")
	p.draws("atlas ben")
	p.choose(".time select", "What the memory held")
	p.until(`(document.querySelector('.time input').focus(), true)`)
	p.press(kb.Home)
	p.sees(".blank", "Nothing at that time")
	p.goTo("graph?known_at=" + url.QueryEscape(beforeDeleting))
	p.draws("ana atlas ben")
}
