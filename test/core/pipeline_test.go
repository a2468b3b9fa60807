package core

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

func TestRepliesKeepAwkwardTextAndLargeIntegers(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Run("call", "add_node", `{"id":"a","type":"note","properties":{"text":"<\"é\u2028\\\n\u0001🙂>","n":9007199254740993}}`).JSON()
	answers := pipe(t, u, lineWith(`"\"1"`, "get_node", `{"id":"a"}`, "")+lineWith("-2", "get_node", `{"id":"a"}`, metaOf("2026-07-28", "new")))
	want(t, answers, "#.id", `["\"1",-2]`)
	for _, answer := range answers.Array() {
		for _, reply := range []gjson.Result{answer.Get("result.structuredContent"), gjson.Parse(answer.Get("result.content.0.text").Str)} {
			want(t, reply, "node.properties.n", "9007199254740993")
			if text := reply.Get("node.properties.text").Str; text != "<\"é\u2028\\\n\x01🙂>" {
				t.Errorf("the text came back as %q", text)
			}
		}
	}
}

func TestEachCallKeepsItsOwnProtocolAndClient(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	lines := ""
	for i, meta := range []string{"", "", metaOf("2026-07-28", "one"), metaOf("2026-07-28", "one"), metaOf("2026-07-28", "two"), metaOf("2999-01-01", "two"), metaOf("2999-01-01", "two"), ""} {
		lines += lineWith(fmt.Sprint(i+1), "add_node", `{"type":"note"}`, meta)
	}
	want(t, pipe(t, u, lines), "#(error)#.id", "[6,7]")
	want(t, u.Run("history", "--json").JSON(), "changes.#.client", `["pipe","two","one","one","pipe","pipe"]`)
}

func TestWritesSentAheadAnswerAsIfEachHadWaited(t *testing.T) {
	t.Parallel()
	var calls [][2]string
	for i := range 40 {
		n := fmt.Sprint("n", i)
		calls = append(calls, [][2]string{
			{"add_node", fmt.Sprintf(`{"id":"%s","type":"topic","properties":{"name":"Topic %d"}}`, n, i)},
			{"add_node", `{"id":"` + n + `","type":"topic"}`},
			{"add_node", fmt.Sprintf(`{"id":"%s-twin","type":"topic","properties":{"name":"topic %d"}}`, n, i)},
			{"remember", fmt.Sprintf(`{"id":"%s-fact","text":"The port is 80","about":["%[1]s"]}`, n)},
			{"remember", fmt.Sprintf(`{"id":"%s-denial","text":"The port is not 80","about":["%[1]s"]}`, n)},
			{"delete_node", `{"id":"` + n + `-twin"}`},
			{"add_node", fmt.Sprintf(`{"id":"%s-third","type":"topic","properties":{"name":"TOPIC %d"}}`, n, i)},
			{"merge_nodes", fmt.Sprintf(`{"keep":"%s-third","merge":["%[1]s"]}`, n)},
			{"remember", fmt.Sprintf(`{"id":"%s-later","text":"The port is 80 again","about":["%[1]s-third"]}`, n)},
			{[]string{"update_node", "get_node"}[i%2], `{"id":"` + n + `-twin"}`},
		}...)
	}
	const gist = "{success,change,error.code,node.id,possible_duplicates.#.id}"
	lines := ""
	for i, c := range calls {
		lines += callLine(i+1, c[0], c[1])
	}
	ahead := pipe(t, harness.NewUser(t), lines).Array()
	patient := harness.Connect(t, harness.NewUser(t).Command(), harness.Options{})
	for i, c := range calls {
		if got, waited := ahead[i].Get("result.structuredContent."+gist).Raw, patient.Call(c[0], "%s", c[1]).Get(gist).Raw; got != waited {
			t.Fatalf("%s %s gave %s, and %s to a client that waits", c[0], c[1], got, waited)
		}
	}
	want(t, ahead[2], "result.structuredContent.possible_duplicates.#.id", `["n0"]`)
	want(t, ahead[4], "result.structuredContent.possible_duplicates.#.id", `["n0-fact"]`)
}

