package succession

// PropertyKeys returns the names of all properties that this package reads on facts and edges.
func PropertyKeys() []string {
	return append(TimeKeys(), StatedKey, FormerKey, "borrowed_start", "part_of")
}
