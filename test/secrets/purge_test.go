package secrets

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loregraph/test/internal/harness"
)

// makeBackup has the memory make an automatic backup, as it does before a migration.
func makeBackup(c *harness.Client) {
	c.OK("add_node", `{"type":"article"}`)
	c.OK("apply_schema", `{"yaml":"migrations: [{rename_node: {from: article, to: paper}}]"}`)
}

func TestPurgeTakesBackWhatAMergeCopied(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("add_node", `{"id":"ana","type":"person","labels":"team","properties":{"name":"Ana","city":"Oslo","tags":["a"]}}`)
	c.OK("add_node", `{"id":"bo","type":"person","properties":{"role":"lead"}}`)
	c.OK("add_node", `{"id":"dup","type":"person","labels":"team,%s","properties":{"name":%[1]q,"city":"Oslo","role":"lead","tags":["a",%[1]q],"pin":%[1]q}}`, marker)
	c.OK("merge_nodes", `{"keep":"ana","merge":["dup","bo"]}`)
	c.OK("apply_schema", `{"yaml":"migrations: [{rename_property: {type: person, from: pin, to: code}}]"}`)
	c.OK("update_node", `{"id":"ana","properties":{"age":40}}`)

	harness.Holds(t, u.Refused("Add --yes", "purge", "dup").Stderr, `take what a merge copied out of "ana"`)
	harness.Holds(t, c.OK("get_node", `{"id":"ana"}`).Raw, marker)
	harness.Want(t, u.Run("purge", "dup", "--yes", "--json").JSON(), "[changed,cleaned.#,backups]", `[["ana"],1,[]]`)

	harness.Want(t, c.OK("get_node", `{"id":"ana"}`), "node.[labels,properties]",
		`["team",{"name":"Ana","city":"Oslo","tags":["a"],"role":"lead","_merged_ids":["bo"],"age":40}]`)
	harness.Must(t, c.Close())
	wantNoTrace(t, u.Home, marker)
}

func TestPurgeAfterAnUndoneMerge(t *testing.T) {
	for _, purged := range []string{"dup", "ana"} {
		u := harness.NewUser(t)
		c := u.Start()
		c.OK("add_node", `{"id":"ana","type":"person","properties":{"name":"Ana"}}`)
		c.OK("add_node", `{"id":"dup","type":"person","properties":{"role":"lead","pin":%q}}`, marker)
		c.OK("merge_nodes", `{"keep":"ana","merge":["dup"]}`)
		c.OK("undo", `{}`)
		c.OK("update_node", `{"id":"ana","properties":{"role":"lead"}}`)
		u.Run("purge", purged, "--yes")
		if purged == "ana" {
			harness.Want(t, c.OK("get_node", `{"id":"dup"}`), "node.properties.pin", harness.Quote(marker))
			continue
		}
		harness.Want(t, c.OK("get_node", `{"id":"ana"}`), "node.properties", `{"name":"Ana","role":"lead"}`)
		harness.Must(t, c.Close())
		wantNoTrace(t, u.Home, marker)
	}
}

func TestPurgeOfTheKeptNodeFollowsItsFormerIDs(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", `{"id":"ana","type":"person"}`)
	u.Run("call", "add_node", fmt.Sprintf(`{"id":"dup","type":"person","properties":{"pin":%q}}`, marker))
	u.Run("call", "merge_nodes", `{"keep":"ana","merge":["dup"]}`)
	u.Run("export", "all.jsonl")
	u.Run("purge", "ana", "--yes")
	wantNoTrace(t, u.Home, marker)

	// Without the history, nothing tells which values were whose.
	u.Run("import", "all.jsonl", "-m", "other")
	u.Refused(`merged into "ana" before`, "purge", "dup", "--yes", "-m", "other")
}

func TestPurgeTakesTheDeletedPassagesOfADocument(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start("--tools", "all")
	c.OK("ingest_document", `{"title":"Plan","text":"# Old\n\nIt was %s."}`, marker)
	id := c.OK("ingest_document", `{"title":"Plan","text":"# New\n\nIt is %s."}`, marker).Get("id").Str
	c.OK("delete_node", `{"id":%q}`, id)
	harness.Must(t, c.Close())
	wantTraces(t, u.Home, marker)
	harness.Want(t, u.Run("purge", id, "--yes", "--json").JSON(), "nodes", "3")
	wantNoTrace(t, u.Home, marker)
}

