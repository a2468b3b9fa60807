package word

import (
	"context"
	"encoding/xml"
	"io"
	"slices"
	"strconv"
	"strings"

	"loregraph/internal/lists"
)

// element is an XML element. Names have no namespace, so the strict form of the format
// reads like the usual one. Its methods take nil for an element that is absent.
type element struct {
	name     string
	attrs    []xml.Attr
	text     []byte
	children []*element
	hasText  bool // a <w:t> is somewhere within it
	dropped  bool // see dropFields
}

// parse returns the root element of an XML text.
func parse(ctx context.Context, text string) (*element, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The text is decoded already, though it may still declare UTF-16.
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*element{{}}
	for ctx.Err() == nil {
		token, err := decoder.Token()
		if err != nil || len(open) > maxDepth {
			return nil, errDamaged
		}
		current := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			child := &element{name: token.Name.Local, attrs: token.Attr, hasText: token.Name.Local == "t"}
			current.children = append(current.children, child)
			open = append(open, child)
		case xml.CharData:
			current.text = append(current.text, token...)
		case xml.EndElement:
			open = open[:len(open)-1]
			if current.hasText {
				open[len(open)-1].hasText = true
			}
			if len(open) == 1 {
				return current, nil
			}
		}
	}
	return nil, ctx.Err()
}

// all returns the children that have a name.
func (e *element) all(name string) []*element {
	if e == nil {
		return nil
	}
	return lists.Filter(e.children, func(child *element) bool { return child.name == name })
}

// child follows a path of names down from the element.
func (e *element) child(path ...string) *element {
	if e == nil || len(path) == 0 {
		return e
	}
	i := slices.IndexFunc(e.children, func(child *element) bool { return child.name == path[0] })
	if i < 0 {
		return nil
	}
	return e.children[i].child(path[1:]...)
}

// descendants returns the elements of a name at any depth, but not those within them.
func (e *element) descendants(name string) (found []*element) {
	if e == nil {
		return nil
	}
	if e.name == name {
		return []*element{e}
	}
	for _, child := range e.children {
		found = append(found, child.descendants(name)...)
	}
	return found
}

func (e *element) attr(name string) string {
	if e == nil {
		return ""
	}
	for _, a := range e.attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// value returns the setting at the end of a path, as in <w:pStyle w:val="Title"/>.
func (e *element) value(path ...string) string { return e.child(path...).attr("val") }

// isOn reads a switch, which is on unless it is absent or its value says otherwise.
func (e *element) isOn() bool {
	return e != nil && !slices.Contains([]string{"0", "false", "off"}, e.attr("val"))
}

// number returns the number in a text, held between 0 and most. Any other text counts as 0.
func number(text string, most int) int {
	n, _ := strconv.Atoi(text)
	return min(max(n, 0), most)
}
