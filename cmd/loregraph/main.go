// Command loregraph is long-term memory for AI agents: an MCP server over a
// knowledge graph in one DuckDB file, and the commands to look after it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"loregraph/internal/jobcontrol"
	"loregraph/internal/owner"
	"loregraph/internal/toolkit"
)

// errReported ends a command that has already printed its failure.
var errReported = errors.New("reported")

func main() {
	prepareProcess()
	fitHeapToAddressSpace()
	a := &app{process: &owner.Process{}}
	jobcontrol.BeforeStop(a.process.Suspend)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	err := a.root().ExecuteContext(ctx)
	a.close()
	switch {
	case err == nil:
		return
	case errors.Is(err, errReported):
	case a.json:
		fmt.Println(toolkit.RenderError(err))
	default:
		fmt.Fprintln(os.Stderr, "loregraph:", err)
	}
	os.Exit(1)
}
