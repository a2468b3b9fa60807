// Package jobcontrol lets a process give up its locks before Ctrl-Z stops it.
package jobcontrol

// BeforeStop has nothing to do: a console on Windows stops no process.
func BeforeStop(func() (resume func())) {}
