//go:build unix

package skip_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

const example = "./test/skip/testdata/example"

func inCheckout(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = harness.Root()
	return cmd
}

func TestTheScriptEndsWithWhatWasSkipped(t *testing.T) {
	const summary = `
Skipped: 6
  Without a tool (run ./test.sh --all):
    test/skip/testdata/example: TestInstallable/a, TestInstallable/b, TestInstallable/c and 2 more
  Without another system (run it there):
    test/skip/testdata/example: TestOptional
`
	out, err := inCheckout("./test.sh", example, "-skip", "Failing").CombinedOutput()
	if err != nil || !strings.HasSuffix(string(out), summary) {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestTheScriptFailsWhenATestDoes(t *testing.T) {
	out, err := inCheckout("./test.sh", example, "-run", "Failing").CombinedOutput()
	if err == nil {
		t.Errorf("it passed:\n%s", out)
	}
	harness.Holds(t, string(out), "this fails on purpose")
	harness.Holds(t, string(out), "Nothing was skipped.")
}

func TestAllAllowsOnlyOptionalSkips(t *testing.T) {
	cmd := inCheckout("go", "test", "-count=1", "-v", example)
	cmd.Env = append(os.Environ(), "LOREGRAPH_TEST_ALL=1", "LOREGRAPH_TEST_SKIPS=")
	out, _ := cmd.CombinedOutput() // it fails, as the next line expects
	harness.Holds(t, string(out), "--- FAIL: TestInstallable/a")
	harness.Holds(t, string(out), "--- SKIP: TestOptional")
}