func TestPurgeFollowsARenamedNoteAndNoOther(t *testing.T) {
	for name, edit := range map[string]string{"as it was": "", "edited": "\nOne more line.\n"} {
		t.Run(name, func(t *testing.T) {
			u := harness.NewUser(t)
			// As after unpacking an archive, all files have the same time.
			write := func(file, text string) {
				when := time.Date(2025, 3, 1, 9, 0, 0, 0, time.UTC)
				harness.Must(t, os.Chtimes(u.Write("vault/"+file, text), when, when))
			}
			text := "# Keys\n\nThe code of the safe is " + marker + ", and it is not to be shared.\n"
			write("old.md", text)
			write("gone.md", "A note that is deleted.\n")
			u.Run("import", "vault")
			c := u.Start()
			makeBackup(c)
			harness.Must(t, c.Close())
			harness.Must(t, os.RemoveAll(filepath.Join(u.Dir, "vault")))
			write("new.md", text+edit)
			u.Run("import", "vault")
			u.Write("vault/old.md", "Another note has taken the name.\n")
			u.Run("import", "vault")

			u.Run("purge", "new.md", "--yes")

			wantNoTrace(t, u.Home, marker)
			wantTraces(t, u.Home, "A note that is deleted")
			harness.Holds(t, u.Run("search", "taken").Stdout, "Another note")
			harness.Want(t, u.Run("call", "list_edges", `{"target_id":"old.md"}`).JSON(), "count", "1")
		})
	}
}

func TestPurgeOfAnEdge(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("add_node", harness.Note("1"))
	for _, id := range []string{"1", "e"} {
		c.OK("add_edge", `{"id":%q,"type":"uses","source_id":"1","target_id":"1","properties":{"pin":"%s%[1]s"}}`, id, marker)
	}
	makeBackup(c)
	c.OK("delete_edge", `{"id":"e"}`)
	harness.Must(t, c.Close())
	harness.Holds(t, u.Run("purge", "e", "--yes").Stdout, "Erased the edge")
	wantNoTrace(t, u.Home, marker+"e")
	wantTraces(t, u.Home, marker+"1")
	u.Run("purge", "1", "--edge", "--yes")
	wantNoTrace(t, u.Home, marker)
	u.Run("get", "1")
	u.Refused("no node or edge has had", "purge", "e", "--yes")
}

func TestPurgeOfWhatOnlyABackupHolds(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", harness.Note("early"))
	u.Run("backup", "early.duckdb")
	u.Run("call", "remember", fmt.Sprintf(`{"id":"fact","text":%q}`, marker))
	u.Run("restore", "early.duckdb")
	wantTraces(t, u.Home, marker)
	harness.Holds(t, u.Run("purge", "fact", "--yes").Stdout, "Rewrote")
	wantNoTrace(t, u.Home, marker)
}

func TestPurgeSaysWhichBackupItCouldNotClean(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", harness.Note("ana"))
	damaged := u.Write(filepath.Join(u.Home, "memory", "backups", "memory-20250301T090000.000Z-before-restore-1.duckdb"), "what is left of a file")
	harness.Holds(t, u.Refused("Not all is erased", "purge", "ana", "--yes").Stdout, damaged)
	u.Refused("no node", "get", "ana")
	u.Refused("Not all is erased", "purge", "ana", "--yes")
}

func TestPurgeCleansTheOriginalsFileAndLeavesItOpenable(t *testing.T) {
	u := harness.NewUser(t)
	folder := u.Unpack(harness.Testdata("original-store/store.tar.gz"), "store")
	file := filepath.Join(folder, "memory.duckdb")
	// Bytes 12 to 19 of a DuckDB file are its storage version.
	version := u.Read(file)[12:20]
	u.Run("purge", "jose", "--yes", "-m", file)
	purgeText(u, "Novák", "-m", file)
	wantNoTrace(t, folder, "Ruiz")
	wantNoTrace(t, folder, "Novák")
	backups, _ := filepath.Glob(filepath.Join(folder, "memory.backups", "*-before-upgrade-*.duckdb"))
	if len(backups) != 1 || u.Read(backups[0])[12:20] != version {
		t.Fatalf("%v is not one backup of the same storage version", backups)
	}
	if rows := rowsOf(t, backups[0]); strings.Contains(rows, "valid_from") || !strings.Contains(rows, "Mira [secret removed]") {
		t.Errorf("the backup holds %s", rows)
	}
}

