package core

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

func TestAValueDatedTodayReplacesOneStoredEarlierToday(t *testing.T) {
	_, c := start(t)
	c.OK("batch", ops("remember", `{"text":"X","key":"city"}`, "remember", `{"id":"y","text":"Y","key":"city"}`))
	today := c.OK("get_node", `{"id":"y"}`).Get("node.valid_from").Str[:len(time.DateOnly)]
	got := c.OK("remember", `{"text":"Z","key":"city","valid_from":%q}`, today)
	if got.Get("node.created_at").Str[:len(today)] == today { // else midnight has just passed
		want(t, got, "[node.status,superseded]", `["active",["y"]]`)
	}
	holds(t, c.OK("remember", `{"text":"X","key":"city","valid_from":"2020"}`).Get("warnings.0").Str, "no valid_from")
}

func TestWithdrawingASuccessor(t *testing.T) {
	_, c := start(t)
	addNodes(c, "project a")
	c.OK("remember", `{"id":"one","text":"Price 1","key":"price","about":["a"]}`)
	c.OK("remember", `{"id":"two","text":"Price 2","key":"price","about":["a"],"valid_from":"2999"}`)
	c.OK("remember", `{"retract":"two"}`)
	want(t, c.OK("search", `{"query":"price","valid_at":"3000"}`), "nodes.#.id", `["one"]`)
	want(t, c.OK("remember", `{"id":"three","text":"Price 3","retract":"one"}`), "node.[about,properties.key]", `[["a"],"price"]`)
	c.OK("remember", `{"id":"four","text":"Price 4","key":"price","about":["a"]}`)
	holds(t, c.OK("update_node", `{"id":"three","valid_to":""}`).Get("warnings.0").Str, "a later one")
	want(t, c.OK("search", facts), "nodes.#.id", `["four"]`)
	want(t, c.OK("remember", `{"id":"four","text":"Price 4","supersedes":"three"}`), "[existing,superseded,warnings]", `[true,["three"]]`)
	holds(t, c.OK("delete_node", `{"id":"four"}`).Get("warnings").Raw, "hold again")
	want(t, c.OK("search", facts), "nodes.#.id", `["three"]`)
}

func TestNoWriteLeavesTwoEdgesOfASingleType(t *testing.T) {
	_, c := start(t)
	addNodes(c, "person a", "person b", "person c")
	known := func(source string) gjson.Result { return c.OK("list_edges", `{"source_id":%q}`, source) }
	addEdges(c, "a knows b", "a knows c")
	holds(t, patch(c, "edges: {knows: {single: true}}").Get("warnings.0").Str, "now end")
	want(t, known("a"), "edges.#.target_id", `["c"]`)
	c.OK("undo", `{}`)
	want(t, known("a"), "edges.#.[target_id,properties]", `[["c",{}],["b",{}]]`)
	patch(c, "edges: {knows: {single: true}}")

	c.OK("add_edge", `{"id":"first","type":"knows","source_id":"b","target_id":"a"}`)
	deleted := c.OK("delete_edge", `{"id":"first"}`).Get("change").Int()
	addEdges(c, "b knows c")
	c.OK("undo", `{"change":%d}`, deleted)
	want(t, known("b"), "edges.#.target_id", `["c"]`)

	patch(c, "edges: {knows: {symmetric: true}}")
	want(t, c.OK("list_edges", `{}`), "edges.#.[source_id,target_id]", `[["b","c"]]`)
}

// textsAt returns the texts of the facts that hold at each time, with "|" between the times.
func textsAt(c *harness.Client, times ...string) string {
	c.T.Helper()
	var answers []string
	for _, at := range times {
		var texts []string
		for _, text := range c.OK("search", `{"query":"","type":"_fact","valid_at":%q}`, at).Get("nodes.#.properties.text").Array() {
			texts = append(texts, text.Str)
		}
		slices.Sort(texts)
		answers = append(answers, strings.Join(texts, ","))
	}
	return strings.Join(answers, "|")
}

func wantTexts(t *testing.T, c *harness.Client, texts string, times ...string) {
	t.Helper()
	if got := textsAt(c, times...); got != texts {
		t.Errorf("at %q: %s, want %s", times, got, texts)
	}
}

const limaStay = `{"id":"lima","text":"Lima","key":"home","valid_from":"2015","valid_to":"2018"}`

func TestThePastDoesNotEndThePresent(t *testing.T) {
	_, c := start(t)
	const oslo = `{"text":"Oslo","key":"home"}`
	c.OK("remember", oslo)
	want(t, c.OK("remember", limaStay), "[superseded,warnings]", `[]`)
	wantTexts(t, c, "|Lima|Oslo|Oslo", "2012", "2016", "2020", "")
	want(t, c.OK("remember", oslo), "existing", "true")
	c.OK("remember", `{"text":"Rome","key":"home","valid_from":"2021"}`)
	wantTexts(t, c, "Lima|Oslo|Rome", "2016", "2020", "")

	patch(c, "edges: {knows: {single: true, symmetric: true}}")
	addNodes(c, "person ana", "person bo", "person cy")
	addEdges(c, "ana knows bo")
	want(t, c.OK("add_edge", `{"type":"knows","source_id":"cy","target_id":"ana","valid_from":"2015","valid_to":"2018"}`), "closed", "")
	want(t, c.OK("list_edges", `{"type":"knows"}`), "edges.#.target_id", `["bo"]`)
	want(t, c.OK("list_edges", `{"type":"knows","valid_at":"2016"}`), "edges.#.source_id", `["cy"]`)
}

