package vault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"loregraph/internal/document"
	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/textfile"
)

// listing is what a folder holds. Paths within it are written with "/".
type listing struct {
	folder  string // absolute, and free of symlinks
	found   []noteFile
	others  []string // files that are not notes
	folders []string // absolute; the folder itself, and those within it that were searched
	// unseen holds the files and folders that may be there, but could not be read.
	// The notes that came from them stay as they are.
	unseen map[string]bool
	report *importer.Report

	origins     origins
	dateFormats map[string]string // the answers of logseqDateFormat
}

// noteFile is a Markdown file. target differs from file if that is a symlink.
type noteFile struct {
	file, target string
	info         fs.FileInfo
}

// syncFile matches what Syncthing, iCloud, Dropbox, Nextcloud and Obsidian Sync leave beside a file.
var syncFile = regexp.MustCompile(`(?i)\.sync-conflict-\d|^\.syncthing\.|^~syncthing~|\.icloud$|\([^()]*conflicted copy[^()]*\)`)

var codexWorkingFile = regexp.MustCompile(`^memories(_v2)?/(raw_memories|phase2_workspace_diff|extensions/[^/]+/instructions)\.md$`)

// IsCodexWorkingFile reports whether a file, by its path from a folder, is a draft or a prompt that Codex keeps beside its memories.
func IsCodexWorkingFile(folder, file string) bool {
	return codexWorkingFile.MatchString(filepath.Base(folder) + "/" + file)
}

const (
	// maxEntries stops the listing of a whole disk, named by mistake.
	maxEntries = 500_000
	// maxDepth bounds the resolver, which holds each file once for every pair of folders above it.
	maxDepth = 32
)

func list(ctx context.Context, folder string, report *importer.Report) (*listing, error) {
	l := &listing{folder: folder, unseen: map[string]bool{}, report: report, dateFormats: map[string]string{}}
	entries := 0
	err := filepath.WalkDir(folder, func(full string, entry fs.DirEntry, err error) error {
		file := l.relative(full)
		entries++
		switch {
		case entries > maxEntries:
			return fault.New(fault.TooLarge, "%s is over the limit of %d files and folders, so nothing was changed. Import the folders that hold the notes", folder, maxEntries)
		case err != nil && file == ".":
			return textfile.Unreadable(folder, err)
		case err != nil:
			l.skipUnreadable(file, err)
		case file != "." && l.skips(file, entry.IsDir()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir() && strings.Count(file, "/") >= maxDepth:
			l.skipUnreadable(file, fmt.Errorf("it is over the limit of %d folders deep", maxDepth))
			return fs.SkipDir
		case entry.IsDir():
			l.folders = append(l.folders, full)
		case entry.Type()&fs.ModeSymlink != 0:
			l.addSymlink(file)
		default:
			l.add(file, file)
		}
		return ctx.Err()
	})
	return l, err
}

// listOne lists one file, and says nothing of the rest of its folder.
func listOne(folder, full string, report *importer.Report) (*listing, error) {
	info, err := os.Stat(full)
	if err != nil {
		return nil, textfile.Unreadable(full, err)
	}
	l := &listing{folder: folder, unseen: map[string]bool{".": true}, report: report, dateFormats: map[string]string{}}
	l.found = []noteFile{{l.relative(full), l.relative(full), info}}
	return l, nil
}

// relative returns a path as seen from the folder, or nothing if it lies outside.
func (l *listing) relative(full string) string {
	file, err := filepath.Rel(l.folder, full)
	if err != nil || !filepath.IsLocal(file) {
		return ""
	}
	return filepath.ToSlash(file)
}

// skips reports whether an entry is left out because of its name, and adds the reason to the report.
func (l *listing) skips(file string, isFolder bool) bool {
	switch dir, name := path.Split(file); {
	case !utf8.ValidString(name):
		l.report.Skip(strings.ToValidUTF8(file, "?"), "its name is not UTF-8. Rename it")
	case syncFile.MatchString(name):
		// iCloud puts ".a.md.icloud" in the place of a note that it has moved off the disk.
		if evicted, ok := strings.CutSuffix(name, ".icloud"); ok {
			l.unseen[dir+strings.TrimPrefix(evicted, ".")] = true
		}
		l.report.Ignore(file, "left by a sync program")
	case strings.HasPrefix(name, "."):
		l.report.Ignore(file, "hidden")
	case isFolder && name == "node_modules":
		l.report.Ignore(file, "installed packages")
	case IsCodexWorkingFile(l.folder, file):
		l.report.Ignore(file, "a working file of Codex")
	case isFolder && isLogseqCopy(file):
		l.report.Ignore(file, "Logseq's copies of earlier versions")
	default:
		return false
	}
	return true
}

// addSymlink follows a symlink only to a file within the folder, so it can't go round in a loop.
func (l *listing) addSymlink(file string) {
	full, err := filepath.EvalSymlinks(fullPath(l.folder, file))
	if err != nil {
		l.unseen[file] = true
		l.report.Ignore(file, "a symlink that leads nowhere")
		return
	}
	target := l.relative(full)
	if target == "" {
		l.report.Ignore(file, "a symlink that leaves the folder")
	} else if info, err := os.Stat(full); err == nil && info.IsDir() {
		l.report.Ignore(file, "a symlink to the folder "+target)
	} else {
		l.add(file, target)
	}
}

func (l *listing) add(file, target string) {
	if !document.IsImportable(file) {
		l.others = append(l.others, file)
	} else if info, err := os.Stat(fullPath(l.folder, target)); err != nil {
		l.skipUnreadable(file, err)
	} else {
		l.found = append(l.found, noteFile{file, target, info})
	}
}

func (l *listing) skipUnreadable(file string, err error) {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	l.unseen[file] = true
	l.report.SkipUnreadable(file, err)
}
