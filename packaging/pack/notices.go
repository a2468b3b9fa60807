package main

import (
	"bytes"
	"cmp"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"
)

const noticesHead = `Loregraph contains the work of others, under the terms that follow.

Go's runtime and standard library have the licence given for golang.org/x/sys.
DuckDB is the module go.duckdb.org/libduckdb. The libraries within it have their
licences in its source, https://github.com/duckdb/duckdb, under third_party/ and extension/.
PDFium is within the module github.com/klippa-app/go-pdfium. Through it, this software is based
in part on the work of the FreeType Team (https://freetype.org) and of the Independent JPEG Group.
`

var licenceFile = regexp.MustCompile(`(?i)^(.+-)?(licen[cs]e|copying|notice|patents)(-\w+)?(\.md|\.txt)?$`)

// notices gathers the licences of what the binary holds: the page's libraries, the modules linked
// into it, and what PDFium was built from, whose licences its module lacks.
func (p *packer) notices(binary string) entry {
	text := bytes.NewBufferString(noticesHead)
	p.err = errors.Join(p.err, addLicences(text, "The page", "internal/web/static/vendor"), addLicences(text, "PDFium", "packaging/pdfium"), addModules(text, binary))
	return entry{"THIRD-PARTY-NOTICES.txt", 0o644, text.Bytes()}
}

// addModules reads the module cache, which building the binary has filled.
func addModules(text *bytes.Buffer, binary string) error {
	build, err := buildinfo.ReadFile(binary)
	if err != nil {
		return err
	}
	cache, err := exec.Command("go", "env", "GOMODCACHE").Output()
	if err != nil {
		return fmt.Errorf("go env GOMODCACHE: %w", err)
	}
	for _, m := range build.Deps {
		folder, err := folderOf(cmp.Or(m.Replace, m), strings.TrimSpace(string(cache)))
		if err == nil {
			err = addLicences(text, m.Path+" "+m.Version, folder)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func folderOf(m *debug.Module, cache string) (string, error) {
	if m.Version == "(devel)" { // go.mod replaces it with a folder
		return m.Path, nil
	}
	path, pathErr := module.EscapePath(m.Path)
	version, versionErr := module.EscapeVersion(m.Version)
	return filepath.Join(cache, path+"@"+version), errors.Join(pathErr, versionErr)
}

// addLicences also looks in subfolders, where a module keeps the terms of code that it has copied.
func addLicences(text *bytes.Buffer, title, folder string) error {
	before, files := text.Len(), os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(path string, file fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file.IsDir() && file.Name() == "testdata":
			return fs.SkipDir
		case file.IsDir() || !licenceFile.MatchString(file.Name()):
			return nil
		}
		terms, err := fs.ReadFile(files, path)
		fmt.Fprintf(text, "\n%s\n%s: %s\n\n%s\n", strings.Repeat("=", 78), title, path, bytes.TrimRight(terms, "\r\n"))
		return err
	})
	if err == nil && text.Len() == before {
		err = errors.New("it has no licence file, so it can't be shipped")
	}
	if err != nil {
		return fmt.Errorf("%s in %s: %w", title, folder, err)
	}
	return nil
}
