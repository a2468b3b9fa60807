package tools

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"loregraph/internal/engine"
	"loregraph/internal/toolkit"
)

// The tools of @modelcontextprotocol/server-memory. The function gives the part of a reply that is its text.
var (
	CreateEntities = toolkit.NewCompat(engine.CreateEntities, toolkit.Spec{
		Title: "Create Entities", Set: toolkit.Compat,
		Description: "Add entities to the knowledge graph. A name that is taken is passed over; give that entity more with add_observations. " +
			`Example: {"entities":[{"name":"Ana","entityType":"person","observations":["Likes tea"]}]}`,
	}, func(r engine.Entities) string { return indented(r.Entities) })

	CreateRelations = toolkit.NewCompat(engine.CreateRelations, toolkit.Spec{
		Title: "Create Relations", Set: toolkit.Compat,
		Description: "Add relations between entities, in the active voice. One that is there already is passed over. " +
			`Example: {"relations":[{"from":"Ana","to":"Atlas","relationType":"works_on"}]}`,
	}, func(r engine.Relations) string { return indented(r.Relations) })

	AddObservations = toolkit.NewCompat(engine.AddObservations, toolkit.Spec{
		Title: "Add Observations", Set: toolkit.Compat,
		Description: "Add observations to entities that exist. For a new entity use create_entities. " +
			`Example: {"observations":[{"entityName":"Ana","contents":["Plays chess"]}]}`,
	}, func(r engine.AddObservationsReply) string { return indented(r.Results) })

	DeleteEntities = toolkit.NewCompat(engine.DeleteEntities, toolkit.Spec{
		Title: "Delete Entities", Set: toolkit.Compat, Destructive: true, Idempotent: true,
		Description: "Delete entities by name, with their observations and relations. For one statement use delete_observations. " +
			`Example: {"entityNames":["Ana"]}`,
	}, messageOf)

	DeleteObservations = toolkit.NewCompat(engine.DeleteObservations, toolkit.Spec{
		Title: "Delete Observations", Set: toolkit.Compat, Destructive: true, Idempotent: true,
		Description: "Delete observations from entities, by their exact text. open_nodes shows it. " +
			`Example: {"deletions":[{"entityName":"Ana","observations":["Likes tea"]}]}`,
	}, messageOf)

	DeleteRelations = toolkit.NewCompat(engine.DeleteRelations, toolkit.Spec{
		Title: "Delete Relations", Set: toolkit.Compat, Destructive: true, Idempotent: true,
		Description: "Delete relations. Their entities stay; delete_entities takes those. " +
			`Example: {"relations":[{"from":"Ana","to":"Atlas","relationType":"works_on"}]}`,
	}, messageOf)

	ReadGraph = toolkit.NewCompat(engine.ReadGraph, toolkit.Spec{
		Title: "Read Graph", Set: toolkit.Compat, Idempotent: true,
		Description: "Return every entity and relation. In a large memory use search_nodes or open_nodes. Example: {}",
	}, indented)

	SearchNodes = toolkit.NewCompat(engine.SearchNodes, toolkit.Spec{
		Title: "Search Nodes", Set: toolkit.Compat, Idempotent: true,
		Description: "Return the entities that hold a text, with their relations. The query is matched whole, so keep it to a word or a name. " +
			`Example: {"query":"tea"}`,
	}, indented)

	OpenNodes = toolkit.NewCompat(engine.OpenNodes, toolkit.Spec{
		Title: "Open Nodes", Set: toolkit.Compat, Idempotent: true,
		Description: "Return entities by their exact names, with their relations. Without a name, use search_nodes. " +
			`Example: {"names":["Ana"]}`,
	}, indented)
)

func messageOf(r engine.Deleted) string { return r.Message }

// indented returns what JavaScript's JSON.stringify(value, null, 2) does.
func indented[T any](value T) string {
	text, _ := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)) // strings always encode
	return string(text)
}
