package vault

import (
	"maps"
	"slices"

	"loregraph/internal/document"
	"loregraph/internal/graph"
)

// Follower tells where the links in the text of one stored note lead.
//
// An edge does not say how its link was written. So each link is resolved again, among only
// the notes that the edges lead to. The file that won among all files also wins among those.
type Follower struct {
	file        string
	files       resolver
	notes       map[string]*graph.Node // by file
	attachments map[string]bool
	unresolved  map[string]bool
}

// NewFollower reads all that it needs from the graph, so it may be used after the graph has changed.
func NewFollower(g *graph.Graph, note *graph.Node) Follower {
	f := Follower{file: note.Text("file"), notes: map[string]*graph.Node{}, attachments: map[string]bool{}, unresolved: map[string]bool{}}
	f.notes[f.file] = note
	out, _ := g.Links(note.ID)
	for _, l := range out {
		if n := g.At(l.Other); l.Edge.Type == graph.LinksTo && n != nil && n.Text("file") != "" {
			f.notes[n.Text("file")] = n
		}
	}
	f.files = newResolver(slices.Collect(maps.Keys(f.notes)))
	for file, n := range f.notes {
		if isPDFOrWord(file) {
			continue
		}
		// It is not known here which program wrote the notes. A name too many does no harm, since the note lists the links that led nowhere.
		f.files.addTitles(file, n)
		f.files.addPage(file, n, namesOfPage(file, defaultDateFormat))
		f.files.addMemory(file, n)
	}
	for target := range note.Properties.Get("unresolved").Items() {
		f.unresolved[target.Text()] = true
	}
	for target := range note.Properties.Get("attachments").Items() {
		f.attachments[target.Text()] = true
	}
	return f
}

// Follow returns the note that a link leads to, or nil. isFile says that it leads to a file that is no note.
func (f Follower) Follow(link document.Link) (note *graph.Node, isFile bool) {
	switch file := f.files.resolve(link, f.file); {
	case link.Target == "":
		return f.notes[f.file], false
	case f.attachments[link.Target] && !isPDFOrWord(file):
		return nil, true
	case file == "" || f.unresolved[link.Target]:
		return nil, false
	default:
		return f.notes[file], false
	}
}
