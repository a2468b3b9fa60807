package schema

import (
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

// specialSpaces look like a space, or like nothing, but YAML reads them as letters.
// They come with text that was copied from a web page, a chat or a word processor.
const specialSpaces = "\u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b\u202f\u205f\u2060\u3000"

var (
	// misplacedSpace matches a special space where YAML needs a plain one, or none. Between two words it does no harm.
	misplacedSpace = regexp.MustCompile(`(^|[ :,\[{-])[` + specialSpaces + `]|[` + specialSpaces + `]($|[:#])`)
	// proseLine matches a line on which any space may stand.
	proseLine = regexp.MustCompile(`^ *(#|description: )`)
)

// checkLineSpaces gets the lines up to the one on which the parser has failed. There any special
// space is the likely cause. But the parser often fails only on a line after a misplaced one.
func checkLineSpaces(lines []string) error {
	for i, line := range lines {
		isMisplaced := misplacedSpace.MatchString(line) && !proseLine.MatchString(line)
		isOnFailingLine := i == len(lines)-1 && strings.ContainsAny(line, specialSpaces)
		if isMisplaced || isOnFailingLine {
			return specialSpaceAt(i+1, line)
		}
	}
	return nil
}

// checkNodeSpaces looks for a special space in valid YAML, where it has become part of a key or a value.
// Descriptions and text in quotes may hold any.
func checkNodeSpaces(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode && n.Style == 0 && misplacedSpace.MatchString(n.Value) {
		return specialSpaceAt(n.Line, n.Value)
	}
	for i, child := range n.Content {
		isValue := n.Kind == yaml.MappingNode && i%2 == 1
		if isValue && child.Kind == yaml.ScalarNode && n.Content[i-1].Value == "description" {
			continue
		}
		if err := checkNodeSpaces(child); err != nil {
			return err
		}
	}
	return nil
}

func specialSpaceAt(line int, text string) error {
	space := []rune(text[strings.IndexAny(text, specialSpaces):])[0]
	name := "an invisible character"
	if space == '\u00a0' {
		name = "a no-break space"
	}
	return invalidAt(line, "%s (%U), as comes with text copied from a web page. Delete it, or replace it with a plain space", name, space)
}
