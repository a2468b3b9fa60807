package core

import "testing"

func TestFinishingATask(t *testing.T) {
	_, c := diary(t, "Asia/Tokyo")
	told := tell(c, "", "tax", `,"due":"2020-01-31"`)
	wantFact(c, "tax", "[status,properties.kind,properties.due,done]", `["active","task","2020-01-31"]`)
	c.OK("update_node", `{"id":"tax","labels":"urgent"}`)
	c.Fails("conflict", "labels", "remember", `{"done":"tax","if_unchanged_since":%d}`, told)

	finished := c.OK("remember", `{"done":"tax"}`)
	want(t, finished, "[finished,node.status,node.done]", `[["tax"],"obsolete",`+finished.Get("node.valid_to").Raw+`]`)
	want(t, c.OK("history", `{}`), "changes.0.summary", `"finished 1 fact"`)
	wantShown(c, "")
	for _, again := range []string{`{"done":"tax"}`, `{"done":true,"text":"tax","about":["ana"]}`, `{"done":"tax","text":"tax"}`} {
		want(t, c.OK("remember", again), "[node.done,change]", `[`+finished.Get("node.done").Raw+`]`)
	}
	c.OK("undo", `{}`)
	wantShown(c, "tax")

	reply := c.OK("remember", `{"done":"tax","valid_to":"2020-02-03","id":"refund","text":"The refund is 40 euros"}`)
	want(t, reply, "[finished,node.id,node.about,node.status,node.properties.kind]", `[["tax"],"refund",["ana"],"active"]`)
	wantFact(c, "tax", "done", `"2020-02-02T15:00:00Z"`)

	c.OK("batch", ops("remember", `{"id":"a","text":"a","kind":"task"}`, "remember", `{"id":"b","text":"b","kind":"task"}`, "remember", `{"done":["a","b"]}`))
	want(t, c.OK("history", `{}`), "changes.0.summary", `"added 2 facts"`)
	if !c.OK("get_node", `{"id":"b"}`).Get("node.done").Exists() {
		t.Error("a batch did not finish its task")
	}
	c.Fails("invalid_argument", "not a task", "remember", `{"done":"refund"}`)
	c.Fails("not_found", "no fact has the id", "remember", `{"done":"nothing"}`)
	c.Fails("invalid_argument", "both done and", "remember", `{"done":"a","retract":"a"}`)
}

func TestATaskThatWasCalledOffIsNotDone(t *testing.T) {
	_, c := diary(t, "UTC")
	wantNotDone := func(id, status string) {
		t.Helper()
		wantFact(c, id, "[status,done]", `["`+status+`"]`)
	}
	tell(c, "task", "dropped", "")
	c.OK("remember", `{"retract":"dropped"}`)
	wantNotDone("dropped", "obsolete")
	c.Fails("conflict", "was retracted", "remember", `{"done":"dropped"}`)
	tell(c, "", "dropped-reworded", `,"supersedes":"dropped"`)
	wantNotDone("dropped-reworded", "obsolete")

	tell(c, "task", "first", `,"due":"2990-01-31","cues":["levy"],"files":["tax.ods"]`)
	tell(c, "", "second", `,"supersedes":"first"`)
	wantNotDone("first", "superseded")
	wantFact(c, "second", "properties.[kind,due,cues,files]", `["task","2990-01-31",["levy"],["tax.ods"]]`)
	c.Fails("conflict", `superseded by "second"`, "remember", `{"done":"first"}`)
	c.OK("delete_node", `{"id":"second"}`)
	c.OK("remember", `{"done":"first","valid_to":"2020-01-01"}`)
	tell(c, "", "third", `,"supersedes":"first"`)
	wantNotDone("first", "superseded")
	wantFact(c, "third", "done", `"2020-01-01T00:00:00Z"`)
	c.OK("delete_node", `{"id":"third"}`)
	wantFact(c, "first", "done", `"2020-01-01T00:00:00Z"`)
	c.OK("remember", `{"retract":"first"}`)
	wantNotDone("first", "obsolete")

	for _, id := range []string{"chore1", "chore2", "chore3"} {
		tell(c, "task", id, `,"key":"chore"`)
	}
	c.OK("remember", `{"done":"chore3","valid_to":"2020-01-01"}`)
	wantFact(c, "chore3", "done", `"2020-01-01T00:00:00Z"`)
	wantNotDone("chore2", "superseded")
	wantShown(c, "")
	tell(c, "task", "chore4", `,"key":"chore"`)
	wantFact(c, "chore3", "done", `"2020-01-01T00:00:00Z"`)
	wantShown(c, "chore4")
}

func TestADeadlineInTheDatesOfATask(t *testing.T) {
	_, c := diary(t, "UTC")
	tell(c, "task", "from", `,"valid_from":"2990-01-31"`)
	tell(c, "task", "to", `,"valid_to":"2990-01-31"`)
	tell(c, "task", "both", `,"valid_from":"2990-01-31","valid_to":"2990-01-31"`)
	tell(c, "task", "keyed", `,"key":"tax","valid_from":"2990-01-31"`)
	tell(c, "task", "sooner", `,"key":"tax","valid_from":"2990-01-10"`)
	wantShown(c, "both from sooner to")
	want(t, c.OK("timeline", `{"id":"ana"}`), `[events.#.done,events.#(due=="2990-01-31T00:00:00Z")#|#]`, `[[],4]`)

	tell(c, "", "reworded", `,"supersedes":"from"`)
	wantFact(c, "reworded", "[status,properties.due]", `["active","2990-01-31"]`)
	tell(c, "task", "dropped", `,"valid_from":"2990-01-31"`)
	c.OK("remember", `{"retract":"dropped"}`)
	c.OK("remember", `{"done":["both","to","sooner","reworded"]}`)
	wantShown(c, "")
	want(t, c.OK("timeline", `{"id":"ana"}`), "events.#.done|#", "4")
}

func TestARepeatOnlyAddsItsCues(t *testing.T) {
	_, c := diary(t, "UTC")
	tell(c, "fact", "skoda", `,"key":"car","cues":["vehicle"]`)
	again := c.OK("remember", `{"text":"skoda","kind":"fact","about":["ana"],"key":"car","cues":["drive","vehicle"],"files":["car.md"]}`)
	want(t, again, "[existing,node.properties.cues,node.properties.files]", `[true,["vehicle","drive"],["car.md"]]`)
	tell(c, "", "kia", `,"key":"car","files":[]`)
	wantFact(c, "kia", "properties.[cues,files]", `[["vehicle","drive"]]`)
}
