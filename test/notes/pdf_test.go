package notes

import (
	"strings"
	"testing"

	"loregraph/internal/document/pdf/pdftest"
)

// One server reads all these files, since each process takes seconds to start reading PDFs.
func TestPDF(t *testing.T) {
	t.Parallel()
	w := newReader(t, "--allow", "vault")
	w.agent.OK("get_schema", `{}`)
	keyLine := strings.Repeat("MIIEvQIBADANBgkq", 4)
	report := pdftest.File{
		Pages: []string{
			pdftest.Lines("Harbour report", "-----BEGIN PRIVATE"+" KEY-----", keyLine),
			pdftest.Lines(keyLine, "-----END PRIVATE KEY-----", "Ropes are cheap."),
			pdftest.Scan,
			pdftest.Lines("The ferry is registered in Bergen."),
		},
		Objects: []string{pdftest.Stream("", strings.Repeat(" ", 17<<20))}, // as large as a few photographs
		Title:   "Harbour report",
	}
	w.write(files{"report.pdf": report.String(), "scan.pdf": pdftest.File{Pages: []string{pdftest.Scan}}.String(), "Plan.md": "See [[report.pdf#page=4]]."})

	result := w.sync("--strict")
	for _, said := range []string{"text is missing from page 3", "no text to store, since it is a scan"} {
		if !strings.Contains(result.Raw, said) {
			t.Errorf("the report lacks %q: %s", said, result.Raw)
		}
	}
	same(t, w.targets("Plan.md", "_links_to"), "report.pdf")
	want(t, w.node("report.pdf"), "properties.title", `"Harbour report"`)
	want(t, w.node("report.pdf#page-1"), "properties.text", `"Harbour report\n[secret removed]"`)
	want(t, w.node("report.pdf#page-2"), "properties.text", `"Ropes are cheap."`)
	want(t, w.agent.OK("recall", `{"query": "Where is the ferry registered?"}`), "items.0.[text,source]", `["The ferry is registered in Bergen.","report.pdf, page 4"]`)
	want(t, w.sync(), "change", "")

	reply := w.agent.OK("ingest_document", `{"path": "vault/report.pdf", "source": "The port's site"}`)
	want(t, w.node(reply.Get("id").Str+"#page-4"), "properties.source", `"The port's site, page 4"`)
	w.agent.Fails("invalid_argument", "OCR", "ingest_document", `{"path": "vault/scan.pdf"}`)
}

func TestWebPageAndPlainTextByThemselves(t *testing.T) {
	t.Parallel()
	w := newWriter(t, files{"page.html": "<title>Dues</title>\n<p>Boats &amp; ferries", "todo.txt": "Paint the hull", "Plan.md": "A plan"})
	w.Run("import", "vault/page.html", "--json").JSON()
	w.Run("import", "vault/todo.txt", "--json").JSON()
	want(t, w.node("page.html#text"), "properties.[text,source]", `["Boats & ferries","page.html:2"]`)
	w.sync()
	same(t, w.notes(), "Plan.md page.html todo.txt")
}
