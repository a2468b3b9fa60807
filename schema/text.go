package schema

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"loregraph/internal/fault"
)

const maxBytes = 1 << 20

func tooLarge() error {
	return fault.New(fault.TooLarge, "the schema is over the limit of 1 MiB. Shorten its descriptions or declare fewer types")
}

// checkDirectives bounds the %TAG lines, since yaml.v3 compares each with all the earlier ones.
func checkDirectives(lines []string) error {
	const most = 100
	found := 0
	for i, line := range lines {
		if strings.HasPrefix(line, "%TAG") {
			found++
		}
		if found > most {
			return errorAt(fault.TooLarge, i+1, "more than %d %%TAG directives. A schema needs none", most)
		}
	}
	return nil
}

// splitLines splits text wherever YAML counts a new line.
func splitLines(text string) []string {
	if json.Valid([]byte(text)) {
		text = jsonAsYAML(text)
	}
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	lines := strings.Split(breaks.Replace(text), "\n")
	for i, line := range lines {
		if strings.Trim(line, " \t"+specialSpaces) == "" || strings.HasPrefix(line, "```") {
			lines[i] = "" // YAML minds a tab even on a blank line, and the code fence that comes with pasted text
		}
	}
	return lines
}

// jsonAsYAML respells what JSON allows and yaml.v3 does not, such as tabs and
// escaped surrogate pairs. Every token stays on its line.
func jsonAsYAML(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			literal := gjson.Parse(text[i:]).Raw
			content, _ := jsontext.AppendUnquote(nil, literal) // the error only says that a broken character became U+FFFD
			out.WriteString(strconv.Quote(string(content)))
			i += len(literal) - 1
		case '\t':
			out.WriteByte(' ')
		default:
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

// decode returns the root of each document that is not empty.
func decode(lines []string) ([]*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "\n") + "\n"))
	var roots []*yaml.Node
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.ShortTag() != "!!null" {
			roots = append(roots, root)
		}
	}
}

var yamlPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// syntaxError explains a failure of decode. yaml.v3 names the line where the
// enclosing block starts, or none. To find the line at fault, this looks for the
// fewest lines from the top that fail in the same way.
func syntaxError(lines []string, failure error) error {
	i := sort.Search(len(lines)-1, func(i int) bool {
		_, err := decode(lines[:i+1])
		return err != nil && err.Error() == failure.Error()
	})
	if err := checkLineSpaces(lines[:i+1]); err != nil {
		return err
	}
	line := lines[i]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	if strings.Contains(indent, "\t") {
		return invalidAt(i+1, "a tab in the indentation. YAML is indented with spaces")
	}
	return invalidAt(i+1, "not valid YAML: %.200s. Check the indentation and brackets, and put quotes round text that holds a colon",
		yamlPrefix.ReplaceAllString(failure.Error(), ""))
}

// errorAt returns an error that names its line, unless that is 0.
func errorAt(code fault.Code, line int, format string, args ...any) error {
	if line == 0 {
		return fault.New(code, format, args...)
	}
	return fault.New(code, "line %d: "+format, append([]any{line}, args...)...)
}

func invalidAt(line int, format string, args ...any) error {
	return errorAt(fault.InvalidArgument, line, format, args...)
}
