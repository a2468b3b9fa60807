// Package skip is the only way in which a test is skipped. go test hides
// skips, so each one is also written to a file that test.sh sums up.
package skip

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

// test.sh sets these variables.
const (
	allVariable = "LOREGRAPH_TEST_ALL"   // not empty under --all
	logVariable = "LOREGRAPH_TEST_SKIPS" // the file that skips are added to
)

// InstallAll is the remedy for whatever the project installs by itself.
const InstallAll = "run ./test.sh --all"

// Need is something that a test cannot run without. The summary says
// "Without <What> (<Remedy>)", and groups the tests by those words.
type Need struct {
	What   string
	Remedy string
	// Optional marks what ./test.sh --all cannot provide, such as another
	// operating system. Lacking anything else is a failure under --all.
	Optional bool
}

// All reports whether the tests run under ./test.sh --all.
func All() bool { return os.Getenv(allVariable) != "" }

// Without ends a test that lacks something.
func Without(t testing.TB, need Need) {
	t.Helper()
	if All() && !need.Optional {
		t.Fatalf("this test needs %s, and --all does not let it be skipped", need.What)
	}
	if err := record(t.Name(), need); err != nil {
		t.Fatalf("the skip could not be recorded: %v", err)
	}
	t.Skipf("this test needs %s: %s", need.What, need.Remedy)
}

// record adds one line to the file. Several test binaries do so at once, which
// is safe because each line is a single write in append mode.
func record(test string, need Need) error {
	path := os.Getenv(logVariable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = fmt.Fprintf(file, "%s\t%s\t%s\t%s\n", need.What, need.Remedy, packageFolder(), test)
	return err
}

// packageFolder returns the folder of the package under test, such as "test/core".
func packageFolder() string {
	build, _ := debug.ReadBuildInfo() // every binary that is built in a module has it
	return strings.TrimSuffix(strings.TrimPrefix(build.Path, "loregraph/"), ".test")
}
