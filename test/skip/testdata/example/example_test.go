// Package example holds the tests that test/skip runs to see how they are reported.
package example

import (
	"testing"

	"loregraph/test/skip"
)

func TestInstallable(t *testing.T) {
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		t.Run(name, func(t *testing.T) {
			skip.Without(t, skip.Need{What: "a tool", Remedy: skip.InstallAll})
		})
	}
}

func TestOptional(t *testing.T) {
	skip.Without(t, skip.Need{What: "another system", Remedy: "run it there", Optional: true})
}

func TestFailing(t *testing.T) {
	t.Error("this fails on purpose")
}
