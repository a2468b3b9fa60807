package schema

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"loregraph/internal/fault"
)

func TestDefaultSchemaIsInTheOneLayout(t *testing.T) {
	text, err := os.ReadFile("../schema.default.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if got := mustParse(t, string(text)).YAML(); got != string(text) {
		t.Errorf("got\n%s", got)
	}
}

func TestOrdinarySpellings(t *testing.T) {
	const want = "revision: 0\nstrict: true\nnodes:\n  a:\n    description: A/🙂\n    properties:\n      k: integer\n      s: string\nedges: {}\n"
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(want, "\n", "\r\n"),
		"blank lines":  strings.ReplaceAll(want, "\n", "\n\t\n"),
		"odd blanks":   strings.ReplaceAll(want, "\n", "\n\u00a0\n"),
		"code fence":   "```yaml\n" + want + "```",
		"markers":      "---\n" + want + "---\n",
		"JSON":         "\t{\n\t\"strict\":true,\"nodes\":{\"a\":{\"description\":\"A\\/\\ud83d\\ude42\",\"properties\":{\"k\":\"int\",\"s\":{\"type\":\"Text\"}}}}}",
		"synonyms":     "strict: Yes\nnodes: {a: {description: A/🙂, aliases: null, properties: {k: Int, s: String}}}\nedges:",
		"merge keys":   "strict: true\nnodes: {a: {description: A/🙂, properties: {<<: [&p {k: int, s: bool}, *p], s: string}}}",
	} {
		t.Run(name, func(t *testing.T) {
			if got := mustParse(t, text).YAML(); got != want {
				t.Errorf("got\n%s", got)
			}
		})
	}
}

func TestCommentAfterAByteOrderMarkIsKept(t *testing.T) {
	s := mustParse(t, "\ufeff# first\nstrict: true # a\ufeffb\n")
	if got := s.YAML(); !strings.Contains(got, "# first\nstrict: true # a\ufeffb\n") {
		t.Errorf("got\n%s", got)
	}
	checkRoundTrip(t, s)
}

func TestCommentsAreKept(t *testing.T) {
	got := mustParse(t, `# top

revision: 1 # beside
nodes: # section
  # about a
  a: # type
    description: |
      one
      # not a comment
    # after the block
    aliases:
      - b # alias
    properties:
      x: {type: string} # flow
      z:
        # inner
        type: date # typed
# stray

edges:
  e:
    description: "d # text" # real
    single: false # not yet
# end
`).YAML()
	const want = `# top
revision: 1 # beside
strict: false
nodes: # section
  # about a
  a: # type
    description: "one\n# not a comment\n"
    # after the block
    aliases: [b] # alias
    properties:
      x: string # flow
      # inner
      z: date # typed
# stray
edges:
  e:
    description: "d # text" # real
    single: false # not yet
# end
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return text
}

const syntaxRemedy = ". Check the indentation and brackets, and put quotes round text that holds a colon"

var badTexts = map[string]string{
	strings.Repeat("k", 201) + ": 1":                    `line 1: the key "` + strings.Repeat("k", 120) + `…" is longer than 200 bytes. Shorten it`,
	"# nothing":                                         "the YAML is empty. Give nodes, edges or migrations, such as: nodes: {place: {description: A town}}",
	"nodes:\n  a:\n\tdescription: d":                    "line 3: a tab in the indentation. YAML is indented with spaces",
	"nodes:\n  a:\n    description: d\n   b: c\nedges:": "line 4: not valid YAML: did not find expected key" + syntaxRemedy,
	"strict: true\nnodes: *x\nedges:":                   "line 2: not valid YAML: unknown anchor 'x' referenced" + syntaxRemedy,
	"nodes:\nedges:\nnodes:":                            `line 3: the key "nodes" is already on line 1. Join the two, or delete one`,
	"nodes: {}\n---\nedges: {}":                         "line 3: a second YAML document starts here. Remove the --- above it and join the two",
	aliasBomb():                                         "line 5: the YAML aliases (*name) expand too far. Write the definitions out instead",
	"nodes: &a {b: *a}":                                 "line 1: the YAML aliases (*name) expand too far. Write the definitions out instead",
	strings.Repeat("[", 99) + strings.Repeat("]", 99):   "line 1: the YAML nests more than 32 deep. A schema needs 6 levels at most",
	"hello":                            "line 1: the schema must be a mapping with keys such as nodes, edges and migrations",
	"strict: maybe":                    `line 1: "strict" must be true or false`,
	"revision: x":                      "line 1: the revision must be a whole number, 0 or more",
	"\nnode:":                          `line 2: the schema has an unknown key "node". Did you mean "nodes"? It takes revision, strict, nodes, edges, migrations`,
	"nodes:\n  a/b ~é:\n    props: {}": `line 3: "nodes.a/b ~é" has an unknown key "props". Did you mean "properties"? It takes description, aliases, formerly, means, properties`,
	"nodes:\n  a: text":                `line 2: "nodes.a" must be a mapping such as {description: What it is}`,
	"nodes:\n  a:":                     `line 2: the node type "a" needs a description. Add one, such as description: What it is for`,
	"nodes:\n  _a: {description: d}":   `line 2: the node type "_a" starts with "_", which marks Loregraph's own types. Choose another name`,
	"nodes:\n  a:\n    properties:\n      p: {type: strng}":                              `line 4: "strng" is not a property type. Did you mean "string"? The types are string, number, integer, boolean, date, datetime, list, object, any`,
	"nodes:\n  a:\n    description: d\n    properties:\n      p: {type: int, enum: [x]}": `line 5: the enum of the property "p" of "a" holds "x", which is not an integer. Change the enum or the type`,
	"nodes:\n  a: {description: d, aliases: [B]}\n  b: {description: d}":                 `line 2: the alias "B" of "a" clashes with the node type "b" or one of its aliases. Remove the alias, or join the types with merge_node`,
	"nodes:\n  a: {description: d, aliases: x}\n  b: {description: d, aliases: x}":       `line 3: the alias "x" of "b" clashes with the node type "a" or one of its aliases. Remove the alias, or join the types with merge_node`,
	"nodes: {ab: {description: d}}\nedges:\n  e:\n    description: d\n    to: [a]":       `line 5: the edge type "e" has "a" under to, which is not a declared node type. Did you mean "ab"? Declare it, or change to`,
	"migrations:\n- rename_node: {from: a}":                                              `line 2: "migrations[0].rename_node" lacks "to". It must be a mapping such as {from: old, to: new}`,
	"migrations:\n- rename_node: {from: a, too: b}":                                      `line 2: "migrations[0].rename_node" has an unknown key "too". Did you mean "to"? It takes from, to`,
	"migrations:\n- remove_node: {type: a}":                                              "line 1: a stored schema has no migrations. Apply them as a patch",
}