func TestPurgeOfTextReachesEveryPlace(t *testing.T) {
	const pin = "80417295"
	u := harness.NewUser(t)
	c := u.Start("--client", "agent "+pin)
	c.OK("apply_schema", `{"yaml":"nodes:\n  safe%s:\n    description: %[1]s opens it # or %[1]s\n"}`, pin)
	c.OK("add_node", `{"id":"[secret removed]","type":"note"}`)
	c.OK("add_node", `{"id":%q,"type":"safe%[1]s","labels":"a,%[1]s","properties":{"number":%[1]s,%[1]q:["x %[1]s y"]}}`, pin)
	c.OK("add_edge", `{"id":"e","type":"uses","source_id":%q,"target_id":"[secret removed]"}`, pin)
	c.OK("set_context", `{"id":%q}`, pin)
	makeBackup(c)
	harness.Holds(t, u.Pipe(pin, "purge", "--text").Stderr, "Add --yes")

	if out := purgeText(u, pin); strings.Contains(out.Stdout+out.Stderr, pin) {
		t.Errorf("the command printed the text: %v", out)
	}

	harness.Want(t, c.OK("get_node", `{"id":"[secret removed]~2"}`), "node.[type,labels,properties]",
		`["safe[secret removed]","a,[secret removed]",{"number":"[secret removed]~2","[secret removed]":["x [secret removed] y"]}]`)
	harness.Want(t, c.OK("list_edges", `{}`), "edges.#.[source_id,target_id]", `[["[secret removed]~2","[secret removed]"]]`)
	harness.Holds(t, c.OK("get_schema", `{}`).Raw, "[secret removed] opens it")
	harness.Want(t, c.OK("get_schema", `{}`), "warnings", "")
	harness.Must(t, c.Close())
	wantNoTrace(t, u.Home, pin)
	u.Run("check")
}

func TestPurgeRefusesTextThatWouldWreckTheMemory(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "remember", `{"text":"Some text"}`)
	for text, want := range map[string]string{
		"": "is empty", "abc": "at least 4", "text": "relies on", "secret": "relies on", "description": "would not be valid", strings.Repeat("a", 70_000): "64 KiB",
	} {
		if r := u.Pipe(text, "purge", "--text", "--yes"); r.Code != 1 || !strings.Contains(r.Stderr, want) {
			t.Errorf("%.20q: %v", text, r)
		}
	}
	u.Refused("standard input", "purge", "--text", "hunter2", "--yes")
	harness.Want(t, u.Run("history", "--json").JSON(), "count", "1")
	harness.Holds(t, purgeText(u, "never stored").Stdout, "No node, edge or schema held")
}

func TestPurgeOfAnInterruptedFactOrEdgeTakesEachStretch(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("apply_schema", `{"yaml":"edges: {lives_in: {description: Home, single: true}}"}`)
	for _, id := range []string{"ana", "oslo", "lima"} {
		c.OK("add_node", harness.Note(id))
	}
	const stay = `"valid_from":"2015","valid_to":"2018"`
	c.OK("remember", `{"id":"f","key":"home","about":["ana"],"text":%q,"valid_from":"2010"}`, marker)
	c.OK("remember", `{"key":"home","about":["ana"],"text":"Lima",%s}`, stay)
	c.OK("add_edge", `{"id":"e","type":"lives_in","source_id":"ana","target_id":"oslo","valid_from":"2010","properties":{"why":%q}}`, marker)
	c.OK("add_edge", `{"type":"lives_in","source_id":"ana","target_id":"lima",%s}`, stay)
	harness.Must(t, c.Close())
	u.Run("purge", "f", "--yes")
	u.Run("purge", "e", "--yes")
	wantNoTrace(t, u.Home, marker)
	wantTraces(t, u.Home, "Lima")
}

func TestPurgeBearsOnOtherFactsAsADeletionDoes(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	status := func(id string) string { return c.OK("get_node", `{"id":%q}`, id).Get("node.status").Str }
	c.OK("add_node", harness.Note("atlas"))
	c.OK("remember", `{"id":"old","key":"port","about":["atlas"],"text":"Port 1"}`)
	c.OK("remember", `{"id":"new","key":"port","about":["atlas"],"text":"Port 2"}`)
	u.Run("purge", "new", "--yes")
	if status("old") != "active" {
		t.Errorf("the replaced fact is %s", status("old"))
	}
	u.Run("purge", "atlas", "--yes")
	c.OK("remember", `{"key":"port","text":"A port of something else"}`)
	if status("old") != "active" {
		t.Errorf("the fact that lost its subject is %s", status("old"))
	}
}

func TestPurgeOfAYearLeavesTheDatesOfRivals(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("remember", `{"id":"oslo","key":"home","text":"Oslo, door code 2010","valid_from":"2010"}`)
	c.OK("remember", `{"id":"lima","key":"home","text":"Lima","valid_from":"2015","valid_to":"2018"}`)
	purgeText(u, "2010")
	c.OK("delete_node", `{"id":"lima"}`)
	harness.Want(t, c.OK("get_node", `{"id":"oslo"}`), "node.[properties.text,valid_from]", `["Oslo, door code [secret removed]","2010-01-01T00:00:00Z"]`)
}

