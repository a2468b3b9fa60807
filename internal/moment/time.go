// Package moment is the memory's notion of time: UTC, to the microsecond as
// DuckDB keeps it, in eight bytes, with zero for "not set".
package moment

import (
	"time"

	"loregraph/internal/rawjson"
)

// Time is an instant. Times compare with < and >, and the zero Time, which
// means "not set", comes before every other.
type Time int64

// epoch shifts Unix microseconds so that no real date is zero.
const epoch = 1 << 60

// Of converts from the standard library's time.
func Of(t time.Time) Time { return Time(t.UnixMicro() + epoch) }

// Now returns the present.
func Now() Time { return Of(time.Now()) }

// Std converts to the standard library's time, in UTC.
func (t Time) Std() time.Time { return time.UnixMicro(int64(t) - epoch).UTC() }

// Add returns t moved by d.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Microseconds()) }

// Seconds drops the fraction of a second.
func (t Time) Seconds() Time {
	if t == 0 {
		return 0
	}
	return Of(t.Std().Truncate(time.Second))
}

// String returns RFC 3339 in UTC, or nothing for the zero Time.
func (t Time) String() string {
	if t == 0 {
		return ""
	}
	return t.Std().Format(time.RFC3339Nano)
}

// Day returns the date that a person in a zone would give for t, or nothing for the zero Time.
// Midnight in UTC is taken for a date that was given in UTC, and keeps its day in every zone.
func (t Time) Day(zone *time.Location) string {
	if t == 0 {
		return ""
	}
	if day := t.Std(); day.Equal(day.Truncate(24 * time.Hour)) {
		return day.Format(time.DateOnly)
	}
	return t.Std().In(zone).Format(time.DateOnly)
}

// DayInWords is Day for a sentence that a person reads: 1 Mar 2027.
func (t Time) DayInWords(zone *time.Location) string {
	day, _ := time.Parse(time.DateOnly, t.Day(zone))
	return day.Format("2 Jan 2006")
}

// MarshalJSON writes String, or null for the zero Time.
func (t Time) MarshalJSON() ([]byte, error) {
	if t == 0 {
		return []byte("null"), nil
	}
	return []byte(`"` + t.String() + `"`), nil
}

// UnmarshalJSON reads what Parse reads; null and "" are the zero Time.
func (t *Time) UnmarshalJSON(data []byte) (err error) {
	text := rawjson.Value(data).Text() // a bare year arrives as a number
	if text == "" {
		*t = 0
		return nil
	}
	*t, err = Parse(text)
	return err
}
