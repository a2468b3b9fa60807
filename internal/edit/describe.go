package edit

import (
	"strings"

	"loregraph/internal/rawjson"
)

// Describe returns a heading followed by the properties, as in "Ana; role: lead".
func Describe(heading string, properties rawjson.Object) string {
	parts := []string{heading}
	for key, value := range WithoutBookkeeping(properties).All() {
		if text := value.Text(); text != "" && text != heading && key != "source" {
			parts = append(parts, key+": "+text)
		}
	}
	return strings.Join(parts, "; ")
}
