package core

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// heldModel answers no request until the test lets it.
type heldModel struct {
	asked   chan struct{}
	answers chan struct{} // close it to answer all
}

func withHeldModel(u *harness.User) *heldModel {
	m := &heldModel{asked: make(chan struct{}, 100), answers: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		m.asked <- struct{}{}
		select {
		case <-m.answers:
			fmt.Fprintf(w, `{"choices":[{"message":{"content":%q},"finish_reason":"stop"}]}`, `{"entities":[],"relations":[],"facts":[]}`)
		case <-r.Context().Done():
		}
	}))
	u.T.Cleanup(server.Close)
	u.Env = []string{"LOREGRAPH_LLM_URL=" + server.URL}
	return m
}

var longDocument = fmt.Sprintf(`{"title":"Plan","text":%q}`,
	"# One\n\n"+strings.Repeat("Ana leads the move. ", 40)+"\n\n# Two\n\n"+strings.Repeat("Ben packs the boxes. ", 40))

// lineClient speaks to a server line by line, and sees every message.
type lineClient struct {
	t        *testing.T
	in       io.WriteCloser
	messages chan gjson.Result
	progress []gjson.Result
}

func startLineClient(t *testing.T, u *harness.User) *lineClient {
	t.Helper()
	c := connectLines(t, u.Command("--tools", "default,documents"))
	c.send(handshake)
	c.response("0")
	return c
}

func connectLines(t *testing.T, server *exec.Cmd) *lineClient {
	t.Helper()
	in, err := server.StdinPipe()
	harness.Must(t, err)
	out, err := server.StdoutPipe()
	harness.Must(t, err)
	harness.Must(t, server.Start())
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	c := &lineClient{t: t, in: in, messages: make(chan gjson.Result, 1000)}
	go func() {
		defer close(c.messages)
		lines := bufio.NewScanner(out)
		lines.Buffer(nil, 1<<20)
		for lines.Scan() {
			c.messages <- gjson.Parse(lines.Text())
		}
	}()
	return c
}

func (c *lineClient) send(lines ...string) {
	c.t.Helper()
	_, err := io.WriteString(c.in, strings.Join(lines, ""))
	harness.Must(c.t, err)
}

// expect is response for a tool's reply.
func (c *lineClient) expect(id string) gjson.Result {
	c.t.Helper()
	return c.response(id).Get("result.structuredContent")
}

// response returns the next response, which must have the id. An empty id stands for the end of output.
func (c *lineClient) response(id string) gjson.Result {
	c.t.Helper()
	for {
		select {
		case message := <-c.messages:
			if message.Get("method").Str == "notifications/progress" {
				c.progress = append(c.progress, message.Get("params"))
				continue
			}
			if message.Get("id").Raw != id {
				c.t.Fatalf("want the response to %s, got %.300s", id, message.Raw)
			}
			return message
		case <-time.After(2 * time.Minute):
			c.t.Fatalf("no response to %s", id)
		}
	}
}

