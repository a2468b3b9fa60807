package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

func isProjectType(n *graph.Node) bool { return n.Type == "project" }

func wantIDs(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// randomText draws on few words, so that texts share many.
func randomText(random *rand.Rand, most int) string {
	words := strings.Fields("tea green port shop deploy Friday tests run cache slow key train blue the of we")
	return strings.Join(lists.Map(lists.Indexes(1+random.IntN(most)), func(int) string { return words[random.IntN(len(words))] }), " ")
}

func fillWithChats(f *fixture, random *rand.Rand, chats int) {
	for c := range chats {
		chat := fmt.Sprint("chat", c)
		for m := range 1 + random.IntN(4) {
			f.sayAt(chat, fmt.Sprint(chat, "-", m), []string{"user", "assistant"}[m%2], randomText(random, 30), daysAgo(1+random.IntN(5)))
		}
		f.link(chat, graph.HeldIn, "shop")
	}
}

func withFacts(t *testing.T, random *rand.Rand) *fixture {
	f := newFixture(t)
	f.node("shop", "project", "name", "shop")
	for i := range 40 {
		f.fact(fmt.Sprint("f", i), randomText(random, 6), "", 0, []string{"shop"}[:i%2]...)
	}
	return f
}

func TestChatsLeaveTheScoresOfFactsAsTheyAre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	f := withFacts(t, random)
	queries := lists.Map(lists.Indexes(40), func(int) Query {
		return Query{Text: randomText(random, 4), Limit: 100, ForAnswer: true, WithBearing: true, Project: "shop", Context: "shop", IsProject: isProjectType}
	})
	scores := func(q Query) string {
		return fmt.Sprint(lists.Map(f.search(q).Hits, func(h Hit) string { return fmt.Sprint(h.Node.ID, h.Score, h.Bearing) }))
	}
	before := lists.Map(queries, scores)
	fillWithChats(f, random, 300)
	for _, index := range []*Index{f.index, NewIndex(f.graph)} {
		f.index = index
		for i, q := range queries {
			if after := scores(q); after != before[i] {
				t.Fatalf("%q gave\n%s\nand with chats\n%s", q.Text, before[i], after)
			}
		}
	}
}

func TestPagesOverFactsAndMessagesAreCutFromOneOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	f := withFacts(t, random)
	fillWithChats(f, random, 100)
	for range 10 {
		text := randomText(random, 4)
		var paged []string
		for more := true; more; {
			page := f.search(Query{Text: text, Limit: 37, Offset: len(paged)})
			paged, more = append(paged, ids(page)...), page.HasMore
		}
		whole := ids(f.search(Query{Text: text, Limit: 1000}))
		wantIDs(t, paged, whole...)
		f.talk = NewTalkIndex(f.graph)
		wantIDs(t, ids(f.search(Query{Text: text, Limit: 1000})), whole...)
	}
}

func TestAMessagePassesOnlyAFactThatMeetsMuchLess(t *testing.T) {
	f := newFixture(t)
	f.say("chat", "said", "user", "We moved the staging database to port 6543 today")
	f.fact("aside", "The port of Hamburg is large", "", 0)
	wantIDs(t, ids(f.search(Query{Text: "staging database port"})), "said", "aside")
	f.fact("stored", "Staging has its database on 6543", "", 0)
	wantIDs(t, ids(f.search(Query{Text: "staging database port"}))[:1], "stored")
}

func TestAFactComesBeforeTheTalkThatItCites(t *testing.T) {
	for _, source := range []string{"said", "chat"} {
		f := newFixture(t)
		f.say("chat", "said", "user", "We moved the staging database to port 6543 today")
		f.node("drawn", graph.Fact, "text", "The port is 6543", "source", source)
		wantIDs(t, ids(f.search(Query{Text: "staging database port"})), "drawn", "said")
	}
}

func TestWhoseWordsComeFirst(t *testing.T) {
	f := newFixture(t)
	f.say("c1", "rule", "user", "Always format the code with tabs")
	f.say("c2", "remark", "user", "They format the code with tabs")
	f.say("c3", "advice", "assistant", "They format the code with tabs")
	wantIDs(t, ids(f.search(Query{Text: "how is the code formatted?"})), "rule", "remark", "advice")
	wantIDs(t, ids(f.search(Query{Text: "what did you say of tabs?"}))[:1], "advice")
}

func TestFiltersOfChats(t *testing.T) {
	f := newFixture(t)
	f.node("shop", "project", "name", "Shop")
	f.node("blog", "project", "name", "Blog")
	f.say("c1", "in-shop", "user", "Run the tests with make")
	f.say("c2", "in-blog", "user", "Run the tests with npm")
	f.link("c1", graph.HeldIn, "shop")
	f.link("c2", graph.HeldIn, "blog")
	find := func(q Query) []string {
		q.IsProject = isProjectType
		return ids(f.search(q))
	}
	wantIDs(t, find(Query{Text: "tests", Project: "shop"}), "in-shop", "in-blog")
	wantIDs(t, find(Query{Text: "tests", Within: "shop"}), "in-shop")
	wantIDs(t, find(Query{Text: "tests", Within: "c2"}), "in-blog")
	wantIDs(t, find(Query{Text: "npm", Type: graph.Chat}), "c2")
	wantIDs(t, find(Query{Text: "tests", Kind: graph.Task}))
	wantIDs(t, find(Query{Text: "user"}))
	wantIDs(t, find(Query{}), "blog", "shop")
	wantIDs(t, find(Query{Type: graph.Message}), "in-blog", "in-shop")
	if hit := f.search(Query{Text: "npm", Project: "shop", IsProject: isProjectType}).Hits[0]; hit.Project != f.graph.Node("blog") {
		t.Errorf("the message's project is %v", hit.Project)
	}
}

