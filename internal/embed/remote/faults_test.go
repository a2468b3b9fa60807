package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

func TestBadRepliesAreRefused(t *testing.T) {
	for _, reply := range []string{
		``, `<html>`, `{}`, `null`, `{"data": [{"index": 0, "embedding": [1]}]}`, `{"embeddings": [[1], [1], [1]]}`,
		`{"embeddings": [[1], [1`, `{"embeddings": [[1], []]}`, `{"embeddings": [[1], [0]]}`, `{"embeddings": [[1], [1, 2]]}`,
		`{"embeddings": [[1], [1e99]]}`, `{"embeddings": [[1], null]}`, `{"data": [{"embedding": "AACAPw=="}, {"embedding": [1]}]}`,
		`{"data": [{"index": 0, "embedding": [1]}, {"index": 0, "embedding": [1]}]}`,
		`{"data": [{"index": 0, "embedding": [1]}, {"index": 2, "embedding": [1]}]}`,
		`{"data": [{"index": 0, "embedding": [1]}, {"index": -1, "embedding": [1]}]}`,
	} {
		c := open(t, OpenAI, "http://HOST", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) })
		if got, err := c.Documents(t.Context(), []string{"a", "b"}); !fault.Is(err, fault.Unavailable) || got != nil {
			t.Errorf("%s: got %v, %v", reply, got, err)
		}
	}
}

func TestOnlyFailuresThatMayPassAreTriedAgain(t *testing.T) {
	for _, c := range []struct {
		status     int
		retryAfter string
		tries      int32
		want       string
	}{
		{429, "", rateTries, "Try again later"}, {503, "soon", 5, "Try again later"}, {429, "3600", 1, "Try again in 1h0m0s"},
		{429, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat), 1, "Try again in"},
		{401, "", 1, "VOYAGE_API_KEY"}, {404, "", 1, "VOYAGE_BASE_URL"}, {400, "", 1, "(no luck)"}, {307, "", 1, "HTTP 307"},
	} {
		var tries atomic.Int32
		client := open(t, Voyage, "http://HOST", func(w http.ResponseWriter, _ *http.Request) {
			tries.Add(1)
			w.Header().Set("Retry-After", c.retryAfter)
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, `{"detail": "no luck"}`, c.status)
		})
		_, err := client.Documents(t.Context(), []string{"a"})
		if !fault.Is(err, fault.Unavailable) || !strings.Contains(err.Error(), c.want) || tries.Load() != c.tries {
			t.Errorf("HTTP %d: %d tries, %v", c.status, tries.Load(), err)
		}
	}
}

