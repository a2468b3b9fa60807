package chatimport

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestClaudeCode(t *testing.T) {
	u := newUser(t)
	u.Write("p/main.jsonl", claudeLines("main", "/w/shop", `
{"type":"queue-operation","operation":"enqueue","content":"Fix the cart"}
{"type":"user","uuid":"m","parentUuid":null,"isMeta":true,"message":{"content":"a caveat"}}
{"type":"user","uuid":"u1","parentUuid":"m","message":{"content":[{"type":"text","text":"<ide_opened_file>cart.go</ide_opened_file>"},{"type":"image"},{"type":"text","text":"Fix the cart"}]}}
{"type":"attachment","uuid":"h","parentUuid":"u1","attachment":{"type":"hook_additional_context","content":["<loregraph>a memory</loregraph>"]}}
{"type":"assistant","uuid":"a1","parentUuid":"h","message":{"id":"A","content":[{"type":"text","text":"Let me look."}]}}
{"type":"assistant","uuid":"a2","parentUuid":"a1","message":{"id":"A","content":[{"type":"tool_use","input":{"text":"x"}}]}}
{"type":"assistant","uuid":"a3","parentUuid":"a2","message":{"id":"A","content":[{"type":"tool_use"}]}}
{"type":"user","uuid":"r2","parentUuid":"a3","message":{"content":[{"type":"tool_result","content":"output"}]}}
{"type":"attachment","uuid":"q","parentUuid":"r2","attachment":{"type":"queued_command","commandMode":"prompt","prompt":"and the tax"}}
{"type":"attachment","uuid":"q2","parentUuid":"q","attachment":{"type":"queued_command","commandMode":"task-notification","prompt":"a task ended"}}
{"type":"user","uuid":"r1","parentUuid":"a2","message":{"content":[{"type":"tool_result","content":[{"type":"text","text":"output \ud83d"}]}]}}
{"type":"user","uuid":"s","parentUuid":null,"isSidechain":true,"message":{"content":"to a sub-agent"}}
{"type":"assistant","uuid":"a4","parentUuid":"r1","message":{"id":"B","content":[{"type":"thinking","thinking":"hm"}]}}
{"type":"assistant","uuid":"a5","parentUuid":"a4","message":{"id":"B","content":[{"type":"text","text":"Fixed."}]}}
{"type":"assistant","uuid":"a6","parentUuid":"a5","message":{"id":"B","content":[{"type":"text","text":"Tax too."}]}}
{"type":"user","uuid":"x1","parentUuid":"a6","message":{"content":"abandoned"}}
{"type":"assistant","uuid":"x2","parentUuid":"x1","message":{"id":"C","content":[{"type":"text","text":"abandoned reply"}]}}
{"type":"user","uuid":"u2","parentUuid":"a6","message":{"content":"Now ship it"}}
{"type":"assistant","uuid":"a7","parentUuid":"u2","message":{"id":"D","content":[{"type":"text","text":"I wi"}]}}
{"type":"user","uuid":"i","parentUuid":"a7","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}
{"type":"system","subtype":"compact_boundary","uuid":"b","parentUuid":null,"logicalParentUuid":"i"}
{"type":"user","uuid":"sum","parentUuid":"b","isCompactSummary":true,"message":{"content":"a summary"}}
{"type":"user","uuid":"c1","parentUuid":"sum","message":{"content":"<command-name>/compact</command-name>\n<command-message>compact</command-message>\n<command-args>short</command-args>"}}
{"type":"user","uuid":"c2","parentUuid":"c1","message":{"content":"<local-command-stdout>Compacted</local-command-stdout>"}}
{"type":"user","uuid":"u3","parentUuid":"c2","message":{"content":"<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>the cart</command-args>"}}
{"type":"assistant","uuid":"e","parentUuid":"u3","isApiErrorMessage":true,"message":{"content":[{"type":"text","text":"API Error: 500"}]}}
{"type":"hologram","uuid":"new","parentUuid":"e","message":"of another shape"}
{"type":"hologram"}
{"type":"user","uuid":"n","parentUuid":"new","origin":{"kind":"task-notification"},"message":{"content":"a build ended"}}
{"type":"assistant","uuid":"a8","parentUuid":"lost","message":{"id":"E","content":[{"type":"text","text":"It builds."}]}}
{"type":"custom-title","customTitle":"Cart"}
{"type":"ai-title","aiTitle":"Fixing a cart"}
{"type":"user","uuid":"cut","message":{"content":"half a li`))
	u.Write("p/anew.jsonl", claudeChat("anew", "/w")+claudeLines("anew", "/w", `
{"type":"user","uuid":"3","parentUuid":null,"message":{"content":"a better start"}}
{"type":"summary","summary":"Mine","leafUuid":"3"}
{"type":"summary","summary":"Of another chat","leafUuid":"elsewhere"}
`))
	u.Write("p/main/subagents/agent-1.jsonl", claudeLines("main", "/w", `
{"type":"user","uuid":"1","parentUuid":null,"isSidechain":true,"message":{"content":"to a sub-agent"}}
`))
	report := u.imports("p", "--strict")
	harness.Want(t, report, "[format,chats.added,chats.unknown_lines]", `["claude-code",2,{"claude-code hologram":2}]`)
	harness.Holds(t, report.Get("notes").Raw, "1 file of sub-agents")
	s := u.stored()
	s.says("main", "> Fix the cart", "> and the tax", "Fixed.\n\nTax too.", "> Now ship it", "> /review the cart", "It builds.")
	s.has("main", `["claude-code","Cart","/w/shop","2025-03-01T10:00:02Z"]`)
	s.says("anew", "> a better start")
	harness.Want(t, s.nodes["chat:anew"], "properties.title", `"Mine"`)
}

