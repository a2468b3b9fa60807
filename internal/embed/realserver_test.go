//go:build realserver

// These tests start llama-server and ollama, which must be on the PATH.
// LOREGRAPH_TEST_GGUF names a GGUF file of all-MiniLM-L6-v2:
//
//	LOREGRAPH_TEST_GGUF=/path/to/model.gguf go test -tags realserver ./internal/embed

package embed_test

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loregraph/internal/embed"
	"loregraph/internal/embed/embedtest"
)

func gguf(t *testing.T) string {
	path := os.Getenv("LOREGRAPH_TEST_GGUF")
	if path == "" {
		t.Fatal("set LOREGRAPH_TEST_GGUF to a GGUF file of all-MiniLM-L6-v2")
	}
	return must(filepath.Abs(path))
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// start runs a server until the test ends, and waits until it answers at health.
func start(t *testing.T, server *exec.Cmd, health string) {
	var log bytes.Buffer
	server.Stdout, server.Stderr = &log, &log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
		if t.Failed() {
			t.Log(log.String())
		}
	})
	for range 300 {
		if reply, err := http.Get(health); err == nil {
			_ = reply.Body.Close()
			if reply.StatusCode == http.StatusOK {
				return
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("the server did not start")
}

func openWith(t *testing.T, spec string, settings map[string]string) embed.Provider {
	p := must(embed.Open(must(embed.ParseSpec(spec, "")), embed.Options{Env: func(name string) string { return settings[name] }}))
	t.Cleanup(func() { _ = p.Close() })
	return p
}

// agreesWithLocal sends more than a batch, with a blank text and one beyond the model's context.
func agreesWithLocal(t *testing.T, p embed.Provider) {
	texts := []string{" ", strings.Repeat(turn, 20) + strings.Repeat("Ana is allergic to nuts. ", 150)}
	for _, word := range strings.Fields(turn) {
		texts = append(texts, "A note on the word "+word)
	}
	got, want := must(p.Documents(t.Context(), texts)), must(embedtest.Open(t, embed.DefaultModel).Documents(t.Context(), texts))
	for i := 1; i < len(texts); i++ {
		least := 0.999
		if i == 1 {
			least = 0.85 // the pieces differ from the local windows
		}
		if c := cosine(got[i], want[i]); c < least {
			t.Errorf("%.30q: the cosine with the local vector is %v", texts[i], c)
		}
	}
	wantBest(t, p, []string{turn, "Ana is allergic to nuts."}, question, "Who can't eat peanuts?")
}

func TestRealLlamaServer(t *testing.T) {
	const key = "a-key-for-this-test"
	address := freeAddress()
	host, port, _ := net.SplitHostPort(address)
	start(t, exec.Command("llama-server", "--model", gguf(t), "--embeddings", "--host", host, "--port", port,
		"--api-key", key, "--threads", "1"), "http://"+address+"/health")
	base := "http://" + address + "/v1"
	agreesWithLocal(t, openWith(t, "openai:minilm", map[string]string{"OPENAI_BASE_URL": base, "OPENAI_API_KEY": key}))
	_, err := openWith(t, "openai:minilm", map[string]string{"OPENAI_BASE_URL": base}).Query(t.Context(), question)
	if err == nil || !strings.Contains(err.Error(), "OPENAI_API_KEY") {
		t.Errorf("with no key: %v", err)
	}
}

func TestRealOllama(t *testing.T) {
	address, home := freeAddress(), t.TempDir()
	ollama := func(args ...string) *exec.Cmd {
		command := exec.Command("ollama", args...)
		command.Dir = home
		command.Env = append(os.Environ(), "HOME="+home, "OLLAMA_MODELS="+home, "OLLAMA_HOST="+address, "OLLAMA_NO_CLOUD=1")
		return command
	}
	start(t, ollama("serve"), "http://"+address)
	if err := os.WriteFile(filepath.Join(home, "Modelfile"), []byte("FROM "+gguf(t)+"\nPARAMETER num_thread 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := ollama("create", "minilm").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	settings := map[string]string{"OLLAMA_HOST": address, "OPENAI_BASE_URL": "http://" + address + "/v1"}
	agreesWithLocal(t, openWith(t, "ollama:minilm", settings))
	wantBest(t, openWith(t, "openai:minilm", settings), []string{turn, "Ana is allergic to nuts."}, question)
	if _, err := openWith(t, "ollama:absent", settings).Query(t.Context(), question); err == nil || !strings.Contains(err.Error(), "not found") {
		t.Errorf("with a missing model: %v", err)
	}
}
