package harness

import (
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Want checks the JSON at a gjson path of a reply. An empty want means absent.
func Want(t testing.TB, reply gjson.Result, path, want string) {
	t.Helper()
	if got := reply.Get(path).Get("@ugly").Raw; got != want {
		t.Errorf("%s = %.500s, want %s\nin %.1000s", path, got, want, reply.Raw)
	}
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Holds checks that a text has a part.
func Holds(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("want %q in:\n%.2000s", part, text)
	}
}

// Eventually waits for a condition. The pause between tries grows with the time
// that a try takes: a quick check can catch a state that lasts a moment, and a
// slow one does not starve the process that it waits for.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for {
		tried := time.Now()
		if holds() {
			return
		}
		if tried.After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
		time.Sleep(min(time.Millisecond+2*time.Since(tried), 50*time.Millisecond))
	}
}
