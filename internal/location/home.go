package location

import (
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"

	"loregraph/internal/caller"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

// Home returns the folder of named memories.
func Home() (string, error) {
	if home := os.Getenv("LOREGRAPH_HOME"); !caller.IsUnset(home) {
		return Absolute(home)
	}
	data, err := dataFolder(runtime.GOOS)
	return filepath.Join(data, "loregraph"), err
}

// dataFolder returns the system's folder for a user's data. If its answer ever
// changes, that user's memories seem lost. Libraries for XDG answer otherwise:
// they follow XDG_DATA_HOME on macOS and Windows too, and they need HOME.
func dataFolder(system string) (string, error) {
	variable, standard := "XDG_DATA_HOME", ".local/share"
	switch system {
	case "windows":
		variable, standard = "LOCALAPPDATA", "AppData/Local"
	case "darwin":
		variable, standard = "", "Library/Application Support"
	}
	if data := os.Getenv(variable); filepath.IsAbs(data) {
		return data, nil
	}
	return Absolute("~/" + standard)
}

// Absolute makes a path absolute. It expands a leading "~", which no shell
// does for a path in a client's configuration.
func Absolute(path string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		home, err := userFolder()
		return filepath.Join(home, path[1:]), err
	}
	return filepath.Abs(path)
}

func userFolder() (string, error) {
	if home, err := os.UserHomeDir(); err == nil {
		return home, nil
	}
	// Some clients start their servers with an empty environment.
	if account, err := user.Current(); err == nil && account.HomeDir != "" {
		return account.HomeDir, nil
	}
	return "", fault.New(fault.Unavailable, "your home folder is unknown. Set LOREGRAPH_HOME to the folder for your memories")
}

// resolve follows the symlinks in as much of an absolute path as exists.
func resolve(path string) (string, error) {
	parent := filepath.Dir(path)
	if disk.Exists(path) || parent == path {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil {
			// Perhaps a drive is not mounted: a new memory here would hide the real one.
			return "", fault.New(fault.Unavailable, "%s leads nowhere (%v). Mend the link or mount its drive", path, err)
		}
		return resolved, nil
	}
	parent, err := resolve(parent)
	return filepath.Join(parent, filepath.Base(path)), err
}
