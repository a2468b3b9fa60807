package chats

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"loregraph/internal/disk"
	"loregraph/internal/document"
	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/textfile"
	"loregraph/internal/wording"
)

// maxEntries stops the listing of a whole disk, named by mistake.
const maxEntries = 500_000

var (
	// mayHoldChats matches the files of a folder or a zip that are worth a look.
	mayHoldChats = regexp.MustCompile(`(?i)\.(json|jsonl|ndjson|zst|zip)$`)
	// shouldHoldChats matches those that are damaged if they are not JSON.
	shouldHoldChats = regexp.MustCompile(`(?i)\.jsonl(\.zst)?$|^(conversations|session-).*\.json$`)
	// clientFolders are the only hidden folders that are searched.
	clientFolders = []string{".claude", ".codex", ".gemini"}
)

// file is a file of chats, on the disk or in a zip.
type file struct {
	// path goes on through a zip as through a folder.
	path string
	// zip is the path of the zip that holds the file, if one does.
	zip    string
	size   int64
	source *source
}

// listing is what a path holds.
type listing struct {
	job    *importer.Job
	report *importer.Report
	root   string // the job's path, free of symlinks
	files  []file
	// unknown has the JSON files of no known source.
	unknown  []file
	markdown []string
	// packedSize is the size of the compressed files on the disk.
	packedSize int64
}

// find lists a file, a zip or a folder, and tells each file's source from its start.
func find(ctx context.Context, job *importer.Job, report *importer.Report) (*listing, error) {
	root, err := filepath.EvalSymlinks(job.Path)
	if err != nil {
		return nil, textfile.Unreadable(job.Path, err)
	}
	l := &listing{job: job, report: report, root: root}
	origins := Origins{}
	isWanted := func(path string) bool { return len(job.BeganIn) == 0 || slices.Contains(job.BeganIn, origins.Of(path)) }
	if !job.Folder {
		if isWanted(root) {
			l.addFromDisk(ctx, root)
		}
		return l, ctx.Err()
	}
	entries := 0
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		entries++
		switch {
		case entries > maxEntries:
			return fault.New(fault.TooLarge, "%s is over the limit of %d files and folders, so nothing was changed. Import the folders that hold the chats", job.Path, maxEntries)
		case err != nil:
			l.skipUnreadable(path, err)
		case path == root:
		case isHidden(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case isHidden(entry.Name()), entry.IsDir():
		case document.IsMarkdown(path):
			l.markdown = append(l.markdown, path)
		case mayHoldChats.MatchString(path) && isWanted(path):
			l.addFromDisk(ctx, path)
		case entry.Type()&fs.ModeSymlink != 0 && isFolder(path):
			report.Ignore(l.name(path), "a symlink to a folder. If that holds chats, import it by name")
		}
		return ctx.Err()
	})
	return l, err
}

func isHidden(name string) bool {
	return name == "node_modules" || name == "__MACOSX" || strings.HasPrefix(name, ".") && !slices.Contains(clientFolders, name)
}

func isFolder(path string) bool {
	info := disk.Stat(path)
	return info != nil && info.IsDir()
}

// name returns what the report calls a file.
func (l *listing) name(path string) string {
	if inside, ok := strings.CutPrefix(path, l.root+string(filepath.Separator)); ok {
		return filepath.ToSlash(inside)
	}
	return filepath.Base(path)
}

func (l *listing) skipUnreadable(path string, err error) {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	l.report.SkipUnreadable(l.name(path), err)
}

func (l *listing) addFromDisk(ctx context.Context, path string) {
	f := file{path: path, size: disk.Size(path)}
	isZip := strings.EqualFold(filepath.Ext(path), ".zip") || l.job.HasMagic(0, "PK\x03\x04")
	if isZip || strings.EqualFold(filepath.Ext(path), ".zst") || l.job.HasMagic(0, zstdMagic) {
		l.packedSize += f.size
	}
	if !isZip {
		l.add(f, func() (io.ReadCloser, error) { return l.job.Open(path) })
		return
	}
	archive, closer, err := openZip(l.job, path)
	if err != nil {
		l.skipUnreadable(path, err)
		return
	}
	defer closer.Close()
	for _, entry := range archive.File {
		f := file{path: filepath.Join(path, filepath.FromSlash(entry.Name)), zip: path, size: int64(min(entry.UncompressedSize64, 1<<40))}
		switch {
		case ctx.Err() != nil:
			return
		case !mayHoldChats.MatchString(entry.Name) || slices.ContainsFunc(strings.Split(strings.TrimPrefix(entry.Name, "./"), "/"), isHidden):
		case strings.EqualFold(filepath.Ext(entry.Name), ".zip"):
			l.report.Ignore(l.name(f.path), "a zip in a zip. If it holds chats, unpack the outer one and import that folder")
		case entry.Flags&1 != 0:
			l.skipUnreadable(f.path, errors.New("it has a password. Unpack the zip, and import that folder"))
		default:
			l.add(f, entry.Open)
		}
	}
}

func openZip(job *importer.Job, path string) (*zip.Reader, *os.File, error) {
	packed, err := job.Open(path)
	if err != nil {
		return nil, nil, err
	}
	archive, err := zip.NewReader(packed, disk.Size(path))
	if err != nil {
		_ = packed.Close()
		return nil, nil, errors.New("it is no whole zip. If its download was cut short, download it again")
	}
	return archive, packed, nil
}

