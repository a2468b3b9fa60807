package document

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"loregraph/internal/fault"
	"loregraph/internal/textfile"
)

// ReadAllowed returns the text and the real path of a file within one of the
// folders. For any other path its error is the same, whether or not the file
// exists. It never opens memoryFile, since closing that would release its lock.
func ReadAllowed(path string, folders []string, memoryFile string) (text, realPath string, err error) {
	realPath = followLinks(path)
	for _, folder := range folders {
		for _, base := range []string{followLinks(folder), folder} {
			name, err := filepath.Rel(base, realPath)
			if err != nil || !filepath.IsLocal(name) {
				continue
			}
			text, err := readWithin(folder, name, memoryFile)
			_, refused := errors.AsType[*fault.Error](err)
			switch {
			case err == nil || refused:
				return text, realPath, err
			case errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission):
				return "", "", textfile.Unreadable(path, err)
			}
		}
	}
	return "", "", fault.Invalid("%s is not within a folder that the user has allowed. Pass its content as text, or ask the user to start Loregraph with --allow FOLDER", fault.Quote(path))
}

// followLinks gives one file one path. It is not the access check: os.Root is.
func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

func readWithin(folder, name, memoryFile string) (string, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", err
	}
	defer root.Close()
	return ReadFile(root, name, memoryFile)
}

// ReadFile returns the text of an ordinary file under root, unless that is memoryFile.
func ReadFile(root *os.Root, name, memoryFile string) (string, error) {
	info, err := root.Stat(name)
	if err != nil {
		return "", err
	}
	if own, err := os.Stat(memoryFile); err == nil && os.SameFile(info, own) {
		return "", fault.Invalid("%s is this memory's own file, not a document", fault.Quote(name))
	}
	if !info.Mode().IsRegular() {
		return "", fault.Invalid("%s is not an ordinary file. Name a file of text; %s reads a folder of notes", fault.Quote(name), fault.Command("import"))
	}
	if info.Size() > MaxSize {
		return "", errTooLong
	}
	// If a pipe has replaced the file since the check, opening it must not wait for a writer.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxSize {
		return "", errTooLong
	}
	return decode(data), nil
}

// decode uses the character set that an HTML page declares, unless the page is valid UTF-8.
func decode(data []byte) string {
	if !utf8.Valid(data) && bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		if declared, name, _ := charset.DetermineEncoding(data, ""); name != "windows-1252" && name != "utf-8" {
			if decoded, err := declared.NewDecoder().Bytes(data); err == nil {
				data = decoded
			}
		}
	}
	return textfile.Decode(data)
}
