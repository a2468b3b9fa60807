package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/tools"
)

// maxLineDepth is far above what a tool accepts, and below what the SDK can parse.
const maxLineDepth = 200

// readAndRun is the life of each of two goroutines. The one that has read a
// call runs it, so that the call waits for no thread to wake; the other reads on.
func (s *stdio) readAndRun(in *bufio.Reader) {
	for {
		s.reading.Lock()
		next := s.readCall(in)
		s.reading.Unlock()
		if next == nil {
			return
		}
		s.run(next)
		s.readerAway.Store(false)
	}
}

// readCall reads until it has a call to run, or the input has ended.
func (s *stdio) readCall(in *bufio.Reader) (next *turn) {
	for next == nil && !s.ended {
		line, skimmed, err := readLine(in)
		switch {
		case skimmed != nil:
			s.refuse(skimmed, fault.New(fault.TooLarge, "the request is over the limit of 16 MiB. Send it in several calls"))
		case rawjson.Depth(line) > maxLineDepth:
			skimmed = &skimmer{}
			skimmed.add(line)
			s.refuse(skimmed, fault.New(fault.TooLarge, "the request nests too deep; the limit is %d. Flatten it", memory.MaxNesting))
		case len(line) > 0:
			s.take(line)
		}
		next = s.afterLine(err != nil)
	}
	return next
}

// readLine returns the next line or, if that is over the limit, its outline.
func readLine(in *bufio.Reader) (line []byte, skimmed *skimmer, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = in.ReadSlice('\n'); skimmed != nil {
			skimmed.add(part)
		} else if line = append(line, part...); len(line) > tools.MaxRequest+len("\r\n") {
			skimmed = &skimmer{}
			skimmed.add(line)
			line = nil
		}
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), skimmed, err
}

// take passes on the messages of a line, and answers what is none.
func (s *stdio) take(line []byte) {
	if !json.Valid(line) {
		_ = s.writeLine(errorResponse("", jsonrpc.CodeParseError, "Parse error: the line is not JSON. Send one JSON-RPC message per line"))
		return
	}
	var parts []json.RawMessage
	if line[0] != '[' || json.Unmarshal(line, &parts) != nil || len(parts) == 0 {
		if refusal := s.takeMessage(line, nil); refusal != nil {
			_ = s.writeLine(refusal)
		}
		return
	}
	in := &batch{due: 1} // held open until every part has been queued
	for _, part := range parts {
		if refusal := s.takeMessage(part, in); refusal != nil {
			s.mu.Lock()
			in.responses = append(in.responses, rawjson.Value(refusal))
			s.mu.Unlock()
		}
	}
	s.mu.Lock()
	responses := in.settle(nil)
	s.mu.Unlock()
	if responses != nil {
		_ = s.writeLine(responses)
	}
}

func (s *stdio) takeMessage(text []byte, in *batch) (refusal []byte) {
	message, err := decodeMessage(text)
	why := "Invalid request: its id is that of a request still under way"
	if response, ok := message.(*jsonrpc.Response); err != nil || (ok && response.Result == nil && response.Error == nil) {
		why = `Invalid request: a message needs "jsonrpc": "2.0", a method, and an id that is a string or a number`
	} else if s.admit(message, in) {
		return nil
	}
	return errorResponse(rawjson.Object(text).Get("id"), jsonrpc.CodeInvalidRequest, why)
}

// refuse answers a request of which only the outline was kept. A tool's caller
// gets a result, which is what a model is shown.
func (s *stdio) refuse(request *skimmer, why error) {
	outline := request.outline()
	id := outline.Get("id")
	response := errorResponse(id, jsonrpc.CodeInvalidRequest, string(fault.TooLarge)+": "+why.Error())
	if outline.Get("method").Text() == "tools/call" && parseID(id).IsValid() {
		frame := ""
		if isStateless(rawjson.Object(request.meta)) {
			frame = statelessFrame()
		}
		response = plainResult(tools.Failure(why)).response(parseID(id), frame)
	}
	_ = s.writeLine(response)
}