func TestPurgeOfADeletedNodeSparesAnEdgeWithItsID(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("apply_schema", `{"yaml":"edges: {uses: {single: true}}"}`)
	for _, id := range []string{"x", "a", "b"} {
		c.OK("add_node", harness.Note(id))
	}
	c.OK("delete_node", `{"id":"x"}`)
	c.OK("add_edge", `{"type":"uses","source_id":"a","target_id":"a"}`)
	c.OK("add_edge", `{"id":"x","type":"uses","source_id":"a","target_id":"b"}`)
	u.Run("purge", "x", "--yes")
	harness.Want(t, c.OK("list_edges", `{}`), "edges.#.id", `["x"]`)
}

func TestPurgeTakesAnIDThatReadsAsAbsent(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("import", u.Write("rows.csv", "id,pin\nNone,"+marker+"\n"))
	u.Run("purge", "None", "--yes")
	wantNoTrace(t, u.Home, marker)
}

func TestPurgeSparesANoteThatOnceHadTheName(t *testing.T) {
	u := harness.NewUser(t)
	first := u.Write("vault/Untitled.md", "Plans for the trip.")
	u.Run("import", "vault")
	c := u.Start()
	makeBackup(c)
	harness.Must(t, c.Close())
	harness.Must(t, os.Rename(first, filepath.Join(u.Dir, "vault", "trip.md")))
	u.Run("import", "vault")
	u.Write("vault/Untitled.md", marker)
	u.Run("import", "vault")
	harness.Want(t, u.Run("purge", "Untitled.md", "--yes", "--json").JSON(), "[nodes,edges,cleaned]", "[2,1,[]]")
	wantNoTrace(t, u.Home, marker)
	harness.Holds(t, u.Run("search", "plans").Stdout, "trip.md")
}

func TestPurgeFollowsAPassageToItsOldHeading(t *testing.T) {
	u := harness.NewUser(t)
	for _, heading := range []string{"Two", "Deux"} {
		u.Run("call", "ingest_document", fmt.Sprintf(`{"title":"D","text":"# %s\n\nIt is %s."}`, heading, marker))
	}
	u.Run("purge", "doc:D#deux", "--yes")
	wantNoTrace(t, u.Home, marker)
}

func TestPurgeLeavesWhatALaterMergeBroughtToo(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("add_node", harness.Note("kept"))
	for id, pin := range map[string]string{"a": marker, "b": "none"} {
		c.OK("add_node", `{"id":%q,"type":"note","labels":"vip","properties":{"city":"Oslo","pin":%q}}`, id, pin)
	}
	c.OK("merge_nodes", `{"keep":"kept","merge":["a"]}`)
	c.OK("merge_nodes", `{"keep":"kept","merge":["b"]}`)
	u.Run("purge", "a", "--yes")
	harness.Want(t, c.OK("get_node", `{"id":"kept"}`), "node.[labels,properties.city]", `["vip","Oslo"]`)
	harness.Must(t, c.Close())
	wantNoTrace(t, u.Home, marker)
}

func TestPurgeOfAKeyThatSpansPassages(t *testing.T) {
	u := harness.NewUser(t)
	var key strings.Builder
	for line := range 60 {
		fmt.Fprintf(&key, "%s%s%02d\n", marker, tokenBody, line)
	}
	u.Run("import", u.Write("key.md", "# Deploy\n\n"+key.String()+"\nRotate it yearly.\n"), "--keep-secrets")
	purgeText(u, key.String())
	wantNoTrace(t, u.Home, marker)
	wantTraces(t, u.Home, "Rotate it yearly")
}

func TestPurgeFollowsANoteThatCameBackUnderAnotherName(t *testing.T) {
	u := harness.NewUser(t)
	old := u.Write("vault/old.md", marker)
	u.Run("import", "vault")
	u.Run("undo")
	harness.Must(t, os.Rename(old, filepath.Join(u.Dir, "vault", "new.md")))
	u.Run("import", "vault")
	u.Run("purge", "old.md", "--yes")
	wantNoTrace(t, u.Home, marker)
}

func TestPurgeOfAYearLeavesTheTermOfARetractedFact(t *testing.T) {
	u := harness.NewUser(t)
	c := u.Start()
	c.OK("remember", `{"id":"job","key":"job","text":"Initech, badge 2090","valid_from":"2015","valid_to":"2090"}`)
	c.OK("remember", `{"retract":"job"}`)
	purgeText(u, "2090")
	export := u.Run("export", "-").Stdout
	harness.Holds(t, export, "badge [secret removed]")
	harness.Holds(t, export, `"ended":"2090-01-01T00:00:00Z"`)
}