func TestAnEarlierAskingIsNoAnswerButItsReplyIs(t *testing.T) {
	f := newFixture(t)
	f.say("chat", "asked", "user", "Which port has the test database?")
	f.say("chat", "reply", "assistant", "Use 5433.")
	matches := lists.Filter(f.search(Query{Text: "which port has the test database", ForAnswer: true}).Talk.Hits, func(h Hit) bool { return h.Matched })
	wantIDs(t, ids(Result{Hits: matches}), "reply")
}

func TestAQuestionWithNoTopicGetsOneMessageOfEachChat(t *testing.T) {
	f := newFixture(t)
	for days, chat := range map[int]string{1: "new", 3: "old"} {
		for i, text := range []string{"hi", "Hello", "Paint the shed", "Which colour?", "Make it dark green", "The north wall is painted", "Thanks", "You're welcome!"} {
			f.sayAt(chat, fmt.Sprint(chat, i), []string{"user", "assistant"}[i%2], text, daysAgo(days))
		}
	}
	ask := func(text string) []string { return ids(*f.search(Query{Text: text, ForAnswer: true}).Talk) }
	wantIDs(t, ask("what did we do yesterday?"), "new2")
	wantIDs(t, ask("where did we leave off?"), "new5", "old5")
	wantIDs(t, ask("what is left to do?"))
}

func TestPassageIsThePartThatMatches(t *testing.T) {
	for name, c := range map[string]struct{ filler, wanted, query string }{
		"sentences":   {"Retries are a wide topic. ", "Cap the retries at five, with jitter.", "how many retries with jitter?"},
		"lines":       {"step\n", "go test -race ./store", "race"},
		"one line":    {"word ", "needle", "needles"},
		"as typed":    {"The id of a user is short. ", "Call user.id() for it.", "user.id()"},
		"no spaces":   {"这是很长的话", "数据库", "数据库"},
		"inside word": {"Nothing here. ", "It is DuckDB.", "uckD"},
	} {
		f := newFixture(t)
		f.say("chat", "long", "assistant", strings.Repeat(c.filler, 400)+c.wanted+" "+strings.Repeat(c.filler, 400))
		passage := f.search(Query{Text: c.query}).Hits[0].Passage(200)
		isCut := strings.HasPrefix(passage, "…") && strings.HasSuffix(passage, "…")
		if !strings.Contains(passage, c.wanted) || !isCut || len(passage) > 200 || !utf8.ValidString(passage) {
			t.Errorf("%s: the passage is %q", name, passage)
		}
	}
}

func TestAFactThatMeetsAWholePromptBearsOnItInALargeMemoryToo(t *testing.T) {
	f := newFixture(t)
	words := []string{"port", "staging", "database", "listens"}
	var d graph.Delta
	for i := range 20_000 {
		n := &graph.Node{ID: fmt.Sprint("f", i), Type: graph.Fact, Properties: properties("text", words[i%4]+" filler")}
		d.Nodes = append(d.Nodes, graph.Pair[graph.Node]{After: n})
	}
	f.apply(d)
	f.fact("answer", "The staging database listens on port 6543", "", 0)
	hits := f.search(Query{Text: "Which port does the staging database listen on?", ForAnswer: true, WithBearing: true}).Hits
	wantIDs(t, ids(Result{Hits: lists.Filter(hits, func(h Hit) bool { return h.Bearing >= 0 })}), "answer")
}

func TestAPrivateChatDoesNotBearOnWorkForAWordOrTwo(t *testing.T) {
	f := newFixture(t)
	f.node("shop", "project")
	f.say("chat", "private", "user", "My wife and I quarrel; how do I stop the conflict from escalating?")
	bearing := func(text string) float64 {
		q := Query{Text: text, ForAnswer: true, WithBearing: true, Project: "shop", IsProject: isProjectType, Meaning: near(Similar{"private", 0.6})}
		return f.search(q).Talk.Hits[0].Bearing
	}
	if got := bearing("how do I stop the conflict in my branch?"); got >= 0 {
		t.Errorf("the bearing is %v", got)
	}
	if got := bearing("what did I say about the quarrel with my wife?"); got < 0 {
		t.Errorf("asked for, the bearing is %v", got)
	}
}

func TestWhatBearsOnAPrompt(t *testing.T) {
	f := newFixture(t)
	f.node("mark", "person", "name", "Mark", "role", "landlord")
	f.put(graph.Node{ID: "me", Type: "person", Labels: graph.Me})
	f.fact("diet", "Eats no meat", "", 0, "me")
	f.fact("flaky", "TestInvoiceRollover is flaky around midnight", "", 0)
	f.say("chat", "order", "user", "run the unit tests and fix whatever fails in the parser")
	f.say("chat", "report", "assistant", "All unit tests of the parser pass after the fix")
	f.say("other", "praise", "user", "That looks good and works perfectly now on the staging server, thanks")
	for prompt, want := range map[string]string{
		"thanks, looks good, works perfectly":                 "",
		"TestInvoiceRollover failed again in CI, have a look": "flaky",
		"mark this old function as deprecated":                "",
		"write a friendly letter to Mark":                     "mark",
		"what is my dog's name?":                              "",
		"fix the parser unit tests":                           "",
	} {
		found := f.search(Query{Text: prompt, ForAnswer: true, WithBearing: true, User: "me"})
		bearing := lists.Filter(append(found.Hits, found.Talk.Hits...), func(h Hit) bool { return h.Matched && h.Bearing >= 0 })
		if got := strings.Join(ids(Result{Hits: bearing}), " "); got != want {
			t.Errorf("%q got %q, want %q", prompt, got, want)
		}
	}
}
