package jsonl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/importer/merge"
	"loregraph/internal/rawjson"
)

// marker is the type of the first line in each file of bm-graph-memory.
const marker = "_bm_gm"

var (
	contextFile = regexp.MustCompile(`(?i)^memory(?:-(.+))?\.jsonl$`)
	// wholeGraph starts a file that is one object, which may be longer than Head.
	wholeGraph = regexp.MustCompile(`^\s*\{\s*"(?:entities|relations)"\s*:\s*\[[^\x00]*"(?:entity|relation)_?[Tt]ype"`)
	// longEntity starts a first line that is longer than Head.
	longEntity = regexp.MustCompile(`^\s*\{\s*"type"\s*:\s*"entity"\s*,\s*"name"`)
)

// Entities imports the files of the official memory server, and the files or
// the folder of bm-graph-memory.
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
		reader := entityReader{ctx: ctx, job: job}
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
		return reader.Admit(ctx, job)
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
	e.recognised = e.recognised || s != unknown
	var problem error
	switch {
	case s == graphShape:
		return e.graph(o, origin)
	case len(o) > longestItem:
		problem = errLong
	case s == entityShape:
		if err := e.countObservations(o); err != nil {
			return err
		}
		problem = e.entity(newFields(o, "entity"), origin)
	case s == relationShape:
		problem = e.relation(newFields(o, "relation"), origin)
	case s == unknown:
		problem = errors.New(`it is neither an entity with a "name" nor a relation with "from" and "to"`)
	}
	if problem != nil {
		e.job.Report.Skip(origin.Where, "%v", problem)
	}
	return e.ctx.Err()
}

// countObservations charges the budget with a fact and an edge for each observation.
func (e *entityReader) countObservations(entity rawjson.Object) error {
	list := entity.Get("observations")
	count := length(list)
	if list != "" && list.Kind() != rawjson.KindList {
		count = 1
	}
	return e.job.Budget.AddItems(2*count, merge.FactsSize(count, string(entity.Get("name"))))
}

func length(list rawjson.Value) int {
	count := 0
	for range list.Items() {
		count++
	}
	return count
}

func (e *entityReader) graph(o rawjson.Object, origin merge.Origin) error {
	for key, list := range o.All() {
		s := map[string]shape{"entities": entityShape, "relations": relationShape}[key]
		if s == unknown || list.Kind() != rawjson.KindList {
			e.job.Report.Ignore(origin.Where, fmt.Sprintf("the key %q is not a list of entities or relations", key))
			continue
		}
		if err := e.job.Budget.AddItems(length(list), 0); err != nil {
			return err
		}
		number := 0
		for item := range list.Items() {
			number++
			within := origin
			within.Where = fmt.Sprintf("%s, item %d of %s", origin.Where, number, key)
			if err := e.take(rawjson.Object(item), s, within); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *entityReader) entity(f *fields, origin merge.Origin) error {
	n := merge.Node{Origin: origin, Named: true}
	n.Node = graph.Node{ID: f.text("name"), Type: f.text(entityTypeKeys...), Labels: origin.Context}
	n.Observations = observations(f.take("observations"))
	n.Properties = f.rest()
	if f.err == nil {
		e.Nodes = append(e.Nodes, n)
	}
	return f.err
}

func (e *entityReader) relation(f *fields, origin merge.Origin) error {
	edge := graph.Edge{SourceID: f.text("from", "source"), TargetID: f.text("to", "target"), Type: f.text(relationTypeKeys...)}
	edge.Properties = f.rest()
	if f.err == nil {
		e.Edges = append(e.Edges, merge.Edge{Edge: edge, Origin: origin})
	}
	return f.err
}

// shape is what an object of the official server's files stands for.
type shape int

const (
	unknown shape = iota
	markerShape
	entityShape
	relationShape
	graphShape
)

func isMarker(o rawjson.Object) bool { return o.Get("type").Text() == marker }

// shapeOf goes by the keys too, since the lists of a whole graph give no "type".
func shapeOf(o rawjson.Object) shape {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return o.Get(key) != "" })
	}
	switch kind := strings.ToLower(strings.TrimSpace(o.Get("type").Text())); {
	case kind == marker:
		return markerShape
	case has("name") && (kind == "entity" || has(entityTypeKeys...)):
		return entityShape
	case has("from", "source") && (kind == "relation" || has(relationTypeKeys...)):
		return relationShape
	}
	entities, relations := o.Get("entities"), o.Get("relations")
	if entities == "[]" && relations == "[]" {
		return graphShape
	}
	for _, list := range []rawjson.Value{entities, relations} {
		for item := range list.Items() {
			if shapeOf(rawjson.Object(item)) != unknown {
				return graphShape
			}
		}
	}
	return unknown
}

var (
	entityTypeKeys   = []string{entity.TypeKey, "entity_type"}
	relationTypeKeys = []string{entity.RelationTypeKey, "relation_type"}
)

// fields are the members of an object that have not been taken yet.
type fields struct {
	members []rawjson.Member
	err     error
}

// newFields leaves out a "type" that only says what kind of line this is.
func newFields(o rawjson.Object, kind string) *fields {
	return &fields{members: slices.DeleteFunc(o.Members(), func(m rawjson.Member) bool {
		return m.Key == "type" && strings.EqualFold(strings.TrimSpace(m.Value.Text()), kind)
	})}
}

// take removes and returns the first of the keys that is there.
func (f *fields) take(keys ...string) rawjson.Value {
	for _, key := range keys {
		if i := slices.IndexFunc(f.members, func(m rawjson.Member) bool { return m.Key == key }); i >= 0 {
			value := f.members[i].Value
			f.members = slices.Delete(f.members, i, i+1)
			return value
		}
	}
	return ""
}

func (f *fields) text(keys ...string) string {
	value := f.take(keys...)
	if kind := value.Kind(); kind == rawjson.KindList || kind == rawjson.KindObject {
		f.err = fmt.Errorf("its %q is not text", keys[0])
		return ""
	}
	return value.Text()
}

func (f *fields) rest() rawjson.Object { return rawjson.NewObject(f.members...) }

// observations returns the properties of a fact for each. Some servers store objects in place of text.
func observations(list rawjson.Value) (facts []rawjson.Object) {
	if list.Kind() != rawjson.KindList {
		list = rawjson.List(list)
	}
	for item := range list.Items() {
		f := newFields(rawjson.Object(item), "")
		text, extra := f.text("text", "content"), f.rest()
		if text == "" { // the whole item is the text
			text, extra = item.Text(), ""
		}
		if strings.TrimSpace(text) != "" {
			members := []rawjson.Member{{Key: "text", Value: rawjson.String(text)}}
			facts = append(facts, rawjson.NewObject(append(members, extra.Without("text").Members()...)...))
		}
	}
	return facts
}
