package page_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"loregraph/test/internal/harness"
)

// showsMarked waits until the marked place holds the text, is in the window, and has the keyboard's focus.
func (p *tab) showsMarked(text string) {
	p.t.Helper()
	p.until(`(e => e.matches('.marked') && e.innerText.includes(%s) && e.getBoundingClientRect().top > 50 && e.getBoundingClientRect().top < innerHeight)(document.activeElement)`, text)
}

// readsInOrder waits until an element shows each text exactly once, and in this order.
func (p *tab) readsInOrder(selector string, texts ...string) {
	p.t.Helper()
	p.eventually(fmt.Sprintf("%s to show %q in order", selector, texts), func() bool {
		shown := evaluate[string](p, script(`document.querySelector(%s).innerText`, selector))
		at := -1
		for _, text := range texts {
			if strings.Count(shown, text) != 1 || strings.Index(shown, text) < at {
				return false
			}
			at = strings.Index(shown, text)
		}
		return true
	})
}

// backToItem presses Back, and waits for all of a node's page. Until then, the page may still scroll to its former place.
func (p *tab) backToItem(heading string) {
	p.t.Helper()
	p.until(`(history.back(), true)`)
	p.sees("h1", heading)
	p.sees(".item-history li", "")
	p.sees(".links", "Links")
	p.until(viewLoaded)
}

func TestANoteIsReadInOrderAndItsLinksWork(t *testing.T) {
	u := harness.NewUser(t)
	filler := strings.Repeat("A paragraph that fills the window.\n\n", 60)
	plan := u.Write("Notes/Work/Plan.md", `---
tags: [launch]
owner: "[[Ana]]"
---
# The plan

Opening words.[^1] See [[Runbook#Rollback|going back]], [the other one](../Home/Runbook.md) and [[Nowhere]].

<img src=x onerror=alert(1)> ![A chart](https://example.com/chart.png) [a script](javascript:alert(1)) https://example.com/page

## Steps

- [x] Order the machines

## Costs

| Item | Price |
|---|--:|
| Disks | 40 |

## Risks

`+filler+`## Closing

Last words.

[^1]: The footnote.
`)
	u.Write("Notes/Work/Runbook.md", filler+"## Rollback\n\nSwitch the address.\n")
	u.Write("Notes/Home/Runbook.md", "How to bleed a radiator.\n")
	u.Write("Notes/Ana.md", "She wrote [[Plan]].\n")
	u.Write("Notes/Arabic.md", "- مذكرة عن Index والمشروع\n")
	var long strings.Builder
	for i := range 400 {
		fmt.Fprintf(&long, "## Day %d.\n\n%s\n\n", i, strings.Repeat("Some words. ", 30))
	}
	u.Write("Notes/Diary.md", long.String())
	u.Run("import", "-m", "work", filepath.Dir(filepath.Dir(plan)))
	p := open(t, serve(u))

	p.visit("Work/Plan.md", "The plan")
	p.readsInOrder("article", "Opening words.", "<img src=x onerror=alert(1)>", "A chart", "Order the machines", "Disks", "Last words.", "The footnote.")
	p.lacks("article", "The plan")
	p.sees(".own-head", "Notes/Work/Plan.md", "launch")
	p.sees(".front-matter a", "Ana")
	p.sees(`.prose .nowhere[href="#search?q=Nowhere"]`, "Nowhere")
	p.sees(".link-group", "What links here")
	p.until(`!document.querySelector('.prose :is(img, h1, [href^=javascript])') && document.querySelectorAll('.prose a[rel~=noopener]').length === 2`)
	p.accessible()
	p.inPlainWords()

	p.click(".prose sup a", "1")
	p.showsMarked("The footnote.")
	p.click(".outline a", "Costs")
	p.showsMarked("Costs")
	p.click(".prose a", "going back")
	p.showsMarked("Rollback")
	p.backToItem("The plan")
	p.click(".prose a", "the other one")
	p.sees("article", "radiator")

	p.sees(".item-history button", "Undo the whole change")
	p.goTo("search?q=switching")
	p.click(".item a", "Rollback")
	p.showsMarked("Switch the address.")
	p.until(`document.querySelectorAll('.marked').length === 1 && document.querySelector('.marked mark').innerText === 'Switch'`)

	// The bullets of a list stand where its text starts, and so do the words of its row.
	p.visit("Arabic.md", "Arabic")
	p.until(`document.querySelector('.prose ul')?.matches(':dir(rtl)')`)
	p.goTo("notes?name=Arabic")
	p.until(`(text => (left => left(0) > left(text.length - 1))(i => (range => (range.setStart(text, i), range.setEnd(text, i + 1), range.getBoundingClientRect().left))(new Range())))(
		document.querySelector('.item-summary')?.firstChild ?? new Text('ab'))`)

	p.visit("Diary.md#day-399", "Diary")
	p.showsMarked("Day 399.")
	p.lacks("article", "Day 0.")
	p.enter(".pager input", "1"+kb.Enter)
	p.sees("article", "Day 0.")
	p.goTo("item/Diary.md?at=Day+1000")
	p.sees("article", "no heading “Day 1000”")
}

