package install

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"loregraph/internal/lists"
)

// tomlFormat is TOML, with tables written as headers, dotted keys or in braces.
type tomlFormat struct{}

// statement is a table's header, or a key with its value.
type statement struct {
	path       []string // from the root
	start, end int
	value      int // where the value starts; 0 for a header
	inBraces   bool
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// statements returns the statements of a valid text, in order.
func statements(text string) (all []statement) {
	var read func(node *unstable.Node, parent []string, inBraces bool) []string
	read = func(node *unstable.Node, parent []string, inBraces bool) []string {
		s := statement{path: slices.Clone(parent), inBraces: inBraces}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			s.path = append(s.path, string(key.Data))
			s.start, s.end = int(key.Raw.Offset), int(key.Raw.Offset+key.Raw.Length)
		}
		if node.Kind == unstable.KeyValue {
			s.value = len(text) - len(strings.TrimLeft(text[s.end:], " \t="))
			s.start, s.end = int(node.Raw.Offset), int(node.Raw.Offset+node.Raw.Length)
		}
		all = append(all, s)
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for children := node.Value().Children(); children.Next(); {
				read(children.Node(), s.path, true)
			}
		}
		return s.path
	}
	var parser unstable.Parser
	var header []string
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			read(node, header, false)
		} else {
			header = read(node, nil, false)
		}
	}
	return all
}

func (tomlFormat) decode(text string, path []string) (table, error) {
	settings := table{}
	if err := toml.Unmarshal([]byte(text), &settings); err != nil {
		message := strings.TrimPrefix(err.Error(), "toml: ")
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := placed.Position()
			message = fmt.Sprintf("line %d, column %d: %s", line, column, message)
		}
		return nil, errors.New(message)
	}
	at := settings
	for depth, key := range path {
		next, ok := at[key].(table)
		if !ok && at[key] != nil {
			all := statements(text)
			first := all[slices.IndexFunc(all, func(s statement) bool { return hasPrefix(s.path, path[:depth+1]) })]
			return nil, problemAt(text, first.start, "%s must be a table", dotted(path[:depth+1]))
		}
		at = next
	}
	return settings, nil
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// dotted joins keys without quotes. That is safe only for keys that match bareKey.
func dotted(path []string) string { return strings.Join(path, ".") }

func (f tomlFormat) add(text string, path []string, fields []field) string {
	pairs := lists.Map(fields, func(f field) string { return dotted(f.path) + " = " + f.literal })
	// No header may extend a table in braces.
	if slices.ContainsFunc(statements(text), func(s statement) bool { return s.value > 0 && hasPrefix(path, s.path) }) {
		return f.set(text, path, "{ "+strings.Join(pairs, ", ")+" }")
	}
	return appendBlock(text, "["+dotted(path)+"]\n"+strings.Join(pairs, "\n"))
}

func (tomlFormat) set(text string, path []string, literal string) string {
	all := statements(text)
	// nearest is the statement whose path is the longest prefix of path, or -1 for the root.
	nearest, depth := -1, 0
	for i, s := range all {
		if hasPrefix(path, s.path) && len(s.path) > depth {
			nearest, depth = i, len(s.path)
		}
	}
	pair := dotted(path[depth:]) + " = " + literal
	if nearest >= 0 && all[nearest].value > 0 {
		s := all[nearest]
		if depth == len(path) {
			return splice(text, s.value, s.end, literal)
		}
		if nearest+1 < len(all) && all[nearest+1].inBraces && all[nearest+1].start < s.end {
			return splice(text, all[nearest+1].start, all[nearest+1].start, pair+", ")
		}
		return splice(text, s.value+1, s.value+1, pair)
	}
	end := 0
	for i := max(nearest, 0); i < len(all) && (i == nearest || all[i].value > 0); i++ {
		end = max(end, lineEnd(text, all[i].end))
	}
	return splice(text, end, end, "\n"+pair)
}

func (f tomlFormat) remove(text string, path []string) string {
	all := statements(text)
	i := slices.IndexFunc(all, func(s statement) bool { return hasPrefix(s.path, path) })
	if i < 0 {
		return text
	}
	switch s := all[i]; {
	case s.inBraces:
		after := text[s.end:]
		if rest, comma := strings.CutPrefix(strings.TrimLeft(after, " \t"), ","); comma {
			text = text[:s.start] + strings.TrimLeft(rest, " \t")
		} else {
			text = strings.TrimSuffix(strings.TrimRight(text[:s.start], " \t"), ",") + after
		}
	case s.value > 0:
		text = cutLines(text, s.start, s.end)
	default:
		end := s.end
		for i++; i < len(all) && all[i].value > 0; i++ {
			end = max(end, all[i].end)
		}
		text = cutBlock(text, s.start, end)
	}
	return f.remove(text, path)
}
