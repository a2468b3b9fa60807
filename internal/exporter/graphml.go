package exporter

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"loregraph/internal/graph"
)

type xmlKey struct {
	XMLName xml.Name `xml:"key"`
	ID      string   `xml:"id,attr"`
	For     string   `xml:"for,attr"`
	Name    string   `xml:"attr.name,attr"`
	Type    string   `xml:"attr.type,attr"`
}

type xmlData struct {
	Key   string `xml:"key,attr"`
	Value string `xml:",chardata"`
}

type xmlItem struct {
	ID     string    `xml:"id,attr"`
	Source string    `xml:"source,attr,omitempty"`
	Target string    `xml:"target,attr,omitempty"`
	Data   []xmlData `xml:"data"`
}

type xmlGraph struct {
	Default string    `xml:"edgedefault,attr"`
	Nodes   []xmlItem `xml:"node"`
	Edges   []xmlItem `xml:"edge"`
}

type xmlDocument struct {
	XMLName xml.Name `xml:"http://graphml.graphdrawing.org/xmlns graphml"`
	Keys    []xmlKey
	Graph   xmlGraph `xml:"graph"`
}

// Gephi and Cytoscape draw the attribute "label".
var (
	nodeAttributes = []string{"label", "type", "labels", "properties", "created_at", "updated_at", "valid_from", "valid_to"}
	edgeAttributes = []string{"label", "type", "properties", "created_at", "valid_from", "valid_to"}
)

func writeGraphML(w io.Writer, s source) error {
	doc := xmlDocument{Keys: append(keys("node", nodeAttributes), keys("edge", edgeAttributes)...), Graph: xmlGraph{Default: "directed"}}
	for _, n := range s.Graph.SortedNodes() {
		label := s.Graph.Caption(n.ID)
		if n.Type == graph.Fact {
			label = n.Text("text")
		}
		doc.Graph.Nodes = append(doc.Graph.Nodes, xmlItem{ID: xmlID(n.ID), Data: data("node", nodeAttributes,
			label, n.Type, n.Labels, string(n.Properties), n.CreatedAt.String(), n.UpdatedAt.String(), n.ValidFrom.String(), n.ValidTo.String())})
	}
	missing := map[string]bool{}
	for _, e := range s.Graph.SortedEdges() {
		for _, id := range []string{e.SourceID, e.TargetID} {
			if s.Graph.Node(id) == nil && !missing[id] { // GraphML allows no loose end
				missing[id] = true
				doc.Graph.Nodes = append(doc.Graph.Nodes, xmlItem{ID: xmlID(id), Data: data("node", nodeAttributes, id)})
			}
		}
		doc.Graph.Edges = append(doc.Graph.Edges, xmlItem{xmlID(e.ID), xmlID(e.SourceID), xmlID(e.TargetID), data("edge", edgeAttributes,
			e.Type, e.Type, string(e.Properties), e.CreatedAt.String(), e.ValidFrom.String(), e.ValidTo.String())})
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", " ")
	_, _ = io.WriteString(w, xml.Header) // disk.Write reports a failed write
	err := encoder.Encode(doc)
	_, _ = io.WriteString(w, "\n")
	return err
}

func keys(kind string, names []string) (list []xmlKey) {
	for _, name := range names {
		list = append(list, xmlKey{ID: kind + "_" + name, For: kind, Name: name, Type: "string"})
	}
	return list
}

func data(kind string, names []string, values ...string) (list []xmlData) {
	for i, value := range values {
		if value != "" {
			list = append(list, xmlData{kind + "_" + names[i], xmlText(value)})
		}
	}
	return list
}

// xmlText spells as JSON does the characters that XML has no way to hold.
func xmlText(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

var likeEscapes = strings.NewReplacer(`\u00`, `\u005cu00`, `\uff`, `\u005cuff`)

// xmlID also escapes what looks like an escape, so that no two ids become one.
func xmlID(id string) string { return xmlText(likeEscapes.Replace(id)) }
