package project

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"loregraph/internal/disk"
)

// OfClaudeCode returns the folder that Claude Code means by a name under ~/.claude/projects,
// such as /home/ana/web_shop for "-home-ana-web-shop". Only the disk can tell what each dash stood for.
// If the folder is not there, the path ends in what is left of the name.
func OfClaudeCode(name string) (folder string, exists bool) {
	return descend(string(filepath.Separator), strings.TrimPrefix(name, "-"))
}

// descend looks for the folder below dir whose path, with dashes, is rest.
func descend(dir, rest string) (folder string, exists bool) {
	folder = filepath.Join(dir, rest)
	entries, _ := os.ReadDir(dir) // a folder that can't be listed leads nowhere
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		after, matches := strings.CutPrefix(rest+"-", dashed(entry.Name())+"-")
		if !matches {
			continue
		}
		if info := disk.Stat(path); info == nil || !info.IsDir() {
			continue
		}
		if after == "" {
			return path, true
		}
		deeper, found := descend(path, strings.TrimSuffix(after, "-"))
		if found {
			return deeper, true
		}
		folder = deeper
	}
	return folder, false
}

// dashed puts a dash for all but ASCII letters and digits. Like JavaScript, it counts an emoji as two.
func dashed(name string) string {
	units := utf16.Encode([]rune(norm.NFC.String(name)))
	for i, u := range units {
		if u > unicode.MaxASCII || !unicode.In(rune(u), unicode.Letter, unicode.Digit) {
			units[i] = '-'
		}
	}
	return string(utf16.Decode(units))
}