func (l *listing) add(f file, open func() (io.ReadCloser, error)) {
	head, err := readHead(open, encodingOf(l.job))
	f.source = sourceOf(head)
	switch {
	case f.source != nil:
		l.files = append(l.files, f)
	case err != nil:
		l.skipUnreadable(f.path, err)
	case strings.TrimSpace(head) == "":
	case f.path != l.root && shouldHoldChats.MatchString(filepath.Base(f.path)) && !startsAsJSON(head):
		l.skipUnreadable(f.path, errors.New("it is not JSON"))
	default:
		l.unknown = append(l.unknown, f)
	}
}

func readHead(open func() (io.ReadCloser, error), encoding string) (string, error) {
	raw, err := open()
	if err != nil {
		return "", err
	}
	defer raw.Close()
	text, release, err := asText(raw, encoding, func(int64) error { return nil })
	if err != nil {
		return "", err
	}
	defer release()
	head, err := io.ReadAll(io.LimitReader(text, importer.HeadSize))
	return string(head), err
}

// sourceOf tries the start of a file as one value, and then line by line.
func sourceOf(head string) *source {
	head = strings.TrimSpace(head)
	for i, text := range append([]string{head}, strings.Split(head, "\n")...) {
		if !strings.HasPrefix(text, "{") && (i > 0 || !strings.HasPrefix(text, "[")) {
			continue
		}
		for _, s := range sources {
			if s.recognises(strings.TrimPrefix(text, "[")) { // of a list, the first item
				return s
			}
		}
	}
	return nil
}

func startsAsJSON(head string) bool {
	err := jsontext.NewDecoder(strings.NewReader(head), lenient).SkipValue()
	return err == nil || len(head) == importer.HeadSize && errors.Is(err, io.ErrUnexpectedEOF)
}

// keep narrows the files to those of a named source, and reports what is passed over.
func (l *listing) keep(named *source) {
	if len(l.job.BeganIn) > 0 && len(l.files) == 0 {
		l.report.Note("No chat began in %s. `loregraph import` with no path lists the folders", strings.Join(l.job.BeganIn, " or "))
	}
	if len(l.unknown) == 1 && l.unknown[0].path == l.root { // one file is what --format says
		l.unknown[0].source = named
		l.files, l.unknown = l.unknown, nil
	}
	for _, other := range sources {
		before := len(l.files)
		if named.name != plainFormat && other != named {
			l.files = slices.DeleteFunc(l.files, func(f file) bool { return f.source == other })
		}
		if passed := before - len(l.files); passed > 0 {
			l.report.Note("%s in the format %s stayed out. To import those too, run %s", wording.Count(passed, "file"), other.name, command(l.job, other.name))
		}
	}
	if len(l.markdown) > 0 {
		l.report.Note("%s stayed out, such as %s. To import a folder as notes, name it with --format markdown", wording.Count(len(l.markdown), "Markdown file"), l.name(l.markdown[0]))
	}
	if len(l.unknown) > 0 {
		l.report.Note("%s of no known source stayed out, such as %s", wording.Count(len(l.unknown), "JSON file"), l.name(l.unknown[0].path))
	}
}

// holdsNotes reports whether some Markdown file is the person's own, and did not come with the chats.
func (l *listing) holdsNotes() bool {
	folders := map[string]bool{}
	for _, f := range l.files {
		folders[filepath.Dir(f.path)] = true
	}
	theirs := map[string]bool{}
	for folder := range folders {
		theirs[filepath.Join(folder, "memory")] = true // Claude Code's own notes on a project
		theirs[homeOf(folder)] = true
	}
	for _, f := range l.files {
		theirs[strings.TrimSuffix(f.path, ".jsonl")] = true // what Claude Code keeps of one chat
	}
	return disk.Exists(filepath.Join(l.root, ".obsidian")) || slices.ContainsFunc(l.markdown, func(path string) bool {
		return !strings.EqualFold(filepath.Base(path), "README.md") && !slices.ContainsFunc(above(path), func(folder string) bool { return theirs[folder] })
	})
}

// chatFolder matches the folders in which the clients keep chats. The group is the client's own folder.
var chatFolder = regexp.MustCompile(`^(.*)/(?:projects/[^/]+|sessions/\d+/\d+/\d+|archived_sessions|tmp/[^/]+/chats)$`)

// homeOf returns the folder of a client or of an unpacked export, if a folder of chats is in one.
func homeOf(folder string) string {
	has := func(home string, names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return disk.Exists(filepath.Join(home, name)) })
	}
	if has(folder, "chat.html", "users.json") {
		return folder
	}
	if match := chatFolder.FindStringSubmatch(filepath.ToSlash(folder)); match != nil {
		home := filepath.FromSlash(match[1])
		if slices.Contains(clientFolders, filepath.Base(home)) || has(home, "settings.json", "config.toml", "history.jsonl") {
			return home
		}
	}
	return ""
}

// above returns the folders above a path, nearest first.
func above(path string) (folders []string) {
	for path != filepath.Dir(path) {
		path = filepath.Dir(path)
		folders = append(folders, path)
	}
	return folders
}
