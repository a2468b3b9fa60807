package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// extra is a figure that only Loregraph has.
type extra struct{ name, value string }

// extrasFrom is the least size at which they are taken.
const extrasFrom = 100_000

func timeExtras(c contender, dir string, data corpus, o options) (extras []extra, err error) {
	if data.size < extrasFrom {
		return nil, nil
	}
	err = withServer(context.Background(), c, dir, func(server *conn) error {
		if err := warmUp(server, graphDialect, data, o); err != nil {
			return err
		}
		reads, readErr := timeReads(c, dir, server, data, o)
		writes, writeErr := timeWrites(c, dir, server, data, o)
		extras = slices.Concat(reads, writes)
		return errors.Join(readErr, writeErr)
	})
	if err != nil || data.size > extrasFrom {
		return extras, err
	}
	fresh, updated, err := startAfterUpdates(c, filepath.Join(dir, "updated"))
	return append(extras,
		extra{"First answer from a memory of one node", milliseconds(fresh)},
		extra{"The same, after 50,000 updates of it", milliseconds(updated)}), err
}

func timeReads(c contender, dir string, server *conn, data corpus, o options) ([]extra, error) {
	var question, hops, path, forwarded, direct, echo timing
	err := sample(o, sampled{&question, server.trial(func(n int) call {
		node := data.sample(n)
		return call{"search", fmt.Sprintf(`{"query":"what about %s and %s?","limit":10}`, node.name, strings.Join(strings.Fields(node.summary)[:5], " ")), node.id}
	})}, sampled{&hops, server.trial(func(n int) call {
		return call{"query", fmt.Sprintf(`{"nodes":{"a":{"id":%q},"b":{},"c":{}},"edges":[{"from":"a","to":"b"},{"from":"b","to":"c"}],"return":["c"]}`, data.sample(n).id), "summary"}
	})}, sampled{&path, server.trial(func(n int) call {
		return call{"find_path", fmt.Sprintf(`{"from":%q,"to":%q,"max_depth":20}`, data.sample(2*n).id, data.sample(2*n+1).id), "summary"}
	})})
	get := func(n int) call { return graphDialect.get(data.sample(n)) }
	err = errors.Join(err, withServer(context.Background(), c, dir, func(second *conn) error {
		cat, err := start(exec.Command("cat"))
		if err != nil {
			return err
		}
		defer cat.close()
		return sample(o, sampled{&direct, server.trial(get)}, sampled{&forwarded, second.trial(get)}, sampled{&echo, cat.echo})
	}))
	return []extra{
		{"`search` for a question of ten words, five of them common", question.String()},
		{"Two-hop `query` from a known node", hops.String()},
		{"`find_path` between random nodes", path.String()},
		{"A line through `cat` and back, which no server can beat", echo.String()},
		{"What forwarding to the owner adds to `get_node`", milliseconds(forwarded.median - direct.median)},
	}, err
}

// startAfterUpdates times the start of a memory of one node, before and after 50,000 updates of it.
func startAfterUpdates(c contender, dir string) (fresh, updated time.Duration, err error) {
	const updates, ahead = 50_000, 500
	node := corpus{}.node(0)
	err = withServer(context.Background(), c, dir, func(server *conn) error {
		_, err := server.do(graphDialect.write(node))
		return err
	})
	if err == nil {
		_, fresh, err = timeStarts(c, dir, graphDialect.get(node))
	}
	if err != nil {
		return 0, 0, err
	}
	err = withServer(context.Background(), c, dir, func(server *conn) (err error) {
		calls := make([]call, ahead)
		for done := 0; done < updates && err == nil; done += ahead {
			for i := range calls {
				calls[i] = call{"update_node", fmt.Sprintf(`{"id":%q,"properties":{"status":"s%d"}}`, node.id, done+i), "change"}
			}
			err = server.pipeline(calls)
		}
		return err
	})
	if err == nil {
		_, updated, err = timeStarts(c, dir, graphDialect.get(node))
	}
	return fresh, updated, err
}
