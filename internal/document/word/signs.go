package word

import (
	"cmp"
	"strconv"
	"strings"
)

// fixedText has the elements that stand for a character.
var fixedText = map[string]string{"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}

// formulaSigns go around the parts of a formula, so that a half does not read as 12.
var formulaSigns = map[string][2]string{
	"num": {"(", ")/"}, "den": {"(", ")"}, "sup": {"^(", ")"}, "sub": {"_(", ")"}, "rad": {"√(", ")"}, "d": {"(", ")"},
}

var superscripts = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹", "-", "⁻", "−", "⁻")

// fontSigns has the common signs of two fonts that do not follow Unicode, by their codes there.
var fontSigns = map[string]map[byte]string{
	"Symbol": {
		0x2D: "−", 0x44: "Δ", 0x53: "Σ", 0x57: "Ω", 0x61: "α", 0x62: "β", 0x64: "δ", 0x67: "γ", 0x6C: "λ", 0x6D: "μ", 0x70: "π", 0x73: "σ",
		0xA3: "≤", 0xAE: "→", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xB9: "≠", 0xBB: "≈",
	},
	"Wingdings": {0x6F: "☐", 0xA8: "☐", 0xE0: "→", 0xE8: "→", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"},
}

// symbol returns a sign that was inserted from a font, or a space if it is unknown.
func symbol(e *element) string {
	code, _ := strconv.ParseUint(e.attr("char"), 16, 16)
	return cmp.Or(fontSigns[e.attr("font")][byte(code)], " ") // Word may add 0xF000 to the code
}

// formAnswer returns what is ticked or chosen in a field of a form. Typed answers are ordinary text.
func formAnswer(e *element) string {
	if box := e.child("checkBox"); box != nil {
		if cmp.Or(box.child("checked"), box.child("default")).isOn() {
			return "☒"
		}
		return "☐"
	}
	menu := e.child("ddList")
	if choices := menu.all("listEntry"); len(choices) > 0 {
		return choices[number(cmp.Or(menu.value("result"), menu.value("default")), len(choices)-1)].value()
	}
	return ""
}
