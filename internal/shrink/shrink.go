// Package shrink cuts JSON down to a size, for replies that a model's host would
// otherwise cut in the middle. What it cuts ends in an ellipsis.
package shrink

import (
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

const ellipsis = "…"

// These are the sizes in bytes down to which a reply's values are shortened before its
// lists are. What a page leaves out comes with the next one, so it keeps more of each value.
const (
	leastValue        = 300
	leastValueOnAPage = 1200
)

// Fewer returns how many of n items to keep when a reply is too long.
func Fewer(n int) int { return n * 3 / 4 }

// Fits reports whether v takes at most room bytes in a reply, which has a space after each colon.
func Fits(v rawjson.Value, room int) bool {
	if len(v) > room {
		return false
	}
	spaced, _ := jsontext.AppendFormat(nil, []byte(v), jsontext.SpaceAfterColon(true), jsontext.PreserveRawStrings(true), jsontext.AllowDuplicateNames(true)) // v is valid
	return len(spaced) <= room
}

// Values shortens the longest values of a reply until it fits. It fails if that would take too much of each.
func Values(body rawjson.Value, room int) (shrunk rawjson.Value, fits bool) {
	if rawjson.Object(body).Get("has_more") != "" {
		return shrinkValues(body, room, leastValueOnAPage)
	}
	return shrinkValues(body, room, leastValue)
}

// shrinkValues cuts no value to less than least bytes. If that is not enough, it returns them at that size.
func shrinkValues(body rawjson.Value, room, least int) (rawjson.Value, bool) {
	shortest := capValues(body, least)
	if !Fits(shortest, room) {
		return shortest, false
	}
	for each := room - leastValue; each > least; each = each * 3 / 4 {
		body = capValues(body, each)
		if Fits(body, room) {
			return body, true
		}
	}
	return shortest, true
}

// capValues holds every properties object and every long text to a size. It
// keeps the structure of the reply, and never cuts an id.
func capValues(v rawjson.Value, size int) rawjson.Value {
	if len(v) <= size {
		return v
	}
	switch v.Kind() {
	case rawjson.KindObject:
		members := rawjson.Object(v).Members()
		for i, m := range members {
			switch {
			case m.Key == "fix": // a call to be made as it stands, which would store the cut text
			case m.Key == "properties":
				members[i].Value = Value(m.Value, size)
			case m.Value.Kind() == rawjson.KindString && (m.Key == "text" || len(m.Value.Text()) > 4*memory.MaxID):
				members[i].Value = shrinkString(m.Value, size)
			default:
				members[i].Value = capValues(m.Value, size)
			}
		}
		return rawjson.Value(rawjson.NewObject(members...))
	case rawjson.KindList:
		var items []rawjson.Value
		for item := range v.Items() {
			items = append(items, capValues(item, size))
		}
		return rawjson.List(items...)
	default:
		return v
	}
}

// Value cuts a user's value to about size bytes. Short members of an object
// stay whole, and the long ones share what is left.
func Value(v rawjson.Value, size int) rawjson.Value {
	const leastShare = 24
	if len(v) <= size {
		return v
	}
	switch v.Kind() {
	case rawjson.KindObject:
		members := rawjson.Object(v).Members()
		var kept []rawjson.Member
		var lengths []int
		needed := 0
		for _, m := range members {
			if cost := len(m.Key) + 4 + min(len(m.Value), leastShare); needed+cost <= size {
				kept = append(kept, m)
				lengths = append(lengths, len(m.Value))
				needed += cost
			}
		}
		for _, m := range kept {
			size -= len(m.Key) + 4
		}
		share := fairShare(lengths, size)
		for i := range kept {
			kept[i].Value = Value(kept[i].Value, max(share, leastShare))
		}
		object := rawjson.NewObject(kept...)
		if len(kept) < len(members) {
			object = object.With(ellipsis, rawjson.String(ellipsis))
		}
		return rawjson.Value(object)
	case rawjson.KindList:
		var kept []rawjson.Value
		for item := range v.Items() {
			if len(kept) > 0 && len(item) > size {
				break
			}
			item = Value(item, size-8)
			kept = append(kept, item)
			size -= len(item) + 1
		}
		return rawjson.List(append(kept, rawjson.String(ellipsis))...)
	case rawjson.KindString, rawjson.KindNumber:
		return shrinkString(v, size)
	default:
		return v
	}
}

// fairShare returns the largest length to which the longer values can be cut
// so that all fit in room.
func fairShare(lengths []int, room int) int {
	slices.Sort(lengths)
	for i, length := range lengths {
		if share := room / (len(lengths) - i); length > share {
			return share
		}
		room -= length
	}
	return room + slices.Max(append(lengths, 0))
}

// Text cuts text to what takes at most size bytes as a JSON string.
func Text(text string, size int) string { return shrinkString(rawjson.String(text), size).Text() }

func shrinkString(v rawjson.Value, size int) rawjson.Value {
	if len(v) <= size {
		return v
	}
	return rawjson.String(Prefix(v.Text(), size-len(ellipsis)-2) + ellipsis)
}

// Prefix returns the longest start of text that takes at most size bytes as JSON.
func Prefix(text string, size int) string {
	for i, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
			size -= 2
		case r < ' ' || r == '\u2028' || r == '\u2029':
			size -= len(`\u0000`)
		default:
			size -= utf8.RuneLen(r)
		}
		if size < 0 {
			return text[:i]
		}
	}
	return text
}

// Force makes any reply fit. It is the last resort, for one whose page is
// down to one item, or that has no pages.
func Force(body rawjson.Value, room int) rawjson.Value {
	body, _ = shrinkValues(body, room, leastValue)
	for !Fits(body, room) {
		body = cutLargest(body)
	}
	return body
}

// cutLargest returns a shorter value. It cuts where most of the bytes are, and
// as deep as it can: a fact loses the end of its subjects before its page loses
// the fact, which the next page would then skip.
func cutLargest(v rawjson.Value) rawjson.Value {
	// An object whose members are all so small a part of it is a user's, and may lose some.
	const mostFields = 40
	switch v.Kind() {
	case rawjson.KindList:
		items := slices.Collect(v.Items())
		largest := slices.MaxFunc(items, func(a, b rawjson.Value) int { return len(a) - len(b) })
		if len(largest) <= max(len(v)/2, leastValue) {
			return rawjson.List(items[:Fewer(len(items))]...)
		}
		items[slices.Index(items, largest)] = cutLargest(largest)
		return rawjson.List(items...)
	case rawjson.KindObject:
		members := rawjson.Object(v).Members()
		largest := slices.MaxFunc(members, func(a, b rawjson.Member) int { return len(a.Value) - len(b.Value) })
		if len(largest.Value) < max(len(v)/mostFields, leastCut) {
			return rawjson.Value(rawjson.NewObject(members[:Fewer(len(members)-1)]...).With(ellipsis, rawjson.String(ellipsis)))
		}
		return rawjson.Value(rawjson.Object(v).With(largest.Key, cutLargest(largest.Value)))
	default:
		return shrinkString(v, Fewer(len(v)))
	}
}

// leastCut is the size of the smallest value that cutLargest can make shorter.
const leastCut = 64
