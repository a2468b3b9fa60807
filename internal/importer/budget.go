package importer

import "loregraph/internal/fault"

// The limits of one import, unless it is marked as large.
const (
	// maxBytes is the total size of the files that it reads.
	maxBytes = 256 << 20
	// MaxItems counts nodes and edges. A fact and a passage are one of each.
	MaxItems = 1_000_000
	// maxContent is the text in those items. It can exceed the files': each row of a table repeats the headings.
	maxContent = 512 << 20
)

// The memory that an import takes, in bytes. It has two peaks: while the files are
// decoded, and while DuckDB's transaction and the search index hold what was in them.
const (
	memoryPerFileByte    = 8
	memoryPerHeldByte    = 4
	memoryPerItem        = 1300
	memoryPerNode        = 800 // on top of that, for the indexes
	memoryPerContentByte = 17
	memoryPerWord        = 200 // for each different one
)

// Budget keeps an import within the limits, and within the memory that the
// process can get. Running out would end the server, and every client's session
// with it. So a reader counts what it is about to hold before it holds it.
type Budget struct {
	// Large lifts the fixed limits. The limit of memory stays.
	Large bool

	path string
	// freeMemory is 0 until the import outgrows alwaysFits, since measuring it is slow.
	freeMemory                                 int64
	words                                      wordCounter
	fileBytes, heldText, items, nodes, content int64
}

// AddFile counts a file that is about to be read.
func (b *Budget) AddFile(size int64) error {
	b.fileBytes += size
	return b.check()
}

// AddText counts a text that is kept from a stream. A stream's own size is no cost.
func (b *Budget) AddText(size int) error {
	b.heldText += int64(size)
	return b.check()
}

// AddItems counts nodes and edges, and bytes of their text.
func (b *Budget) AddItems(items, bytes int) error {
	b.items += int64(items)
	b.content += int64(bytes)
	return b.check()
}

// AddNodes says how many of the items that were counted are nodes, and counts
// the words of their texts, which search will index.
func (b *Budget) AddNodes(nodes int, texts ...string) error {
	b.nodes += int64(nodes)
	for _, text := range texts {
		b.words.add(text)
	}
	return b.check()
}

func (b *Budget) overLimit(limit int, unit string) error {
	return fault.New(fault.TooLarge, "%s is over the limit of %d %s for one import, so nothing was changed. "+
		"Import it in parts, or pass --large. To move a whole memory, use `loregraph copy`", b.path, limit, unit)
}

func (b *Budget) check() error {
	const alwaysFits = 32 << 20 // even a process that is short of memory can take a small import
	switch {
	case b.Large:
	case b.fileBytes > maxBytes:
		return b.overLimit(maxBytes>>20, "MiB")
	case b.items > MaxItems:
		return b.overLimit(MaxItems, "nodes and edges")
	case max(b.content, b.heldText) > maxContent:
		return b.overLimit(maxContent>>20, "MiB of stored text")
	}
	stored := b.items*memoryPerItem + b.nodes*memoryPerNode + b.content*memoryPerContentByte + b.words.count*memoryPerWord
	need := max(b.fileBytes*memoryPerFileByte, b.heldText*memoryPerHeldByte, stored)
	if need <= alwaysFits {
		return nil
	}
	if b.freeMemory == 0 {
		b.freeMemory = max(freeMemory(), alwaysFits)
	}
	if need > b.freeMemory {
		return fault.New(fault.TooLarge, "%s is over the limit of memory: importing it takes more than the %d MiB that the memory's owner can still get. "+
			"Nothing was changed. Import it in parts, or give that process more memory", b.path, b.freeMemory>>20)
	}
	return nil
}
