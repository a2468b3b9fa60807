package rawjson

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// MapStrings returns the value with each string in it, keys included, replaced
// by what change returns. change also gets the key of the member whose value the
// string is, or "". A changed key that is in use gets a number, as in "key~2".
func MapStrings(value Value, change func(key, text string) string) Value {
	var out []byte
	source := string(value)
	done := 0 // out holds source up to here
	key := ""
	keys := keyNamer{source: value}
	for at := 0; ; {
		skip := strings.IndexByte(source[at:], '"')
		if skip < 0 {
			break
		}
		start := at + skip
		literal := gjson.Parse(source[start:])
		at = start + len(literal.Raw)
		if start == 0 || source[start-1] != ':' {
			key = ""
		}
		if changed := change(key, literal.Str); changed != literal.Str {
			if strings.HasPrefix(source[at:], ":") {
				changed = keys.free(changed)
			}
			out = AppendString(append(out, source[done:start]...), changed)
			done = at
		}
		key = literal.Str
	}
	if out == nil {
		return value
	}
	return Value(append(out, source[done:]...))
}

// keyNamer hands out keys that are nowhere else in a value, so that no member replaces another.
type keyNamer struct {
	source Value
	uses   map[string]int // read from source at the first need
}

func (k *keyNamer) free(key string) string {
	if k.uses == nil {
		k.uses = map[string]int{}
		MapStrings(k.source, func(_, text string) string {
			k.uses[text] = 1
			return text
		})
	}
	free := key
	for k.uses[free] > 0 {
		k.uses[key]++
		free = key + "~" + strconv.Itoa(k.uses[key])
	}
	k.uses[free] = 1
	return free
}
