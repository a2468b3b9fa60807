package secrets

import (
	"hash/crc32"
	"strings"
)

// Fingerprint finds a password again where no word beside it says what it is, as in the reply "I will
// use tulip42". A guess can be checked against it, so it must not be kept longer than it is needed.
type Fingerprint struct {
	Length   int    `json:"length"`
	Checksum uint32 `json:"checksum"`
}

func (f *Filter) note(value string) {
	const most, shortest, longest = 20, 4, 200
	if len(f.fingerprints) < most && len(value) >= shortest && len(value) <= longest {
		f.fingerprints = append(f.fingerprints, Fingerprint{len(value), crc32.ChecksumIEEE([]byte(value))})
	}
}

// notePassword passes over a plain word, such as the password "postgres", which a reply may use in its usual sense.
func (f *Filter) notePassword(value string) {
	if looksLikePassword(value) {
		f.note(value)
	}
}

// NotePrivate takes fingerprints of a text that the person has marked as private: of all of it, and of what may be a password in it.
func (f *Filter) NotePrivate(text string) {
	const mostRead = 4 << 10
	if f == nil {
		return
	}
	f.note(strings.TrimSpace(text))
	for word := range strings.FieldsSeq(text[:min(len(text), mostRead)]) {
		f.notePassword(strings.Trim(word, "\"'`.,;:()"))
	}
}

// Fingerprints returns those of the first credentials that Chat has taken out, and of what was private.
func (f *Filter) Fingerprints() []Fingerprint {
	if f == nil {
		return nil
	}
	return f.fingerprints
}

// RemoveKnown returns the text with Placeholder for each credential that has one of the fingerprints.
func RemoveKnown(text string, known []Fingerprint) string {
	if len(known) == 0 {
		return text
	}
	var spans []span
	bytes := []byte(text)
	for _, k := range known {
		for start := 0; start+k.Length <= len(bytes); start++ {
			if k.Length > 0 && crc32.ChecksumIEEE(bytes[start:start+k.Length]) == k.Checksum {
				spans = append(spans, span{start, start + k.Length})
			}
		}
	}
	return new(Filter).replace(text, joined(spans), false)
}
