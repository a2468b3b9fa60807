package dream

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/internal/graph"
	"loregraph/test/internal/harness"
)

const messySchema = `
nodes:
  place: {description: A place, properties: {name: {type: string, required: true}, floors: integer, size: {type: string, enum: [big, small]}}}
edges:
  lives_in: {description: Home, from: [person], to: [place], single: true}
  visits: {description: Trips, from: [person], to: [place]}
  knows: {symmetric: true}
`

// mess holds one of each fault, and each is independent of the others.
func mess(t *testing.T) *harness.User {
	w := world{patch: messySchema}
	for i, p := range [][3]string{{"ana", "person", "Ana Ruiz"}, {"ana2", "person", "Ruiz, Ana"}, {"bo", "person", "Bo Lind"}, {"cy", "person", "Cy Oduya"},
		{"oslo", "place", "Oslo"}, {"lima", "place", "Lima"}, {"rex", "Projects", "Rex"}, {"gizmo", "gad: get", "Gizmo"}, {"alone", "topic", "Solitude"}} {
		w.named(p[0], p[1], p[2])
		if p[0] != "alone" {
			w.edge(fmt.Sprint("in", i), p[0], "part_of", "hub")
		}
	}
	w.named("hub", "project", "Lighthouse")
	for i := range 90 {
		w.node(fmt.Sprint("ticket", i), "note", fmt.Sprintf(`{"title":"Ticket %d","priority":%d}`, i, i%3))
		w.edge(fmt.Sprint("t", i), fmt.Sprint("ticket", i), "part_of", "hub")
	}
	w.node("empty", "topic", `{}`)
	w.node("memo", "note", `{"title":"Memo","content":"Ask about the Lighthouse budget"}`)
	for id, properties := range map[string]string{"tower": `{"name":"Tower","floors":"12","size":"BIG"}`, "shed": `{"name":"Shed","floors":"many"}`, "void": `{"floors":1}`} {
		w.node(id, "place", properties)
		w.edge("in-"+id, id, "part_of", "hub")
	}
	w.named("fax", "technology", "Fax").CreatedAt = daysAgo(3000)
	w.edge("in-fax", "fax", "part_of", "hub")
	w.edge("loose", "bo", "uses", "gone")
	w.edge("knows1", "bo", "knows", "cy")
	w.edge("knows2", "cy", "knows", "bo")
	w.edge("dated", "bo", "works_on", "hub").ValidFrom = daysAgo(9)
	w.edge("bare", "bo", "works_on", "hub")
	w.edge("home1", "bo", "lives_in", "oslo")
	w.edge("home2", "bo", "lives_in", "lima")
	w.edge("backwards", "oslo", "visits", "cy")
	w.edge("odd-end", "cy", "visits", "hub")
	w.edge("plural", "cy", "Works On", "hub")
	w.edge("novel", "cy", "admires", "ana")
	for _, f := range [][3]string{{"nuts", "Bo is allergic to nuts"}, {"no-nuts", "Bo isn't allergic to nuts"}, {"tea", "Bo likes tea"}, {"tea2", "bo likes tea."},
		{"desk", "Bo sits on floor 2"}, {"desk2", "Bo sits on floor 5"}, {"left", "Bo is left-handed"}, {"right", "Bo writes with the right hand"},
		{"car", "Bo drives a van", `,"key":"car"`}, {"car2", "Bo has a bicycle only", `,"key":"Car"`}, {"maybe", "Bo may move abroad", `,"confidence":0.2`}} {
		w.fact(f[0], "bo", fmt.Sprintf(`{"text":%q,"source":"user"%s}`, f[1], f[2]))
	}
	w.edge("against", "right", graph.Contradicts, "left")
	w.fact("rumour", "cy", `{"text":"Cy plays the oboe"}`)
	w.fact("party", "cy", `{"text":"Cy gave a party","kind":"event","source":"user"}`).CreatedAt = daysAgo(60)
	return w.user(t)
}

func TestEveryKindIsFoundAndItsFixMendsIt(t *testing.T) {
	c := mess(t).Start()
	findings := queue(c, "")
	var got []string
	for i, f := range findings {
		got = append(got, subject(f)+" → "+f.Get("fix.tool").Str)
		if i > 0 && f.Get("score").Num > findings[i-1].Get("score").Num {
			t.Errorf("%s is out of order", f)
		}
	}
	expected := []string{
		"cold fax → update_node", "cold party → update_node",
		"contradiction car car2 → remember", "contradiction desk desk2 → remember", "contradiction home1 home2 → update_edge",
		"contradiction left right → remember", "contradiction nuts no-nuts → remember",
		"dangling_edge loose → delete_edge", "duplicate ana ana2 → merge_nodes", "duplicate tea tea2 → merge_nodes", "hub hub → dismiss", "low_confidence maybe → remember",
		"orphan alone → dismiss", "orphan empty → delete_node", "orphan memo → add_edge", "repeated_edge dated bare → delete_edge", "repeated_edge knows1 knows2 → delete_edge",
		"schema_violation backwards → batch", "schema_violation odd-end → apply_schema", "schema_violation shed → update_node",
		"schema_violation tower → update_node", "schema_violation void → apply_schema", "similar_types plural → apply_schema", "similar_types rex → apply_schema",
		"undeclared_property ticket0 ticket1 ticket2 ticket3 ticket4 → apply_schema", "undeclared_type gizmo → apply_schema", "undeclared_type novel → apply_schema",
		"unsourced rumour → update_node",
	}
	slices.Sort(got)
	if !slices.Equal(got, expected) {
		t.Fatalf("got:\n%s", strings.Join(got, "\n"))
	}
	for _, f := range findings {
		apply(c, f)
	}
	if left := queue(c, ""); len(left) > 0 {
		t.Errorf("still open: %v", left)
	}
	want(t, c.OK("get_node", `{"ids":["tower","shed","rex"]}`), "nodes.[0.properties,1.properties,2.type]",
		`[{"name":"Tower","floors":12,"size":"big"},{"name":"Shed","floors_as_written":"many"},"project"]`)
	want(t, c.OK("list_edges", `{"source_id":"cy","type":"works_on"}`), "edges.#.id", `["plural"]`)
}