func TestAChatIsReadInOrderAndOpensAtAMessage(t *testing.T) {
	u := harness.NewUser(t)
	var lines strings.Builder
	for i := range 120 {
		role, text := "user", fmt.Sprintf(`Question %d.\n# in __init__.py`, i)
		if i%2 == 1 {
			role, text = "assistant", fmt.Sprintf("**Answer %d.** <b>as typed</b>", i)
		}
		if i == 3 {
			text += strings.Repeat(" and so on", 2000) + " to the very end"
		}
		fmt.Fprintf(&lines, `{"chat":"a","title":"Planning","client":"codex","id":"m%d","role":"%s","text":"%s","at":"2024-05-%02dT10:%02d:00Z"}`+"\n", i, role, text, 1+i/60, i%60)
	}
	u.Run("import", "-m", "work", "--format", "chat", u.Write("talk.jsonl", lines.String()))
	agent := u.Start("work")
	agent.OK("remember", `{"id":"drawn","text":"Deploys go through staging","source":"m110"}`)
	p := open(t, serve(u))

	p.visit("chat:a", "Planning")
	p.sees(".meta", "120 messages")
	p.readsInOrder("main", "Question 0.\n# in __init__.py", "Answer 1. <b>as typed</b>", "Question 2.", "Answer 49.", "Deploys go through staging")
	p.sees(".of-assistant .said-by", "Codex")
	p.lacks("main", "Question 50.")
	p.lacks("main", "to the very end")
	p.click(".message a", "Read all of this message")
	p.showsMarked("to the very end")

	p.visit("drawn", "Deploys go through staging")
	p.click("dd a", "Planning")
	p.showsMarked("Question 110.")
	p.sees(".marked", "Remembered: Deploys go through staging")
	p.accessible()
	p.inPlainWords()
	p.click(".pager a", "Previous")
	p.readsInOrder("main", "Question 50.", "Answer 99.")

	// When the message goes, its chat stays on show.
	p.goTo("item/m20")
	p.showsMarked("Question 20.")
	agent.OK("delete_node", `{"id":"m20"}`)
	p.sees(".own-head", "119 messages")

	p.goTo("item/chat:a?valid_at=2024-05-01T10:01:30Z")
	p.sees(".own-head", "2 messages")
	p.lacks("main", "Question 2.")
}

