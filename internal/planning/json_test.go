package planning

import (
	"encoding/json"
	"reflect"
	"testing"

	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// Requests and replies cross a socket between processes, and are read back into the same types.
func TestTypesSurviveJSON(t *testing.T) {
	conditions := []Condition{
		{"cash", Ge, "9007199254740993"}, {"rate", Lt, "1.50"}, {"<a&b>", Eq, `{"z":1,"a":["é"]}`},
		{"door", Exists, ""}, {"door", Exists, "null"}, {"door", Exists, "false"},
	}
	effects := []Effect{{"cash", Sub, "0.10"}, {"door", Delete, ""}}
	constraints := []Constraint{{Kind: Gate, Skill: "pay", Reason: "it costs"}, {Kind: Forbidden, State: conditions}}
	state := rawjson.Object(`{"z":12345678901234567890,"a":"<é>"}`)
	for _, sent := range []any{
		conditions, effects, constraints,
		Skill{Name: "pay", Description: "Pay", Precondition: conditions, Effect: effects, Cost: 0.1, Successes: 2, Failures: 1},
		Skill{Name: "a+b", Precondition: []Condition{}, Effect: []Effect{}, Steps: []string{"a", "b"}, Cost: 1e-9},
		World{State: state, Episode: 2, Steps: 3},
		World{State: rawjson.Empty},
		Request{ID: "pay", Question: "Allow?", Client: "agent", Expires: moment.Now(), Approved: true, Terms: "abc"},
		Replayed{Step{Episode: 1, Number: 2, Skill: "pay", Before: state, After: rawjson.Empty, Success: new(false)}, "it failed"},
		Replayed{Step: Step{Before: rawjson.Empty, After: state}},
		Proposal{Name: "a+b", Steps: []string{"a", "b"}, Times: 2, Cost: 2.5, Precondition: conditions, Effect: effects, Constraints: constraints},
		Proposal{Precondition: []Condition{}, Effect: []Effect{}, Constraints: []Constraint{}},
		[]PlannedStep{{"pay", 1.0 / 3, true}, {"go", 1, false}},
	} {
		text, err := json.Marshal(sent)
		if err != nil {
			t.Fatal(err)
		}
		got := reflect.New(reflect.TypeOf(sent))
		if err := json.Unmarshal(text, got.Interface()); err != nil || !reflect.DeepEqual(got.Elem().Interface(), sent) {
			t.Errorf("%s came back as %+v, %v", text, got.Elem(), err)
		}
	}
}
