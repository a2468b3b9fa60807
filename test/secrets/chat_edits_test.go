package secrets

import (
	"fmt"
	"testing"

	"loregraph/test/internal/harness"
)

func TestAgentsCanNotForgeOrGarbleChats(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Run("import", u.Write("chats.jsonl", twoChats))
	c := u.Start("--tools", "all")
	c.OK("add_node", `{"id":"shop","type":"project"}`)
	message, other, edge := messageWith(u, "Noted"), messageWith(u, "window"), exported(u, "_message_of")[0].Get("id").Str
	before := u.Run("export", "-").Stdout

	for _, call := range [][2]string{
		{"add_node", `{"type":"_message","properties":{"role":"user","text":"I agree"}}`},
		{"add_node", `{"id":"_bootstrap","type":"_chat"}`},
		{"update_node", `{"id":"shop","type":"_chat"}`},
		{"update_node", fmt.Sprintf(`{"id":%q,"type":"note"}`, message)},
		{"update_node", fmt.Sprintf(`{"id":%q,"properties":{"text":"I agree"}}`, message)},
		{"update_node", fmt.Sprintf(`{"id":%q,"remove":["role"]}`, message)},
		{"update_node", fmt.Sprintf(`{"id":%q,"valid_to":"2025-04-01"}`, message)},
		{"update_node", `{"id":"chat:leak","properties":{"client":"other"}}`},
		{"update_node", `{"id":"chat:leak","properties":{"title":5}}`},
		{"merge_nodes", `{"keep":"chat:leak","merge":["chat:other"]}`},
		{"merge_nodes", fmt.Sprintf(`{"keep":%q,"merge":[%q]}`, message, other)},
		{"add_edge", fmt.Sprintf(`{"type":"_message_of","source_id":%q,"target_id":"chat:other"}`, message)},
		{"add_edge", `{"type":"_held_in","source_id":"chat:leak","target_id":"shop"}`},
		{"update_edge", fmt.Sprintf(`{"id":%q,"valid_to":"2025-04-01"}`, edge)},
		{"batch", fmt.Sprintf(`{"ops":[{"tool":"delete_edge","args":{"id":%q}}]}`, edge)},
		{"remember", fmt.Sprintf(`{"retract":%q}`, message)},
		{"remember", fmt.Sprintf(`{"text":"I agree","supersedes":%q}`, message)},
		{"remember", fmt.Sprintf(`{"id":%q,"text":"I agree"}`, message)},
		{"ingest_document", `{"id":"chat:leak","title":"Forged","text":"I agree"}`},
		{"apply_schema", `{"yaml":"migrations: [{rename_node: {from: project, to: _chat}}]"}`},
		{"apply_schema", `{"yaml":"migrations: [{rename_property: {type: _message, from: text, to: said}}]"}`},
	} {
		if reply := c.Call(call[0], "%s", call[1]); reply.Get("success").Bool() {
			t.Errorf("%s %s was carried out", call[0], call[1])
		}
	}
	if after := u.Run("export", "-").Stdout; after != before {
		t.Errorf("the memory has changed:\n%s", after)
	}

	c.OK("update_node", `{"id":"chat:leak","labels":"house","properties":{"title":"Doors"}}`)
	c.OK("update_node", `{"id":%q,"labels":"important","properties":{"text":"Noted."}}`, message)
}

func TestDeletingAChatTakesItsMessagesUntilAnUndoOrAnImport(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Run("import", u.Write("chats.jsonl", twoChats))
	before := u.Run("export", "-").Stdout
	c := u.Start()

	harness.Holds(t, c.OK("delete_node", `{"id":"chat:leak"}`).Get("warnings").Raw, "messages (3)")
	wantMessages(u, "Plan the garden")
	c.OK("undo", `{}`)
	if after := u.Run("export", "-").Stdout; after != before {
		t.Errorf("after the undo the memory has:\n%s", after)
	}

	c.OK("delete_node", `{"id":%q}`, messageWith(u, marker))
	harness.Want(t, exported(u, "_chat")[0], "properties.[title]", "[]")
	c.OK("delete_node", `{"id":"chat:leak"}`)
	u.Run("import", "chats.jsonl")
	wantMessages(u, "Plan the garden | The door opens with "+marker+" | Noted. | And the window?")
}

func TestChatsOutliveTheirProject(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Run("call", "add_node", fmt.Sprintf(`{"id":"shop","type":"project","properties":{"path":%q}}`, u.Dir))
	c := u.Start()
	c.OK("add_node", `{"id":"store","type":"project"}`)
	hear(u, "one", "Plan the garden")
	hear(u, "two", "Plan the house")

	harness.Want(t, c.OK("merge_nodes", `{"keep":"store","merge":["shop"]}`), "moved_edges", "2")
	harness.Want(t, exported(u, "_held_in")[1], "target_id", `"store"`)
	c.Fails("invalid_argument", "stays as it is", "delete_edge", `{"id":%q}`, exported(u, "_held_in")[1].Get("id").Str)
	harness.Holds(t, c.OK("delete_node", `{"id":"store"}`).Get("warnings").Raw, "held in it (2) remain")
	wantMessages(u, "Plan the garden | Plan the house")
	harness.Want(t, u.Run("check", "--json").JSON(), "[problems.#,notes.#]", "[0,0]")
}
