package harness

import (
	"os"
	"path/filepath"
	"strings"

	"loregraph/internal/shell"
)

// StandInBrowser puts a shell script in the place of the user's browser, so that
// no test opens a real one. The script notes its link, and then runs the commands.
func (u *User) StandInBrowser(commands string) (links func() []string) {
	u.T.Helper()
	folder := u.T.TempDir()
	noted := u.Write(filepath.Join(folder, "links"), "")
	script := "#!/bin/sh\nprintf '%s\\n' \"$1\" >> " + shell.Word(noted) + "\n" + commands + "\n"
	for _, name := range []string{"xdg-open", "open"} {
		Must(u.T, os.Chmod(u.Write(filepath.Join(folder, name), script), 0o700))
	}
	u.Env = append(u.Env, "PATH="+folder+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() []string { return strings.Fields(u.Read(noted)) }
}
