package args

import (
	"bytes"
	"strconv"
	"strings"

	"loregraph/internal/rawjson"
)

// pythonToJSON respells a list or a dict, as Python prints it, as JSON. It
// changes only strings, constants and trailing commas, so the caller must still
// parse the result. It fails on a string that it can't read.
func pythonToJSON(text string) (converted []byte, ok bool) {
	for text != "" {
		switch next := text[0]; next {
		case '\'', '"':
			var content string
			content, text, ok = readPythonString(text)
			if !ok {
				return nil, false
			}
			converted = rawjson.AppendString(converted, content)
		case ']', '}':
			converted = bytes.TrimSuffix(bytes.TrimRight(converted, " \t\r\n"), []byte(","))
			converted = append(converted, next)
			text = text[1:]
		default:
			python, json := pythonConstant(text)
			converted = append(converted, json...)
			text = text[len(python):]
		}
	}
	return converted, true
}

// pythonConstant returns the constant with which text begins, in both
// spellings. If there is none, both are the first byte.
func pythonConstant(text string) (python, json string) {
	for _, spellings := range [][2]string{{"True", "true"}, {"False", "false"}, {"None", "null"}} {
		if strings.HasPrefix(text, spellings[0]) {
			return spellings[0], spellings[1]
		}
	}
	return text[:1], text[:1]
}

// readPythonString reads the quoted string with which text begins.
func readPythonString(text string) (content, rest string, ok bool) {
	quote := text[0]
	var out strings.Builder
	for rest = text[1:]; rest != ""; {
		if rest[0] == quote {
			return out.String(), rest[1:], true
		}
		// Go's escapes are Python's, and \xe9 is a character in both.
		character, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			return "", "", false
		}
		out.WriteRune(character)
		rest = tail
	}
	return "", "", false
}
