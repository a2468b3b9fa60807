package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/owner"
	"loregraph/internal/toolkit"
	"loregraph/tools"
)

const approvalForm = `{"type":"object","properties":{"approve":{"type":"boolean","title":"Yes, allow it"}}}`

// askForApproval turns a call that lacks approval into a question to the client's
// user, if the client can ask one. The SDK then repeats the call with the
// answer, which comes from the client and never from the model's arguments.
func (e *endpoint) askForApproval(ctx context.Context, req *mcp.CallToolRequest, call toolkit.Call, reply toolkit.Reply) (toolkit.Reply, mcp.InputRequestMap) {
	if reply.Err == nil {
		return reply, nil
	}
	needed, can := fault.From(reply.Err).Approval, req.ClientCapabilities()
	if needed == nil || can == nil || can.Elicitation == nil || (can.Elicitation.Form == nil && can.Elicitation.URL != nil) {
		return reply, nil
	}
	// Keyed by its terms, an answer counts only for the question that was shown.
	answer, _ := req.Params.InputResponses[needed.Terms].(*mcp.ElicitResult)
	if answer == nil && len(req.Params.InputResponses) == 0 {
		return reply, mcp.InputRequestMap{needed.Terms: &mcp.ElicitParams{Message: needed.Question, RequestedSchema: json.RawMessage(approvalForm)}}
	}
	if answer == nil || answer.Action == "cancel" {
		return reply, nil
	}
	// Once, since the person is in the chat, and may change their mind with the next message.
	decision := engine.ApproveRequest{ID: needed.ID, Terms: needed.Terms, Once: true, Deny: answer.Action != "accept" || answer.Content["approve"] == false}
	if _, err := owner.Run(ctx, e.session.Hub, reply.Memory, engine.Approve, call.Caller, decision); err != nil {
		return call.Tool.Failure(err), nil
	}
	if decision.Deny {
		return call.Tool.Failure(fault.New(fault.Conflict, "the user refused approval, and nothing was changed. Do not act; ask them how to go on")), nil
	}
	return e.handle(ctx, call), nil
}

// pointToPage tells an agent that lacks approval how to bring the request before its user.
func (e *endpoint) pointToPage(t *toolkit.Tool, reply toolkit.Reply) toolkit.Reply {
	if reply.Err == nil || fault.From(reply.Err).Approval == nil || !e.offers(tools.OpenPage.Name) {
		return reply
	}
	refusal := *fault.From(reply.Err)
	refusal.Message += "\nopen_page with the view review shows them the request."
	return t.Failure(&refusal)
}
