// Package wordtest makes small Word documents for tests.
package wordtest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"testing"
)

const relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

// Paragraph returns a paragraph of one run. The style may be empty.
func Paragraph(style, text string) string {
	return fmt.Sprintf(`<w:p><w:pPr><w:pStyle w:val="%s"/></w:pPr><w:r><w:t>%s</w:t></w:r></w:p>`, style, text)
}

// Parts returns the parts of a document by their names. others has the content of further
// parts by their kinds, such as "styles". The id of the link to such a part is its kind too.
func Parts(body string, others map[string]string) map[string]string {
	const namespaces = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="` + relationships + `"`
	link := func(kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%[1]s" Target="%[3]s"/>`, kind, relationships, target)
	}
	parts := map[string]string{
		"_rels/.rels":       "<Relationships>" + link("officeDocument", "word/document.xml") + "</Relationships>",
		"word/document.xml": "<w:document " + namespaces + "><w:body>" + body + "</w:body></w:document>",
	}
	links := ""
	for kind, content := range others {
		links += link(kind, kind+".xml")
		parts["word/"+kind+".xml"] = fmt.Sprintf("<w:%s %s>%s</w:%[1]s>", kind, namespaces, content)
	}
	parts["word/_rels/document.xml.rels"] = "<Relationships>" + links + "</Relationships>"
	return parts
}

// Zip packs parts into a file.
func Zip(t testing.TB, parts map[string]string) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := part.Write([]byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// File returns a document that has only a body.
func File(t testing.TB, body string) []byte {
	t.Helper()
	return Zip(t, Parts(body, nil))
}
