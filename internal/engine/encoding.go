package engine

import (
	"context"
	"encoding/json"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// Requests and results travel as JSON to and from a memory's owner. That JSON
// mirrors the Go types exactly, and has none of the leniency of a tool's arguments.

// AnyOperation is an Operation of any types.
type AnyOperation interface {
	Info() Traits
	// RunEncoded is Run from the text of EncodeRequest to the text for DecodeResult.
	RunEncoded(ctx context.Context, e *Engine, who caller.Caller, request []byte) ([]byte, error)
}

// EncodeRequest leaves out the fields that are not set. So an owner of an older
// release refuses a request only if it uses something new.
func EncodeRequest[Request any](req Request) ([]byte, error) {
	return jsonv2.Marshal(req, requestOptions)
}

var requestOptions = jsonv2.JoinOptions(
	jsonv2.OmitZeroStructFields(true),
	jsontext.AllowInvalidUTF8(true),
	// A pointer to the zero Time clears a date. As null, it would arrive as no pointer at all.
	jsonv2.WithMarshalers(jsonv2.MarshalToFunc(func(out *jsontext.Encoder, t moment.Time) error {
		return out.WriteToken(jsontext.String(t.String()))
	})),
)

func decodeRequest[Request any](text []byte) (Request, error) {
	var req Request
	if err := jsonv2.Unmarshal(text, &req, jsonv2.RejectUnknownMembers(true)); err != nil {
		return req, fault.Invalid("the request is not understood (%v)", err)
	}
	return req, nil
}

// RunEncoded implements AnyOperation.
func (op *Operation[Request, Reply]) RunEncoded(ctx context.Context, e *Engine, who caller.Caller, request []byte) ([]byte, error) {
	req, err := decodeRequest[Request](request)
	if err != nil {
		return nil, err
	}
	result, err := op.Run(ctx, e, who, req)
	if err != nil {
		return nil, err
	}
	return encodeResult(result)
}

// page says where a reply's items stand in their whole list. A reply needs it
// to drop its last items, but does not show it.
type page struct {
	Start int `json:"start"`
	// Cursors holds, for each item, the cursor that leads on after it.
	Cursors []string `json:"cursors,omitempty"`
}

type paged interface{ position() *page }

type encodedResult[Reply any] struct {
	Result[Reply]
	Page *page `json:"page,omitempty"`
}

func encodeResult[Reply any](result Result[Reply]) ([]byte, error) {
	encoded := encodedResult[Reply]{Result: result}
	if reply, ok := any(&result.Reply).(paged); ok {
		encoded.Page = reply.position()
	}
	text, err := rawjson.Marshal(encoded)
	return []byte(text), err
}

// DecodeResult reads what RunEncoded returned.
func (op *Operation[Request, Reply]) DecodeResult(text []byte) (Result[Reply], error) {
	var encoded encodedResult[Reply]
	if reply, ok := any(&encoded.Reply).(paged); ok {
		encoded.Page = reply.position()
	}
	err := json.Unmarshal(text, &encoded)
	return encoded.Result, err
}
