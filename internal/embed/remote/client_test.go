package remote

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"loregraph/internal/fault"
)

const key = "sk-Vb72KqLx90MfTr41Zd"

// open returns a client with short pauses. In address, HOST stands for a server that runs handler.
func open(t *testing.T, service Service, address string, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	settings := map[string]string{
		service.urlVariable: strings.Replace(address, "HOST", server.Listener.Addr().String(), 1),
		service.keyVariable: " " + key + "\r\n",
	}
	c, err := service.Open("model", func(name string) string { return settings[name] })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	for role, p := range c.limits {
		p.FirstPause = 100 * time.Microsecond
		c.limits[role] = p
	}
	return c
}

func read(t *testing.T, r *http.Request) (sent request) {
	if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
		t.Error(err)
	}
	return sent
}

// backwards answers, last input first, with vectors that count each input's a's and other bytes.
func backwards(w io.Writer, inputs []string) {
	var items []string
	for i, input := range slices.Backward(inputs) {
		count := strings.Count(input, "a")
		items = append(items, fmt.Sprintf(`{"index": %d, "embedding": [%d, %d]}`, i, count, len(input)-count))
	}
	fmt.Fprintf(w, `{"data": [%s]}`, strings.Join(items, ","))
}

func TestBatchesKeepToLimitsAndComeBackInOrder(t *testing.T) {
	texts := []string{"", " \n", strings.Repeat("会", 1<<20)}
	for i := range 300 {
		texts = append(texts, strings.Repeat("a", i*3)+"b")
	}
	for _, service := range []Service{Ollama, OpenAI, Voyage} {
		sentBytes := 0
		c := open(t, service, "http://HOST/v1/", func(w http.ResponseWriter, r *http.Request) {
			inputs := read(t, r).Input
			size := len(strings.Join(inputs, ""))
			sentBytes += size
			if len(inputs) > service.batchInputs || size > service.batchBytes || slices.ContainsFunc(inputs, func(s string) bool {
				return strings.TrimSpace(s) == "" || len(s) > longestPiece || strings.ContainsRune(s, utf8.RuneError)
			}) {
				t.Errorf("%s: a bad batch of %d inputs and %d bytes", service.name, len(inputs), size)
			}
			backwards(w, inputs)
		})
		vectors, err := c.Documents(t.Context(), texts)
		if err != nil || len(vectors) != len(texts) || sentBytes > 200_000 {
			t.Fatalf("%s: %d vectors, %d bytes sent, %v", service.name, len(vectors), sentBytes, err)
		}
		for i, v := range vectors[3:] {
			if want := 1 / math.Hypot(float64(i*3), 1); math.Abs(float64(v[1])-want) > 1e-6 {
				t.Fatalf("%s: text %d got %v", service.name, i, v)
			}
		}
	}
}

func TestEachServiceGetsItsOwnFields(t *testing.T) {
	for _, c := range []struct {
		service         Service
		document, query string
	}{
		{Ollama, `/base/api/embed  {"model":"model","input":["a"],"truncate":false}`, `"truncate":false}`},
		{OpenAI, `/base/embeddings Bearer ` + key + ` {"model":"model","input":["a"],"encoding_format":"float"}`, `"float"}`},
		{Voyage, `/base/embeddings Bearer ` + key + ` {"model":"model","input":["a"],"input_type":"document"}`, `"input_type":"query"}`},
	} {
		var seen string
		client := open(t, c.service, "http://HOST/base", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			seen = r.URL.Path + " " + r.Header.Get("Authorization") + " " + string(body)
			backwards(w, []string{"a"})
		})
		if _, err := client.Documents(t.Context(), []string{"a"}); err != nil || seen != c.document {
			t.Errorf("sent %s: %v", seen, err)
		}
		if _, err := client.Query(t.Context(), "a"); err != nil || !strings.HasSuffix(seen, c.query) {
			t.Errorf("sent %s: %v", seen, err)
		}
	}
}

func TestATextTooLongForTheServerIsSentInSmallerPieces(t *testing.T) {
	limit := 300
	c := open(t, OpenAI, "http://HOST", func(w http.ResponseWriter, r *http.Request) {
		inputs := read(t, r).Input
		if slices.ContainsFunc(inputs, func(s string) bool { return len(s) > limit }) {
			http.Error(w, `{"error": {"message": "input is too large to process"}}`, http.StatusInternalServerError)
			return
		}
		backwards(w, inputs)
	})
	texts := []string{"a", strings.Repeat("a", 3000) + strings.Repeat("b", 3000), "b"}
	v, err := c.Documents(t.Context(), texts)
	if err != nil || v[0][0] != 1 || v[2][1] != 1 || math.Abs(float64(v[1][0]-v[1][1])) > 0.05 {
		t.Errorf("got %v, %v", v, err)
	}
	limit = 0
	if _, err := c.Documents(t.Context(), texts[1:]); !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}

// Open sends nothing, so the default addresses are only read here.
func TestSettings(t *testing.T) {
	for value, want := range map[string]string{
		"": "http://127.0.0.1:11434", "${user_config.host}": "http://127.0.0.1:11434", `"box"`: "http://box:11434",
		":99": "http://127.0.0.1:99", "::1": "http://[::1]:11434", "box:99/path": "http://box:99", "https://box": "https://box",
	} {
		if c, err := Ollama.Open("m", func(string) string { return value }); err != nil || c.server.String() != want {
			t.Errorf("OLLAMA_HOST=%s: got %v, %v", value, c, err)
		}
	}
	for _, service := range []Service{OpenAI, Voyage} {
		for value, want := range map[string]string{"": service.keyVariable, key: service.urlVariable, "http://a b/" + key: service.urlVariable} {
			_, err := service.Open("m", func(string) string { return value })
			if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), key) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
	if open(t, OpenAI, "http://HOST", nil).ID() == open(t, OpenAI, "http://HOST/v1", nil).ID() {
		t.Error("two servers share an ID")
	}
}
