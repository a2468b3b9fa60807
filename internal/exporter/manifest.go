package exporter

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
)

const (
	// manifestName is the list of an export's files. They are all that a later export may replace or remove.
	manifestName = ".loregraph-export"
	// maxManifest holds the list of more than a million notes.
	maxManifest = 256 << 20
)

// checksums holds the checksum of each file, by its name with slashes.
type checksums map[string]disk.Checksum

// origin says what an export was made from, and how. It is the first line of the manifest.
type origin struct {
	format string
	memory.Position
}

// originLine has the format, when the memory began, and the number and time of its latest change.
const originLine = "# format %s memory %d change %d at %d"

// manifest is what an earlier export says of the files that are still there.
type manifest struct {
	written time.Time
	origin  origin
	// files has two checksums for a name if an export was cut off while it replaced that file.
	files map[string][]disk.Checksum
	// unchecked says that the list has names alone, with no checksums.
	unchecked bool
}

var manifestLine = regexp.MustCompile(`^([0-9a-f]{64}) (\d{1,18}) (.+)$`)

// readManifest returns an empty manifest for a folder that has none.
func readManifest(root *os.Root) (manifest, error) {
	info, err := root.Lstat(manifestName)
	if errors.Is(err, fs.ErrNotExist) {
		return manifest{}, nil
	}
	if err != nil {
		return manifest{}, err
	}
	damaged := fault.Invalid("%s is not a list of exported files of at most %d MiB. Delete it, or choose another folder",
		filepath.Join(root.Name(), manifestName), maxManifest>>20)
	if !info.Mode().IsRegular() || info.Size() > maxManifest {
		return manifest{}, damaged
	}
	file, err := root.Open(manifestName)
	if err != nil {
		return manifest{}, err
	}
	defer file.Close()
	m := manifest{written: info.ModTime(), files: map[string][]disk.Checksum{}}
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		if from, ok := parseOrigin(lines.Text()); ok {
			m.origin = from
			continue
		}
		name, sum := parseManifestLine(lines.Text())
		if _, err := root.Lstat(name); err == nil && name != manifestName && len(m.files[name]) < 2 {
			m.files[name] = append(m.files[name], sum)
			m.unchecked = m.unchecked || sum == disk.Checksum{}
		}
	}
	if lines.Err() != nil {
		return manifest{}, damaged
	}
	return m, nil
}

func parseOrigin(line string) (from origin, ok bool) {
	_, err := fmt.Sscanf(line, originLine, &from.format, &from.Began, &from.Seq, &from.At)
	return from, err == nil
}

// format returns the format of the export. A list of names alone shows it by those names.
func (m manifest) format() string {
	switch {
	case m.origin.format != "":
		return m.origin.format
	case m.files["nodes.csv"] != nil || m.files["edges.csv"] != nil:
		return "csv"
	case m.files["nodes.parquet"] != nil || m.files["edges.parquet"] != nil:
		return "parquet"
	}
	return "markdown"
}

func parseManifestLine(line string) (name string, sum disk.Checksum) {
	parts := manifestLine.FindStringSubmatch(line)
	if parts == nil {
		return line, disk.Checksum{}
	}
	size, _ := strconv.ParseInt(parts[2], 10, 64) // 18 digits always fit
	return parts[3], disk.Checksum{SHA256: parts[1], Size: size}
}

func writeManifest(folder string, from origin, lists ...checksums) error {
	return disk.Write(filepath.Join(folder, manifestName), func(w io.Writer) error {
		// disk.Write reports a failed write.
		_, _ = fmt.Fprintf(w, originLine+"\n", from.format, from.Began, from.Seq, from.At)
		for _, list := range lists {
			for _, name := range slices.Sorted(maps.Keys(list)) {
				_, _ = fmt.Fprintf(w, "%s %d %s\n", list[name].SHA256, list[name].Size, name)
			}
		}
		return nil
	})
}
