package rawjson

import "strings"

// MapStrings returns the value with each string in it, keys included, replaced
// by what change returns. change also gets the key of the member whose value the
// string is, or "". If two keys of an object become equal, the later one wins.
func MapStrings(value Value, change func(key, text string) string) Value {
	var out []byte
	source, done, key := string(value), 0, ""
	for at := 0; ; {
		skip := strings.IndexByte(source[at:], '"')
		if skip < 0 {
			break
		}
		start := at + skip
		at = StringEnd(source, start)
		if start == 0 || source[start-1] != ':' {
			key = ""
		}
		text := unquote(source[start:at])
		if changed := change(key, text); changed != text {
			out = AppendString(append(out, source[done:start]...), changed)
			done = at
		}
		key = text
	}
	if out == nil {
		return value
	}
	mapped, _ := Clean(append(out, source[done:]...)) // only the insides of strings have changed
	return mapped
}
