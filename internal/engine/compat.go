package engine

import (
	"loregraph/internal/compat"
	"loregraph/internal/memory"
)

// The operations of @modelcontextprotocol/server-memory, with its requests and replies.
var (
	CreateEntities     = writing(Traits{Name: "create_entities"}, (*call).createEntities)
	CreateRelations    = writing(Traits{Name: "create_relations"}, (*call).createRelations)
	AddObservations    = writing(Traits{Name: "add_observations"}, (*call).addObservations)
	DeleteEntities     = writing(Traits{Name: "delete_entities", StoresNoText: true}, (*call).deleteEntities)
	DeleteObservations = writing(Traits{Name: "delete_observations", StoresNoText: true}, (*call).deleteObservations)
	DeleteRelations    = writing(Traits{Name: "delete_relations", StoresNoText: true}, (*call).deleteRelations)

	ReadGraph   = compatRead("read_graph", func(v compat.View, _ None) compat.Graph { return compat.Read(v) })
	SearchNodes = compatRead("search_nodes", func(v compat.View, req SearchNodesRequest) compat.Graph { return compat.Search(v, req.Query) })
	OpenNodes   = compatRead("open_nodes", func(v compat.View, req OpenNodesRequest) compat.Graph { return compat.Open(v, req.Names) })
)

func compatRead[Request any](name string, look func(compat.View, Request) compat.Graph) *Operation[Request, compat.Graph] {
	return operation(Traits{Name: name}, func(c *call, req Request) (found compat.Graph, err error) {
		err = c.read(When{}, func(v view) error {
			v = v.withoutChats()
			found = look(compat.View{View: v.View, State: v.state}, req)
			return nil
		})
		return found, err
	})
}

// SearchNodesRequest is a text to look for.
type SearchNodesRequest struct {
	Query string `json:"query" arg:"required" doc:"Looked for in names, types and observations, in any letter case"`
}

// OpenNodesRequest lists exact names.
type OpenNodesRequest struct {
	Names []string `json:"names" arg:"required"`
}

// Entities are those to create, or those that were created.
type Entities struct {
	Entities []compat.Entity `json:"entities" arg:"required"`
}

func (c *call) createEntities(change *memory.Change, req Entities) (Entities, error) {
	created, err := compat.CreateEntities(change, req.Entities)
	return Entities{created}, err
}

// Relations are those to create or delete, or those that were created.
type Relations struct {
	Relations []compat.Relation `json:"relations" arg:"required"`
}

func (c *call) createRelations(change *memory.Change, req Relations) (Relations, error) {
	created, err := compat.CreateRelations(change, req.Relations)
	return Relations{created}, err
}

// AddObservationsRequest adds statements to entities that exist.
type AddObservationsRequest struct {
	Observations []struct {
		EntityName string   `json:"entityName" arg:"required"`
		Contents   []string `json:"contents" arg:"required" doc:"One statement each"`
	} `json:"observations" arg:"required"`
}

// AddedObservations are those that an entity did not have yet.
type AddedObservations struct {
	EntityName        string   `json:"entityName" arg:"required"`
	AddedObservations []string `json:"addedObservations" arg:"required"`
}

// AddObservationsReply has a result for each entity of the request.
type AddObservationsReply struct {
	Results []AddedObservations `json:"results" arg:"required"`
}

func (c *call) addObservations(change *memory.Change, req AddObservationsRequest) (AddObservationsReply, error) {
	reply := AddObservationsReply{Results: []AddedObservations{}}
	for _, o := range req.Observations {
		added, err := compat.AddObservations(change, o.EntityName, o.Contents)
		if err != nil {
			return reply, err
		}
		reply.Results = append(reply.Results, AddedObservations{o.EntityName, added})
	}
	return reply, nil
}

// Deleted is the reply to each deletion, whether or not anything matched.
type Deleted struct {
	Success bool   `json:"success" arg:"required"`
	Message string `json:"message" arg:"required"`
}

// DeleteEntitiesRequest lists exact names.
type DeleteEntitiesRequest struct {
	EntityNames []string `json:"entityNames" arg:"required"`
}

func (c *call) deleteEntities(change *memory.Change, req DeleteEntitiesRequest) (Deleted, error) {
	for _, name := range req.EntityNames {
		compat.DeleteEntity(change, name)
	}
	return Deleted{true, "Entities deleted successfully"}, nil
}

// DeleteObservationsRequest lists exact texts, by entity.
type DeleteObservationsRequest struct {
	Deletions []struct {
		EntityName   string   `json:"entityName" arg:"required"`
		Observations []string `json:"observations" arg:"required"`
	} `json:"deletions" arg:"required"`
}

func (c *call) deleteObservations(change *memory.Change, req DeleteObservationsRequest) (Deleted, error) {
	for _, d := range req.Deletions {
		if err := compat.DeleteObservations(change, d.EntityName, d.Observations); err != nil {
			return Deleted{}, err
		}
	}
	return Deleted{true, "Observations deleted successfully"}, nil
}

func (c *call) deleteRelations(change *memory.Change, req Relations) (Deleted, error) {
	for _, r := range req.Relations {
		compat.DeleteRelation(change, r)
	}
	return Deleted{true, "Relations deleted successfully"}, nil
}