func TestForksRepeatNothing(t *testing.T) {
	u := newUser(t)
	const more = `{"type":"user","uuid":"3","parentUuid":"2","timestamp":"2025-03-02T10:00:00Z","message":{"content":"in the fork"}}`
	for id, mark := range map[string]string{"a-marked": `"requestSessionId":"z",`, "b-unmarked": ""} {
		u.Write("p/"+id+".jsonl", strings.NewReplacer(`"sessionId":"z"`, `"sessionId":"`+id+`"`, `"uuid":"2"`, mark+`"uuid":"2"`).Replace(claudeChat("z", "/w"))+more)
	}
	u.Write("p/z.jsonl", claudeChat("z", "/w"))
	u.imports("p")
	s := u.stored()
	s.says("z", "> ask z", "answer z")
	s.says("a-marked", "> in the fork")
	s.says("b-unmarked", "> in the fork")
	u.Run("purge", "chat:z", "--yes")
	harness.Want(t, u.imports("p"), "chats.messages_added", "0")
}

func TestCodex(t *testing.T) {
	u := newUser(t)
	const day = ".codex/sessions/2025/03/01/"
	u.Write(".codex/session_index.jsonl", `{"id":"events","thread_name":"Old name"}`+"\n"+`{"id":"events","thread_name":"Cart"}`)
	u.Write(day+"rollout-a.jsonl.zst", compressed(t, timed(`
{"timestamp":@T,"type":"session_meta","payload":{"id":"events","cwd":"/w/shop","source":"vscode"}}
{"timestamp":@T,"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"injected in a new way"}]}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"user_message","message":"# Context from my IDE setup:\n\n## Open tabs:\n- cart.go\n\n## My request for Codex:\nFix the cart\n"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"agent_message","message":"Let me look."}}
{"timestamp":@T,"type":"response_item","payload":{"type":"function_call","arguments":"{}"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"agent_reasoning","text":"hm"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"agent_message","message":"Fixed."}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"item_completed","item":{"type":"AgentMessage","content":[{"type":"Text","text":"Fixed."}]}}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"task_complete","last_agent_message":"Fixed."}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"user_message","message":"rolled back"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"agent_message","message":"rolled back too"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}
{"timestamp":@T,"type":"compacted","payload":{"message":"a summary"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"user_message","message":"go on"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":"go on"}]}}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"agent_message","message":"I wi"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"turn_aborted"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"user_message","message":"go on"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"agent_message","phase":"commentary","message":"Working."}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"hologram"}}
`)))
	page := func(ordinal int, text string) string {
		return fmt.Sprintf(`{"ordinal":%d,"timestamp":"2025-03-02T10:00:00Z","type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":%q}]}}}`+"\n", ordinal, text)
	}
	u.Write(day+"rollout-c.jsonl", `{"ordinal":0,"timestamp":"2025-03-02T09:00:00Z","type":"session_meta","payload":{"id":"paged"}}`+"\n"+page(1, "kept")+page(2, "reverted"))
	u.Write(day+"rollout-b.jsonl", `{"ordinal":2,"timestamp":"2025-03-02T09:30:00Z","type":"session_meta","payload":{"id":"paged"}}`+"\n"+page(3, "instead"))
	const fork = "01955000-0000-7000-8000-000000000000"
	u.Write(day+"rollout-d.jsonl", timed(`
{"timestamp":@T,"type":"session_meta","payload":{"id":"`+fork+`","forked_from_id":"events"}}
{"timestamp":@T,"type":"session_meta","payload":{"id":"events"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"task_started","turn_id":"01954000-0000-7000-8000-000000000000"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"user_message","message":"Fix the cart"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"task_started","turn_id":"01956000-0000-7000-8000-000000000000"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"user_message","message":"in the fork"}}
`))
	u.Write(day+"rollout-e.jsonl", `{"type":"session_meta","payload":{"id":"agent","source":{"subagent":"review"}}}`+"\n"+page(1, "to a sub-agent"))
	u.Write(".codex/archived_sessions/rollout-f.jsonl", timed(`
{"id":"early","timestamp":@T,"instructions":null}
{"record_type":"state"}
{"type":"message","role":"user","content":[{"type":"input_text","text":"# AGENTS.md instructions for /w"},{"type":"input_text","text":"<environment_context>x</environment_context>"}]}
{"type":"message","role":"user","content":[{"type":"input_text","text":"Hello"}]}
{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Hi"}]}
`))
	harness.Want(t, u.imports(".codex", "--strict"), "[format,chats.unknown_lines]", `["codex",{"codex event_msg/hologram":1}]`)
	s := u.stored()
	s.hasChats(fork, "early", "events", "paged")
	s.says("events", "> Fix the cart", "Fixed.", "> go on", "> go on")
	s.has("events", `["codex","Cart","/w/shop","2025-03-01T10:00:02Z"]`)
	s.says("paged", "> kept", "> instead")
	s.says(fork, "> in the fork")
	s.says("early", "> Hello", "Hi")
}

