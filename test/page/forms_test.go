package page_test

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"loregraph/test/internal/harness"
)

const (
	formsSchema = `
nodes:
  person:
    properties:
      name: {type: string, required: true}
      desk: integer
      remote: boolean
      born: date
      level: {type: string, enum: [junior, senior]}
      speaks: list
  place: {description: A town}
edges:
  lives_in: {description: Home, from: [person], to: [place], single: true, properties: {floor: integer}}`

	formsAna      = `{"id":"ana","include":["edges","facts"]}`
	formsFactText = `dialog [name="properties.text"]`
)

func formsMemory(t *testing.T) (*harness.User, *harness.Client) {
	u := harness.NewUser(t)
	agent := u.Start("work")
	agent.OK("apply_schema", `{"yaml":%q}`, formsSchema)
	agent.OK("add_node", `{"id":"ana","type":"person","labels":"team","properties":{"name":"Ana","badge":12345678901234567890123,"tiers":[9007199254740993,1.10],"note":"a\r\nb"}}`)
	return u, agent
}

func TestFormsCorrectAFact(t *testing.T) {
	u, agent := formsMemory(t)
	agent.OK("remember", `{"id":"trip","text":"Trip to Lisbn","kind":"event","about":["ana"],"source":"a call","labels":"pinned","cues":["holiday"],
		"confidence":0.8,"valid_from":"2020-06-18","valid_to":"2020-06-22"}`)
	agent.OK("remember", `{"id":"port","text":"The port is 80","key":"port","source":"the log","valid_from":"2020-01-01"}`)
	agent.OK("remember", `{"id":"tax","text":"File the taxes","due":"2090-01-31"}`)
	address := serve(u)
	p := newTab(t, address)
	p.expectRefusals("/correct_fact", "/remember")
	p.do(chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		_, err := cdp.Call(ctx, tab, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "America/Lima"})
		return err
	}), chromedp.Navigate(address))

	const allButText = "node.[labels,valid_from,valid_to,about,properties.kind,properties.source,properties.cues,properties.confidence]"
	before := agent.OK("get_node", `{"id":"trip"}`).Get(allButText).Raw
	p.visit("trip", "Lisbn")
	p.act("Correct")
	p.fieldHolds("valid_from", "2020-06-18")
	p.fieldHolds("valid_to", "2020-06-22")
	p.enter(formsFactText, "Trip to <b>Lisbon</b>"+kb.Enter)
	p.sees("h1", "Trip to <b>Lisbon</b>")
	want(t, agent.OK("get_node", `{"id":"trip"}`), allButText, before)

	// A newer fact under the key is not ended unseen.
	p.visit("port", "The port is 80")
	p.act("Correct")
	p.click("dialog label", "It has changed")
	p.enter(formsFactText, "The port is 81")
	agent.OK("remember", `{"id":"newer","text":"The port is 90","key":"port","source":"the wiki"}`)
	p.trySubmit()
	p.sees(".conflict", "A newer fact has replaced", "The port is 81", "The port is 90", "the wiki")
	want(t, agent.OK("get_node", `{"id":"newer"}`), "node.status", `"active"`)
	p.accessible()
	p.inPlainWords()
	p.click(".conflict button", "Replace theirs with mine")
	p.stored(agent, "timeline", `{"id":"port"}`, "events.#.text", `["The port is 80","The port is 90","The port is 81"]`)
	want(t, agent.OK("search", `{"query":"81"}`), "nodes.0.properties.source", `"user"`)

	// A fact that has ended, and has no subject, can still be taken out of the past.
	p.click(".actions.full button", "Actions for")
	p.click(".menu button", "never true")
	p.sees("dialog .effects", "will never have been true", "The port is 80")
	p.submit()
	want(t, agent.OK("get_node", `{"id":"port"}`), "node.valid_to", `"2020-01-01T00:00:00Z"`)

	// "It was wrong" mends the newer fact, and does not credit its source.
	agent.OK("remember", `{"id":"wax","text":"Wax costs 10","key":"wax","source":"a bill","valid_from":"2020-01-01"}`)
	p.visit("wax", "Wax costs 10")
	p.act("Correct")
	p.enter(formsFactText, "Wax costs 11")
	agent.OK("remember", `{"id":"dearer","text":"Wax costs 20","key":"wax","source":"a rumour","confidence":0.1,"valid_from":"2021-01-01"}`)
	p.trySubmit()
	p.click(".conflict button", "Replace theirs with mine")
	p.stored(agent, "get_node", `{"id":"dearer"}`, "node.[status,properties.text,properties.source,properties.confidence]", `["active","Wax costs 11","a bill"]`)

	// An earlier start lets the other fact hold again.
	p.visit("dearer", "Wax costs 11")
	p.act("Correct")
	p.paste("valid_from", "2019-01-01")
	p.sees("dialog .effects", "2019")
	p.lacks("dialog .effects", "2019-01")
	p.submit()
	p.sees(".toast", "Agents now believe “Wax costs 10”", "does not hold now")

	// "Save mine" stores the status that it shows as mine.
	for id, text := range map[string]string{"wax": "Wax costs 10", "trip": "Lisbon"} {
		p.visit(id, text)
		p.act("Correct")
		p.enter(formsFactText, "Mine")
		ends := agent.OK("get_node", `{"id":%q}`, id).Get("node.[status,valid_to]").Raw
		agent.OK("remember", `{"retract":%q}`, id)
		p.trySubmit()
		p.sees(".conflict", "Current")
		p.click(".conflict button", "Save mine")
		p.sees("h1", "Mine")
		want(t, agent.OK("get_node", `{"id":%q}`, id), "node.[status,valid_to]", ends)
	}

	p.visit("tax", "File the taxes")
	p.act("Done")
	p.sees(".actions.full", "Reopen")
	p.lacks(".own-values", "Until")
	p.act("Reopen")
	p.act("Pin")
	p.sees(".actions.full", "Unpin")
	want(t, agent.OK("get_node", `{"id":"tax"}`), "node.[status,labels,properties.due]", `["active","pinned","2090-01-31"]`)

	// An open menu holds the fact as the person saw it.
	p.goTo("facts?kind=task")
	p.click(`[data-id="tax"] button`, "Actions for")
	agent.OK("update_node", `{"id":"tax","properties":{"text":"File the taxes and pay"}}`)
	p.click(".menu button", "Retract")
	p.sees("dialog .versions", "File the taxes and pay")
	want(t, agent.OK("get_node", `{"id":"tax"}`), "node.status", `"active"`)
	p.submit()
	want(t, agent.OK("get_node", `{"id":"tax"}`), "node.status", `"obsolete"`)

	p.visit("ana", "Ana")
	p.act("Add a fact")
	p.paste("properties.text", "Her token is ghp_"+strings.Repeat("aB3dE5fG7", 4))
	p.paste("valid_from", "2021-02-03")
	p.paste("valid_to", "2020-02-03")
	p.trySubmit()
	p.sees("dialog .field .problem", "later than the start")
	p.paste("valid_to", "")
	p.submit()
	p.sees(".toast", "What looked like a password")
	want(t, agent.OK("get_node", formsAna), `facts.#(valid_from=="2021-02-03T05:00:00Z").properties.text`, `"Her token is [secret removed]"`)
}

