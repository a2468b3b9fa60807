package dream

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/internal/engine"
	"loregraph/internal/lists"
	"loregraph/test/internal/harness"
)

func batchOf(facts ...string) string {
	steps := lists.Map(facts, func(args string) string { return `{"tool":"remember","args":` + args + `}` })
	return `{"ops":[` + strings.Join(steps, ",") + `]}`
}

func inDays(days int) string { return daysAgo(-days).Seconds().String() }

func subjectsOf(findings []gjson.Result) []string {
	return slices.Sorted(slices.Values(lists.Map(findings, subject)))
}

// A write, a batch and dreaming must agree on each case. The arguments lack their braces and ids.
func TestWhatANewFactMayReplace(t *testing.T) {
	event := func(text string, days int) string {
		return fmt.Sprintf(`"text":%q,"kind":"event","valid_from":%q`, text, inDays(days))
	}
	const me = `,"about":["me"]`
	cases := []struct {
		name, old, newer string
		replaces         bool
	}{
		{"a sale", `"text":"The car is a Skoda","key":"car"`, `"text":"sold the Skoda and bought a Kia"`, true},
		{"a sale with other subjects", `"text":"The car is a Skoda","key":"car","about":["ana"]`, `"text":"sold the Skoda and bought a Kia"`, true},
		{"a sale as an event", `"text":"The car is a Skoda","key":"car","kind":"fact"`, event("Sold the Skoda and bought a Kia", -2), true},
		{"a sale in Polish", `"text":"Nasz samochód to Skoda"`, `"text":"Sprzedaliśmy Skodę i kupiliśmy Kię"`, true},
		{"a key among the words", `"text":"Builds run on Jenkins","key":"ci"`, `"text":"We use Buildkite for CI builds"`, true},
		{"a new address", `"text":"We live at 14 Alder Road"`, `"text":"We moved to York"`, true},
		{"a setting in Chinese", `"text":"接口超时时间是30秒"`, `"text":"接口超时改为一分钟"`, true},
		{"a moved appointment", event("Dentist appointment", 20), event("The dentist appointment, moved", 12), true},
		{"a finished task", `"text":"Renew the passport","kind":"task"`, event("Renewed the passport", -1), true},
		{"a move, and a moved appointment", event("Dentist appointment moved to 3 February", 34) + me, event("We moved to York", -60) + me, false},
		{"a coming move, and a moved appointment", event("Dentist appointment moved to 3 February", 34) + me, event("We moved to York", 5) + me, false},
		{"a moved appointment, and a home", `"text":"We live in Leeds"` + me, event("Dentist appointment moved to 3 February", 34) + me, false},
		{"a thing at home, and a home", `"text":"The user lives in Leipzig","key":"home"` + me, `"text":"The user's home router is now a Fritzbox 7590"` + me, false},
		{"a thing at home with a key, and a home", `"text":"The user lives in Leipzig","key":"home"` + me, `"text":"The user has a Fritzbox","key":"home-router"` + me, false},
		{"a new home", `"text":"The user lives in Leipzig","key":"home"` + me, `"text":"The user's home is now in Dresden"` + me, true},
		{"a named person's move", `"text":"Lives in Leeds","about":["ana"]`, `"text":"Ana recently moved to York","about":["ana"]`, true},
		{"only a word of change", `"text":"Yoga was cancelled"` + me, `"text":"Netflix is cancelled"` + me, false},
		{"a past visit", event("Dentist appointment", 20), event("Dentist appointment", -12), false},
		{"no project", `"text":"Tests run with make test","key":"test","about":["atlas"]`, `"text":"Tests run with tox by default"`, false},
		{"a project by its name", `"text":"Tests run with make test","about":["atlas"]`, `"text":"Atlas tests now run with tox"`, true},
		{"a mere mention", `"text":"The car is a Skoda","key":"car"`, `"text":"The Skoda needs two tyres before winter"`, false},
		{"a plan", `"text":"The car is a Skoda","key":"car"`, `"text":"Replace the Skoda with a new car","kind":"task"`, false},
		{"a second trip", event("Trip to Lisbon", -200), event("New trip to Lisbon", 30), false},
		{"another person", `"text":"The phone is a Pixel","key":"phone","about":["ana"]`, `"text":"The phone is now a Pixel 9","about":["bo"]`, false},
		{"another project", `"text":"Tests run with make test","about":["atlas"]`, `"text":"Tests now run with just test","about":["borealis"]`, false},
		{"an earlier time", `"text":"The rent is 950 pounds a month","valid_from":"2020"`, `"text":"The rent went up to 800 pounds a month","valid_from":"2015"`, false},
		{"a later start", fmt.Sprintf(`"text":"The rent is 950 pounds a month","valid_from":%q`, inDays(365)), `"text":"The rent went up to 800 pounds a month"`, false},
		{"an ended fact", `"text":"The rent is 950 pounds","valid_to":"2020"`, `"text":"The rent went up to 990 pounds"`, false},
	}
	c := start(harness.NewUser(t))
	for _, node := range [][2]string{{"ana", "person"}, {"bo", "person"}, {"atlas", "project"}, {"borealis", "project"}} {
		c.OK("add_node", `{"id":%q,"type":%q,"properties":{"name":%[1]q}}`, node[0], node[1])
	}
	for _, test := range cases {
		old, newer := `{"id":"old",`+test.old+`}`, `{"id":"new",`+test.newer+`}`
		related, findings := "", []string(nil)
		if test.replaces {
			related, findings = `["old"]`, []string{"outdated old new"}
		}
		check := func(how string, got gjson.Result) {
			t.Helper()
			if got.Raw != related {
				t.Errorf("%s, %s: related is %q, want %q", test.name, how, got.Raw, related)
			}
		}
		remove := func(id string) { c.OK("delete_node", `{"id":%q}`, id) }

		check("in one batch", c.OK("batch", "%s", batchOf(old, newer)).Get("results.1.related.#.id"))
		if got := subjectsOf(queue(c, "outdated")); !slices.Equal(got, findings) {
			t.Errorf("%s: dreaming finds %q, want %q", test.name, got, findings)
		}
		remove("new")
		check("in a later batch", c.OK("batch", "%s", batchOf(newer)).Get("results.0.related.#.id"))
		remove("new")
		check("alone", c.OK("remember", "%s", newer).Get("related.#.id"))

		for _, f := range queue(c, "outdated") {
			apply(c, f)
			if status := c.OK("get_node", `{"id":"old"}`).Get("node.status").Str; status == "active" || status == "upcoming" {
				t.Errorf("%s: after %s the old fact is %s", test.name, f.Get("fix"), status)
			}
			want(t, c.OK("get_node", `{"id":"new"}`), "node.properties.text", gjson.Get(newer, "text").Raw)
		}
		if left := queue(c, "outdated"); len(left) > 0 {
			t.Errorf("%s: still open: %v", test.name, left)
		}
		remove("new")
		remove("old")
	}
}

