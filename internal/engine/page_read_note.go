package engine

import (
	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/importer/vault"
	"loregraph/internal/markdown"
)

// ReadNote gives one page of a note as HTML.
var ReadNote = operation(Traits{Name: "read_note", Operator: true}, (*call).readNote)

// ReadNoteRequest names a note, or a passage to be marked in its note.
type ReadNoteRequest struct {
	ID        string `json:"id" arg:"required,literal"`
	At        string `json:"at" arg:"literal" doc:"A heading, a block or a footnote to be marked, as a link names it"`
	Page      int    `json:"page" arg:"min=0" doc:"From 1. Without it, the page that has the mark"`
	AsWritten bool   `json:"as_written" doc:"Show Markdown's own signs"`
	Times
}

// ReadNoteReply is a page of a note. It is empty if the note has just gone, which ReadItem explains.
type ReadNoteReply struct {
	HTML        string        `json:"html"`
	Page        int           `json:"page"`
	Pages       int           `json:"pages"`
	Outline     []NoteHeading `json:"outline"`
	Plain       bool          `json:"plain,omitempty" doc:"The text is no Markdown"`
	NoSuchPlace bool          `json:"no_such_place,omitempty" doc:"Nothing in the note has the name in at"`
}

// NoteHeading is a line of a note's outline.
type NoteHeading struct {
	Text  string `json:"text"`
	Depth int    `json:"depth"`
	At    string `json:"at"`
}

func (c *call) readNote(req ReadNoteRequest) (ReadNoteReply, error) {
	const mostHeadings = 300
	var doc *graph.Node
	var passages []*graph.Node
	var follower vault.Follower
	err := c.read(req.times(), func(v view) error {
		n := v.Node(req.ID)
		if n == nil {
			return nil
		}
		doc = v.readWithin(n)
		passages = document.PassagesIn(v.Graph, doc.ID)
		follower = vault.NewFollower(v.Graph, doc)
		return nil
	})
	if err != nil || doc == nil {
		return ReadNoteReply{Page: 1, Pages: 1, Outline: []NoteHeading{}}, err
	}
	// A long note takes a while, and writes need not wait for it.
	whole := document.Join(doc, passages)
	note, err := markdown.Open(c.ctx, whole, doc.Name(), follower.Follow)
	if err != nil {
		return ReadNoteReply{}, err
	}
	place, found := note.FindPassage(req.ID)
	if req.At != "" {
		place, found = note.Find(req.At)
	}
	page := note.PageOf(place)
	if req.Page > 0 {
		page = min(req.Page, note.Pages()) - 1
	}
	render := note.Render
	if req.AsWritten {
		render = note.AsWritten
	}
	return ReadNoteReply{
		HTML: render(page, place), Page: page + 1, Pages: note.Pages(), Plain: whole.Plain, NoSuchPlace: req.At != "" && !found,
		Outline: each(note.Outline(mostHeadings), func(h markdown.Heading) NoteHeading { return NoteHeading{h.Text, h.Depth, h.Name} }),
	}, nil
}
