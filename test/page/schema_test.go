package page_test

import (
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestSchemaIsReadAndPatched(t *testing.T) {
	const markup = `<img src=x onerror=f(1)>`
	u, agent := graphOfThree(t)
	agent.OK("apply_schema", `{"yaml":"nodes: {town_hall: {description: '%s', properties: {open_days: {type: string, enum: [Monday, Friday]}}}}"}`, markup)
	agent.OK("add_node", `{"id":"rex","type":"pet"}`)
	server := u.Listen("serve", "work", "--no-token", "--listen", "127.0.0.1:0")
	address := regexp.MustCompile(`127[\d.]+:\d+`).FindString(server.Printed)
	p := open(t, "http://"+address)
	p.goTo("schema")
	p.sees(".rows li", "Town hall", markup, "Monday or Friday", "Facts about them hold in every project", "not in the schema", "Works on")
	p.sees(`a[href="#things?type=person"]`, "2 things")
	p.inPlainWords()

	p.expectRefusals("/preview_patch", "/apply_patch")
	p.enter("textarea", "nodes: [")
	p.click("button", "Preview")
	p.sees(".patch .problem", "Line")

	const patch = "{migrations: [rename_node: {from: person, to: human}], nodes: {project: {properties: {url: {required: true}}}}}"
	p.enter("textarea", patch)
	p.lacks(".patch .problem", "")
	p.expectOutage()
	p.expectRefusals("") // until the page has signed in again
	server.Kill()
	p.sees(".banner", "does not answer")
	u.Listen("serve", "work", "--no-token", "--listen", address)
	p.loses(".banner", "does not answer")
	p.until(`document.querySelector('textarea').value === %s`, patch)
	p.do(chromedp.Reload())
	p.until(`document.querySelector('textarea').value === %s`, patch)
	p.click("button", "Preview")
	p.sees(".patch li", "“person” becomes “human”, on 2 things", "needs the value “url”", "Atlas")
	p.accessible()

	agent.OK("apply_schema", `{"yaml":"nodes: {place: {description: A town}}"}`)
	p.sees(".rows li", "Place")
	p.click("button", "Apply")
	p.sees(".patch", "Nothing was applied")
	want(t, agent.OK("get_node", `{"id":"ana"}`), "node.type", `"person"`)
	p.click("button", "Apply")
	p.sees(".rows li", "Human")
	want(t, agent.OK("get_node", `{"id":"ana"}`), "node.type", `"human"`)
	p.until(`document.querySelector('textarea').value === ''`)
	p.click("#toasts button", "Undo")
	p.stored(agent, "get_node", `{"id":"ana"}`, "node.type", `"person"`)
}
