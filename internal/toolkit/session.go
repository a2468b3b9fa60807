package toolkit

import (
	"context"
	"sync"

	"loregraph/internal/args"
	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/owner"
	"loregraph/internal/presence"
	"loregraph/internal/rawjson"
)

// Session is one connection of one client.
type Session struct {
	Hub *owner.Hub
	// Caller holds the rights and the settings of the connection. If it names no
	// client, each call takes the name that the client gives for itself.
	Caller caller.Caller
	// OpenPage is set if the client's user sits at this machine.
	OpenPage PageOpener

	used sync.Map // the tools that have answered, by *Tool

	visiting sync.Mutex
	visits   []presence.Visit
}

// Call is one use of a tool.
type Call struct {
	Tool      *Tool
	Arguments []byte
	Caller    caller.Caller
	// Warnings are a server's own, for the reply to carry.
	Warnings []string

	// memory is the argument of that name, and own are the tool's own arguments.
	memory string
	own    rawjson.Value
	// openPage is the session's.
	openPage PageOpener
}

// Handler answers calls. Session.Call is one, and a server may wrap it to limit or count them.
type Handler func(context.Context, Call) Reply

// Call runs a tool.
func (s *Session) Call(ctx context.Context, call Call) Reply {
	t := call.Tool
	if err := t.Allow(call.Caller); err != nil {
		return t.Failure(err)
	}
	if err := call.splitArguments(s.Hub.Location().Name); err != nil {
		return t.Failure(err)
	}
	_, used := s.used.Load(t)
	call.Caller.FirstUse = !used
	call.openPage = s.OpenPage
	reply, err := t.run(ctx, s.Hub, call)
	s.NoteVisit(call.memory, call.Caller) // afterwards, since the call may have made the memory
	if err != nil {
		reply = t.Failure(err)
	} else if !used {
		s.used.Store(t, nil)
	}
	reply.Memory = call.memory
	return reply
}

// splitArguments takes out the two arguments that every tool has besides its own.
func (call *Call) splitArguments(ownMemory string) (err error) {
	call.own, err = args.Parse(call.Arguments)
	if err != nil || call.own.Kind() != rawjson.KindObject {
		return err
	}
	object := rawjson.Object(call.own)
	if name := object.Get("memory"); name != "" && !call.Tool.local {
		object = object.Without("memory")
		call.memory, err = memoryName(name, ownMemory)
		if err != nil {
			return err
		}
	}
	if change := object.Get("after_change"); change != "" {
		object = object.Without("after_change")
		wanted, err := decode(*call, rawjson.Value(rawjson.Empty.With("after_change", change)), args.Decode[freshness])
		if err != nil {
			return err
		}
		call.Caller.AfterChange = wanted.AfterChange
	}
	call.own = rawjson.Value(object)
	return nil
}

type freshness struct {
	AfterChange int64 `json:"after_change" arg:"min=0"`
}

func memoryName(v rawjson.Value, own string) (string, error) {
	switch kind := v.Kind(); {
	case args.MeansAbsent(v.Text()):
		return "", nil
	case kind != rawjson.KindString && kind != rawjson.KindNumber && kind != rawjson.KindNull:
		return "", fault.Invalid("memory must be a name, not a JSON %s. Leave it out to use %s", kind, fault.Quote(own))
	}
	return v.Text(), nil
}
