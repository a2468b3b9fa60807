package rawjson

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

func TestCleanGivesOneSpelling(t *testing.T) {
	for in, want := range map[string]Value{
		`{ "n" : 9007199254740993, "p": 0.10 }`: `{"n":9007199254740993,"p":0.10}`,
		`{"a":1,"b":[[],{}],"a":2}`:             `{"a":2,"b":[[],{}]}`,
		`"\u00e9\ud83d\ude42\u003c\/"`:          `"é🙂</"`,
		`[{"a":{"b":1,"\u0062":2},"c":3}]`:      `[{"a":{"b":2},"c":3}]`,
		`"\b\f\\b` + "\u2028" + `"`:             `"\u0008\u000c\\b\u2028"`,
		`["a\u0000b","\ud800"]`:                 `["a\u0000b","` + "\ufffd" + `"]`,
	} {
		if got, err := Clean([]byte(in)); err != nil || got != want {
			t.Errorf("Clean(%s) = %s, %v; want %s", in, got, err, want)
		}
	}
}

func TestStringsAreSpelledAsMemoriesHoldThem(t *testing.T) {
	const want = `"\u0008\u000c\\f\u2028\u2029\n<` + "\ufffd" + `"`
	if got := String("\b\f\\f\u2028\u2029\n<\xff"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzCleanKeepsTheMeaning(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"\\\""}],"":null}`, `[[],[[]]]`, `-1e5`, "\"\xff\"", `{`} {
		f.Add([]byte(seed))
	}
	decode := func(t *testing.T, data []byte) (v any) {
		d := json.NewDecoder(bytes.NewReader(data))
		d.UseNumber()
		if err := d.Decode(&v); err != nil {
			t.Fatal(err)
		}
		return v
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Clean(data)
		if (err == nil) != json.Valid(data) {
			t.Fatalf("Clean(%q): %v", data, err)
		}
		if err == nil && !reflect.DeepEqual(decode(t, data), decode(t, []byte(got))) {
			t.Fatalf("Clean(%q) = %q", data, got)
		}
	})
}

func TestObjectEdits(t *testing.T) {
	o := Object(`{"a.b":1,"c":{"d":"x\ny"},"e":null}`)
	if got := o.Merge(`{"z":true,"a.b":2}`).Without("e"); got != `{"a.b":2,"c":{"d":"x\ny"},"z":true}` {
		t.Errorf("got %s", got)
	}
	if o.Get("a.b") != "1" || o.Get("d") != "" || o.With("c", "").Get("c") != "" {
		t.Error("Get or With went wrong")
	}
	if got := slices.Collect(Value(o).Leaves()); !slices.Equal(got, []Value{`1`, `"x\ny"`}) {
		t.Errorf("leaves: %v", got)
	}
}

func TestNumbersCompareExactly(t *testing.T) {
	rising := []Value{"-1e400", "-2", "-1.5", "0", "1e-400", "0.05", "0.5", "9007199254740992", "9007199254740993", "1e400"}
	for i := 1; i < len(rising); i++ {
		if CompareNumbers(rising[i-1], rising[i]) >= 0 || CompareNumbers(rising[i], rising[i-1]) <= 0 {
			t.Errorf("%s should be below %s", rising[i-1], rising[i])
		}
	}
	if !Equal(`{"a":100,"b":-0}`, `{"b":0.0,"a":1e2}`) || Equal(`1`, `"1"`) {
		t.Error("Equal went wrong")
	}
	if !Value("3.0").IsInteger() || !Value("0").IsInteger() || Value("3.5").IsInteger() {
		t.Error("IsInteger went wrong")
	}
}
