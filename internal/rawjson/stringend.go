package rawjson

// StringEnd returns the offset just past the JSON string that opens at start,
// or the end of the text if the string is never closed.
func StringEnd[T ~string | ~[]byte](text T, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}
