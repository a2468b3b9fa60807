package toolkit

import (
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
	"loregraph/internal/shrink"
)

// envelope is a successful reply: the operation's own fields, between those that any may have.
type envelope[Body any] struct {
	Success bool `json:"success"`
	Body    Body `json:",embed"`
	engine.Outcome
}

// Encode returns a value as replies are written: as encoding/json would, but with
// a space after each colon, which clients of mcp-memory-graphdb look for.
func Encode[T any](value T) (string, error) {
	text, err := json.Marshal(value, jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.SpaceAfterColon(true))
	return string(text), err
}

// Limit returns the most bytes that an operation's reply to a caller may take.
func Limit(op engine.Traits, who caller.Caller) int {
	if op.Operator || who.Browsing {
		return math.MaxInt
	}
	return engine.ReplyLimit(who)
}

const howToReadValues = "Long values were shortened and end in …; get_node {id, property, offset} pages through one."

// Render returns the text of a result, in at most limit bytes. If it is too
// long, values are shortened first and lists after that.
func Render[Reply any](result engine.Result[Reply], limit int) (string, error) {
	success := true
	if r, ok := any(result.Reply).(interface{ Succeeded() bool }); ok {
		success = r.Succeeded()
	}
	var cuts []string // each is a sentence on how to get the rest
	for {
		text, err := wrap(success, result.Reply, result.Outcome, cuts)
		if err != nil || len(text) <= limit {
			return text, err
		}
		body, err := json.Marshal(result.Reply, jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false))
		if err != nil {
			return "", err
		}
		valueCuts := append(slices.Clip(cuts), howToReadValues)
		if shrunk, fits := shrink.Values(rawjson.Value(body), room(limit, result.Outcome, valueCuts)); fits {
			return wrap(success, jsontext.Value(shrunk), result.Outcome, valueCuts)
		}
		how := ""
		if list, ok := any(&result.Reply).(engine.Shortener); ok {
			how = list.Shorten()
		}
		if how == "" {
			valueCuts = append(valueCuts, "Long lists may lack their ends; ask for less at a time.")
			forced := shrink.Force(rawjson.Value(body), room(limit, result.Outcome, valueCuts))
			return wrap(success, jsontext.Value(forced), result.Outcome, valueCuts)
		}
		if !slices.Contains(cuts, how) {
			cuts = append(cuts, how)
		}
	}
}

// Shorten cuts a result as Render does, for a command that prints it in another form.
func Shorten[Reply any](result engine.Result[Reply], limit int) (engine.Result[Reply], error) {
	text, err := Render(result, limit)
	if err != nil {
		return result, err
	}
	var cut envelope[Reply]
	err = json.Unmarshal([]byte(text), &cut, jsonv1.DefaultOptionsV1())
	return engine.Result[Reply]{Reply: cut.Body, Outcome: cut.Outcome}, err
}

func wrap[Body any](success bool, body Body, outcome engine.Outcome, cuts []string) (string, error) {
	outcome.Truncated = outcome.Truncated || len(cuts) > 0
	outcome.Truncation = strings.Join(cuts, " ")
	return Encode(envelope[Body]{success, body, outcome})
}

// room returns how many bytes the envelope leaves for its body.
func room(limit int, outcome engine.Outcome, cuts []string) int {
	empty, _ := wrap(false, engine.None{}, outcome, cuts) // numbers and strings always encode
	return limit - len(empty)
}

// FailureReply is the reply for an error.
type FailureReply struct {
	Success bool        `json:"success"`
	Error   fault.Error `json:"error"`
}

// RenderError returns the text of the reply for an error.
func RenderError(err error) string {
	text, _ := Encode(FailureReply{Error: shortError(err)}) // only strings and valid JSON
	return text
}

func shortError(err error) fault.Error {
	const longest = 4000
	short := *fault.From(err)
	short.Message = shrink.Text(short.Message, longest)
	if short.Approval != nil {
		short.Approval = new(*short.Approval)
		short.Approval.Question = shrink.Text(short.Approval.Question, 4*longest)
	}
	return short
}

// RenderPlainError is RenderError with the wording for a person, which no agent is sent.
func RenderPlainError(err error) string {
	type plainError struct {
		fault.Error
		Wording *fault.Plain `json:"plain"`
	}
	type reply struct {
		Success bool       `json:"success"`
		Error   plainError `json:"error"`
	}
	short := shortError(err)
	text, _ := Encode(reply{Error: plainError{short, short.Plain}}) // only strings and valid JSON
	return text
}
