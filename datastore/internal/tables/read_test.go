package tables

import "testing"

func TestPropertiesThatOtherProgramsWroteBecomeAnObject(t *testing.T) {
	for stored, want := range map[string]string{
		``:                      `{}`,
		`{"b":1,"a":2}`:         `{"b":1,"a":2}`,
		` { "b" : [ 1, 2.0 ] }`: `{"b":[1,2.0]}`,
		`[1]`:                   `{"value":[1]}`,
		`no JSON`:               `{"value":"no JSON"}`,
	} {
		if got := properties(stored); string(got) != want {
			t.Errorf("%q becomes %s, not %s", stored, got, want)
		}
	}
}
