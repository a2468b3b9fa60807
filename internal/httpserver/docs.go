package httpserver

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
)

const docsPath = "/api-docs"

var (
	//go:embed docs.html
	docsTemplate string
	//go:embed docs.css
	docsStyle []byte
)

func (s *Server) addDocs(doc *huma.OpenAPI) {
	add := func(path, contentType string, build func() ([]byte, error)) {
		build = sync.OnceValues(build)
		s.addRead(path, func(w http.ResponseWriter, _ *http.Request) {
			body, err := build()
			if err != nil {
				refuse(w, err)
				return
			}
			w.Header().Set("Content-Type", contentType)
			_, _ = w.Write(body) // the client has gone
		})
	}
	add("/openapi.json", jsonType, func() ([]byte, error) { return json.Marshal(doc) })
	add(docsPath+".css", "text/css; charset=utf-8", func() ([]byte, error) { return docsStyle, nil })
	add(docsPath, "text/html; charset=utf-8", func() ([]byte, error) { return renderDocs(doc) })
}

type docOperation struct {
	*huma.Operation
	Takes, Returns []docField
}

type docField struct {
	Name, Type, Note string
	Required         bool
	Fields           []docField
}

// renderDocs makes the manual of the API as plain HTML, which needs no script and no network.
func renderDocs(doc *huma.OpenAPI) ([]byte, error) {
	groups := map[string][]docOperation{}
	for _, path := range slices.Sorted(maps.Keys(doc.Paths)) {
		item := doc.Paths[path]
		for _, op := range []*huma.Operation{item.Get, item.Post, item.Patch, item.Delete} {
			if op != nil {
				groups[op.Tags[0]] = append(groups[op.Tags[0]], describeOperation(doc, op))
			}
		}
	}
	page, err := template.New("").Parse(docsTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		Info   *huma.Info
		Groups map[string][]docOperation
	}{doc.Info, groups})
	return out.Bytes(), err
}

func describeOperation(doc *huma.OpenAPI, op *huma.Operation) docOperation {
	described := docOperation{Operation: op}
	for _, p := range op.Parameters {
		field := describeField(doc, p.Name, p.Schema)
		field.Required, field.Type, field.Note = p.Required, field.Type+", in the "+p.In, cmp.Or(field.Note, p.Description)
		described.Takes = append(described.Takes, field)
	}
	if op.RequestBody != nil {
		described.Takes = append(described.Takes, describeField(doc, "", op.RequestBody.Content[jsonType].Schema).Fields...)
	}
	if body := op.Responses["200"].Content[jsonType]; body != nil {
		described.Returns = describeField(doc, "", body.Schema).Fields
	}
	return described
}

func describeField(doc *huma.OpenAPI, name string, s *huma.Schema) docField {
	if s.Ref != "" {
		s = doc.Components.Schemas.SchemaFromRef(s.Ref)
	}
	field := docField{Name: name, Type: cmp.Or(s.Type, "any"), Note: s.Description}
	switch {
	case s.Items != nil:
		item := describeField(doc, "", s.Items)
		field.Type, field.Fields = "list of "+item.Type, item.Fields
	case len(s.AnyOf) > 0:
		first := describeField(doc, "", s.AnyOf[0])
		field.Type, field.Fields = first.Type+" or "+s.AnyOf[len(s.AnyOf)-1].Type, first.Fields
	case len(s.Enum) > 0:
		choices, _ := json.Marshal(s.Enum) // strings
		field.Type = strings.ReplaceAll(strings.Trim(string(choices), "[]"), ",", " | ")
	}
	if fallback, _ := json.Marshal(s.Default); s.Default != nil {
		field.Type += " = " + string(fallback)
	}
	for _, member := range slices.Sorted(maps.Keys(s.Properties)) {
		inner := describeField(doc, member, s.Properties[member])
		inner.Required = slices.Contains(s.Required, member)
		field.Fields = append(field.Fields, inner)
	}
	return field
}
