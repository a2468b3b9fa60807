package engine

import (
	"fmt"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/purge"
	"loregraph/internal/wording"
)

// PurgePreview tells a person all that a purge would take.
var PurgePreview = operation(Traits{Name: "purge_preview", Writes: true, Operator: true, NeedsFiles: true}, (*call).purgePreview)

// PurgePreviewRequest is a PurgeRequest that asks for the first Limit items of each group.
type PurgePreviewRequest struct {
	ID    string `json:"id" arg:"literal"`
	Edge  bool   `json:"edge"`
	Text  string `json:"text"`
	Limit int    `json:"limit" arg:"min=1,default=50"`
}

// PurgePreviewReply names the items, live or deleted. Those that lose a text are named without it.
type PurgePreviewReply struct {
	PreviewReply
	Found    bool `json:"found" doc:"The memory itself holds it; a backup may in any case"`
	Changes  int  `json:"changes" doc:"The changes in the history that hold it"`
	InSchema bool `json:"in_schema"`
	Backups  int  `json:"backups" doc:"The automatic backups that will be searched"`
	Chats    bool `json:"chats" doc:"It is in a chat, and so in a client's transcript"`
	Repeats  int  `json:"repeats" doc:"Other messages of that chat which say just the same, and stay"`
	InServer bool `json:"in_server" doc:"A database server keeps the memory, and has logs and backups of its own"`
}

func (c *call) purgePreview(req PurgePreviewRequest) (PurgePreviewReply, error) {
	target := PurgeRequest{ID: req.ID, Edge: req.Edge, Text: req.Text}
	planner, err := target.planner()
	if err != nil {
		return PurgePreviewReply{}, err
	}
	survey := &surveyingPlanner{Planner: planner}
	if err := c.memory.PreviewPurge(c.ctx, survey); err != nil {
		return PurgePreviewReply{}, err
	}
	summary, reach := planner.Summary(), survey.reach
	all := effectsOfPurge(reach, req.Text != "")
	for _, id := range summary.Facts {
		all = append(all, effect{fate: fateSpared, node: reach.Node(id)})
	}
	if req.ID != "" {
		deletion, err := c.effectsOfDeletion(target, summary)
		if err != nil {
			return PurgePreviewReply{}, err
		}
		all = append(all, deletion...)
	}
	return PurgePreviewReply{
		PreviewReply: PreviewReply{Groups: groupEffects(all, req.Limit, reach.Node), Terms: termsOfPurge(reach)},
		Found:        summary.Found, Changes: reach.Changes, InSchema: reach.InSchema, Backups: len(backup.List(c.memory.Location())),
		Chats: summary.WholeChat || summary.Messages > 0, Repeats: summary.Repeats, InServer: c.memory.Shared(),
	}, nil
}

func effectsOfPurge(reach *purge.Reach, byText bool) (all []effect) {
	for _, p := range reach.Nodes {
		e := effect{fate: fateErased, node: p.Before}
		switch {
		case byText:
			e = effect{fate: fateRedacted, node: p.After}
		case p.After != nil && p.Before.Type == graph.Chat:
			e = effect{fate: fateChanged, node: p.Before, detail: "loses its title, which may come from the message"}
		case p.After != nil:
			e = effect{fate: fateChanged, node: p.Before, detail: "loses what a merge copied into it"}
			e.values = differences(propertyValues(p.Before.Properties), propertyValues(p.After.Properties))
		}
		details := []string{e.detail}
		if whole := reach.WholeOf(p.Before); whole != nil {
			details = append(details, "in "+wording.Quote(refOf(whole).Name))
		}
		if !reach.IsLive(p.Before) {
			details = append(details, "only in the history")
		}
		e.detail = strings.Join(lists.Filter(details, func(d string) bool { return d != "" }), ", ")
		all = append(all, e)
	}
	for _, p := range reach.Edges {
		switch {
		case byText && p.Before.Type == p.After.Type && p.Before.Properties == p.After.Properties: // only an id holds it
		case byText:
			all = append(all, effect{fate: fateRedacted, edge: p.After})
		case ties[p.Before.Type] == "" || len(reach.Nodes) == 0:
			all = append(all, effect{fate: fateErased, edge: p.Before})
		}
	}
	return all
}

// effectsOfDeletion returns what deleteBeforePurge does to others, such as a fact that holds again.
func (c *call) effectsOfDeletion(req PurgeRequest, summary purge.Summary) ([]effect, error) {
	isEdge := len(summary.Nodes)+summary.Messages == 0
	return write(c, func(change *memory.Change) ([]effect, error) {
		change.Discard()
		began := change.Now()
		deleteTarget(change, req, isEdge)
		// The purge's own lists have the rest.
		bearsOnOthers := func(e effect) bool { return e.fate != fateDeleted && e.fate != fateUnlinked }
		return lists.Filter(effectsOf(change, began).all, bearsOnOthers), nil
	})
}

// surveyingPlanner finds out what its first plan reaches. If it has terms, it refuses a plan with others.
type surveyingPlanner struct {
	purge.Planner
	terms string
	reach *purge.Reach
}

func (p *surveyingPlanner) Plan(records datastore.Holdings) (datastore.Eraser, error) {
	eraser, err := p.Planner.Plan(records)
	if err != nil || p.reach != nil {
		return eraser, err
	}
	p.reach, err = purge.Survey(records, eraser)
	if err == nil && p.terms != "" && p.terms != termsOfPurge(p.reach) {
		return nil, errOtherTerms
	}
	return eraser, err
}

// termsOfPurge goes by ids alone. A digest of the text would let a short secret be guessed.
func termsOfPurge(reach *purge.Reach) string {
	return digestOf(slices.Concat(
		lists.Map(reach.Nodes, func(p graph.Pair[graph.Node]) string { return fmt.Sprintln("node", p.Latest().ID, p.After == nil) }),
		lists.Map(reach.Edges, func(p graph.Pair[graph.Edge]) string { return fmt.Sprintln("edge", p.Latest().ID, p.After == nil) }),
	))
}
