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

// tally adds up clues, and keeps their texts only when they will be read.
type tally struct {
	weight        float64
	explain       bool
	pros, contras []string
}

func (t *tally) add(weight float64, what, subject string) {
	t.weight += weight
	switch {
	case !t.explain || what == "":
	case weight < 0:
		t.contras = append(t.contras, what+subject)
	default:
		t.pros = append(t.pros, what+subject)
	}
}

// likeness returns the best that can be said of any two of the records' names.
func (m *Matcher) likeness(a, b *record) clue {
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
func (m *Matcher) weigh(t *tally, view graph.View, a, b *record, names clue, cosine float64) {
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

func (m *Matcher) compareFields(t *tally, a, b *field) {
	column := m.columns[a.column]
	holders := max(2, m.cells[a.cell], m.cells[b.cell])
	rarity := min(3.5, 0.6*math.Log(1+float64(max(column.cells, holders)+8)/float64(holders)/4))
	const enough = 20 // values, to tell that a property has a different one for each thing
	unique := column.cells >= enough && column.distinct*10 >= column.cells*9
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
	shortest, distance, sameDigits := min(len(a.text), len(b.text)), Edits(a.text, b.text), search.Digits(a.text) == search.Digits(b.text)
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

// saysSame reports whether an edge of the type says that its ends are one thing.
func (m *Matcher) saysSame(edgeType string) bool {
	return m.schema.Means(schema.Edge, edgeType, schema.Identity)
}

const mostFromLinks = 12

func (m *Matcher) compareLinks(t *tally, view graph.View, a, b string) {
	const looked = 200 // links of each, so that a hub costs no more than others
	other, _ := view.Handle(b)
	self, _ := view.Handle(a)
	var neighbours []graph.Handle
	var between *graph.Edge
	shared, weight := 0, 0.0
	for _, h := range []graph.Handle{self, other} {
		for _, links := range [][]graph.Link{view.Out(h), view.In(h)} {
			for _, l := range links[:min(len(links), looked)] {
				switch i := slices.Index(neighbours, l.Other); {
				case !view.Follows(l) || l.Other == h:
				case l.Other == self || l.Other == other:
					between = l.Edge
				case h == self && i < 0:
					neighbours = append(neighbours, l.Other)
				case h == other && i >= 0:
					neighbours = slices.Delete(neighbours, i, i+1)
					shared, weight = shared+1, weight+1.2/math.Log2(float64(len(view.Out(l.Other))+len(view.In(l.Other))))
				}
			}
		}
	}
	if shared == 1 {
		t.add(weight, "a shared neighbour", "")
	} else if shared > 1 {
		t.add(min(weight, 2.5), fmt.Sprint(shared), " shared neighbours")
	}
	if between != nil && m.saysSame(between.Type) {
		t.add(mostFromLinks, "an edge ", between.Type)
	} else if between != nil {
		t.add(-3, "an edge between them", "") // whoever drew it knew of both
	}
}
