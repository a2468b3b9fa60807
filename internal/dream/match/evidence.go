package match

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/search"
	"loregraph/schema"
)

// evidence adds up clues, and keeps their texts only when they will be read.
type evidence struct {
	weight     float64
	explain    bool
	pros, cons []string
}

func (t *evidence) add(weight float64, what, subject string) {
	t.weight += weight
	switch {
	case !t.explain:
	case weight < 0:
		t.cons = append(t.cons, what+subject)
	default:
		t.pros = append(t.pros, what+subject)
	}
}

// nameClue returns the best that can be said of any two of the records' names.
func (m *Matcher) nameClue(a, b *record) clue {
	if len(a.names) == 0 || len(b.names) == 0 {
		return noName
	}
	best := m.compareNames(a.names[0], b.names[0])
	for i, x := range a.names {
		for j, y := range b.names {
			if i+j == 0 {
				continue
			}
			c := m.compareNames(x, y)
			if i > 0 && j > 0 {
				c.weight -= 3.5 // many people are called Bob
			}
			if c.weight > max(best.weight, innerWord.weight) {
				best = clue{c.weight, "an alias that fits"}
			}
		}
	}
	return best
}

// weigh adds all the evidence but the names'.
func (m *Matcher) weigh(t *evidence, view graph.View, a, b *record, names clue, cosine float64) {
	if a.family != b.family {
		t.add(-3.5, "different types", "")
	}
	for i, j := 0, 0; i < len(a.fields) && j < len(b.fields); {
		order := cmp.Compare(a.fields[i].key, b.fields[j].key)
		if order == 0 {
			m.compareFields(t, &a.fields[i], &b.fields[j])
		}
		if order <= 0 {
			i++
		}
		if order >= 0 {
			j++
		}
	}
	// Look-alikes are close in meaning too, so it counts in full only where the names give no hint.
	if near := cosine - closeMeaning; near > 0 && names == unrelated {
		t.add(near*130, "close meaning", "")
	} else if near > 0 {
		t.add(min(near*30, 1.5), "close meaning", "")
	}
	if t.weight > -mostFromLinks {
		m.compareLinks(t, view, a.ID, b.ID)
	}
}

func (m *Matcher) compareFields(t *evidence, a, b *field) {
	column := m.columns[a.column]
	holders := max(2, m.valueCounts[a.valueHash], m.valueCounts[b.valueHash])
	rarity := min(3.5, 0.6*math.Log(1+float64(max(column.values, holders)+8)/float64(holders)/4))
	const enough = 20 // values, to tell that a property has a different one for each thing
	unique := column.values >= enough && column.distinct*10 >= column.values*9
	if a.text == b.text && a.notation == b.notation {
		if a.role == identifier && holders <= rareValue {
			rarity = 6
		}
		t.add(rarity, "the same ", a.key)
		return
	}
	if a.long || b.long {
		t.add(-0.5, "another ", a.key)
		return
	}
	shortest, distance := min(len(a.text), len(b.text)), search.Edits(a.text, b.text)
	sameDigits := search.Digits(a.text) == search.Digits(b.text)
	switch {
	case a.role == edition, qualifiers[a.text] != "" && qualifiers[b.text] != "" && qualifiers[a.text] != qualifiers[b.text]:
		t.add(-8, "another ", a.key)
	case a.role == identifier:
		t.add(-4, "another ", a.key)
	case a.notation != b.notation && sameDigits:
		t.add(-2.5, "another ", a.key)
	case sameDigits && distance < 3 && shortest >= 5*distance:
		t.add(rarity*0.7, "nearly the same ", a.key)
	case !sameDigits && (unique || len(search.Digits(a.text)) >= 6): // a serial number or a date
		t.add(-2.5, "another ", a.key)
	default:
		t.add(-1, "another ", a.key)
	}
}

// isIdentityEdge reports whether an edge of the type says that its ends are one thing.
func (m *Matcher) isIdentityEdge(edgeType string) bool {
	return m.schema.Means(schema.Edge, edgeType, schema.Identity)
}

const mostFromLinks = 12

func (m *Matcher) compareLinks(t *evidence, view graph.View, a, b string) {
	const mostLinks = 200 // links of each, so that a hub costs no more than others
	other, _ := view.Handle(b)
	self, _ := view.Handle(a)
	var neighbours []graph.Handle
	var between *graph.Edge
	shared, weight := 0, 0.0
	for _, h := range []graph.Handle{self, other} {
		for _, links := range [][]graph.Link{view.Out(h), view.In(h)} {
			for _, l := range links[:min(len(links), mostLinks)] {
				switch i := slices.Index(neighbours, l.Other); {
				case !view.Follows(l) || l.Other == h:
				case l.Other == self || l.Other == other:
					between = l.Edge
				case h == self && i < 0:
					neighbours = append(neighbours, l.Other)
				case h == other && i >= 0:
					neighbours = slices.Delete(neighbours, i, i+1)
					shared++
					weight += 1.2 / math.Log2(float64(len(view.Out(l.Other))+len(view.In(l.Other))))
				}
			}
		}
	}
	if shared == 1 {
		t.add(weight, "a shared neighbour", "")
	} else if shared > 1 {
		t.add(min(weight, 2.5), fmt.Sprint(shared), " shared neighbours")
	}
	if between != nil && m.isIdentityEdge(between.Type) {
		t.add(mostFromLinks, "an edge ", between.Type)
	} else if between != nil {
		t.add(-3, "an edge between them", "") // whoever drew it knew of both
	}
}
