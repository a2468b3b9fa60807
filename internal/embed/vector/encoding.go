// Package vector stores embeddings compactly and finds the nearest ones.
package vector

import "math"

const (
	// format is the first byte of an encoding. One signed byte for each
	// dimension follows; a cosine needs no scale.
	format = 1
	// maxDimensions keeps a dot product within 32 bits.
	maxDimensions = 1 << 16
)

// Normalize scales v to unit length in place. It reports false if v has no
// direction: it is empty, all zeros, or not finite.
func Normalize(v []float32) bool {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	if !(squares > 0) || math.IsInf(squares, 0) {
		return false
	}
	scale := 1 / math.Sqrt(squares)
	for i, x := range v {
		v[i] = float32(float64(x) * scale)
	}
	return true
}

// Encode returns v as the database and an Index keep it: a byte for each
// dimension, and one more. The rounding moves a cosine by about 0.001.
func Encode(v []float32) []byte {
	var largest float64
	for _, x := range v {
		largest = max(largest, math.Abs(float64(x)))
	}
	encoded := make([]byte, 1+len(v))
	encoded[0] = format
	if largest > 0 && !math.IsInf(largest, 0) {
		for i, x := range v {
			encoded[1+i] = byte(int8(math.Round(float64(x) / largest * math.MaxInt8)))
		}
	}
	return encoded
}

// unpack returns the signed bytes of an encoding, and the factor that gives them
// unit length. It reports false if the encoding is damaged or of an unknown format.
func unpack(encoded []byte) (row []byte, scale float32, ok bool) {
	if len(encoded) < 2 || len(encoded) > 1+maxDimensions || encoded[0] != format {
		return nil, 0, false
	}
	squares := 0
	for _, b := range encoded[1:] {
		squares += int(int8(b)) * int(int8(b))
	}
	return encoded[1:], float32(1 / math.Sqrt(float64(squares))), squares > 0
}
