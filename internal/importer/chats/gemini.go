package chats

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loregraph/internal/chat"
	"loregraph/internal/graph"
)

// geminiLine is a line of a Gemini CLI session: its header, a message, or an edit of what came before.
type geminiLine struct {
	geminiHeader
	geminiMessage
	Set      *geminiHeader `json:"$set"`
	RewindTo string        `json:"$rewindTo"`
	Patch    *struct {
		Removed []string `json:"removeIds"`
	} `json:"$patch"`
}

type geminiHeader struct {
	Session     string          `json:"sessionId"`
	ProjectHash string          `json:"projectHash"`
	Kind        string          `json:"kind"`
	Summary     string          `json:"summary"`
	Messages    []geminiMessage `json:"messages"`
}

type geminiMessage struct {
	ID      string  `json:"id"`
	Type    string  `json:"type"`
	At      stamp   `json:"timestamp"`
	Content content `json:"content"`
	Parts   content `json:"parts"`
	// Display is the prompt as it was typed, if the model got something else.
	Display   content    `json:"displayContent"`
	ToolCalls []struct{} `json:"toolCalls"`
}

func isGemini(json string) bool {
	has := func(key string) bool { return gjson.Get(json, key).Exists() }
	return has("sessionId") && (has("projectHash") || has("startTime") && (has("messages") || has("lastUpdated")))
}

// geminiEntry is a message of the session. Its Text is empty if it has nothing to keep.
type geminiEntry struct {
	message
	// wording is what a copy of the message has in common with it.
	wording  string
	usesTool bool
	// hasHookText marks a prompt that Gemini CLI drops when it resumes, though the person did say it.
	hasHookText bool
	// isSummary marks the start of the history after a compaction.
	isSummary bool
	isDropped bool
}

type geminiReader struct {
	*reading
	header  geminiHeader
	entries []*geminiEntry
	byID    map[string]*geminiEntry
}

func readGemini(r *reading, in io.Reader) error {
	g := &geminiReader{reading: r, byID: map[string]*geminiEntry{}}
	in, isDocument := peekDocument(in)
	var err error
	if isDocument || strings.EqualFold(filepath.Ext(r.file.path), ".json") {
		err = g.readDocument(newStream(in))
	} else {
		err = eachLine(r, in, g.line)
	}
	if g.header.Kind == "subagent" {
		r.agentFiles++
		return err
	}
	t := &transcript{id: g.header.Session, title: g.header.Summary, folder: g.folder()}
	for i, e := range g.entries {
		switch {
		case e.Role == graph.RoleUser && strings.HasPrefix(e.Text, "/") && !isAnswered(g.entries[i+1:]): // a command, such as /help
			t.endTurn()
		case e.usesTool:
			t.dropReply()
		case e.Role == graph.RoleAssistant:
			t.reply(e.message)
		case e.Role == graph.RoleUser:
			t.prompt(e.message)
		}
	}
	r.add(t)
	return err
}

func isAnswered(later []*geminiEntry) bool {
	i := slices.IndexFunc(later, func(e *geminiEntry) bool { return e.Role != "" || e.usesTool })
	return i >= 0 && later[i].Role != graph.RoleUser
}

// readDocument reads the older form, which is one object.
func (g *geminiReader) readDocument(s stream) error {
	fields := map[string]*string{"sessionId": &g.header.Session, "projectHash": &g.header.ProjectHash, "kind": &g.header.Kind, "summary": &g.header.Summary}
	return s.members(func(name string) error {
		if field := fields[name]; field != nil {
			return s.value(field)
		}
		if name != "messages" {
			return s.SkipValue()
		}
		return s.items(func() error {
			var m geminiMessage
			if err := s.value(&m); err != nil {
				return err
			}
			g.put(m)
			return g.err
		})
	})
}

func (g *geminiReader) line(line *geminiLine) {
	switch {
	case line.RewindTo != "":
		if i := slices.Index(g.entries, g.byID[line.RewindTo]); i >= 0 {
			g.drop(func(place int, _ *geminiEntry) bool { return place >= i })
		}
	case line.Patch != nil:
		// A patch shortens or tidies what the model is sent. What was said stays said.
		removed := map[*geminiEntry]bool{}
		for _, id := range line.Patch.Removed {
			removed[g.byID[id]] = true
		}
		g.dropCopies(removed)
	case line.Set != nil:
		g.set(*line.Set)
	case line.Session != "":
		g.set(line.geminiHeader)
	default:
		g.put(line.geminiMessage)
	}
}

func (g *geminiReader) set(h geminiHeader) {
	old := g.header
	g.header = geminiHeader{
		Session: cmp.Or(h.Session, old.Session), ProjectHash: cmp.Or(h.ProjectHash, old.ProjectHash),
		Kind: cmp.Or(h.Kind, old.Kind), Summary: cmp.Or(h.Summary, old.Summary),
	}
	if h.Messages == nil {
		return
	}
	// The list replaces the history. After a compaction, though, what it lacks was still said.
	removed := map[*geminiEntry]bool{}
	for _, e := range g.entries {
		removed[e] = true
	}
	isCompacted := false
	for _, m := range h.Messages {
		e := g.put(m)
		isCompacted = isCompacted || e.isSummary
		delete(removed, e)
	}
	g.dropCopies(removed)
	if !isCompacted {
		g.drop(func(_ int, e *geminiEntry) bool { return removed[e] && !e.hasHookText })
	}
}

