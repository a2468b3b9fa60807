package vault

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"loregraph/internal/disk"
	"loregraph/internal/document"
)

// isLogseqCopy reports whether a folder is one in which Logseq keeps earlier versions of pages.
func isLogseqCopy(folder string) bool {
	return strings.HasSuffix("/"+folder, "/logseq/bak") || strings.HasSuffix("/"+folder, "/logseq/version-files")
}

const defaultDateFormat = "MMM do, yyyy"

// dateFormatSetting matches the setting in config.edn, unless it stands in a comment.
var dateFormatSetting = regexp.MustCompile(`(?m)^[^;\n]*:(?:journal/page-title-format|date-formatter)\s+"([^"\n]{1,50})"`)

// logseqDateFormat returns the format in which the Logseq vault around a folder names its
// journals. It returns nothing if the folder is in no such vault.
func (l *listing) logseqDateFormat(dir string) string {
	format, known := l.dateFormats[dir]
	if known {
		return format
	}
	has := func(name string) bool { return disk.Exists(fullPath(dir, name)) }
	switch name := filepath.Base(dir); {
	case has("logseq/config.edn"), has("logseq/bak"), has("logseq/version-files"), has("pages") && has("journals") && !has(".obsidian"):
		format = defaultDateFormat
		if match := dateFormatSetting.FindSubmatch(readSettings(dir)); match != nil {
			format = strings.ToValidUTF8(string(match[1]), "")
		}
	case len(dir) > len(l.folder), name == "pages", name == "journals":
		// The vault may start further up: within the imported folder, or above it if only its pages or journals are imported.
		format = l.logseqDateFormat(filepath.Dir(dir))
	}
	l.dateFormats[dir] = format
	return format
}

// readSettings returns nothing if the settings can't be read, and the defaults hold then.
func readSettings(dir string) []byte {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	data, _ := document.ReadFile(root, "logseq/config.edn", "")
	return data
}

// otherDateFormats are those of Logseq's that can be read in one way only. Links keep the format that was set when they were written.
var otherDateFormats = []string{defaultDateFormat, "MMMM do, yyyy", "do MMM yyyy", "do MMMM yyyy", "yyyy-MM-dd", "yyyy/MM/dd", "yyyy_MM_dd",
	"yyyyMMdd", "yyyy-MM-dd EEEE", "EEE, yyyy/MM/dd", "EEEE, yyyy/MM/dd", "EEE, dd.MM.yyyy", "EEEE, dd.MM.yyyy", "EEE, dd-MM-yyyy",
	"EEEE, dd-MM-yyyy", "EEE, MM/dd/yyyy", "EEEE, MM/dd/yyyy", "yyyy年MM月dd日"}

// pageNames returns the names that a file gives its page in Logseq, the title first. It returns none if the file is no such page.
func (l *listing) pageNames(file string) (names []string) {
	format := l.logseqDateFormat(filepath.Dir(fullPath(l.folder, file)))
	if format == "" || !document.IsMarkdown(file) {
		return nil
	}
	return namesOfPage(file, format)
}

func namesOfPage(file, dateFormat string) (names []string) {
	stem := document.Stem(path.Base(file))
	day, err := time.Parse("2006_01_02", strings.ReplaceAll(stem, "-", "_"))
	if err == nil {
		for _, format := range slices.Concat([]string{dateFormat}, otherDateFormats) {
			names = append(names, formatDay(day, format))
		}
		return names
	}
	// A file's name can't hold the "/" of a namespace, nor signs such as "?".
	name := strings.ReplaceAll(stem, "___", "/")
	if decoded, err := url.PathUnescape(name); err == nil {
		name = strings.ToValidUTF8(decoded, "\uFFFD")
	}
	return []string{name}
}

// goLayout turns a date format of Logseq into one of Go. The ending of "1st" has no layout, so "\x00" holds its place.
var goLayout = strings.NewReplacer("yyyy", "2006", "yy", "06", "MMMM", "January", "MMM", "Jan", "MM", "01", "M", "1",
	"dd", "02", "do", "2\x00", "d", "2", "EEEE", "Monday", "EEE", "Mon", "EE", "Mon", "E", "Mon")

func formatDay(day time.Time, format string) string {
	ending := "th"
	if last := day.Day() % 10; 1 <= last && last <= 3 && day.Day()/10 != 1 {
		ending = [...]string{"st", "nd", "rd"}[last-1]
	}
	return strings.ReplaceAll(day.Format(goLayout.Replace(format)), "\x00", ending)
}

// readAsPage applies the rules of Logseq to a note, if it is in a vault of Logseq.
func (l *listing) readAsPage(d *document.Document, file string) {
	if names := l.pageNames(file); names != nil {
		d.ReadAsPage(names[0])
	}
}
