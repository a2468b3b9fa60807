package schema

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

var awkward = []string{
	"a", "Z", "é", "会議", "🙂", " ", ": ", ":", " #", "#", ",", "[", "]", "{", "}", "?", "-", "*", "&", "!", "|", ">", "'", `"`, `\`, "%", "@",
	"<<", "~", "null", "True", "no", "1", "1e3", "0x1", ".inf", "2025-03-01", "---", "\t", "\n", "\r", "\x00", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff",
}

// randomSchema builds a sound schema out of text that YAML tends to misread.
func randomSchema(r *rand.Rand) *Schema {
	text := func() (s string) {
		for range 1 + r.IntN(3) {
			s += awkward[r.IntN(len(awkward))]
		}
		return s
	}
	flag := func() bool { return r.IntN(2) == 0 }
	remark := func() (c comment) {
		for range r.IntN(3) {
			c.above = append(c.above, fmt.Sprintf("# above: %d", r.IntN(9)))
		}
		if flag() {
			c.beside = "#beside # it"
		}
		return c
	}
	s := &Schema{Revision: r.IntN(99), Strict: flag(), comments: map[string]comment{"revision": remark(), "nodes": remark(), "edges": remark()}}
	for _, kind := range kinds {
		for range r.IntN(4) {
			t := &Type{Name: text(), Description: text(), Aliases: []string{text(), text()}[:r.IntN(3)]}
			for _, key := range []string{"", "description", "aliases", "to", "single", "properties"} {
				t.keepComment(key, remark())
			}
			if kind == Edge {
				t.From, t.Single, t.Symmetric = s.nodes.names(), flag(), flag()
			}
			for range r.IntN(4) {
				p := Property{Name: text(), Type: propertyTypes[r.IntN(len(propertyTypes))], Required: flag(), comment: remark()}
				if flag() {
					p.Description, p.Enum = text(), []rawjson.Value{rawjson.String(text()), "9007199254740993", "1e999", "true"}
				}
				if nameFlaw(p.Name) == "" && t.Property(p.Name) == nil {
					t.addProperty(p)
				}
			}
			if typeNameFlaw(t.Name) == "" && s.Type(kind, t.Name) == nil {
				s.section(kind).add(t)
			}
		}
	}
	s.finalize(&document{})
	return s
}

// facts is everything exported about a schema, spelt without the YAML writer.
func facts(s *Schema) []string {
	all := []string{fmt.Sprint(s.Revision, s.Strict)}
	for _, kind := range kinds {
		for _, t := range s.Types(kind) {
			all = append(all, fmt.Sprintf("%s %q %q %q %q %q %t %t", kind, t.Name, t.Description, t.Aliases, t.From, t.To, t.Single, t.Symmetric))
			for _, p := range t.Properties {
				all = append(all, fmt.Sprintf("%q %s %q %t %q", p.Name, p.Type, p.Description, p.Required, p.Enum))
			}
		}
	}
	return all
}

func checkRoundTrip(t *testing.T, s *Schema) {
	t.Helper()
	text := s.YAML()
	again := mustParse(t, text)
	if again.YAML() != text || !reflect.DeepEqual(facts(again), facts(s)) {
		t.Fatalf("wrote\n%s\nread\n%s\n%q\n%q", text, again.YAML(), facts(s), facts(again))
	}
	for _, apply := range []func(string, Data) (*Plan, error){s.Patch, s.Replace} {
		if plan, err := apply(text, nil); err != nil || plan.Changed {
			t.Fatalf("its own text is a change: %v\n%s", err, text)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		checkRoundTrip(t, randomSchema(r))
	}
}

// FuzzText holds that any text is either refused with a code, or gives a
// schema that reads back the same.
func FuzzText(f *testing.F) {
	f.Add(typed)
	f.Add(oddities)
	f.Add(strings.ReplaceAll(sample, "\n", " # a\n# b\n"))
	for text := range patches {
		f.Add(text)
	}
	for text := range badTexts {
		f.Add(text)
	}
	base := mustParse(f, sample)
	planned := func(apply func(string, Data) (*Plan, error)) func(string) (*Schema, error) {
		return func(text string) (*Schema, error) {
			plan, err := apply(text, stored)
			if err != nil {
				return nil, err
			}
			return plan.Next, nil
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, load := range []func(string) (*Schema, error){Parse, Adopt, planned(base.Patch), planned(base.Replace)} {
			if s, err := load(text); err == nil {
				checkRoundTrip(t, s)
			} else if fault.From(err).Code == fault.Unavailable {
				t.Fatalf("an error with no code: %v", err)
			}
		}
	})
}
