package install

import (
	"strings"

	"loregraph/internal/fault"
	"loregraph/packaging/clients"
)

const (
	beginMarker = "<!-- loregraph:begin -->"
	endMarker   = "<!-- loregraph:end -->"
)

func rulesBlock() string {
	_, rules := clients.Skill()
	return beginMarker + "\n" + rules + endMarker
}

// RulesText returns a rules file for the client that holds nothing else.
func (c Client) RulesText() string { return appendBlock(c.frontMatter, rulesBlock()) }

// IsOnlyRules reports whether a text is Loregraph's block, of any release, and nothing else.
func IsOnlyRules(text string) bool {
	block, after, ends := strings.Cut(strings.TrimSpace(text), endMarker)
	return strings.HasPrefix(block, beginMarker) && ends && after == ""
}

// HasRules reports whether the client's rules file has Loregraph's block.
func (c Client) HasRules() bool { return hasRules(c.Rules) }

func hasRules(path string) bool {
	f, err := readFile(path)
	return err == nil && strings.Contains(f.text, beginMarker)
}

// editRules adds or updates Loregraph's block in a rules file, or takes it out. It saves nothing.
func (c Client) editRules(path string, wanted bool) (*file, error) {
	f, err := readFile(path)
	if err != nil {
		return nil, err
	}
	f.onlyOurs = f.text == c.RulesText()
	begins, ends := strings.Count(f.text, beginMarker), strings.Count(f.text, endMarker)
	start, end := strings.Index(f.text, beginMarker), strings.Index(f.text, endMarker)
	switch {
	case begins != ends || begins > 1 || end < start:
		return nil, fault.Invalid("%s, %v. Mend it and try again; nothing was changed", f.path,
			problemAt(f.text, max(start, end), "there must be one %s and then one %s", beginMarker, endMarker))
	case begins == 0 && !wanted:
	case begins == 0 && f.text == "":
		f.text = c.RulesText()
	case begins == 0:
		f.text = appendBlock(f.text, rulesBlock())
	case wanted:
		f.text = splice(f.text, start, end+len(endMarker), rulesBlock())
	default:
		end += len(endMarker)
		if fillsLines(f.text, start, end) {
			f.text = cutBlock(f.text, start, end)
		} else { // the user has written on a marker's line
			f.text = splice(f.text, start, end, "")
		}
		if f.text == "" || f.text == c.frontMatter {
			f.text = ""
			f.discard = true
		}
	}
	return f, nil
}
