package project_test

import (
	"testing"

	"loregraph/test/internal/harness"
)

func TestWhatFollowsARetractedTaskOrEventIsAPlainFact(t *testing.T) {
	alpha, _, outside := twoRepositories(t)
	const task, event = `"kind": "task", "due": "2990-01-05"`, `"kind": "event", "valid_from": "2990-01-10", "valid_to": "2990-01-12"`
	cases := []struct{ old, given, want string }{
		{task, ``, `{}`},
		{task + `, "key": "flight"`, ``, `{"key":"flight"}`},
		{task + `, "key": "hotel"`, `, "valid_to": "2989-01-01"`, `{"key":"hotel"}`},
		{task, `, "kind": "task"`, `{"kind":"task"}`},
		{task, `, "due": "2990-02-01"`, `{"kind":"task","due":"2990-02-01"}`},
		{event, ``, `{}`},
		{event + `, "key": "trip"`, ``, `{"key":"trip"}`},
		{event, `, "kind": "event"`, `{"kind":"event"}`},
		{`"kind": "knowledge"`, ``, `{"kind":"knowledge"}`},
	}
	for _, c := range []*harness.Client{alpha, outside} {
		for i, test := range cases {
			old := remember(c, `{"text": "Plan %d", %s}`, i, test.old)
			reply := c.OK("remember", `{"retract": %q, "text": "Plan %d is off"%s}`, old, i, test.given)
			harness.Want(t, reply, "node.{properties.key,properties.kind,properties.due,valid_to}", test.want)
		}
	}
}

func TestCallingOffAnEventLeavesTheFactThatItWouldHaveEnded(t *testing.T) {
	alpha, _, outside := twoRepositories(t)
	for _, c := range []*harness.Client{alpha, outside} {
		home := remember(c, `{"text": "The office is in Leeds", "key": "office"}`)
		move := remember(c, `{"text": "The office moves to York", "key": "office", "kind": "event", "valid_from": "2990-01-10"}`)
		wantStatus(c, "active", home, remember(c, `{"retract": %q, "text": "The move is off"}`, move))
	}
}
