package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/rawjson"
	"loregraph/tools"
)

// Conversation is one connection of one client, with that process's own rules.
type Conversation struct {
	// Client overrides the name that the client gives for itself.
	Client string
	// ID tells this connection's changes from those of another window.
	ID       string
	ReadOnly bool
	// LongReplies says that no model reads the replies, so they may be longer than hosts allow.
	LongReplies bool
	// Folders are those whose files tools may read, as absolute paths.
	Folders []string
	// Progress, if set, hears how long calls are getting on.
	Progress func(caller.Progress)
	// Around, if set, is given each call to run, so that it can limit, count or annotate it.
	Around func(ctx context.Context, tool *tools.Tool, run func(context.Context) tools.Reply) tools.Reply

	searched atomic.Bool
}

// NewConversation returns a conversation with an id of its own.
func NewConversation(client string, readOnly bool) *Conversation {
	return &Conversation{Client: client, ID: rand.Text(), ReadOnly: readOnly}
}

var workingFolder = sync.OnceValue(func() string {
	folder, _ := os.Getwd() // without one, the client's name alone is the key
	return folder
})

var environment = sync.OnceValue(caller.Environment)

// Call runs a tool for a client that calls itself clientName.
func (h *Hub) Call(ctx context.Context, who *Conversation, clientName string, tool *tools.Tool, arguments json.RawMessage) tools.Reply {
	run := func(ctx context.Context) tools.Reply { return h.call(ctx, who, clientName, tool, arguments) }
	if who.Around != nil {
		return who.Around(ctx, tool, run)
	}
	return run(ctx)
}

func (h *Hub) call(ctx context.Context, who *Conversation, clientName string, tool *tools.Tool, arguments json.RawMessage) tools.Reply {
	call := tools.Call{
		Tool: tool.Name, Arguments: arguments, Reachable: h.reachable, FirstSearch: tool.Name == "search" && !who.searched.Load(),
		Caller: caller.Caller{
			Client: cmp.Or(who.Client, clientName, "unknown"), Connection: who.ID, ContextKey: cmp.Or(who.Client, clientName+" in "+workingFolder()),
			ReadOnly: who.ReadOnly, KeepSecrets: h.keepSecrets, LongReplies: who.LongReplies,
			WorkingFolder: workingFolder(), AllowedFolders: who.Folders, Environment: environment(), Progress: alsoToListener(ctx, who.Progress),
		},
	}
	// Run refuses these without a memory, and none should be created for them.
	if tool.Local || (tool.Writes && who.ReadOnly) || len(arguments) > tools.MaxRequest {
		return tools.Run(ctx, nil, call)
	}
	loc, err := h.pick(&call, tool)
	if err != nil {
		return tools.Failure(err)
	}
	reply := aim(h.deliver(ctx, loc, call, tool), loc)
	if call.FirstSearch && !reply.Failed {
		who.searched.Store(true)
	}
	return reply
}

// aim makes the commands that a failure suggests reach the memory of the call.
func aim(reply tools.Reply, loc location.Location) tools.Reply {
	if !reply.Failed || !strings.Contains(reply.Text, "`loregraph ") {
		return reply
	}
	failure := fault.From(reply.Err())
	failure.Message = loc.Aim(failure.Message)
	return tools.Failure(failure)
}

// pick takes the memory argument out of a call, and returns the memory meant.
func (h *Hub) pick(call *tools.Call, tool *tools.Tool) (location.Location, error) {
	arguments := rawjson.Object(call.Arguments)
	value := arguments.Get("memory")
	if value == "" || !json.Valid(call.Arguments) {
		return h.home, nil
	}
	call.Arguments = json.RawMessage(arguments.Without("memory"))
	// Models write these words for an argument that they mean to leave out.
	if caller.IsUnset(value.Text()) || tools.MeansAbsent(value.Text()) {
		return h.home, nil
	}
	if kind := value.Kind(); kind != rawjson.KindString && kind != rawjson.KindNumber {
		return h.home, fault.Invalid("memory must be a name, not a JSON %s. Leave it out to use %s", kind, fault.Quote(h.home.Name))
	}
	if !h.takesMemory() {
		return h.home, fault.Invalid(`unknown argument "memory": this server is bound to %s. Leave it out, or ask the user to start the server with --memories`, fault.Quote(h.home.Name))
	}
	if value.Text() == h.home.Name {
		return h.home, nil
	}
	// Only names: a path would let a model open any file.
	loc, err := h.locate(value.Text())
	if err != nil || slices.Contains(h.others, loc) || (h.anyName && (tool.Writes && tool.CanRehearse() || h.hasUsed(loc) || loc.Exists())) {
		return loc, err
	}
	known, err := h.reachable()
	if err != nil {
		return loc, err
	}
	names := make([]string, len(known))
	for i, l := range known {
		names[i] = l.Name
	}
	return loc, fault.New(fault.NotFound, "there is no memory %s here.%s list_memories lists them", fault.Quote(loc.Name), fault.SuggestClose(loc.Name, names))
}
