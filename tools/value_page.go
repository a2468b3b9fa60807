package tools

import (
	"cmp"
	"unicode/utf8"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

// valuePage is one part of a value too long for a reply.
type valuePage struct {
	ID       string `json:"id"`
	Property string `json:"property"`
	Value    string `json:"value" doc:"Part of a string, or of the JSON text of any other value"`
	textPlace
}

// textPlace says where a part lies in its text, in characters.
type textPlace struct {
	Offset     int  `json:"offset"`
	Total      int  `json:"total"`
	HasMore    bool `json:"has_more"`
	NextOffset *int `json:"next_offset"`
}

// pageValue reads one property of a node or an edge, or with none named all of them as JSON.
func pageValue(s scene, in getNodeInput, limit int) (*valuePage, error) {
	var properties rawjson.Object
	if n := s.Node(in.ID); n != nil {
		properties = n.Properties
	} else if e := s.Edge(in.ID); e != nil {
		properties = e.Properties
	} else {
		return nil, edit.NoNode(in.ID)
	}
	p, value := &valuePage{ID: in.ID}, rawjson.Value(properties)
	if in.Property != nil && *in.Property != "" {
		p.Property = *in.Property
		if value = properties.Get(p.Property); value == "" {
			return nil, fault.New(fault.NotFound, "%s has no property %s.%s", fault.Quote(in.ID), fault.Quote(p.Property),
				cmp.Or(fault.SuggestClose(p.Property, properties.Keys()), " Leave property out to page through all"))
		}
	}
	text, offset := string(value), 0
	if value.Kind() == rawjson.KindString {
		text = value.Text()
	}
	if in.Offset != nil {
		offset = *in.Offset
	}
	// The value must fit as it is, or the next page would skip what was cut from it.
	const longestKey, forTheRest = 2000, 2000
	p.Property = shrinkString(rawjson.String(p.Property), longestKey).Text()
	room := limit - len(rawjson.String(p.ID)) - len(rawjson.String(p.Property)) - forTheRest
	p.Value, p.textPlace = textWithin(text, offset, room)
	return p, nil
}

// textFrom returns as much of text from the character offset as a reply holds.
func textFrom(text string, offset int) (string, textPlace) {
	const forTheRest = 4000 // a file's name and a few warnings
	return textWithin(text, offset, maxReply-forTheRest)
}

// textWithin returns as much of text from the character offset as takes room bytes in JSON.
func textWithin(text string, offset, room int) (string, textPlace) {
	place := textPlace{Offset: offset, Total: utf8.RuneCountInString(text)}
	for skipped := 0; skipped < offset && text != ""; skipped++ {
		_, size := utf8.DecodeRuneInString(text)
		text = text[size:]
	}
	part := prefixWithin(text, room)
	place.HasMore = len(part) < len(text)
	place.NextOffset = nextOffset(offset+utf8.RuneCountInString(part), place.HasMore)
	return part, place
}
