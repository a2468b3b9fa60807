//go:build unix

package page_test

import (
	"testing"

	"loregraph/test/internal/harness"
)

// The agent has a server of its own, which must hear of what makes no change.
func TestReviewReachesAnotherServerInPostgres(t *testing.T) {
	u, memory := harness.NewUser(t), harness.StartPostgres(t).URL("work")
	agent := u.Start(memory, "--tools", "default,planning,maintenance")
	agent.OK("remember", `{"id":"maybe","text":"Bo may go abroad","source":"Bo","confidence":0.2}`)
	agent.OK("dismiss", `{"id":%s}`, agent.OK("dreaming", `{"focus":"issues"}`).Get("findings.0.id").Raw)
	gateSkill(agent, "deploy")
	p := open(t, start(u, "ui", memory, "--no-open"))
	p.sees("nav", "Review")
	p.goTo("review?show=dismissed")

	p.click(".decision button", "Deny")
	p.submit()
	agent.Fails("conflict", "said no", "apply_action", `{"skill":"deploy"}`)
	p.click(".decision button", "Take the dismissal back")
	p.stored(agent, "checkup", `{}`, "[dismissed,open]", "[0,1]")

	p.goTo("review")
	p.click(".decision button", "It is not true")
	p.sees("dialog .effects", "Bo may go abroad")
	p.submit()
	p.stored(agent, "get_node", `{"id":"maybe"}`, "node.status", `"obsolete"`)
}
