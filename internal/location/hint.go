package location

import (
	"os"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/shell"
)

// Flag returns what a printed command needs to reach this memory, such as
// " -m work". It is empty if a bare command would, and holds no password.
func (l Location) Flag() string {
	if named, err := Locate(l.Name); err != nil || named.Path != l.Path {
		return " -m " + shell.Word(l.Path)
	}
	if l.Name == DefaultName && caller.IsUnset(os.Getenv("LOREGRAPH_MEMORY")) {
		return ""
	}
	return " -m " + shell.Word(l.Name)
}

// Command returns a command that reaches this memory, as a message quotes it.
// An error carries a fault.Command instead.
func (l Location) Command(command fault.Command) string { return command.With(l.Flag()) }

// Explain returns the text of an error, whose commands then reach this memory.
func (l Location) Explain(err error) string { return fault.WithFlag(err, l.Flag()).Message }

// Argument returns what names the memory on a command line. It holds no password.
func (l Location) Argument() string {
	if l.IsNamed(l.Name) {
		return l.Name
	}
	return l.Path
}
