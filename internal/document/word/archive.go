package word

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"path"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/textfile"
)

const (
	// maxBytes bounds the unpacked XML of one file. Pictures are never unpacked.
	maxBytes = 64 << 20
	// maxTags bounds its tags and attributes, since each takes about 100 bytes of memory.
	maxTags  = 4_000_000
	maxDepth = 200
)

var (
	errDamaged  = fault.Invalid("this is not a Word document, or it is damaged. Open it in Word, and save it again as .docx")
	errTooLarge = fault.New(fault.TooLarge, "a Word document may unpack to %d MiB and %d tags and attributes at most, without its pictures. Split it into several", maxBytes>>20, maxTags)
)

// archive reads the XML parts of a file. Once err is set, every part is nil.
type archive struct {
	ctx         context.Context
	files       map[string]*zip.File // by name in lower case, since case does not count
	bytes, tags uint64               // read so far
	err         error
}

func openArchive(ctx context.Context, data []byte) (*archive, error) {
	// Word wraps an encrypted document in the container of its older format.
	if bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		return nil, fault.Invalid("this Word document has a password, or is in the old .doc format. Open it in Word, and save a copy as .docx with no password")
	}
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errDamaged
	}
	a := &archive{ctx: ctx, files: map[string]*zip.File{}}
	for _, file := range zipped.File {
		a.files[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return a, nil
}

// links returns the names of the parts that a part refers to, both by the link's id, such as
// "rId4", and by its kind, such as "styles". The name "" stands for the archive itself.
func (a *archive) links(name string) map[string]string {
	folder, base := path.Split(name)
	targets := map[string]string{}
	for _, link := range a.part(folder + "_rels/" + base + ".rels").all("Relationship") {
		target, isAbsolute := strings.CutPrefix(link.attr("Target"), "/")
		if !isAbsolute {
			target = path.Join(folder, target)
		}
		targets[link.attr("Id")] = target
		targets[path.Base(link.attr("Type"))] = target
	}
	return targets
}

// part returns the root element of a part, or nil if there is no such part.
func (a *archive) part(name string) (root *element) {
	if file := a.files[strings.ToLower(name)]; file != nil && a.err == nil {
		root, a.err = a.unpack(file)
	}
	return root
}

func (a *archive) unpack(file *zip.File) (*element, error) {
	// The stated size can be trusted, since archive/zip fails on a file that is longer.
	if file.UncompressedSize64 > maxBytes-a.bytes {
		return nil, errTooLarge
	}
	a.bytes += file.UncompressedSize64
	packed, err := file.Open()
	if err != nil {
		return nil, errDamaged
	}
	defer packed.Close()
	data, err := io.ReadAll(packed)
	if err != nil {
		return nil, errDamaged
	}
	a.tags += uint64(bytes.Count(data, []byte("<")) + bytes.Count(data, []byte("=")))
	if a.tags > maxTags {
		return nil, errTooLarge
	}
	text, err := textfile.DecodeUnicode(data)
	if err != nil {
		return nil, errDamaged
	}
	return parse(a.ctx, text)
}
