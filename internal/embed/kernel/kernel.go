// Package kernel holds the few numeric loops that need vector instructions.
// They are in C so that one source serves every processor, with no library to
// install. Each function here checks its bounds before it calls C.
package kernel

// #cgo CFLAGS: -O3
// #include "kernel.h"
import "C"

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Panel is the number of columns that the loops fill at a time.
const Panel = C.PANEL

// wide picks the AVX2 loops.
var wide = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// Padded rounds a number of columns up to whole panels.
func Padded(columns int) int { return (columns + Panel - 1) / Panel * Panel }

// Matrix is a view of rows that lie Stride apart.
type Matrix struct {
	Data   []float32
	Stride int
}

// NewMatrix returns a matrix of zeros, with its rows padded.
func NewMatrix(rows, columns int) Matrix {
	return Matrix{Data: make([]float32, rows*Padded(columns)), Stride: Padded(columns)}
}

// Row returns one row.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride : (i+1)*m.Stride] }

// From returns the view that starts at a column.
func (m Matrix) From(column int) Matrix { return Matrix{Data: m.Data[column:], Stride: m.Stride} }

// first returns the start of the data, which must hold rows × columns.
func (m Matrix) first(rows, columns int) *C.float {
	_ = m.Data[(rows-1)*m.Stride+columns-1]
	return (*C.float)(&m.Data[0])
}

// Linear is a weight matrix and a bias, laid out for Apply.
type Linear struct {
	weights, bias []float32
	inputs        int
}

// Load replaces the content of l. The weight from input i to output o is
// weights[o*outputStep+i*inputStep]. The bias may be nil.
func (l *Linear) Load(weights, bias []float32, outputs, outputStep, inputs, inputStep int) {
	l.inputs = inputs
	l.weights = zeros(l.weights, Padded(outputs)*inputs)
	l.bias = zeros(l.bias, Padded(outputs))
	copy(l.bias, bias)
	for o := range outputs {
		to, from := l.weights[o/Panel*Panel*inputs+o%Panel:], weights[o*outputStep:]
		for i := range inputs {
			to[i*Panel] = from[i*inputStep]
		}
	}
}

// zeros returns n zeros, in the memory of spare if that is large enough.
func zeros(spare []float32, n int) []float32 { return append(spare[:0], make([]float32, n)...) }

// Apply maps the first rows of in to out, which gets Padded(outputs) columns.
func (l *Linear) Apply(out, in Matrix, rows int) {
	C.kernel_multiply(C.bool(wide), out.first(rows, len(l.bias)), C.long(out.Stride),
		in.first(rows, l.inputs), C.long(in.Stride), C.long(rows),
		(*C.float)(&l.weights[0]), (*C.float)(&l.bias[0]), C.long(l.inputs), C.long(len(l.bias)))
}

// GELU applies the Gaussian error linear unit to a whole padded matrix.
func GELU(m Matrix) {
	C.kernel_gelu(C.bool(wide), m.first(1, Padded(len(m.Data))), C.long(len(m.Data)))
}

// Softmax turns the columns of each row of a padded matrix, times scale, into
// shares that sum to 1.
func Softmax(m Matrix, rows, columns int, scale float32) {
	C.kernel_softmax(C.bool(wide), m.first(rows, Padded(max(columns, m.Stride))), C.long(m.Stride),
		C.long(rows), C.long(columns), C.float(scale))
}

// Dots fills out with the dot products of query and as many rows of signed bytes.
func Dots(out []int32, query []int16, rows []byte) {
	_ = rows[len(out)*len(query)-1]
	C.kernel_dots(C.bool(wide), (*C.int32_t)(&out[0]), (*C.int16_t)(&query[0]),
		(*C.int8_t)(unsafe.Pointer(&rows[0])), C.long(len(out)), C.long(len(query)))
}
