// Package succession keeps one item valid at a time among rivals: facts with
// one key and the same subjects, or edges of a single type at one node.
//
// There is one rule. An item holds for the dates that were stated for it,
// except where a rival that starts later claims the time. What is left is
// stored as the item's validity, so readers need not know the rule. The stated
// dates are kept too, so the order of arrival does not matter, and an item
// resumes when its rival is deleted. An item that a rival interrupts is stored
// in several parts: the item itself, and a copy for each other stretch of time.
package succession

import (
	"math"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// Properties that Loregraph writes on facts and edges.
const (
	// StatedKey holds what differs between an item's Stated and its validity.
	StatedKey = "_stated"
	// FormerKey holds the key of a fact that has lost a subject.
	FormerKey = "former_key"
)

// forever stands for an open end where times are compared.
const forever moment.Time = math.MaxInt64

// Stated is what the memory was told about the dates of an item.
type Stated struct {
	graph.Validity
	// Ended marks an item that had no end at first. It replaced its rivals for
	// good, so they do not resume after it: who leaves a job is not back in the one before.
	Ended bool
	// PartOf is set on a copy, and is the id of the item that was interrupted.
	PartOf string
}

// StatedOf reads the stated dates of an item with these properties and this validity.
func StatedOf(properties rawjson.Object, validity graph.Validity) Stated {
	s := Stated{Validity: validity}
	if !strings.Contains(string(properties), `"`+StatedKey+`"`) {
		return s
	}
	for key, value := range rawjson.Object(properties.Get(StatedKey)).All() {
		switch key {
		case "valid_from":
			s.ValidFrom = readTime(value, s.ValidFrom)
		case "valid_to":
			s.ValidTo = readTime(value, s.ValidTo)
		case "ended":
			s.Ended = value == "true"
		case "part_of":
			s.PartOf = value.Text()
		}
	}
	return s
}

// Record returns the properties of an item that has these stated dates and the validity.
func (s Stated) Record(properties rawjson.Object, validity graph.Validity) rawjson.Object {
	var members []rawjson.Member
	if s.ValidFrom != validity.ValidFrom {
		members = append(members, rawjson.Member{Key: "valid_from", Value: writeTime(s.ValidFrom)})
	}
	if s.ValidTo != validity.ValidTo {
		members = append(members, rawjson.Member{Key: "valid_to", Value: writeTime(s.ValidTo)})
	}
	if s.Ended {
		members = append(members, rawjson.Member{Key: "ended", Value: "true"})
	}
	if s.PartOf != "" {
		members = append(members, rawjson.Member{Key: "part_of", Value: rawjson.String(s.PartOf)})
	}
	if len(members) == 0 {
		return WithoutStated(properties)
	}
	return properties.With(StatedKey, rawjson.Value(rawjson.NewObject(members...)))
}

// WithoutStated returns the properties less the record of stated dates.
func WithoutStated(properties rawjson.Object) rawjson.Object {
	if !strings.Contains(string(properties), `"`+StatedKey+`"`) {
		return properties
	}
	return properties.Without(StatedKey)
}

// Until returns the stated dates with another end. Zero opens the end.
func (s Stated) Until(end moment.Time) Stated {
	s.Ended = end != 0 && (s.Ended || s.ValidTo == 0)
	s.ValidTo = end
	return s
}

// Key returns the key of a fact in the form in which keys are compared.
func Key(fact *graph.Node) string {
	if !strings.Contains(string(fact.Properties), `"key"`) {
		return ""
	}
	return normalKey(fact.Text("key"))
}

func normalKey(key string) string { return strings.ToLower(strings.TrimSpace(key)) }

// readTime falls back on a value that is no time, as an imported file may hold anything.
func readTime(value rawjson.Value, fallback moment.Time) moment.Time {
	if value.Kind() == rawjson.KindNull {
		return 0
	}
	t, err := moment.Parse(value.Text())
	if err != nil {
		return fallback
	}
	return t
}

func writeTime(t moment.Time) rawjson.Value {
	if t == 0 {
		return "null"
	}
	return rawjson.String(t.String())
}

// endOf returns the end of a validity, which is forever if it is open.
func endOf(v graph.Validity) moment.Time {
	if v.ValidTo == 0 {
		return forever
	}
	return v.ValidTo
}

// between is the reverse of endOf.
func between(start, end moment.Time) graph.Validity {
	if end == forever {
		end = 0
	}
	return graph.Validity{ValidFrom: start, ValidTo: end}
}

func isEmpty(v graph.Validity) bool { return endOf(v) <= v.ValidFrom }
