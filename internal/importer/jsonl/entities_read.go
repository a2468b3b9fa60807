package jsonl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/importer/merge"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

var (
	contextFile = regexp.MustCompile(`(?i)^memory(?:-(.+))?\.jsonl$`)
	// wholeGraph starts a file that is one object, which may be longer than Head.
	wholeGraph = regexp.MustCompile(`^\s*\{\s*"(?:entities|relations)"\s*:\s*[\[{][^\x00]*"(?:entity|relation)_?[Tt]ype"`)
	// longEntity starts a first line that is longer than Head.
	longEntity = regexp.MustCompile(`^\s*\{\s*("type"\s*:\s*"entity"\s*,\s*"(name|entityType)"|"name"\s*:\s*"[^"]*"\s*,\s*"entityType")`)
)

// Entities imports the files of the official memory server and its forks, and the
// folders of bm-graph-memory and mcp-knowledge-graph.
var Entities = importer.Importer{
	Format: "mcp-memory",
	Recognises: func(job *importer.Job) bool {
		if job.Folder {
			return slices.ContainsFunc(filesOf(job), func(path string) bool {
				start, _ := job.ReadStart(path, importer.HeadSize) // a file that can't be read has no marker
				first, _, _ := strings.Cut(job.HeadOf(start), "\n")
				return anyObject(first, isMarker)
			})
		}
		return !job.HasExtension(proseExtensions...) && (wholeGraph.MatchString(job.Head) || longEntity.MatchString(job.Head) ||
			anyObject(job.Head, func(o rawjson.Object) bool { return shapeOf(o) != unknown }))
	},
	Read: func(ctx context.Context, job *importer.Job) (importer.Apply, error) {
		reader := entityReader{ctx: ctx, job: job, times: merge.Sequencer{}}
		for _, path := range filesOf(job) {
			text, err := readText(ctx, job, path)
			if err != nil {
				return nil, err
			}
			if err := reader.read(path, text); err != nil {
				return nil, err
			}
		}
		if !reader.recognised {
			return nil, wrongFormat(job, "a file of the official memory server")
		}
		return reader.finish()
	},
}

func filesOf(job *importer.Job) (paths []string) {
	if !job.Folder {
		return []string{job.Path}
	}
	entries, _ := os.ReadDir(job.Path) // a folder that can't be read has none
	for _, entry := range entries {
		if contextFile.MatchString(entry.Name()) && !entry.IsDir() {
			paths = append(paths, filepath.Join(job.Path, entry.Name()))
		}
	}
	return paths
}

type entityReader struct {
	merge.Batch
	ctx        context.Context
	job        *importer.Job
	recognised bool
	times      merge.Sequencer
	// oldReadings has a reading of each of Edges, for merge.DropImported.
	oldReadings []graph.Edge
	// loose holds the observations that have lines of their own, as nodes with no type.
	loose []merge.Node
}

func (e *entityReader) read(path, text string) error {
	name := contextFile.FindStringSubmatch(filepath.Base(path))
	origin := merge.Origin{File: path}
	for r := range records(text) {
		origin.Where = r.where()
		if e.job.Folder {
			origin.Where = filepath.Base(path) + ", " + origin.Where
		}
		if name != nil && isMarker(r.Object) {
			origin.Context = strings.ReplaceAll(name[1], ",", " ")
		}
		if r.err != nil {
			e.job.Report.Skip(origin.Where, "%v", r.err)
		} else if err := e.take(r.Object, shapeOf(r.Object), origin); err != nil {
			return err
		}
		e.job.Progress("Reading", r.offset, len(text))
	}
	return nil
}

// take adds an object to the batch, or reports it as skipped. It fails only if the whole import must stop.
func (e *entityReader) take(o rawjson.Object, s shape, origin merge.Origin) error {
	o = unwrapped(o)
	if s == unknown && e.recognised && has(o, "from") && has(o, "to") { // too little to know a file by, since an email has both
		s = relationShape
	}
	e.recognised = e.recognised || s != unknown
	var problem error
	switch {
	case s == graphShape:
		return e.graph(o, origin)
	case len(o) > longestItem:
		problem = errLong
	case s == entityShape || s == observationShape:
		if err := e.countParts(o); err != nil {
			return err
		}
		if s == entityShape {
			problem = e.entity(o, origin)
		} else {
			problem = e.observation(o, origin)
		}
	case s == relationShape:
		problem = e.relation(o, origin)
	case s == unknown:
		problem = errors.New(`it is neither an entity with a "name" nor a relation with "from" and "to"`)
	}
	if problem != nil {
		e.job.Report.Skip(origin.Where, "%v", problem)
	}
	return e.ctx.Err()
}

// countParts charges the budget with a fact and an edge for each observation, and with an entity's own relations.
func (e *entityReader) countParts(o rawjson.Object) error {
	list := cmp.Or(o.Get("observations"), o.Get("contents"))
	count := length(list)
	if list != "" && list.Kind() != rawjson.KindList {
		count = 1
	}
	relations, name := length(o.Get("relations")), string(o.Get("name"))
	size := merge.FactsSize(count, name) + relations*len(name)
	if has(o, "entityName") { // each fact gets a copy of the other members
		size += count * (len(o) - len(list))
	}
	return e.job.Budget.AddItems(2*count+relations, size)
}