func TestACallOutlastsADroppedReplyAndARateLimit(t *testing.T) {
	var tries atomic.Int32
	var allowed time.Time
	c := open(t, OpenAI, "http://HOST", func(w http.ResponseWriter, r *http.Request) {
		switch tries.Add(1) {
		case 1:
			w.Header().Set("Content-Length", "100")
		case 2:
			allowed = time.Now().Add(200 * time.Millisecond)
			w.Header().Set("Retry-After", "0.2")
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			if time.Now().Before(allowed) {
				t.Error("Retry-After was ignored")
			}
			backwards(w, read(t, r).Input)
		}
	})
	if v, err := c.Documents(t.Context(), []string{"a"}); err != nil || v[0][0] != 1 {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestASilentServerTimesOutOrIsCancelled(t *testing.T) {
	c := open(t, Ollama, "HOST", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	c.limits[query] = endpoint.Limits{Retries: endpoint.Retries{Tries: 2}, Timeout: 50 * time.Millisecond}
	if _, err := c.Query(t.Context(), "a"); err == nil || !strings.Contains(err.Error(), "did not answer within 50ms") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := c.Documents(ctx, []string{"a"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSecretsNeverReachAnErrorOrTheID(t *testing.T) {
	const secrets = "http://someone:Pw5%2FXk@HOST/Jt3Hs8Yc6Ne2Ua/v1?token=Qr7%2BGd"
	stopped := httptest.NewServer(nil)
	stopped.Close()
	echo := func(format string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			said := fmt.Sprintf("bad key %s, %s, %s***%s or Pw5/Xk for %s (%s)",
				r.Header.Get("Authorization"), key[:12], key[:6], key[17:], r.RequestURI, r.URL.Query().Get("token"))
			http.Error(w, fmt.Sprintf(format, said), http.StatusUnauthorized)
		}
	}
	for want, c := range map[string]*Client{
		"(bad key Bearer [hidden]": open(t, OpenAI, secrets, echo(`{"error": {"message": %q}}`)),
		"(<p> bad key":             open(t, OpenAI, secrets, echo(`<p> %s`)),
		"(Unauthorized)":           open(t, OpenAI, secrets, echo(`{"other": %q}`)),
		"could not be reached":     open(t, OpenAI, strings.Replace(secrets, "HOST", stopped.Listener.Addr().String(), 1), nil),
		"malformed HTTP": open(t, OpenAI, secrets, func(w http.ResponseWriter, r *http.Request) {
			read(t, r)
			connection, _, _ := w.(http.Hijacker).Hijack()
			_, _ = io.WriteString(connection, key+"\r\n\r\n")
			_ = connection.Close()
		}),
	} {
		_, err := c.Query(t.Context(), "a")
		shown := fmt.Sprintf("%+v %s", err, c.ID())
		if !strings.Contains(shown, want) {
			t.Errorf("got %s, want %s", shown, want)
		}
		for _, part := range []string{key[3:6], key[17:], "Pw5", "Jt3", "Qr7", "someone"} {
			if strings.Contains(shown, part) {
				t.Errorf("%s shows %s", shown, part)
			}
		}
	}
}

func TestBatchesShrinkUntilTheServerTakesThem(t *testing.T) {
	const allowed = 3000 // bytes, which is less than one piece
	var texts []string
	for i := range 32 {
		texts = append(texts, strings.Repeat("a", 200*i)+"b")
	}
	for said, status := range map[string]int{
		`{"detail": "reduced rate limits of 3 RPM and 10K TPM"}`:                      429,
		`{"error": {"message": "Request too large on tokens per min (TPM)"}}`:         429,
		`{"error": {"message": "Requested 9000 tokens, max 750 tokens per request"}}`: 400,
		`{"error": "inputs must have less than 750 tokens"}`:                          422,
		`<html>nginx</html>`: 413,
	} {
		var refused []string
		c := open(t, Voyage, "http://HOST", func(w http.ResponseWriter, r *http.Request) {
			inputs := read(t, r).Input
			batch := strings.Join(inputs, ",")
			if len(batch) <= allowed {
				backwards(w, inputs)
				return
			}
			if slices.Contains(refused, batch) && len(inputs) > 1 {
				t.Errorf("%s: a batch was sent again unchanged", said)
			}
			refused = append(refused, batch)
			http.Error(w, said, status)
		})
		vectors, err := c.Documents(t.Context(), texts)
		if err != nil || len(vectors) != len(texts) || vectors[0][1] != 1 || vectors[31][0] < 0.99 {
			t.Errorf("%s: got %v, %v", said, vectors, err)
		}
	}
}

func TestABatchThatOnlyCameTooSoonKeepsItsSize(t *testing.T) {
	var sizes []int
	c := open(t, Voyage, "http://HOST", func(w http.ResponseWriter, r *http.Request) {
		inputs := read(t, r).Input
		sizes = append(sizes, len(inputs))
		if len(sizes) > 1 && len(sizes) < 8 { // more refusals than a busy server gets tries
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		backwards(w, inputs)
	})
	for range 2 {
		if _, err := c.Documents(t.Context(), []string{"a", "b", "c", "d"}); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(sizes, slices.Repeat([]int{4}, 8)) {
		t.Errorf("the batches had the sizes %v", sizes)
	}
}

func TestAReplyOverTheLimitIsRefusedAtOnce(t *testing.T) {
	var tries atomic.Int32
	c := open(t, OpenAI, "http://HOST", func(w http.ResponseWriter, _ *http.Request) {
		tries.Add(1)
		w.Header().Set("Content-Length", fmt.Sprint(largestReply+1))
	})
	if _, err := c.Documents(t.Context(), []string{"a"}); !strings.Contains(fmt.Sprint(err), "limit of 64 MiB") || tries.Load() != 1 {
		t.Errorf("got %v after %d tries", err, tries.Load())
	}
}
