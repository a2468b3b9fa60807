package mcpserver

// outline keeps the top level of a request, and that of its _meta, as the
// request streams past. That finds the id and the protocol version of a request
// of any size, though some clients put them last. Nested values are kept empty:
//
//	{"method":"tools/call","params":{},"id":7}
//
// A JSON decoder will not do: it holds each string whole, and limits the depth.
type outline struct {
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

func outlineOf(start []byte) *outline {
	o := &outline{}
	o.add(start)
	return o
}

func (o *outline) add(part []byte) {
	for _, c := range part {
		depth, wasInString := o.depth, o.inString
		switch {
		case o.escaped:
			o.escaped = false
		case o.inString:
			o.escaped = c == '\\'
			o.inString = c != '"'
		case c == '"':
			o.inString = true
		case c == '{' || c == '[':
			o.depth++
		case c == '}' || c == ']':
			o.depth--
		case c <= ' ':
			continue
		}
		// A bracket belongs to the levels on both sides of it.
		low, high := min(depth, o.depth), max(depth, o.depth)
		switch {
		case low <= topDepth:
			o.top = appendCapped(o.top, c)
		case high == paramsDepth && wasInString:
			o.member = appendCapped(o.member, c)
		case high == paramsDepth && o.inString:
			o.member = append(o.member[:0], c)
		case low <= metaDepth && high >= metaDepth && string(o.member) == `"_meta"`:
			o.meta = appendCapped(o.meta, c)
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
