// Package extract has a model draw entities, relations, facts and events from
// the passages of a document, checks them, and stores them.
package extract

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	var stored *graph.Node
	err := m.Read(func(s *memory.State) error {
		stored = s.Graph.Node(doc.ID)
		return nil
	})
	if err != nil {
		return nil, err
	}
	drafts, err := loadDrafts(ctx, m, doc.ID, stored)
	if err != nil {
		return nil, err
	}
	readBefore := maps.Collect(storedRecord(stored).All())
	x := &Extraction{doc: doc, passages: make([]outcome, len(doc.Passages)), drafts: drafts}
	earlier := map[string]entity{}
	var stopped error
	for i, p := range doc.Passages {
		out := &x.passages[i]
		out.readBefore = readBefore[document.Hash(p.Text)] != ""
		if out.readBefore {
			continue
		}
		if stopped != nil && drafts.reply(p) == "" {
			out.failure = stopped
			continue
		}
		progress(i, len(doc.Passages))
		*out, err = x.readPassage(ctx, model, m, p, earlier)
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
			earlier[wordsKey(e.Name)] = e
		}
	}
	if ctx.Err() == nil {
		progress(len(doc.Passages), len(doc.Passages))
	}
	x.tokens = model.Usage
	return x, nil
}

// readPassage uses the draft that an interrupted call has left, or else asks the
// model and saves its reply as a draft. earlier holds the entities of earlier passages.
func (x *Extraction) readPassage(ctx context.Context, model *llm.Client, m *memory.Memory, p document.Passage, earlier map[string]entity) (outcome, error) {
	r := passageReader{known: map[string]entity{}, text: x.doc.Title + "\n" + p.Heading + "\n" + p.Text}
	err := m.Read(func(s *memory.State) error {
		r.schema = s.Schema
		r.findKnown(s, m.Now(), earlier)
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
	return outcome{found: found}, x.drafts.save(context.WithoutCancel(ctx), p, found.reply)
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

// passageReader asks the model about one passage, and checks the reply.
type passageReader struct {
	schema *schema.Schema
	text   string            // all that the model is shown of the document
	known  map[string]entity // by nameKey: those that the text names
}

// ask returns the first reply with no faults, or else the valid items of the reply that has most.
func (r passageReader) ask(ctx context.Context, model *llm.Client, title string, p document.Passage) (best findings, err error) {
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
	var abridged bool
	build := func(room int) (task llm.Task) {
		task, abridged = newTask(r.schema, input.String(), room)
		return task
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
