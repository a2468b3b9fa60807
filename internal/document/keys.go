package document

// PropertyKeys returns the names of the properties that Loregraph reads on documents and passages.
func PropertyKeys() []string {
	return []string{RecordKey, "hash", "properties", "labels", "title", "folder", "file", "unresolved", "attachments", "text", "heading", "source", "line"}
}