// drop takes entries out of the history. A later line may bring one back.
func (g *geminiReader) drop(goes func(place int, e *geminiEntry) bool) {
	kept := g.entries[:0]
	for place, e := range g.entries {
		e.isDropped = goes(place, e)
		if !e.isDropped {
			kept = append(kept, e)
		}
	}
	g.entries = kept
}

// dropCopies undoes a rewrite of the history. Gemini CLI writes the messages A and B again as A2 and B2,
// with new ids and times, and then removes A and B. This drops A2 and B2, and takes A and B out of removed.
func (g *geminiReader) dropCopies(removed map[*geminiEntry]bool) {
	type words struct{ role, text string }
	originals := map[words][]*geminiEntry{}
	firstCopy, lostReply := 0, false
	for i, e := range g.entries {
		if removed[e] && e.Text != "" {
			originals[words{e.Role, e.wording}] = append(originals[words{e.Role, e.wording}], e)
			firstCopy, lostReply = i+1, lostReply || e.Role == graph.RoleAssistant
		}
	}
	if !lostReply {
		return
	}
	originalOf := map[*geminiEntry]*geminiEntry{}
	var kept []*geminiEntry
	for _, e := range slices.Backward(g.entries[firstCopy:]) {
		if same := originals[words{e.Role, e.wording}]; len(same) > 0 {
			originalOf[e], originals[words{e.Role, e.wording}] = same[len(same)-1], same[:len(same)-1]
			delete(removed, originalOf[e])
		} else if e.Text != "" {
			kept = append(kept, e)
		}
	}
	slices.Reverse(kept)
	g.entries = append(g.entries[:firstCopy], kept...)
	for id, e := range g.byID {
		g.byID[id] = cmp.Or(originalOf[e], e) // a later rewind names the copy
	}
}

// geminiOwnText matches what Gemini CLI writes in the name of the person or of the model.
var geminiOwnText = regexp.MustCompile(`^(<session_context>|This is the Gemini CLI\. We are setting up|\[System: |System: (Please continue|Potential loop)|` +
	`Please continue\.$|Got it\. Thanks for the (additional )?context!$|\[The previous response was interrupted|\[Function Response: |` +
	`Here is (the|a summary of changes in the) user's editor context|I ran the following shell command:)`)

// put adds a message, or replaces the one with its id.
func (g *geminiReader) put(m geminiMessage) *geminiEntry {
	blocks := slices.Concat(m.Content, m.Parts)
	sent := strings.TrimSpace(blocks.text(""))
	e := &geminiEntry{
		usesTool:    len(m.ToolCalls) > 0 || slices.ContainsFunc(blocks, func(b block) bool { return b.Call != nil || b.Result != nil }),
		hasHookText: strings.HasPrefix(sent, "<hook_context>"),
		isSummary:   m.Type == "user" && (strings.HasPrefix(sent, "<state_snapshot>") || strings.HasSuffix(sent, "</state_snapshot>")),
	}
	switch {
	case !slices.Contains([]string{"user", "gemini", "model", "info", "warning", "error"}, m.Type):
		g.countUnknown(m.Type)
	case e.usesTool || e.isSummary || geminiOwnText.MatchString(sent):
	case m.Type == "user":
		e.wording = chat.Clean(sent, nil)
		if typed := m.Display.text(""); typed != "" && typed[0] != '/' { // of a command, a hook gets what the model does
			sent = typed
		}
		e.message = newMessage(chat.WithoutAdded(sent), m.At.time())
		e.Role = graph.RoleUser
	case m.Type == "gemini" || m.Type == "model":
		e.message = newMessage(sent, m.At.time())
		e.Role, e.wording = graph.RoleAssistant, sent
	}
	if old := g.byID[m.ID]; old != nil && !old.isDropped {
		e.At = cmp.Or(old.At, e.At)
		*old = *e
		return old
	}
	g.hold(e.Text)
	g.entries = append(g.entries, e)
	if m.ID != "" {
		g.byID[m.ID] = e
	}
	return e
}

// folder returns the project's root. The session has only a hash of it.
func (g *geminiReader) folder() string {
	project := filepath.Dir(filepath.Dir(g.file.path))
	if root := strings.TrimSpace(g.readNear(filepath.Join(project, ".project_root"))); root != "" {
		return root
	}
	for root := range gjson.Get(g.readNear(filepath.Join(project, "..", "..", "projects.json")), "projects").Map() {
		if geminiHash(root) == g.header.ProjectHash {
			return root
		}
	}
	if g.excludedByHash == nil {
		g.hashExcluded()
	}
	return g.excludedByHash[g.header.ProjectHash]
}

func geminiHash(folder string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(folder))) }

// hashExcluded fills excludedByHash, so that a chat held in such a folder stays out though nothing names its folder.
func (r *reading) hashExcluded() {
	r.excludedByHash = map[string]string{}
	for _, top := range r.job.Capture.Excluded {
		r.excludedByHash[geminiHash(top)] = top
		if target, err := filepath.EvalSymlinks(top); err == nil {
			top = target
		}
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // what can't be read has no hash
			if err == nil && entry.IsDir() {
				r.excludedByHash[geminiHash(path)] = path
				if path != top && isHidden(entry.Name()) {
					return fs.SkipDir
				}
			}
			return r.stop(nil)
		})
	}
}