func TestAnInterruptedFactIsOneStatement(t *testing.T) {
	_, c := start(t)
	const oslo = `"text":"Oslo","key":"home","valid_from":"2010"}`
	c.OK("remember", `{"id":"oslo",`+oslo)
	c.OK("remember", limaStay)
	wantTexts(t, c, "Oslo|Lima|Oslo", "2012", "2016", "")
	want(t, c.OK("remember", `{`+oslo), "[node.id,node.status,existing]", `["oslo","active",true]`)

	c.OK("update_node", `{"id":"oslo","properties":{"text":"Bergen"}}`)
	wantTexts(t, c, "Bergen|Lima|Bergen", "2012", "2016", "")
	c.OK("update_node", `{"id":"lima","valid_to":"2016"}`)
	wantTexts(t, c, "Lima|Bergen", "2015", "2017")
	c.OK("delete_node", `{"id":"lima"}`)
	want(t, c.OK("search", `{"query":"","include_obsolete":true}`), "nodes.#.[id,valid_from,properties]",
		`[["oslo","2010-01-01T00:00:00Z",{"text":"Bergen","key":"home"}]]`)

	c.OK("remember", `{"text":"Rome","key":"home","valid_from":"2990","valid_to":"2991"}`)
	wantTexts(t, c, "Bergen|Rome|Bergen", "", "2990", "2992")
	c.OK("remember", `{"retract":"oslo"}`)
	wantTexts(t, c, "Bergen||Rome|", "2012", "", "2990", "2992")
	c.OK("undo", `{}`)
	c.OK("delete_node", `{"id":"oslo"}`)
	wantTexts(t, c, "||Rome|", "2012", "", "2990", "2992")
}

func TestEndingASuccessorRevivesNothing(t *testing.T) {
	_, c := start(t)
	c.OK("remember", `{"id":"b","text":"B","key":"job","valid_from":"2015"}`)
	c.OK("remember", `{"retract":"b","valid_to":"2020"}`)
	c.OK("remember", `{"text":"A","key":"job","valid_from":"2010"}`)
	wantTexts(t, c, "A|B|", "2012", "2016", "")
	c.OK("update_node", `{"id":"b","remove":["key"]}`)
	wantTexts(t, c, "A,B|A", "2016", "")
}

func TestDeletingACorrectionRestoresWhatItCorrected(t *testing.T) {
	_, c := start(t)
	c.OK("remember", `{"id":"a","text":"A","valid_from":"2010","valid_to":"2990"}`)
	c.OK("remember", `{"id":"b","text":"B","valid_from":"2015","supersedes":"a"}`)
	c.OK("remember", `{"id":"c","text":"C","valid_from":"2020","supersedes":"b"}`)
	c.OK("delete_node", `{"id":"b"}`)
	wantTexts(t, c, "A|C", "2016", "")
	c.OK("delete_node", `{"id":"c"}`)
	wantTexts(t, c, "|A|", "2005", "", "2991")
}

func TestABackdatedCorrectionIsCurrent(t *testing.T) {
	_, c := start(t)
	for _, id := range []string{"a", "b", "c"} {
		c.OK("remember", `{"id":%q,"text":%[1]q,"key":"port"}`, id)
	}
	c.OK("remember", `{"text":"d","supersedes":"c","valid_from":"2020"}`)
	wantTexts(t, c, "a|d|d", "2019", "2021", "")
	c.OK("undo", `{}`)
	c.OK("remember", `{"text":"e","retract":"c","valid_to":"2020"}`)
	wantTexts(t, c, "a|e|e", "2019", "2021", "")
	c.OK("undo", `{}`)
	c.OK("remember", `{"retract":"c","valid_to":"2020"}`)
	wantTexts(t, c, "", "")
}

func TestARetractionWithTextAndAnEnd(t *testing.T) {
	_, c := start(t)
	c.OK("remember", `{"id":"old","text":"Smokes"}`)
	reply := c.OK("remember", `{"retract":"old","text":"No longer smokes","valid_to":"2025-01-01"}`)
	want(t, reply, "node.[status,valid_from,valid_to]", `["active","2025-01-01T00:00:00Z"]`)
	wantTexts(t, c, "Smokes|No longer smokes", "2024-12-31", "2025-01-01")
}

