package chat_test

import "testing"

func TestChatsSideBySideAreNoForks(t *testing.T) {
	run(t, map[string]func(world){
		"the same exchange in the middle of both": func(w world) {
			w.hears("a", "0 u fix the cart", "10 a Which?", "100 u continue", "110 a Done.")
			for range 2 {
				w.imports("b", "1 u write the docs", "11 a How long?", "103 u continue", "112 a Done. All four pages.", "200 u thanks")
				w.holds("b", "write the docs|How long?|continue|Done. All four pages.|thanks")
			}
		},
		"but a fork is one, though its origin was captured from the middle": func(w world) {
			w.hears("origin", "20.3 u go", "31 a done", "40.3 u test", "51 a tested")
			w.imports("fork", "0 u plan", "10 a a plan", "20 u go", "30 a done", "40 u test", "50 a tested", "100 u ship")
			w.holds("fork", "plan|a plan|ship")
		},
	})
}
