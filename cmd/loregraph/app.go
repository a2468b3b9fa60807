package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
	"loregraph/internal/server"
	"loregraph/internal/shell"
	"loregraph/tools"
)

// commands holds the constructor of each subcommand. A command's file adds its own.
var commands []func(*app) *cobra.Command

// Groups of commands in the help.
const (
	useGroup  = "use"
	careGroup = "care"
)

// app is the flags that commands share, and their way to the memory.
type app struct {
	memory   string
	memories []string
	allow    []string
	client   string
	json     bool
	readOnly bool

	keepSecrets bool

	hub *server.Hub
	// progress, if a command sets it, hears how its calls are getting on.
	progress func(caller.Progress)
}

// memoryArgument returns the memory that the user named, if any.
func (a *app) memoryArgument() string {
	if caller.IsUnset(a.memory) {
		return os.Getenv("LOREGRAPH_MEMORY")
	}
	return a.memory
}

func newLog() *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{ReplaceAttr: secrets.RemoveFromLog}))
}

func (a *app) connect() (hub *server.Hub, err error) {
	if a.hub == nil {
		a.hub, err = server.NewHub(server.Options{Memory: a.memoryArgument(), Memories: a.memories, KeepSecrets: a.keepSecrets, Log: newLog()})
		if err == nil {
			warnOfNamesake(a.memoryArgument(), a.hub.Location())
		}
	}
	return a.hub, err
}

// warnOfNamesake tells of a file that the user may have meant by a memory's name.
func warnOfNamesake(arg string, loc location.Location) {
	if strings.HasSuffix(arg, ".duckdb") && filepath.Base(arg) == arg && disk.Exists(arg) && !disk.SameFile(arg, loc.Path) {
		fmt.Fprintf(os.Stderr, "loregraph: warning: with no slash, %s names the memory %s. For the file in this folder, write %s\n", arg, loc.Path, shell.Word("./"+arg))
	}
}

// flag is what a printed command needs to reach the memory that a call has used.
func (a *app) flag() string { return a.hub.Location().Flag() }

func (a *app) close() {
	if a.hub != nil {
		a.hub.Close()
		a.hub = nil
	}
}

func (a *app) allowedFolders() (folders []string, err error) {
	for _, folder := range a.allow {
		if caller.IsUnset(folder) {
			continue
		}
		if folder, err = location.Absolute(folder); err != nil {
			return nil, err
		}
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fault.Invalid("--allow %s is not a folder. Check the path", folder)
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// needMemory keeps a slip in a name from creating an empty memory.
func (a *app) needMemory(*cobra.Command, []string) error {
	hub, err := a.connect()
	if err != nil || hub.Location().Exists() || caller.IsUnset(a.memoryArgument()) {
		return err
	}
	return noMemory(hub.Location())
}

func noMemory(loc location.Location) error {
	if loc.Shared() {
		return fault.New(fault.NotFound, "there is no memory at %s.%s A server creates it when it starts, and so does `loregraph copy`", loc.Path, fault.SuggestClose(loc.Name, namesBeside(loc)))
	}
	return fault.New(fault.NotFound, "there is no memory at %s.%s `loregraph doctor` lists the memories", loc.Path, fault.SuggestClose(loc.Name, memoryNames()))
}

func memoryNames() []string { return namesBeside(location.Location{}) }

func namesBeside(own location.Location) []string {
	known, _ := own.Neighbours() // only hints depend on it
	names := make([]string, len(known))
	for i, loc := range known {
		names[i] = loc.Name
	}
	return names
}

// callRaw runs a tool. All commands count as one connection, so that `undo`
// takes back the last one's change.
func (a *app) callRaw(cmd *cobra.Command, tool *tools.Tool, arguments []byte) tools.Reply {
	hub, err := a.connect()
	if err != nil {
		return tools.Failure(err)
	}
	who := &server.Conversation{Client: a.client, ID: "command line: " + cmp.Or(a.client, "cli"), ReadOnly: a.readOnly, Progress: a.progress}
	who.LongReplies = cmd.Name() != "call" // which answers as it would an agent
	if who.Folders, err = a.allowedFolders(); err != nil {
		return tools.Failure(err)
	}
	return hub.Call(cmd.Context(), who, "cli", tool, arguments)
}

// ask runs a tool and decodes its reply.
func ask[Out, In any](a *app, cmd *cobra.Command, tool string, in In) (out Out, text string, err error) {
	arguments, err := rawjson.Marshal(in)
	if err != nil {
		return out, "", err
	}
	reply := a.callRaw(cmd, tools.Find(tool), []byte(arguments))
	if err := reply.Err(); err != nil {
		return out, "", err
	}
	return out, reply.Text, json.Unmarshal([]byte(reply.Text), &out)
}

// show runs a tool and prints its reply: as it is with --json, else through forPeople.
func show[Out, In any](a *app, cmd *cobra.Command, tool string, in In, forPeople func(*printer, Out)) error {
	out, text, err := ask[Out](a, cmd, tool, in)
	if err != nil {
		return err
	}
	if a.json {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
		return err
	}
	if name := rawjson.Object(text).Get("created_memory").Text(); name != "" {
		cmd.PrintErrf("Created the memory %s.\n", plain(name))
	}
	for warning := range rawjson.Object(text).Get("warnings").Items() {
		cmd.PrintErrln("warning:", plain(a.hub.Location().Aim(warning.Text())))
	}
	return printFor(cmd, func(p *printer) { forPeople(p, out) })
}

// report prints what a command has worked out by itself.
func report[Out any](a *app, cmd *cobra.Command, out Out, forPeople func(*printer)) error {
	if !a.json {
		return printFor(cmd, forPeople)
	}
	text, err := rawjson.Marshal(out)
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
	}
	return err
}

// takes checks the number of a command's arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fault.Invalid("usage: %s. For example:\n%s", cmd.UseLine(), cmd.Example)
		}
		return nil
	}
}
