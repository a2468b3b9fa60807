package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

const tries = 3

// Sizes in tokens.
const (
	// replyRoom is the part of the context that a prompt leaves free, so that a
	// model can reason before it answers.
	replyRoom = 1900
	// repairRoom is how much of that a request for a better reply may take.
	repairRoom = 300
	// framing is what a chat template adds to the messages.
	framing = 50
	// longestReply bounds a reply with its reasoning.
	longestReply = 32_000
)

// Task asks for one JSON object.
type Task struct {
	Name string
	// Instructions must describe the reply too, since not every server takes a Schema.
	Instructions, Input string
	Schema              rawjson.Object
	// Tokens is what the reply may need, without reasoning.
	Tokens int
}

// BadReplyError says that the server works, but no reply of the model would do.
type BadReplyError struct {
	Last  error
	Tries int
}

func (e *BadReplyError) Error() string {
	return fmt.Sprintf("the model gave no usable reply in %d tries; the last: %v", e.Tries, e.Last)
}

// Do asks until accept takes the reply, each time telling the model what was
// wrong. build makes a task whose Instructions and Input take at most room
// tokens, if it can. It is called again with less room if the server finds the
// request too large.
func (c *Client) Do(ctx context.Context, build func(room int) Task, accept func(rawjson.Object) error) error {
	first := c.context
	var refusal error // the server's
	for c.context >= smallestContext {
		task := build(c.context - c.reserve() - framing)
		if err := c.checkFit(task); err != nil {
			refusal = cmp.Or(refusal, err)
			break
		}
		refusal = c.converse(ctx, task, accept)
		if !fault.Is(refusal, fault.TooLarge) {
			return refusal
		}
		c.context = c.context * 2 / 3
		c.reasoning = 0
	}
	c.context = first // the next task may be a shorter one
	return refusal
}

// reserve returns how much of the context is kept for the reply.
func (c *Client) reserve() int { return min(replyRoom, c.context/2) }

// checkFit refuses a prompt that leaves no room for even a short reply. Ollama
// would take it, and cut its start off.
func (c *Client) checkFit(task Task) error {
	needed := framing + Tokens(task.Instructions) + Tokens(task.Input) + min(task.Tokens, c.context/8)
	if needed <= c.context {
		return nil
	}
	return fault.New(fault.TooLarge, "the request needs about %d tokens, and the model's context is taken to hold %d. Shorten the text, or %s", needed, c.context, HowToEnlarge)
}

func (c *Client) converse(ctx context.Context, task Task, accept func(rawjson.Object) error) error {
	opening := []message{{"system", task.Instructions}, {"user", task.Input}}
	messages, least := opening, 0
	for try := 1; ; {
		limit := c.replyLimit(task, messages, least)
		reply, err := c.chat(ctx, task, messages, limit)
		if err != nil {
			return err
		}
		object, err := objectIn(reply.text)
		switch {
		case err == nil:
			err = accept(object)
		case reply.cutOff && reply.reasoned && limit < longestReply:
			// The model did nothing wrong, so this is no try. Later tasks get the room at once.
			c.reasoning = min(4*limit, longestReply)
			continue
		case reply.cutOff && limit >= longestReply:
			c.reasoning = 0 // more room did not help, so later tasks start small again
			return &BadReplyError{Last: fmt.Errorf("the reply had no end after %d tokens", limit), Tries: try}
		case reply.cutOff:
			err = fmt.Errorf("the reply was cut off at its limit of %d tokens", limit)
			least = min(2*limit, longestReply)
			reply.text = Clip(reply.text, 100) // its start is enough to remind the model
		}
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if try == tries {
			return &BadReplyError{Last: err, Tries: try}
		}
		try++
		messages = c.withRepair(opening, reply.text, err)
	}
}

// replyLimit keeps a reply within the context, until a model has shown that it
// needs more. It also soon stops a model that repeats itself.
func (c *Client) replyLimit(task Task, messages []message, least int) int {
	return max(min(c.context-size(messages), task.Tokens+replyRoom), least, c.reasoning)
}

func size(messages []message) int {
	tokens := framing
	for _, m := range messages {
		tokens += Tokens(m.Content)
	}
	return tokens
}

// withRepair adds the model's reply and its flaw to the opening messages, clipped
// to fit the context. Ollama cuts a longer prompt at its start, which holds the task.
func (c *Client) withRepair(opening []message, reply string, flaw error) []message {
	const complaint = "That will not do: %s\nReply again with the whole JSON object, corrected, and nothing else."
	free := c.context - size(opening)
	room := max(free-c.reserve(), 0) + min(repairRoom, free/2) - Tokens(complaint)
	said := Clip(flaw.Error(), room*2/3)
	return append(opening[:2:2], message{"assistant", Clip(reply, room-Tokens(said))}, message{"user", fmt.Sprintf(complaint, said)})
}

var (
	reasoningStart = regexp.MustCompile(`(?i)^\s*(<think(ing)?>|\[think\])`)
	reasoningEnd   = regexp.MustCompile(`(?i)</think(ing)?>|\[/think\]`)
)

// withoutReasoning returns the part of a reply that follows its reasoning. Some
// chat templates write the opening tag themselves, so the reply has only the closing one.
func withoutReasoning(text string) (answer string, reasoned bool) {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return text, false
	}
	if end := reasoningEnd.FindStringIndex(text); end != nil {
		return text[end[1]:], true
	}
	if reasoningStart.MatchString(text) {
		return "", true
	}
	return text, false
}

// objectIn finds the object in a reply, past any prose or code fence.
func objectIn(text string) (object rawjson.Object, err error) {
	start := strings.IndexByte(text, '{')
	if start < 0 {
		return "", errors.New("the reply holds no JSON object")
	}
	if err := json.NewDecoder(strings.NewReader(text[start:])).Decode(&object); err != nil {
		return "", fmt.Errorf("the reply is not valid JSON: %w", err)
	}
	return object, nil
}
