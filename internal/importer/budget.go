package importer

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

// What an import takes, in bytes. It has two peaks: while it decodes the files,
// and while DuckDB's transaction and the search index hold what was in them.
const (
	memoryPerFileByte    = 8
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
	// freeMemory is measured once the import proves not to be small. Until then it is 0.
	freeMemory                       int64
	words                            wordCounter
	fileBytes, items, nodes, content int64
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

// AddNodes says how many of the items that were counted are nodes.
func (b *Budget) AddNodes(nodes int) error {
	b.nodes += int64(nodes)
	return b.check()
}

// AddWords counts the words of texts that search will index.
func (b *Budget) AddWords(texts ...string) error {
	for _, text := range texts {
		b.words.add(text)
	}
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
	stored := b.items*memoryPerItem + b.nodes*memoryPerNode + b.content*memoryPerContentByte + b.words.count*memoryPerWord
	need := max(b.fileBytes*memoryPerFileByte, stored)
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
