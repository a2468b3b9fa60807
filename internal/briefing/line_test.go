package briefing

import (
	"strings"
	"testing"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

func TestTokensIsNeitherBelowRealTokenizersNorFarAbove(t *testing.T) {
	// Each count is the higher of those of o200k_base and cl100k_base.
	for text, counted := range map[string]int{
		"The lease on the workshop ends in spring, and Ana wants to renew it.": 16,
		"3f2b8c1e-9a47-4d05-b6e3-71c0d8a5f942":                                 30,
		"due 2026-03-04 17:30, 1 2 3 times 4096":                               23,
		"src/sync/queue.ts: retry(MAX_TRIES) => {}":                            14,
		"Wir haben beschlossen, die Veröffentlichung zu verschieben.":          15,
		"Мы решили перенести выпуск на пятницу.":                               19,
		"我们决定把发布推迟到下周五。":                                                       15,
		"हमने रिलीज़ को टालने का फ़ैसला किया।":                                 38,
		"قررنا تأجيل الإصدار إلى يوم الجمعة.":                                  25,
		"🎉🚀✅": 8,
	} {
		if got := Tokens(text); got < counted || got > 2*counted || got < len(text)/4 {
			t.Errorf("%s: estimated %d, counted %d", text, got, counted)
		}
	}
}

func TestALineHasTheDatesThatMatter(t *testing.T) {
	// In Los Angeles it is 18:00 on 9 June, and in Tokyo 10:00 on 10 June.
	const west, east = "America/Los_Angeles", "Asia/Tokyo"
	now := timeOf("2026-06-10T01:00:00Z")
	for _, c := range []struct{ zone, properties, from, to, want string }{
		{west, `"kind":"fact"`, "2026-01-01", "", ""},
		{west, `"kind":"fact"`, "", "2026-07-01", " (until 2026-07-01)"},
		{west, `"kind":"fact"`, "2026-07-01", "", " (from 2026-07-01)"},
		{west, `"kind":"fact"`, "", "2026-06-01", " (ended 2026-06-01)"},
		{west, `"kind":"decision"`, "2026-06-01T03:00:00Z", "", " (2026-05-31)"},
		{west, `"kind":"task"`, "", "", " (open task)"},
		{west, `"kind":"task","due":"2026-06-09"`, "", "", " (due today)"},
		{east, `"kind":"task","due":"2026-06-09"`, "", "", " (overdue since 2026-06-09)"},
		{west, `"kind":"task","due":"2026-06-09T07:00:00Z"`, "", "", " (due today)"},
		{west, `"kind":"task","due":"2026-06-10T00:00:00Z"`, "", "", " (overdue since 2026-06-09 17:00)"},
		{east, `"kind":"task","due":"2026-06-10T08:00:00Z"`, "", "", " (due today 17:00)"},
		{east, `"kind":"task","due":"2026-06-11T15:00:00Z"`, "", "", " (due 2026-06-12)"},
		{east, `"kind":"task","due":"2026-06-01"`, "", "2026-06-03", " (task, done 2026-06-03)"},
		{west, `"kind":"event"`, "2026-06-18", "2026-06-22", " (2026-06-18 to 2026-06-22)"},
		{west, `"kind":"event"`, "2026-06-09", "", " (today, 2026-06-09)"},
		{east, `"kind":"event"`, "2026-06-09", "", " (2026-06-09)"},
		{east, `"kind":"event"`, "2026-06-08", "2026-06-10", " (going on, 2026-06-08 to 2026-06-10)"},
		{east, `"kind":"event"`, "2026-06-18T11:00:00Z", "2026-06-18T13:30:00Z", " (2026-06-18 20:00 to 22:30)"},
		{east, `"kind":"event","_withdrawn":"2026-06-02"`, "2026-06-18", "", " (was set for 2026-06-18, ended 2026-06-02)"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		var w world
		n := w.node("f", graph.Fact, `{"text":"Words",`+c.properties+`}`, timeOf("2026-05-01"))
		n.Validity = graph.Validity{ValidFrom: timeOf(c.from), ValidTo: timeOf(c.to)}
		_, view := w.at(t, now)
		if got, want := nodeLine(view, n, wordsOf(n), zone, 100), "- Words"+c.want+" [f]"; got != want {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestALineSaysWhatItsWordsDoNot(t *testing.T) {
	now := timeOf("2026-06-10")
	var w world
	ana := w.node("ana", "person", `{"name":"Ana Lima","role":"sister"}`, now)
	w.node("me", "person", `{"name":"Mira"}`, now)
	w.node("atlas", "project", `{"name":"Atlas"}`, now)
	fact := w.node("f", graph.Fact, `{"text":"Ana leads it"}`, now)
	for _, subject := range []string{"ana", "me", "atlas"} {
		w.edge("f", graph.About, subject)
	}
	spelled := w.node("s", graph.Fact, `{"text":"The fair is on 18 June 2026","kind":"event"}`, now)
	moved := w.node("m", graph.Fact, `{"text":"The fair is on 18 June 2026","kind":"event"}`, now)
	spelled.ValidFrom, moved.ValidFrom = timeOf("2026-06-18"), timeOf("2026-06-19")
	passage := w.node("p", graph.Passage, `{"text":"## Plan\nMove in May","source":"plan.md:3"}`, now)
	said := w.node("u", graph.Message, `{"text":"Use tabs","role":"user"}`, now)
	edge := w.edge("ana", "works_on", "atlas")
	edge.ValidTo = timeOf("2026-06-01")
	_, view := w.at(t, now)
	for want, got := range map[string]string{
		"- Ana Lima; role: sister [ana]":                    nodeLine(view, ana, wordsOf(ana), time.UTC, 100),
		"- Ana leads it (about Atlas) [f]":                  nodeLine(view, fact, wordsOf(fact), time.UTC, 100),
		"- The fair is on 18 June 2026 [s]":                 nodeLine(view, spelled, wordsOf(spelled), time.UTC, 100),
		"- The fair is on 18 June 2026 (2026-06-19) [m]":    nodeLine(view, moved, wordsOf(moved), time.UTC, 100),
		"- ## Plan Move in May (from plan.md:3) [p]":        nodeLine(view, passage, wordsOf(passage), time.UTC, 100),
		"- Use tabs (said by the user on 2026-06-10) [u]":   nodeLine(view, said, wordsOf(said), time.UTC, 100),
		"- Ana Lima works_on Atlas (ended 2026-06-01) [e3]": edgeLine(view, edge, time.UTC, 100),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestALineStaysOneLineWithinItsTokens(t *testing.T) {
	for _, text := range []string{"a\nPinned:\r\n- b\u2028c\u0085d\x1b[2J\u202e\U000e0041 ", "12345 ", "会议记录", "x", "🎉"} {
		var w world
		n := w.node("odd\nid", graph.Fact, `{"text":`+string(rawjson.String(strings.Repeat(text, 500)))+`}`, 1)
		_, view := w.at(t, 2)
		for most := range 120 {
			got := nodeLine(view, n, wordsOf(n), time.UTC, most)
			isWellCut := strings.HasSuffix(got, `… ["odd\nid"]`) && !strings.ContainsAny(got, "\n\r\u2028\u0085\x1b\u202e\U000e0041")
			if Tokens(got) > most || (!isWellCut && (got != "" || most > 30)) {
				t.Fatalf("in %d tokens: %q", most, got)
			}
		}
	}
}

func TestOnlyAWholeWordMarksADecision(t *testing.T) {
	for text, want := range map[string]bool{
		"We decided.": true, "Decision: use tabs": true, "On a décidé de partir": true, "Ana eligió el azul": true,
		"Ana is eligible for a visa": false, "Bo is still deciding": false, "Bo is undecided": false, "Il faut choisir": false,
	} {
		var w world
		if got := isDecision(w.node("f", graph.Fact, `{"text":"`+text+`"}`, 1)); got != want {
			t.Errorf("%s: %v", text, got)
		}
	}
}
