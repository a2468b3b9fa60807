package tools

import (
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

const (
	// hostLimit is the size in bytes of the longest reply. Hosts cut what is longer
	// from the middle: Gemini CLI at 40,000 characters, Codex and Claude Code a little later.
	hostLimit = 36_000
	// maxReply leaves room for what is added to a finished reply: created_memory,
	// a warning of the HTTP server's, or a resource's next.
	maxReply = hostLimit - 600
	// maxLongReply is the limit for a reply that no model reads.
	maxLongReply = 60_000
)

// replyLimit returns the most bytes that the reply to this call may take.
func (e *env) replyLimit() int {
	// As a rule, only commands and the page reach operatorSet.
	if t := Find(e.call.Tool); e.call.LongReplies || (t.set == operatorSet && !t.reachesModels) {
		return maxLongReply
	}
	return maxReply
}

// envelope is what any reply may hold besides the tool's own output.
type envelope struct {
	Change        int64    `json:"change,omitempty" doc:"The journal number of the change; absent if nothing was stored"`
	CreatedMemory string   `json:"created_memory,omitempty" doc:"The name of the new memory that this write made"`
	Warnings      []string `json:"warnings,omitempty"`
	Truncated     bool     `json:"truncated,omitempty"`
	Truncation    string   `json:"truncation,omitempty" doc:"How to get what was cut"`
}

// shortener is an output that can drop the tail of its lists and keep its paging right.
type shortener interface {
	// shorten returns how to get the rest, or nothing if no more can go.
	shorten() string
}

const howToReadValues = "Long values were shortened and end in …; get_node {id, property, offset} pages through one."

// These are the sizes in bytes down to which values are shortened before a list
// is. What a page leaves out comes with the next one, so it keeps more of each value.
const (
	leastValue        = 300
	leastValueOnAPage = 1200
)

// render makes the text of a successful reply, in at most limit bytes. If it is
// too long, values are shortened first and lists after that.
func render[Out any](out *Out, wrap envelope, limit int) (string, error) {
	wrap.Warnings = firstWarnings(wrap.Warnings)
	var cuts []string
	for {
		body, err := rawjson.Marshal(out)
		if err != nil {
			return "", err
		}
		if len(body) <= limit {
			if text := assemble(body, wrap.noting(cuts...)); len(text) <= limit {
				return text, nil
			}
		}
		least := leastValue
		if rawjson.Object(body).Get("has_more") != "" {
			least = leastValueOnAPage
		}
		noted := wrap.noting(append(slices.Clip(cuts), howToReadValues)...)
		if shrunk, fits := shrinkValues(body, noted.room(limit), least); fits {
			return assemble(shrunk, noted), nil
		}
		how := ""
		if s, ok := any(out).(shortener); ok {
			how = s.shorten()
		}
		if how == "" {
			noted = wrap.noting(append(cuts, howToReadValues, "Long lists may lack their ends; ask for less at a time.")...)
			return assemble(forceWithin(body, noted.room(limit)), noted), nil
		}
		if !slices.Contains(cuts, how) {
			cuts = append(cuts, how)
		}
	}
}

// noting returns the envelope of a reply with these cuts, each a sentence on how to get the rest.
func (wrap envelope) noting(cuts ...string) envelope {
	wrap.Truncated = len(cuts) > 0
	wrap.Truncation = strings.Join(cuts, " ")
	return wrap
}

// room returns how many bytes the envelope leaves for an output.
func (wrap envelope) room(limit int) int {
	return limit - len(assemble(rawjson.Value(rawjson.Empty), wrap)) - 1
}

func firstWarnings(warnings []string) []string {
	const most, longest = 20, 600
	var kept []string
	for _, warning := range warnings[:min(len(warnings), most)] {
		kept = append(kept, shrinkString(rawjson.String(warning), longest).Text())
	}
	if len(warnings) > most {
		kept = append(kept, fmt.Sprintf("and %d more warnings", len(warnings)-most))
	}
	return kept
}

// assemble joins an output and its envelope into one object. Either may say
// success or truncated, and no key may come twice.
func assemble(body rawjson.Value, wrap envelope) string {
	if wrap.Truncated {
		body = rawjson.Value(rawjson.Object(body).Without("truncated"))
	}
	var parts []string
	if !strings.HasPrefix(string(body), `{"success":`) {
		parts = append(parts, `"success":true`)
	}
	tail, _ := rawjson.Marshal(wrap) // numbers and strings always encode
	for _, object := range []rawjson.Value{body, tail} {
		if members := object[1 : len(object)-1]; members != "" {
			parts = append(parts, string(members))
		}
	}
	return spaced("{" + strings.Join(parts, ",") + "}")
}

// withCreatedMemory adds created_memory to the finished reply of a write.
func withCreatedMemory(text, name string) string {
	member, _ := rawjson.Marshal(envelope{CreatedMemory: name}) // a string always encodes
	return strings.TrimSuffix(text, "}") + "," + spaced(string(member[1:]))
}

// Failure returns the reply for an error.
func Failure(err error) Reply {
	const longest = 4000
	failure := fault.From(err)
	failure.Message = shrinkString(rawjson.String(failure.Message), longest).Text()
	if failure.Approval != nil {
		failure.Approval.Question = shrinkString(rawjson.String(failure.Approval.Question), 4*longest).Text()
	}
	body, _ := rawjson.Marshal(failure) // only strings and valid JSON
	return Reply{Text: spaced(`{"success":false,"error":` + string(body) + `}`), Failed: true}
}

// spaced puts a space after each colon, which clients of mcp-memory-graphdb look for.
func spaced(compact string) string {
	var out strings.Builder
	out.Grow(len(compact) + len(compact)/8)
	start := 0
	for i := 0; i < len(compact); i++ {
		switch compact[i] {
		case '"':
			i = rawjson.StringEnd(compact, i) - 1
		case ':':
			out.WriteString(compact[start : i+1])
			out.WriteByte(' ')
			start = i + 1
		}
	}
	out.WriteString(compact[start:])
	return out.String()
}

// shorter returns how many of n items to keep when a reply is too long.
func shorter(n int) int { return n * 3 / 4 }

// shortenPage is shorten for an output that is one page of a list.
func shortenPage[T any](items *[]T, count *int, hasMore *bool) string {
	if len(*items) < 2 {
		return ""
	}
	*items = (*items)[:shorter(len(*items))]
	*count, *hasMore = len(*items), true
	return "Fewer items than asked for fit; call again with offset raised by count."
}
