package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/internal/caller"
	"loregraph/internal/chat"
	"loregraph/internal/disk"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/location"
	"loregraph/internal/owner"
)

// turn is a prompt or a reply, cleaned. Each goes into a file first, which is
// deleted once the memory has it. Storing one again adds nothing, so any
// process may store it, and may be killed at any moment.
type turn struct {
	Chat        chat.Transcript `json:"chat"`
	KeepSecrets bool            `json:"keep_secrets,omitzero"`

	path string
}

// The most that may wait for one memory, and the most that goes into one change.
const (
	mostWaiting, mostWaitingBytes = 10_000, 100 << 20
	batchTurns, batchBytes        = 100, 1 << 20
)

// addTurn puts a turn of one message among those that wait.
func (f stateDir) addTurn(t turn) error {
	waiting := filesIn(f.path(waitingFolder))
	var size int64
	for _, path := range waiting {
		size += disk.Size(path)
	}
	if len(waiting) >= mostWaiting || size >= mostWaitingBytes {
		return fmt.Errorf("a turn was not kept, since %d (%d MB) are waiting already. `loregraph chats` stores them, and `loregraph import` reads the client's transcripts", len(waiting), size>>20)
	}
	name := fmt.Sprintf("%020d-%s.json", t.Chat.Messages[0].At.Std().UnixMicro(), digest(t.Chat.ID))
	if err := writeJSON(f.path(waitingFolder, name), t); err != nil {
		return fmt.Errorf("a turn was not kept: %w", err)
	}
	return nil
}

// waitingFor returns the files of the turns that wait for a memory, oldest first.
func waitingFor(loc location.Location) (paths []string) {
	for _, f := range stateDirsOf(loc) {
		paths = append(paths, filesIn(f.path(waitingFolder))...)
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(filepath.Base(a), filepath.Base(b)) })
	return paths
}

// StoreWaiting stores the turns that hooks could not. It opens nothing if none
// waits, or if the caller may only read. After an error, some may still wait.
func StoreWaiting(ctx context.Context, hub *owner.Hub, who caller.Caller) error {
	paths := waitingFor(hub.Location())
	if who.ReadOnly || len(paths) == 0 {
		return nil
	}
	if loc := hub.Location(); hub.WouldCreate() && !mayCreate(loc) {
		return awayError(loc)
	}
	return storeTurns(ctx, hub, who, paths, math.MaxInt)
}

// mayCreate reports whether a memory that does not exist is a new one. Otherwise
// it is away, as on a drive that is not mounted, and an empty one would hide it.
func mayCreate(loc location.Location) bool {
	hasWorked := slices.ContainsFunc(stateDirsOf(loc), func(f stateDir) bool { return disk.Exists(f.path(workedFolder)) })
	wasOpened := !loc.Shared() && disk.Exists(loc.LockFile())
	return !hasWorked && !wasOpened && (loc.Shared() || loc.IsNamed(loc.Name) || disk.Exists(loc.Folder()))
}

func awayError(loc location.Location) error {
	return fault.New(fault.NotFound, "there is no memory at %s. If it was moved or its drive is away, bring it back; a server makes a new one when it starts", loc.Path)
}

// storeTurns stores the turns in some files, in order and in batches.
func storeTurns(ctx context.Context, hub *owner.Hub, who caller.Caller, paths []string, mostBatches int) (err error) {
	// From here on, a failure is more likely one turn's than the memory's.
	if err := hub.Open(ctx); err != nil {
		return err
	}
	const mostFailures = 3
	failures := 0
	for ; len(paths) > 0 && mostBatches > 0; mostBatches-- {
		batch, rest, damaged := readBatch(paths)
		paths = rest
		err = cmp.Or(err, damaged)
		if len(batch) == 0 || storeBatch(ctx, hub, who, batch) == nil {
			continue
		}
		// One by one, so that a turn that can't be stored does not hold up the others.
		for _, t := range batch {
			failure := storeAlone(ctx, hub, who, t)
			err = cmp.Or(err, failure)
			if failure != nil && disk.Exists(t.path) {
				failures++
			}
			if failures == mostFailures {
				return err
			}
		}
	}
	return err
}

// readBatch reads the first turns that can go into one change, and deletes the files that hold no turn.
func readBatch(paths []string) (batch []turn, rest []string, damaged error) {
	var size int64
	for i, path := range paths {
		t := turn{path: path}
		err := readJSON(path, &t)
		if errors.Is(err, os.ErrNotExist) { // another process has stored it
			continue
		}
		if _, unread := errors.AsType[*os.PathError](err); unread {
			damaged = err
			continue
		}
		if err != nil || len(t.Chat.Messages) == 0 {
			damaged = cmp.Or(disk.Remove(path), errors.New("the file of a waiting turn was damaged, and was deleted"))
			continue
		}
		size += disk.Size(path)
		if len(batch) > 0 && (len(batch) == batchTurns || size > batchBytes || t.KeepSecrets != batch[0].KeepSecrets) {
			return batch, paths[i:], damaged
		}
		batch = append(batch, t)
	}
	return batch, nil, damaged
}

func storeBatch(ctx context.Context, hub *owner.Hub, who caller.Caller, batch []turn) error {
	// The change is the hook's, whichever process stores it.
	who.Client = batch[len(batch)-1].Chat.Client
	who.Connection = connection + who.Client
	who.KeepSecrets, who.Progress = batch[0].KeepSecrets, nil
	request := engine.CaptureRequest{Chats: lists.Map(batch, func(t turn) chat.Transcript { return t.Chat })}
	result, err := owner.Run(ctx, hub, "", engine.Capture, who, request)
	if err != nil {
		return err
	}
	if result.Reply.Refused > 0 {
		recordFailure(who.Client, hub.Location().Path, errors.New(strings.Join(result.Warnings, "; ")))
	}
	for _, t := range batch {
		err = cmp.Or(err, disk.Remove(t.path))
	}
	return err
}

// storeAlone gives up a turn that the memory refuses, since it would refuse it every time.
func storeAlone(ctx context.Context, hub *owner.Hub, who caller.Caller, t turn) error {
	err := storeBatch(ctx, hub, who, []turn{t})
	refusals := []fault.Code{fault.InvalidArgument, fault.TooLarge, fault.SchemaViolation, fault.Conflict}
	if err == nil || !slices.Contains(refusals, fault.From(err).Code) {
		return err
	}
	return cmp.Or(disk.Remove(t.path), fmt.Errorf("the memory refused a turn, which was not kept: %w", err))
}
