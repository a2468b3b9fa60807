package core

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestNamedMemoriesAreApart(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	work, home := u.Start("work"), u.Start("home")
	addNodes(work, "technology go")
	addNodes(home, "technology oven")
	patch(work, "migrations: [{rename_node: {from: technology, to: tool}}]")
	home = restart(u, home, "home")
	want(t, home.OK("search", `{"query":""}`), "nodes.#.[id,type]", `[["oven","technology"]]`)
	want(t, home.OK("get_schema", `{}`), "revision", "0")
	home.Fails("invalid_argument", "--memories", "search", `{"query":"","memory":"work"}`)
}

func TestTwoMemoriesInOneFolderHaveASchemaEach(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	patch(u.Start("./it's #1 at 5% [x]*/x.duckdb"), "nodes: {place: {description: Only in x}}")
	second := u.Start("./it's #1 at 5% [x]*/y.duckdb")
	want(t, second.OK("get_schema", `{}`), "revision", "0")
	patch(second, "nodes: {dish: {description: Only in y}}")
	holds(t, u.Read("it's #1 at 5% [x]*/schema.yaml"), "Only in x")
	holds(t, u.Read("it's #1 at 5% [x]*/y.schema.yaml"), "Only in y")
}

func TestTheMemoryArgument(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	for argument, name := range map[string]string{"${user_config.db_name}": "memory", "": "memory", "My Notes": "My Notes", "old.duckdb": "old"} {
		want(t, u.Start(argument).OK("get_schema", `{}`), "file", quoted(filepath.Join(u.Home, name, "schema.yaml")))
	}
	for _, bad := range []string{"..", "a:b", "CON", ".hidden"} {
		u.Refused("can't name a memory", bad)
	}
	u.Refused("is a folder", u.Dir)
	u.Refused(`holds \"?\"`, "call", "get_schema", "-m", "./why?.duckdb")
	want(t, u.Start("mcp", "history").OK("list_memories", `{}`), "memories.#.name", `["history"]`)
	u.Env = []string{"LOREGRAPH_MEMORY=My Notes"}
	holds(t, u.Run("schema", "--path").Stdout, "My Notes")
}

func TestOneServerWithSeveralMemories(t *testing.T) {
	u, c := start(t)
	c.Fails("not_found", "list_memories", "search", `{"query":"","memory":"work"}`)
	c.Fails("invalid_argument", "can't name", "add_node", `{"type":"note","memory":"../x"}`)
	c.OK("add_node", `{"id":"desk","type":"note","memory":"work"}`)
	c.OK("add_node", `{"id":"safe","type":"note","memory":"private"}`)
	want(t, c.OK("search", `{"query":"","memory":null}`), "count", "0")
	want(t, c.OK("list_memories", `{}`), "memories.#.name", `["memory","private","work"]`)
	some := u.Start("home", "--memories=work")
	want(t, some.OK("search", `{"query":"","memory":"work"}`), "nodes.#.id", `["desk"]`)
	some.Fails("not_found", "private", "search", `{"query":"","memory":"private"}`)
	want(t, u.Start("home", "--memories").OK("search", `{"query":"","memory":"private"}`), "count", "1")
	want(t, listTools(u.Start("home")), "#.inputSchema.properties.memory", "[]")
}

func TestDataLivesInTheDataFolderAndIsPrivate(t *testing.T) {
	harness.NeedLinux(t)
	t.Parallel()
	u := harness.NewUser(t)
	user := u.Dir
	u.Env = []string{"LOREGRAPH_HOME=", "XDG_DATA_HOME=", "HOME=" + user}
	u.Dir = "/"
	for i, version := range []string{"old", "new"} { // an upgrade replaces the program's folder
		folder := filepath.Join(user, version)
		u.Binary = filepath.Join(folder, "loregraph")
		harness.Must(t, os.Mkdir(folder, 0o700))
		harness.Must(t, os.WriteFile(u.Binary, []byte(u.Read(harness.Binary(t))), 0o500))
		harness.Must(t, os.Chmod(folder, 0o500))
		c := u.Start()
		if got := c.OK("add_node", `{"type":"note"}`).Get("change").Int(); got != int64(i+1) {
			t.Errorf("the %s program made change %d", version, got)
		}
		err := filepath.WalkDir(filepath.Join(user, ".local", "share", "loregraph"), func(path string, _ fs.DirEntry, err error) error {
			if info, statErr := os.Lstat(path); statErr == nil && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has mode %v", strings.TrimPrefix(path, user), info.Mode())
			}
			return err
		})
		harness.Must(t, err)
		if left, _ := os.ReadDir(folder); len(left) != 1 {
			t.Errorf("beside the program: %v", left)
		}
		harness.Must(t, c.Close())
		harness.Must(t, os.Chmod(folder, 0o700))
		harness.Must(t, os.RemoveAll(folder))
	}
}

