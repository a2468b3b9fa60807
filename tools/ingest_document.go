package tools

import (
	"path/filepath"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/extract"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/location"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/textfile"
)

func init() {
	register(Tool{
		Name: "ingest_document", Title: "Ingest a document", set: documentsSet, Writes: true, Destructive: true, Idempotent: true, Resumes: true,
		Description: `Store a long text, Markdown or HTML as searchable passages that cite their source and link to the nodes they name. ` +
			`The same path, or the same source and title, replaces the earlier text. For one statement use remember. ` +
			`Example: {"text":"# Plan\nAna leads the move.","title":"Plan","source":"https://example.com/plan"}`,
	}.ingesting())
}

type ingestInput struct {
	Text   string `json:"text" doc:"The content; or give path"`
	Path   string `json:"path" doc:"A file in a folder that the user has allowed"`
	Title  string `json:"title" doc:"Taken from the content if absent"`
	Source string `json:"source" doc:"What passages cite, such as a URL; by default the path or the title"`
}

type ingestOutput struct {
	ID        string         `json:"id"`
	Title     string         `json:"title"`
	Passages  int            `json:"passages"`
	Mentions  int            `json:"mentions" doc:"How many known nodes it names"`
	Mentioned []string       `json:"mentioned,omitempty" doc:"The ids of the first 50"`
	Existing  bool           `json:"existing,omitempty" doc:"It was there already, and nothing was stored"`
	Replaced  bool           `json:"replaced,omitempty" doc:"It took the place of an earlier text"`
	Layers    rawjson.Object `json:"layers,omitempty" doc:"What a model extracted"`
}

// ingesting is writer for a tool whose slow work comes before its change.
func (t Tool) ingesting() Tool {
	shaped := writer(t, ingestion{}.store)
	shaped.run = func(e *env, arguments rawjson.Value) (string, error) {
		in, err := decode[ingestInput](arguments)
		if err != nil {
			return "", err
		}
		var job ingestion
		if job.doc, err = readDocument(e, in); err != nil {
			return "", err
		}
		if job.found, err = extractWithModel(e, job.doc); err != nil {
			return "", err
		}
		store := func(e *env) (string, error) { return writer(t, job.store).run(e, arguments) }
		switch {
		case job.found == nil:
			return storeWithProgress(e, job.doc, store)
		case e.ctx.Err() != nil:
			return "", storeFinished(e, job, store)
		}
		return store(e)
	}
	return shaped
}

func storeWithProgress(e *env, doc *document.Document, store func(*env) (string, error)) (string, error) {
	total := len(doc.Passages)
	e.progress("storing", 0, total)
	reply, err := store(e)
	if err == nil {
		e.progress("storing", total, total)
	}
	return reply, err
}

func readDocument(e *env, in ingestInput) (doc *document.Document, err error) {
	text, file := textfile.Decode([]byte(in.Text)), ""
	if (in.Text == "") == (in.Path == "") {
		return nil, fault.Invalid("give either text or path: the content itself, or the file that holds it")
	}
	if in.Path != "" {
		if file, err = callersPath(e, in.Path); err != nil {
			return nil, err
		}
		if text, file, err = document.ReadAllowed(file, e.call.AllowedFolders, e.memory.Location().Path); err != nil {
			return nil, err
		}
	}
	filter := e.secretFilter()
	if doc, err = document.ParseWithout(e.ctx, filter, file, text); err != nil {
		return nil, err
	}
	e.warnOfSecrets(filter)
	if len(doc.Passages) == 0 && doc.Properties.IsEmpty() {
		return nil, fault.Invalid("the document has no text to store. Check that it is the right one")
	}
	for _, problem := range doc.Problems {
		e.warn("%s", problem)
	}
	return doc, doc.Identify(file, strings.TrimSpace(in.Title), strings.TrimSpace(in.Source))
}

func callersPath(e *env, path string) (string, error) {
	if filepath.IsAbs(path) || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return location.Absolute(path)
	}
	return filepath.Join(e.call.WorkingFolder, path), nil
}

// ingestion is a document that is ready to be stored.
type ingestion struct {
	doc   *document.Document
	found *extract.Extraction // nil without a model
}

func (job ingestion) store(_ *env, c *memory.Change, in ingestInput) (out ingestOutput, err error) {
	const mostListed = 50
	doc := job.doc
	old := c.Node(doc.ID)
	if old != nil && old.Type != graph.Document {
		return out, fault.New(fault.Conflict, "the id %s belongs to a node of type %s. Give another title or source", fault.Quote(doc.ID), fault.Quote(old.Type))
	}
	if old != nil && old.Text("title") != doc.Title && in.Path == "" {
		c.Warn("this replaces the text of %s, which has the same source. If they are two documents, undo this and give each a title", fault.Quote(old.Text("title")))
	}
	origin := rawjson.NewObject(
		rawjson.Member{Key: "source", Value: document.Optional(strings.TrimSpace(in.Source))},
		rawjson.Member{Key: "file", Value: document.Optional(doc.File)})
	if err := doc.Save(c, origin, 0); err != nil {
		return out, err
	}
	out = ingestOutput{ID: doc.ID, Title: doc.Title, Passages: len(doc.Passages), Replaced: old != nil && document.StoredHash(old) != doc.Hash}
	if job.found == nil {
		err = extract.Revise(c, doc)
	} else {
		out.Layers, err = storeLayers(c, job.found)
	}
	if err != nil {
		return out, err
	}
	mentioned, err := doc.LinkMentions(c)
	out.Mentions, out.Existing = len(mentioned), c.Seq() == 0
	out.Mentioned = idsOf(mentioned[:min(len(mentioned), mostListed)])
	return out, err
}