func TestCancellingACallHangsUpOnTheModel(t *testing.T) {
	t.Parallel()
	asked, droppedIt := make(chan struct{}), make(chan struct{})
	model := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		close(asked)
		<-r.Context().Done()
		close(droppedIt)
	}))
	t.Cleanup(model.Close)
	u := harness.NewUser(t)
	u.Env = []string{"LOREGRAPH_LLM_URL=" + model.URL}
	c := u.Start("--tools", "default,documents")
	c.OK("remember", `{"text":"Ana drinks tea"}`)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = c.CallTool(ctx, &mcp.CallToolParams{Name: "ask", Arguments: json.RawMessage(`{"question":"Who drinks tea?"}`)})
	}()
	<-asked
	_, err := c.ListPrompts(t.Context(), nil)
	harness.Must(t, err)
	cancel()
	<-droppedIt
	want(t, c.OK("search", `{"query":"tea"}`), "count", "1")
}

func TestAClientMaySendEverythingBeforeItReads(t *testing.T) {
	t.Parallel()
	server, in, out := startRaw(t, nil)
	answers := bufio.NewScanner(out)
	answers.Buffer(nil, 1<<20)
	// Each call, and each answer, is more than a pipe holds.
	const calls = 10
	for i := range calls {
		_, err := io.WriteString(in, strings.Repeat(" ", 200_000)+callLine(2+i, "get_node", `{"id":"a"}`))
		harness.Must(t, err)
	}
	harness.Must(t, in.Close())
	got := 0
	for ; answers.Scan(); got++ {
		want(t, gjson.Parse(answers.Text()), "[id,result.structuredContent.node.id]", fmt.Sprintf(`[%d,"a"]`, 2+got))
	}
	harness.Must(t, server.Wait())
	if got != calls {
		t.Errorf("%d answers to %d calls", got, calls)
	}
}

func TestAServerThatCannotAnswerSaysSoAndEnds(t *testing.T) {
	t.Parallel()
	var stderr strings.Builder
	server, in, out := startRaw(t, &stderr)
	harness.Must(t, out.Close())
	_, err := io.WriteString(in, callLine(2, "get_node", `{"id":"a"}`))
	harness.Must(t, err)
	if server.Wait() == nil {
		t.Error("it ended as if all were well")
	}
	holds(t, stderr.String(), "broken pipe")
}

// startRaw starts a server, stores the large node a, and reads the answer to that.
func startRaw(t *testing.T, stderr io.Writer) (*exec.Cmd, io.WriteCloser, io.ReadCloser) {
	t.Helper()
	server := harness.NewUser(t).Command()
	server.Stderr = stderr
	in, err := server.StdinPipe()
	harness.Must(t, err)
	out, err := server.StdoutPipe()
	harness.Must(t, errors.Join(err, server.Start()))
	_, err = io.WriteString(in, handshake+callLine(1, "add_node", `{"id":"a","type":"note","properties":{"text":"`+strings.Repeat("x", 50_000)+`"}}`))
	harness.Must(t, err)
	for answers, n := bufio.NewReader(out), 0; n < 2; n++ {
		_, err = answers.ReadString('\n')
		harness.Must(t, err)
	}
	return server, in, out
}

func TestWritesSentAheadToANewMemoryLandInOrder(t *testing.T) {
	t.Parallel()
	lines, order := "", []string{}
	for i := 1; i <= 20; i++ {
		lines, order = lines+callLine(i, "add_node", `{"type":"note","memory":"new"}`), append(order, fmt.Sprint(i))
	}
	want(t, pipe(t, harness.NewUser(t), lines), "#.result.structuredContent.change", "["+strings.Join(order, ",")+"]")
}
