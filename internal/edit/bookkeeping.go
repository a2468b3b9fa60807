package edit

import (
	"slices"
	"strings"

	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
)

// ImportRecord is the property in which a document keeps what its last import gave it.
const ImportRecord = "_import"

// WithoutBookkeeping leaves out the properties that merges, imports and dates keep for
// their own use, and the copies of them that a later import has set aside.
func WithoutBookkeeping(properties rawjson.Object) rawjson.Object {
	if !strings.Contains(string(properties), `"_`) {
		return properties
	}
	return rawjson.NewObject(slices.DeleteFunc(properties.Members(), func(m rawjson.Member) bool {
		key := OriginalKey(m.Key)
		return key == MergedIDs || key == MergedValues || key == succession.StatedKey || key == ImportRecord
	})...)
}

// OriginalKey returns "role" for "role (imported 2)", where an import has set
// a differing value aside. Any other key is returned as it is.
func OriginalKey(key string) string {
	original, _, _ := strings.Cut(key, " (imported")
	return original
}
