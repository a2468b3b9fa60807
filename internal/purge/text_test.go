package purge

import (
	"testing"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
)

func TestTheKeysOfStatedDatesCannotBePurged(t *testing.T) {
	stated := succession.Stated{Validity: graph.Validity{ValidFrom: 1, ValidTo: 2}, ClaimTo: 3, BorrowedStart: true, PartOf: "id"}
	keys := rawjson.Object(stated.Record(rawjson.Empty, graph.Validity{}).Get(succession.StatedKey)).Keys()
	if len(keys) != 5 {
		t.Fatalf("the record has the keys %q, want one for each of its five fields", keys)
	}
	for _, key := range keys {
		if _, err := NewText(key); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("purging %q: got %v, want a refusal", key, err)
		}
	}
	if _, err := NewText("hunter2"); err != nil {
		t.Errorf("purging a password: %v", err)
	}
}
