//go:build unix

package compat

import (
	"fmt"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

func TestAnIngestIsFinishedAfterAHandover(t *testing.T) {
	for _, how := range []string{"close", "suspend"} {
		t.Run(how, func(t *testing.T) {
			var asked atomic.Int32
			reached, release := make(chan struct{}), make(chan struct{})
			defer close(release)
			user := modelServer(t, func(request gjson.Result) (string, bool) {
				if asked.Add(1) == 3 {
					close(reached)
					<-release
				}
				return fmt.Sprintf(`{"content":%s}`, encode(fmt.Sprintf(`{"facts":[{"text":%q,"about":[]}]}`, lastLine(request)))), false
			})
			owner := harness.Connect(t, harness.AsJob(user.Command()), harness.Options{})
			owner.OK("add_node", `{"type":"note"}`)
			c := user.Start("--tools", "all")
			replies := make(chan gjson.Result, 1)
			go func() {
				reply, _ := c.Try("ingest_document", fourParts) // an error leaves the reply empty
				replies <- reply
			}()
			<-reached
			if how == "close" {
				harness.Must(t, owner.Close())
			} else {
				harness.Suspend(t, owner.Cmd, syscall.SIGTSTP)
			}
			harness.Want(t, <-replies, "[success,layers.failed]", "[true,[]]")
			if got := currentFacts(c); got != "Alpha is up. Beta is up. Delta is up. Gamma is up." || asked.Load() != 5 {
				t.Errorf("after %d requests, the facts are %q", asked.Load(), got)
			}
		})
	}
}
