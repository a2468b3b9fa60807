package extract

import (
	"encoding/json"
	"reflect"
	"testing"

	"loregraph/internal/llm"
)

func TestReportSurvivesJSON(t *testing.T) {
	for _, sent := range []Report{
		{Failed: []Loss{}, LeftOut: []Loss{}},
		{
			Entities: 1, Relations: 2, Facts: 3, Events: 4, Reused: 5, Ended: 6, ReadBefore: 7,
			Tokens: llm.Usage{Prompt: 8, Completion: 9, Total: 17, Requests: 2, Estimated: true},
			Failed: []Loss{{"doc:a#b", "no reply"}}, LeftOut: []Loss{{"doc:a#c", `facts: "<é>"`}},
		},
	} {
		text, err := json.Marshal(sent)
		if err != nil {
			t.Fatal(err)
		}
		var got Report
		if err := json.Unmarshal(text, &got); err != nil || !reflect.DeepEqual(got, sent) {
			t.Errorf("%s came back as %+v, %v", text, got, err)
		}
	}
}
