package dream

import (
	"testing"

	"loregraph/internal/graph"
	"loregraph/test/internal/harness"
)

func TestUpkeepKeepsARelationThatWaitsForItsEntity(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "create_relations", `{"relations":[{"from":"Ana","to":"Atlas","relationType":"works_on"}]}`)
	c := start(u)
	want(t, c.OK("upkeep", `{"action":"run"}`), "round.mended", "0")
	want(t, c.OK("checkup", `{}`), "findings.dangling_edge", "1")
}

func TestUpkeepKeepsEventsWithTheSameWords(t *testing.T) {
	var w world
	w.named("ana", "person", "Ana")
	w.fact("monday", "ana", `{"text":"Ana ran","kind":"event"}`).CreatedAt = daysAgo(2)
	w.fact("tuesday", "ana", `{"text":"Ana ran","kind":"event"}`).CreatedAt = daysAgo(1)
	want(t, start(w.user(t)).OK("upkeep", `{"action":"run"}`), "round.mended", "0")
}

func TestAContradictionEndsTheEarlierByDate(t *testing.T) {
	moved := daysAgo(100).Seconds()
	w := world{patch: "edges: {lives_in: {description: Home, single: true}}"}
	for _, id := range []string{"ana", "bo", "cy", "oslo", "lima"} {
		w.named(id, "topic", id)
	}
	w.fact("now", "ana", `{"text":"Ana lives in Oslo","key":"home"}`).ValidFrom = moved
	w.fact("before", "ana", `{"text":"Ana lives in Lima","key":"home"}`).ValidFrom = daysAgo(900)
	w.fact("usual", "bo", `{"text":"Bo works in Oslo","key":"office"}`).ValidFrom = daysAgo(900)
	w.fact("for-a-week", "bo", `{"text":"Bo works in Lima","key":"office"}`).Validity = graph.Validity{ValidFrom: daysAgo(2), ValidTo: daysAgo(-5)}
	w.edge("dated", "cy", "lives_in", "lima").ValidFrom = daysAgo(900)
	w.edge("said-later", "cy", "lives_in", "oslo")
	c := start(w.user(t))
	for _, f := range queue(c, "contradiction") {
		apply(c, f)
	}
	want(t, c.OK("get_node", `{"ids":["now","before","usual","for-a-week"]}`), "nodes.#.status", `["active","obsolete","active","active"]`)
	want(t, c.OK("get_node", `{"id":"before"}`), "node.valid_to", `"`+moved.String()+`"`)
	want(t, c.OK("list_edges", `{"source_id":"cy"}`), "edges.#.id", `["said-later"]`)
	want(t, c.OK("dreaming", `{"kind":"contradiction"}`), "total", "0")
}

func TestFixesEndNothingThatStillHolds(t *testing.T) {
	first, soon := daysAgo(50).Seconds(), daysAgo(-5).Seconds()
	var w world
	w.named("ana", "person", "Ana")
	w.named("atlas", "project", "Atlas")
	w.fact("ending", "ana", `{"text":"Ana leads the team"}`).ValidTo = soon
	w.fact("open", "ana", `{"text":"Ana leads the team."}`)
	w.fact("early", "ana", `{"text":"Ana has a desk"}`).Validity = graph.Validity{ValidFrom: first, ValidTo: soon}
	w.fact("late", "ana", `{"text":"Ana has a desk."}`).ValidFrom = daysAgo(10)
	w.fact("spring", "ana", `{"text":"Ana flew to Lima","kind":"event"}`).ValidFrom = daysAgo(200)
	w.fact("autumn", "ana", `{"text":"Ana flew to Lima","kind":"event"}`).ValidFrom = daysAgo(20)
	w.fact("home", "ana", `{"text":"Oslo","key":"home"}`)
	w.fact("birthplace", "ana", `{"text":"Oslo","key":"birthplace"}`)
	allergy := w.fact("allergy", "ana", `{"text":"Ana is allergic to nuts"}`)
	allergy.CreatedAt = daysAgo(400)
	allergy.Labels = "health"
	w.edge("always", "ana", "works_on", "atlas")
	w.edge("as-stand-in", "ana", "works_on", "atlas").ValidTo = soon
	c := start(w.user(t))
	for range 2 {
		for _, f := range queue(c, "") {
			apply(c, f)
		}
	}
	want(t, c.OK("dreaming", `{"focus":"issues"}`), "total", "0")
	want(t, c.OK("get_node", `{"ids":["ending","late","spring","autumn","home","birthplace","allergy"]}`),
		"[nodes.#.id,nodes.#.valid_to,nodes.1.valid_from,nodes.6.labels]",
		`[["open","early","spring","autumn","home","birthplace","allergy"],[],"`+first.String()+`","health,archived"]`)
	want(t, c.OK("list_edges", `{"source_id":"ana"}`), "count", "2")
}
