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
	ref := ask(r, r.FPDFPage_GetObject, requests.FPDFPage_GetObject{Page: page, Index: index}).PageObject
	kind := ask(r, r.FPDFPageObj_GetType, requests.FPDFPageObj_GetType{PageObject: ref}).Type
	box := ask(r, r.FPDFPageObj_GetBounds, requests.FPDFPageObj_GetBounds{PageObject: ref})
	return object{ref, kind, float64(box.Right - box.Left), float64(box.Top - box.Bottom)}
}

func (o object) isTextWithoutWidth() bool { return o.kind == enums.FPDF_PAGEOBJ_TEXT && o.width < 0.01 }

// isScan reports whether one of the page's first objects is a picture that covers over half of it.
func (r *reader) isScan(page requests.Page, objects int) bool {
	size := ask(r, r.GetPageSize, requests.GetPageSize{Page: page})
	for i := range min(objects, sampleSize) {
		if o := r.object(page, i); o.kind == enums.FPDF_PAGEOBJ_IMAGE && o.width*o.height > size.Width*size.Height/2 {
			return true
		}
	}
	return false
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
			ask(r, r.FPDFTextObj_SetTextRenderMode, requests.FPDFTextObj_SetTextRenderMode{PageObject: o.ref, TextRenderMode: enums.FPDF_TEXTRENDERMODE_STROKE})
			// This moves nothing, and has PDFium measure the object again.
			ask(r, r.FPDFPageObj_Transform, requests.FPDFPageObj_Transform{PageObject: o.ref, Transform: structs.FPDF_FS_MATRIX{A: 1, D: 1}})
		}
	}
}
