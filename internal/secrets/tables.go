package secrets

import "strings"

// cellSeparators are those of Markdown, and of cells that were copied from a spreadsheet.
const cellSeparators = "|\t"

// label matches the end of a cell that names a credential, such as "DB password".
var label = lazyPattern(`(?i)(?:` + strongName + `)$`)

// findInTables returns the cells that are credentials by the cell to their left, or by their column's heading.
func findInTables(text string) []span {
	if !strings.ContainsAny(text, cellSeparators) {
		return nil
	}
	var spans, headings []span
	offset := 0
	for line := range strings.Lines(text) {
		row := cellsOf(line, offset)
		offset += len(line)
		if len(row) != len(headings) { // another table starts, or none
			headings = row
		}
		for i, cell := range row {
			isNamedBy := func(name span) bool { return isCredentialCell(text[name.start:name.end], text[cell.start:cell.end]) }
			if isNamedBy(headings[i]) || i > 0 && isNamedBy(row[i-1]) {
				spans = append(spans, cell)
			}
		}
	}
	return spans
}

// cellsOf returns where the cells of a line are, less the spaces and Markdown around each.
func cellsOf(line string, offset int) (cells []span) {
	const padding = " \r\n*`:"
	for {
		end := strings.IndexAny(line, cellSeparators)
		if end < 0 {
			end = len(line)
		}
		content := strings.TrimLeft(line[:end], padding)
		start := offset + end - len(content)
		cells = append(cells, span{start, start + len(strings.TrimRight(content, padding))})
		if end == len(line) {
			return cells
		}
		line, offset = line[end+1:], offset+end+1
	}
}

// isCredentialCell judges a cell as it would be judged in JSON, with the name as its key.
func isCredentialCell(name, value string) bool {
	if len(value) < shortestPassword || len(name) > longestName || strings.ContainsAny(value, ` "`) {
		return false
	}
	return label().MatchString(name) && isNamedCredential(name, value)
}
