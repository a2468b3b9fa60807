package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"loregraph/test/internal/harness"
)

// storeCrates stores so many facts with no subject, from "Crate 1 holds pears" on.
func storeCrates(agent *harness.Client, count int) {
	var ops []string
	for i := 1; i <= count; i++ {
		ops = append(ops, fmt.Sprintf(`{"tool":"remember","args":{"id":"crate%d","text":"Crate %[1]d holds pears"}}`, i))
	}
	agent.OK("batch", `{"ops":[%s]}`, strings.Join(ops, ","))
}

// lists waits until the list has just these rows.
func (p *tab) lists(ids string) {
	p.t.Helper()
	p.until(`[...document.querySelectorAll('main .item')].map(row => row.dataset.id).join(' ') === %s`, ids)
}

func TestListsShowEveryFactAndKeepTheirPlace(t *testing.T) {
	u := harness.NewUser(t)
	p := open(t, serve(u)+"/#facts")
	p.sees(".empty", "No facts yet")

	agent := u.Start("work", "--client", "codex")
	storeCrates(agent, 60)
	p.sees(".list-total", "60 facts")
	agent.OK("batch", `{"ops":[
		{"tool":"add_node","args":{"id":"atlas","type":"project","properties":{"name":"Atlas"}}},
		{"tool":"add_node","args":{"type":"person"}},
		{"tool":"remember","args":{"id":"old","text":"The port is 80","about":["atlas"],"key":"port","valid_from":"2020-01-01"}},
		{"tool":"remember","args":{"id":"new","text":"The port is <b>443</b>","about":["atlas"],"key":"port"}},
		{"tool":"remember","args":{"id":"late","text":"File the taxes","kind":"task","due":"2020-03-01"}},
		{"tool":"remember","args":{"id":"later","text":"Renew the pass","kind":"task","due":"2101-01-01"}}]}`)
	u.Run("call", "remember", "-m", "work", `{"id":"long","text":"`+strings.Repeat("On and on. ", 100)+`The end."}`)
	p.click(".new-items button", "Show 4 new")
	p.sees(".item", "The port is <b>443</b>", "Was due Mar 1, 2020", "Codex")
	p.lacks(".item", "The end.")
	p.click(".item button", "Show all")
	p.sees(".item", "The end.")

	// Back leads to the same page of the list, and to the same place on it.
	p.click(".pager a", "Next")
	p.sees(".pager", "Page 2 of 2")
	p.until(`document.activeElement.localName === 'main'`)
	p.element(".item a", "Crate 1 holds")
	place := evaluate[string](p, `String(scrollY)`)
	p.click(".item a", "Crate 1 holds")
	p.until(`location.hash === '#item/crate1'`)
	p.do(chromedp.Evaluate[chromedp.Void](`history.back()`))
	p.until(`scrollY > 0 && String(scrollY) === %s`, place)
	p.until(`document.activeElement.hash === '#item/crate1'`)

	p.choose("select[name=client]", "The command line")
	p.lists("long")
	p.click("a", "Clear the filters")
	p.choose("select[name=status]", "Open tasks")
	p.lists("late later")
	p.choose("select[name=period]", "Before today")
	p.lists("late")
	p.accessible()
	p.choose("select[name=status]", "Replaced")
	p.sees(".item", "Replaced by The port is <b>443</b>")
	p.choose("select[name=status]", "Current or not")
	p.choose("select[name=project]", "Atlas")
	p.lists("new old")
	p.do(chromedp.Reload())
	p.lists("new old")
	p.enter("input[name=name]", "80")
	p.lists("old")

	p.goTo("facts?valid_at=2021-01-01&project=atlas")
	p.lists("old")
	p.lacks("main button", "New fact")
	p.goTo("facts?known_at=2021-01-01")
	p.sees(".empty", "The memory held no facts then")
	// By its name alone, this type would have the colour of a project.
	agent.OK("add_node", `{"id":"acme","type":"Legal Entity"}`)
	p.goTo("things")
	p.sees(".item", "Unnamed person", "Atlas", "acme")
	const colours = `[...document.querySelectorAll(%q)].map(dot => dot.style.background).sort()`
	p.until(`new Set(` + fmt.Sprintf(colours, ".item .dot") + `).size === 3`)
	inList := evaluate[string](p, fmt.Sprintf(colours, ".item .dot")+".join()")
	p.inPlainWords()
	p.goTo("graph")
	p.until(fmt.Sprintf(colours, ".legend .dot")+".join() === %s", inList)
	p.inPlainWords()
}

func TestRowsKeepStillWhileAgentsWrite(t *testing.T) {
	u := harness.NewUser(t)
	agent := u.Start("work")
	storeCrates(agent, 50)
	p := open(t, serve(u)+"/#facts")
	p.sees(".list-total", "50 facts")
	const places = `[...document.querySelectorAll('.item')].map(row => row.dataset.id + ':' + (row.getBoundingClientRect().top + scrollY)).join()`
	before := evaluate[string](p, places)

	agent.OK("remember", `{"text":"Crate 50 holds plums","supersedes":["crate50"]}`)
	agent.OK("delete_node", `{"id":"crate49"}`)
	agent.OK("remember", `{"text":"The van comes at noon"}`)
	agent.OK("remember", `{"text":"The gate is green"}`)
	p.sees(".new-items", "Show 3 new")
	p.sees("[data-id=crate50]", "Replaced")
	p.sees("[data-id=crate49]", "Removed")
	// Nor does the person's own action move a row, or let in what waits.
	p.click(".item button", "Actions for Crate 48")
	p.click(".menu button", "Retract")
	p.sees("[data-id=crate48] .item-left", "Ended")
	// The last row was only pushed off the page, and still holds.
	p.until(`document.querySelector('[data-id=crate1]:not(.left)')`)
	if after := evaluate[string](p, places); after != before {
		t.Errorf("the rows moved from %.200s to %.200s", before, after)
	}
	p.click(".new-items button", "Show 3 new")
	p.sees(".item", "The gate is green")
	p.lacks(".item", "Crate 49")
}

