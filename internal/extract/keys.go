package extract

// PropertyKeys returns the names of the properties in which extraction keeps its records.
func PropertyKeys() []string { return []string{recordKey} }