func TestDoingAsNextSaysReplacesTheFactAndStoresNoCopy(t *testing.T) {
	c := start(harness.NewUser(t))
	c.OK("remember", `{"id":"skoda","text":"The car is a Skoda","key":"car"}`)
	c.OK("remember", `{"id":"sell","text":"Sell the Skoda","kind":"task"}`)
	const sold = `"text":"sold the Skoda and bought a Kia"`
	reply := c.OK("remember", `{`+sold+`}`)
	id := reply.Get("node.id").Raw
	want(t, reply, `related.#(id=="skoda")`, `{"id":"skoda","text":"The car is a Skoda","key":"car"}`)
	want(t, reply, `related.#(id=="sell")`, `{"id":"sell","text":"Sell the Skoda","kind":"task"}`)
	harness.Holds(t, reply.Get("next").Str, "with id "+id+" and supersedes")
	harness.Holds(t, reply.Get("next").Str, "{done: its id}")

	again := c.OK("remember", `{`+sold+`,"id":%s,"supersedes":"skoda"}`, id)
	want(t, again, "[node.id,existing,superseded]", `[`+id+`,true,["skoda"]]`)
	c.OK("remember", `{"done":"sell"}`)
	want(t, c.OK("search", `{"query":"Kia"}`), "nodes.#.id", `[`+id+`]`)
	if left := queue(c, "outdated"); len(left) > 0 {
		t.Errorf("still open: %v", left)
	}
}

func TestAFactIsNotReplacedFromAnotherProjectsFolder(t *testing.T) {
	u := harness.NewUser(t)
	in := map[string]*harness.Client{}
	for _, name := range []string{"shop", "blog"} {
		folder := t.TempDir()
		in[name] = u.Start("--project", folder)
		in[name].OK("add_node", `{"id":%q,"type":"project","properties":{"path":%q}}`, name, folder)
	}
	in["shop"].OK("remember", `{"id":"tests","text":"Tests run with make test","key":"test-command"}`)
	in["shop"].OK("remember", `{"id":"timeout","text":"The request timeout is 30 seconds"}`)
	newer := batchOf(`{"text":"Tests run with just test"}`, `{"text":"The request timeout is 60 seconds"}`)
	want(t, in["blog"].OK("batch", "%s", newer), "results.#.related", `[]`)
	if found := queue(in["blog"], "outdated"); len(found) > 0 {
		t.Errorf("dreaming finds %v", found)
	}
	newer = batchOf(`{"text":"Tests run with task test"}`, `{"text":"The request timeout is 90 seconds"}`)
	want(t, in["shop"].OK("batch", "%s", newer), "results.#.related.#.id", `[["tests"],["timeout"]]`)
}