func TestSearchShowsAllMatchesAndWhereTheyAreFrom(t *testing.T) {
	u := harness.NewUser(t)
	agent := u.Start("work", "--tools", "all")
	storeCrates(agent, 120)
	agent.OK("remember", `{"id":"sold","text":"We sell quinces","valid_from":"2020-01-01","valid_to":"2021-01-01"}`)
	agent.OK("ingest_document", `{"title":"Orchard","text":"# Orchard\n\nIt lies by the river.\n\n## Autumn\n\nPick the **quinces** <img src=x> before the frost."}`)
	u.Run("import", "-m", "work", "--format", "chat", u.Write("talk.jsonl",
		`{"chat":"a","role":"user","text":"What shall I cook?","at":"2024-05-01T10:00:00Z"}
{"chat":"a","id":"answer","role":"assistant","text":"Try a quince jelly.","at":"2024-05-01T10:01:00Z"}
`))
	p := open(t, serveWithTokens(u))
	p.signIn(readToken)
	p.click("nav a", "Notes")
	p.sees(".item", "Orchard", "It lies by the river.")
	p.click("nav a", "Chats")
	p.sees(".item", "What shall I cook?", "2 messages", "May 1, 2024")
	p.click("nav a", "Facts")
	p.sees(".list-total", "120 facts")
	p.lacks("main button", "New fact")

	p.enter("#search", "pear"+kb.Enter)
	p.sees(".list-total", "120 matches")
	p.goTo("search?q=pear&page=3")
	p.until(`document.querySelectorAll('.item mark').length === 20`)
	p.do(chromedp.Reload())
	p.until(`document.querySelector('#search').value === 'pear'`)

	p.enter("#search", "quince"+kb.Enter)
	p.sees(".item", "Orchard › Autumn", "Pick the quinces <img src=x> before", "The assistant said")
	p.sees("[data-id=answer] mark", "quince")
	p.until(`document.querySelector('[data-id=answer] a').hash === '#item/answer?found=quince'`)
	p.lacks(".item", "We sell")
	p.click(".list-total a", "Also show 1 that ended")
	p.sees("[data-id=sold]", "Ended Jan 1, 2021")
	p.accessible()
	p.inPlainWords()
	p.click(".list-scopes a", "Chats")
	p.lists("answer")
	p.click(".item a", "What shall I cook?")
	p.sees(".marked .said-by", "The assistant")
	p.sees(".marked mark", "quince")
	p.enter("#search", "zzzz"+kb.Enter)
	p.sees(".empty", "Nothing matches")
}

func TestThePickerTellsNamesakesApart(t *testing.T) {
	u := harness.NewUser(t)
	agent := u.Start("work")
	agent.OK("batch", `{"ops":[
		{"tool":"add_node","args":{"id":"atlas","type":"project","properties":{"name":"Atlas"}}},
		{"tool":"add_node","args":{"id":"dentist","type":"person","properties":{"name":"Ana","role":"dentist"}}},
		{"tool":"add_node","args":{"id":"colleague","type":"person","properties":{"name":"Ana"}}},
		{"tool":"add_edge","args":{"type":"works_on","source_id":"colleague","target_id":"atlas"}}]}`)
	p := open(t, serve(u)+"/#things")
	p.sees(".item", "Atlas")
	p.click("nav a", "Facts")
	p.click("main button", "New fact")
	p.enter("dialog textarea", "She is away in May")
	p.enter("[role=combobox]", "an")
	p.sees("[role=option]", "role: dentist", "works on Atlas")
	p.lacks("[role=option]", "project")
	p.accessible()
	// Escape closes the choices, and leaves the form open.
	p.press(kb.Escape)
	p.loses("[role=option]", "Ana")
	p.press(kb.ArrowDown)
	p.sees("[role=option][aria-selected=true]", "works on Atlas")
	// chromedp types Enter's character even if its key is refused, and so would send the form.
	const enter = `!document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true, cancelable: true}))`
	p.press(kb.ArrowDown)
	p.until(enter)
	// Enter waits for the choices of what was typed.
	p.press("atl")
	p.until(enter)
	p.sees("dialog .chip", "Ana", "Atlas")
	p.submit()
	p.sees(".item", "She is away in May")
	p.stored(agent, "search", `{"query":"away","type":"_fact"}`, `nodes.0.about.#(=="dentist")`, `"dentist"`)

	// The person's own change shows at once.
	p.click("main button", "New fact")
	p.enter("dialog textarea", "The gate is green")
	p.submit()
	p.sees(".item", "The gate is green")
}