func TestFormsFollowTheSchema(t *testing.T) {
	u, agent := formsMemory(t)
	long := strings.Repeat("long ", 14_000) // more than a reply holds
	agent.OK("update_node", `{"id":"ana","properties":{"story":%q,"old":"x"}}`, long)
	agent.OK("add_node", `{"id":"oslo","type":"place","properties":{"name":"Oslo"}}`)
	// An edge may have the id of a node.
	agent.OK("add_edge", `{"id":"ana","type":"lives_in","source_id":"ana","target_id":"oslo"}`)
	p := open(t, serve(u))
	p.visit("ana", "Ana")
	p.act("Edit")
	p.fieldHolds("properties.story", long)
	p.enter(field("properties.desk"), "four")
	p.trySubmit()
	p.sees("dialog .field .problem", "whole number")
	p.accessible()
	p.do(chromedp.EmulateViewport(phoneWidth, windowHeight))
	p.until(`[...document.querySelectorAll('dialog textarea')].every(box => box.offsetWidth > 280)`)
	p.do(chromedp.EmulateViewport(desktopWidth, windowHeight))
	p.enter(field("properties.desk"), "4")
	p.choose(field("properties.remote"), "Yes")
	p.choose(field("properties.level"), "senior")
	p.paste("properties.born", "1990-05-06")
	p.enter(field("properties.speaks"), "es"+kb.Enter+"nb")
	p.enter(field("properties.badge"), "12345678901234567890124")
	p.click("dialog button", "Remove old")
	p.enter("dialog .add-property input", "pet")
	p.click("dialog button", "Add this property")
	p.until(`document.activeElement.name === 'properties.pet'`)
	p.press("cat")
	agent.OK("update_node", `{"id":"ana","labels":"lead","properties":{"city":"Lima","story":"short"}}`)
	p.submit()
	want(t, agent.OK("get_node", formsAna), "node.[labels,properties.[desk,remote,level,born,speaks,badge,tiers,note,city,story,pet,old]]",
		`["lead",[4,true,"senior","1990-05-06",["es","nb"],12345678901234567890124,[9007199254740993,1.10],"a\r\nb","Lima","short","cat"]]`)

	p.click("main button", "Actions for the link lives in")
	p.click(".menu button", "Edit link")
	p.enter(field("properties.floor"), "3"+kb.Enter)
	p.stored(agent, "get_node", formsAna, "edges.0.properties.floor", `3`)

	p.goTo("things")
	p.click("main .heading button", "thing")
	p.choose(field("type"), "Place")
	p.enter(field("properties.name"), "Bergen"+kb.Enter)
	p.sees("h1", "Bergen")
	p.act("Link")
	p.enter("dialog .picker input", "Ana"+kb.Enter)
	p.sees(field("type"), "Knows")
	p.lacks(field("type"), "Lives in")
	p.click("dialog button", "Swap")
	// The person saves before the preview has come.
	p.sees(field("type"), "Lives in")
	p.until(`(document.addEventListener('change', () => setTimeout(() => document.querySelector('dialog form').requestSubmit()), {once: true}), true)`)
	p.choose(field("type"), "Lives in")
	p.sees("dialog", "Nothing is saved yet")
	p.sees("dialog .effects", "Oslo")
	p.accessible()
	p.submit()
	want(t, agent.OK("get_node", formsAna), `edges.#(target_id!="oslo").type`, `"lives_in"`)

	p.click("main button", "Actions for the link lives in")
	p.click(".menu button", "Delete link")
	p.sees("dialog .effects", "Bergen", "Oslo")
	p.submit()
	want(t, agent.OK("get_node", formsAna), "edges.#.[target_id,valid_to]", `[["oslo"]]`)
}

