//go:build unix

package hooks

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"loregraph/internal/embed"
	"loregraph/internal/embed/embedtest"
	"loregraph/test/internal/harness"
)

// fill returns a server with a memory of people, tasks and facts, whose words follow Zipf's law.
func fill(u *harness.User, nodes int) *harness.Client {
	const perBatch = 1000
	server, people := u.Start(), nodes/100
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.05, 2, 50_000)
	var ops []string
	for i := range nodes {
		words := make([]string, 5+random.IntN(25))
		for j := range words {
			words[j] = fmt.Sprint("w", zipf.Uint64())
		}
		switch text := strings.Join(words, " "); {
		case i < people:
			ops = append(ops, fmt.Sprintf(`{"tool":"add_node","args":{"id":"p%d","type":"person","properties":{"name":"Person%[1]d"}}}`, i))
		case i%500 == 0:
			ops = append(ops, fmt.Sprintf(`{"tool":"remember","args":{"text":%q,"kind":"task"}}`, text))
		default:
			ops = append(ops, fmt.Sprintf(`{"tool":"remember","args":{"text":%q,"about":["p%d"]}}`, text, i%people))
		}
		if len(ops) == perBatch {
			server.OK("batch", `{"ops":[%s]}`, strings.Join(ops, ","))
			ops = nil
		}
	}
	server.OK("remember", `{"text":%q}`, fact)
	return server
}

// cpuOfHooks returns the processor time of all child processes that have ended.
func cpuOfHooks(b *testing.B) time.Duration {
	var usage syscall.Rusage
	harness.Must(b, syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measure times whole hook processes, each for a new chat. It reports the median and the slowest tenth too.
func measure(b *testing.B, u *harness.User, name string) {
	chats := 0
	run := func(event string, capture bool, hook func(c chat) (ok bool)) {
		b.Run(name+"/"+event, func(b *testing.B) {
			var times []time.Duration
			cpuBefore := cpuOfHooks(b)
			for b.Loop() {
				chats++
				c, began := newChat(u, "claude-code", fmt.Sprint(name, chats), fmt.Sprint("--capture=", capture)), time.Now()
				if !hook(c) {
					b.Fatal("the hook said too little:", failures(u))
				}
				times = append(times, time.Since(began))
			}
			b.ReportMetric((cpuOfHooks(b)-cpuBefore).Seconds()*1000/float64(len(times)), "hook-cpu-ms/op")
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)*9/10].Seconds()*1000, "p90-ms")
			if waiting(u) > 0 || failures(u) != "" { // a hook that fails is quick too
				b.Fatalf("%d turns wait. The failures: %s", waiting(u), failures(u))
			}
		})
	}
	prompt := func(c chat) bool { return strings.Contains(c.prompt(question), fact) }
	run("start", false, func(c chat) bool { return c.start("startup") != "" })
	run("prompt", false, prompt)
	run("prompt of common words", false, func(c chat) bool {
		c.prompt("What did Person7 say about w1 w2 w20 w300 and w4000?")
		return true
	})
	run("prompt with capture", true, prompt)
	run("reply with capture", true, func(c chat) bool {
		c.reply(strings.Repeat("The reply goes on for a while. ", 60))
		return true
	})
}

// BenchmarkHook times hooks with a server running and with none.
func BenchmarkHook(b *testing.B) {
	for _, nodes := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			u := newUser(b)
			server := fill(u, nodes)
			measure(b, u, "server")
			harness.Must(b, server.Close())
			measure(b, u, "alone")
		})
	}
}

// BenchmarkHookWithModel is BenchmarkHook with the local model.
func BenchmarkHookWithModel(b *testing.B) {
	model := embedtest.Download(b, embed.DefaultModel)
	u := harness.NewUser(b) // the model is in the real home's cache
	u.Env = []string{patient}
	server := fill(u, 1000)
	u.Run("embed", "setup", model.String())
	measure(b, u, "server")
	harness.Must(b, server.Close())
	measure(b, u, "alone")
}
