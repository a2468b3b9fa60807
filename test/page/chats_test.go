package page_test

import "testing"

func TestChatsStayOutOfTheWayAndWithinReach(t *testing.T) {
	u, agent := seeded(t)
	p := open(t, serve(u))
	p.draws(everyone)
	u.Run("import", "-m", "work", "--format", "chat", u.Write("talk.jsonl",
		`{"chat":"a","id":"asked","role":"user","text":"Every deploy of Atlas goes through staging from now on.","at":"2024-05-01T10:00:00Z"}
{"chat":"a","role":"assistant","text":"Staging it is.","at":"2024-05-01T10:01:00Z"}
`))
	agent.OK("remember", `{"text":"Atlas ships in May","about":["atlas"]}`)
	p.sees("#panel", "6 nodes", "1 chat", "added 2 messages")
	p.draws(everyone)

	p.click("#panel a", "Every deploy")
	p.sees("#panel", "Staging it is.")
	p.visit("asked", "Every deploy")
	p.sees("#panel", "THE USER SAID", "from now on.")

	p.click("nav a", "Dreaming")
	p.sees("#dreaming", "has not been distilled")
	p.lacks("#dreaming", "get node")
}
