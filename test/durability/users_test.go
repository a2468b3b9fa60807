//go:build unix

package durability

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"loregraph/test/internal/harness"
)

const nobody = 65534

// openUser returns a user whose folder and binary any account can reach.
func openUser(t *testing.T) *harness.User {
	u := harness.NewUser(t)
	binary := filepath.Join(u.Dir, "loregraph")
	if os.Link(u.Binary, binary) != nil {
		u.Write(binary, u.Read(u.Binary))
	}
	u.Binary = binary
	for _, path := range []string{filepath.Dir(u.Dir), u.Dir, binary} {
		must(t, os.Chmod(path, 0o755))
	}
	return u
}

// unprivileged runs a command as an account that modes bind, which root is not.
func unprivileged(cmd *exec.Cmd) (output string, err error) {
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestOnlyItsUserReachesAMemory(t *testing.T) {
	u := openUser(t)
	owner := startOwner(u)
	owner.OK("add_node", note("a"))
	owner.OK("apply_schema", `{"yaml":"migrations: [{rename_node: {from: note, to: memo}}]"}`)
	must(t, filepath.Walk(u.Home, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
	t.Run("another account is refused", func(t *testing.T) {
		harness.NeedRoot(t)
		for _, mode := range []os.FileMode{0o700, 0o777} {
			must(t, os.Chmod(u.Home, mode))
			must(t, os.Chmod(filepath.Dir(u.File("memory")), mode))
			if out, err := unprivileged(u.Command("call", "get_node", `{"id":"a"}`)); err == nil || !strings.Contains(out, "not yours") {
				t.Errorf("in folders of mode %o another account got: %s", mode, out)
			}
		}
	})
}

func TestReadOnlyFolderOrFile(t *testing.T) {
	u := openUser(t)
	must(t, os.Chmod(u.Dir, 0o777))
	if out, err := unprivileged(u.Command("call", "add_node", note("a"))); err != nil {
		t.Fatal(out)
	}
	file := u.File("memory")
	before := u.Read(file)
	for _, c := range []struct {
		path           string
		closed, opened os.FileMode
	}{{filepath.Dir(file), 0o500, 0o700}, {file, 0o400, 0o600}} {
		must(t, os.Chmod(c.path, c.closed))
		out, err := unprivileged(u.Command("call", "add_node", note("b")))
		must(t, os.Chmod(c.path, c.opened))
		if err == nil || !strings.Contains(out, "read-only") || u.Read(file) != before {
			t.Errorf("with %s read-only: %s", c.path, out)
		}
	}
	wantNodes(u, 1)
}
