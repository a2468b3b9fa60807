// Package extract has a model draw entities, relations, facts and events from
// the passages of a document, checks them, and stores them.
package extract

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/llm"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// Extraction is what a model found in a document, not yet stored.
type Extraction struct {
	doc      *document.Document
	passages []outcome // in the document's order
	drafts   *drafts
	tokens   llm.Usage
	// unfinished says that the call was stopped, or the server failed, before all was read.
	unfinished bool
}

// outcome is what became of one passage.
type outcome struct {
	readBefore bool
	found      findings
	failure    error
}

var (
	errServerFailed = errors.New("not tried, as the server had failed")
	errStopped      = errors.New("the call was stopped first")
)

// Read asks the model about each passage that it has not read before. It holds
// no lock meanwhile. Once the server itself fails or ctx ends, it asks no more,
// and returns what it has.
func Read(ctx context.Context, model *llm.Client, m *memory.Memory, doc *document.Document, progress func(done, total int)) (*Extraction, error) {
	drafts, err := loadDrafts(ctx, m, doc.ID)
	if err != nil {
		return nil, err
	}
	var before map[string]bool
	err = m.Read(func(s *memory.State) error {
		before = passagesRead(s.Graph.Node(doc.ID))
		return nil
	})
	if err != nil {
		return nil, err
	}
	x := &Extraction{doc: doc, passages: make([]outcome, len(doc.Passages)), drafts: drafts}
	met := map[string]entity{}
	var stopped error
	for i, p := range doc.Passages {
		out := &x.passages[i]
		out.readBefore = before[document.Hash(p.Text)]
		if out.readBefore {
			continue
		}
		if stopped != nil && drafts.reply(p) == "" {
			out.failure = stopped
			continue
		}
		progress(i, len(doc.Passages))
		*out, err = x.readPassage(ctx, model, m, p, met)
		if err != nil {
			return nil, err
		}
		switch {
		case out.failure != nil && ctx.Err() != nil:
			out.failure, stopped = errStopped, errStopped
		case fault.Is(out.failure, fault.Unavailable):
			stopped = errServerFailed
		}
		x.unfinished = stopped != nil
		for _, e := range out.found.Entities {
			met[wordsKey(e.Name)] = e
		}
	}
	if ctx.Err() == nil {
		progress(len(doc.Passages), len(doc.Passages))
	}
	x.tokens = model.Usage
	return x, nil
}

// readPassage takes the reply that an interrupted call has left, or else asks
// for one and keeps it. met are the entities of earlier passages.
func (x *Extraction) readPassage(ctx context.Context, model *llm.Client, m *memory.Memory, p document.Passage, met map[string]entity) (outcome, error) {
	r := reading{known: map[string]entity{}, text: x.doc.Title + "\n" + p.Heading + "\n" + p.Text}
	err := m.Read(func(s *memory.State) error {
		r.schema = s.Schema
		r.recognise(graph.View{Graph: s.Graph, ValidAt: m.Now()}, s, met)
		return nil
	})
	if err != nil {
		return outcome{}, err
	}
	if reply := x.drafts.reply(p); reply != "" {
		if found, err := r.check(reply); err == nil {
			return outcome{found: found}, nil
		}
	}
	found, err := r.ask(ctx, model, x.doc.Title, p)
	if err != nil {
		return outcome{failure: err}, nil
	}
	return outcome{found: found}, x.drafts.keep(context.WithoutCancel(ctx), p, found.reply)
}

// Finished returns how many passages have been read, and how many of those are not stored yet.
func (x *Extraction) Finished() (all, unstored int) {
	for _, out := range x.passages {
		if out.failure == nil {
			all++
		}
		if out.failure == nil && !out.readBefore {
			unstored++
		}
	}
	return all, unstored
}

// reading is the work on one passage.
type reading struct {
	schema *schema.Schema
	text   string            // all that the model is shown of the document
	known  map[string]entity // by nameKey: those that the text names
}

// ask returns a faultless reply, or else the sound part of the fullest one.
func (r reading) ask(ctx context.Context, model *llm.Client, title string, p document.Passage) (best findings, err error) {
	const longestList, longestTitle = 300, 100 // tokens
	var input strings.Builder
	if len(r.known) > 0 {
		fmt.Fprintf(&input, "Known entities: %s\n", llm.Clip(r.knownList(), longestList))
	}
	fmt.Fprintf(&input, "Document: %s\n", llm.Clip(title, longestTitle))
	if p.Heading != "" {
		fmt.Fprintf(&input, "Section: %s\n", p.Heading)
	}
	fmt.Fprintf(&input, "Passage:\n%s", p.Text)
	abridged := false
	build := func(room int) (t llm.Task) {
		t, abridged = task(r.schema, input.String(), room)
		return t
	}
	err = model.Do(ctx, build, func(reply rawjson.Object) error {
		found, err := r.check(reply)
		if err != nil {
			return err
		}
		if len(found.faults) == 0 || found.size() >= best.size() {
			best = found
		}
		if len(found.faults) > 0 {
			return errors.New(strings.Join(found.faults[:min(len(found.faults), 10)], "; "))
		}
		return nil
	})
	if _, bad := errors.AsType[*llm.BadReplyError](err); err == nil || (bad && best.size() > 0) {
		best.abridged = abridged
		return best, nil
	}
	return findings{}, err
}
