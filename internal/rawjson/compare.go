package rawjson

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Equal reports whether a and b mean the same, whatever their key order or
// the spelling of their numbers.
func Equal(a, b Value) bool { return a == b || Canonical(a) == Canonical(b) }

// Canonical returns a spelling that all equal values share. It is for
// comparing and hashing, not for showing.
func Canonical(v Value) Value {
	switch v.Kind() {
	case KindObject:
		members := Object(v).Members()
		for i := range members {
			members[i].Value = Canonical(members[i].Value)
		}
		slices.SortFunc(members, func(a, b Member) int { return cmp.Compare(a.Key, b.Key) })
		return Value(NewObject(members...))
	case KindList:
		return v.mapItems(Canonical)
	case KindNumber:
		return parseDecimal(v).value()
	case KindString:
		if !isPlain(string(v)) {
			return String(v.Text())
		}
	default:
	}
	return v
}

// CompareNumbers orders two JSON numbers exactly, however many digits they have.
func CompareNumbers(a, b Value) int {
	x, y := parseDecimal(a), parseDecimal(b)
	if x.sign != y.sign {
		return cmp.Compare(x.sign, y.sign)
	}
	return x.sign * cmp.Or(cmp.Compare(x.exponent, y.exponent), cmp.Compare(x.digits, y.digits))
}

// IsInteger reports whether v is a number with no fraction, such as 3 or 3.0.
func (v Value) IsInteger() bool {
	if v.Kind() != KindNumber {
		return false
	}
	d := parseDecimal(v)
	return int64(len(d.digits)) <= d.exponent
}

// decimal is sign × 0.digits × 10^exponent, with no zero at either end of digits.
type decimal struct {
	sign     int
	digits   string
	exponent int64
}

func parseDecimal(v Value) decimal {
	text, negative := strings.CutPrefix(string(v), "-")
	d := decimal{sign: 1}
	if negative {
		d.sign = -1
	}
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		d.exponent, _ = strconv.ParseInt(text[e+1:], 10, 48) // out of range clamps
		text = text[:e]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	d.exponent += int64(len(digits) - len(fraction))
	d.digits = strings.TrimRight(digits, "0")
	if d.digits == "" {
		return decimal{}
	}
	return d
}

func (d decimal) value() Value {
	if d.sign == 0 {
		return "0"
	}
	text := "0." + d.digits + "e" + strconv.FormatInt(d.exponent, 10)
	if d.sign < 0 {
		text = "-" + text
	}
	return Value(text)
}