func (e *entityReader) graph(o rawjson.Object, origin merge.Origin) error {
	for key, list := range o.All() {
		if kind := list.Kind(); graphLists[key] == unknown || kind != rawjson.KindList && kind != rawjson.KindObject {
			e.job.Report.Ignore(origin.Where, fmt.Sprintf("the key %q is not a list of entities or relations", key))
			continue
		}
		if err := e.job.Budget.AddItems(length(list), 0); err != nil {
			return err
		}
		number := 0
		for item := range items(list) {
			number++
			within := origin
			within.Where = fmt.Sprintf("%s, item %d of %s", origin.Where, number, key)
			if err := e.take(item, graphLists[key], within); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *entityReader) entity(o rawjson.Object, origin merge.Origin) error {
	f := newFields(o, "entity")
	n := merge.Node{Origin: origin, Named: true}
	n.Node = graph.Node{ID: f.text("name"), Type: f.text(entityTypeKeys...), Labels: origin.Context}
	if !has(o, entityTypeKeys...) {
		n.Type = f.text("type")
	}
	n.Observations = observations(f.take("observations"))
	if f.err != nil {
		return f.err
	}
	relations := slices.Collect(items(o.Get("relations")))
	lacksTarget := func(r rawjson.Object) bool { return !has(r, toKeys...) }
	if o.Get("relations").Kind() == rawjson.KindList && !slices.ContainsFunc(relations, lacksTarget) { // else it stays a property
		f.take("relations")
		for _, r := range relations {
			if !has(r, fromKeys...) {
				r = r.With("from", rawjson.String(n.ID))
			}
			if err := e.relation(r, origin); err != nil {
				e.job.Report.Skip(origin.Where, "one of its relations: %v", err)
			}
		}
	}
	n.Properties = f.rest().Without(savingKeys...)
	dates := e.dates(n.Properties, origin)
	n.CreatedAt = e.times.Next(dates.Created)
	n.UpdatedAt = n.CreatedAt
	if dates.Updated > dates.Created {
		n.UpdatedAt = dates.Updated
	}
	e.Nodes = append(e.Nodes, n)
	return nil
}

// observation reads {"entityName": …, "contents": […]}. Its other members go to each fact.
func (e *entityReader) observation(o rawjson.Object, origin merge.Origin) error {
	f := newFields(o, "observation")
	n := merge.Node{Origin: origin, Named: true, Node: graph.Node{ID: f.text("entityName"), Labels: origin.Context}}
	n.Observations = observations(f.take("contents", "content", "observations"))
	if len(n.Observations) == 0 {
		return errors.New(`it is an observation with no "contents"`)
	}
	for i, fact := range n.Observations {
		n.Observations[i] = f.rest().Merge(fact)
	}
	if f.err == nil {
		e.loose = append(e.loose, n)
	}
	return f.err
}

func (e *entityReader) relation(o rawjson.Object, origin merge.Origin) error {
	f := newFields(o, "relation")
	edge := merge.Edge{Origin: origin}
	edge.Edge = graph.Edge{SourceID: f.text(fromKeys...), TargetID: f.text(toKeys...), Type: f.text(relationTypeKeys...)}
	oldReading := edge.Edge
	oldReading.Properties = f.rest()
	if edge.Type == "" {
		edge.Type = f.text("type", "predicate")
	}
	if f.err != nil {
		return f.err
	}
	edge.Properties = f.rest().Without(savingKeys...)
	dates := e.dates(edge.Properties, origin)
	edge.CreatedAt = e.times.Next(dates.Created)
	if err := edit.CheckValidity(dates.Validity); err != nil {
		e.job.Report.Note("%s: its dates are kept only as properties: %v", origin.Where, err)
	} else if dates.Validity != (graph.Validity{}) {
		inUTC, _ := entity.ReadDates(edge.Properties, time.UTC) // any problem has been noted
		edge.Validity, edge.InUTC = dates.Validity, inUTC.Validity
	}
	e.Edges = append(e.Edges, edge)
	e.oldReadings = append(e.oldReadings, oldReading)
	return nil
}

func (e *entityReader) dates(properties rawjson.Object, origin merge.Origin) entity.Dates {
	dates, err := entity.ReadDates(properties, e.job.Zone)
	if err != nil {
		e.job.Report.Note("%s: %v", origin.Where, err)
	}
	return dates
}

// finish does what needs all the lines, and returns the step that writes the batch.
func (e *entityReader) finish() (importer.Apply, error) {
	places := map[string]int{}
	for i, n := range e.Nodes {
		places[n.ID] = i
	}
	for _, n := range e.loose {
		if i, ok := places[n.ID]; ok {
			e.Nodes[i].Observations = append(e.Nodes[i].Observations, n.Observations...)
		} else {
			e.Nodes = append(e.Nodes, n)
		}
	}
	for i := range e.Nodes {
		if n := &e.Nodes[i]; n.CreatedAt == 0 {
			n.CreatedAt = firstObserved(n.Observations, e.job.Zone)
			n.UpdatedAt = n.CreatedAt
		}
	}
	write, err := e.Admit(e.ctx, e.job)
	if err != nil {
		return nil, err
	}
	return func(c *memory.Change) error {
		if err := e.DropImported(c, e.job.Report, e.oldReadings); err != nil {
			return err
		}
		return write(c)
	}, nil
}

// firstObserved returns the earliest date of some observations, or zero unless each has one.
func firstObserved(observations []rawjson.Object, zone *time.Location) (first moment.Time) {
	for _, observation := range observations {
		at, _ := entity.ObservedAt(observation, zone) // a problem is noted when the fact is stored
		if at == 0 {
			return 0
		}
		first = min(cmp.Or(first, at), at)
	}
	return first
}
