package planning

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

// Op is the operator of a condition or an effect.
type Op string

// The operators.
const (
	Eq     Op = "eq"
	Ne     Op = "ne"
	Gt     Op = "gt"
	Ge     Op = "ge"
	Lt     Op = "lt"
	Le     Op = "le"
	Exists Op = "exists"

	Set    Op = "set"
	Add    Op = "add"
	Sub    Op = "sub"
	Delete Op = "delete"
)

// Condition is a test of one key of the world. A missing key passes only ne,
// and exists with the value false.
type Condition struct {
	Key   string        `json:"key" arg:"required"`
	Op    Op            `json:"op" arg:"required,enum=eq|ne|gt|ge|lt|le|exists"`
	Value rawjson.Value `json:"value,omitempty"`
}

// Effect is a change to one key of the world. add and sub count a missing key as 0.
type Effect struct {
	Key   string        `json:"key" arg:"required"`
	Op    Op            `json:"op" arg:"required,enum=set|add|sub|delete"`
	Value rawjson.Value `json:"value,omitempty"`
}

func (c Condition) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", c.Key, c.Op, c.Value))
}

func (e Effect) String() string { return Condition(e).String() }

func (o Op) needsNumber() bool { return slices.Contains([]Op{Gt, Ge, Lt, Le, Add, Sub}, o) }

// checkRules refuses conditions or effects that could never be worked out.
func checkRules[T Condition | Effect](argument string, rules []T) error {
	const most = 200
	if len(rules) > most {
		return fault.New(fault.TooLarge, "%s lists %d items; the limit is %d. Split it", argument, len(rules), most)
	}
	for i, rule := range rules {
		if err := checkRule(Condition(rule)); err != nil {
			return fmt.Errorf("%s[%d]: %w", argument, i, err)
		}
	}
	return nil
}

func checkRule(r Condition) error {
	switch kind := r.Value.Kind(); {
	case r.Key == "":
		return fault.Invalid("key is empty. Name a key of the world state")
	case r.Op == Delete || (r.Op == Exists && (kind == rawjson.KindNull || kind == rawjson.KindBoolean)):
		return nil
	case r.Op == Exists:
		return fault.Invalid("exists takes true, false or no value")
	case kind == rawjson.KindNull:
		return fault.Invalid("%s needs a value. To test or remove a key, use exists or delete", r.Op)
	case r.Op.needsNumber() && kind != rawjson.KindNumber:
		return fault.Invalid("%s needs a number, and %s is a %s. Write it without quotes, or use eq or set", r.Op, fault.Quote(r.Value.Text()), kind)
	}
	return checkNumber(r.Key, r.Value)
}

// checkNumber refuses a number such as 1e999999, on which exact arithmetic would be slow.
func checkNumber(key string, v rawjson.Value) error {
	const longest = 60
	_, exponent, _ := strings.Cut(strings.ToLower(string(v)), "e")
	if v.Kind() == rawjson.KindNumber && (len(v) > longest || len(strings.TrimLeft(exponent, "+-0")) > 2) {
		return fault.Invalid("the number for %s is too long or too far from 1. Use up to %d digits and an exponent below 100", fault.Quote(key), longest)
	}
	return nil
}

// checkKind refuses a condition or an effect that would compare or add a number and something else.
func (c Condition) checkKind(have rawjson.Value) error {
	a, b := c.Value.Kind(), have.Kind()
	numberAndText := a == rawjson.KindNumber && b == rawjson.KindString || a == rawjson.KindString && b == rawjson.KindNumber
	matters := c.Op.needsNumber() || numberAndText && (c.Op == Eq || c.Op == Ne)
	if a == b || b == rawjson.KindNull || !matters {
		return nil
	}
	return fault.Invalid("%s mixes a %s with the %s %s that %s holds or is set to. Use one kind of value for that key",
		fault.Quote(c.String()), a, b, fault.Quote(have.Text()), fault.Quote(c.Key))
}

// holdsFor tests a value, which is absent if the key is missing.
func (c Condition) holdsFor(have rawjson.Value) bool {
	switch {
	case c.Op == Exists:
		return (have != "") == (c.Value != "false")
	case c.Op == Eq || c.Op == Ne:
		return (have != "" && rawjson.Equal(have, c.Value)) == (c.Op == Eq)
	case have.Kind() != rawjson.KindNumber:
		return false
	}
	order := rawjson.CompareNumbers(have, c.Value)
	return float64(order)*c.direction() > 0 || order == 0 && (c.Op == Ge || c.Op == Le)
}

// after returns what the effect makes of a value. Arithmetic is exact: 0.1 and 0.2 make 0.3.
func (e Effect) after(have rawjson.Value) rawjson.Value {
	switch e.Op {
	case Set:
		return e.Value
	case Delete:
		return ""
	default:
		sum := new(big.Rat).Add(exact(have), e.delta())
		places, _ := sum.FloatPrec()
		return rawjson.Value(sum.FloatString(places))
	}
}

func (e Effect) delta() *big.Rat {
	if e.Op == Sub {
		return new(big.Rat).Neg(exact(e.Value))
	}
	return exact(e.Value)
}

func exact(v rawjson.Value) *big.Rat {
	if r, ok := new(big.Rat).SetString(string(v)); ok {
		return r
	}
	return new(big.Rat)
}

// unmet returns the conditions that fail in a state.
func unmet(conditions []Condition, state rawjson.Object) (failed []Condition, err error) {
	for _, c := range conditions {
		have := state.Get(c.Key)
		if err := c.checkKind(have); err != nil {
			return nil, err
		}
		if !c.holdsFor(have) {
			failed = append(failed, c)
		}
	}
	return failed, nil
}

func list[T fmt.Stringer](rules []T) string { return strings.Join(toStrings(rules), " and ") }

func toStrings[T fmt.Stringer](items []T) (texts []string) {
	for _, item := range items {
		texts = append(texts, item.String())
	}
	return texts
}
