package schema

import (
	"fmt"
	"strings"
	"testing"

	"loregraph/internal/fault"
)

// In these texts, "~" stands for the special space.
func TestSpecialSpaceIsBlamedOnItsLine(t *testing.T) {
	const remedy = ", as comes with text copied from a web page. Delete it, or replace it with a plain space"
	base := mustParse(t, "nodes: {person: {description: d}}")
	for text, line := range map[string]int{
		"nodes:\n  place:\n    description:~A town\n    properties:\n      name: string":    3,
		"nodes:\n  place:\n    description:~A town":                                         3,
		"nodes:\n  place:\n    description: d\n    aliases:~[town]\nedges: {}":              4,
		"nodes:\n  place:\n    description: d\n    properties:\n      a:~int\n      b: int": 5,
		"nodes:\n  place:\n    description: d\n    properties:\n      a: int\n      b:~int": 6,
		"nodes:\n  place:\n    description: Note:~this\n    properties:~\n      a: int":     4,
		"nodes:\n  place:\n    description: d\n    properties:\n      a: int~# a count":     5,
		"nodes:\n  place:\n    description: d\n    properties:\n      ~a: int":              5,
		"nodes:\n~~place:\n~~~~description: d":                                              2,
		"nodes:\n  place:\n ~ ~description: d":                                              3,
		"nodes:\n  place~:\n    description: d":                                             2,
		"nodes:\n  place:\n    description: 'd'~":                                           3,
		"nodes:~{place: {description: d}}":                                                  1,
		"nodes:\n  place: {description:~d}":                                                 2,
		"edges:\n  e:\n    description: d\n    to: [person,~person]":                        4,
		"# Why:~tidy\nmigrations:\n  -~remove_node: {type: person}":                         3,
		"strict:~true":             1,
		"{\n~~\"strict\": true\n}": 2,
	} {
		for space, name := range map[string]string{
			"\u00a0": "a no-break space (U+00A0)", "\u200b": "an invisible character (U+200B)", "\u3000": "an invisible character (U+3000)",
		} {
			for _, plan := range []func(string, Data) (*Plan, error){base.Patch, base.Replace} {
				_, err := plan(strings.ReplaceAll(text, "~", space), nil)
				wantError(t, err, fault.InvalidArgument, fmt.Sprintf("line %d: %s%s", line, name, remedy))
			}
		}
	}
}

func TestSpecialSpacesInTextStay(t *testing.T) {
	const text = "# Why:~this\nnodes:\n  a:\n    description: Note:~10~km~\n    aliases: ['~b', c~d]\n  e:\n    description: |\n      ~one:~two\n"
	s := mustParse(t, mustParse(t, strings.ReplaceAll(text, "~", "\u00a0")).YAML())
	a, e := s.Type(Node, "a"), s.Type(Node, "e")
	if !strings.HasPrefix(a.Description, "Note:\u00a010\u00a0km") || !strings.Contains(e.Description, "one:\u00a0two") || a.Aliases[1] != "c\u00a0d" {
		t.Errorf("got\n%s", s.YAML())
	}
}
