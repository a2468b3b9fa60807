package tools

import (
	"loregraph/internal/compat"
	"loregraph/internal/memory"
)

func init() {
	register(compatWriter(Tool{
		Name: "create_entities", Title: "Create Entities", textMember: "entities",
		Description: "Add entities to the knowledge graph. A name that is taken is passed over; give that entity more with add_observations. " +
			`Example: {"entities":[{"name":"Ana","entityType":"person","observations":["Likes tea"]}]}`,
	}, createEntities))
	register(compatWriter(Tool{
		Name: "create_relations", Title: "Create Relations", textMember: "relations",
		Description: "Add relations between entities, in the active voice. One that is there already is passed over. " +
			`Example: {"relations":[{"from":"Ana","to":"Atlas","relationType":"works_on"}]}`,
	}, createRelations))
	register(compatWriter(Tool{
		Name: "add_observations", Title: "Add Observations", textMember: "results",
		Description: "Add observations to entities that exist. For a new entity use create_entities. " +
			`Example: {"observations":[{"entityName":"Ana","contents":["Plays chess"]}]}`,
	}, addObservations))
	register(compatWriter(Tool{
		Name: "delete_entities", Title: "Delete Entities", textMember: "message", Destructive: true, Idempotent: true, onlyDeletes: true,
		Description: "Delete entities by name, with their observations and relations. For one statement use delete_observations. " +
			`Example: {"entityNames":["Ana"]}`,
	}, deleteEntities))
	register(compatWriter(Tool{
		Name: "delete_observations", Title: "Delete Observations", textMember: "message", Destructive: true, Idempotent: true, onlyDeletes: true,
		Description: "Delete observations from entities, by their exact text. open_nodes shows it. " +
			`Example: {"deletions":[{"entityName":"Ana","observations":["Likes tea"]}]}`,
	}, deleteObservations))
	register(compatWriter(Tool{
		Name: "delete_relations", Title: "Delete Relations", textMember: "message", Destructive: true, Idempotent: true, onlyDeletes: true,
		Description: "Delete relations. Their entities stay; delete_entities takes those. " +
			`Example: {"relations":[{"from":"Ana","to":"Atlas","relationType":"works_on"}]}`,
	}, deleteRelations))
	register(compatReader(Tool{
		Name: "read_graph", Title: "Read Graph",
		Description: "Return every entity and relation. In a large memory use search_nodes or open_nodes. Example: {}",
	}, func(v compat.View, _ struct{}) compat.Graph { return compat.Read(v) }))
	register(compatReader(Tool{
		Name: "search_nodes", Title: "Search Nodes",
		Description: "Return the entities that hold a text, with their relations. The query is matched whole, so keep it to a word or a name. " +
			`Example: {"query":"tea"}`,
	}, func(v compat.View, in searchNodesInput) compat.Graph { return compat.Search(v, in.Query) }))
	register(compatReader(Tool{
		Name: "open_nodes", Title: "Open Nodes",
		Description: "Return entities by their exact names, with their relations. Without a name, use search_nodes. " +
			`Example: {"names":["Ana"]}`,
	}, func(v compat.View, in openNodesInput) compat.Graph { return compat.Open(v, in.Names) }))
}

type searchNodesInput struct {
	Query string `json:"query" arg:"required" doc:"Looked for in names, types and observations, in any letter case"`
}

type openNodesInput struct {
	Names []string `json:"names" arg:"required"`
}

type entityList struct {
	Entities []compat.Entity `json:"entities" arg:"required"`
}

func createEntities(c *memory.Change, in entityList) (entityList, error) {
	created, err := compat.CreateEntities(c, in.Entities)
	return entityList{created}, err
}

type relationList struct {
	Relations []compat.Relation `json:"relations" arg:"required"`
}

func createRelations(c *memory.Change, in relationList) (relationList, error) {
	created, err := compat.CreateRelations(c, in.Relations)
	return relationList{created}, err
}

type addObservationsInput struct {
	Observations []struct {
		EntityName string   `json:"entityName" arg:"required"`
		Contents   []string `json:"contents" arg:"required" doc:"One statement each"`
	} `json:"observations" arg:"required"`
}

type addedObservations struct {
	EntityName        string   `json:"entityName" arg:"required"`
	AddedObservations []string `json:"addedObservations" arg:"required"`
}

type addObservationsOutput struct {
	Results []addedObservations `json:"results" arg:"required"`
}

func addObservations(c *memory.Change, in addObservationsInput) (addObservationsOutput, error) {
	out := addObservationsOutput{Results: []addedObservations{}}
	for _, o := range in.Observations {
		added, err := compat.AddObservations(c, o.EntityName, o.Contents)
		if err != nil {
			return out, err
		}
		out.Results = append(out.Results, addedObservations{o.EntityName, added})
	}
	return out, nil
}

type compatDeletion struct {
	Success bool   `json:"success" arg:"required"`
	Message string `json:"message" arg:"required"`
}

type deleteEntitiesInput struct {
	EntityNames []string `json:"entityNames" arg:"required"`
}

func deleteEntities(c *memory.Change, in deleteEntitiesInput) (compatDeletion, error) {
	for _, name := range in.EntityNames {
		compat.DeleteEntity(c, name)
	}
	return compatDeletion{true, "Entities deleted successfully"}, nil
}

type deleteObservationsInput struct {
	Deletions []struct {
		EntityName   string   `json:"entityName" arg:"required"`
		Observations []string `json:"observations" arg:"required"`
	} `json:"deletions" arg:"required"`
}

func deleteObservations(c *memory.Change, in deleteObservationsInput) (compatDeletion, error) {
	for _, d := range in.Deletions {
		if err := compat.DeleteObservations(c, d.EntityName, d.Observations); err != nil {
			return compatDeletion{}, err
		}
	}
	return compatDeletion{true, "Observations deleted successfully"}, nil
}

func deleteRelations(c *memory.Change, in relationList) (compatDeletion, error) {
	for _, r := range in.Relations {
		compat.DeleteRelation(c, r)
	}
	return compatDeletion{true, "Relations deleted successfully"}, nil
}
