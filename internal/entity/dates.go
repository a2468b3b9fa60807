package entity

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// Dates is what the forks of the official server note about an item. That server itself keeps none.
type Dates struct {
	// Created is when the item was stored there, or else when it was last changed.
	Created, Updated moment.Time
	graph.Validity
}

// earliestStamp is before any such server ran. An earlier time of storing stands for "unknown".
var earliestStamp = moment.Of(time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC))

// ReadDates finds the dates among an item's properties, or in their "metadata".
// It returns those that it can read, and what is wrong with the first that it can't.
func ReadDates(properties rawjson.Object, zone *time.Location) (d Dates, problem error) {
	take := func(into *moment.Time, read func(string, *time.Location) (moment.Time, error), key string, value rawjson.Value) {
		at, err := read(value.Text(), zone)
		if err != nil {
			problem = cmp.Or(problem, fmt.Errorf("its %s is kept only as a property: %w", fault.Quote(key), err))
		}
		*into = cmp.Or(*into, at)
	}
	for _, object := range []rawjson.Object{properties, rawjson.Object(properties.Get("metadata"))} {
		for key, value := range object.All() {
			switch strings.ReplaceAll(strings.ToLower(key), "_", "") {
			case "timestamp", "ts", "createdat", "created", "addedat":
				take(&d.Created, pastStamp, key, value)
			case "updatedat", "updated", "lastupdated", "lastmodified", "modifiedat":
				take(&d.Updated, pastStamp, key, value)
			case "validfrom":
				take(&d.ValidFrom, moment.ParseStamp, key, value)
			case "validto", "validuntil":
				take(&d.ValidTo, moment.ParseStamp, key, value)
			}
		}
	}
	d.Created = cmp.Or(d.Created, d.Updated)
	d.Updated = max(d.Created, d.Updated)
	return d, problem
}

// pastStamp reads a time at which something was stored. One in the future would hide a fact until then.
func pastStamp(text string, zone *time.Location) (moment.Time, error) {
	at, err := moment.ParseStamp(text, zone)
	if at != 0 && (at < earliestStamp || at > moment.Now()) {
		return 0, fmt.Errorf("%s is not between the year 2000 and now", fault.Quote(text))
	}
	return at, err
}

// openingDate matches "[2025-03-01] Moved" and "2025-03-01 09:00: Moved", but not "2025-03-01 is the deadline".
var openingDate = regexp.MustCompile(`^\s*[\[(]?(\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::[\d.]+)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?)?)(?:[\])：]|:\s| [-–—|] )`)

// ObservedAt returns when an observation was made, by its properties or else by a date
// that opens its text. It returns zero if neither tells.
func ObservedAt(observation rawjson.Object, zone *time.Location) (moment.Time, error) {
	d, problem := ReadDates(observation, zone)
	if d.Created != 0 {
		return d.Created, problem
	}
	written := observation.Get("date").Text()
	if match := openingDate.FindStringSubmatch(observation.Get("text").Text()); match != nil {
		written = cmp.Or(written, match[1])
	}
	at, err := moment.ParseStamp(written, zone) // it may tell of history, so it has no earliest year
	if at > moment.Now() {
		err = fmt.Errorf("%s is in the future, and the fact would be hidden until then", fault.Quote(written))
	}
	if err != nil {
		return 0, cmp.Or(problem, fmt.Errorf("its date is not used as its start: %w", err))
	}
	return at, problem
}
