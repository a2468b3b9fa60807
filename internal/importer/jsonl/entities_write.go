package jsonl

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/planning"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

type entityLine struct {
	Type         string   `json:"type"`
	Name         string   `json:"name"`
	EntityType   string   `json:"entityType"`
	Observations []string `json:"observations"`
}

type relationLine struct {
	Type         string `json:"type"`
	From         string `json:"from"`
	To           string `json:"to"`
	RelationType string `json:"relationType"`
}

// generalFacts names the entity that holds the facts with no subject.
const generalFacts = "General facts"

// WriteEntities writes what is true in the view as the official memory server keeps it.
// That server gives a model every observation at once, so chats are left out.
func WriteEntities(w io.Writer, view graph.View, s *schema.Schema) error {
	out := newEncoder(w)
	var entities []*graph.Node
	var general []string
	for _, n := range view.SortedNodes() {
		links, _ := view.Links(n.ID)
		switch {
		case !view.Shows(n) || planning.Owns(n) || n.IsChatOrMessage():
		case !n.IsStatement():
			entities = append(entities, n)
		case !slices.ContainsFunc(links, func(l graph.Link) bool { return isSubjectLink(view, l) && isEntity(view.At(l.Other)) }):
			general = append(general, n.Text("text"))
		}
	}
	names := entityNames(view, entities)
	for _, n := range entities {
		if entity.IsPlaceholder(entity.Stored(view.Graph, s), n) {
			continue
		}
		line := entityLine{"entity", names[n.ID], writtenType(s, schema.Node, n.Type, n.Properties), observationsOf(view, n, names[n.ID])}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	if len(general) > 0 {
		name := generalFacts
		for slices.ContainsFunc(entities, func(n *graph.Node) bool { return names[n.ID] == name }) {
			name += "+"
		}
		if err := out.Encode(entityLine{"entity", name, "note", distinct(general)}); err != nil {
			return err
		}
	}
	written := map[relationLine]bool{}
	for _, e := range view.SortedEdges() {
		line := relationLine{"relation", endName(view, names, e.SourceID), endName(view, names, e.TargetID), writtenType(s, schema.Edge, e.Type, e.Properties)}
		if view.ShowsEdge(e) && line.From != "" && line.To != "" && !written[line] {
			written[line] = true
			if err := out.Encode(line); err != nil {
				return err
			}
		}
	}
	return nil
}

func isEntity(n *graph.Node) bool { return !n.IsStatement() && !n.IsChatOrMessage() }

// isSubjectLink reports whether a link joins a statement and its subject.
func isSubjectLink(view graph.View, l graph.Link) bool {
	return (l.Edge.Type == graph.About || l.Edge.Type == graph.PassageOf) && view.Follows(l)
}

// entityNames calls each node by its name where that is unique, and otherwise by its id.
func entityNames(view graph.View, entities []*graph.Node) map[string]string {
	uses, names := map[string]int{}, map[string]string{}
	for _, n := range entities {
		uses[n.Name()]++
	}
	for _, n := range entities {
		names[n.ID] = n.ID
		if name := n.Name(); strings.TrimSpace(name) != "" && uses[name] == 1 {
			if _, isID := view.Handle(name); !isID {
				names[n.ID] = name
			}
		}
	}
	return names
}

// endName returns the name for an end of an edge. It is empty for a node that is not
// exported. An id that no node has stays as it is, since the official server allows that.
func endName(view graph.View, names map[string]string, id string) string {
	if view.Node(id) == nil {
		return id
	}
	return names[id]
}

func writtenType(s *schema.Schema, kind schema.Kind, stored string, properties rawjson.Object) string {
	if graph.IsSystem(stored) {
		return cmp.Or(strings.TrimLeft(stored, "_"), stored)
	}
	return cmp.Or(entity.WrittenType(s, kind, stored, properties), stored)
}

func observationsOf(view graph.View, n *graph.Node, name string) []string {
	var texts []string
	for key, value := range entity.Properties(n).All() {
		if value.Kind() != rawjson.KindNull && value.Text() != "" && (key != "name" || value.Text() != name) {
			texts = append(texts, key+": "+value.Text())
		}
	}
	if n.Labels != "" {
		texts = append(texts, "labels: "+n.Labels)
	}
	_, in := view.Links(n.ID)
	for _, l := range in {
		if isSubjectLink(view, l) && view.At(l.Other).IsStatement() {
			texts = append(texts, view.At(l.Other).Text("text"))
		}
	}
	return distinct(texts)
}

// distinct drops empty and repeated texts. It never returns nil: the official
// server's search fails on an entity whose observations are null.
func distinct(texts []string) []string {
	kept, seen := []string{}, map[string]bool{"": true}
	for _, text := range texts {
		if !seen[text] {
			seen[text] = true
			kept = append(kept, text)
		}
	}
	return kept
}