func TestAThingAndAFactSayAllThatIsKnown(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	u := harness.NewUser(t)
	agent := u.Start("work", "--tools", "all")
	steps := []string{
		`{"tool":"add_node","args":{"id":"atlas","type":"project","properties":{"name":"Atlas","build_number":12345678901234567890123,"url":"https://example.com/atlas",
			"story":"` + strings.Repeat("long ", 400) + `the end","is_public":false,"` + markup + `":["` + markup + `"]}}}`,
		`{"tool":"add_node","args":{"id":"ana","type":"person","properties":{"name":"Ana"}}}`,
		`{"tool":"add_edge","args":{"type":"works_on","source_id":"ana","target_id":"atlas","valid_from":"2020-03-01","valid_to":"2022-03-01"}}`,
		`{"tool":"remember","args":{"id":"old","text":"Atlas listens on port 80","about":["atlas"],"key":"port","valid_from":"2020-01-01"}}`,
	}
	for i := range 11 {
		steps = append(steps,
			fmt.Sprintf(`{"tool":"remember","args":{"text":"Rule number %d.","about":["atlas"]}}`, i),
			fmt.Sprintf(`{"tool":"add_node","args":{"id":"t%d","type":"technology","properties":{"name":"Tool %c"}}}`, i, 'A'+i),
			fmt.Sprintf(`{"tool":"add_edge","args":{"type":"uses","source_id":"atlas","target_id":"t%d"}}`, i))
	}
	agent.OK("batch", `{"ops":[%s]}`, strings.Join(steps, ","))
	agent.OK("remember", `{"id":"new","text":"Atlas listens on port 443","about":["atlas"],"key":"port","valid_from":"2023-01-01","source":"the deploy log","confidence":0.8}`)
	agent.OK("remember", `{"text":"Atlas has no open port","about":["atlas"],"contradicts":["new"]}`)
	agent.OK("ingest_document", `{"title":"Minutes","text":"Coffee first.\n\n## Work\n\nThen Atlas."}`)
	p := open(t, serve(u))

	p.visit("atlas", "Atlas")
	p.sees("dl", "Build number", "12345678901234567890123", "Is public", markup)
	p.sees(`dd a[href="https://example.com/atlas"][rel~=noopener]`, "example.com")
	p.lacks("dl", "the end")
	p.click("dd button", "Show all")
	p.sees("dl", "the end")
	p.sees(".facts-about", "port 443", "1–10 of 13")
	p.click(".facts-about label", "Show 1 that ended")
	p.sees(".facts-about", "1–10 of 14")
	p.lacks(".facts-about", "port 80")
	p.click(".facts-about .small-pager button", "Next")
	p.sees(".facts-about li:last-child", "port 80")
	p.lacks(".links", "Ana")
	p.click(".links label", "Show 1 that ended")
	p.sees(".link-group", "works on Atlas", "Ana", "2020", "Ended")
	p.click(".links .small-pager button", "Next")
	p.sees(".links", "Tool K")
	p.accessible()
	p.inPlainWords()
	p.click(".links a", "Minutes")
	p.showsMarked("Work")
	p.sees(".link-group", "Mentions", "Atlas")

	// Back finds the list as it was left.
	p.backToItem("Atlas")
	p.sees(".links", "Tool K")
	p.click(".facts-about a", "port 80")
	p.sees(".own-head", "port 80", "Replaced")
	p.click(".related a", "port 443")
	p.readsInOrder(".own-page > .card", "Atlas\nTrue", "2023", "the deploy log", "80%")
	p.sees(".related", "Contradicted by", "no open port", "What it replaced", "port 80")
	p.accessible()
	p.inPlainWords()

	p.goTo("item/atlas?valid_at=2021-06-01&facts_page=2")
	p.sees(".facts-about li", "port 80")
	p.sees(".links", "Ana")
	p.goTo("item/atlas?known_at=2021-06-01")
	p.sees("h1", "Not in the memory yet")
}

func TestNothingStaysOfANodeThatIsGoneOrLeft(t *testing.T) {
	u := harness.NewUser(t)
	agent := u.Start("work", "--tools", "all")
	for _, name := range []string{"Ana", "Anna", "Ben", "Cy"} {
		agent.OK("add_node", `{"id":%q,"type":"person","properties":{"name":"%s Ruiz"}}`, name, name)
	}
	agent.OK("merge_nodes", `{"keep":"Ana","merge":["Anna"]}`)
	p := open(t, serve(u))

	p.visit("Ben", "Ben Ruiz")
	p.visit("Anna", "Ana Ruiz")
	p.sees(".notice", "merged into this one")
	p.backToItem("Ben Ruiz")

	agent.OK("delete_node", `{"id":"Ben"}`)
	p.sees("h1", "This person was deleted")
	p.sees(".notice", "Ben Ruiz", "Erase for good")
	p.accessible()
	p.visit("nobody", "Nothing is here")

	// First a server that takes its time, and then one that is down.
	p.visit("Ana", "Ana Ruiz")
	p.until(`(window.realFetch = fetch, window.down = Promise.withResolvers(), window.fetch = () => down.promise, true)`)
	p.goTo("item/Cy")
	p.sees("main", "Loading")
	p.until(`!document.querySelector('main .sheet').innerText.includes('Ana') && !document.querySelector('main .sheet button')`)
	p.until(`(down.reject(new TypeError('Failed to fetch')), true)`)
	p.sees("main", "does not answer")
	p.lacks("main", "Ana")
	p.until(`(window.fetch = realFetch, true)`)
	p.click("main button", "Try again")
	p.sees("h1", "Cy Ruiz")
}
