//go:build unix

package durability

import (
	"fmt"
	"testing"
	"time"

	"loregraph/test/internal/harness"
)

// shiftChange dates a change of the default memory as if the clock had been off.
func shiftChange(t *testing.T, u *harness.User, change int, interval string) {
	t.Helper()
	runSQL(t, u.File("memory"), fmt.Sprintf(`UPDATE journal SET changed_at = (changed_at::TIMESTAMP + INTERVAL '%s')::TIMESTAMPTZ WHERE change = %d`, interval, change))
}

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339Nano) }

func TestAWriteUnderAClockThatIsAYearAhead(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", note("a"))
	first := stamp(time.Now())
	u.Run("call", "add_node", note("ahead"))
	shiftChange(t, u, 2, "365 days")

	c := u.StartChecked()
	nextMonth := stamp(time.Now().AddDate(0, 1, 0))
	c.OK("add_node", `{"id":"ending","type":"note","valid_to":%q}`, nextMonth)
	third := stamp(time.Now())
	c.OK("add_node", `{"id":"upcoming","type":"note","valid_from":%q}`, nextMonth)
	created := c.OK("add_node", note("last")).Get("change")
	found := func(knownAt string) string {
		return c.OK("search", `{"query":"","known_at":%s}`, knownAt).Get("nodes.#.id").Raw
	}
	for knownAt, want := range map[string]string{
		"null":            `["last","ending","ahead","a"]`,
		`"` + third + `"`: `["ending","ahead","a"]`,
		`"` + first + `"`: `["a"]`,
	} {
		if got := found(knownAt); got != want {
			t.Errorf("known at %s: %s, want %s", knownAt, got, want)
		}
	}
	harness.Want(t, c.OK("history", `{"since":%q}`, third), "changes.#.change", "[5,4]")
	if at := c.OK("history", `{"change":%d}`, created.Int()).Get("changes.0.at").Time(); time.Since(at).Abs() > time.Hour {
		t.Errorf("a later change is dated %s", at)
	}
}

func TestAWriteUnderAClockThatIsAYearBehind(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", note("a"))
	first := stamp(time.Now())
	for _, id := range []string{"b", "behind", "c"} {
		u.Run("call", "add_node", note(id))
	}
	shiftChange(t, u, 3, "-365 days")
	harness.Want(t, u.Start().OK("search", `{"query":"","known_at":%q}`, first), "nodes.#.id", `["a"]`)
}

func TestAClockThatWentBackALittle(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", fmt.Sprintf(`{"id":"a","type":"note","valid_from":%q}`, stamp(time.Now().Add(9*time.Minute))))
	shiftChange(t, u, 1, "10 minutes")
	c := u.StartChecked()
	c.OK("add_node", note("b"))
	harness.Want(t, c.OK("search", `{"query":""}`), "nodes.#.id", `["b","a"]`)
	if times := c.OK("history", `{}`).Get("changes.#.at").Array(); times[0].Time().Before(times[1].Time()) {
		t.Errorf("time runs backwards: %v", times)
	}
}

func TestAFactFromAClockThatWasAheadCanBeReplaced(t *testing.T) {
	for _, earlier := range []bool{false, true} {
		u := harness.NewUser(t)
		if earlier {
			u.Run("call", "remember", `{"text":"Ana lives in Rome","key":"home"}`)
		}
		before := stamp(time.Now())
		u.Run("call", "remember", `{"text":"Ana lives in Oslo","key":"home"}`)
		for _, column := range []string{"created_at", "updated_at", "valid_from", "valid_to"} {
			runSQL(t, u.File("memory"), fmt.Sprintf(`UPDATE nodes SET %s = (%[1]s::TIMESTAMP + INTERVAL '365 days')::TIMESTAMPTZ WHERE %[1]s > '%s'`, column, before))
		}
		c := u.Start()
		reply := c.OK("remember", `{"id":"later","text":"Ana lives in Lima","key":"home"}`)
		harness.Want(t, reply, "[node.status,node.valid_to]", `["active"]`)
		for _, at := range []time.Time{time.Now(), time.Now().AddDate(2, 0, 0)} {
			harness.Want(t, c.OK("search", `{"query":"lives","valid_at":%q}`, stamp(at)), "nodes.#.id", `["later"]`)
		}
	}
}
