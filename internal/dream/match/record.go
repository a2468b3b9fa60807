package match

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/google/uuid"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
)

// role is what a property tells about a node's identity.
type role uint8

const (
	ordinary   role = iota
	wholeName       // the name itself
	namePart        // one of several properties that make it up
	alias           // other names
	identifier      // no two things share it
	edition         // things that differ in it are meant to be apart
	metadata        // it tells how the node was stored, not what it is
)

var roles = func() map[string]role {
	table := map[string]role{}
	for r, keys := range map[role]string{
		wholeName:  "name title fullname displayname",
		namePart:   "givenname firstname forename middlename surname lastname familyname",
		alias:      "alias aliases aka alsoknownas nickname nicknames othernames abbreviation acronym",
		identifier: "email mail phone mobile isbn doi orcid handle username",
		edition:    "version edition environment env",
		metadata:   "source session confidence created createdat updated updatedat",
	} {
		for key := range strings.FieldsSeq(keys) {
			table[key] = r
		}
	}
	return table
}()

// field is a property, made ready for comparing.
type field struct {
	key      string
	role     role
	text     string // its words, run together
	notation search.Notation
	long     bool // prose, which two writers would word differently
	// column is a hash of the type and the key; valueHash is one of those and the value.
	column, valueHash uint64
}

// record is a node, made ready for comparing.
type record struct {
	*graph.Node
	family string  // its type, however spelled
	names  []name  // its own first
	fields []field // by key
}

var seed = maphash.MakeSeed()

func hash(text string) uint64 { return maphash.String(seed, text) }

// mix makes one hash of two.
func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

// IsGenerated reports whether an id was made up by a program, and so says nothing.
func IsGenerated(id string) bool { return len(id) >= 32 && uuid.Validate(id) == nil }

func (m *Matcher) record(n *graph.Node) *record {
	r := &record{Node: n, family: m.family(n.Type)}
	var own string
	var parts, aliases []string
	for key, value := range n.Properties.All() {
		plainKey := strings.Join(Words(key), "")
		switch role := roles[plainKey]; {
		case key == edit.MergedValues:
			aliases = append(aliases, texts(rawjson.Object(value).Get("name"))...)
		case strings.HasPrefix(key, "_") || role == metadata:
		case role == wholeName && value.Kind() == rawjson.KindString && (plainKey != "title" || n.Name() == value.Text()):
			aliases = append(aliases, value.Text())
			if own == "" || key == "name" {
				own = value.Text()
			}
		case role == namePart:
			parts = append(parts, texts(value)...)
		case role == alias:
			for _, text := range texts(value) {
				aliases = append(aliases, strings.Split(text, ",")...)
			}
		default:
			r.addField(plainKey, role, value)
		}
	}
	slices.SortFunc(r.fields, func(a, b field) int { return cmp.Compare(a.key, b.key) })
	aliases = slices.DeleteFunc(aliases, func(text string) bool { return text == own })
	for _, part := range parts {
		if !slices.Contains(Words(own), strings.Join(Words(part), "")) && !strings.Contains(own, part+" ") {
			own += " " + part
		}
	}
	if strings.TrimSpace(own) == "" && !IsGenerated(n.ID) {
		own = n.ID
	}
	const mostNames = 8
	for _, text := range append([]string{own}, aliases[:min(len(aliases), mostNames)]...) {
		if name := newName(text); len(name.words) > 0 {
			r.names = append(r.names, name)
		}
	}
	return r
}

func (r *record) addField(key string, role role, value rawjson.Value) {
	const prose, read = 5, 2000 // words, bytes
	text := strings.Join(texts(value), " ")
	start := text[:min(len(text), read)]
	if words := Words(start); len(words) > 0 {
		f := field{key: key, role: role, text: strings.Join(words, ""), column: mix(hash(r.family), hash(key))}
		if role != identifier { // a telephone number or a handle is the same with any signs
			f.notation = search.NotationOf(start)
		}
		f.long = strings.Count(text, " ")+1 >= prose
		f.valueHash = mix(f.column, hash(f.text+f.notation.Numbers+f.notation.Signs))
		r.fields = append(r.fields, f)
	}
}

func texts(value rawjson.Value) (all []string) {
	for leaf := range value.Leaves() {
		if leaf.Kind() != rawjson.KindNull {
			all = append(all, leaf.Text())
		}
	}
	return all
}
