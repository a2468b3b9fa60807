package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// timing is the median and the 99th percentile of one kind of call.
type timing struct{ median, p99 time.Duration }

// result is one server at one size.
type result struct {
	server  string
	size    int
	failure string

	ping, get, edges, search, write timing
	initialize, firstSearch         time.Duration
	memory                          memory
	extras                          []extra
}

// loadedMark is a file that says that a folder holds the corpus and no more.
const loadedMark = "loaded"

func measure(c contender, data corpus, o options) result {
	r := result{server: c.name, size: data.size}
	dir := filepath.Join(o.dir, fmt.Sprintf("%s-%d", url.PathEscape(c.name), data.size))
	err := load(c, dir, data, o)
	if err == nil && o.loadOnly {
		return r
	}
	defer os.RemoveAll(dir)
	if err == nil {
		// The timed writes change the data. Without the mark it is not used again, even if this run is cut short.
		err = os.Remove(filepath.Join(dir, loadedMark))
	}
	if err == nil {
		err = r.timeCalls(c, dir, data, o)
	}
	if err == nil && c.extras {
		r.extras, err = timeExtras(c, dir, data, o)
	}
	if err != nil {
		r.failure = err.Error()
	}
	return r
}

func load(c contender, dir string, data corpus, o options) (err error) {
	loaded := filepath.Join(dir, loadedMark)
	if _, err := os.Stat(loaded); err == nil {
		return nil
	}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), o.loadTime)
	defer cancel()
	if c.seed != nil {
		err = c.seed(ctx, dir, data)
	} else {
		err = withServer(ctx, c, dir, func(server *conn) error { return loadByTools(server, data) })
	}
	if ctx.Err() != nil {
		return fmt.Errorf("not loaded within %v", o.loadTime)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(loaded, nil, 0o600)
}

func withServer(ctx context.Context, c contender, dir string, work func(*conn) error) error {
	server, err := dial(c.command(ctx, dir))
	if err != nil {
		return err
	}
	defer server.close()
	return work(server)
}

func (r *result) timeCalls(c contender, dir string, data corpus, o options) error {
	var d dialect
	// A start before the timed ones warms the file cache, and lets a server finish its set-up.
	err := withServer(context.Background(), c, dir, func(server *conn) (err error) {
		d, _, err = detectDialect(server)
		if err != nil {
			return err
		}
		_, err = server.do(d.search(data.sample(0)))
		return err
	})
	if err != nil {
		return err
	}
	r.initialize, r.firstSearch, err = timeStarts(c, dir, d.search(data.sample(0)))
	if err != nil {
		return err
	}
	return withServer(context.Background(), c, dir, func(server *conn) (err error) {
		about := func(ask func(item) call) trial { return server.trial(func(n int) call { return ask(data.sample(n)) }) }
		kinds := []sampled{{&r.ping, about(func(item) call { return call{} })}, {&r.get, about(d.get)}, {&r.search, about(d.search)}}
		if d.edges != nil {
			kinds = append(kinds, sampled{&r.edges, about(d.edges)})
		}
		if err := warmUp(server, d, data, o); err != nil {
			return err
		}
		if err := sample(o, kinds...); err != nil {
			return err
		}
		if err := sample(o, sampled{&r.write, server.trial(func(n int) call { return d.write(data.node(data.size + n)) })}); err != nil {
			return err
		}
		r.memory, err = server.memory()
		return err
	})
}

// timeStarts returns the median times from a start to the handshake, and to the first answer.
func timeStarts(c contender, dir string, first call) (initialize, answer time.Duration, err error) {
	const starts = 5
	var initializes, answers []time.Duration
	for range starts {
		err := withServer(context.Background(), c, dir, func(server *conn) error {
			initializes = append(initializes, time.Since(server.started))
			_, err := server.do(first)
			answers = append(answers, time.Since(server.started))
			return err
		})
		if err != nil {
			return 0, 0, err
		}
	}
	return summarise(initializes).median, summarise(answers).median, nil
}

// warmUp waits for a server to load, and to finish what it does after that.
func warmUp(server *conn, d dialect, data corpus, o options) error {
	_, err := server.do(d.search(data.sample(0)))
	server.awaitIdle(o.loadTime)
	return err
}

// trial does the nth of some work, and returns how long that took.
type trial func(n int) (time.Duration, error)

func (c *conn) trial(nth func(int) call) trial {
	return func(n int) (time.Duration, error) { return c.do(nth(n)) }
}

// sampled is a kind of work, and where its timing goes.
type sampled struct {
	into *timing
	try  trial
}

// sample takes the kinds in turns, so that a busy moment of the machine slows all of them alike.
func sample(o options, kinds ...sampled) error {
	const rounds = 10
	const most = 500 // trials of a kind in a round
	times := make([][]time.Duration, len(kinds))
	for range rounds {
		for k, kind := range kinds {
			start := time.Now()
			for range most {
				took, err := kind.try(len(times[k]))
				if err != nil {
					return err
				}
				times[k] = append(times[k], took)
				if time.Since(start) >= o.perCall/rounds {
					break
				}
			}
		}
	}
	for k, kind := range kinds {
		*kind.into = summarise(times[k])
	}
	return nil
}

func summarise(times []time.Duration) timing {
	slices.Sort(times)
	return timing{times[len(times)/2], times[len(times)*99/100]}
}
