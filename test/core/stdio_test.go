package core

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

const handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

// callLine puts the id last, as the TypeScript SDK does.
func callLine(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"method":"tools/call","params":{"name":%q,"arguments":%s},"jsonrpc":"2.0","id":%d}`+"\n", tool, arguments, id)
}

func lineWith(id, tool, arguments, members string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":"tools/call","params":{%s"name":%q,"arguments":%s}}`+"\n", id, members, tool, arguments)
}

func metaOf(protocol, client string) string {
	return fmt.Sprintf(`"_meta":{"progressToken":1,"io.modelcontextprotocol/protocolVersion":%q,`+
		`"io.modelcontextprotocol/clientInfo":{"name":%q,"version":"1"},"io.modelcontextprotocol/clientCapabilities":{}},`, protocol, client)
}

// pipe sends all lines at once and ends the input. It returns the answers
// after the handshake's, as a list, and fails on any other output.
func pipe(t *testing.T, u *harness.User, lines string) gjson.Result {
	t.Helper()
	r := u.Pipe(handshake + lines)
	if r.Code != 0 {
		t.Fatalf("exit %d: %s", r.Code, r.Stderr)
	}
	var answers []string
	for line := range strings.Lines(r.Stdout) {
		if !gjson.Valid(line) || (gjson.Get(line, "jsonrpc").Str != "2.0" && gjson.Get(line, "0.jsonrpc").Str != "2.0") {
			t.Fatalf("stdout holds more than protocol: %.200s", line)
		}
		if !gjson.Get(line, "result.serverInfo").Exists() {
			answers = append(answers, line)
		}
	}
	return gjson.Parse("[" + strings.Join(answers, ",") + "]")
}

func TestWritesSentWithoutWaitingLandInOrder(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	var lines, order []string
	for i := 1; i <= 50; i++ {
		lines, order = append(lines, callLine(i, "add_node", fmt.Sprintf(`{"id":"n%d","type":"note"}`, i))), append(order, fmt.Sprint(i))
	}
	answers := pipe(t, u, strings.Join(lines, ""))
	want(t, answers, "#.id", "["+strings.Join(order, ",")+"]")
	want(t, answers, "#.result.structuredContent.change", "["+strings.Join(order, ",")+"]")
	want(t, u.Run("call", "search", `{"query":"","limit":100}`).JSON(), "count", "50")
}

func TestEndOfInputWaitsForTheAnswers(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	answers := pipe(t, u, callLine(1, "add_node", `{"id":"a","type":"note"}`)+callLine(2, "add_node", `{"id":"b","type":"note"}`)+
		strings.TrimSpace(callLine(3, "add_edge", `{"type":"relates_to","source_id":"a","target_id":"b"}`)))
	want(t, answers, "#.result.structuredContent.success", "[true,true,true]")
	want(t, u.Run("call", "list_edges").JSON(), "edges.#.target_id", `["b"]`)
}

func TestBadLinesAreAnsweredAndTheServerLives(t *testing.T) {
	t.Parallel()
	deep := strings.Repeat("[", 10_000) + strings.Repeat("]", 10_000)
	answers := pipe(t, harness.NewUser(t), "this is not JSON\n\r\n"+`{"id":7}`+"\n42\n[]\n"+
		callLine(1, "add_node", `{"type":"note","properties":{"deep":`+deep+`}}`)+
		callLine(2, "add_node", `{"type":"note","properties":{"huge":"`+strings.Repeat(`x\"}`, 5<<20)+`"}}`)+
		"\ufeff"+strings.Replace(callLine(3, "search", `{"query":""}`), "\n", "\r\n", 1))
	want(t, answers, "#.id", "[null,7,null,null,1,2,3]")
	want(t, answers, "#.error.code", "[-32700,-32600,-32600,-32600]")
	want(t, answers, "#.result.structuredContent.error.code", `["too_large","too_large"]`)
	want(t, answers, "6.result.structuredContent.count", "0")
}

