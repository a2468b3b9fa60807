package schema

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Resolve returns the declared type that name stands for: itself, else the
// type with that alias, else one that differs only in letter case and
// separators, else its plural or singular. It reports false if there is no
// such type, or more than one.
func (s *Schema) Resolve(kind Kind, name string) (string, bool) {
	section := s.section(kind)
	if t := section.byName[name]; t != nil {
		return t.Name, true
	}
	if reserved(name) {
		return "", false
	}
	return section.spellings.resolve(name)
}

// spellings leads from the other ways to write a type to its declared name.
type spellings struct {
	aliases, folded, singular candidates
}

// candidates maps a spelling to its type, or to "" if several types share it.
type candidates map[string]string

func (c candidates) add(spelling, name string) {
	if other, ok := c[spelling]; ok && other != name {
		name = ""
	}
	c[spelling] = name
}

func newSpellings() spellings { return spellings{candidates{}, candidates{}, candidates{}} }

// add makes a spelling, and the other ways to write it, lead to a type.
func (s spellings) add(spelling, name string) {
	s.aliases.add(spelling, name)
	s.folded.add(fold(spelling), name)
	for _, singular := range singulars(fold(spelling)) {
		s.singular.add(singular, name)
	}
}

func (s spellings) resolve(name string) (string, bool) {
	if declared, ok := s.aliases[name]; ok {
		return declared, true
	}
	folded := fold(name)
	if folded == "" {
		return "", false
	}
	if declared, ok := s.folded[folded]; ok {
		return declared, declared != ""
	}
	found := candidates{}
	if declared, ok := s.singular[folded]; ok {
		found.add(name, declared)
	}
	for _, singular := range singulars(folded) {
		if declared, ok := s.folded[singular]; ok {
			found.add(name, declared)
		}
	}
	return found[name], found[name] != ""
}

// fold drops letter case and separators. Other signs stay: C++ is not C#.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '.' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}

// endings pairs English plural endings with their singulars.
var endings = [][2]string{
	{"s", ""}, {"ies", "y"}, {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"zzes", "z"},
	{"ches", "ch"}, {"shes", "sh"}, {"oes", "o"}, {"ves", "f"}, {"ives", "ife"},
	{"ses", "sis"}, {"ices", "ex"}, {"ices", "ix"}, {"people", "person"},
	{"children", "child"}, {"men", "man"}, {"mice", "mouse"}, {"feet", "foot"}, {"teeth", "tooth"},
	{"criteria", "criterion"}, {"phenomena", "phenomenon"}, {"media", "medium"},
	{"curricula", "curriculum"}, {"schemata", "schema"}, {"corpora", "corpus"}, {"alumni", "alumnus"},
}

// singulars returns every word of which this one may be the plural. A wrong
// guess ("movy") does no harm, since only declared names can match.
func singulars(plural string) []string {
	if strings.HasSuffix(plural, "ss") || plural == "news" {
		return nil
	}
	var guesses []string
	for _, ending := range endings {
		if stem, ok := strings.CutSuffix(plural, ending[0]); ok && len(stem+ending[1]) > 1 {
			guesses = append(guesses, stem+ending[1])
		}
	}
	return guesses
}
