// Package secrets finds text that has the shape of a credential, and takes it
// out before the text is stored, logged or sent to a model.
//
// A wrong guess destroys a piece of the user's text, so the rules prefer to
// miss: a commit hash, a UUID or a short word after "password" is left alone.
package secrets

import (
	"cmp"
	"log/slog"
	"slices"
	"strings"

	"loregraph/internal/rawjson"
)

// Placeholder stands where a secret was.
const Placeholder = "[secret removed]"

// span is a range of bytes in a text. The end is exclusive.
type span struct{ start, end int }

// Remove returns the text with each credential replaced by Placeholder.
func Remove(text string) string { return new(Filter).Text(text) }

// RemoveFromLog is a slog.HandlerOptions.ReplaceAttr that keeps credentials out of a log.
func RemoveFromLog(_ []string, attr slog.Attr) slog.Attr {
	text := attr.Value.String()
	if clean := Remove(text); clean != text {
		attr.Value = slog.StringValue(clean)
	}
	return attr
}

// Filter removes credentials from the input of one call, and counts them. A
// nil Filter keeps everything. It is not safe for concurrent use.
type Filter struct {
	// Spare, if set, is asked about each string of JSON that holds a
	// credential. The string stays as it is if the answer is true.
	Spare func(text string) bool

	removed      int
	fingerprints []Fingerprint
}

// Removed returns how many credentials the filter has taken out.
func (f *Filter) Removed() int {
	if f == nil {
		return 0
	}
	return f.removed
}

// Text returns the text without its credentials.
func (f *Filter) Text(text string) string { return f.clean(text, false) }

// Lines is Text for a file whose lines will be cited by number. It leaves
// empty lines in place of a private key, so that the later lines don't move.
func (f *Filter) Lines(text string) string { return f.clean(text, true) }

func (f *Filter) clean(text string, keepLines bool) string {
	if f == nil {
		return text
	}
	return f.replace(text, find(text), keepLines)
}

// JSON returns the value without the credentials in its strings and keys.
func (f *Filter) JSON(value rawjson.Value) rawjson.Value {
	if f == nil {
		return value
	}
	return rawjson.MapStrings(value, f.member)
}

// Object is JSON for an object.
func (f *Filter) Object(object rawjson.Object) rawjson.Object {
	return rawjson.Object(f.JSON(rawjson.Value(object)))
}

// member cleans one string of JSON. Its key counts as evidence: a random
// string is a credential in {"api_key": …}, and is not in {"id": …}.
func (f *Filter) member(key, text string) string {
	spans := find(text)
	if len(spans) == 0 && isNamedCredential(key, text) {
		spans = []span{{0, len(text)}}
	}
	if len(spans) == 0 || (f.Spare != nil && f.Spare(text)) {
		return text
	}
	return f.replace(text, spans, false)
}

func (f *Filter) replace(text string, spans []span, keepLines bool) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, s := range spans {
		out.WriteString(text[done:s.start])
		out.WriteString(Placeholder)
		if keepLines {
			out.WriteString(strings.Repeat("\n", strings.Count(text[s.start:s.end], "\n")))
		}
		done = s.end
	}
	out.WriteString(text[done:])
	f.removed += len(spans)
	return out.String()
}

// find returns where the credentials are, in order and with no overlap.
func find(text string) []span {
	return joined(slices.Concat(findPrivateKeys(text), findPasswords(text), findInTables(text), findTokens(text)))
}

// joined sorts spans, and makes one of those that overlap.
func joined(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var apart []span
	for _, s := range spans {
		last := len(apart) - 1
		if last >= 0 && s.start <= apart[last].end {
			apart[last].end = max(apart[last].end, s.end)
		} else {
			apart = append(apart, s)
		}
	}
	return apart
}
