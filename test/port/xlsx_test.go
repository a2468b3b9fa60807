package port

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"loregraph/test/internal/harness"
)

// workbook saves sheets of rows, after the edit.
func workbook(t *testing.T, sheets map[string][][]any, edit func(*excelize.File)) string {
	t.Helper()
	book := excelize.NewFile() // its first sheet stays empty
	for _, name := range slices.Sorted(maps.Keys(sheets)) {
		_, err := book.NewSheet(name)
		harness.Must(t, err)
		for i, row := range sheets[name] {
			harness.Must(t, book.SetSheetRow(name, fmt.Sprintf("A%d", i+1), &row))
		}
	}
	edit(book)
	path := filepath.Join(t.TempDir(), "book.xlsx")
	harness.Must(t, book.SaveAs(path))
	return path
}

func setFormat(t *testing.T, book *excelize.File, sheet, cell string, style excelize.Style) {
	t.Helper()
	id, err := book.NewStyle(&style)
	harness.Must(t, err)
	harness.Must(t, book.SetCellStyle(sheet, cell, cell, id))
}

func TestWorkbookGivesRealValues(t *testing.T) {
	s := open(t)
	for _, from1904 := range []bool{false, true} {
		day := map[bool]float64{false: 45232, true: 43770}[from1904]
		path := workbook(t, map[string][][]any{
			"People": {{"Our team"}, {}, {"Name", "Valid from", "Joined", "Pay", "Share", "Zip", "Code", "Phone", "Active", "Lunch", "Double"},
				{"Ana", day + 0.75, day, 1234.567, 0.25, 1067, "007", 491512345678, true, 0.5, nil, "new"}, {"Bo", "soon"}},
			"Links":  {{"From", "To", "Type"}, {"Ana", "Go", "uses"}},
			"Old":    {{"Name"}, {"Gone"}},
			"Readme": {{"Fill in the other sheets"}},
		}, func(book *excelize.File) {
			harness.Must(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
			harness.Must(t, book.MergeCell("People", "A1", "D1"))
			harness.Must(t, book.SetSheetVisible("Old", false))
			harness.Must(t, book.SetCellValue("People", "K4", 2469.134))
			harness.Must(t, book.SetCellFormula("People", "K4", "D4*2"))
			for cell, style := range map[string]excelize.Style{
				"B4": {NumFmt: 14}, "C4": {CustomNumFmt: new("[$-407]mmm yy")}, "D4": {CustomNumFmt: new(`#,##0 "days";[Red]0`)},
				"E4": {NumFmt: 9}, "F4": {CustomNumFmt: new("00000")}, "J4": {NumFmt: 20},
			} {
				setFormat(t, book, "People", cell, style)
			}
		})
		report := s.ok("import", at(path))
		harness.Want(t, report, "format", `"xlsx"`)
		harness.Want(t, report, "skipped.#.where", `["sheet \"Old\"","sheet \"People\", row 1","sheet \"People\", row 5","sheet \"Readme\""]`)
		s.shows(`Ana: person {"name":"Ana","joined":"2023-11-02","pay":1234.567,"share":0.25,"zip":"01067","code":"007","phone":491512345678,"active":true,"lunch":"12:00","double":2469.134,"column_12":"new"}`,
			`Go: placeholder {"name":"Go"}`, `Ana -uses-> Go {}`)
		harness.Want(t, s.ok("get_node", `{"id":"Ana"}`), "node.valid_from", `"2023-11-02T18:00:00Z"`)
		harness.Want(t, s.ok("import", at(path)), "change", "")
		s.ok("undo", `{}`)
	}
}

func TestWorkbooksThatCannotBeRead(t *testing.T) {
	s := open(t)
	zipOf := func(header *zip.FileHeader, content string) string {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		part, err := archive.CreateRaw(header)
		harness.Must(t, err)
		_, err = part.Write([]byte(content))
		harness.Must(t, cmp.Or(err, archive.Close()))
		return data.String()
	}
	whole := read(t, workbook(t, map[string][][]any{"a": {{"name"}, {"Ana"}}}, func(*excelize.File) {}))
	inSheet := strings.Index(whole, "xl/worksheets/sheet2.xml") + 60
	for name, content := range map[string]string{
		"old.xls":      "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", // a locked .xlsx starts the same way
		"free.ods":     zipOf(&zip.FileHeader{Name: "content.xml"}, ""),
		"cut.xlsx":     whole[:len(whole)/2],
		"damaged.xlsx": whole[:inSheet] + "damage" + whole[inSheet+6:],
	} {
		s.refuses("Save it as .xlsx with no password", "import", at(file(t, name, content)))
	}
	s.refuses("over the limit of 256 MiB", "import", at(file(t, "huge.xlsx", zipOf(&zip.FileHeader{Name: "xl/sharedStrings.xml", UncompressedSize64: 5 << 30}, ""))))
}

func TestTextInAWorkbookStaysText(t *testing.T) {
	s := open(t)
	s.ok("import", at(workbook(t, map[string][][]any{
		"a": {{"name", "part", "count", "note", "share"}, {"Ana", "1.10", "1.200", "Runs at 00:00:00", "#DIV/0!"}},
	}, func(*excelize.File) {})))
	s.shows(`Ana: entity {"name":"Ana","part":"1.10","count":"1.200","note":"Runs at 00:00:00"}`)
}
