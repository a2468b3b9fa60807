package edit

import (
	"slices"
	"strings"

	"loregraph/internal/ingest/document"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
)

// WithoutBookkeeping leaves out the properties that merges, imports and dates keep for
// their own use, and the copies of them that a later import has set aside.
func WithoutBookkeeping(properties rawjson.Object) rawjson.Object {
	if !strings.Contains(string(properties), `"_`) {
		return properties
	}
	return rawjson.NewObject(slices.DeleteFunc(properties.Members(), func(m rawjson.Member) bool {
		key, _, _ := strings.Cut(m.Key, " (imported")
		return key == MergedIDs || key == MergedValues || key == succession.StatedKey || key == document.RecordKey
	})...)
}