func TestAReplacementKeepsThePinAndTheKind(t *testing.T) {
	_, c := start(t)
	const kept = "node.[labels,properties.kind]"
	c.OK("remember", `{"id":"a","text":"Tabs","key":"indent","kind":"preference","labels":"pinned"}`)
	for _, arguments := range []string{
		`{"id":"b","text":"Two spaces","supersedes":"a"}`, `{"id":"c","text":"Four spaces","key":"indent"}`, `{"id":"d","text":"Any","retract":"c"}`,
	} {
		want(t, c.OK("remember", arguments), kept, `["pinned","preference"]`)
	}
	want(t, c.OK("remember", `{"text":"Any","key":"indent"}`), "[node.id,existing]", `["d",true]`)
	want(t, c.OK("remember", `{"id":"e","text":"Six","supersedes":"d","labels":""}`), kept, `["pinned","preference"]`)
	want(t, c.OK("remember", `{"id":"f","text":"Seven","key":"indent","tags":["style"]}`), kept, `["style,pinned","preference"]`)
	want(t, c.OK("remember", `{"text":"Eight","supersedes":"f","labels":[],"kind":"fact"}`), kept, `["","fact"]`)

	// The link may come with a second call, as the hint on possible duplicates suggests.
	c.OK("remember", `{"id":"tea","text":"Likes tea","kind":"preference","labels":"pinned"}`)
	coffee := c.OK("remember", `{"text":"Likes coffee"}`).Get("node.id").Str
	want(t, c.OK("remember", `{"text":"Likes coffee","supersedes":"tea"}`), "[existing,node.labels,node.properties.kind]", `[true,"pinned","preference"]`)
	c.OK("delete_node", `{"id":%q}`, coffee)
	want(t, c.OK("get_node", `{"id":"tea"}`), "node.status", `"active"`)
}

func TestTheFactsOfADeletedSubjectReplaceNothing(t *testing.T) {
	_, c := start(t)
	addNodes(c, "project a", "project b")
	c.OK("batch", ops(
		"remember", `{"text":"general","key":"port"}`,
		"remember", `{"text":"b","key":"port","about":["b"]}`,
		"remember", `{"text":"a before","key":"port","about":["a"]}`,
		"remember", `{"text":"a","key":"port","about":["a"]}`,
		"remember", `{"text":"both","key":"port","about":["a","b"]}`))
	c.OK("delete_node", `{"id":"a"}`)
	wantTexts(t, c, "a,b,both,general", "")
	c.OK("batch", ops("remember", `{"text":"general 2","key":"port"}`, "remember", `{"text":"b 2","key":"port","about":["b"]}`))
	wantTexts(t, c, "a,b 2,both,general 2", "")
}

func TestAnEditOfAKeyOrASubjectLetsDatesDecide(t *testing.T) {
	_, c := start(t)
	addNodes(c, "project atlas")
	c.OK("remember", `{"id":"new","text":"6543","key":"port","about":["atlas"],"valid_from":"2025"}`)
	c.OK("remember", `{"id":"old","text":"5432","about":["atlas"],"valid_from":"2024"}`)
	want(t, c.OK("update_node", `{"id":"old","properties":{"key":"port"}}`), "node.valid_to", `"2025-01-01T00:00:00Z"`)
	c.OK("remember", `{"id":"older","text":"80","key":"port","valid_from":"2023"}`)
	c.OK("add_edge", `{"type":"_about","source_id":"older","target_id":"atlas"}`)
	wantTexts(t, c, "80|5432|6543", "2023", "2024", "")
	c.OK("update_node", `{"id":"new","valid_from":"2022"}`)
	wantTexts(t, c, "6543|80|5432", "2022", "2023", "")

	c.OK("remember", `{"id":"rumour","text":"443","key":"port","about":["atlas"],"contradicts":"old"}`)
	wantTexts(t, c, "443,5432", "")
	c.OK("delete_edge", `{"id":%s}`, c.OK("list_edges", `{"type":"_contradicts"}`).Get("edges.0.id").Raw)
	wantTexts(t, c, "443", "")
}

func TestACorrectionCanRequireThatNothingHasChanged(t *testing.T) {
	_, c := start(t)
	seen := c.OK("remember", `{"id":"a","text":"5432","key":"port"}`).Get("change").Int()
	correction := func(text string, since int64) string {
		return fmt.Sprintf(`{"text":%q,"supersedes":"a","if_unchanged_since":%d}`, text, since)
	}
	c.OK("remember", `{"text":"Something else"}`)
	edited := c.OK("update_node", `{"id":"a","properties":{"text":"5433"}}`).Get("change").Int()
	want(t, c.Call("remember", correction("6543", seen)), "error.[code,present.properties.text]", `["conflict","5433"]`)
	c.Fails("conflict", "ops[0]", "batch", ops("remember", correction("6543", seen)))
	seen = c.OK("remember", correction("6543", edited)).Get("change").Int()

	// The named fact stays as it was, but the key has moved on.
	c.OK("remember", `{"text":"7000","key":"port"}`)
	want(t, c.Call("remember", correction("8000", seen)), "error.[code,present.properties.text]", `["conflict","7000"]`)
	c.Fails("conflict", "was added", "remember", `{"text":"8000","key":"port","if_unchanged_since":%d}`, seen)
	wantTexts(t, c, "7000,Something else", "")
}
