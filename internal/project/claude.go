package project

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"loregraph/internal/disk"
)

// Claude Code names a project's folder under ~/.claude/projects by its path, with dashes:
// "-home-ana-web-shop" for /home/ana/web_shop, and "C--Users-ana-shop" for C:\Users\ana\shop.
// Several folders may have one name, such as web_shop and web-shop.

// claudeName matches such a name. The groups are the drive, if any, and the rest of the path.
var claudeName = regexp.MustCompile(`^(?:([A-Za-z])-)?-(.*)$`)

// IsClaudeName reports whether Claude Code may have given this name to a project.
func IsClaudeName(name string) bool { return claudeName.MatchString(name) }

// ClaudeFolders holds the folders in which Claude Code is known to have worked, by its name for them.
type ClaudeFolders map[string][]string

// Add notes that Claude Code has worked in the folders.
func (c ClaudeFolders) Add(folders ...string) {
	for _, folder := range folders {
		name := dashed(folder)
		c[name] = append(c[name], folder)
	}
}

// Of returns the folders that a name stands for: the known ones, or else those on the disk.
func (c ClaudeFolders) Of(name string) []string {
	if known := c[name]; len(known) > 0 {
		return known
	}
	folders, _ := findOnDisk(name)
	return folders
}

// OfClaudeCode returns the folder that a name stands for, if the disk has just one.
// Otherwise it returns a path that is only good to show, and false.
func OfClaudeCode(name string) (folder string, exists bool) {
	folders, nearest := findOnDisk(name)
	if len(folders) == 1 {
		return folders[0], true
	}
	return nearest, false
}

func findOnDisk(name string) (folders []string, nearest string) {
	match := claudeName.FindStringSubmatch(name)
	if match == nil {
		return nil, name
	}
	root, rest := string(filepath.Separator), match[2]
	if drive := match[1]; drive != "" {
		root = drive + ":" + root
	}
	if !filepath.IsAbs(root) { // the name is from another system
		return nil, rest
	}
	return descend(root, rest)
}

// descend returns the folders below dir whose path, with dashes, is rest.
// nearest goes as far as the disk does, and ends in what is left of the name.
func descend(dir, rest string) (folders []string, nearest string) {
	nearest = filepath.Join(dir, rest)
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
		deeper := []string{path}
		if after != "" {
			deeper, nearest = descend(path, strings.TrimSuffix(after, "-"))
		}
		folders = append(folders, deeper...)
	}
	return folders, nearest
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
