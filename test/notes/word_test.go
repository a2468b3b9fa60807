package notes

import (
	"testing"

	"loregraph/internal/document/word/wordtest"
)

func TestWordFiles(t *testing.T) {
	report := func(risk string) string {
		return string(wordtest.File(t, wordtest.Paragraph("Title", "Ferry plan")+wordtest.Paragraph("Heading1", "Risks")+wordtest.Paragraph("", risk)))
	}
	w := newReader(t, "--allow", "vault")
	w.write(files{"plan.docx": report("Fog stops the ferry."), "~$plan.docx": "\x03Ada", "scan.docx": string(wordtest.File(t, "<w:p/>"))})
	found := func(word string) string {
		return w.agent.OK("search", `{"query": %q, "type": "_passage"}`, word).Get("nodes.0.properties.source").Str
	}
	w.sync("--strict")
	same(t, w.notes(), "plan.docx")
	want(t, w.node("plan.docx"), "properties.title", `"Ferry plan"`)
	same(t, found("fog"), `plan.docx, under "Risks"`)

	w.write(files{"plan.docx": report("Thick ice closes the harbour for weeks.")})
	w.sync()
	same(t, found("fog")+found("ice"), `plan.docx, under "Risks"`)
	w.Run("undo")
	same(t, found("ice"), "")

	want(t, w.agent.OK("ingest_document", `{"path": "vault/plan.docx"}`), "[title,passages]", `["Ferry plan",1]`)
	same(t, found("ice"), w.path("plan.docx")+`, under "Risks"`)
	w.agent.Fails("invalid_argument", "only pictures", "ingest_document", `{"path": "vault/scan.docx"}`)
}
