package chats

import (
	"cmp"
	"io"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	"loregraph/internal/disk"
)

// UnknownFolder is where a chat began if its transcript does not say.
const UnknownFolder = "unknown"

// Origins tells in which folder the chats of Claude Code and Codex began. It has
// the folder of each Codex chat so far, since such a chat may go on in a later file.
type Origins map[string]string

// Of reads a transcript only as far as the first line that names a folder. Ask for earlier files first.
func (o Origins) Of(path string) string {
	id, folder := readOrigin(path)
	if id != "" {
		folder = cmp.Or(o[id], folder)
		o[id] = folder
	}
	return cmp.Or(folder, UnknownFolder)
}

// readOrigin returns what it can. The import reports a file that is damaged.
func readOrigin(path string) (codexID, folder string) {
	const most = 1 << 20
	if info := disk.Stat(path); info == nil || !info.Mode().IsRegular() { // opening a pipe would wait for a writer
		return "", ""
	}
	raw, err := os.Open(path)
	if err != nil {
		return "", ""
	}
	defer raw.Close()
	text, release, err := asText(raw, "", func(int64) error { return nil })
	if err != nil {
		return "", ""
	}
	defer release()
	tokens := jsontext.NewDecoder(io.LimitReader(text, most), lenient)
	for folder == "" {
		token, err := tokens.ReadToken()
		if err != nil {
			break
		}
		// Names and values are counted alike, so an even count means that this was a value.
		if _, count := tokens.StackIndex(tokens.StackDepth()); token.Kind() != '"' || count%2 == 1 {
			continue
		}
		value := token.String()
		switch tokens.StackPointer() {
		case "/cwd", "/payload/cwd":
			folder = value
		case "/payload/id":
			codexID = cmp.Or(codexID, value)
		}
	}
	return codexID, folder
}
