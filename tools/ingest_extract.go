package tools

import (
	"context"
	"time"

	"loregraph/internal/document"
	"loregraph/internal/extract"
	"loregraph/internal/fault"
	"loregraph/internal/llm"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// extractWithModel has the caller's model, if there is one, read a document while others may still write.
func extractWithModel(e *env, doc *document.Document) (*extract.Extraction, error) {
	model, err := llm.Open(e.call.Environment)
	if model == nil {
		return nil, err
	}
	return extract.Read(e.ctx, model, e.memory, doc, func(done, total int) { e.progress("extracting", done, total) })
}

// storeFinished stores what the model had read when the call was cancelled or
// ran out of time, and returns the error that says so. If it had read nothing
// new, the memory stays as it was.
func storeFinished(e *env, job ingestion, store func(*env) (string, error)) error {
	const patience = time.Minute
	finished, unstored := job.found.Finished()
	if unstored == 0 {
		return e.ctx.Err()
	}
	lasting := *e
	ctx, cancel := context.WithTimeout(context.WithoutCancel(e.ctx), patience)
	defer cancel()
	lasting.ctx = ctx
	// This change is only a part of the request. Under the request's id, it would
	// pass for the answer when the call is sent again to the memory's next owner.
	lasting.call.RequestID = ""
	reply, err := store(&lasting)
	if err != nil {
		return err
	}
	return fault.New(fault.Unavailable, "the call was stopped when the model had read %d of %d passages. "+
		"The document and those findings are stored as change %s, and the same call again sends only the rest",
		finished, len(job.doc.Passages), rawjson.Object(reply).Get("change"))
}

// storeLayers comes after the document is saved, since what it stores cites the ids of passages.
func storeLayers(c *memory.Change, found *extract.Extraction) (rawjson.Object, error) {
	report, err := found.Store(c)
	if err != nil {
		return "", err
	}
	layers, err := rawjson.Marshal(report)
	return rawjson.Object(layers), err
}
