// Package activity puts a change of the journal into words for a person:
// one sentence for the whole, and one with the changed values for each item.
package activity

import (
	"time"

	"loregraph/datastore"
	"loregraph/internal/wording"
)

// Describer puts one change into words.
type Describer struct {
	*Change
	zone  *time.Location
	names *Names
}

// NewDescriber returns a Describer whose words are complete once names.Fill has run.
func NewDescriber(change *Change, zone *time.Location, names *Names) Describer {
	return Describer{change, zone, names}
}

// Summary is a whole change in words.
type Summary struct {
	Sentence []Words `json:"sentence"`
	Action   Action  `json:"action,omitempty" doc:"The main thing that it did"`
	Items    int     `json:"items" doc:"How many it has, or about how many if it is large"`
	// Small says that the sentence names all that an undo would touch.
	Small   bool   `json:"small"`
	Altered string `json:"altered,omitempty" doc:"The id of the main node, if it was there before"`
}

// Summary describes the change. Counts are set for a large one, of which only a part was read.
func (d Describer) Summary(counts []datastore.ItemCount) Summary {
	groups := d.groups(counts)
	summary := Summary{Sentence: d.sentence(groups), Items: d.count(counts)}
	named := 0
	for _, g := range groups {
		if g.only != nil {
			named += 1 + len(g.only.replaced)
		}
	}
	summary.Small = counts == nil && summary.Items <= min(named, mostNamed)
	if len(groups) > 0 {
		summary.Action, summary.Altered = groups[0].action, groups[0].only.alteredNode()
	}
	return summary
}

// ItemSummary is one item in words.
type ItemSummary struct {
	Sentence []Words       `json:"sentence"`
	Action   Action        `json:"action"`
	Values   []ValueChange `json:"values"`
	IsLink   bool          `json:"is_link"`
}

// ItemSummary describes one of the change's items.
func (d Describer) ItemSummary(item *Item) ItemSummary {
	verb, object := d.clause(item)
	sentence := append(plainWords(wording.Capital(verb)+" "), object...)
	return ItemSummary{Sentence: sentence, Action: item.action, Values: d.values(item), IsLink: item.noun == linkNoun}
}

// ValuesOf returns what the change did to the values of one node or edge.
func (d Describer) ValuesOf(id string) []ValueChange {
	for _, item := range d.Items {
		if item.ID == id {
			return d.values(item)
		}
	}
	return nil
}
