package graph

import (
	"crypto/rand"
	"encoding/hex"
	"strings"
)

const factIDLength = 13

// NewFactID returns a random id such as f3a9c07d1e24b. A model reads a fact's id each
// time that it is told the fact, and a UUID would cost it more tokens than most facts do.
func NewFactID() string {
	var random [factIDLength / 2]byte
	_, _ = rand.Read(random[:]) // it never fails
	return "f" + hex.EncodeToString(random[:])
}

// IsRandomID reports whether an id is a UUID or comes from NewFactID, and so says nothing.
func IsRandomID(id string) bool {
	hasShape := (len(id) == 36 && strings.Count(id, "-") == 4) || (len(id) == factIDLength && id[0] == 'f' && !strings.Contains(id, "-"))
	return hasShape && strings.Trim(id, "0123456789abcdefABCDEF-") == ""
}
