package recall_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

// withServer returns a client whose model finds "first" for kiwi, and "second" for pear.
func withServer(t *testing.T) (*harness.User, *harness.Client, *modelServer) {
	s, u := newModelServer(t), harness.NewUser(t)
	u.Env = s.settings("LOREGRAPH_EMBED=openai:small")
	c := u.Start()
	remember(c, "first", "salami", "second", "butter")
	wantFirst(c, "kiwi", "first")
	u.Env = s.settings()
	return u, c, s
}

func wantStatus(u *harness.User, command, want string) {
	u.T.Helper()
	harness.Want(u.T, u.Run("embed", command, "--json").JSON(), "[state,model,dimensions,embedded]", want)
}

func TestNothingIsSentUnlessAModelIsChosen(t *testing.T) {
	s, u := newModelServer(t), harness.NewUser(t)
	u.Env = s.settings("LOREGRAPH_EMBED=${user_config.embed}")
	c := u.Start()
	remember(c, "first", "salami")
	wantFirst(c, "salami", "first")
	wantStatus(u, "status", `["off",0]`)
	if s.texts.Load() != 0 {
		t.Error("a text was sent")
	}
}

func TestVectorsAreKeptAndFollowTheirTexts(t *testing.T) {
	u, c, s := withServer(t)
	wantSent := func(want int64) {
		t.Helper()
		if got := s.texts.Swap(0); got != want {
			t.Errorf("%d texts were sent, want %d", got, want)
		}
	}
	wantSent(3)
	_ = c.Close()
	c = u.Start()
	c.OK("update_node", `{"id":"second","labels":"dairy"}`)
	wantFirst(c, "pear", "second")
	wantSent(1)

	c.OK("update_node", `{"id":"first","properties":{"text":"ham"}}`)
	wantFirst(c, "plum", "first")
	harness.Want(t, search(c, "kiwi"), "count", "0")
	c.OK("delete_node", `{"id":"second"}`)
	wantStatus(u, "status", `["ready","openai:small",384,1]`)
	wantSent(3)
	wantStatus(u, "rebuild", `["ready","openai:small",384,1]`)
	wantSent(1)
	u.Run("purge", "second", "--yes")
	wantFirst(c, "plum", "first")
	wantSent(1)
}

func TestVectorsAreNeverComparedAcrossModels(t *testing.T) {
	u, c, s := withServer(t)
	u.Run("embed", "setup", "openai:other") // of the same size
	wantWarning(t, search(c, "kiwi"), "chosen elsewhere")
	_ = c.Close()
	c = u.Start()
	wantFirst(c, "kiwi", "first")

	s.dimensions.Store(768) // under the same name
	wantFirst(c, "pear", "second")
	wantStatus(u, "status", `["ready","openai:other",768,2]`)
	_ = c.Close()

	s.dimensions.Store(384)
	u.Env = s.settings("LOREGRAPH_EMBED=openai:small")
	wantFirst(u.Start(), "kiwi", "first")
	wantStatus(u, "status", `["ready","openai:small",384,2]`)
}

func TestAFailingProviderBlocksNothingAndLeaksNoKey(t *testing.T) {
	u, c, s := withServer(t)
	s.refusing.Store(true)
	remember(c, "third", "cheese")
	var said strings.Builder
	for _, tool := range []string{"search", "recall"} {
		reply := c.OK(tool, `{"query":"cheese"}`)
		harness.Want(t, reply, "[nodes.0.id,items.0.id]", `["third"]`)
		wantWarning(t, reply, "words alone")
		said.WriteString(reply.Raw)
	}
	said.WriteString(u.Run("embed", "status").Stdout + u.Refused("OPENAI_API_KEY", "embed", "backfill").Stderr)
	said.WriteString(u.Refused("HTTP 401", "embed", "setup", "openai:other").Stderr + u.Refused("provider", "embed", "setup", key).Stderr)

	s.refusing.Store(false)
	eventually(t, "the provider is back", func() bool { return !search(c, "grape").Get("warnings").Exists() })
	wantFirst(c, "grape", "third")
	wantStatus(u, "status", `["ready","openai:small",384,3]`)
	_ = c.Close()
	said.WriteString(c.Stderr())
	if !strings.Contains(c.Stderr(), "HTTP 401") {
		t.Errorf("the log does not tell of the failure: %s", c.Stderr())
	}
	err := filepath.WalkDir(u.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			said.WriteString(u.Read(path))
		}
		return err
	})
	if err != nil || strings.Contains(said.String(), key[8:]) {
		t.Errorf("the key is in a reply, a log or a file (%v)", err)
	}
}

func TestAHangingProviderIsNotAskedByEverySearch(t *testing.T) {
	_, c, s := withServer(t)
	s.hanging.Store(true)
	s.texts.Store(0)
	const searches = 20
	for range searches {
		wantWarning(t, search(c, "butter"), "did not answer")
	}
	if asked := s.texts.Load(); asked > searches/2 {
		t.Errorf("it was asked %d times", asked)
	}
}

func TestOneRefusedTextHoldsUpNoOther(t *testing.T) {
	_, c, _ := withServer(t)
	remember(c, "bad", "poison", "third", "cheese")
	eventually(t, "the other vector is made", func() bool { return search(c, "grape").Get("nodes.0.id").Str == "third" })
	wantWarning(t, search(c, "grape"), "1 of 4 nodes")
}

func TestTheOwnerUsesAnotherClientsSettings(t *testing.T) {
	s, u := newModelServer(t), harness.NewUser(t)
	owner := u.Start()
	remember(owner, "first", "salami")
	u.Env = s.settings("LOREGRAPH_EMBED=openai:small")
	wantFirst(u.Start(), "kiwi", "first")
	wantFirst(owner, "kiwi", "first")

	u.Env = []string{"LOREGRAPH_EMBED=nonsense"}
	wantWarning(t, search(u.Start(), "salami"), "LOREGRAPH_EMBED")
	u.Env = []string{"LOREGRAPH_EMBED=off"}
	harness.Want(t, search(u.Start("--read-only"), "kiwi"), "count", "0")
	wantFirst(owner, "kiwi", "first")
	search(u.Start(), "kiwi")
	harness.Want(t, search(owner, "kiwi"), "count", "0")
}

func TestAMemoryIsNotSentToAnotherServerUnasked(t *testing.T) {
	u, c, _ := withServer(t)
	_ = c.Close()
	other := newModelServer(t)
	u.Env = other.settings()
	wantWarning(t, search(u.Start(), "salami"), "another server")
	if other.texts.Load() != 0 {
		t.Error("a text was sent")
	}
}
