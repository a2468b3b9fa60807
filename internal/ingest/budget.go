package ingest

import "loregraph/internal/fault"

// The limits of one import, unless it is marked as large.
const (
	// MaxBytes is the size of the files that it reads.
	MaxBytes = 256 << 20
	// MaxItems counts nodes and edges. A fact and a passage are one of each.
	MaxItems = 1_000_000
	// maxContent is the text in those items. It can exceed the files': each row of a table repeats the headings.
	maxContent = 512 << 20
)

// What an import takes at its peak, in bytes, with DuckDB's transaction and the search index.
const (
	memoryPerFileByte    = 3
	memoryPerItem        = 1500
	memoryPerContentByte = 18
)

// Budget keeps an import within the limits, and within the memory that the
// process can get. Running out would end the server, and every client's session
// with it. So a reader counts what it is about to hold before it holds it.
type Budget struct {
	// Large lifts the fixed limits. The limit of memory stays.
	Large bool

	path                      string
	freeMemory                int64
	fileBytes, items, content int64
}

// AddFile counts a file that is about to be read.
func (b *Budget) AddFile(size int64) error {
	b.fileBytes += size
	return b.check()
}

// AddItems counts nodes and edges, and bytes of their text.
func (b *Budget) AddItems(items, bytes int) error {
	b.items += int64(items)
	b.content += int64(bytes)
	return b.check()
}

func (b *Budget) check() error {
	const (
		remedy = "so nothing was changed. Import it in parts, or pass --large. To move a whole memory, use `loregraph copy`"
		// Even a process that is short of memory can take a small import.
		alwaysFits = 32 << 20
	)
	switch {
	case b.Large:
	case b.fileBytes > MaxBytes:
		return fault.New(fault.TooLarge, "%s is over the limit of %d MiB for one import, %s", b.path, MaxBytes>>20, remedy)
	case b.items > MaxItems:
		return fault.New(fault.TooLarge, "%s is over the limit of %d nodes and edges for one import, %s", b.path, MaxItems, remedy)
	case b.content > maxContent:
		return fault.New(fault.TooLarge, "%s is over the limit of %d MiB of stored text for one import, %s", b.path, maxContent>>20, remedy)
	}
	need := b.fileBytes*memoryPerFileByte + b.items*memoryPerItem + b.content*memoryPerContentByte
	if need > max(b.freeMemory, alwaysFits) {
		return fault.New(fault.TooLarge, "%s is over the limit of memory: importing it takes %d MiB or more, and the process that owns the memory can get %d MiB. "+
			"Nothing was changed. Import it in parts, or give that process more memory", b.path, need>>20, max(b.freeMemory, 0)>>20)
	}
	return nil
}
