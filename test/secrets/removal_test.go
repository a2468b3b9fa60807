package secrets

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
	"loregraph/test/internal/harness"
)

// The made-up token is in two pieces, so that no scanner takes this file for a leak.
const (
	tokenBody = "R4nd0mLe77ersAndD1gitsF0rATe5tT0ken9"
	token     = "ghp_" + tokenBody
)

func withToken(text string) string { return strings.ReplaceAll(text, "TOKEN", token) }

func TestNoWriteStoresACredential(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start("--tools", "all", "--allow", u.Dir)
	u.Write("page.html", "<title>ghp&#95;"+tokenBody+"</title><h2>ghp_<b>"+tokenBody+"</b></h2><p>Log in with it.</p>")
	for _, call := range [][2]string{
		{"add_node", `{"id":"a","type":"note","labels":"TOKEN","properties":{"deep":[{"TOKEN":"TOKEN"}]}}`},
		{"add_node", `{"id":"the TOKEN","type":"note","properties":"{\"as text\":\"TOKEN\"}"}`},
		{"update_node", `{"id":"a","properties":{"url":"postgres://app:` + tokenBody + `@db/shop"}}`},
		{"add_edge", `{"id":"e","type":"uses","source_id":"a","target_id":"a","properties":{"api_key":"` + tokenBody + `"}}`},
		{"remember", `{"text":"The deploy uses TOKEN.","source":"TOKEN"}`},
		{"batch", `{"ops":[{"tool":"remember","args":{"text":"In a batch: TOKEN"}}]}`},
		{"apply_schema", `{"yaml":"nodes: {note: {description: 'Such as TOKEN'}}"}`},
		{"set_world_state", `{"state":{"login":"TOKEN"}}`},
		{"ingest_document", `{"text":"# TOKEN\n\nSee TOKEN."}`},
		{"ingest_document", `{"path":"page.html"}`},
	} {
		reply := c.OK(call[0], "%s", withToken(call[1]))
		if !strings.Contains(reply.Get("warnings").Raw, "replaced by [secret removed]") || strings.Contains(reply.Raw, tokenBody) {
			t.Errorf("%s answered %s", call[0], reply.Raw)
		}
	}
	again := c.OK("remember", withToken(`{"text":"The deploy uses TOKEN.","source":"TOKEN"}`))
	harness.Want(t, again, "[existing,node.properties.text]", `[true,"The deploy uses [secret removed]."]`)
	c.Fails("invalid_argument", "keep_secrets", "remember", withToken(`{"text":"TOKEN","keep_secrets":true}`))
	compat := u.Run("call", "create_entities", withToken(`{"entities":[{"name":"CI","entityType":"tool","observations":["Has TOKEN"]}]}`))
	harness.Holds(t, compat.Stdout, "Has [secret removed]")
	harness.Must(t, c.Close())
	wantNoTrace(t, u.Home, tokenBody)
}

func TestEachProcessDecidesWhetherSecretsAreKept(t *testing.T) {
	u := harness.NewUser(t)
	owner := u.Start("--keep-secrets")
	harness.Want(t, owner.OK("add_node", withToken(`{"id":"TOKEN","type":"note"}`)), "[node.id,warnings]", withToken(`["TOKEN"]`))
	other := u.Start()
	harness.Want(t, other.OK("remember", withToken(`{"text":"It is TOKEN"}`)), "node.properties.text", `"It is [secret removed]"`)

	// What is stored can be found and taken away without the flag.
	u.Run("call", "add_observations", withToken(`{"observations":[{"entityName":"TOKEN","contents":["Has TOKEN"]}]}`), "--keep-secrets")
	harness.Want(t, other.OK("search", withToken(`{"query":"TOKEN"}`)), "count", "2")
	u.Run("call", "delete_observations", withToken(`{"deletions":[{"entityName":"TOKEN","observations":["Has TOKEN"]}]}`))
	other.OK("delete_node", withToken(`{"id":"TOKEN"}`))
	harness.Want(t, other.OK("search", withToken(`{"query":"TOKEN"}`)), "count", "0")

	harness.Holds(t, u.Run("install", "codex", "--keep-secrets", "--print").Stdout, "--keep-secrets")
}

func TestImportsLoseTheirCredentials(t *testing.T) {
	key := "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n" + strings.Repeat(tokenBody+"\n", 60) + "-----END OPENSSH " + "PRIVATE KEY-----\n"
	for file, text := range map[string]string{
		"memory.jsonl": `{"type":"entity","name":"CI TOKEN","entityType":"tool","observations":["Has TOKEN"],"note":"TOKEN"}` + "\n" +
			`{"type":"relation","from":"CI TOKEN","to":"x","relationType":"uses"}` + "\n" + `{"type":"TOKEN"}`,
		"people.csv":    "name,role,API key,facts\nAna,TOKEN," + tokenBody + ",Has TOKEN\n",
		"rows.csv":      "id,type,properties,created_at\na,note,\"{\"\"login\"\":\"\"TOKEN\"\"}\",2025-03-01\n",
		"vault/note.md": "---\nlogin: TOKEN\n---\n# Keys\n\n" + key + "\n# After\n\nThe last section.\n",
	} {
		t.Run(file, func(t *testing.T) {
			u := harness.NewUser(t)
			path := u.Write(file, withToken(text))
			first := u.Run("import", path)
			harness.Holds(t, first.Stderr, "replaced by [secret removed]")
			harness.Want(t, u.Run("import", path, "--json").JSON(), "change", "")
			wantNoTrace(t, u.Home, tokenBody)
			if filepath.Ext(file) == ".md" {
				harness.Want(t, u.Run("call", "get_node", `{"id":"note.md#after"}`).JSON(), "node.properties.line", "69")
				harness.Want(t, u.Run("call", "get_node", `{"id":"note.md"}`).JSON(), "node.properties.login", `"[secret removed]"`)
			}
			u.Run("import", path, "--keep-secrets", "-m", "kept")
			wantTraces(t, u.Home, tokenBody)
		})
	}
}

