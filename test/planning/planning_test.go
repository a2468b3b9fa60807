// Package planning tests skills, plans and constraints through the built binary.
package planning

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

var want = harness.Want

func TestPlanApproveAndActFromTheCommandLine(t *testing.T) {
	u := harness.NewUser(t)
	call := func(tool, arguments string) gjson.Result { return u.Run("call", tool, arguments).JSON() }

	want(t, call("set_world_state", `{"state":{"cash":100,"apples":0}}`), "episode", "1")
	call("register_skill", `{"name":"buy_apples","precondition":[{"key":"cash","op":"ge","value":10}],
		"effect":[{"key":"cash","op":"sub","value":10},{"key":"apples","op":"add","value":5}]}`)
	call("register_skill", `{"name":"sell_apples","precondition":[{"key":"apples","op":"ge","value":5}],
		"effect":[{"key":"apples","op":"sub","value":5},{"key":"cash","op":"add","value":30}]}`)
	call("set_constraint", `{"kind":"gate","skill":"sell_apples","reason":"I set the price"}`)

	plan := call("plan", `{"goal":[{"key":"cash","op":"ge","value":120}]}`)
	want(t, plan, "[found,cost]", "[true,2]")
	want(t, plan, "steps", `[{"skill":"buy_apples","cost":1},{"skill":"sell_apples","cost":1,"needs_approval":true}]`)

	want(t, call("apply_action", `{"skill":"buy_apples"}`), "state", `{"cash":90,"apples":5}`)
	want(t, u.Pipe("", "call", "apply_action", `{"skill":"sell_apples"}`).JSON(), "success", "false")
	want(t, u.Run("approve", "sell_apples", "--json").JSON(), "success", "true")
	want(t, call("apply_action", `{"skill":"sell_apples"}`), "state", `{"cash":120,"apples":0}`)

	impossible := call("plan", `{"goal":[{"key":"pears","op":"ge","value":1}]}`)
	want(t, impossible, "[found,status,unmet]", `[false,"impossible",[{"key":"pears","op":"ge","value":1}]]`)
}

const (
	toolsets = "default,planning,compat"
	goal     = `{"goal":[{"key":"at","op":"eq","value":"work"}]}`
)

func commute(c *harness.Client) {
	c.OK("set_world_state", `{"state":{"at":"home","cash":10}}`)
	c.OK("register_skill", `{"name":"taxi","cost":0.5,"effect":[{"key":"at","op":"set","value":"work"},{"key":"cash","op":"sub","value":15}]}`)
	c.OK("register_skill", `{"name":"bus","cost":1.2,"precondition":[],"effect":[{"key":"at","op":"set","value":"work"}]}`)
}

func start(t *testing.T) (*harness.User, *harness.Client) {
	u := harness.NewUser(t)
	c := u.StartChecked("--tools", toolsets)
	commute(c)
	return u, c
}

func TestBadInput(t *testing.T) {
	_, c := start(t)
	c.Fails("invalid_argument", "Choose from", "plan", `{"goal":[{"key":"cash","op":">=","value":1}]}`)
	c.Fails("invalid_argument", "Choose from", "register_skill", `{"name":"x","effect":[{"key":"a","op":"eq","value":1}]}`)
	c.Fails("invalid_argument", "positive", "register_skill", `{"name":"x","cost":0,"effect":[]}`)
	c.Fails("invalid_argument", "needs a number", "plan", `{"goal":[{"key":"cash","op":"ge","value":"ten"}]}`)
	c.Fails("invalid_argument", `string "home"`, "plan", `{"goal":[{"key":"at","op":"gt","value":1}]}`)
	c.Fails("invalid_argument", "holds itself", "register_skill", `{"name":"bus","steps":["bus"]}`)
	c.Fails("not_found", `"taxi"`, "apply_action", `{"skill":"taxy"}`)
	c.OK("register_skill", `{"name":"odd","effect":[{"key":"cash","op":"add","value":1},{"key":"at","op":"add","value":1}]}`)
	c.Fails("invalid_argument", "mixes", "apply_action", `{"skill":"odd"}`)
	want(t, c.OK("get_world_state", `{}`), "state", `{"at":"home","cash":10}`)
}