func TestGemini(t *testing.T) {
	u := newUser(t)
	u.Write(".gemini/tmp/shop/.project_root", "/w/shop\n")
	u.Write(".gemini/tmp/shop/chats/session-1.jsonl", timed(`
{"sessionId":"lines","projectHash":"h","startTime":@T,"kind":"main"}
{"id":"env","timestamp":@T,"type":"user","content":[{"text":"<session_context>\nToday\n</session_context>"}]}
{"id":"u1","timestamp":@T,"type":"user","content":[{"text":"<hook_context>a briefing</hook_context>\n\nFix @cart.go"},{"text":"\n--- Content from referenced files ---"},{"text":"package cart"}]}
{"id":"a1","timestamp":@T,"type":"gemini","content":"Let me look."}
{"id":"a1","timestamp":@T,"type":"gemini","content":"Let me look.","toolCalls":[{"name":"read_file"}]}
{"id":"r1","timestamp":@T,"type":"user","content":[{"functionResponse":{"response":{"output":"x"}}}]}
{"id":"a2","timestamp":@T,"type":"gemini","content":[{"text":"hm","thought":true},{"text":"Fixed."}]}
{"$patch":{"updates":[{"id":"a2","content":[]}],"removeIds":["u1"]}}
{"id":"u2","timestamp":@T,"type":"user","content":"rewound"}
{"id":"a3","timestamp":@T,"type":"gemini","content":"rewound too"}
{"$rewindTo":"u2"}
{"id":"u3","timestamp":@T,"type":"user","content":"Ship it, and all of this file","displayContent":[{"text":"Ship it"}]}
{"id":"e","timestamp":@T,"type":"error","content":"API Error"}
{"id":"a4","timestamp":@T,"type":"gemini","content":"Shipped."}
{"id":"sum","timestamp":@T,"type":"user","content":[{"text":"<state_snapshot>a summary</state_snapshot>"}]}
{"id":"ok","timestamp":@T,"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}
{"id":"copy","timestamp":@T,"type":"gemini","content":[{"text":"Shipped."}]}
{"$patch":{"removeIds":["a1","r1","a2","u3","e","a4"]}}
{"$set":{"messages":[{"id":"sum","type":"user","content":"<state_snapshot>a summary</state_snapshot>"},{"id":"copy","type":"gemini","content":"Shipped."}]}}
{"id":"u4","timestamp":@T,"type":"user","content":"Thanks"}
{"id":"u5","timestamp":@T,"type":"user","content":"/quit"}
{"$set":{"summary":"Cart"}}
{"$hologram":1}
`))
	u.Write(".gemini/tmp/shop/chats/session-2.jsonl", geminiChat("set", "h")+`{"$set":{"messages":[{"id":"1","type":"user","content":"ask set"},{"id":"3","type":"gemini","content":"instead"}]}}`)
	u.Write(".gemini/tmp/shop/chats/lines/agent.jsonl", geminiChat("agent", "h")+`{"$set":{"kind":"subagent"}}`)
	// Resuming a session of the older form leaves it in both forms.
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte("/w/old")))
	u.Write(".gemini/projects.json", `{"projects":{"/w/other":"other","/w/old":"old"}}`)
	u.Write(".gemini/tmp/"+hash+"/chats/session-3.json", timed(`{
  "sessionId": "both", "projectHash": "`+hash+`",
  "messages": [{"id": "1", "timestamp": @T, "type": "user", "content": "ask both"}, {"id": "i", "type": "info", "content": "Request cancelled."}]
}`))
	u.Write(".gemini/tmp/"+hash+"/chats/session-3.jsonl", geminiChat("both", hash))
	harness.Want(t, u.imports(".gemini", "--strict"), "[format,chats.messages_known,chats.unknown_lines]", `["gemini",0,{"gemini (no type)":1}]`)
	s := u.stored()
	s.hasChats("both", "lines", "set")
	s.says("lines", "> Fix @cart.go", "Fixed.", "> Ship it", "Shipped.", "> Thanks")
	s.has("lines", `["gemini","Cart","/w/shop","2025-03-01T10:00:02Z"]`)
	s.says("set", "> ask set", "instead")
	s.says("both", "> ask both", "answer both")
	harness.Want(t, s.nodes["chat:both"], "properties.folder", `"/w/old"`)
}

