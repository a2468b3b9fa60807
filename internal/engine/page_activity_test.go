package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"loregraph/internal/activity"
	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/rawjson"
)

// spoken writes names in brackets, with a dagger for a node that is gone.
func spoken(words []activity.Words) string {
	return strings.Join(lists.Map(words, func(w activity.Words) string {
		switch {
		case w.Node != nil && w.Node.Gone:
			return "[" + w.Node.Name + "†]"
		case w.Node != nil:
			return "[" + w.Node.Name + "]"
		case w.Time != 0:
			return "(time)"
		}
		return w.Text + w.Day + w.Client
	}), "")
}

func spokenItems(items []ActivityItem) string {
	return strings.Join(lists.Map(items, func(item ActivityItem) string {
		text := spoken(item.Sentence)
		for _, v := range item.Values {
			text += fmt.Sprintf("; %s: %s > %s", v.Label, spoken(v.Before), spoken(v.After))
		}
		return text
	}), "\n")
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func latestRow(t *testing.T, e *Engine) ActivityRow {
	t.Helper()
	return do(t, e, Activity, `{"limit":1,"captures":true}`).Reply.Rows[0]
}

// tells runs a write, holds its row to a sentence, and returns the row.
func tells[Request, Reply any](t *testing.T, e *Engine, op *Operation[Request, Reply], arguments, sentence string) ActivityRow {
	t.Helper()
	do(t, e, op, arguments)
	row := latestRow(t, e)
	wantText(t, spoken(row.Sentence), "test "+sentence)
	return row
}

func itemsOfRow(t *testing.T, e *Engine, row ActivityRow) []ActivityItem {
	t.Helper()
	return do(t, e, ActivityItems, fmt.Sprintf(`{"change":%d}`, row.Change)).Reply.Items
}

func takeBackOf(row ActivityRow) string {
	return fmt.Sprintf(`{"number":%d,"at":"%s"}`, row.Change, row.At)
}

func TestEachChangeIsToldInASentence(t *testing.T) {
	e := open(t)
	tells(t, e, AddNode, `{"id":"ana","type":"person","properties":{"name":"Anna"}}`, "added the person [Anna]")
	tells(t, e, AddNode, `{"id":"ann","type":"person","properties":{"name":"Ann"}}`, "added the person [Ann]")
	tells(t, e, AddNode, `{"id":"atlas","type":"project","properties":{"name":"Atlas"}}`, "added the project [Atlas]")
	linked := tells(t, e, AddEdge, `{"id":"e1","type":"works_on","source_id":"ana","target_id":"atlas"}`, "linked [Anna] to [Atlas] (works on)")
	tells(t, e, UpdateNode, `{"id":"ana","properties":{"name":"Ana"}}`, "renamed [Anna] to [Ana]")
	row := tells(t, e, UpdateNode, `{"id":"ana","properties":{"badge_number":12345678901234567890,"speaks":["pt",{"en":true}]}}`,
		"changed the badge number and speaks of [Ana]")
	wantText(t, spokenItems(itemsOfRow(t, e, row)),
		"Changed the badge number and speaks of [Ana]; Badge number:  > 12345678901234567890; Speaks:  > pt, (en: yes)")

	tells(t, e, Remember, `{"id":"f1","text":"Ann lives in Porto","key":"home","about":["ann"]}`, "remembered [Ann lives in Porto]")
	row = tells(t, e, Remember, `{"id":"f2","text":"Ann lives in Lyon","key":"home","about":["ann"]}`,
		"remembered [Ann lives in Lyon], which replaced [Ann lives in Porto]")
	wantText(t, fmt.Sprint(row.Items, row.Small, " ", row.Altered), "2 true f1")
	wantText(t, spokenItems(itemsOfRow(t, e, row)), "Remembered [Ann lives in Lyon], which replaced [Ann lives in Porto]; Text:  > Ann lives in Lyon; "+
		"Key:  > home; From:  > (time); About:  > [Ann]; Replaces:  > [Ann lives in Porto]\nReplaced [Ann lives in Porto]; Until:  > (time)")
	row = tells(t, e, UpdateNode, `{"id":"f2","properties":{"source":"a postcard"}}`, "changed the source of [Ann lives in Lyon]")
	wantText(t, itemsOfRow(t, e, row)[0].Values[0].After[0].Node.Name, "a postcard")
	row = tells(t, e, UpdateNode, `{"id":"f2","properties":{"source":"atlas"}}`, "changed the source of [Ann lives in Lyon]")
	wantText(t, spoken(itemsOfRow(t, e, row)[0].Values[0].After), "[Atlas]")
	tells(t, e, UpdateNode, `{"id":"f2","properties":{"confidence":0.2}}`, "changed the confidence of [Ann lives in Lyon]")
	tells(t, e, UpdateNode, `{"id":"f2","properties":{"confidence":1}}`, "confirmed [Ann lives in Lyon]")
	if _, err := try(t, e, caller.Caller{Client: caller.Page}, UpdateNode, `{"id":"f2","properties":{"source":"the user"}}`); err != nil {
		t.Fatal(err)
	}
	wantText(t, spoken(latestRow(t, e).Sentence), "page vouched for [Ann lives in Lyon]")
	tells(t, e, UpdateNode, `{"id":"f2","labels":"pinned"}`, "pinned [Ann lives in Lyon]")
	tells(t, e, CorrectFact, `{"id":"f2","properties":{"text":"Ann lives in Lille"}}`, "reworded [Ann lives in Lyon] as [Ann lives in Lille]")
	tells(t, e, Remember, `{"id":"t1","text":"Book the train","kind":"task"}`, "added the task [Book the train]")
	tells(t, e, Remember, `{"done":"t1"}`, "finished the task [Book the train]")
	tells(t, e, AddObservations, `{"observations":[{"entityName":"ana","contents":["Likes tea","Likes jazz"]}]}`, "remembered 2 facts")

	row = tells(t, e, MergeNodes, `{"keep":"ana","merge":["ann"]}`, "merged [Ann†] into [Ana]")
	for _, item := range itemsOfRow(t, e, row) {
		if item.Deleted != nil {
			t.Errorf("erasing %s is offered, which would erase its heir", item.Deleted.Name)
		}
	}
	tells(t, e, DisownFact, `{"id":"f2"}`, "retracted [Ann lives in Lille] and brought back [Ann lives in Porto]")
	tells(t, e, ApplySchema, `{"yaml":"nodes:\n  soup_recipe: {description: A soup}"}`, "added the type “soup recipe”")
	tells(t, e, SetWorldState, `{"state":{"door":"open"}}`, "added the state of the world")
	tells(t, e, RegisterSkill, `{"name":"shut_door","effect":[{"key":"door","op":"set","value":"shut"}]}`, "added the skill [shut door]")
	tells(t, e, ApplyAction, `{"skill":"shut_door"}`, "used the skill “shut door”")
	tells(t, e, IngestDocument, `{"source":"plan","title":"Plan","text":"# One\nFirst.\n\n# Two\nSecond."}`, "added the note [Plan]")
	row = tells(t, e, IngestDocument, `{"source":"plan","title":"Plan","text":"# One\nFirst.\n\n# Two\nLast."}`, "changed the text of [Plan]")
	if got := spokenItems(itemsOfRow(t, e, row)); !strings.Contains(got, "Second.") || strings.Contains(got, "Changed the text of [Plan]\nChanged") {
		t.Errorf("the note's passages are not told as its text: %s", got)
	}

	row = tells(t, e, DeleteNode, `{"id":"atlas"}`, "deleted the project [Atlas†]")
	items := itemsOfRow(t, e, row)
	wantText(t, fmt.Sprint(row.Small, " ", items[0].Deleted.ID, " ", items[1].Deleted.ID, " ", items[1].IsLink), "false atlas e1 true")
	then := do(t, e, Activity, fmt.Sprintf(`{"change":%d}`, linked.Change)).Reply.Rows[0]
	wantText(t, spoken(then.Sentence), "test linked [Anna] to [Atlas†] (works on)")
	row = tells(t, e, TakeBack, takeBackOf(row), "undid a change: test deleted the project [Atlas]")
	tells(t, e, TakeBack, takeBackOf(row), "redid a change: test deleted the project [Atlas†]")
	tells(t, e, Purge, `{"id":"atlas"}`, "erased something for good")
	then = do(t, e, Activity, fmt.Sprintf(`{"change":%d}`, linked.Change)).Reply.Rows[0]
	wantText(t, spoken(then.Sentence), "test made a change that was later erased for good")
	wantText(t, do(t, e, TakeBack, takeBackOf(then)).Reply.Refusal, "What this change did was erased for good.")
}

func TestAMergeTellsWhichFactGaveWay(t *testing.T) {
	for _, dates := range [][2]string{{"", ""}, {`,"valid_from":"2020-01-01"`, `,"valid_from":"2022-01-01"`}} {
		for _, subjects := range [][2]string{{"ana", "ann"}, {"ann", "ana"}} {
			e := open(t)
			do(t, e, AddNode, `{"id":"ana","type":"person","properties":{"name":"Ana"}}`)
			do(t, e, AddNode, `{"id":"ann","type":"person","properties":{"name":"Ann"}}`)
			for i, text := range []string{"Lives in Porto", "Lives in Lyon"} {
				do(t, e, Remember, fmt.Sprintf(`{"text":%q,"key":"home","about":[%q]%s}`, text, subjects[i], dates[i]))
			}
			tells(t, e, MergeNodes, `{"keep":"ana","merge":["ann"]}`, "merged [Ann†] into [Ana] and replaced [Lives in Porto] with [Lives in Lyon]")
		}
	}
}

func TestAnErasureLeavesTheHistoryTrue(t *testing.T) {
	for name, facts := range map[string][2]string{
		"undated": {`"key":"gate"`, `"key":"gate"`},
		"dated":   {`"key":"gate","valid_from":"2020-01-01"`, `"key":"gate","valid_from":"2021-01-01"`},
		"by id":   {`"source":"a sign"`, `"supersedes":["old"]`},
	} {
		t.Run(name, func(t *testing.T) {
			e := open(t)
			do(t, e, Remember, `{"id":"old","text":"The code is 7741",`+facts[0]+`}`)
			do(t, e, Remember, `{"id":"new","text":"The code is 9902",`+facts[1]+`}`)
			wantText(t, fmt.Sprint(len(do(t, e, PurgePreview, `{"id":"old"}`).Reply.Revived)), "0")
			revived := do(t, e, PurgePreview, `{"id":"new"}`).Reply.Revived
			wantText(t, fmt.Sprint(len(revived), " ", revived[0].ID), "1 old")
			do(t, e, Purge, `{"id":"new"}`)
			rows := do(t, e, Activity, `{}`).Reply.Rows
			wantText(t, spoken(rows[1].Sentence), "test deleted something that is now erased for good, which brought back [The code is 7741]")
			wantText(t, spoken(rows[2].Sentence), "test remembered something that was later erased for good, which ended [The code is 7741]")

			// With no key, the fact's own end was taken away, and an undo can give that back.
			undo := do(t, e, TakeBack, takeBackOf(rows[1]))
			isUndone, holds := undo.Change != 0, do(t, e, Cards, `{"ids":["old"]}`).Reply.Cards[0].Status == graph.Active
			if isUndone != (name == "by id") || holds == isUndone || holds != strings.Contains(undo.Reply.Refusal, "erased for good") {
				t.Errorf("the fact holds: %t, after %+v", holds, undo)
			}
		})
	}
}

func TestALargeChangeIsCountedAndPaged(t *testing.T) {
	e := open(t)
	folder := t.TempDir()
	for i := range 400 {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("note %03d.md", i)), []byte("Some words."), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	row := tells(t, e, Import, fmt.Sprintf(`{"path":%q}`, folder), "imported 400 notes")
	last := do(t, e, ActivityItems, fmt.Sprintf(`{"change":%d,"offset":399}`, row.Change)).Reply
	wantText(t, fmt.Sprint(row.Items, last.Total, " ", spoken(last.Items[0].Sentence)), "400 400 Imported the note [note 399]")

	own := do(t, e, Activity, fmt.Sprintf(`{"id":%q}`, last.Items[0].Card.ID)).Reply.Rows[0]
	wantText(t, spoken(own.Sentence)+" / "+spoken(own.Values[0].After), "test imported 400 notes / note 399")
	do(t, e, Purge, fmt.Sprintf(`{"id":%q}`, last.Items[0].Card.ID))
	wantText(t, fmt.Sprint(do(t, e, ActivityItems, fmt.Sprintf(`{"change":%d}`, row.Change)).Reply.Total), "399")
	wantText(t, spoken(do(t, e, Activity, `{}`).Reply.Rows[1].Sentence), "test imported 399 notes")
}

func TestActivityIsFilteredAndKeepsItsPlace(t *testing.T) {
	e := open(t)
	do(t, e, AddNode, `{"id":"atlas","type":"project"}`)
	do(t, e, Remember, `{"id":"f","text":"Atlas is late"}`)
	err := e.update(t.Context(), ana, Remember.Name, func(change *memory.Change) error {
		_, err := change.SaveEdge(graph.Edge{Type: graph.StoredIn, SourceID: "f", TargetID: "atlas"})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := try(t, e, caller.Caller{Client: "page"}, Remember, `{"text":"Tea is good"}`); err != nil {
		t.Fatal(err)
	}
	do(t, e, DisownFact, `{"id":"f"}`)
	for request, want := range map[string]string{
		`{}`:                             "[5 4 3 2 1] of 5, 0 newer",
		`{"clients":["page"]}`:           "[4] of 1, 0 newer",
		`{"project":"atlas"}`:            "[5 3 2 1] of 4, 0 newer",
		`{"up_to":3,"offset":1}`:         "[2 1] of 3, 2 newer",
		`{"up_to":3,"clients":["test"]}`: "[3 2 1] of 3, 1 newer",
		`{"until":"2001-01-01"}`:         "[] of 0, 0 newer",
	} {
		reply := do(t, e, Activity, request).Reply
		numbers := lists.Map(reply.Rows, func(row ActivityRow) int64 { return row.Change })
		wantText(t, fmt.Sprintf("%s %v of %d, %d newer", request, numbers, reply.Total, reply.Newer), request+" "+want)
	}
}

func TestJustBeforeLeavesOutThatChangeAlone(t *testing.T) {
	e := open(t)
	var writers sync.WaitGroup // writes that wait together share a commit
	for i := range 12 {
		writers.Go(func() {
			if _, err := try(t, e, ana, Remember, fmt.Sprintf(`{"text":"The count is %d","key":"count"}`, i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	rows := do(t, e, Activity, `{}`).Reply.Rows
	for i, row := range rows[:len(rows)-1] {
		earlier := rows[i+1].Sentence[3].Node.ID
		request := fmt.Sprintf(`{"ids":[%q,%q],"known_at":"%s","valid_at":"%[3]s"}`, row.Sentence[3].Node.ID, earlier, row.JustBefore)
		cards := do(t, e, Cards, request).Reply.Cards
		wantText(t, fmt.Sprint(len(cards), " ", cards[0].ID, " ", cards[0].Status), "1 "+earlier+" active")
	}
}

func TestTakeBackSaysWhatIsInTheWay(t *testing.T) {
	e := open(t)
	added := tells(t, e, AddNode, `{"id":"ana","type":"person","properties":{"name":"Ana"}}`, "added the person [Ana]")
	changed := tells(t, e, UpdateNode, `{"id":"ana","properties":{"role":"cook"}}`, "changed the role of [Ana]")
	wantText(t, spoken(do(t, e, TakeBack, takeBackOf(added)).Reply.InTheWay.Sentence), "test changed the role of [Ana]")

	namesake := ActivityRow{Change: changed.Change, At: added.At}
	if result := do(t, e, TakeBack, takeBackOf(namesake)); result.Change != 0 || !strings.Contains(result.Reply.Refusal, "restored") {
		t.Errorf("a change of another time was undone: %+v", result)
	}
	if result := do(t, e, TakeBack, strings.Replace(takeBackOf(changed), "}", `,"dry_run":true}`, 1)); result.Change != 0 ||
		result.Reply.Outline != "It will restore the earlier state of 1 thing." {
		t.Errorf("a dry run gave %+v", result)
	}
	do(t, e, TakeBack, takeBackOf(changed))
	wantText(t, do(t, e, History, `{}`).Reply.Changes[0].Op, "undo")
	wantText(t, do(t, e, TakeBack, takeBackOf(changed)).Reply.Refusal, "This change was undone already.")
}

func TestUndoingARuleAsksOnlyInEarnestAndTellsOfADenial(t *testing.T) {
	e := open(t)
	do(t, e, RegisterSkill, `{"name":"taxi","effect":[{"key":"trips","op":"add","value":1}]}`)
	do(t, e, SetConstraint, `{"kind":"gate","skill":"taxi"}`)
	undo := takeBackOf(latestRow(t, e))
	outline := do(t, e, TakeBack, strings.Replace(undo, "}", `,"dry_run":true}`, 1)).Reply.Outline
	if asked := do(t, e, Approvals, `{}`).Reply.Requests; len(asked) > 0 || !strings.Contains(outline, "loosens a rule") {
		t.Errorf("a dry run said %q, and asked %v", outline, asked)
	}
	_, err := try(t, e, ana, TakeBack, undo)
	wantFailure(t, err, fault.Conflict, "needs the user's approval")
	do(t, e, Approve, fmt.Sprintf(`{"id":%q,"deny":true}`, fault.From(err).Approval.ID))
	_, err = try(t, e, ana, TakeBack, undo)
	wantFailure(t, err, fault.Conflict, "said no")
}

// BenchmarkActivity reads a page that holds an import of 100,000 things: for the first time, again, and for one of them.
func BenchmarkActivity(b *testing.B) {
	e := New(memorytest.Open(b))
	defer e.Close()
	err := e.update(b.Context(), ana, Import.Name, func(change *memory.Change) (err error) {
		for i := 0; i < 100_000 && err == nil; i++ {
			properties := rawjson.Empty.With("name", rawjson.String(fmt.Sprint("Person ", i)))
			_, err = change.SaveNode(graph.Node{ID: fmt.Sprint("p", i), Type: "person", Properties: properties})
		}
		return err
	})
	for i := 0; i < 29 && err == nil; i++ {
		_, err = AddEdge.Run(b.Context(), e, ana, AddEdgeRequest{Type: "knows", SourceID: "p0", TargetID: fmt.Sprint("p", i+1)})
	}
	if err != nil {
		b.Fatal(err)
	}
	for name, req := range map[string]ActivityRequest{"first": {Limit: 30}, "again": {Limit: 30}, "item": {Limit: 5, ID: "p500"}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if name == "first" {
					e.services.Load().largeSkims.Clear()
				}
				if _, err := Activity.Run(b.Context(), e, ana, req); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
