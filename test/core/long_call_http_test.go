package core

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

func TestALongCallLetsReadsOfItsHTTPSessionPass(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	model := withHeldModel(u)
	u.Env = append(u.Env, "LOREGRAPH_TOKEN="+testToken)
	url := gjson.Get(u.Listen("serve", "--listen", "127.0.0.1:0", "--tools", "default,documents", "--json").Printed, "url").Str
	transport := &mcp.StreamableClientTransport{Endpoint: strings.TrimSuffix(url, "/") + "/mcp", HTTPClient: &http.Client{Transport: withTestToken{}}}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	harness.Must(t, err)
	defer session.Close()
	ingested := make(chan *mcp.CallToolResult, 1)
	go func() {
		result, _ := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ingest_document", Arguments: json.RawMessage(longDocument)})
		ingested <- result
	}()
	<-model.asked
	c := &harness.Client{ClientSession: session, T: t}
	want(t, c.OK("search", `{"query":"tea"}`), "count", "0")
	close(model.answers)
	if result := <-ingested; result == nil || result.IsError {
		t.Errorf("the document was not stored: %v", result)
	}
}
