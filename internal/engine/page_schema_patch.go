package engine

import (
	"slices"

	"loregraph/internal/display"
	"loregraph/internal/effects"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/schema"
)

// The two steps in which a person changes the schema.
var (
	PreviewPatch = writing(Traits{Name: "preview_patch"}, (*call).previewPatch)
	ApplyPatch   = writing(Traits{Name: "apply_patch"}, (*call).applyPatch)
)

// PreviewPatchRequest is a patch with its migrations.
type PreviewPatchRequest struct {
	YAML string `json:"yaml" arg:"required"`
}

// PatchItem is a thing, or a link with its two ends.
type PatchItem struct {
	display.Ref
	Link   string       `json:"link,omitempty" doc:"The type of the link that starts at the thing"`
	Target *display.Ref `json:"target,omitempty"`
}

// PatchItems counts the items that a patch does something to, and names the first of them.
type PatchItems struct {
	Rule  string      `json:"rule,omitempty" doc:"The rule that they would break"`
	Count int         `json:"count"`
	First []PatchItem `json:"first"`
}

// PreviewPatchReply says all that the patch would do.
type PreviewPatchReply struct {
	schema.Effects
	Misfits []PatchItems `json:"misfits"`
	Ended   PatchItems   `json:"ended" doc:"Links that would end, since only one of their type may hold at a time"`
	Remarks []string     `json:"remarks,omitempty" doc:"On how the patch is written"`
	Alters  bool         `json:"alters" doc:"Whether it changes anything"`
	Refused bool         `json:"refused" doc:"The schema would be strict, and there are misfits"`
	Digest  string       `json:"digest"`
}

// ApplyPatchRequest is a patch with the digest of its preview.
type ApplyPatchRequest struct {
	YAML   string `json:"yaml" arg:"required"`
	Digest string `json:"digest" arg:"required"`
}

func (c *call) previewPatch(change *memory.Change, req PreviewPatchRequest) (PreviewPatchReply, error) {
	change.Discard()
	preview, err := change.Schema().Preview(req.YAML, change)
	if err != nil {
		return PreviewPatchReply{}, err
	}
	ended, digest := carryOutPatch(change, preview.Plan)
	return PreviewPatchReply{
		Effects: preview.Effects,
		Misfits: each(preview.Misfits, func(m schema.Misfit) PatchItems { return patchItems(change, m) }),
		Ended:   patchItems(change, schema.Misfit{Kind: schema.Edge, IDs: ended}),
		Remarks: preview.Plan.Warnings,
		Alters:  preview.Plan.Changed,
		Refused: preview.Plan.Next.Strict && len(preview.Misfits) > 0,
		Digest:  digest,
	}, nil
}

func (c *call) applyPatch(change *memory.Change, req ApplyPatchRequest) (None, error) {
	plan, err := change.Schema().Patch(req.YAML, change)
	if err != nil {
		return None{}, err
	}
	if _, digest := carryOutPatch(change, plan); digest != req.Digest {
		return None{}, errOtherTerms
	}
	return None{}, nil
}

// carryOutPatch returns the edges that the plan ends, and a digest of them and of the schema before and after.
func carryOutPatch(change *memory.Change, plan *schema.Plan) (ended []string, digest string) {
	before := change.Schema().YAML()
	change.Migrate(plan)
	change.ResolveRivals()
	for _, pair := range change.Delta().Edges {
		if pair.Before != nil && pair.After != nil && pair.After.ValidTo != pair.Before.ValidTo && pair.After.ValidTo != 0 {
			ended = append(ended, pair.After.ID)
		}
	}
	slices.Sort(ended)
	return ended, effects.Digest(append([]string{"before " + before, "after " + plan.Next.YAML()}, ended...))
}

func patchItems(change *memory.Change, rows schema.Misfit) PatchItems {
	const mostNamed = 50
	ref := func(id string) display.Ref {
		if n := change.Node(id); n != nil {
			return display.RefOf(n)
		}
		return display.RefOf(&graph.Node{ID: id}) // the end of a dangling edge
	}
	return PatchItems{Rule: rows.Rule, Count: len(rows.IDs), First: each(lists.First(rows.IDs, mostNamed), func(id string) PatchItem {
		if e := change.Edge(id); e != nil && rows.Kind == schema.Edge {
			return PatchItem{Ref: ref(e.SourceID), Link: e.Type, Target: new(ref(e.TargetID))}
		}
		return PatchItem{Ref: ref(id)}
	})}
}