func TestAFileThatBearsAMemorysNameIsPointedOut(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	u.Run("call", "add_node", `{"type":"note"}`, "-m", "work")
	u.Run("backup", "work.duckdb", "-m", "work")
	copied := u.Run("copy", "work.duckdb", "other")
	holds(t, copied.Stdout, "from "+u.File("work"))
	holds(t, copied.Stderr, "write ./work.duckdb")
	holds(t, u.Run("check", "-m", "work.duckdb").Stderr, "write ./work.duckdb")
	if said := u.Run("check", "-m", "work").Stderr + u.Run("check", "-m", "./work.duckdb").Stderr; said != "" {
		t.Errorf("needless warning: %s", said)
	}
}

func TestAWriteSaysThatItMadeAMemory(t *testing.T) {
	u, c := start(t)
	want(t, c.OK("add_node", `{"type":"note"}`), "created_memory", "")
	want(t, c.OK("add_node", `{"type":"note","memory":"work"}`), "created_memory", `"work"`)
	want(t, c.OK("add_node", `{"type":"note","memory":"work"}`), "created_memory", "")
	want(t, u.Run("call", "remember", `{"text":"Ana drinks tea"}`, "-m", "home").JSON(), "created_memory", `"home"`)
	want(t, c.OK("add_node", `{"type":"note","memory":"home"}`), "created_memory", "")
	listed := u.Start("home", "--memories=shop")
	want(t, listed.OK("search", `{"query":"","memory":"shop"}`), "count", "0")
	want(t, listed.OK("add_node", `{"type":"note","memory":"shop"}`), "created_memory", `"shop"`)
}

func TestASlipInANameMakesNoMemory(t *testing.T) {
	u, c := start(t)
	u.Start("./diary.duckdb", "--memories").Fails("not_found", `Did you mean "diary"?`, "add_node", `{"type":"note","memory":"dairy"}`)
	c.OK("add_node", `{"type":"note"}`)
	c.OK("add_node", `{"type":"note","memory":"work"}`)
	for _, slip := range []string{"wrk", "works", "wirk"} {
		c.Fails("not_found", "Did you mean \"work\"? If a second memory is meant, `loregraph create "+slip+"`", "add_node", `{"type":"note","memory":%q}`, slip)
	}
	u.Refused("loregraph create memroy", "call", "add_node", `{"type":"note"}`, "-m", "memroy")
	u.Refused("loregraph create wrk", "import", u.Write("notes/a.md", "Ana drinks tea"), "-m", "wrk")
	u.Refused("loregraph create wrk", "schema", "-m", "wrk")
	c.OK("add_node", `{"type":"note","memory":"work2"}`)
	u.Run("call", "add_node", `{"type":"note"}`, "-m", "./wrk.duckdb")
	want(t, u.Run("create", "works", "--json").JSON(), "created", "true")
	c.OK("add_node", `{"type":"note","memory":"works"}`)
	holds(t, u.Run("create", "works").Stdout, "already")
	want(t, c.OK("list_memories", `{}`), "memories.#.name", `["memory","work","work2","works"]`)
}

func TestWordsForNothingNameNoMemory(t *testing.T) {
	u, c := start(t)
	bound := u.Start("memory")
	for _, word := range []string{"null", "None", "undefined"} {
		c.OK("add_node", `{"type":"note","memory":%q}`, word)
		bound.OK("add_node", `{"type":"note","memory":%q}`, word)
	}
	c.Fails("invalid_argument", "must be a name", "add_node", `{"type":"note","memory":[]}`)
	want(t, c.OK("search", `{"query":""}`), "count", "6")
	want(t, c.OK("list_memories", `{}`), "memories.#.name", `["memory"]`)
}
