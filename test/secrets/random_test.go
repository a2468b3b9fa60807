package secrets

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

var seeds = flag.Int("seeds", 6, "how many random memories each kind of purge is tried on")

const (
	marker    = "Zq7marker9Xw"
	nodeCount = 6
	noteCount = 3
	chatCount = 3
)

// world is a memory that is edited at random. Each node, note and chat has a word of
// its own, by which the test sees that a purge has spared it.
type world struct {
	*rand.Rand
	u      *harness.User
	c      *harness.Client
	notes  map[int]string // the file of each note that is in the folder
	text   map[int]string
	steps  int
	people string // the present name of the nodes' type
}

func ownWord(kind string, i int) string { return fmt.Sprintf("own%s%dword", kind, i) }

func (w *world) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *world) node() string { return fmt.Sprint("n", w.IntN(nodeCount)) }

func newWorld(u *harness.User, seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 15)), u: u, c: u.Start(), notes: map[int]string{}, text: map[int]string{}, people: "person"}
	for i := range nodeCount {
		w.c.OK("add_node", `{"id":"n%d","type":"person","labels":"l%[1]d","properties":{"name":"N%[1]d","team":"blue","tags":["t%[1]d"],"p%[1]d":%q}}`, i, ownWord("node", i))
	}
	for range nodeCount {
		w.link()
	}
	for i := range noteCount {
		w.notes[i] = fmt.Sprintf("note%d.md", i)
		w.text[i] = fmt.Sprintf("# Note %d\n\nThis long line is found in note %[1]d alone, as is %s.\n\n## More\n\nSee [[note%d]].\n", i, ownWord("note", i), (i+1)%noteCount)
	}
	return w
}

// plant hides the marker in one item of each kind, and returns their ids.
func (w *world) plant() []string {
	w.c.OK("update_node", `{"id":"n0",%s}`, strings.ReplaceAll(w.pick(
		`"properties":{"hidden":"the M is here"}`, `"properties":{"name":"M"}`, `"properties":{"tags":["t0","M"]}`,
		`"properties":{"deep":{"in":[1,{"it":"M"}]}}`, `"properties":{"M":true}`, `"labels":"l0,M"`), "M", marker))
	w.c.OK("add_edge", `{"id":"planted-edge","type":"knows","source_id":"n1","target_id":"n2","properties":{"why":%q}}`, marker)
	w.c.OK("remember", `{"id":"planted-fact","about":["n3"],"key":"door","text":"The door opens with %s"}`, marker)
	w.text[0] = strings.ReplaceAll(w.pick(w.text[0]+"\nIt is @.\n", w.text[0]+"\n## On @\n\nText.\n", "---\ncode: @\n---\n"+w.text[0], w.text[0]+"\nTagged #@\n"), "@", marker)
	w.importNotes()
	w.plantInChats()
	return []string{"n0", "planted-edge", "planted-fact", "note0.md", "chat:c0", "planted-message"}
}

// plantInChats hides the marker in one chat, and in one message of another, which may give that chat its title.
func (w *world) plantInChats() {
	var lines string
	for i := range chatCount {
		chat := fmt.Sprint("c", i)
		lines += said(chat, 10*i+1, "user", "Tell me of "+ownWord("chat", i)) + said(chat, 10*i+2, "assistant", "Gladly.")
	}
	lines += said("c0", 3, w.pick("user", "assistant"), "It is "+marker)
	planted := `{"id":"planted-message",` + said("c1", 10+3*w.IntN(2), "user", marker+" is the word")[1:]
	if strings.Contains(planted, "09:10") {
		lines = planted + lines
	} else {
		lines += planted
	}
	w.u.Run("import", w.u.Write("chats.jsonl", lines))
}

func (w *world) editChats() {
	chat := fmt.Sprint("chat:c", w.IntN(chatCount))
	switch w.IntN(5) {
	case 0, 1:
		w.c.Call("delete_node", `{"id":%q}`, w.pick(chat, "planted-message"))
	case 2:
		w.c.Call("update_node", `{"id":%q,"labels":"step%d"}`, w.pick(chat, "planted-message"), w.steps)
		w.c.Call("add_edge", `{"type":"knows","source_id":%q,"target_id":%q}`, w.node(), w.pick(chat, "planted-message"))
	default:
		w.u.Run("import", "chats.jsonl")
	}
}

func (w *world) link() {
	w.c.Call("add_edge", `{"type":"knows","source_id":%q,"target_id":%q}`, w.node(), w.node())
}

func (w *world) importNotes() {
	w.u.Write("vault/keep.md", "A folder may not be empty.")
	for i, file := range w.notes {
		if path := filepath.Join(w.u.Dir, "vault", file); !fileHolds(path, w.text[i]) {
			w.u.Write(path, w.text[i])
		}
	}
	w.u.Run("import", "vault")
}

func fileHolds(path, text string) bool {
	data, _ := os.ReadFile(path)
	return string(data) == text
}