func cancelLine(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`+"\n", id)
}

// onEachPath runs a test on a server that owns its memory, and on one that forwards to another owner.
func onEachPath(t *testing.T, test func(*testing.T, *lineClient, *heldModel)) {
	t.Parallel()
	for _, path := range []string{"own", "forwarded"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			u := harness.NewUser(t)
			model := withHeldModel(u)
			if path == "forwarded" {
				u.Start().OK("get_schema", `{}`)
			}
			test(t, startLineClient(t, u), model)
		})
	}
}

func TestALongCallReportsProgressAndLetsReadsPass(t *testing.T) {
	onEachPath(t, func(t *testing.T, c *lineClient, model *heldModel) {
		c.send(lineWith("1", "ingest_document", longDocument, `"_meta":{"progressToken":"mine"},`),
			callLine(2, "search", `{"query":"tea"}`),
			callLine(3, "add_node", `{"id":"later","type":"note"}`),
			callLine(4, "get_node", `{"id":"later"}`))
		want(t, c.expect("2"), "count", "0")
		close(model.answers)
		ingested := c.expect("1")
		reports := c.progress
		want(t, c.expect("3"), "change", fmt.Sprint(ingested.Get("change").Int()+1))
		want(t, c.expect("4"), "node.id", `"later"`)
		if len(reports) < 2 || len(c.progress) != len(reports) {
			t.Fatalf("%d reports came before the response, of %v", len(reports), c.progress)
		}
		for i, report := range reports {
			want(t, report, "progressToken", `"mine"`)
			if i > 0 && report.Get("progress").Float() <= reports[i-1].Get("progress").Float() {
				t.Errorf("progress does not rise: %v", reports)
			}
		}
	})
}

func TestACancelledCallGetsNoResponse(t *testing.T) {
	onEachPath(t, func(t *testing.T, c *lineClient, model *heldModel) {
		c.send(callLine(1, "ingest_document", longDocument))
		<-model.asked
		c.send(cancelLine(1), callLine(2, "add_node", `{"type":"note"}`))
		want(t, c.expect("2"), "success", "true")
		harness.Must(t, c.in.Close())
		c.expect("")
		if len(c.progress) > 0 {
			t.Errorf("progress without a token: %v", c.progress)
		}
	})
}

func TestAQuestionToAModelHoldsUpNothing(t *testing.T) {
	onEachPath(t, func(t *testing.T, c *lineClient, _ *heldModel) {
		c.send(callLine(1, "ask", `{"question":"Who drinks tea?"}`), callLine(2, "add_node", `{"id":"a","type":"note"}`), callLine(3, "get_node", `{"id":"a"}`))
		c.expect("2")
		want(t, c.expect("3"), "node.id", `"a"`)
		c.send(cancelLine(1))
		harness.Must(t, c.in.Close())
		c.expect("")
	})
}

func TestAReadSeesAShortDocumentSentBeforeIt(t *testing.T) {
	t.Parallel()
	c := startLineClient(t, harness.NewUser(t))
	c.send(callLine(1, "ingest_document", `{"title":"Plan","text":"Ana leads the move."}`), callLine(2, "search", `{"query":"leads"}`))
	c.expect("1")
	holds(t, c.expect("2").Raw, "Ana leads")
}

func TestHTTPCarriesProgressAndMarksRepliesPrivate(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	close(withHeldModel(u).answers)
	u.Env = append(u.Env, "LOREGRAPH_TOKEN="+testToken)
	url := gjson.Get(u.Listen("serve", "--listen", "127.0.0.1:0", "--tools", "default,documents", "--json").Printed, "url").Str
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		heard := make(chan any, 100)
		client := mcp.NewClient(&mcp.Implementation{Name: protocol, Version: "1"}, &mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { heard <- r.Params.ProgressToken },
		})
		transport := &mcp.StreamableClientTransport{Endpoint: strings.TrimSuffix(url, "/") + "/mcp", HTTPClient: &http.Client{Transport: withTestToken{}}}
		session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
		harness.Must(t, err)
		call := &mcp.CallToolParams{Name: "ingest_document", Arguments: json.RawMessage(strings.ReplaceAll(longDocument, "Plan", protocol))}
		call.SetProgressToken(protocol)
		_, err = session.CallTool(t.Context(), call)
		harness.Must(t, err)
		harness.Eventually(t, "progress is heard", func() bool { return len(heard) > 0 })
		if token := <-heard; token != protocol {
			t.Errorf("the token is %v, want %s", token, protocol)
		}
		read, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "loregraph://nodes"})
		harness.Must(t, err)
		if read.CacheScope != "private" {
			t.Errorf("cacheScope is %q on %s", read.CacheScope, protocol)
		}
		harness.Must(t, session.Close())
	}
}

const testToken = "0123456789abcdef0123456789abcdef"

type withTestToken struct{}

func (withTestToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+testToken)
	return http.DefaultTransport.RoundTrip(r)
}
