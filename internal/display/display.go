// Package display says how a person sees the graph: what kind of item a node
// is, what it is called, and which edges are only a part of a node.
package display

import "loregraph/internal/graph"

// Class is what a person calls a node.
type Class string

// The classes. A thing is any node that is none of the others.
const (
	FactClass    Class = "fact"
	ThingClass   Class = "thing"
	NoteClass    Class = "note"
	PassageClass Class = "passage"
	ChatClass    Class = "chat"
	MessageClass Class = "message"
)

// Ref is enough of a node to name it and to link to it.
type Ref struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Class Class  `json:"class" arg:"enum=fact|thing|note|passage|chat|message"`
	Name  string `json:"name" doc:"Its name, or the start of its text"`
}

// RefOf returns the Ref of a node.
func RefOf(n *graph.Node) Ref {
	return Ref{ID: n.ID, Type: n.Type, Class: ClassOf(n), Name: NameOf(n)}
}

// ClassOf returns the Class of a node.
func ClassOf(n *graph.Node) Class {
	switch n.Type {
	case graph.Fact:
		return FactClass
	case graph.Document:
		return NoteClass
	case graph.Passage:
		return PassageClass
	case graph.Chat:
		return ChatClass
	case graph.Message:
		return MessageClass
	}
	return ThingClass
}

// PartEdge describes a type of edge that a person takes for a value of the node that it leaves.
type PartEdge struct {
	Source Class
	Label  string // of the value
	// Belonging says where the edge places its node, as in "no longer about Ana".
	// It is empty if the edge only refers to another node.
	Belonging string
}

// PartEdges has them by type.
var PartEdges = map[string]PartEdge{
	graph.About:       {FactClass, "About", "about"},
	graph.StoredIn:    {FactClass, "Project", "in the project"},
	graph.Supersedes:  {FactClass, "Replaces", ""},
	graph.Contradicts: {FactClass, "Contradicts", ""},
	graph.LinksTo:     {NoteClass, "Links to", ""},
	graph.NoteOf:      {NoteClass, "Project", "in the project"},
	graph.PassageOf:   {PassageClass, "Part of", "part of"},
	graph.Mentions:    {PassageClass, "Mentions", ""},
	graph.HeldIn:      {ChatClass, "Project", "in the project"},
	graph.MessageOf:   {MessageClass, "Chat", "part of"},
}

// IsBelonging reports whether edges of a type only say where their node belongs.
func IsBelonging(edgeType string) bool { return PartEdges[edgeType].Belonging != "" }
