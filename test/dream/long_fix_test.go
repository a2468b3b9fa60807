package dream

import (
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestAFixNeverCarriesCutText(t *testing.T) {
	for size, tool := range map[int]string{20_000: "update_node", 50_000: "dismiss"} {
		c := start(harness.NewUser(t))
		c.OK("apply_schema", `{"yaml":"nodes: {box: {description: A box, properties: {weight: {type: number}}}}"}`)
		value := strings.Repeat("x", size)
		c.OK("add_node", `{"id":"b","type":"box","properties":{"weight":%q}}`, value)
		finding := queue(c, "schema_violation")[0]
		harness.Want(t, finding, "fix.tool", `"`+tool+`"`)
		apply(c, finding)
		key := map[string]string{"update_node": "weight_as_written", "dismiss": "weight"}[tool]
		page := c.OK("get_node", `{"id":"b","property":%q,"offset":%d}`, key, size-3)
		harness.Holds(t, page.Raw, `"xxx"`)
	}
}

func TestAWriteUnderAnOldNameIsToldTheNewOne(t *testing.T) {
	c := start(harness.NewUser(t))
	c.OK("apply_schema", `{"yaml":"migrations: [rename_node: {from: person, to: human}]"}`)
	harness.Holds(t, c.OK("add_node", `{"type":"person"}`).Get("warnings.0").Str, `renamed to "human"`)
}
