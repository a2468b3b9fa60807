package discover

import (
	"slices"

	"loregraph/internal/capture"
	"loregraph/internal/lists"
)

// Exclusion says what an item has to do with the folders that the person keeps out of capture. It is empty for nothing.
type Exclusion string

// The exclusions, in the words of the list.
const (
	Excluded        Exclusion = "excluded"
	MayHoldExcluded Exclusion = "may hold excluded"
)

// Exclusion is empty only if importing the item brings in nothing of an excluded folder, as far as can be told.
func (i Item) Exclusion(rules capture.Rules) Exclusion {
	excluded := len(lists.Filter(i.folders, rules.Excludes))
	switch {
	case len(rules.Excluded) == 0:
		return ""
	case excluded > 0 && excluded == len(i.folders):
		return Excluded
	case i.Kind == Chats: // their import applies the rules to each chat
		return ""
	case rules.Excludes(i.Path):
		return Excluded
	}
	// A part of a repository has no notes of its own: the clients write them to those of the whole.
	hasExcludedPart := slices.ContainsFunc(rules.Excluded, capture.Rules{Excluded: i.folders}.Excludes)
	if len(i.folders) == 0 || excluded > 0 || hasExcludedPart {
		return MayHoldExcluded
	}
	return ""
}