func TestChatGPT(t *testing.T) {
	u := newUser(t)
	node := func(id, parent, role, parts, more string) string {
		return fmt.Sprintf(`%q:{"parent":%q,"message":{"author":{"role":%q},"content":{"content_type":"text","parts":[%s]}%s}},`, id, parent, role, parts, more)
	}
	trip := `{"title":"Trip","create_time":1740823200.5,"mapping":{"root":{"parent":null,"message":null},` +
		node("s", "root", "system", `"a system prompt"`, "") +
		node("h", "s", "user", `"my profile"`, `,"metadata":{"is_visually_hidden_from_conversation":true}`) +
		node("u1", "h", "user", `{"content_type":"image_asset_pointer"},"Where is this?"`, `,"create_time":null`) +
		node("retried", "u1", "assistant", `"a first try"`, `,"create_time":1740829999`) +
		node("p", "u1", "assistant", `"Let me search."`, "") +
		node("call", "p", "assistant", `"a query"`, `,"recipient":"web"`) +
		node("t", "call", "tool", `"a result"`, "") +
		`"th":{"parent":"t","message":{"author":{"role":"assistant"},"content":{"content_type":"thoughts","thoughts":[]}}},` +
		node("a1", "th", "assistant", `"In \ue200entity\ue202[\"city\",\"Porto\",\"a city\"]\ue201.\ue200cite\ue202turn0search1\ue201"`, "") +
		node("more", "a1", "assistant", `"By the river.【3†source】"`, `,"end_turn":true`) +
		node("u2", "more", "user", `{"content_type":"audio_transcription","text":"Thanks"}`, `,"create_time":1740823260.25`) +
		`"new":{"parent":"u2","message":{"author":{"role":"assistant"},"content":{"content_type":"hologram"}}}},"current_node":"new","conversation_id":"trip"}`
	loop := `{"id":"loop","current_node":"gone","mapping":{` + node("a", "b", "user", `"round"`, "") + `"b":{"parent":"a"}}}`
	u.Write("export.zip", zipped(t, map[string]string{
		"conversations-000.json": "[" + trip + ",null]", "conversations-001.json": "[" + loop + "," + chatGPTChat("short") + "]",
		"user.json": `{"id":"user-1"}`, "chat.html": "<html>", "__MACOSX/._conversations-000.json": "\x00",
	}))
	harness.Want(t, u.imports("export.zip", "--strict"), "[format,chats.unknown_lines]", `["chatgpt",{"chatgpt hologram":1}]`)
	s := u.stored()
	s.says("trip", "> Where is this?", "In Porto.\n\nBy the river.", "> Thanks")
	s.has("trip", `["chatgpt","Trip","2025-03-01T10:00:00.5Z"]`)
	harness.Want(t, s.messages["trip"][2], "valid_from", `"2025-03-01T10:01:00.25Z"`)
	s.says("loop", "> round")
	s.says("short", "> ask short", "answer short")
}

