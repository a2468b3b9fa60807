package moment

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/fault"
)

var (
	clockPart = regexp.MustCompile(`(?:T|,? +(?:AT +)?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? *(AM|PM)? *(?:Z|UTC|GMT)? *(?:([+-])(\d\d?):?(\d\d)?)?$`)
	yearLast  = regexp.MustCompile(`^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})$`)
	weekday   = regexp.MustCompile(`^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? +`)
	ordinal   = regexp.MustCompile(`(\d)(?:ST|ND|RD|TH)\b`)

	dayLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006年1月2日",
		"2 January 2006", "2 Jan 2006", "2-Jan-2006", "January 2 2006", "Jan 2 2006",
	}
	periodLayouts = []string{"2006-1", "2006/1", "January 2006", "Jan 2006", "2006"}
)

// Parse reads a date, or a date and a time, in any spelling that has one
// meaning. With no offset it is UTC; a day, month or year means its start.
func Parse(text string) (Time, error) {
	const longest = 64
	if len(text) > longest {
		return 0, unreadable(text)
	}
	if t, err := time.Parse(time.RFC3339Nano, text); err == nil {
		return inRange(t, text)
	}
	date := strings.ToUpper(strings.TrimSpace(text))
	var sinceMidnight time.Duration
	clock := clockPart.FindStringSubmatch(date)
	if clock != nil {
		parsed, ok := readClock(clock)
		if !ok {
			return 0, unreadable(text)
		}
		sinceMidnight = parsed
		date = strings.TrimSuffix(date, clock[0])
	}
	if m := yearLast.FindStringSubmatch(date); m != nil {
		day, month := number(m[1]), number(m[2])
		if day != month && max(day, month) <= 12 {
			return 0, fault.Invalid("the date %s is ambiguous: day and month could be either way round. Write it as YYYY-MM-DD", fault.Quote(text))
		}
		date = m[3] + "-" + strconv.Itoa(min(day, month)) + "-" + strconv.Itoa(max(day, month))
	}
	date = ordinal.ReplaceAllString(weekday.ReplaceAllString(date, ""), "$1")
	date = strings.Join(strings.Fields(strings.ReplaceAll(date, ",", " ")), " ")
	layouts := dayLayouts
	if clock == nil {
		layouts = slices.Concat(dayLayouts, periodLayouts)
	}
	for _, layout := range layouts {
		if day, err := time.Parse(layout, date); err == nil {
			return inRange(day.Add(sinceMidnight), text)
		}
	}
	return 0, unreadable(text)
}

// readClock turns a match of clockPart into the time since midnight UTC.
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
	if hour > 23 || minute > 59 || second > 59 || number(m[7]) > 23 || number(m[8]) > 59 {
		return 0, false
	}
	offset := number(m[7])*60 + number(m[8])
	if m[6] == "-" {
		offset = -offset
	}
	micros := number((m[4] + "000000")[:6])
	return time.Duration((hour*60+minute-offset)*60+second)*time.Second + time.Duration(micros)*time.Microsecond, true
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // an empty group is zero
	return n
}

// inRange refuses what RFC 3339 could not write back.
func inRange(t time.Time, text string) (Time, error) {
	if year := t.UTC().Year(); year < 1 || year > 9999 {
		return 0, fault.Invalid("the date %s is outside the years 1 to 9999", fault.Quote(text))
	}
	return Of(t), nil
}

func unreadable(text string) error {
	return fault.Invalid("%s is not a date. Write 2025-03-01, or 2025-03-01T09:00:00+09:00 with a time", fault.Quote(text))
}