func TestFailuresSteerLaterPlans(t *testing.T) {
	_, c := start(t)
	for _, cheapest := range []string{`["taxi",0.5]`, `["taxi",1]`, `["bus",1.2]`} {
		want(t, c.OK("plan", goal), "[steps.0.skill,cost]", cheapest)
		c.OK("report_result", `{"skill":"taxi","success":false}`)
	}
}

func TestABanHoldsAgainstEveryTool(t *testing.T) {
	u, c := start(t)
	c.OK("set_constraint", `{"kind":"forbidden","state":[{"key":"cash","op":"lt","value":0}],"reason":"no debt"}`)
	want(t, c.OK("plan", goal), "steps.#.skill", `["bus"]`)
	c.Fails("conflict", "no debt", "apply_action", `{"skill":"taxi"}`)
	c.OK("add_node", `{"id":"decoy","type":"note"}`)
	c.OK("register_skill", `{"name":"bus","effect":[{"key":"at","op":"set","value":"work"}]}`)
	ban := c.OK("set_constraint", `{"kind":"forbidden","skill":"bus"}`).Get("change").Int()

	for _, attempt := range [][2]string{
		{"delete_node", `{"id":"_constraint:skill:bus"}`},
		{"update_node", `{"id":"_constraint:skill:bus","valid_to":"2001"}`},
		{"update_node", `{"id":"_world:state","properties":{"state":{}}}`},
		{"add_node", `{"id":"_constraint:walk","type":"note"}`},
		{"batch", `{"ops":[{"tool":"delete_node","args":{"id":"_constraint:skill:bus"}}]}`},
		{"merge_nodes", `{"keep":"decoy","merge":["_constraint:skill:bus"]}`},
		{"apply_schema", `{"yaml":"migrations: [{merge_node: {from: _constraint, to: note}}]"}`},
		{"apply_action", `{"skill":"bus","approved":true}`},
		{"set_constraint", `{"kind":"gate","skill":"bus"}`},
		{"set_constraint", `{"kind":"none","skill":"bus"}`},
		{"undo", `{}`},
	} {
		want(t, c.Call(attempt[0], attempt[1]), "success", "false")
	}
	u.Pipe("", "call", "delete_entities", `{"entityNames":["_constraint:skill:bus"]}`)
	want(t, c.OK("history", `{"limit":1}`), "changes.0.op", `"set_constraint"`)
	c.OK("register_skill", `{"name":"bus","cost":2,"effect":[{"key":"at","op":"set","value":"work"}]}`)
	c.Fails("conflict", "forbidden", "apply_action", `{"skill":"bus"}`)
	want(t, c.OK("plan", goal), "found", "false")

	asked := c.Call("undo", `{"change":%d}`, ban).Get("error.approval.id").Str
	u.Run("approve", asked)
	c.OK("undo", `{"change":%d}`, ban)
	c.OK("apply_action", `{"skill":"bus"}`)
	u.Run("check")
}

func TestAnApprovalIsForOneUseOfOneDefinition(t *testing.T) {
	u, c := start(t)
	c.OK("set_constraint", `{"kind":"gate","skill":"taxi"}`)
	u.Refused("no request", "approve", "taxi")
	ask := func() { c.Fails("conflict", "loregraph approve", "apply_action", `{"skill":"taxi"}`) }
	ask()
	want(t, u.Run("approve", "--json").JSON(), "requests.#.[id,client,approved]", `[["taxi","test",false]]`)
	u.Run("approve", "taxi")
	c.OK("apply_action", `{"skill":"taxi"}`)
	c.OK("undo", `{}`)
	ask()
	u.Run("approve", "taxi")
	c.OK("register_skill", `{"name":"taxi","effect":[{"key":"cash","op":"sub","value":1000}]}`)
	ask()
	u.Refused("out of date", "approve", "taxi") // the request that was read, not the one slipped in after it
	c.Fails("conflict", "cash sub 1000", "apply_action", `{"skill":"taxi"}`)
	u.Refused("no tool", "call", "approve", `{"id":"taxi"}`)
}

