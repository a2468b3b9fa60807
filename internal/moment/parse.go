package moment

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/period"
	"loregraph/internal/wording"
)

var (
	clockPart = regexp.MustCompile(`(?:T|,? +(?:AT +)?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? *(AM|PM)? *(Z|UTC|GMT)? *(?:([+-])(\d\d?):?(\d\d)?)?$`)
	yearLast  = regexp.MustCompile(`^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})$`)
	weekday   = regexp.MustCompile(`^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? +`)
	ordinal   = regexp.MustCompile(`(\d)(?:(?:ST|ND|RD|TH|ER)\b|\. )`)

	dayLayouts   = []string{"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006年1月2日", "2 Jan 2006", "2-Jan-2006", "Jan 2 2006"}
	monthLayouts = []string{"2006-1", "2006/1", "Jan 2006"}
)

// longestDate bounds the work on a text that is no date.
const longestDate = 64

// Parse is ParseIn for UTC. It is for what Loregraph has stored, which must mean the same to every reader.
func Parse(text string) (Time, error) { return ParseIn(text, time.UTC) }

// ParseIn reads a date, or a date and a time, in any spelling that has one meaning.
// With no offset it is in the zone; a day, month or year means its start.
func ParseIn(text string, zone *time.Location) (Time, error) {
	r, err := parse(text, zone, calendarDays)
	return r.First, err
}

// Range is all that a text covers: one instant, or a whole day, month or year. Last is inside it.
type Range struct{ First, Last Time }

// LastDay returns the start of the range's last day in a zone, if it has several days, and else zero.
func (r Range) LastDay(zone *time.Location) Time {
	year, month, day := r.Last.Std().In(zone).Date()
	start := Of(period.InZone(time.Date(year, month, day, 0, 0, 0, 0, time.UTC), zone))
	if r.Last == 0 || start <= r.First {
		return 0
	}
	return start
}

// dayReader reads a text in upper case as a run of days. It returns their bounds as midnights in UTC, or zeros.
type dayReader func(date string) (period.Span, error)

func parse(text string, zone *time.Location, readDays dayReader) (Range, error) {
	if len(text) > longestDate {
		return Range{}, unreadable(text)
	}
	if t, err := time.Parse(time.RFC3339Nano, text); err == nil {
		return instant(t, text)
	}
	date := strings.ToUpper(strings.TrimSpace(text))
	clock := clockPart.FindStringSubmatch(date)
	if clock != nil {
		date = strings.TrimSuffix(date, clock[0])
	}
	days, err := readDays(date)
	switch {
	case err != nil:
		return Range{}, err
	case days.To.IsZero():
		return Range{}, unreadable(text)
	case clock == nil:
		r, err := instant(period.InZone(days.From, zone), text)
		r.Last = min(Of(period.InZone(days.To, zone))-1, latest)
		return r, err
	}
	sinceMidnight, ok := readClock(clock)
	if !ok || days.To.Sub(days.From) != 24*time.Hour {
		return Range{}, unreadable(text)
	}
	if hasOffset := clock[6] != "" || clock[7] != ""; hasOffset {
		zone = time.UTC
	}
	return instant(period.InZone(days.From.Add(sinceMidnight), zone), text)
}

// calendarDays is the dayReader for dates that mean the same whenever they are read.
func calendarDays(date string) (period.Span, error) {
	if m := yearLast.FindStringSubmatch(date); m != nil {
		day, month := number(m[1]), number(m[2])
		if day != month && max(day, month) <= 12 {
			return period.Span{}, fault.Invalid("the date %s is ambiguous: day and month could be either way round. Write it as YYYY-MM-DD", fault.Quote(date))
		}
		date = m[3] + "-" + strconv.Itoa(min(day, month)) + "-" + strconv.Itoa(max(day, month))
	}
	date = plainWords(ordinal.ReplaceAllString(weekday.ReplaceAllString(date, ""), "$1 "))
	for _, layout := range dayLayouts {
		if first, err := time.Parse(layout, date); err == nil {
			return period.Span{From: first, To: first.AddDate(0, 0, 1)}, nil
		}
	}
	for _, layout := range monthLayouts {
		if first, err := time.Parse(layout, date); err == nil {
			return period.Span{From: first, To: first.AddDate(0, 1, 0)}, nil
		}
	}
	if first, err := time.Parse("2006", date); err == nil {
		return period.Span{From: first, To: first.AddDate(1, 0, 0)}, nil
	}
	return period.Span{}, nil
}

// plainWords turns "8 DE MAYO, 2025" into "8 May 2025".
func plainWords(date string) string {
	var words []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(date, ",", " ")) {
		if word[0] > '9' {
			if month := period.Month(strings.TrimSuffix(word, ".")); month != 0 {
				word = month.String()[:3]
			}
		}
		if word != "OF" && word != "DE" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// readClock turns a match of clockPart into the time since midnight, less its offset if it has one.
func readClock(m []string) (time.Duration, bool) {
	hour, minute, second := number(m[1]), number(m[2]), number(m[3])
	if m[5] != "" {
		if hour < 1 || hour > 12 {
			return 0, false
		}
		hour %= 12
		if m[5] == "PM" {
			hour += 12
		}
	}
	if hour > 23 || minute > 59 || second > 59 || number(m[8]) > 23 || number(m[9]) > 59 {
		return 0, false
	}
	offset := number(m[8])*60 + number(m[9])
	if m[7] == "-" {
		offset = -offset
	}
	micros := number((m[4] + "000000")[:6])
	return time.Duration((hour*60+minute-offset)*60+second)*time.Second + time.Duration(micros)*time.Microsecond, true
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // an empty group is zero
	return n
}

// latest is the last time that RFC 3339 can write.
var latest = Of(time.Date(10000, time.January, 1, 0, 0, 0, 0, time.UTC)) - 1

// instant refuses what RFC 3339 could not write back.
func instant(t time.Time, text string) (Range, error) {
	if year := t.UTC().Year(); year < 1 || year > 9999 {
		return Range{}, fault.ForPerson(fault.Invalid("the date %s is outside the years 1 to 9999", fault.Quote(text)),
			"%s is outside the years 1 to 9999.", wording.Quote(text))
	}
	return Range{Of(t), Of(t)}, nil
}

func unreadable(text string) error {
	return fault.ForPerson(fault.Invalid("%s is not a date. Write 2025-03-01, or 2025-03-01T09:00:00+09:00 with a time", fault.Quote(text)),
		"%s is not a date. Write it as year, month and day, such as 2025-03-01.", wording.Quote(text))
}