func TestABatchOfMessagesGetsOneList(t *testing.T) {
	t.Parallel()
	parts := []string{callLine(1, "add_node", `{"id":"a","type":"note"}`), callLine(2, "get_node", `{"id":"a"}`)}
	answers := pipe(t, harness.NewUser(t), "["+strings.ReplaceAll(strings.Join(parts, ","), "\n", "")+"]\n")
	want(t, answers, "0.#.result.structuredContent.node.id", `["a","a"]`)
}

func TestPingsAndCancellationsDoNotWaitBehindACall(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	slow := `{"ops":[` + strings.Repeat(`{"tool":"add_node","args":{"type":"note"}},`, 9999) + `{"tool":"add_node","args":{"type":"note"}}]}`
	answers := pipe(t, u, callLine(1, "batch", slow)+callLine(2, "add_node", `{"id":"unwanted","type":"note"}`)+
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`+"\n"+
		`{"jsonrpc":"2.0","id":3,"method":"ping"}`+"\n"+callLine(4, "get_node", `{"id":"unwanted"}`))
	want(t, answers, "#.id", "[3,1,4]")
	want(t, answers, "2.result.structuredContent.error.code", `"not_found"`)
}

// requestLine takes the members of params, each followed by a comma.
func requestLine(id int, method, members string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`+"\n", id, method, strings.TrimSuffix(members, ","))
}

func TestNoSharedCacheMayKeepAReply(t *testing.T) {
	t.Parallel()
	meta := metaOf("2026-07-28", "new")
	lines := ""
	for i, uri := range []string{"loregraph://nodes", "loregraph://schema", "loregraph://bootstrap", "loregraph://facts?offset=0"} {
		lines += requestLine(i+1, "resources/read", meta+`"uri":`+quoted(uri))
	}
	for i, method := range []string{"tools/list", "prompts/list", "resources/list", "resources/templates/list", "server/discover"} {
		lines += requestLine(i+10, method, meta)
	}
	want(t, pipe(t, harness.NewUser(t), lines), `#(result.cacheScope=="private")#|#`, "9")
}

func TestARefusedRequestIsAnsweredInItsOwnProtocol(t *testing.T) {
	t.Parallel()
	meta := metaOf("2026-07-28", "new")
	huge := `{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"},"text":"` + strings.Repeat("x", 17<<20) + `"}`
	deep := `{"labels":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + `}`
	answers := pipe(t, harness.NewUser(t), lineWith("1", "remember", huge, meta)+
		requestLine(2, "tools/call", `"name": "remember", "arguments": `+deep+`, `+strings.ReplaceAll(meta, ":{", " : { "))+
		lineWith("3", "remember", huge, "")+lineWith("4", "remember", `{}`, meta))
	want(t, answers, "#.result.structuredContent.error.code", `["too_large","too_large","too_large","invalid_argument"]`)
	want(t, answers, `#(result.resultType=="complete")#.id`, "[1,2,4]")
	want(t, answers, "0.result._meta", answers.Get("3.result._meta").Raw)
}

func TestInitializeWorksAfterDiscover(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	c := connectLines(t, u.Command())
	meta := metaOf("2026-07-28", "new")
	c.send(requestLine(1, "server/discover", meta))
	holds(t, c.response("1").Get("result.supportedVersions").Raw, "2026-07-28")
	c.send(requestLine(2, "tools/list", ""))
	want(t, c.response("2"), "error.code", "-32602")
	c.send(handshake)
	want(t, c.response("0"), "result.protocolVersion", `"2025-03-26"`)
	for range 2 { // an id is free again once it has been answered
		c.send(callLine(3, "add_node", `{"type":"note"}`))
		want(t, c.response("3"), "result.{resultType,structuredContent.success}", `{"success":true}`)
	}
	c.send(lineWith("4", "add_node", `{"type":"note"}`, meta))
	want(t, c.response("4"), "result.resultType", `"complete"`)
	c.send(handshake)
	want(t, c.response("0"), "error.code", "-32600")
	want(t, u.Run("history", "--json").JSON(), "changes.#.client", `["new","pipe","pipe"]`)
}
