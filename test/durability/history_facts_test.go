//go:build unix

package durability

import (
	"testing"

	"loregraph/test/internal/harness"
)

func TestHistoryTellsWhatBecameOfANodesFacts(t *testing.T) {
	u := harness.NewUser(t)
	c := u.StartChecked()
	for _, id := range []string{"ana", "bo", "atlas"} {
		c.OK("add_node", note(id))
	}
	step := func(summary, facts, tool, arguments string, args ...any) {
		t.Helper()
		change := c.OK(tool, arguments, args...).Get("change").Raw
		latest := c.OK("history", `{"id":"ana","limit":1}`)
		if summary == "" {
			if latest.Get("changes.0.change").Raw == change {
				t.Errorf("%s %s is not about Ana", tool, arguments)
			}
			return
		}
		harness.Want(t, latest, "changes.0.[change,summary]", `[`+change+`,"`+summary+`"]`)
		harness.Want(t, latest, "changes.0.facts.#.[id,action]", facts)
	}
	step("added 1 fact", `[["tea","added"]]`, "remember", `{"id":"tea","text":"Ana likes tea","about":["ana"]}`)
	step("updated 1 fact", `[["tea","updated"]]`, "update_node", `{"id":"tea","properties":{"source":"user"}}`)
	step("retracted 1 fact", `[["tea","retracted"]]`, "remember", `{"retract":"tea"}`)
	harness.Holds(t, u.Run("history", "ana").Stdout, "retracted: Ana likes tea")
	step("reopened 1 fact", `[["tea","reopened"]]`, "undo", `{}`)
	step("added 1 fact, superseded 1 fact", `[["mate","added"],["tea","superseded"]]`, "remember", `{"id":"mate","text":"Ana likes mate","supersedes":"tea"}`)
	step("ended 1 fact", `[["mate","ended"]]`, "update_node", `{"id":"mate","valid_to":"2999-01-01"}`)
	step("deleted 1 fact", `[["tea","deleted"]]`, "delete_node", `{"id":"tea"}`)
	harness.Want(t, c.OK("history", `{"id":"ana","offset":4,"limit":1}`), "changes.0.facts.#.[id,action]", `[["tea","retracted"]]`)

	step("", "", "remember", `{"id":"tea","text":"Bo likes tea","about":["bo"]}`)
	step("", "", "remember", `{"retract":"tea"}`)
	step("added 1 edge", "", "add_edge", `{"id":"job","type":"relates_to","source_id":"atlas","target_id":"ana","properties":{"a":1,"type":"_about"}}`)
	step("", "", "update_node", `{"id":"atlas","labels":"busy"}`)
	step("ended 1 edge", "", "update_edge", `{"id":"job","valid_to":"2025-01-01"}`)
	step("updated 1 node, merged 1 node, updated 1 edge", "", "merge_nodes", `{"keep":"ana","merge":["bo"]}`)
	step("updated 1 fact", `[["tea","updated"]]`, "update_node", `{"id":"tea","labels":"old"}`)
}
