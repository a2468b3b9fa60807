package toolkit

import (
	"context"
	"net/url"
	"strings"

	"loregraph/internal/args"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/owner"
)

// PageOpener shows the page in the person's browser. place is the part of its address after the "#".
type PageOpener func(ctx context.Context, place string) error

type openPageRequest struct {
	ID   string `json:"id"`
	View string `json:"view" arg:"enum=facts|notes|chats|activity|review|graph"`
}

// openPageReply must never hold the link or the port. The page can approve and erase, which a model may not.
type openPageReply struct {
	Message string `json:"message"`
}

// NewPageTool returns the tool that calls a session's PageOpener.
func NewPageTool(name string, spec Spec) *Tool {
	t := &Tool{Traits: engine.Traits{Name: name}, Spec: spec, NeedsBrowser: true, input: args.InputSchema[openPageRequest], output: args.OutputSchema[openPageReply]}
	t.run = func(ctx context.Context, hub *owner.Hub, call Call) (Reply, error) {
		req, err := args.Decode[openPageRequest](call.own)
		if err != nil {
			return Reply{}, err
		}
		place, err := placeOf(ctx, hub, call, req)
		if err != nil {
			return Reply{}, err
		}
		if err := call.openPage(ctx, place); err != nil {
			return Reply{}, err
		}
		reply := openPageReply{"The user's browser was asked to show the page. Tell them to look there; there is no link to give."}
		text, err := Render(engine.Result[openPageReply]{Reply: reply}, Limit(t.Traits, call.Caller))
		return Reply{Text: text}, err
	}
	return t
}

// placeOf fails for a memory or a node that is not there, so that no tab opens on an error.
func placeOf(ctx context.Context, hub *owner.Hub, call Call, req openPageRequest) (string, error) {
	loc, err := hub.Find(call.memory)
	if err != nil {
		return "", err
	}
	place := req.View
	if req.ID != "" {
		found, err := owner.Run(ctx, hub, call.memory, engine.Cards, call.Caller, engine.CardsRequest{IDs: []string{req.ID}})
		if err != nil {
			return "", err
		}
		if len(found.Reply.Cards) == 0 {
			return "", fault.New(fault.NotFound, "there is no node %s, and no page was opened. Use search to find its id", fault.Quote(req.ID))
		}
		if place != "graph" { // the only view that takes a node
			place = "item"
		}
		place += "/" + escape(found.Reply.Cards[0].ID)
	}
	if place == "" {
		place = "home"
	}
	if loc != hub.Location() {
		place += "?memory=" + escape(loc.Name)
	}
	return place, nil
}

// escape leaves no character that means anything to a shell or to the page's addresses.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
