package core

import (
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestPlainOutputIsCutLikeAReply(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("add_node", `{"id":"big","type":"note","properties":{"content":"`+strings.Repeat("word ", 100_000)+`"}}`)
	if out := u.Run("get", "big").Stdout; len(out) > 60_000 || !strings.Contains(out, "Long values were shortened") {
		t.Errorf("get prints %d bytes", len(out))
	}
	if out := u.Run("history", "--change", "1").Stdout; len(out) > 60_000 || !strings.Contains(out, "word word") {
		t.Errorf("history prints %d bytes", len(out))
	}
}
