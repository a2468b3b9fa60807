package notes

import (
	"strings"
	"testing"
	"time"
)

func TestBasicMemoryIsToldOnce(t *testing.T) {
	const head = "---\ntype: note\npermalink: p\n---\n"
	w := newWriter(t, files{
		"Tea.md": head + "## Observations\n- [assam] Malty, with a strong body #taste\n- [ceylon] Brisk, with a light body\n" +
			"- [pot] The blue pot holds six cups\n- [pot] The red pot now holds four cups\n\n" +
			"## Relations\n- part_of [[Drinks]]\n- part_of [[Breakfast]]\n- part_of [[Trade]]\n",
		"Drinks.md": "Poured.", "Breakfast.md": "Eaten.", "Trade.md": "Shipped.",
	})
	w.date("Tea.md", time.Date(2015, 3, 1, 12, 0, 0, 0, time.UTC))
	want(t, w.sync(), "facts", "4")

	found := w.agent.OK("recall", `{"query": "malty assam"}`)
	want(t, found, "items.#.[text,source,valid_from]", `[["assam: Malty, with a strong body","Tea.md:6","2015-03-01T12:00:00Z"]]`)
	edges := w.agent.OK("recall", `{"query": "what is Tea part of?"}`)
	same(t, sorted(edges.Get(`items.#(text%"*part_of*")#.text`)), "Tea part_of Breakfast Tea part_of Drinks Tea part_of Trade")
	want(t, w.Run("dream", "--json").JSON(), "findings", "[]")

	w.agent.OK("remember", `{"text": "The kettle is broken", "valid_from": "2010-01-01"}`)
	brief := w.agent.Call("bootstrap", `{}`).Get("briefing").String()
	if stored, drawn := strings.Index(brief, "The kettle"), strings.Index(brief, "assam: Malty"); stored < 0 || drawn < stored || strings.Count(brief, "Malty") != 1 {
		t.Errorf("the briefing is:\n%s", brief)
	}

	// The passage still has the line, and must not tell it in place of the fact.
	w.agent.OK("remember", `{"retract": %q}`, found.Get("items.0.id").String())
	want(t, w.agent.OK("recall", `{"query": "malty assam"}`), "found", "false")
}
