package memory

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strconv"

	"loregraph/datastore"
	"loregraph/internal/disk"
	"loregraph/internal/location"
	"loregraph/schema"
)

const mirrorSpace = "mirror"

// mirrorRecord is what the database remembers of its schema file.
type mirrorRecord struct {
	Place  string   `json:"place"`  // the hash of the file's path, which a copy of the memory does not share
	Hashes []string `json:"hashes"` // of the texts that Loregraph itself may have left there
	Edits  int      `json:"edits"`  // how many of the latest revisions came from the file
}

func (r mirrorRecord) extra() datastore.Extra {
	value, _ := json.Marshal(r) // a number and strings always encode
	return datastore.Extra{Space: mirrorSpace, Key: "file", Value: value}
}

// The first line of a mirror names its database, which is how memories in one
// folder agree on who has schema.yaml.
var mark = regexp.MustCompile(`(?m)^\x{feff}?# Schema of the Loregraph memory ("(?:[^"\\]|\\.)*")[^\r\n]*`)

func markLine(owner string) string {
	return "# Schema of the Loregraph memory " + strconv.Quote(owner) + ". A saved edit takes effect at once.\n"
}

func (f *mirror) render(s *schema.Schema) string { return markLine(f.owner) + s.YAML() }

func markedFor(text string) string {
	if m := mark.FindStringSubmatch(text); m != nil {
		owner, _ := strconv.Unquote(m[1]) // a mangled mark is no mark
		return owner
	}
	return ""
}

// withoutMark blanks the mark's line, which keeps the numbers of the others.
func withoutMark(text string) string { return mark.ReplaceAllString(text, "") }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// load reads the record and finds the file.
func (f *mirror) load(ctx context.Context, loc location.Location, store datastore.Store) error {
	var record mirrorRecord
	err := store.Extras(ctx, mirrorSpace, func(e datastore.Extra) {
		_ = json.Unmarshal(e.Value, &record) // without it the file is merely compared as an edit
	})
	if err != nil {
		return err
	}
	f.owner, f.record = filepath.Base(loc.Path), record
	f.find(loc)
	f.seen.Store(nil)
	return nil
}

// find settles which file is this memory's.
func (f *mirror) find(loc location.Location) {
	f.path = findMirror(loc, f.record)
	disk.RemoveDrafts(loc.Folder(), filepath.Base(f.path))
	// A bare mark is the claim to a new file, and an empty file is one cut short.
	if text, err := readMirror(f.path); err == nil && (text == "" || text == markLine(f.owner)) {
		f.record.Hashes = append(f.record.Hashes, digest(text))
	}
}
