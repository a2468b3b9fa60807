package compat

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

const fourParts = `{"title":"Ports","text":"# A\nAlpha is up.\n# B\nBeta is up.\n# C\nGamma is up.\n# D\nDelta is up."}`

// lastLine returns the end of the passage that a request is about.
func lastLine(request gjson.Result) string {
	input := request.Get("messages.1.content").Str
	return input[strings.LastIndex(input, "\n")+1:]
}

func currentFacts(c *harness.Client) string {
	var texts []string
	for _, text := range c.OK("search", `{"query":"","type":"_fact"}`).Get("nodes.#.properties.text").Array() {
		texts = append(texts, text.Str)
	}
	slices.Sort(texts)
	return strings.Join(texts, " ")
}

func TestAnInterruptedIngestKeepsWhatWasFinished(t *testing.T) {
	for _, how := range []string{"cancel", "kill"} {
		t.Run(how, func(t *testing.T) {
			var mu sync.Mutex
			var asked []string
			reached, release := make(chan struct{}), make(chan struct{})
			defer close(release)
			user := modelServer(t, func(request gjson.Result) (string, bool) {
				mu.Lock()
				asked = append(asked, lastLine(request)[:1])
				third := len(asked) == 3
				mu.Unlock()
				if third {
					close(reached)
					<-release
				}
				return fmt.Sprintf(`{"content":%s}`, encode(fmt.Sprintf(`{"facts":[{"text":%q,"about":[]}]}`, lastLine(request)))), false
			})
			c := user.Start("--tools", "all")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				_, _ = c.CallTool(ctx, &mcp.CallToolParams{Name: "ingest_document", Arguments: json.RawMessage(fourParts)})
			}()
			<-reached
			afterUndo := ""
			if how == "kill" {
				harness.Must(t, c.Cmd.Process.Kill())
				c = user.Start("--tools", "all")
			} else {
				cancel()
				afterUndo = "Alpha is up. Beta is up."
				harness.Eventually(t, "the finished passages are stored", func() bool { return currentFacts(c) == afterUndo })
			}
			harness.Want(t, c.OK("ingest_document", fourParts), "[passages,layers.failed,layers.tokens.requests]", "[4,[],2]")
			mu.Lock()
			defer mu.Unlock()
			if got := currentFacts(c); got != "Alpha is up. Beta is up. Delta is up. Gamma is up." || strings.Join(asked, "") != "ABGGD" {
				t.Errorf("the model was asked about %v, and the facts are %q", asked, got)
			}
			c.OK("undo", `{}`)
			if got := currentFacts(c); got != afterUndo {
				t.Errorf("undo left %q", got)
			}
		})
	}
}

// literalModel takes each sentence for a fact, and "Ana is the X." and "Ana works on X." for a role and a relation too.
func literalModel(request gjson.Result) (string, bool) {
	var entities, relations, facts []string
	for _, sentence := range regexp.MustCompile(`\w[^.]*\.`).FindAllString(lastLine(request), -1) {
		facts = append(facts, fmt.Sprintf(`{"text":%q,"about":[]}`, sentence))
		if role, ok := strings.CutPrefix(strings.TrimSuffix(sentence, "."), "Ana is the "); ok {
			entities = append(entities, fmt.Sprintf(`{"name":"Ana","type":"person","properties":{"role":%q}}`, role))
		}
		if project, ok := strings.CutPrefix(strings.TrimSuffix(sentence, "."), "Ana works on "); ok {
			entities = append(entities, fmt.Sprintf(`{"name":"Ana","type":"person"},{"name":%q,"type":"project"}`, project))
			relations = append(relations, fmt.Sprintf(`{"from":"Ana","type":"works_on","to":%q}`, project))
		}
	}
	reply := fmt.Sprintf(`{"entities":[%s],"relations":[%s],"facts":[%s]}`, strings.Join(entities, ","), strings.Join(relations, ","), strings.Join(facts, ","))
	return fmt.Sprintf(`{"content":%s}`, encode(reply)), false
}

