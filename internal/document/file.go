package document

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"loregraph/internal/fault"
	"loregraph/internal/textfile"
)

// ReadAllowed returns the content and the real path of a file within one of the
// folders. For any other path its error is the same, whether or not the file
// exists. It never opens memoryFile, since closing that would release its lock.
func ReadAllowed(path string, folders []string, memoryFile string) (data []byte, realPath string, err error) {
	realPath = followLinks(path)
	for _, folder := range folders {
		for _, base := range []string{followLinks(folder), folder} {
			name, err := filepath.Rel(base, realPath)
			if err != nil || !filepath.IsLocal(name) {
				continue
			}
			data, err := readWithin(folder, name, memoryFile)
			_, refused := errors.AsType[*fault.Error](err)
			switch {
			case err == nil || refused:
				return data, realPath, err
			case errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission):
				return nil, "", textfile.Unreadable(path, err)
			}
		}
	}
	return nil, "", fault.Invalid("%s is not within a folder that the user has allowed. Pass its content as text, or ask the user to start Loregraph with --allow FOLDER", fault.Quote(path))
}

// followLinks gives one file one path. It is not the access check: os.Root is.
func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

func readWithin(folder, name, memoryFile string) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return ReadFile(root, name, memoryFile)
}

// ReadFile returns the content of an ordinary file under root, unless that is memoryFile.
func ReadFile(root *os.Root, name, memoryFile string) ([]byte, error) {
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	}
	if own, err := os.Stat(memoryFile); err == nil && os.SameFile(info, own) {
		return nil, fault.Invalid("%s is this memory's own file, not a document", fault.Quote(name))
	}
	if !info.Mode().IsRegular() {
		return nil, fault.Invalid("%s is not an ordinary file. Name a file of text; %s reads a folder of notes", fault.Quote(name), fault.Command("import"))
	}
	limit, errOverLimit := int64(MaxSize), errTooLong
	if isPacked(name) {
		limit, errOverLimit = maxPackedSize, tooLarge("be a file of %d MiB at most", maxPackedSize>>20)
	}
	if info.Size() > limit {
		return nil, errOverLimit
	}
	// If a pipe has replaced the file since the check, opening it must not wait for a writer.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead)) // to grow it would take twice the RAM
	size, err := data.ReadFrom(io.LimitReader(file, limit+1))
	if size > limit {
		return nil, errOverLimit
	}
	return data.Bytes(), err
}
