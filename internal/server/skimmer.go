package server

import (
	"bytes"

	"loregraph/internal/rawjson"
)

// skimmer keeps the top level of a request, and that of its _meta, as it
// streams past. That finds the id and the protocol version of a huge request,
// which some clients put last.
type skimmer struct {
	top, meta []byte
	member    []byte // the start of the latest string in params, with its quotes

	depth             int
	inString, escaped bool
}

// The depths at which the members of a request, its params and their _meta lie.
const (
	topDepth = iota + 1
	paramsDepth
	metaDepth
)

func (k *skimmer) add(part []byte) {
	for _, c := range part {
		depth, wasInString := k.depth, k.inString
		switch {
		case k.escaped:
			k.escaped = false
		case k.inString:
			k.escaped, k.inString = c == '\\', c != '"'
		case c == '"':
			k.inString = true
		case c == '{' || c == '[':
			k.depth++
		case c == '}' || c == ']':
			k.depth--
		case c <= ' ':
			continue
		}
		// A bracket belongs to the levels on both sides of it.
		low, high := min(depth, k.depth), max(depth, k.depth)
		switch {
		case low <= topDepth:
			k.top = appendCapped(k.top, c)
		case high == paramsDepth && wasInString:
			k.member = appendCapped(k.member, c)
		case high == paramsDepth && k.inString:
			k.member = append(k.member[:0], c)
		case low <= metaDepth && high >= metaDepth && string(k.member) == `"_meta"`:
			k.meta = appendCapped(k.meta, c)
		}
	}
}

func appendCapped(kept []byte, c byte) []byte {
	const most = 16 << 10
	if len(kept) == most {
		return kept
	}
	return append(kept, c)
}

func (k *skimmer) outline() rawjson.Object {
	return rawjson.Object(bytes.TrimPrefix(k.top, []byte("\ufeff")))
}