func TestParseErrors(t *testing.T) {
	for text, want := range badTexts {
		_, err := Parse(text)
		wantError(t, err, fault.InvalidArgument, want)
	}
}

func TestSizeLimit(t *testing.T) {
	const message = "the schema is over the limit of 1 MiB. Shorten its descriptions or declare fewer types"
	_, err := Parse(strings.Repeat("#", maxBytes+1))
	wantError(t, err, fault.TooLarge, message)

	half := "nodes: {%s: {description: " + strings.Repeat("x", maxBytes/2) + "}}"
	_, err = mustParse(t, fmt.Sprintf(half, "a")).Patch(fmt.Sprintf(half, "b"), nil)
	wantError(t, err, fault.TooLarge, message)
}

const oddities = `revision: 4
author: someone
nodes:
  event:
    description: first
  event:
    description: On a day
    colour: red
    aliases: [2024]
    properties:
      day: ISO date, optional
      size: {type: huge}
      note:
  My Type!: Just text
  2024:
  _hidden: {description: d}
  listed: {description: d, properties: [a, {b: int}, {name: c, type: date}]}
edges:
  on: {description: d, from: [event, gone]}
migrations: nonsense
`

func TestAdopt(t *testing.T) {
	const empty = "revision: 0\nstrict: false\nnodes: {}\nedges: {}\n"
	for text, want := range map[string]string{
		"":                                 empty,
		"revision: new\nnodes:\nedges: []": empty,
		oddities: `revision: 4
strict: false
nodes:
  event:
    description: On a day
    properties:
      day: {type: any, description: "ISO date, optional"}
      size: {type: any, description: huge}
      note: any
  My Type!:
    description: Just text
  "2024":
    description: "2024"
  listed:
    description: d
    properties:
      a: any
      b: integer
      c: date
edges:
  "on":
    description: d
    from: [event]
`,
	} {
		s, err := Adopt(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := s.YAML(); got != want {
			t.Errorf("got\n%s", got)
		}
	}
	_, err := Adopt("a:\n\tb: c")
	wantError(t, err, fault.InvalidArgument, "line 2: a tab in the indentation. YAML is indented with spaces")
}
