package document

// PropertyKeys returns the names of the properties that Loregraph reads on documents and passages.
func PropertyKeys() []string {
	return append([]string{"hash", "properties", "labels", "text", "heading", "source", "line"}, reservedKeys...)
}
