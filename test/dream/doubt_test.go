package dream

import (
	"testing"
)

func TestUpkeepQueuesWhatIsInDoubt(t *testing.T) {
	var w world
	w.node("yes", "_fact", `{"text":"Yes","session":"chat"}`)
	w.node("question", "_fact", `{"text":"And the other one?","session":"chat"}`)
	w.node("yes-again", "_fact", `{"text":"Yes","session":"chat"}`)
	w.named("plumber", "person", "John Smith")
	w.named("dentist", "person", "John Smith")
	w.fact("pipes", "plumber", `{"text":"Mends pipes"}`)
	c := start(w.user(t))
	want(t, c.OK("upkeep", `{"action":"run"}`), "round.mended", "0")
	if found := queue(c, "duplicate"); len(found) != 2 {
		t.Errorf("want both pairs in the queue, got %v", found)
	}
}

func TestDreamingLeavesPlanningAlone(t *testing.T) {
	var w world
	for _, typeName := range []string{"_world", "_skill", "_constraint", "_step"} {
		w.named(typeName+":a", typeName, "Door")
		w.named(typeName+":b", typeName, "Door")
		w.named(typeName+":c", "topic", "Door")
	}
	w.named("ana", "person", "Ana")
	c := start(w.user(t))
	want(t, c.OK("upkeep", `{"action":"run"}`), "round.mended", "0")
	want(t, c.OK("dreaming", `{}`), "[total,nodes.#.id]", `[1,["ana"]]`)
	want(t, c.OK("dreaming", `{"focus":"issues"}`), "findings.#.node_ids", `[["ana"]]`)
}
