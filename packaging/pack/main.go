// Command pack puts a built binary into an MCP bundle (.mcpb) and a plain
// archive, each with the licences of all that it holds, and lists their
// checksums. Run it from the root of the checkout.
package main

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

// entry is one file of an archive.
type entry struct {
	name    string
	mode    os.FileMode
	content []byte
}

type packer struct {
	system string
	level  int
	err    error // from gathering the entries
}

func main() {
	binary := flag.String("binary", "", "the built binary")
	out := flag.String("out", "dist", "the folder to write to")
	system := flag.String("os", runtime.GOOS, "the system that the binary is for")
	arch := flag.String("arch", runtime.GOARCH, "the processor that the binary is for")
	fast := flag.Bool("fast", false, "don't compress")
	flag.Parse()
	log.SetFlags(0)
	p := &packer{system: *system, level: flate.DefaultCompression}
	if *fast {
		p.level = flate.NoCompression
	}
	if err := p.pack(*binary, filepath.Join(*out, "loregraph-"+*system+"-"+*arch)); err != nil {
		log.Fatal("pack: ", err)
	}
}

func (p *packer) pack(binary, stem string) error {
	program := p.read(binary, "loregraph", 0o755)
	if p.system == "windows" {
		program.name += ".exe"
	}
	licence := p.read("LICENSE", "LICENSE", 0o644)
	notices := p.notices(binary)
	plain := []entry{program, licence, notices, p.read("README.md", "README.md", 0o644)}
	bundle := []entry{p.manifest("server/" + program.name), licence, notices, {"server/" + program.name, program.mode, program.content}}
	archive, format := stem+".zip", p.zip
	if p.system != "windows" {
		archive, format = stem+".tar.gz", p.tar
		bundle = append(bundle, p.read("packaging/mcpb/start.sh", starter, 0o755))
	}
	if p.err != nil {
		return p.err
	}
	archiveSum, archiveErr := write(archive, plain, format)
	bundleSum, bundleErr := write(stem+".mcpb", bundle, p.zip)
	if err := cmp.Or(archiveErr, bundleErr); err != nil {
		return err
	}
	fmt.Println(stem + ".sha256")
	return os.WriteFile(stem+".sha256", []byte(archiveSum+bundleSum), 0o666)
}

func (p *packer) read(path, name string, mode os.FileMode) entry {
	content, err := os.ReadFile(path)
	p.err = errors.Join(p.err, err)
	return entry{name, mode, content}
}

// write makes an archive, and returns its line in the list that `sha256sum --check` reads.
func write(path string, entries []entry, format func(io.Writer, []entry) error) (checksum string, err error) {
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	fmt.Println(path)
	hash := sha256.New()
	err = errors.Join(format(io.MultiWriter(file, hash), entries), file.Close())
	return fmt.Sprintf("%x  %s\n", hash.Sum(nil), filepath.Base(path)), err
}

func (p *packer) zip(out io.Writer, entries []entry) error {
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, p.level) })
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(e.mode)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := w.Write(e.content); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (p *packer) tar(out io.Writer, entries []entry) error {
	compressed, err := gzip.NewWriterLevel(out, p.level)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(compressed)
	for _, e := range entries {
		if err := archive.WriteHeader(&tar.Header{Name: e.name, Mode: int64(e.mode), Size: int64(len(e.content)), ModTime: time.Now()}); err != nil {
			return err
		}
		if _, err := archive.Write(e.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}
