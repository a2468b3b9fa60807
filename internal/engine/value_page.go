package engine

import (
	"cmp"
	"unicode/utf8"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
	"loregraph/internal/shrink"
)

// ValuePage is one part of a value too long for a reply.
type ValuePage struct {
	ID       string `json:"id"`
	Property string `json:"property"`
	Value    string `json:"value" doc:"Part of a string, or of the JSON text of any other value"`
}

// Place says where a part lies in the whole: in characters for a text, and in items for a list.
type Place struct {
	Offset     int  `json:"offset"`
	Total      int  `json:"total"`
	HasMore    bool `json:"has_more"`
	NextOffset *int `json:"next_offset"`
}

func placeOf(offset, count, total int) Place {
	more := offset+count < total
	return Place{offset, total, more, nextOffset(offset+count, more)}
}

// pageValue reads one property of a node or an edge, or with none named all of them as JSON.
func pageValue(v view, req GetNodeRequest, limit int) (*ValuePage, *Place, error) {
	var properties rawjson.Object
	if n := v.Node(req.ID); n != nil {
		properties = n.Properties
	} else if e := v.Edge(req.ID); e != nil {
		properties = e.Properties
	} else {
		return nil, nil, edit.NoNode(req.ID)
	}
	p, value := &ValuePage{ID: req.ID}, rawjson.Value(properties)
	if req.Property != nil && *req.Property != "" {
		p.Property = *req.Property
		value = properties.Get(p.Property)
		if value == "" {
			return nil, nil, fault.New(fault.NotFound, "%s has no property %s.%s", fault.Quote(req.ID), fault.Quote(p.Property),
				cmp.Or(fault.SuggestClose(p.Property, properties.Keys()), " Leave property out to page through all"))
		}
	}
	text, offset := string(value), 0
	if value.Kind() == rawjson.KindString {
		text = value.Text()
	}
	if req.Offset != nil {
		offset = *req.Offset
	}
	// The value must fit as it is, or the next page would skip what was cut from it.
	const longestKey, forTheRest = 2000, 2000
	p.Property = shrink.Text(p.Property, longestKey)
	room := limit - len(rawjson.String(p.ID)) - len(rawjson.String(p.Property)) - forTheRest
	part, place := textWithin(text, offset, room)
	p.Value = part
	return p, &place, nil
}

// textWithin returns as much of text from the character offset as takes room bytes in JSON.
func textWithin(text string, offset, room int) (string, Place) {
	place := Place{Offset: offset, Total: utf8.RuneCountInString(text)}
	for skipped := 0; skipped < offset && text != ""; skipped++ {
		_, size := utf8.DecodeRuneInString(text)
		text = text[size:]
	}
	part := shrink.Prefix(text, room)
	place.HasMore = len(part) < len(text)
	place.NextOffset = nextOffset(offset+utf8.RuneCountInString(part), place.HasMore)
	return part, place
}
