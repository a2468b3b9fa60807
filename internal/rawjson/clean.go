package rawjson

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Clean validates data and returns its one compact spelling: no spaces, no
// needless escapes, and the last value of any repeated key. Broken UTF-8 and lone
// surrogates, which DuckDB refuses, become U+FFFD. Numbers stay as written.
func Clean(data []byte) (Value, error) {
	compact, err := jsontext.AppendFormat(nil, data, jsontext.AllowInvalidUTF8(true))
	repeatsKeys := errors.Is(err, jsontext.ErrDuplicateName)
	if repeatsKeys {
		compact, err = jsontext.AppendFormat(nil, data, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	}
	if err != nil {
		return "", errors.Unwrap(err) // the cause alone: the wrapper quotes the keys above it, however long
	}
	value := Value(compact)
	if !isPlain(string(value)) {
		value = Value(storedEscapes.Replace(string(value)))
	}
	if repeatsKeys {
		value = withoutRepeatedKeys(value)
	}
	return value, nil
}

// storedEscapes turns jsontext's spelling of four characters into the one that
// memories hold. Stored values are compared and hashed as text, so a string must
// always be spelled the same. Some line readers split at U+2028 and U+2029. The
// first pair steps over an escaped backslash, so that `\\b` stays as it is.
var storedEscapes = strings.NewReplacer(`\\`, `\\`, `\b`, `\u0008`, `\f`, `\u000c`, "\u2028", `\u2028`, "\u2029", `\u2029`)

// withoutRepeatedKeys gives a repeated key its first place and its last value, at every depth.
func withoutRepeatedKeys(v Value) Value {
	switch v.Kind() {
	case KindObject:
		members := set(nil, Object(v).Members())
		for i, m := range members {
			members[i].Value = withoutRepeatedKeys(m.Value)
		}
		return Value(NewObject(members...))
	case KindList:
		return v.mapItems(withoutRepeatedKeys)
	default:
		return v
	}
}

// AppendString appends text as a JSON string, spelled as Clean spells it.
func AppendString(out []byte, text string) []byte {
	start := len(out)
	out, _ = jsontext.AppendQuote(out, text) // the error only says that broken UTF-8 became U+FFFD
	if strings.Contains(text, "\b") || strings.Contains(text, "\f") || hasLineSeparator(text) {
		out = append(out[:start], storedEscapes.Replace(string(out[start:]))...)
	}
	return out
}

// IsClean is a quick test that text is valid JSON with no space or escape for
// Clean to remove. It says no when in doubt.
func IsClean(text string) bool {
	if !isPlain(text) {
		return false
	}
	inString := false
	for _, c := range []byte(text) {
		if c == '"' { // plain text has no escaped quotes
			inString = !inString
		} else if c <= ' ' && !inString {
			return false
		}
	}
	return gjson.Valid(text)
}

// isPlain reports whether JSON text has no escape, and no character that Clean replaces.
func isPlain(text string) bool {
	return !strings.Contains(text, `\`) && !hasLineSeparator(text) && utf8.ValidString(text)
}

func hasLineSeparator(text string) bool {
	return strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029")
}

// Depth returns how deep lists and objects nest in data, valid or not. It lets
// a caller refuse deep input before a recursive parser sees it.
func Depth[T ~string | ~[]byte](data T) int {
	text := string(data)
	depth, deepest := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i += len(gjson.Parse(text[i:]).Raw) - 1
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		}
	}
	return deepest
}
