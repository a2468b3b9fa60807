//go:build unix

package postgres

import (
	"fmt"
	"sync"
	"testing"

	"loregraph/test/internal/harness"
)

func TestNoIncrementIsLostBetweenServers(t *testing.T) {
	t.Parallel()
	const servers, increments = 3, 8
	url := harness.StartPostgres(t).URL("team")
	first := harness.NewUser(t).Start("--memory", url)
	first.OK("add_node", `{"id":"n","type":"person","properties":{"count":0}}`)
	var running sync.WaitGroup
	for range servers {
		c := harness.NewUser(t).Start("--memory", url)
		running.Go(func() { c.Increment("n", "count", increments) })
	}
	running.Wait()
	read := first.OK("get_node", `{"id":"n","after_change":%d}`, 1+servers*increments)
	harness.Want(t, read, "node.properties.count", fmt.Sprint(servers*increments))
}
