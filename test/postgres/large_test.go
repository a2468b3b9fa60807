//go:build unix

package postgres

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"loregraph/test/internal/harness"
)

// Writes that wait together share a commit, and no other server may get between them.
func TestLargeAndSmallWritesOfTwoServersAllLand(t *testing.T) {
	database, u := harness.StartPostgres(t), harness.NewUser(t)
	var writers sync.WaitGroup
	for server := range 2 {
		c := u.Start(database.URL(""))
		for writer := range 6 {
			content := strings.Repeat("x", writer%2*40_000)
			writers.Go(func() {
				for i := range 8 {
					id := fmt.Sprintf("n%d-%d-%d", server, writer, i)
					reply, err := c.Try("add_node", `{"id":%q,"type":"note","properties":{"content":%q}}`, id, content)
					if err != nil || !reply.Get("success").Bool() {
						t.Errorf("%s: %.200s, %v", id, reply.Raw, err)
					}
				}
			})
		}
	}
	writers.Wait()
}
