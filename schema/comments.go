package schema

import (
	"slices"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"
)

// comment is what the user wrote above a key and beside it.
type comment struct {
	above  []string
	beside string
}

func (c comment) isEmpty() bool { return len(c.above) == 0 && c.beside == "" }

// addBeside puts text beside the key, or above it if that place is taken.
func (c *comment) addBeside(text string) {
	if c.beside == "" {
		c.beside = text
	} else if text != "" {
		c.above = append(c.above, text)
	}
}

// endOfText is the place of the comments below the last key.
const endOfText = ""

// findComments gives each comment to a key, and returns the ones below the
// last key apart. Whole-line comments are read from the text, since yaml.v3
// moves them about with the blank lines and the indentation around them.
func findComments(root *yaml.Node, lines []string) (map[*yaml.Node]comment, comment) {
	var keys, blocks, commented []*yaml.Node
	var walk func(n *yaml.Node, isKey bool)
	walk = func(n *yaml.Node, isKey bool) {
		if isKey && (len(keys) == 0 || keys[len(keys)-1].Line < n.Line) {
			keys = append(keys, n)
		}
		if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			blocks = append(blocks, n)
		}
		if n.LineComment != "" {
			commented = append(commented, n)
		}
		for i, child := range n.Content {
			walk(child, n.Kind == yaml.MappingNode && i%2 == 0)
		}
	}
	walk(root, false)

	lines = withoutBlocks(lines, blocks)
	keyAfter := func(line int) int { return sort.Search(len(keys), func(i int) bool { return keys[i].Line > line }) }
	found := make([]comment, len(keys)+1)
	for i, line := range lines {
		if text := strings.Trim(line, " \t"); strings.HasPrefix(text, "#") {
			c := &found[keyAfter(i+1)]
			c.above = append(c.above, text)
		}
	}
	for _, n := range commented {
		c := &found[max(keyAfter(n.Line)-1, 0)]
		for text := range strings.SplitSeq(n.LineComment, "\n") {
			c.addBeside(strings.Trim(text, " \t"))
		}
	}
	byKey := make(map[*yaml.Node]comment, len(keys))
	for i, key := range keys {
		byKey[key] = found[i]
	}
	return byKey, found[len(keys)]
}

// withoutBlocks blanks the lines of block scalars, where # is only text.
func withoutBlocks(lines []string, blocks []*yaml.Node) []string {
	lines = slices.Clone(lines)
	for _, block := range blocks {
		rest := block.Value
		for i := block.Line; i < len(lines); i++ {
			after, ok := strings.CutPrefix(strings.TrimSpace(rest), strings.TrimSpace(lines[i]))
			if !ok {
				break
			}
			rest = after
			lines[i] = ""
		}
	}
	return lines
}

// allComments gathers the comments within a value that is written on one line.
func (it *item) allComments() comment {
	all := comment{above: slices.Clone(it.comment.above), beside: it.comment.beside}
	for _, child := range it.children {
		inner := child.allComments()
		all.above = append(all.above, inner.above...)
		all.addBeside(inner.beside)
	}
	return all
}
