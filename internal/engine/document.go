package engine

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"loregraph/internal/document"
	"loregraph/internal/extract"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/llm"
	"loregraph/internal/location"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
	"loregraph/internal/textfile"
)

// IngestDocument stores a long text as passages. If the caller has a language
// model, it also stores what the model finds in them.
var IngestDocument = operation(Traits{Name: "ingest_document", Writes: true, Resumes: true}, (*call).ingestDocument)

// IngestRequest has either Text or Path.
type IngestRequest struct {
	Text   string `json:"text" doc:"The content; or give path"`
	Path   string `json:"path" doc:"A file, also PDF or Word, in a folder that the user has allowed"`
	Title  string `json:"title" doc:"Taken from the content if absent"`
	Source string `json:"source" doc:"What passages cite, such as a URL; by default the path or the title"`
}

// IngestReply describes the stored document.
type IngestReply struct {
	ID        string         `json:"id"`
	Title     string         `json:"title"`
	Passages  int            `json:"passages"`
	Mentions  int            `json:"mentions" doc:"How many known nodes it names"`
	Mentioned []string       `json:"mentioned,omitempty" doc:"The ids of the first 50"`
	Existing  bool           `json:"existing,omitempty" doc:"It was there already, and nothing was stored"`
	Replaced  bool           `json:"replaced,omitempty" doc:"It took the place of an earlier text"`
	Layers    rawjson.Object `json:"layers,omitempty" doc:"What a model extracted"`
}

// ingestion is a document on its way into the memory.
type ingestion struct {
	req   IngestRequest
	doc   *document.Document
	found *extract.Extraction // nil without a model
	zone  *time.Location
}

// ingestDocument does the slow work first, while others may still write.
func (c *call) ingestDocument(req IngestRequest) (IngestReply, error) {
	doc, err := c.readDocument(req)
	if err != nil {
		return IngestReply{}, err
	}
	model, err := llm.Open(c.who.Environment)
	if err != nil {
		return IngestReply{}, err
	}
	job := ingestion{req: req, doc: doc, zone: c.who.Zone()}
	if model == nil {
		c.progress("storing", 0, len(doc.Passages))
		reply, err := write(c, job.store)
		if err == nil {
			c.progress("storing", len(doc.Passages), len(doc.Passages))
		}
		return reply, err
	}
	job.found, err = extract.Read(c.ctx, model, c.memory, doc, func(done, total int) { c.progress("extracting", done, total) })
	if err != nil {
		return IngestReply{}, err
	}
	if c.ctx.Err() != nil {
		return IngestReply{}, c.storeFinishedPart(job)
	}
	return write(c, job.store)
}

func (c *call) readDocument(req IngestRequest) (doc *document.Document, err error) {
	if (req.Text == "") == (req.Path == "") {
		return nil, fault.Invalid("give either text or path: the content itself, or the file that holds it")
	}
	filter := c.secretFilter()
	file := ""
	if req.Path == "" {
		doc, err = document.ParseWithout(c.ctx, filter, "", strings.TrimLeft(textfile.LineEnds.Replace(req.Text), textfile.Mark))
	} else {
		doc, file, err = c.readFile(req.Path, filter)
	}
	if err != nil {
		return nil, err
	}
	c.warnOfSecrets(filter)
	if len(doc.Passages) == 0 && doc.Properties.IsEmpty() {
		return nil, document.ErrBlank
	}
	c.warnings = append(c.warnings, doc.Problems...)
	return doc, doc.Identify(file, strings.TrimSpace(req.Title), strings.TrimSpace(req.Source))
}

// readFile reads a file that the caller may read. It also returns the file's real path.
func (c *call) readFile(path string, filter *secrets.Filter) (doc *document.Document, file string, err error) {
	if !filepath.IsAbs(path) && !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		path = filepath.Join(c.who.WorkingFolder, path)
	}
	path, err = location.Absolute(path)
	if err != nil {
		return nil, "", err
	}
	data, file, err := document.ReadAllowed(path, c.who.AllowedFolders, c.memory.Location().Path)
	if err != nil {
		return nil, "", err
	}
	doc, err = document.ParseFile(c.ctx, filter, file, data, "")
	return doc, file, err
}

// storeFinishedPart stores what the model had read when the call was cancelled
// or ran out of time, and returns the error that says so. If it had read nothing
// new, the memory stays as it was.
func (c *call) storeFinishedPart(job ingestion) error {
	const timeToStore = time.Minute
	finished, unstored := job.found.Finished()
	if unstored == 0 {
		return c.ctx.Err()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.ctx), timeToStore)
	defer cancel()
	c.ctx = ctx
	// This change is only a part of the request. Under the request's id, it would
	// pass for the answer when the call is sent again to the memory's next owner.
	c.who.RequestID = ""
	if _, err := write(c, job.store); err != nil {
		return err
	}
	return fault.New(fault.Unavailable, "the call was stopped when the model had read %d of %d passages. "+
		"The document and those findings are stored as change %d, and the same call again sends only the rest",
		finished, len(job.doc.Passages), c.change)
}

func (job ingestion) store(change *memory.Change) (reply IngestReply, err error) {
	const mostListed = 50
	doc := job.doc
	old := change.Node(doc.ID)
	if old != nil && old.Type != graph.Document {
		return reply, fault.New(fault.Conflict, "the id %s belongs to a node of type %s. Give another title or source", fault.Quote(doc.ID), fault.Quote(old.Type))
	}
	if old != nil && old.Text("title") != doc.Title && job.req.Path == "" {
		change.Warn("this replaces the text of %s, which has the same source. If they are two documents, undo this and give each a title", fault.Quote(old.Text("title")))
	}
	origin := rawjson.NewObject(
		rawjson.Member{Key: "source", Value: document.Optional(strings.TrimSpace(job.req.Source))},
		rawjson.Member{Key: "file", Value: document.Optional(doc.File)})
	if err := doc.Save(change, origin, 0); err != nil {
		return reply, err
	}
	reply = IngestReply{ID: doc.ID, Title: doc.Title, Passages: len(doc.Passages), Replaced: old != nil && document.StoredHash(old) != doc.Hash}
	reply.Layers, err = job.storeLayers(change)
	if err != nil {
		return reply, err
	}
	mentioned, err := doc.LinkMentions(change)
	reply.Mentions = len(mentioned)
	reply.Mentioned = idsOf(lists.First(mentioned, mostListed))
	reply.Existing = change.Seq() == 0
	return reply, err
}

// storeLayers comes after the document is saved, since what it stores cites the
// ids of passages. With no model, it only ends what the old text alone had stated.
func (job ingestion) storeLayers(change *memory.Change) (rawjson.Object, error) {
	if job.found == nil {
		return "", extract.Revise(change, job.doc)
	}
	report, err := job.found.Store(change, job.zone)
	if err != nil {
		return "", err
	}
	layers, err := rawjson.Marshal(report)
	return rawjson.Object(layers), err
}
