package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/internal/args"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/textfile"
)

const (
	maxLine = args.MaxBytes + len("\r\n")
	// maxLineDepth is far above what a tool accepts, and below what the SDK can parse.
	maxLineDepth = 200
)

// stdio reads and writes one JSON-RPC message, or one batch, per line. It takes
// the place of the SDK's transport, which hangs up on a bad or oversize line.
type stdio struct {
	conn *connection
	in   *bufio.Reader

	mu  sync.Mutex // keeps lines whole
	out io.Writer
}

// ServeStdio serves one client, until its input ends and every call has been answered.
func ServeStdio(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer) error {
	s := &stdio{in: bufio.NewReaderSize(in, 64<<10), out: out}
	s.conn = newConnection(ctx, s.writeMessage)
	return s.conn.serve(server, s.readLine)
}

func (s *stdio) readLine() error {
	var line []byte
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) && len(line) <= maxLine {
		var part []byte
		part, err = s.in.ReadSlice('\n')
		line = append(line, part...)
	}
	fits := len(line) <= maxLine
	line = bytes.TrimPrefix(line, []byte(textfile.Mark))
	if fits {
		s.receiveLine(bytes.TrimSpace(line))
		return err
	}
	request := outlineOf(line) // the rest of the line streams past, and is not kept
	for errors.Is(err, bufio.ErrBufferFull) {
		line, err = s.in.ReadSlice('\n')
		request.add(line)
	}
	s.refuse(request, fault.New(fault.TooLarge, "the request is over the limit of 16 MiB. Send it in several calls"))
	return err
}

func (s *stdio) receiveLine(line []byte) {
	var batch []json.RawMessage
	switch {
	case len(line) == 0:
	case rawjson.Depth(line) > maxLineDepth:
		s.refuse(outlineOf(line), fault.New(fault.TooLarge, "the request nests too deep; the limit is %d. Flatten it", memory.MaxNesting))
	case !gjson.ValidBytes(line):
		s.conn.respond(errorResponse(jsonrpc.ID{}, jsonrpc.CodeParseError, "Parse error: the line is not JSON. Send one JSON-RPC message per line"))
	case line[0] == '[' && json.Unmarshal(line, &batch) == nil && len(batch) > 0:
		respond := s.batchResponder(len(batch))
		for _, text := range batch {
			s.receiveMessage(text, respond)
		}
	default:
		s.receiveMessage(line, s.conn.respond)
	}
}

func (s *stdio) receiveMessage(text []byte, respond responder) {
	message, err := jsonrpc.DecodeMessage(text)
	// The SDK takes a request without a method for a response.
	response, isResponse := message.(*jsonrpc.Response)
	if err != nil || (isResponse && response.Result == nil && response.Error == nil) {
		const why = `Invalid request: a message needs "jsonrpc": "2.0", a method, and an id that is a string or a number`
		respond(errorResponse(idAt(text, "id"), jsonrpc.CodeInvalidRequest, why))
		return
	}
	s.conn.receive(message, respond)
}

// batchResponder gathers the responses to a batch of messages, and writes them as one list.
func (s *stdio) batchResponder(due int) responder {
	var mu sync.Mutex
	var responses []json.RawMessage
	return func(response *jsonrpc.Response) {
		mu.Lock()
		defer mu.Unlock()
		if response != nil {
			text, err := encodeMessage(response)
			s.conn.stopOnError(err)
			responses = append(responses, text)
		}
		due--
		if due == 0 && len(responses) > 0 {
			list, _ := rawjson.Marshal(responses) // each was encoded above
			s.conn.stopOnError(s.writeLine([]byte(list)))
		}
	}
}

// refuse answers a request that is too large for the SDK. A tool call gets a
// failed result, not a protocol error, because only a result is shown to the model.
func (s *stdio) refuse(request *outline, why error) {
	id := idAt(request.top, "id")
	if !id.IsValid() || gjson.GetBytes(request.top, "method").Str != "tools/call" {
		s.conn.respond(errorResponse(id, jsonrpc.CodeInvalidRequest, string(fault.TooLarge)+": "+why.Error()))
		return
	}
	s.conn.respond(&jsonrpc.Response{ID: id, Result: failedResult(why, isStateless(gjson.ParseBytes(request.meta)))})
}

func (s *stdio) writeMessage(message jsonrpc.Message) error {
	text, err := encodeMessage(message)
	if err != nil {
		return err
	}
	return s.writeLine(text)
}

func (s *stdio) writeLine(text []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.out.Write(append(text, '\n'))
	return err
}

// encodeMessage writes an unknown id as null, as JSON-RPC asks. The SDK would leave it out.
func encodeMessage(message jsonrpc.Message) ([]byte, error) {
	if response, ok := message.(*jsonrpc.Response); ok && !response.ID.IsValid() {
		return json.Marshal(struct {
			Version string  `json:"jsonrpc"`
			ID      *string `json:"id"`
			Error   error   `json:"error"`
		}{Version: "2.0", Error: response.Error})
	}
	return jsonrpc.EncodeMessage(message)
}
