// Package pdftest writes small PDF files for tests.
package pdftest

import (
	"cmp"
	"fmt"
	"strings"
)

// Scan is the content of a page that is one picture.
const Scan = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q\n"

// File describes a PDF. All its fields are in the syntax of PDF.
type File struct {
	Title string
	Pages []string // the content of each
	// Fonts are more entries beside /F, which is Helvetica.
	Fonts string
	// Objects are numbered from 3.
	Objects                    []string
	Catalog, EachPage, Trailer string
}

// Lines returns the content of a page that has these lines in 10 points, from the top.
func Lines(lines ...string) string {
	return "BT /F 10 Tf 50 700 Td 12 TL (" + strings.Join(lines, ") Tj T* (") + ") Tj ET\n"
}

// Stream returns an object that holds the content.
func Stream(entries, content string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(content), content)
}

func (f File) String() string {
	const helvetica = "/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
	objects := append([]string{"<</Type/Catalog/Pages 2 0 R" + f.Catalog + ">>", ""}, f.Objects...)
	kids := ""
	for _, content := range f.Pages {
		objects = append(objects, Stream("", cmp.Or(content, " ")))
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Contents %d 0 R%s>>", len(objects), f.EachPage))
		kids += fmt.Sprintf("%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 600 800]/Resources<</Font<<%s%s>>>>>>", len(f.Pages), kids, helvetica, f.Fonts)
	objects = append(objects, "<</Title("+f.Title+")>>")
	var body, places strings.Builder
	body.WriteString("%PDF-1.7\n")
	for i, object := range objects {
		fmt.Fprintf(&places, "%010d 00000 n \n", body.Len())
		fmt.Fprintf(&body, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	trailer := fmt.Sprintf("<</Size %d/Root 1 0 R/Info %d 0 R%s>>", len(objects)+1, len(objects), f.Trailer)
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer\n%s\nstartxref\n%d\n%%%%EOF\n", &body, len(objects)+1, &places, trailer, body.Len())
}
