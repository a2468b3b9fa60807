package tools

import (
	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

func init() {
	register(writer(Tool{
		Name: "add_node", Title: "Add a node", set: coreSet,
		Description: `Store a thing (person, project, ...) with a type from get_schema. Search first: if it exists, use update_node. ` +
			`Example: {"id":"ana","type":"person","properties":{"name":"Ana"}}`,
	}, addNode))
	register(writer(Tool{
		Name: "update_node", Title: "Update a node", set: coreSet, Destructive: true, Idempotent: true,
		Description: `Edit a node: properties are merged, labels replaced. To keep the old value on record, use remember. Example: {"id":"ana","properties":{"role":"lead"},"remove":["note"]}`,
	}, updateNode))
	register(writer(Tool{
		Name: "delete_node", Title: "Delete a node", set: coreSet, Destructive: true, Idempotent: true,
		Description: `Delete a wrong node with all its edges. If it merely stopped being true, set valid_to with update_node. Example: {"id":"ana"}`,
	}, deleteNode))
}

// span is the arguments that date a new item.
type span struct {
	ValidFrom moment.Time `json:"valid_from" doc:"True since this date"`
	ValidTo   moment.Time `json:"valid_to" doc:"No longer true from this date"`
}

// patch is the arguments that update_node and update_edge share.
type patch struct {
	Properties rawjson.Object `json:"properties"`
	Remove     []string       `json:"remove" doc:"Property keys to drop" arg:"literal"`
	ValidFrom  *moment.Time   `json:"valid_from" doc:"A date; \"\" clears it"`
	ValidTo    *moment.Time   `json:"valid_to" doc:"A date; \"\" clears it"`
}

// chosenID returns the id that a caller chose, or nothing if it left that to the memory.
func chosenID(id *string) (string, error) {
	if id == nil {
		return "", nil
	}
	if *id == "" {
		return "", fault.Invalid("id is empty. Give a short name such as \"ana\", or leave id out to have one made")
	}
	return *id, nil
}

type addNodeInput struct {
	ID         *string        `json:"id" doc:"Short and stable; made up if absent"`
	Type       string         `json:"type" arg:"required"`
	Labels     labels         `json:"labels" doc:"Comma-separated; \"pinned\" shows it in every chat"`
	Properties rawjson.Object `json:"properties"`
	span
}

type nodeOutput struct {
	Node               node      `json:"node"`
	Existing           bool      `json:"existing,omitempty" doc:"It was there already, and nothing was stored"`
	PossibleDuplicates []mention `json:"possible_duplicates,omitempty"`
	Next               string    `json:"next,omitempty"`
}

func (o nodeOutput) result() stepResult { return stepResult{ID: o.Node.ID, Existing: o.Existing} }

func addNode(e *env, c *memory.Change, in addNodeInput) (out nodeOutput, err error) {
	draft := graph.Node{Type: in.Type, Labels: string(in.Labels), Properties: in.Properties, Validity: graph.Validity(in.span)}
	if draft.ID, err = chosenID(in.ID); err != nil {
		return out, err
	}
	n, existing, err := edit.AddNode(c, draft)
	if err != nil {
		return out, err
	}
	out = nodeOutput{Node: showNode(n), Existing: existing}
	if !existing {
		if out.PossibleDuplicates = e.similar(c, n, nil); len(out.PossibleDuplicates) > 0 {
			out.Next = "If one of possible_duplicates is the same thing, call merge_nodes with it as keep and this node in merge."
		}
	}
	return out, nil
}

// similar lists what a new node may duplicate.
func (e *env) similar(c *memory.Change, n *graph.Node, subjects []string) []mention {
	if e.inBatch || (n.Type != graph.Fact && n.Name() == "") {
		return nil
	}
	return each(edit.Similar(c, searchIndex.Of(c.Base()), n, subjects), mentionOf)
}

type updateNodeInput struct {
	ID     string  `json:"id" arg:"required"`
	Type   string  `json:"type"`
	Labels *labels `json:"labels" doc:"Comma-separated"`
	patch
	precondition
}

func updateNode(e *env, c *memory.Change, in updateNodeInput) (nodeOutput, error) {
	parts := in.overwrites()
	parts.itemType = in.Type != ""
	parts.labels = in.Labels != nil
	if err := in.checkNode(e, c, in.ID, parts); err != nil {
		return nodeOutput{}, err
	}
	n, err := edit.UpdateNode(c, in.ID, edit.NodePatch{Patch: edit.Patch(in.patch), Type: in.Type, Labels: (*string)(in.Labels)})
	if err != nil {
		return nodeOutput{}, err
	}
	return nodeOutput{Node: showNode(n)}, nil
}

type idInput struct {
	ID string `json:"id" arg:"required"`
}

type deleteNodeOutput struct {
	ID           string `json:"id"`
	DeletedEdges int    `json:"deleted_edges"`
}

func (o deleteNodeOutput) result() stepResult { return stepResult{ID: o.ID} }

func deleteNode(_ *env, c *memory.Change, in idInput) (deleteNodeOutput, error) {
	edges, err := edit.DeleteNode(c, in.ID)
	return deleteNodeOutput{ID: in.ID, DeletedEdges: edges}, err
}