func TestDismissalLastsUntilTheNodesChange(t *testing.T) {
	var w world
	w.named("zanzibar-1", "person", "Quentin Xavier")
	w.named("zanzibar-2", "person", "Quentin Xavir")
	u := w.user(t)
	c := start(u)
	id := queue(c, "duplicate")[0].Get("id").Str
	c.Fails("not_found", "no finding", "dismiss", `{"id":"duplicate-0"}`)
	must(t, c.Close())
	u.Run("dream", "--dismiss", id)
	c = start(u)
	want(t, c.OK("checkup", `{}`), "[findings,dismissed,open]", `[{"orphan":2},1,2]`)
	c.OK("update_node", `{"id":"zanzibar-2","properties":{"role":"cook"}}`)
	want(t, c.OK("dreaming", `{"kind":"duplicate"}`), "[total,findings.#.id,nodes]", fmt.Sprintf(`[1,[%q]]`, id))
	c.OK("dismiss", `{"id":%q}`, id)
	must(t, c.Close())
	u.Run("purge", "zanzibar-2", "--yes")
	file, err := os.ReadFile(strings.TrimPrefix(u.Env[len(u.Env)-1], "LOREGRAPH_MEMORY="))
	must(t, err)
	if strings.Contains(string(file), "zanzibar-2") || strings.Contains(string(file), "Xavir") {
		t.Error("the purged node is still in the file")
	}
}

func TestBadRequestsForFindings(t *testing.T) {
	c := start(harness.NewUser(t))
	want(t, c.OK("dreaming", `{"focus":"issues"}`), "[total,findings,has_more,next_cursor]", "[0,[],false,null]")
	c.Fails("invalid_argument", "duplicate", "dreaming", `{"kind":"duplicates"}`)
	c.Fails("invalid_argument", "at most 10", "dreaming", `{"limit":11}`)
	c.Fails("invalid_argument", "focus", "dreaming", `{"focus":"nodes","kind":"hub"}`)
	c.Fails("invalid_argument", "cursor", "dreaming", `{"focus":"issues","cursor":"junk"}`)
	c.Fails("invalid_argument", "as it is now", "dreaming", `{"focus":"issues","valid_at":"2020-01-01"}`)
}

// An agent mends, deletes, dismisses and ignores at random, and its server restarts halfway.
func TestPagingNeitherSkipsNorRepeats(t *testing.T) {
	for focus, list := range map[string]string{"issues": "findings", "nodes": "nodes"} {
		t.Run(focus, func(t *testing.T) {
			w, _ := generate(2, 240, 50)
			u, random := w.user(t), rand.New(rand.NewPCG(5, 6))
			c := u.Start()
			read := func(between func(page int, items []gjson.Result)) (ids []string) {
				for page, cursor, more := 0, "", true; more; page++ {
					reply := c.OK("dreaming", `{"focus":%q,"limit":7,"cursor":%q}`, focus, cursor)
					for _, item := range reply.Get(list).Array() {
						ids = append(ids, item.Get("id").Str)
					}
					cursor, more = reply.Get("next_cursor").Str, reply.Get("has_more").Bool()
					between(page, reply.Get(list).Array())
				}
				return ids
			}
			before := read(func(int, []gjson.Result) {})
			seen := read(func(page int, items []gjson.Result) {
				anyNode := func() string { return w.nodes[random.IntN(len(w.nodes))].ID }
				c.Call("delete_node", `{"id":%q}`, anyNode())
				switch item := items[random.IntN(len(items))]; {
				case focus == "nodes":
					c.Call("merge_nodes", `{"keep":%q,"merge":[%q]}`, anyNode(), item.Get("id").Str)
				case page%3 == 0:
					c.Call("dismiss", `{"id":%q}`, item.Get("id").Str)
				default:
					c.Call(item.Get("fix.tool").Str, "%s", item.Get("fix.args").Raw)
				}
				if page == 3 {
					must(t, c.Close())
					c = u.Start()
				}
			})
			after := read(func(int, []gjson.Result) {})
			if len(slices.Compact(slices.Sorted(slices.Values(seen)))) != len(seen) || len(before) < 50 || len(after) >= len(before) {
				t.Errorf("%d before and %d after; seen, perhaps twice: %v", len(before), len(after), seen)
			}
			for _, id := range before {
				if slices.Contains(after, id) && !slices.Contains(seen, id) {
					t.Errorf("%s was skipped", id)
				}
			}
		})
	}
}

func TestDreamCommand(t *testing.T) {
	u := mess(t)
	for _, c := range [][2]string{
		{"--kind duplicate --limit 1", `memory.duckdb merge_nodes '{"keep":"ana","merge":["ana2"]}'`},
		{"--checkup", "28 open findings"},
		{"--upkeep run", "It mended 1 finding"},
		{"--decay event=0 --cold-below 0.2", "event 0, fact 0.01"},
		{"--upkeep status", "Cold below 0.2"},
	} {
		if out := u.Run(strings.Fields("dream " + c[0])...).Stdout; !strings.Contains(out, c[1]) {
			t.Errorf("dream %s: want %s in\n%s", c[0], c[1], out)
		}
	}
	u.Refused("needs a number", "dream", "--decay", "event=NaN")
	u.Refused(`"event"`, "dream", "--decay", "events=1")
}
