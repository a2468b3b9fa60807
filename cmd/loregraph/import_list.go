package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/capture"
	"loregraph/internal/discover"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/importer/chats"
	"loregraph/internal/install"
	"loregraph/internal/lists"
	"loregraph/internal/shell"
	"loregraph/internal/wording"
)

// offer is a line of the list that `import` shows when it has no path.
type offer struct {
	Number int `json:"number"`
	discover.Item
	// InMemory counts the notes or chats from there that the memory has. Of a graph it is not known.
	InMemory int `json:"in_memory,omitempty"`
	// CameWith is the folder above with which its notes came in. Only an import of that folder brings them up to date.
	CameWith string `json:"came_with,omitempty"`
	// Exclusion keeps it out of "all", if it is set.
	Exclusion discover.Exclusion `json:"exclusion,omitempty"`
	Command   string             `json:"command"`
}

func newOffer(number int, item discover.Item, held engine.ImportedReply, rules capture.Rules) offer {
	o := offer{Number: number, Item: item, InMemory: held.Notes[item.Path], Exclusion: item.Exclusion(rules)}
	switch item.Kind {
	case discover.Chats:
		o.InMemory = held.Chats[item.Format][item.Project]
	case discover.Notes:
		o.CameWith = held.CameWith[item.Path]
	case discover.Graph:
		o.InMemory = 0
	}
	if o.CameWith != "" && len(rules.Excluded) > 0 { // such as ~/.claude, which has the notes of every project
		o.Exclusion = cmp.Or(o.Exclusion, discover.MayHoldExcluded)
	}
	o.Command = "loregraph import " + shell.Word(o.pathToImport()) + " --format " + item.Format
	if item.BeganIn != "" {
		o.Command += " --began-in " + shell.Word(item.BeganIn)
	}
	return o
}

func (o offer) pathToImport() string { return cmp.Or(o.CameWith, o.Path) }

// offerList is what was found on the machine.
type offerList struct {
	Success  bool     `json:"success"`
	Offers   []offer  `json:"found"`
	Places   []string `json:"looked_in"`
	Warnings []string `json:"warnings,omitempty"`

	home string
}

// importFound lists what the machine has and, if a person is there, imports what they pick.
func importFound(a *app, cmd *cobra.Command, in engine.ImportRequest) error {
	list, err := findOffers(a, cmd, in)
	if err != nil {
		return err
	}
	if a.json {
		return report(a, cmd, list, nil)
	}
	mayPick := len(list.Offers) > 0 && canAskPerson()
	err = printFor(cmd, func(p *printer) { list.print(p, !mayPick) })
	for _, warning := range list.Warnings { // after the list, which may be longer than the screen
		cmd.PrintErrln("warning:", plain(warning))
	}
	if err != nil || !mayPick {
		return err
	}
	if a.readOnly {
		return fault.New(fault.ReadOnly, "--read-only refuses every import. Drop it to pick from the list")
	}
	if in.CaptureFault != "" {
		return fault.New(fault.Unavailable, "nothing can be picked, since it is not known which projects you have excluded")
	}
	picks, err := askForPicks(cmd, list.Offers, a.hub.Location().Name)
	if err != nil {
		return err
	}
	return list.importPicks(a, cmd, in, picks)
}

func findOffers(a *app, cmd *cobra.Command, in engine.ImportRequest) (offerList, error) {
	machine, err := install.ThisMachine()
	if err != nil {
		return offerList{}, err
	}
	if _, err := a.commandCaller(); err != nil { // a wrong flag is told of before a person picks
		return offerList{}, err
	}
	found, err := discover.Find(cmd.Context(), machine)
	if err != nil {
		return offerList{}, err
	}
	list := offerList{Success: true, Offers: []offer{}, Places: found.Places, Warnings: found.Warnings, home: machine.Home}
	if len(found.Items) == 0 {
		return list, nil
	}
	if in.CaptureFault != "" {
		list.Warnings = append(list.Warnings, in.CaptureFault)
	}
	held, err := run(a, cmd, engine.Imported, engine.None{})
	if err != nil { // every pick would fail the same way
		return list, err
	}
	flags := a.flag()
	for _, name := range append([]string{"keep-secrets"}, flagsWithoutPath...) {
		if isOn, _ := cmd.Flags().GetBool(name); isOn { // the flags exist
			flags += " --" + name
		}
	}
	for i, item := range found.Items {
		o := newOffer(i+1, item, held.Reply, in.Capture)
		o.Command += flags
		list.Offers = append(list.Offers, o)
	}
	return list, nil
}

func (l offerList) print(p *printer, withCommands bool) {
	if len(l.Offers) == 0 {
		p.line("Found no memories or chats of other programs. Looked in:")
		for _, place := range l.Places {
			p.line("  %s", l.shorten(place))
		}
		p.line("and in npm's global packages, and wherever the clients' settings name a memory server's file.\n")
		p.line("`loregraph import PATH` brings in an export of ChatGPT or Claude.ai, a folder of notes,\n" +
			"a PDF or Word file, a CSV or Excel table, or another memory. See `loregraph import --help`.")
		return
	}
	rows := columns(append([]string{"#\tWhat\tProject or place\tHolds\tSize\tChanged\t"}, lists.Map(l.Offers, l.row)...))
	p.line("%s", strings.TrimSpace(rows[0]))
	for i, o := range l.Offers {
		p.line("%s", strings.TrimSpace(rows[i+1]))
		if withCommands {
			p.line("      %s", o.Command)
		}
	}
	if withCommands {
		p.line("\nNothing was imported. Run the command under an item, or run `loregraph import` on a terminal to pick.")
		if slices.ContainsFunc(l.Offers, isChats) {
			p.line("Chats that you bring in become readable by every agent that uses this memory.")
		}
	}
}

func isChats(o offer) bool { return o.Kind == discover.Chats }

func (l offerList) row(o offer) string {
	noun := map[discover.Kind]string{discover.Chats: "chat", discover.Notes: "note", discover.Graph: "file"}[o.Kind]
	var remarks []string
	if o.InMemory > 0 {
		remarks = append(remarks, fmt.Sprintf("%d in memory", o.InMemory))
	}
	if o.CameWith != "" {
		remarks = append(remarks, "comes with all of "+plain(l.shorten(o.CameWith)))
	}
	if o.Exclusion != "" {
		remarks = append(remarks, string(o.Exclusion))
	}
	day := o.Modified.In(caller.LocalZone()).Format("2006-01-02")
	return strings.Join([]string{l.label(o), wording.Count(o.Files, noun), fileSize(o.Bytes), day, strings.Join(remarks, ", ")}, "\t")
}

// label returns the first columns of an offer: its number, what it is and where it belongs.
func (l offerList) label(o offer) string {
	const most, atStart = 36, 10
	where := []rune(plain(l.shorten(cmp.Or(o.Project, o.Path))))
	if len(where) > most { // the end of a path tells the most
		where = slices.Concat(where[:atStart], []rune("…"), where[len(where)-(most-atStart-1):])
	}
	if o.Project == chats.UnknownFolder {
		where = []rune("(not known)")
	}
	return fmt.Sprintf("%d\t%s\t%s", o.Number, o.Title, string(where))
}

// shorten writes the home folder as ~.
func (l offerList) shorten(path string) string {
	if inHome, err := filepath.Rel(l.home, path); err == nil && filepath.IsLocal(inHome) {
		return filepath.Join("~", inHome)
	}
	return path
}