func TestClaudeAI(t *testing.T) {
	u := newUser(t)
	u.Write("conversations.json", timed(`[{"uuid":"trip","name":"Trip","chat_messages":[
{"uuid":"1","parent_message_uuid":"00000000-0000-4000-8000-000000000000","sender":"human","created_at":@T,"text":"Where to?","content":[],"attachments":[{"extracted_content":"a file"}]},
{"uuid":"2","parent_message_uuid":"1","sender":"assistant","created_at":@T,"text":"a first try"},
{"uuid":"3","parent_message_uuid":"1","sender":"assistant","created_at":@T,"text":"hm Porto.","content":[
	{"type":"thinking","thinking":"hm"},{"type":"text","text":"Porto."},{"type":"tool_result","content":[{"type":"text","text":"x"}]},{"type":"text","text":"Go in May."}]},
{"uuid":"4","parent_message_uuid":"3","sender":"human","created_at":@T,"text":"Why?"},
{"uuid":"5","parent_message_uuid":"4","sender":"assistant","created_at":@T,"text":"only thoughts","content":[{"type":"thinking","thinking":"only thoughts"}]}]},
{"uuid":"empty","name":"","chat_messages":[]},`+claudeAIChat("old")+`]`))
	harness.Want(t, u.imports("conversations.json", "--strict"), "format", `"claude-ai"`)
	s := u.stored()
	s.hasChats("old", "trip")
	s.says("trip", "> Where to?", "Porto.\n\nGo in May.", "> Why?")
	s.has("trip", `["claude-ai","Trip","2025-03-01T10:00:00Z"]`)
	s.says("old", "> ask old", "answer old")
}

func TestPastedChatsReadLikeCleanOnes(t *testing.T) {
	u := newUser(t)
	u.Write("pasted.jsonl", "```json\n// from the trip\n"+`{"chat":"b","role":"user","text":"one"},`+"\r"+`{"chat":"b","role":"ai","text":"two"}`+"\r```\n")
	u.imports("pasted.jsonl", "--strict")
	u.stored().says("b", "> one", "two")
}

func TestChatsInAnotherEncodingNeedTheFlag(t *testing.T) {
	const message = `{"chat":"b","role":"user","text":"caf` + "\xE9" + `"}`
	for name, text := range map[string]string{"lines.jsonl": message + "\n", "list.json": "[" + message + "]"} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.Write(name, text)
			u.Refused("--encoding", "import", name)
			u.imports(name, "--encoding", "latin1")
			u.stored().says("b", "> café")
		})
	}
}

func TestChatAsPeopleWriteIt(t *testing.T) {
	u := newUser(t)
	u.Env = []string{"TZ=Asia/Tokyo"}
	u.Write("log.txt", "\uFEFF"+`{"Chat":7,"ROLE":"Human","Content":"one","at":"2025-03-01 09:00","id":12,"title":"Seven"}`+"\r\n\r\n"+`
{"chat":"b","role":"user","text":"café","at":1740823200,"id":12}
{"chat":"7","role":"AI","text":42}
{"chat":7,"role":"system","text":"be brief"}
{"chat":"b","role":"assistant","content":[{"type":"text","text":"blocks"}],"at":"1740823201500"}
not JSON
{"chat":7,"role":"narrator","text":"x"}
{"role":"user","text":"x"}
{"chat":7,"role":"user","text":"x","at":"01/02/2025"}
{"chat":7,"role":"user"}
{"chat":7,"role":"user","text":"cut`)
	u.Refused("line 8", "import", "log.txt", "--strict")
	report := u.imports("log.txt")
	harness.Want(t, report, "skipped.#.where", `["log.txt, line 8","log.txt, line 9","log.txt, line 10","log.txt, line 11","log.txt, line 12","log.txt, line 13"]`)
	harness.Want(t, report, "[format,chats.other_roles,nodes,edges]", `["chat",1,6,4]`)
	harness.Holds(t, report.Get("notes").Raw, "the id of 1 message is taken")
	s := u.stored()
	s.says("7", "> one", "42")
	s.has("7", `["chat","Seven","2025-03-01T00:00:00Z"]`)
	harness.Want(t, s.messages["7"][0], "id", `"12"`)
	s.says("b", "> café", "blocks")
	harness.Want(t, s.messages["b"][1], "valid_from", `"2025-03-01T10:00:01.5Z"`)

	u.Write("list.json", `[{"chat_id":"c","role":"user","text":"yes"}, {"chat_id":"c","role":"user","text":"yes"}]`)
	for _, added := range []string{"2", "0"} {
		harness.Want(t, u.imports("list.json", "--format", "chat"), "chats.messages_added", added)
	}
}

func TestPublishedSamples(t *testing.T) {
	u := newUser(t)
	harness.Want(t, u.imports(harness.Shared(t, "chats"), "--strict"), "[format,chats.unknown_lines]", `["claude-code,codex,gemini",{}]`)
	s := u.stored()
	s.says("gemini_stage0_jsonl", "> Say hello and list files.", "Hello! I listed the files.")
	s.says("session-2025-12-16T23-47-b4f17607", "> Run a command", "Captured multiline output.", "> Step 1", "Ok")
}
