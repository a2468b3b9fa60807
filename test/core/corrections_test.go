package core

import (
	"fmt"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

// jobs tells of Ana's employers, as facts with a key or as edges of a single type.
type jobs struct {
	*harness.Client
	asEdges bool
}

func forKeysAndEdges(t *testing.T, test func(jobs)) {
	for name, asEdges := range map[string]bool{"key": false, "edge": true} {
		t.Run(name, func(t *testing.T) {
			_, c := start(t)
			patch(c, "edges: {works_at: {description: Employer, single: true}}")
			addNodes(c, "person ana", "project acme", "project initech", "project globex")
			test(jobs{c, asEdges})
		})
	}
}

func (j jobs) tell(employer, from, to string) (id string) {
	j.T.Helper()
	if j.asEdges {
		return j.OK("add_edge", `{"type":"works_at","source_id":"ana","target_id":%q,"valid_from":%q,"valid_to":%q}`, employer, from, to).Get("edge.id").Str
	}
	return j.OK("remember", `{"text":%q,"key":"job","valid_from":%q,"valid_to":%q}`, employer, from, to).Get("node.id").Str
}

// call runs update or delete on a fact or an edge.
func (j jobs) call(verb, arguments string, values ...any) {
	j.T.Helper()
	if j.asEdges {
		j.OK(verb+"_edge", arguments, values...)
	} else {
		j.OK(verb+"_node", arguments, values...)
	}
}

func (j jobs) want(employers string, times ...string) {
	j.T.Helper()
	var answers []string
	for _, at := range times {
		if j.asEdges {
			answers = append(answers, strings.Trim(j.OK("list_edges", `{"type":"works_at","valid_at":%q}`, at).Get("edges.#.target_id").Raw, `[]"`))
		} else {
			answers = append(answers, textsAt(j.Client, at))
		}
	}
	if got := strings.Join(answers, "|"); got != employers {
		j.T.Errorf("at %q: %s, want %s", times, got, employers)
	}
}

func TestAValueToldAgainWithItsEndEnds(t *testing.T) {
	for _, starts := range [][2]string{{"2015", "2015"}, {"", "2015"}, {"2015", "2014"}, {"2014", "2015"}} {
		forKeysAndEdges(t, func(j jobs) {
			j.tell("acme", "2010", "")
			j.tell("initech", starts[0], "")
			again := j.tell("initech", starts[1], "2020")
			j.want("acme|initech||", "2012", "2016", "2020", "")
			if j.tell("initech", starts[1], "2020") != again {
				j.T.Errorf("%q: a repeat was stored", starts)
			}
		})
	}
	for _, starts := range [][2]string{{"", "2015"}, {"", ""}, {"2015", ""}} {
		forKeysAndEdges(t, func(j jobs) {
			j.tell("initech", starts[0], "")
			j.tell("initech", starts[1], "2020")
			j.want("initech||", "2016", "2020", "")
		})
	}
}

func TestAnEarlierSpellAtTheSamePlaceEndsNothing(t *testing.T) {
	forKeysAndEdges(t, func(j jobs) {
		j.tell("acme", "", "")
		j.tell("initech", "2015", "2018")
		j.tell("acme", "2010", "2015")
		j.want("acme|initech|acme", "2012", "2016", "")
	})
}

func TestAValueReplacedFromItsStartDoesNotReturn(t *testing.T) {
	forKeysAndEdges(t, func(j jobs) {
		j.tell("acme", "2015", "")
		later := j.tell("initech", "2015", "2020")
		j.want("initech|", "2016", "")
		j.call("delete", `{"id":%q}`, later)
		j.want("acme|acme", "2016", "")
	})
}

func TestEndingAFixedTermEarlyRevivesNothing(t *testing.T) {
	forKeysAndEdges(t, func(j jobs) {
		j.tell("acme", "2010", "")
		id := j.tell("initech", "2015", "2990")
		if j.asEdges {
			j.call("update", `{"id":%q,"valid_to":"2020"}`, id)
		} else {
			j.OK("remember", `{"retract":%q}`, id)
		}
		j.want("acme|initech|", "2012", "2016", "")
	})
}

func TestACorrectionWithAnEndRevivesNothing(t *testing.T) {
	for _, starts := range [][2]string{{"2015", "2015"}, {"2015", "2014"}, {"2015", "2016"}, {"2015", ""}, {"", "2015"}} {
		t.Run(fmt.Sprint(starts), func(t *testing.T) {
			_, c := start(t)
			c.OK("remember", `{"text":"Acme","key":"job","valid_from":"2010"}`)
			c.OK("remember", `{"id":"old","text":"Initech","key":"job","valid_from":%q}`, starts[0])
			c.OK("remember", `{"id":"new","text":"Until 2020","supersedes":"old","valid_from":%q,"valid_to":"2020"}`, starts[1])
			wantTexts(t, c, "Acme|Until 2020||", "2012", "2017", "2020", "")
			c.OK("delete_node", `{"id":"new"}`)
			wantTexts(t, c, "Initech", "")
		})
	}
}

func TestACorrectionOfAnotherTimeKeepsItsDates(t *testing.T) {
	for _, old := range []struct{ key, from, to, during, oslo string }{
		{"home", "2015", "2018", "2016", ""}, {"home", "", "2018", "2016", ""}, {"home", "2015", "", "2016", ""}, {"home", "", "", "2016", ""},
		{"home", "2990", "", "2991", ""}, {"", "2015", "2018", "2016", ""}, {"", "", "2018", "2016", ""}, {"", "2990", "", "2991", ",Oslo"},
	} {
		t.Run(fmt.Sprint(old), func(t *testing.T) {
			_, c := start(t)
			c.OK("remember", `{"id":"typo","text":"Lmia","key":%q,"valid_from":%q,"valid_to":%q}`, old.key, old.from, old.to)
			c.OK("remember", `{"text":"Oslo","key":"home","valid_from":"2020"}`)
			const mend = `{"text":"Lima","supersedes":"typo"}`
			id := c.OK("remember", mend).Get("node.id").Raw
			wantTexts(t, c, "Lima"+old.oslo+"|Oslo", old.during, "")
			want(t, c.OK("remember", mend), "[node.id,existing,change]", "["+id+",true]")
			c.OK("delete_node", `{"id":%s}`, id)
			wantTexts(t, c, "Lmia"+old.oslo+"|Oslo", old.during, "")
		})
	}
}

func TestACorrectionOfThePastLeavesAnUndatedPresent(t *testing.T) {
	for _, from := range []string{"", "2010"} {
		t.Run(from, func(t *testing.T) {
			_, c := start(t)
			c.OK("remember", `{"id":"typo","text":"Amce","key":"job","valid_from":%q}`, from)
			c.OK("remember", `{"id":"next","text":"Initech","key":"job","labels":"pinned"}`)
			want(t, c.OK("remember", `{"text":"Acme","supersedes":"typo"}`), "node.[status,labels]", `["superseded",""]`)
			wantTexts(t, c, "Acme|Initech", "2020", "")
			c.OK("delete_node", `{"id":"next"}`)
			wantTexts(t, c, "Acme|Acme", "2020", "")
		})
	}
}

func TestAStatedStartBeatsOneThatTheMemorySupplied(t *testing.T) {
	forKeysAndEdges(t, func(j jobs) {
		j.tell("acme", "2010", "")
		j.tell("initech", "", "")
		j.tell("acme", "2010", "")
		j.tell("globex", "2005", "")
		j.want("globex|acme|initech", "2006", "2021", "")
		id := j.tell("globex", "2020", "")
		j.want("acme|globex|globex", "2019", "2021", "")
		j.call("update", `{"id":%q,"valid_from":"2018"}`, id)
		j.want("globex|globex", "2019", "")
		j.call("delete", `{"id":%q}`, id)
		j.want("acme|initech", "2021", "")
	})
	_, c := start(t)
	c.OK("remember", `{"id":"old","text":"Initech","key":"job"}`)
	c.OK("remember", `{"retract":"old","text":"Left Initech"}`)
	c.OK("remember", `{"text":"Globex","key":"job","valid_from":"2025"}`)
	wantTexts(t, c, "Initech|Globex|Globex", "2024", "2025", "")
}

func TestFactsOfDifferentTimesAreNoDuplicates(t *testing.T) {
	_, c := start(t)
	c.OK("remember", `{"id":"oslo","text":"Ana has her home in Oslo","key":"home"}`)
	want(t, c.OK("remember", `{"text":"Ana has her home in Lima","key":"home","valid_from":"2015","valid_to":"2018"}`), "possible_duplicates", "")
	want(t, c.OK("remember", `{"text":"Ana has her home in Rome","valid_from":"2001","valid_to":"2003"}`), "possible_duplicates", "")
	want(t, c.OK("remember", `{"text":"Ana has her home in Bern"}`), "possible_duplicates.#.id", `["oslo"]`)
}