// moveNote renames or deletes a note's file. Its text may change on the way.
func (w *world) moveNote(rename bool) {
	i := w.IntN(noteCount)
	if w.notes[i] == "" {
		return
	}
	from := filepath.Join(w.u.Dir, "vault", w.notes[i])
	if rename {
		w.notes[i] = fmt.Sprintf("moved%d.md", w.steps)
		harness.Must(w.u.T, os.Rename(from, filepath.Join(w.u.Dir, "vault", w.notes[i])))
	} else {
		delete(w.notes, i)
		harness.Must(w.u.T, os.Remove(from))
	}
	w.importNotes()
}

func (w *world) step() {
	w.steps++
	switch w.IntN(18) {
	case 0, 1:
		w.c.Call("merge_nodes", `{"keep":%q,"merge":["n0"]}`, w.node())
	case 2, 3:
		w.c.Call("merge_nodes", `{"keep":%q,"merge":[%q,%q]}`, fmt.Sprint("n", 1+w.IntN(nodeCount-1)), w.node(), w.node())
	case 4:
		w.c.Call("update_node", `{"id":%q,"properties":{"step":%d}}`, w.node(), w.steps)
	case 5:
		w.c.Call("delete_node", `{"id":%q}`, w.pick(w.node(), "planted-fact"))
	case 6:
		w.moveNote(true)
	case 7:
		w.moveNote(w.IntN(3) > 0)
	case 8, 9:
		latest := w.c.OK("history", `{"limit":1}`).Get("changes.0.change").Int()
		w.c.Call("undo", `{"change":%d}`, latest-w.Int64N(2))
	case 10: // it also makes a backup
		next := fmt.Sprint("people", w.steps)
		reply := w.c.Call("apply_schema", `{"yaml":"migrations: [{rename_node: {from: %s, to: %s}}]"}`, w.people, next)
		if reply.Get("success").Bool() {
			w.people = next
		}
	case 11:
		w.u.Run("export", fmt.Sprintf("export%d.jsonl", w.steps))
	case 12:
		if exports, _ := filepath.Glob(filepath.Join(w.u.Dir, "export*.jsonl")); len(exports) > 0 {
			w.u.Run("import", w.pick(exports...))
		}
	case 13, 14, 15, 16:
		w.editChats()
	default:
		w.link()
		w.c.Call("remember", `{"about":["n3"],"key":"door","text":"The door has lock %d"}`, w.steps)
	}
}

// bystanders returns the own words in the memory now, but for those of the items that were planted in.
func (w *world) bystanders() []string {
	export := w.u.Run("export", "-").Stdout
	words := map[string]bool{}
	for i := 1; i < nodeCount; i++ {
		for _, kind := range []string{"node", "note", "chat"} {
			if word := ownWord(kind, i); strings.Contains(export, word) {
				words[word] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(words))
}

// purges are the two ways to erase the marker. ids are those that plant returned.
var purges = map[string]func(u *harness.User, ids []string){
	"by id": func(u *harness.User, ids []string) {
		for _, id := range ids {
			u.Run("purge", id, "--yes")
		}
	},
	"by text": func(u *harness.User, _ []string) { purgeText(u, marker) },
}

func TestAPurgeLeavesNoTraceAfterAnyEdits(t *testing.T) {
	for name, purge := range purges {
		for seed := range uint64(*seeds) {
			t.Run(fmt.Sprintf("%s, seed %d", name, seed), func(t *testing.T) {
				t.Parallel()
				w := newWorld(harness.NewUser(t), seed)
				ids := w.plant()
				for range 25 {
					w.step()
				}
				harness.Holds(t, everyReply(w.c), marker)
				before := w.bystanders()

				purge(w.u, ids)

				if after := w.bystanders(); !slices.Equal(before, after) {
					t.Errorf("the purge took more than it should: of %v, only %v are left", before, after)
				}
				w.u.Run("import", "chats.jsonl")
				if check := w.u.Run("check").Stdout; strings.Contains(check, "another program") {
					t.Errorf("the journal has a break:\n%s", check)
				}
				replies := everyReply(w.c)
				for change := w.c.OK("history", `{"limit":1}`).Get("changes.0.change").Int(); change > 0; change-- {
					replies += w.c.Call("undo", `{"change":%d}`, change).Raw
				}
				if at := strings.Index(strings.ToLower(replies), strings.ToLower(marker)); at >= 0 {
					t.Errorf("a reply holds the marker: %s", replies[max(0, at-400):at+len(marker)])
				}
				harness.Must(t, w.c.Close())
				wantNoTrace(t, w.u.Home, marker)
				backups, _ := filepath.Glob(filepath.Join(w.u.Home, "memory", "backups", "*.duckdb"))
				if len(backups) > 0 {
					w.u.Run("restore", backups[len(backups)-1])
					w.u.Run("check")
				}
			})
		}
	}
}