func TestWhatOnlyAnEarlierTextStatedIsEnded(t *testing.T) {
	user := modelServer(t, literalModel)
	c := user.Start("--tools", "all")
	ingest := func(c *harness.Client, title string, passages ...string) gjson.Result {
		return c.OK("ingest_document", `{"title":%q,"text":%s}`, title, encode("## Part\n"+strings.Join(passages, "\n## Part\n")))
	}
	wantFacts := func(want string) {
		t.Helper()
		if got := currentFacts(c); got != want {
			t.Errorf("the facts are\n%s, want\n%s", got, want)
		}
	}
	fact := func(text string) gjson.Result {
		return c.OK("search", `{"query":%q,"type":"_fact"}`, text).Get("nodes.0")
	}
	c.OK("remember", `{"text":"Mine holds."}`)
	ingest(c, "Plan", "Ana is the boss. Ana works on Atlas. Ana works on Cirrus. Mine holds. Pinned holds. Same holds.", "Gone holds.", "Later holds.")
	ingest(c, "Other", "Ana works on Cirrus.")
	c.OK("update_node", `{"id":%s,"labels":"pinned"}`, fact("Pinned").Get("id").Raw)
	same, before := fact("Same").Get("id").Raw, currentFacts(c)

	reply := ingest(c, "Plan", "Ana is the chief. Ana works on Borealis. Same holds.", "Later holds.")
	harness.Want(t, reply, "layers.[ended,read_before]", "[6,1]")
	wantFacts("Ana is the chief. Ana works on Borealis. Ana works on Cirrus. Later holds. Mine holds. Pinned holds. Same holds.")
	harness.Want(t, c.OK("get_node", `{"id":"ana"}`), "node.properties.role", `"chief"`)
	harness.Want(t, c.OK("list_edges", `{"source_id":"ana"}`), "edges.#.[target_id,properties.source]", `[["borealis","doc:Plan#part"],["cirrus","doc:Other#part"]]`)
	harness.Want(t, fact("Same"), "id", same)
	harness.Want(t, fact("Later"), "properties.source", `"doc:Plan#part~2"`)
	c.OK("undo", `{}`)
	wantFacts(before)

	user.Env = nil
	ingest(user.Start("--tools", "all"), "Plan", "Later holds.")
	wantFacts("Ana works on Cirrus. Later holds. Mine holds. Pinned holds.")
	harness.Want(t, c.OK("get_node", `{"id":"ana"}`), "node.properties", `{"name":"Ana"}`)
}

func TestWithoutNotedClaimsTheSourcesTellWhatIsStale(t *testing.T) {
	c := modelServer(t, literalModel).Start("--tools", "all")
	c.OK("ingest_document", `{"title":"Plan","text":"## A\nAna works on Atlas.\n## B\nBeta is up."}`)
	hashes := c.OK("get_node", `{"id":"doc:Plan"}`).Get("node.properties._extracted.@keys").Array()
	c.OK("update_node", `{"id":"doc:Plan","properties":{"_extracted":{%s:true,%s:true}}}`, hashes[0].Raw, hashes[1].Raw)
	harness.Want(t, c.OK("ingest_document", `{"title":"Plan","text":"## B\nBeta is up."}`), "layers.[ended,read_before]", "[2,1]")
	if got := currentFacts(c); got != "Beta is up." {
		t.Errorf("the facts are %q", got)
	}
}

func TestNothingEndsUntilTheChangedPassagesAreRead(t *testing.T) {
	user := modelServer(t, literalModel)
	c := user.Start("--tools", "all")
	c.OK("ingest_document", `{"title":"Plan","text":"## A\nAlpha is up.\n## B\nBeta is up."}`)
	const changed = `{"title":"Plan","text":"## A\n\nAlpha is up."}`

	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer refusing.Close()
	unlucky := *user
	unlucky.Env = []string{"LOREGRAPH_LLM=ollama:small", "OLLAMA_HOST=" + refusing.URL}
	harness.Want(t, unlucky.Run("call", "ingest_document", changed).JSON(), "layers.[ended,failed.#]", "[0,1]")

	harness.Want(t, c.OK("ingest_document", changed), "layers.[ended,facts]", "[1,0]")
	if got := currentFacts(c); got != "Alpha is up." {
		t.Errorf("the facts are %q", got)
	}
}
