//go:build realserver

package compat

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"loregraph/test/internal/harness"
	"loregraph/test/skip"
)

func llamaServer(t *testing.T) (url string) {
	program := harness.Program(t, "llama-server", "install llama.cpp")
	weights := os.Getenv("LOREGRAPH_TEST_GGUF")
	if weights == "" {
		skip.Without(t, skip.Need{What: "an instruct model", Remedy: "name its GGUF file in LOREGRAPH_TEST_GGUF"})
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_ = free.Close()
	server := exec.CommandContext(t.Context(), program, "-m", weights, "-t", "1", "-c", "8192", "--port", strconv.Itoa(free.Addr().(*net.TCPAddr).Port))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	url = "http://" + free.Addr().String()
	for range 600 {
		if health, err := http.Get(url + "/health"); err == nil {
			_ = health.Body.Close()
			if health.StatusCode == http.StatusOK {
				return url
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("llama-server did not start")
	return ""
}

// The test holds the protocol and the checks to account. What the model makes of the text is only logged.
func TestLlamaCpp(t *testing.T) {
	user := harness.NewUser(t)
	user.Env = []string{"LOREGRAPH_LLM_URL=" + llamaServer(t) + "/v1", "LOREGRAPH_LLM_TIMEOUT=600"}
	user.Run("call", "batch", atlas)

	reply := user.Run("call", "ingest_document", `{"title":"Plan","text":"Ana leads Atlas, which uses DuckDB."}`).JSON()
	t.Log(reply.Raw)
	if layers := reply.Get("layers"); layers.Get("tokens.completion").Int() == 0 || layers.Get("tokens.estimated").Bool() || layers.Get(`failed.#(reason%"the model at*")`).Exists() {
		t.Error("the server did not take part")
	}
	t.Log(user.Run("search").Stdout)
	for _, question := range []string{"Which port does Atlas listen on?", "Who works on Atlas?"} {
		reply := user.Run("ask", "--json", question).JSON()
		t.Log(reply.Raw)
		for _, id := range reply.Get("evidence.#.id").Array() {
			user.Run("get", id.Str)
		}
	}
	user.Run("check")
}
