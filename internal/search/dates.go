package search

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/moment"
)

// day counts days from 1970, in UTC.
type day int32

const secondsPerDay = 24 * 60 * 60

func dayOf(t moment.Time) day { return dayAt(t.Std()) }

func dayAt(t time.Time) day { return day(t.Truncate(24*time.Hour).Unix() / secondsPerDay) }

// period is a run of days; to is exclusive.
type period struct{ from, to day }

func periodOf(start time.Time, years, months, days int) period {
	return period{dayAt(start), dayAt(start.AddDate(years, months, days))}
}

func date(year int, month time.Month, dayOfMonth int) time.Time {
	return time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC)
}

// nearness is 1 inside a period, and falls to 0 over the week after it, since people
// often mention an event some days later.
func nearness(periods []period, d day) float64 {
	const fade = 7
	best := 0.0
	for _, p := range periods {
		if d >= p.from && d < p.to+fade {
			best = max(best, min(1, 1-float64(d-p.to+1)/(fade+1)))
		}
	}
	return best
}

// findPeriods reads the dates in a question, and marks the tokens that spell them.
func findPeriods(tokens []questionToken, now time.Time) []period {
	const mostPeriods = 64
	words := make([]string, 1+len(tokens)+4) // the blanks at both ends let readers look back and ahead freely
	for i, t := range tokens {
		words[1+i] = t.text
	}
	var periods []period
	for i := 0; i < len(tokens) && len(periods) < mostPeriods; i++ {
		before, rest := words[i], words[i+1:]
		found, used := calendarDate(before, rest, now)
		if used == 0 {
			found, used = relativeDate(rest, now)
		}
		for j := range used {
			tokens[i+j].dates = true
		}
		periods = append(periods, found...)
		i += max(used-1, 0)
	}
	return periods
}

// calendarDate reads 2023-05-08, 8 May 2023, May 8th, May 2023, in May or 2023.
func calendarDate(before string, w []string, now time.Time) (periods []period, used int) {
	var month time.Month
	var dayOfMonth int
	switch year := yearOf(w[0]); {
	case year != 0:
		m := numberUpTo(w[1], 12)
		if m == 0 || len(w[1]) != 2 {
			return []period{periodOf(date(year, 1, 1), 1, 0, 0)}, 1
		}
		if d := numberUpTo(w[2], 31); d != 0 {
			return []period{periodOf(date(year, time.Month(m), d), 0, 0, 1)}, 3
		}
		return []period{periodOf(date(year, time.Month(m), 1), 0, 1, 0)}, 2
	case ordinal(w[0]) != 0 && monthOf(w[1]) != 0:
		dayOfMonth, month, used = ordinal(w[0]), monthOf(w[1]), 2
	case ordinal(w[0]) != 0 && w[1] == "of" && monthOf(w[2]) != 0:
		dayOfMonth, month, used = ordinal(w[0]), monthOf(w[2]), 3
	case monthOf(w[0]) == 0:
		return nil, 0
	case ordinal(w[1]) != 0:
		dayOfMonth, month, used = ordinal(w[1]), monthOf(w[0]), 2
	case yearOf(w[1]) != 0 || beforeMonth[before]: // alone, May and June are also names
		month, used = monthOf(w[0]), 1
	default:
		return nil, 0
	}
	const yearsBack = 10
	first, last := now.Year()-yearsBack, now.Year()
	if year := yearOf(w[used]); year != 0 {
		first, last = year, year
		used++
	}
	for year := first; year <= last; year++ {
		if dayOfMonth == 0 {
			periods = append(periods, periodOf(date(year, month, 1), 0, 1, 0))
		} else {
			periods = append(periods, periodOf(date(year, month, dayOfMonth), 0, 0, 1))
		}
	}
	return periods, used
}

var (
	beforeMonth = setOf("in of during since last this early mid late until")
	counts      = strings.Fields("a one two three four five six seven eight nine ten")
)

// relativeDate reads today, yesterday, this week, last month, last Friday or 3 days ago.
func relativeDate(w []string, now time.Time) (periods []period, used int) {
	unit, back := "day", 0
	switch {
	case w[0] == "today":
		used = 1
	case w[0] == "yesterday":
		back, used = 1, 1
	case w[0] == "this":
		unit, used = w[1], 2
	case w[0] == "last" || w[0] == "past" || w[0] == "on":
		unit, back, used = w[1], 1, 2
	case w[2] == "ago":
		unit, used = strings.TrimSuffix(w[1], "s"), 3
		back = cmp.Or(numberUpTo(w[0], 1000), max(1, slices.Index(counts, w[0])))
	default:
		return nil, 0
	}
	switch unit {
	case "day", "night", "morning", "evening":
		return []period{periodOf(now.AddDate(0, 0, -back), 0, 0, 1)}, used
	case "week", "weekend":
		sinceMonday := (int(now.Weekday()) + 6) % 7
		return []period{periodOf(now.AddDate(0, 0, -sinceMonday-7*back), 0, 0, 7)}, used
	case "month":
		return []period{periodOf(date(now.Year(), now.Month()-time.Month(back), 1), 0, 1, 0)}, used
	case "year":
		return []period{periodOf(date(now.Year()-back, 1, 1), 1, 0, 0)}, used
	}
	for ago := back; ago < back+7; ago++ {
		if then := now.AddDate(0, 0, -ago); strings.EqualFold(then.Weekday().String(), unit) {
			return []period{periodOf(then, 0, 0, 1)}, used
		}
	}
	return nil, 0
}

func monthOf(word string) time.Month {
	for m := time.January; m <= time.December; m++ {
		if name := m.String(); strings.EqualFold(word, name) || strings.EqualFold(word, name[:3]) {
			return m
		}
	}
	return 0
}

func yearOf(word string) int {
	if year := numberUpTo(word, 2099); len(word) == 4 && year >= 1900 {
		return year
	}
	return 0
}

// ordinal reads a day of the month: 8 or 8th.
func ordinal(word string) int { return numberUpTo(strings.TrimRight(word, "stndrh"), 31) }

// numberUpTo returns 0 for anything but a number up to most.
func numberUpTo(word string, most int) int {
	if word == "" || word[0] > '9' {
		return 0
	}
	if n, err := strconv.Atoi(word); err == nil && n <= most {
		return n
	}
	return 0
}
