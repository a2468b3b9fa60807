package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/search"
)

var browser = caller.Caller{Client: "page", Connection: "tab", Browsing: true, TimeZone: "America/Los_Angeles"}

func onPage[Request, Reply any](t *testing.T, e *Engine, op *Operation[Request, Reply], arguments string) Reply {
	t.Helper()
	result, err := try(t, e, browser, op, arguments)
	if err != nil {
		t.Fatalf("%s %s: %v", op.Name, arguments, err)
	}
	return result.Reply
}

func listedIDs(reply BrowseReply) string {
	return strings.Join(lists.Map(reply.Cards, func(c Card) string { return c.ID }), " ")
}

// openEveryday returns a memory with a little of everything.
func openEveryday(t *testing.T) *Engine {
	e := open(t)
	do(t, e, AddNode, `{"id":"atlas","type":"project","properties":{"name":"Atlas"}}`)
	do(t, e, AddNode, `{"id":"api","type":"technology","properties":{"name":"Écrin API"}}`)
	do(t, e, AddNode, `{"id":"ana1","type":"person","properties":{"name":"Ana","role":"dentist","aliases":["Doc"]}}`)
	do(t, e, AddNode, `{"id":"ana2","type":"person","properties":{"name":"Ana"}}`)
	do(t, e, AddNode, `{"id":"hana","type":"person","properties":{"name":"Hana"}}`)
	do(t, e, AddEdge, `{"source_id":"api","type":"part_of","target_id":"atlas"}`)
	do(t, e, AddEdge, `{"source_id":"ana2","type":"works_on","target_id":"atlas"}`)
	for _, fact := range []string{
		`"id":"port1","text":"The port is 80","about":["api"],"key":"port"`,
		`"id":"port2","text":"The port is 443","about":["api"],"key":"port"`,
		`"id":"wrong","text":"The port of Zürich is closed"`, `"retract":["wrong"]`,
		`"id":"someday","text":"Tidy up","kind":"task"`,
		`"id":"late","text":"Renew the pass","kind":"task","due":"2101-05-02"`,
		`"id":"soon","text":"Pay the rent","kind":"task","due":"2101-05-01"`,
		`"id":"finished","text":"Buy milk","kind":"task"`, `"done":["finished"]`,
		`"id":"trip","text":"Trip to 東京都","kind":"event","valid_from":"2101-06-01","valid_to":"2101-06-09"`,
		`"id":"party","text":"A party","kind":"event","valid_from":"2001-06-01"`,
		`"id":"raise","text":"The rent is higher","valid_from":"2101-01-01"`,
	} {
		do(t, e, Remember, "{"+fact+"}")
	}
	if _, err := try(t, e, caller.Caller{Client: "codex", Connection: "2"}, Remember, `{"id":"moved","text":"I moved to Zürich","about":["me"]}`); err != nil {
		t.Fatal(err)
	}
	do(t, e, IngestDocument, `{"title":"Harbour","text":"# Harbour\n\nSee **the** [[Docks|docks]].\n- [ ] Bring a hat\n\n## Cranes\n\nThe cranes are painted blue."}`)
	file := filepath.Join(t.TempDir(), "chats.jsonl")
	const said = `{"chat":"c","id":"m1","role":"user","text":"Which colour for the cranes?","at":"2020-01-01T10:00:00Z"}
{"chat":"c","id":"m2","role":"assistant","text":"Take **yellow**.","at":"2020-03-01T10:00:00Z"}
{"chat":"c","id":"m3","role":"user","text":"# why **kwargs**?","at":"2020-03-01T10:00:01Z"}`
	if err := os.WriteFile(file, []byte(said), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Import.Run(t.Context(), e, ana, ImportRequest{Path: file, Format: "chat"}); err != nil {
		t.Fatal(err)
	}
	return e
}

func TestBrowseFiltersAndOrders(t *testing.T) {
	e := openEveryday(t)
	const facts, things = `"classes":["fact"],`, `"classes":["thing"],`
	for request, want := range map[string]string{
		facts + `"status":"current"`:                                       "moved party trip soon late someday port2",
		facts + `"order":"oldest","limit":2`:                               "port2 someday",
		facts + `"limit":2,"offset":6`:                                     "port2",
		facts + `"offset":1000000000`:                                      "",
		facts + `"status":"ended"`:                                         "finished wrong port1",
		facts + `"status":"replaced"`:                                      "port1",
		facts + `"status":"retracted"`:                                     "wrong",
		facts + `"status":"done"`:                                          "finished",
		facts + `"status":"open","order":"date"`:                           "soon late someday",
		facts + `"status":"upcoming","order":"date"`:                       "raise trip",
		facts + `"kind":"Event"`:                                           "party trip",
		facts + `"kind":"fact"`:                                            "moved port2",
		facts + `"clients":["codex"]`:                                      "moved",
		facts + `"project":"atlas"`:                                        "port2",
		facts + `"project":"gone"`:                                         "",
		facts + `"about":"api","status":"all"`:                             "port2 port1",
		facts + `"until":"2020-01-01"`:                                     "",
		facts + `"valid_at":"2101-02-01","name":"rent"`:                    "soon raise",
		facts + `"order":"date","since":"2101-05-01","until":"2101-05-01"`: "soon",
		facts + `"order":"date","since":"2101-06-09","until":"2101-07-01"`: "trip",
		things + `"order":"name"`:                                          "ana2 ana1 atlas api hana me",
		things + `"project":"atlas"`:                                       "api atlas",
		things + `"types":["project"]`:                                     "atlas",
		things + `"name":"AN"`:                                             "ana2 ana1 hana",
		things + `"name":"api ecr"`:                                        "api",
		things + `"name":"doc"`:                                            "ana1",
		`"query":"port"`:                                                   "port2",
		`"query":"port","status":"retracted"`:                              "wrong",
		`"query":"zurich","clients":["test"]`:                              "",
		`"query":"cranes","classes":["message"]`:                           "m1",
		`"classes":["chat"],"since":"2020-02-01","until":"2020-02-20"`:     "",
	} {
		if got := listedIDs(onPage(t, e, Browse, "{"+request+"}")); got != want {
			t.Errorf("%s gave %q, want %q", request, got, want)
		}
	}
	if found := onPage(t, e, Browse, `{"query":"port"}`); found.NotNow != 2 {
		t.Errorf("%d ended matches are hidden, want 2", found.NotNow)
	}
	if found := onPage(t, e, Browse, `{"query":"zurich","project":"atlas"}`); found.Total != 0 || found.Elsewhere != 1 {
		t.Errorf("within a project: %+v", found)
	}
	choices := onPage(t, e, FilterChoices, `{"classes":["fact","thing"]}`)
	if got := fmt.Sprint(choices.Kinds, choices.Types, choices.Clients); got != "[event fact task] [person project technology] [codex test]" {
		t.Errorf("the choices are %s", got)
	}
	_, err := try(t, e, browser, Browse, `{"classes":["node"]}`)
	wantFailure(t, err, fault.InvalidArgument, "no class")
}

func TestCardsSayWhatAPersonNeeds(t *testing.T) {
	e := openEveryday(t)
	const uuid = "5b0e8a1c-0000-4000-8000-00000000000"
	do(t, e, AddNode, `{"id":"`+uuid+`1","type":"meeting_room"}`)
	do(t, e, AddNode, `{"id":"`+uuid+`2","type":"note","properties":{"content":"Water\nthe plants"}}`)
	do(t, e, Remember, `{"id":"drawn","text":"Cranes are yellow","source":"m2"}`)
	do(t, e, RegisterSkill, `{"name":"pay_rent","effect":[{"key":"cash","op":"sub","value":1}]}`)
	onPage(t, e, Cards, `{"ids":[]}`)
	do(t, e, DeleteNode, `{"id":"moved"}`)
	do(t, e, Undo, `{}`) // it brings the fact back, and is not its author
	chat := onPage(t, e, Browse, `{"classes":["chat"]}`).Cards[0]
	note := onPage(t, e, Browse, `{"classes":["note"]}`).Cards[0]
	card := func(id string) Card { return onPage(t, e, Cards, `{"ids":["`+id+`"]}`).Cards[0] }
	for _, pair := range [][2]string{
		{card("me").Name, "You"},
		{card(uuid + "1").Name, "Unnamed meeting room"},
		{card(uuid + "2").Name, "Water the plants"},
		{card("_skill:pay_rent").Name, "Skill: pay rent"},
		{card("ana1").Summary, "role: dentist"},
		{card("ana2").Summary, "works on Atlas"},
		{card("port2").Project.Name, "Atlas"},
		{card("port1").ReplacedBy.Name, "The port is 443"},
		{card("moved").Client, "codex"},
		{card("drawn").Origin.ID + card("drawn").OriginPart, chat.ID + "m2"},
		{card("m1").Origin.Name, "Which colour for the cranes?"},
		{fmt.Sprint(chat.Messages, chat.LastAt, " ", chat.Summary), "3 2020-03-01T10:00:01Z Take yellow."},
		{onPage(t, e, ReadMessages, `{"id":"m3"}`).Messages[2].HTML, "<p class=\"as-written\"># why **kwargs**?</p>\n"},
		{note.Summary, "See the docks. · Bring a hat"},
		{onPage(t, e, Browse, `{"query":"painted"}`).Cards[0].Origin.Name, "Harbour"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}

func TestAProjectIsCountedWithTheFactsThatItsPageLists(t *testing.T) {
	e := open(t)
	inShop := caller.Caller{Client: "codex", Connection: "2", ProjectFolder: t.TempDir()}
	do(t, e, AddNode, fmt.Sprintf(`{"id":"shop","type":"project","properties":{"path":%q}}`, inShop.ProjectFolder))
	for _, fact := range []string{`"text":"The port is 80"`, `"text":"The rent is higher","valid_from":"2101-01-01"`, `"text":"It was shut","valid_to":"2001-01-01"`} {
		if _, err := try(t, e, inShop, Remember, "{"+fact+"}"); err != nil {
			t.Fatal(err)
		}
	}
	shop := onPage(t, e, Browse, `{"types":["project"]}`).Cards[0]
	listed := onPage(t, e, ReadFacts, fmt.Sprintf(`{"id":%q}`, shop.ID)).Total
	drawn := onPage(t, e, Drawing, fmt.Sprintf(`{"chosen":%q}`, shop.ID)).Nodes[0].Facts
	if listed != 2 || shop.Facts != 2 || drawn != 2 {
		t.Errorf("its page lists %d, its row says %d and the graph %d; want 2", listed, shop.Facts, drawn)
	}
}

func TestNamesakesAreToldApartInLinksAndInTheGraph(t *testing.T) {
	e := openEveryday(t)
	do(t, e, AddEdge, `{"source_id":"ana1","type":"works_on","target_id":"atlas"}`)
	do(t, e, AddEdge, `{"source_id":"hana","type":"works_on","target_id":"atlas"}`)
	want := []string{"role: dentist", "works on Atlas", ""}
	links := onPage(t, e, ReadLinks, `{"id":"atlas","group":"in:works_on"}`).Groups[0].Links
	if got := lists.Map(links, func(l ItemLink) string { return l.Hint }); !slices.Equal(got, want) {
		t.Errorf("the links have %q", got)
	}
	nodes := onPage(t, e, Drawing, `{"ids":["ana1","ana2","hana"]}`).Nodes
	if got := lists.Map(nodes, func(n DrawnNode) string { return n.Hint }); !slices.Equal(got, want) {
		t.Errorf("the graph has %q", got)
	}
}

func TestASearchMarksWhatMatches(t *testing.T) {
	e := openEveryday(t)
	do(t, e, Remember, `{"text":"The keys are in ~/.ssh/Büro.pem"}`)
	do(t, e, Remember, `{"text":"Los niños cantaban en el patio"}`)
	do(t, e, Remember, `{"text":"Run ls -l"}`)
	if found := onPage(t, e, Browse, `{"query":"Lee"}`); found.Total != 0 {
		t.Errorf("Lee finds %s", found.Cards[0].Name)
	}
	for query, want := range map[string]string{
		"moving to zurich": "I [moved] to [Zürich]",
		"東京":               "Trip to [東京]都",
		"cantar":           "Los niños [cantaban] en el patio",
		"kwargs":           "# why **[kwargs]**?",
		"dentist":          "Anarole: [dentist]",
		"yellow":           "Take [yellow].",
		"ssh/buro":         "The keys are in ~/.[ssh/Büro].pem",
		`"the rent"`:       "Pay [the rent]",
	} {
		found := onPage(t, e, Browse, fmt.Sprintf(`{"query":%q}`, query))
		if len(found.Cards) == 0 {
			t.Fatalf("%s finds nothing", query)
		}
		phrase := found.Phrases[found.Cards[0].ID]
		got := strings.Join(lists.Map(slices.Concat(phrase.Name, phrase.Text), func(p search.Piece) string {
			if p.Marked {
				return "[" + p.Text + "]"
			}
			return p.Text
		}), "")
		if got != want {
			t.Errorf("%s gave %q, want %q", query, got, want)
		}
	}
}

func TestTheLastPageOfALongSearchIsReached(t *testing.T) {
	e := open(t)
	const count = mostCounted + 250
	ops := lists.Map(lists.Indexes(count), func(i int) string {
		return fmt.Sprintf(`{"tool":"add_node","args":{"type":"topic","properties":{"name":"Kiwi number%d"}}}`, i)
	})
	do(t, e, Batch, `{"ops":[`+strings.Join(ops, ",")+`]}`)
	seen := map[string]bool{}
	for offset := new(0); offset != nil; {
		found := onPage(t, e, Browse, fmt.Sprintf(`{"query":"kiwi","limit":200,"offset":%d}`, *offset))
		if found.Capped != (found.Total < count) {
			t.Errorf("at %d the total is %d, and capped is %v", *offset, found.Total, found.Capped)
		}
		for _, card := range found.Cards {
			seen[card.ID] = true
		}
		offset = found.NextOffset
	}
	if len(seen) != count {
		t.Errorf("the pages hold %d of %d", len(seen), count)
	}
}
