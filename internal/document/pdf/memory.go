package pdf

import "github.com/tetratelabs/wazero/experimental"

// instanceMemory is the memory of one instance of PDFium. It grows in few, large steps, whose
// unused part takes no RAM. The runtime's own small steps leave copies of twice its size behind.
type instanceMemory struct {
	data  []byte
	limit uint64
}

func newInstanceMemory(_, limit uint64) experimental.LinearMemory {
	return &instanceMemory{limit: limit}
}

func (m *instanceMemory) Reallocate(size uint64) []byte {
	const growth = 3
	if size > uint64(cap(m.data)) {
		m.data = append(make([]byte, 0, min(growth*size, m.limit)), m.data...)
	}
	m.data = m.data[:size]
	return m.data
}

func (m *instanceMemory) Free() { m.data = nil }
