package fault

import "strings"

// Command is a command that an error suggests for the memory in question, such
// as "check --accept". Give it to New as an argument for %s. Only the process
// that shows the error knows which flag reaches that memory from its user's shell.
type Command string

func (c Command) String() string { return c.With("") }

// With returns the command as a message quotes it, with a flag such as " -m work".
func (c Command) With(flag string) string { return "`loregraph " + string(c) + flag + "`" }

// WithFlag returns err with the flag added to each command that it suggests.
func WithFlag(err error, flag string) *Error {
	e := From(err)
	for _, c := range e.Commands {
		e.Message = strings.ReplaceAll(e.Message, c.String(), c.With(flag))
	}
	e.Commands = nil
	return e
}
