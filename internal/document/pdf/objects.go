package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// sampleSize is how many of a page's objects are looked at. A map may have millions.
const sampleSize = 20

// object is one thing that a page draws.
type object struct {
	ref           references.FPDF_PAGEOBJECT
	kind          enums.FPDF_PAGEOBJ
	width, height float64
}

func (r *reader) object(page requests.Page, index int) object {
	ref := call(r, r.FPDFPage_GetObject, requests.FPDFPage_GetObject{Page: page, Index: index}).PageObject
	kind := call(r, r.FPDFPageObj_GetType, requests.FPDFPageObj_GetType{PageObject: ref}).Type
	box, err := r.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: ref})
	if err != nil {
		return object{} // the page's text can be read without it
	}
	return object{ref, kind, float64(box.Right - box.Left), float64(box.Top - box.Bottom)}
}

func (o object) isTextWithoutWidth() bool { return o.kind == enums.FPDF_PAGEOBJ_TEXT && o.width < 0.01 }

// isPicture reports whether a page with so many objects and characters may have its words in a picture.
func (r *reader) isPicture(page requests.Page, objects, chars int) bool {
	const longestStamp = 80 // a scanner's stamp, or the number of a page, is shorter
	if chars >= longestStamp {
		return false
	}
	size := call(r, r.GetPageSize, requests.GetPageSize{Page: page})
	for i := range min(objects, sampleSize) {
		o := r.object(page, i)
		isScan := o.kind == enums.FPDF_PAGEOBJ_IMAGE && o.width*o.height > size.Width*size.Height/2
		if isScan || chars == 0 && o.kind != enums.FPDF_PAGEOBJ_PATH {
			return true
		}
	}
	// A few paths are rules or a background. Many may be the outlines of letters.
	return chars == 0 && objects > sampleSize
}

// revealText is for a page whose fonts are not in the file, as is common in Japanese and Chinese.
// Its letters then have no width, and PDFium would pass over them. An outline gives them one.
func (r *reader) revealText(page requests.Page, objects int) {
	sampled, hidden := min(objects, sampleSize), 0
	for i := range sampled {
		if r.object(page, i*objects/sampled).isTextWithoutWidth() {
			hidden++
		}
	}
	if 2*hidden <= sampled { // any page may have some, which are its spaces
		return
	}
	for i := 0; i < objects && r.err == nil; i++ {
		if o := r.object(page, i); o.isTextWithoutWidth() {
			call(r, r.FPDFTextObj_SetTextRenderMode, requests.FPDFTextObj_SetTextRenderMode{PageObject: o.ref, TextRenderMode: enums.FPDF_TEXTRENDERMODE_STROKE})
			// This moves nothing, and has PDFium measure the object again.
			call(r, r.FPDFPageObj_Transform, requests.FPDFPageObj_Transform{PageObject: o.ref, Transform: structs.FPDF_FS_MATRIX{A: 1, D: 1}})
		}
	}
}
