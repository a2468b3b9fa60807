package chats

import (
	"cmp"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// claudeLine is a line of a Claude Code transcript.
type claudeLine struct {
	Type string `json:"type"`
	UUID string `json:"uuid"`
	// Parent is null for the first line, and for the first after a compaction. That one has a LogicalParent.
	Parent        string `json:"parentUuid"`
	LogicalParent string `json:"logicalParentUuid"`
	Session       string `json:"sessionId"`
	Folder        string `json:"cwd"`
	At            stamp  `json:"timestamp"`
	// A fork starts with copies of its parent's lines, some of which name the parent in one of these ways.
	SaidIn     string `json:"requestSessionId"`
	ForkedFrom struct {
		Session string `json:"sessionId"`
	} `json:"forkedFrom"`

	IsSidechain bool `json:"isSidechain"`
	IsMeta      bool `json:"isMeta"`
	IsSummary   bool `json:"isCompactSummary"`
	IsError     bool `json:"isApiErrorMessage"`
	IsAborted   bool `json:"isAbortedMidStream"`

	Origin  claudeOrigin `json:"origin"`
	Message struct {
		ID         string  `json:"id"`
		Model      string  `json:"model"`
		StopReason string  `json:"stop_reason"`
		Content    content `json:"content"`
	} `json:"message"`
	Attachment struct {
		Type   string       `json:"type"`
		Mode   string       `json:"commandMode"`
		IsMeta bool         `json:"isMeta"`
		Origin claudeOrigin `json:"origin"`
		Prompt content      `json:"prompt"`
	} `json:"attachment"`

	CustomTitle string `json:"customTitle"`
	AITitle     string `json:"aiTitle"`
	Summary     string `json:"summary"`
	SummaryOf   string `json:"leafUuid"`
}

type claudeOrigin struct {
	Kind string `json:"kind"`
	From string `json:"from"`
}

func (o claudeOrigin) isProgram() bool {
	return o.From != "" || slices.Contains([]string{"task-notification", "peer", "coordinator", "channel", "auto-continuation"}, o.Kind)
}

// claudeKinds are the known kinds of line.
var claudeKinds = strings.Fields(`user assistant attachment system progress summary custom-title ai-title
	agent-color agent-name agent-setting api-request api-request-blob api-request-route api-request-shape atis-latch
	bridge-session cost-state file-history-snapshot frame-link last-prompt mode permission-mode pr-link
	queue-operation relocated result started tag tools-used worktree-state`)

func isClaudeCode(json string) bool {
	has := func(key string) bool { return gjson.Get(json, key).Exists() }
	return has("parentUuid") || slices.Contains(claudeKinds, gjson.Get(json, "type").Str) && (has("sessionId") || has("leafUuid") || has("isSnapshotUpdate"))
}

// claudeTurn is a line on the person's side, and all that follows from it until the next.
// The lines form a tree, which also forks at parallel tool calls. The turns fork only where the person went back.
type claudeTurn struct {
	dialogue
	parent *claudeTurn
	// session is the one in which the turn took place, as far as its lines tell.
	session string
	// replyID is the model's id of the reply, each block of which has a line of its own.
	replyID  string
	finished bool
}

type claudeReader struct {
	*reading
	turnOf map[string]*claudeTurn // by the uuid of a line
	last   *claudeTurn
	// linked says that the last line named a known parent, so a prompt with none starts the chat anew.
	linked               bool
	session, folder      string
	customTitle, aiTitle string
	summaries            []claudeLine
	hasSidechain         bool
}

func readClaudeCode(r *reading, in io.Reader) error {
	c := &claudeReader{reading: r, turnOf: map[string]*claudeTurn{}, last: &claudeTurn{}}
	err := eachLine(r, in, c.line)
	if c.hasSidechain && len(c.turnOf) == 0 {
		r.agentFiles++
		return err
	}
	// The turns that a fork has copied go to the chat in which they were said.
	t := &transcript{id: c.session, folder: c.folder, title: cmp.Or(c.customTitle, c.aiTitle, c.summary())}
	parts := []*transcript{t}
	for turn := c.last; turn != nil; turn = turn.parent {
		if turn.session != "" && turn.session != c.session && turn.session != t.id {
			t = &transcript{id: turn.session, folder: c.folder}
			parts = append(parts, t)
		}
		slices.Reverse(turn.messages)
		t.messages = append(t.messages, turn.messages...)
	}
	for _, t := range parts {
		slices.Reverse(t.messages)
		r.add(t)
	}
	return err
}

// summary returns the title that older versions wrote. They also put other chats' titles in a file.
func (c *claudeReader) summary() string {
	for _, line := range slices.Backward(c.summaries) {
		if c.turnOf[line.SummaryOf] != nil {
			return line.Summary
		}
	}
	return ""
}

func (c *claudeReader) line(line *claudeLine) {
	switch {
	case !slices.Contains(claudeKinds, line.Type):
		c.countUnknown(line.Type)
	case line.Type == "custom-title":
		c.customTitle = line.CustomTitle
	case line.Type == "ai-title":
		c.aiTitle = line.AITitle
	case line.Type == "summary":
		c.summaries = append(c.summaries, claudeLine{Summary: c.hold(line.Summary), SummaryOf: line.SummaryOf})
	}
	// A resumed chat may start with lines of an earlier session. The file is named after its own.
	if c.session == "" || line.Session+".jsonl" == filepath.Base(c.file.path) {
		c.session = line.Session
	}
	c.hasSidechain = c.hasSidechain || line.IsSidechain
	isMessage := line.Type == "user" || line.Type == "assistant"
	if line.IsSidechain || c.turnOf[line.UUID] != nil || line.UUID == "" && !isMessage {
		return
	}
	c.folder = cmp.Or(c.folder, line.Folder)
	parent := c.turnOf[cmp.Or(line.Parent, line.LogicalParent)]
	turn := cmp.Or(parent, c.last) // a chain that is broken goes on with the line before
	switch {
	case line.Type == "user" && !line.has("tool_result"):
		turn = c.startTurn(turn, line)
	case line.Type == "user":
		turn.dropReply()
	case line.Type == "assistant":
		c.answer(turn, line)
	case line.Attachment.Type == "queued_command":
		if a := line.Attachment; cmp.Or(a.Mode, "prompt") == "prompt" && !a.IsMeta && !a.Origin.isProgram() {
			turn.prompt(c.message(line, claudePrompt(a.Prompt)))
		}
	}
	if line.UUID != "" {
		c.turnOf[c.hold(line.UUID)] = turn
	}
	if isMessage {
		c.last, c.linked = turn, parent != nil
		turn.session = cmp.Or(line.SaidIn, line.ForkedFrom.Session, turn.session, line.Session)
	}
}

func (line *claudeLine) has(blockType string) bool {
	return slices.ContainsFunc(line.Message.Content, func(b block) bool { return b.Type == blockType })
}

func (c *claudeReader) message(line *claudeLine, text string) message {
	m := newMessage(c.hold(text), line.At.time())
	m.folder = line.Folder
	return m
}

func (c *claudeReader) startTurn(parent *claudeTurn, line *claudeLine) *claudeTurn {
	turn := &claudeTurn{parent: parent}
	if line.IsMeta || line.IsSummary || line.Origin.isProgram() {
		return turn
	}
	text := claudePrompt(line.Message.Content)
	switch {
	case strings.HasPrefix(text, "[Request interrupted by user"):
		if !parent.finished {
			parent.dropReply()
		}
	case text != "":
		turn.prompt(c.message(line, text))
		if line.UUID != "" && line.Parent == "" && line.LogicalParent == "" && c.linked { // the person has rewritten the first prompt
			turn.parent = nil
		}
	}
	return turn
}

func (c *claudeReader) answer(turn *claudeTurn, line *claudeLine) {
	switch m := line.Message; {
	case line.IsError || m.Model == "<synthetic>":
	case line.has("tool_use") || m.StopReason == "tool_use" || line.IsAborted:
		turn.dropReply()
	default:
		if m.ID != turn.replyID || m.ID == "" {
			turn.dropReply()
		}
		turn.replyMore(c.message(line, m.Content.text("\n\n")))
		turn.replyID, turn.finished = m.ID, m.StopReason == "end_turn"
	}
}

// claudeTagged starts commands, and what Claude Code writes on the person's side. chat.Clean removes what it puts into a prompt.
var claudeTagged = regexp.MustCompile(`^(<(command-(name|message)|local-command-[a-z]+|bash-[a-z]+|teammate-message|task-notification)[ >]|Caveat: The messages below were generated)`)

// claudeCommand matches a command that goes to the model, with the words that were typed after it.
// One that Claude Code carries out itself, such as /model, has its name first.
var claudeCommand = regexp.MustCompile(`(?s)^<command-message>.*?<command-name>/?(.*?)</command-name>\s*<command-args>\s*(\S.*)</command-args>`)

// claudePrompt returns what the person said to the model.
func claudePrompt(blocks content) string {
	text := strings.TrimSpace(blocks.text("\n"))
	if match := claudeCommand.FindStringSubmatch(text); match != nil {
		return "/" + match[1] + " " + match[2]
	}
	if claudeTagged.MatchString(text) {
		return ""
	}
	return text
}