func TestAMemoryIsMovedExactly(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "remember", withToken(`{"text":"José has TOKEN"}`), "--keep-secrets")
	want := u.Run("export", "-").Stdout
	harness.Holds(t, want, token)
	u.Run("export", "all.jsonl")
	u.Run("export", "tables", "--format", "csv")
	u.Run("backup", "all.duckdb")
	for name, args := range map[string][]string{
		"lines": {"import", "all.jsonl", "-m"}, "tables": {"import", "tables", "-m"}, "file": {"import", "all.duckdb", "-m"},
		"restored": {"restore", "all.duckdb", "-m"}, "copied": {"copy", "memory"},
	} {
		u.Run(append(args, name)...)
		if got := u.Run("export", "-", "-m", name).Stdout; got != want {
			t.Errorf("%s holds\n%s", name, got)
		}
	}
}

// provider is a server for embeddings and chat that keeps what it is sent.
type provider struct {
	mu   sync.Mutex
	sent strings.Builder
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sent.Write(body)
	if !strings.HasSuffix(r.URL.Path, "/embeddings") {
		fmt.Fprint(w, `{"choices":[{"finish_reason":"stop","message":{"content":"{}"}}]}`)
		return
	}
	var vectors []string
	for i, text := range gjson.GetBytes(body, "input").Array() {
		vectors = append(vectors, fmt.Sprintf(`{"index":%d,"embedding":[1,%d,2,3]}`, i, len(text.Str)))
	}
	fmt.Fprintf(w, `{"data":[%s]}`, strings.Join(vectors, ","))
}

func (p *provider) received() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.sent.String()
}

func withProvider(t *testing.T) (*harness.User, *provider) {
	u, p := harness.NewUser(t), &provider{}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	u.Env = []string{"OPENAI_BASE_URL=" + server.URL, "OPENAI_API_KEY=none", "LOREGRAPH_LLM=openai:mock"}
	return u, p
}

func TestNoProviderIsSentACredential(t *testing.T) {
	u, p := withProvider(t)
	u.Run("call", "remember", withToken(`{"text":"Stored as TOKEN"}`), "--keep-secrets")
	u.Run("embed", "setup", "openai:mock")
	c := u.Start("--tools", "all")
	c.OK("search", withToken(`{"query":"Searched for TOKEN"}`))
	c.Call("ask", withToken(`{"question":"Asked about TOKEN"}`))
	c.Call("ingest_document", withToken(`{"text":"Ingested with TOKEN"}`))
	for _, start := range []string{"Stored as", "Searched for", "Asked about", "Ingested with"} {
		harness.Holds(t, p.received(), start+" [secret removed]")
	}
	if strings.Contains(p.received()+c.Stderr(), tokenBody) {
		t.Error("the token was sent or logged")
	}
}

func TestPurgeDropsTheVectorsThatWereMadeFromTheSecret(t *testing.T) {
	u, _ := withProvider(t)
	for id, pin := range map[string]string{"kept": "none", "dup": marker, "other": "none", "text": marker + "2"} {
		u.Run("call", "add_node", fmt.Sprintf(`{"id":%q,"type":"note","properties":{%[1]q:%q}}`, id, pin))
	}
	u.Run("call", "merge_nodes", `{"keep":"kept","merge":["dup"]}`)
	u.Run("embed", "setup", "openai:mock")
	u.Run("embed", "off") // or the next command would make them again
	wantVectors := func(want string) {
		t.Helper()
		if got := queryFile(t, u.File("memory"), `SELECT string_agg(key, ' ' ORDER BY key) FROM extras WHERE space = 'vectors'`); got != want {
			t.Errorf("%q have vectors, want %q", got, want)
		}
	}
	wantVectors("kept other text")
	u.Run("purge", "dup", "--yes")
	wantVectors("other text")
	purgeText(u, marker+"2")
	wantVectors("other")
}

func TestNoTextOfTheDataSetsIsTakenForACredential(t *testing.T) {
	read := 0
	harness.Must(t, filepath.WalkDir(harness.Shared(t, "."), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) == ".gz" {
			return err
		}
		data, err := os.ReadFile(path)
		read += len(data)
		pieces := []string{string(data)}
		if filepath.Ext(path) == ".jsonl" {
			pieces = strings.Split(string(data), "\n")
		}
		for _, piece := range pieces {
			value, notJSON := rawjson.Clean([]byte(piece))
			if notJSON != nil {
				value = rawjson.String(piece)
			}
			clean := string(new(secrets.Filter).JSON(value))
			if at := strings.Index(clean, secrets.Placeholder); at >= 0 {
				t.Errorf("%s: %.120s", path, value[max(0, at-40):])
			}
		}
		return err
	}))
	if read < 1<<20 {
		t.Errorf("only %d bytes were read", read)
	}
}
