package engine

import (
	"context"
	"fmt"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/shrink"
)

// call is one run of an operation.
type call struct {
	ctx    context.Context
	who    caller.Caller
	traits Traits

	engine *Engine
	memory *memory.Memory
	*services

	change    int64
	warnings  []string
	truncated bool

	lastProgress time.Time
	// inBatch spares a step the work on parts of its reply that a batch leaves out.
	inBatch bool
	// lookback serves if_unchanged_since for the change being built.
	lookback     *memory.Lookback
	projectCache projectCache
}

// newCall makes the memory as fresh as the caller asks.
func (e *Engine) newCall(ctx context.Context, who caller.Caller, traits Traits) (c *call, err error) {
	c = &call{ctx: ctx, who: who, traits: traits, engine: e, memory: e.memory, services: e.services.Load()}
	// During a purge or a restore, these services are stopped. That will do for a read.
	// Other operations wait for the new ones, since a stopped service refuses to save.
	if !traits.Repairs && (c.services == nil || traits.Writes) {
		c.services, err = e.runningServices()
		if err != nil {
			return nil, err
		}
	}
	if traits.Name == Remember.Name || traits.Name == Batch.Name {
		c.folder() // now, so that other writes do not wait for the disk
	}
	e.memory.Refresh(ctx)
	if who.AfterChange > 0 {
		if err := e.memory.Await(ctx, who.AfterChange); err != nil {
			return nil, err
		}
	}
	if !traits.Writes && e.memory.InPlace() != nil {
		c.warnAs("The memory's file was deleted, moved or replaced. This shows the memory as it was before.",
			"the memory's file was deleted, moved or replaced, so this shows the memory as it was before")
	}
	if !traits.Writes && e.memory.Stale() {
		c.warnAs("The database can't be reached, so the latest changes may be missing.",
			"the database is away, so this may be stale: it lacks any change that other servers have made meanwhile")
	}
	return c, nil
}

func (c *call) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

// warnAs is warn with other words for a person at the page, who is told nothing if those are empty.
func (c *call) warnAs(plain, format string, args ...any) {
	switch {
	case !c.who.Browsing:
		c.warn(format, args...)
	case plain != "":
		c.warn("%s", plain)
	}
}

// warnTruncated is warn for a reply that lacks a part of its answer.
func (c *call) warnTruncated(format string, args ...any) {
	c.truncated = true
	c.warn(format, args...)
}

// outcome holds only the first warnings, since a batch or an import may have one for each item.
func (c *call) outcome() Outcome {
	const most, longest = 20, 600
	o := Outcome{Change: c.change, Truncated: c.truncated}
	for _, warning := range lists.First(c.warnings, most) {
		o.Warnings = append(o.Warnings, shrink.Text(warning, longest))
	}
	if len(c.warnings) > most {
		o.Warnings = append(o.Warnings, fmt.Sprintf("and %d more warnings", len(c.warnings)-most))
	}
	return o
}

// progress tells the caller how far a stage has come. It is cheap enough to call for every item.
func (c *call) progress(stage string, done, total int) {
	const every = 100 * time.Millisecond
	if c.who.Progress != nil && (done == total || time.Since(c.lastProgress) > every) {
		c.lastProgress = time.Now()
		c.who.Progress(caller.Progress{Stage: stage, Done: int64(done), Total: int64(total)})
	}
}

// recordUse counts nodes as read. A caller that may not write leaves no trace.
func (c *call) recordUse(ids []string) {
	if !c.who.ReadOnly && len(ids) > 0 {
		c.usage.Record(ids...)
	}
}

// MaxReply is the size in bytes of the longest reply for a model. Its host would cut a
// longer one from the middle: Gemini CLI at 40,000 characters, Codex and Claude Code a little later.
const MaxReply = 36_000

// ReplyLimit returns the most bytes that a reply to the caller may take.
func ReplyLimit(who caller.Caller) int {
	if who.LongReplies {
		return 60_000
	}
	return MaxReply
}