func TestADenialReachesTheAgentUntilItIsTakenBack(t *testing.T) {
	u, c := start(t)
	listed := func(requests string) {
		t.Helper()
		want(t, u.Run("approve", "--json").JSON(), "{requests.#.id,denied.#.id}.@values", requests)
	}
	gate := c.OK("set_constraint", `{"kind":"gate","skill":"taxi"}`).Get("change").Int()
	c.Fails("conflict", "needs the user's approval", "apply_action", `{"skill":"taxi"}`)
	u.Refused("only with a denial", "approve", "taxi", "--reason", "Why not")
	u.Refused("no answer to take back", "approve", "taxi", "--take-back")
	u.Run("approve", "taxi", "--deny", "--reason", "Walk, it is sunny")
	c.OK("remember", `{"id":"pin","text":"The PIN is 7391"}`)
	u.Run("purge", "pin", "--yes")
	c.Fails("conflict", `said no to this, and nothing was changed. Their reason: "Walk, it is sunny". Do not act, do not ask again`, "apply_action", `{"skill":"taxi"}`)
	listed(`[[],["taxi"]]`)
	u.Run("approve", "taxi", "--take-back")
	listed(`[["taxi"]]`)
	u.Run("approve", "taxi")
	u.Run("approve", "taxi", "--take-back")
	c.Fails("conflict", "needs the user's approval", "apply_action", `{"skill":"taxi"}`)

	asked := c.Call("set_constraint", `{"kind":"none","skill":"taxi"}`).Get("error.approval.id").Str
	u.Run("approve", asked, "--deny")
	c.Fails("conflict", "said no", "undo", `{"change":%d}`, gate)
	u.Run("approve", asked)
	c.OK("set_constraint", `{"kind":"none","skill":"taxi"}`)

	// A denial quotes its skill, and so must go when that is erased.
	c.OK("set_constraint", `{"kind":"gate","skill":"taxi"}`)
	c.Fails("conflict", "approval", "apply_action", `{"skill":"taxi"}`)
	u.Run("approve", "taxi", "--deny")
	u.Run("purge", "_skill:taxi", "--yes")
	listed(`[[]]`)
}

func TestAnOutdatedRequestCannotBeApproved(t *testing.T) {
	u, c := start(t)
	c.OK("set_constraint", `{"kind":"gate","skill":"taxi"}`)
	c.Fails("conflict", "approval", "apply_action", `{"skill":"taxi"}`)
	lift := c.Call("set_constraint", `{"kind":"none","skill":"taxi"}`).Get("error.approval.id").Str
	c.OK("set_constraint", `{"kind":"forbidden","skill":"taxi"}`)
	u.Refused("can no longer do this", "approve", "taxi")
	u.Refused("The rule has changed", "approve", lift)
	want(t, u.Run("approve", "--json").JSON(), "[requests.#,outdated.#]", "[0,2]")
}

func TestThePersonIsAskedThroughTheirOwnClient(t *testing.T) {
	for _, protocol := range []string{"2025-06-18", ""} {
		u, owner := start(t)
		owner.OK("set_constraint", `{"kind":"gate","state":[{"key":"cash","op":"lt","value":0}],"reason":"debt"}`)
		answers := []*mcp.ElicitResult{
			{Action: "decline"}, {Action: "accept", Content: map[string]any{"approve": false}}, {Action: "accept", Content: map[string]any{"approve": true}},
		}
		c := harness.Connect(t, u.Command("--tools", toolsets), harness.Options{Protocol: protocol, Client: &mcp.ClientOptions{
			ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (answer *mcp.ElicitResult, _ error) {
				if !strings.Contains(req.Params.Message, "debt") {
					t.Errorf("the question was %q", req.Params.Message)
				}
				answer, answers = answers[0], answers[1:]
				return answer, nil
			},
		}})
		c.Fails("conflict", "refused", "apply_action", `{"skill":"taxi"}`)
		c.Fails("conflict", "refused", "apply_action", `{"skill":"taxi"}`)
		want(t, c.OK("apply_action", `{"skill":"taxi"}`), "state.cash", "-5")
		c.OK("apply_action", `{"skill":"bus"}`) // the gate guards only the way in
	}
}

