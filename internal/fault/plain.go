package fault

import "fmt"

// Plain is a failure as a person is told of it. A Message speaks to an agent:
// it names tools and ids. This names things, and a remedy that the page offers.
type Plain struct {
	Text string `json:"text"`
	// Field is the argument that is wrong, such as "valid_to" or "properties.age".
	Field string `json:"field,omitempty"`
}

// ForPerson adds to an error its wording for a person, in whole sentences.
func ForPerson(err error, format string, args ...any) error {
	return InField(err, "", format, args...)
}

// InField is ForPerson for an error that one field of a form has caused.
func InField(err error, field, format string, args ...any) error {
	e := From(err)
	e.Plain = &Plain{Text: fmt.Sprintf(format, args...), Field: field}
	return e
}