func TestFormsKeepTheTyping(t *testing.T) {
	u, agent := formsMemory(t)
	server := u.Listen("serve", "work", "--listen", "127.0.0.1:0", "--no-token")
	p := open(t, regexp.MustCompile(`http://[\d.]+:\d+`).FindString(server.Printed))
	p.expectRefusals("/update_node", "/correct_fact", "/preview", "/read_item", "/read_links", "/read_facts")
	p.visit("ana", "Ana")
	p.act("Edit")
	p.enter(field("properties.name"), "Ana Mine")
	p.enter(field("properties.desk"), "7")
	p.click("dialog summary", "Labels")
	p.enter(field("labels"), "mine")
	p.press(kb.Escape)
	p.loses("dialog", "")

	// The restored draft is as old as it was, so it meets what was written meanwhile.
	agent.OK("update_node", `{"id":"ana","labels":"theirs","properties":{"name":"Ana Theirs"}}`)
	p.sees("h1", "Ana Theirs")
	p.act("Edit")
	p.fieldHolds("properties.name", "Ana Mine")
	p.do(chromedp.Reload())
	p.fieldHolds("properties.name", "Ana Mine")
	p.trySubmit()
	p.sees(".conflict .versions", "Ana Mine", "Ana Theirs", "mine", "theirs")
	p.sees(".conflict .editors", " · ")
	p.click(".conflict button", "Keep theirs")
	p.submit()
	want(t, agent.OK("get_node", formsAna), "node.[labels,properties.name,properties.desk]", `["theirs","Ana Theirs",7]`)

	// A save that fails after Escape, on a slow connection.
	p.act("Edit")
	p.enter(field("properties.name"), "Ana Late")
	agent.OK("update_node", `{"id":"ana","properties":{"name":"Ana Again"}}`)
	p.until(`(send => (window.held = [() => { window.fetch = send; }], window.fetch = (...request) => new Promise(go => held.push(go)).then(() => send(...request))))(window.fetch)`)
	p.trySubmit()
	p.press(kb.Escape)
	p.loses("dialog", "")
	p.until(`(held.forEach(go => go()), true)`)
	p.click(".toast button", "Open it again")
	p.fieldHolds("properties.name", "Ana Late")
	p.trySubmit()
	p.click(".conflict button", "Save mine")
	p.sees("h1", "Ana Late")

	// A fact that was deleted meanwhile can be saved as new, but not with all its properties.
	agent.OK("remember", `{"id":"bike","text":"Rides a bike","about":["ana"]}`)
	agent.OK("update_node", `{"id":"bike","properties":{"frame_size":54}}`)
	p.visit("bike", "Rides a bike")
	p.act("Correct")
	p.paste("properties.text", "Rides a moped")
	p.click("dialog label", "It has changed")
	p.paste("since", "2022-02-03")
	agent.OK("delete_node", `{"id":"bike"}`)
	p.trySubmit()
	p.sees(".conflict", "leaves out: frame size")
	p.click(".conflict button", "Save mine as new")
	p.stored(agent, "get_node", formsAna, `facts.#(valid_from%"2022-02-03*").properties.text`, `"Rides a moped"`)
	p.loses("dialog", "")
	p.visit("ana", "Ana Late")

	p.act("Edit")
	p.enter(field("properties.name"), "Ana Offline")
	p.expectOutage()
	server.Kill()
	p.trySubmit()
	p.sees("dialog .problem", "does not answer")
	p.fieldHolds("properties.name", "Ana Offline")
}