func TestReplayFindsTheFirstDifference(t *testing.T) {
	_, c := start(t)
	c.Fails("not_found", "no steps", "replay", `{}`)
	c.OK("apply_action", `{"skill":"bus"}`)
	c.OK("apply_action", `{"skill":"taxi"}`)
	want(t, c.OK("replay", `{}`), "[first_difference,steps.#.after.cash]", "[null,[10,-5]]")
	c.OK("set_world_state", `{"state":{"cash":50},"merge":true}`)
	c.OK("apply_action", `{"skill":"bus"}`)
	c.OK("set_world_state", `{"state":{}}`)
	want(t, c.OK("replay", `{}`), "first_difference", `{"step":3,"skill":"bus","reason":"the world was changed before this step: cash is 50, not -5"}`)
	c.OK("register_skill", `{"name":"taxi","effect":[{"key":"cash","op":"sub","value":20}]}`)
	want(t, c.OK("replay", `{"episode":1}`), "first_difference.[step,reason]", `[2,"the skill has other effects now: cash is -10, not -5"]`)
}

func TestCompoundSkillsInheritConstraints(t *testing.T) {
	_, c := start(t)
	for episode := range 3 {
		c.OK("set_world_state", `{"state":{"cash":20}}`)
		c.OK("apply_action", `{"skill":"bus"}`)
		c.OK("apply_action", `{"skill":"taxi"}`)
		c.OK("report_result", `{"skill":"taxi","success":%v}`, episode > 0)
	}
	c.OK("set_constraint", `{"kind":"forbidden","skill":"taxi"}`)
	want(t, c.OK("extract_skills", `{}`), "skills.#.[name,times,cost,constraints.0.skill]", `[["bus+taxi",2,1.7,"taxi"]]`)
	c.OK("register_skill", `{"name":"bus+taxi","cost":0.1,"effect":[{"key":"at","op":"set","value":"work"}]}`)
	c.OK("register_skill", `{"name":"trip","cost":0.1,"steps":["bus+taxi"]}`)
	want(t, c.OK("extract_skills", `{}`), "skills", "[]")
	c.OK("set_world_state", `{"state":{"cash":20}}`)
	want(t, c.OK("plan", goal), "steps.#.skill", `["bus"]`)
	c.Fails("conflict", `"taxi" is forbidden`, "apply_action", `{"skill":"trip"}`)
	c.Fails("conflict", "approval", "register_skill", `{"name":"trip","effect":[{"key":"at","op":"set","value":"work"}]}`)
}

func TestRoundaboutWaysPastAConstraint(t *testing.T) {
	_, c := start(t)
	c.OK("set_constraint", `{"kind":"forbidden","state":[{"key":"cash","op":"lt","value":0}]}`)
	id := c.OK("search", `{"query":"","type":"_constraint"}`).Get("nodes.0.id").Str
	c.OK("set_constraint", `{"kind":"forbidden","skill":%q}`, strings.TrimPrefix(id, "_constraint:"))
	c.Fails("conflict", "forbidden", "apply_action", `{"skill":"taxi"}`)
	c.OK("register_skill", `{"name":"text","effect":[{"key":"cash","op":"set","value":"-5"}]}`)
	c.Fails("invalid_argument", "mixes", "apply_action", `{"skill":"text"}`)

	c.OK("set_constraint", `{"kind":"gate","skill":"Bus"}`)
	c.Fails("conflict", "approval", "apply_action", `{"skill":"bus"}`)
	leaf := c.OK("register_skill", `{"name":"leaf","effect":[]}`).Get("change").Int()
	c.OK("register_skill", `{"name":"both","steps":["leaf","bus"]}`)
	c.OK("undo", `{"change":%d}`, leaf)
	c.Fails("conflict", "approval", "register_skill", `{"name":"both","effect":[]}`)
}