func TestAFactThatTheCallDealsWithIsNotRelated(t *testing.T) {
	c := start(harness.NewUser(t))
	for i, link := range []string{`"key":"%s"`, `"supersedes":"%s"`, `"contradicts":"%s"`, `"retract":"%s"`, `"supersedes":"%s","valid_from":"` + inDays(9) + `"`} {
		id := fmt.Sprint("limit", i)
		c.OK("add_node", `{"id":"api%d","type":"project"}`, i)
		c.OK("remember", `{"id":%q,"text":"The upload limit is 10 MB","key":%[1]q,"about":["api%d"]}`, id, i)
		want(t, c.OK("remember", `{"text":"The upload limit is now 25 MB","about":["api%d"],%s}`, i, fmt.Sprintf(link, id)), "related", "")
	}
	c.OK("remember", `{"id":"skoda","text":"The car is a Skoda","key":"car"}`)
	reply := c.OK("batch", "%s", batchOf(`{"id":"kia","text":"sold the Skoda and bought a Kia"}`, `{"retract":"skoda"}`))
	want(t, reply, "[results,next]", `[[{"id":"kia"},{"id":"skoda"}]]`)
}

func TestATextIsNotShownTwiceInFull(t *testing.T) {
	c := start(harness.NewUser(t))
	const text = "The nightly export of all customer orders to the warehouse in Rotterdam starts at %s and takes about an hour"
	c.OK("remember", `{"id":"old","text":"`+text+`"}`, "02:00")
	reply := c.OK("remember", `{"text":"`+text+`"}`, "04:00")
	want(t, reply, "[possible_duplicates.#.id,related.#.id]", `[["old"],["old"]]`)
	want(t, reply, "possible_duplicates.0.text", `"`+fmt.Sprintf(text, "02:00")+`"`)
	if short := reply.Get("related.0.text").Str; len(short) > 70 || !strings.HasPrefix(short, "The nightly export") {
		t.Errorf("related has the text %q", short)
	}
}

func TestRelatedFactsGiveWayToABatchsIDs(t *testing.T) {
	const count = 700
	var old, newer []string
	for i := range count {
		name := strings.Map(func(digit rune) rune { return rune("bcdfghjklm"[digit-'0']) }, fmt.Sprintf("%05d", i))
		old = append(old, fmt.Sprintf(`{"text":"The limit of x%s and y%[1]s is 10"}`, name))
		// The ids are so long that they nearly fill the reply.
		newer = append(newer, fmt.Sprintf(`{"id":"the-newer-limit-of-the-pair-of-%s","text":"The limit of x%[1]s and y%[1]s is now 20"}`, name))
	}
	c := start(harness.NewUser(t))
	first := c.OK("batch", "%s", batchOf(old...))
	reply := c.OK("batch", "%s", batchOf(newer...))
	want(t, reply, "results.#", fmt.Sprint(count))
	want(t, reply, "results.0.related.#.id", `[`+first.Get("results.0.id").Raw+`]`)
	harness.Holds(t, reply.Get("truncation").Str, `dreaming {kind: "outdated"}`)
	if len(reply.Raw) > engine.MaxReply {
		t.Errorf("the reply has %d bytes", len(reply.Raw))
	}
	want(t, c.OK("dreaming", `{"kind":"outdated"}`), "total", fmt.Sprint(count))
}

func TestOutdatedFindingsDoubleNoOthersAndAreLeftToTheUser(t *testing.T) {
	u := harness.NewUser(t)
	c := start(u)
	c.OK("add_node", `{"id":"bo","type":"person","properties":{"name":"Bo"}}`)
	facts := [][2]string{
		{"desk", "Bo sits on floor 2"}, {"desk2", "Bo sits on floor 5"},
		{"tea", "Bo likes green tea"}, {"tea2", "bo likes green tea."}, {"tea3", "Bo likes green tea!"},
		{"bank", "Bo banks with Monzo"}, {"bank2", "Bo switched from Monzo to Starling"},
	}
	for i := range 6 {
		facts = append(facts, [2]string{fmt.Sprint("log", i), fmt.Sprintf("Nightly build %d passed", 100+i)})
	}
	for _, f := range facts {
		c.OK("remember", `{"id":%q,"text":%q,"about":["bo"],"source":"user"}`, f[0], f[1])
	}
	u.Run("dream", "--upkeep", "run")
	expected := []string{"contradiction desk desk2", "duplicate tea tea2", "duplicate tea tea3", "outdated bank bank2"}
	if got := subjectsOf(queue(c, "")); !slices.Equal(got, expected) {
		t.Fatalf("got %q", got)
	}
	c.OK("dismiss", `{"id":%s}`, queue(c, "outdated")[0].Get("id").Raw)
	c.OK("remember", `{"text":"Bo plays the oboe","about":["bo"]}`)
	if left := queue(c, "outdated"); len(left) > 0 {
		t.Errorf("still open: %v", left)
	}
	want(t, c.OK("get_node", `{"id":"bank"}`), "node.status", `"active"`)
}
