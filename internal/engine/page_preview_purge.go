package engine

import (
	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/display"
	"loregraph/internal/effects"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/purge"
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
	// Revived are the facts that it had replaced, and that agents would then believe again.
	Revived []display.Ref `json:"revived"`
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
	all := effects.OfPurge(reach, req.Text != "", summary.Facts)
	var deletion deletionEffects
	if req.ID != "" {
		deletion, err = c.effectsOfDeletion(target, summary)
		if err != nil {
			return PurgePreviewReply{}, err
		}
		all = append(all, deletion.all...)
	}
	return PurgePreviewReply{
		PreviewReply: PreviewReply{Groups: all.Groups(req.Limit, reach.Node), Terms: effects.PurgeDigest(reach)},
		Found:        summary.Found, Changes: reach.Changes, InSchema: reach.InSchema, Backups: len(backup.List(c.memory.Location())),
		Chats: summary.WholeChat || summary.Messages > 0, Repeats: summary.Repeats, InServer: c.memory.Shared(), Revived: orEmpty(deletion.revived),
	}, nil
}

type deletionEffects struct {
	all     effects.List
	revived []display.Ref
}

// effectsOfDeletion returns what deleteBeforePurge does to others, such as a fact that holds again.
func (c *call) effectsOfDeletion(req PurgeRequest, summary purge.Summary) (deletionEffects, error) {
	isEdge := len(summary.Nodes)+summary.Messages == 0
	return write(c, func(change *memory.Change) (deletionEffects, error) {
		change.Discard()
		began := change.Now()
		deleteTarget(change, req, isEdge)
		found := deletionEffects{all: effects.Of(change, began).OnOthers()}
		for _, p := range change.Delta().Nodes {
			if p.Before != nil && p.After != nil && p.After.Type == graph.Fact && !p.Before.ShowsAt(began) && p.After.ShowsAt(began) {
				found.revived = append(found.revived, display.RefOf(p.After))
			}
		}
		return found, nil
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
	if err == nil && p.terms != "" && p.terms != effects.PurgeDigest(p.reach) {
		return nil, errOtherTerms
	}
	return eraser, err
}
