package install

import (
	"slices"

	"github.com/tailscale/hujson"
)

// extensions is a set of the things that a settings file may hold beyond plain JSON.
type extensions int

const (
	leadingMark extensions = 1 << iota
	comments
	trailingCommas
	allExtensions = leadingMark | comments | trailingCommas
)

// checkExtensions removes a byte order mark if the client may fail on it. Comments
// and commas are the user's own writing, so they get only a warning.
func (f *file) checkExtensions(r *Result, client string, refuses extensions) {
	if refuses&leadingMark != 0 && f.mark != "" {
		f.mark = ""
		r.Warn("%s began with a byte order mark, which %s may fail on. It was taken out", f.path, client)
	}
	root, _, err := parseJSON(f.text)
	if err != nil { // TOML
		return
	}
	found := extensionsOf(root) & refuses
	if found&comments != 0 {
		r.Warn("%s has comments. They were kept, but %s can't read the file until you take them out", f.path, client)
	}
	if found&trailingCommas != 0 {
		r.Warn("%s has a trailing comma, before a } or ]. It was kept, but %s can't read the file until you take it out", f.path, client)
	}
}

func extensionsOf(root hujson.Value) (found extensions) {
	for v := range root.All() {
		var inner hujson.Extra // what stands before the closing bracket
		var last hujson.Value  // its AfterExtra is not nil if a comma follows
		switch value := v.Value.(type) {
		case *hujson.Object:
			inner = value.AfterExtra
			if n := len(value.Members); n > 0 {
				last = value.Members[n-1].Value
			}
		case *hujson.Array:
			inner = value.AfterExtra
			if n := len(value.Elements); n > 0 {
				last = value.Elements[n-1]
			}
		}
		if last.AfterExtra != nil {
			found |= trailingCommas
		}
		if !isBlank(string(slices.Concat(v.BeforeExtra, inner, v.AfterExtra))) {
			found |= comments
		}
	}
	return found
}
