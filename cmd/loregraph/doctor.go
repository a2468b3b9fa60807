package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"loregraph"
	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/caller"
	"loregraph/internal/embed"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/engine"
	"loregraph/internal/location"
	"loregraph/internal/owner"
)

type diagnosis struct {
	OK      bool   `json:"ok"`
	Version string `json:"version"`
	Format  int    `json:"format"`
	Home    string `json:"home"`
	// Problem is why the memories could not be found.
	Problem  string         `json:"problem,omitempty"`
	Memories []memoryHealth `json:"memories"`
	Hooks    hooksHealth    `json:"hooks"`
}

type memoryHealth struct {
	Name    string             `json:"name"`
	Path    string             `json:"path"`
	Bytes   *int64             `json:"bytes,omitempty"` // of a file
	Owner   *owner.ProcessInfo `json:"owner"`
	Backups []backup.Backup    `json:"backups"`
	// Embeddings is absent if the memory could not be asked. A problem in it leaves OK alone, since words take over.
	Embeddings *meaning.Setup `json:"embeddings,omitempty"`
	engine.CheckReply
	checked, inDatabase bool
	flag                string
}

func doctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Say where memories are, who owns them, how the hooks fare, and what is wrong", GroupID: careGroup,
		Example: "  loregraph doctor\n  loregraph doctor -m ./old/memory.duckdb", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			d := diagnosis{Version: loregraph.Version, Format: datastore.Format, Memories: []memoryHealth{}}
			d.Home, err = location.Home()
			if err != nil {
				return err
			}
			d.Hooks = a.examineHooks(d.Home)
			d.OK = d.Hooks.ok()
			memories, err := a.memoriesToExamine(cmd, args)
			if err != nil && d.Hooks.isEmpty() {
				return err
			} else if err != nil { // what the hooks have recorded matters most when the memory is away
				d.OK, d.Problem = false, err.Error()
			}
			for _, loc := range memories {
				health := examine(a, cmd, loc)
				d.Memories = append(d.Memories, health)
				d.OK = d.OK && health.OK
			}
			if err := report(a, cmd, d, d.print); err != nil || d.OK {
				return err
			}
			return errReported
		},
	}
}

func (a *app) memoriesToExamine(cmd *cobra.Command, args []string) ([]location.Location, error) {
	if err := a.needMemory(cmd, args); err != nil {
		return nil, err
	}
	if caller.IsUnset(a.memoryArgument()) {
		return location.List()
	}
	return []location.Location{a.hub.Location()}, nil
}

func examine(a *app, cmd *cobra.Command, loc location.Location) memoryHealth {
	h := memoryHealth{Name: loc.Name, Path: loc.Path, Backups: backup.List(loc), CheckReply: engine.CheckReply{Problems: []string{}, Notes: []string{}}}
	h.inDatabase, h.flag = loc.Size() == nil, loc.Flag()
	status, err := a.process.Probe(cmd.Context(), loc)
	h.Owner = status.Owner
	if err == nil && !status.Unadopted {
		visit := a.visit(loc.Path)
		if h.inDatabase {
			visit.memory = a.memoryArgument()
		}
		defer visit.close()
		var found engine.Result[engine.CheckReply]
		found, err = run(visit, cmd, engine.Check, engine.CheckRequest{})
		if err == nil {
			h.CheckReply, h.checked = found.Reply, true
			if setup, err := run(visit, cmd, engine.EmbedChoice, engine.EmbedChoiceRequest{Diagnose: true}); err == nil {
				h.Embeddings = &setup.Reply
			}
		}
	}
	if err != nil {
		h.Problems = append(h.Problems, loc.Explain(err))
	}
	h.OK = len(h.Problems) == 0
	if status.Unadopted {
		h.Notes = append(h.Notes, "it was written by mcp-memory-graphdb, and will be backed up and upgraded when it is first used")
	}
	if h.Owner != nil && h.Owner.Version != loregraph.Version {
		h.Notes = append(h.Notes, "its owner runs another version; restart that client")
	}
	if !h.inDatabase {
		h.examineFile()
	}
	return h
}

func (h *memoryHealth) examineFile() {
	h.Bytes = new(int64)
	info, err := os.Stat(h.Path)
	if err != nil {
		return // the check has said why
	}
	*h.Bytes = info.Size()
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		h.Notes = append(h.Notes, fmt.Sprintf("other users may read the file (mode %o); chmod 600 makes it private", info.Mode().Perm()))
	}
}

func (d diagnosis) print(p *printer) {
	p.line("Loregraph %s, file format %d\nMemories are kept in %s", d.Version, d.Format, d.Home)
	switch {
	case d.Problem != "":
		p.line("\nProblem: %s", d.Problem)
	case len(d.Memories) == 0 && d.Hooks.haveWorked():
		p.line("\nThere are none there now. Hooks have used a memory: if it was there, it has been moved or its drive is away.")
	case len(d.Memories) == 0:
		p.line("\nThere are none yet. One is created when a client first connects; `loregraph demo` makes a sample.")
		p.line("`loregraph embed setup` turns on search by meaning (a download of %d MB).", embed.DefaultMegabytes)
	}
	for _, h := range d.Memories {
		if h.inDatabase {
			p.line("\n%s\n  Database: %s", h.Name, h.Path)
			printCheck(p, "  ", h.CheckReply)
			h.printEmbeddings(p)
			p.line("  Backups: none are automatic; use the database's own, or `loregraph backup FILE%s`", h.flag)
			continue
		}
		p.line("\n%s\n  File: %s (%s)", h.Name, h.Path, megabytes(*h.Bytes))
		if h.Owner == nil {
			p.line("  Owner: none")
		} else {
			p.line("  Owner: process %d, Loregraph %s", h.Owner.PID, h.Owner.Version)
		}
		if h.checked || len(h.Problems) > 0 {
			printCheck(p, "  ", h.CheckReply)
		} else {
			p.line("  Note: %s", strings.Join(h.Notes, "; "))
		}
		h.printEmbeddings(p)
		if len(h.Backups) == 0 {
			p.line("  Backups: none yet")
		} else {
			p.line("  Backups, newest first:")
		}
		for _, b := range h.Backups {
			p.line("    %s", b.Path)
		}
	}
	d.Hooks.print(p)
}

func (h memoryHealth) printEmbeddings(p *printer) {
	switch setup := h.Embeddings; {
	case setup == nil:
	case setup.Model == "":
		p.line("  Search by meaning: off; `loregraph embed setup%s` turns it on (a download of %d MB)", h.flag, embed.DefaultMegabytes)
	case setup.Problem != "":
		p.line("  Search by meaning: words stand in for %s: %s", setup.Model, setup.Problem)
	default:
		p.line("  Search by meaning: %s", setup.Model)
	}
}
