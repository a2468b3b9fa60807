package chats

import (
	"cmp"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"loregraph/internal/chat"
	"loregraph/internal/graph"
)

// codexLine is a line of a Codex rollout.
type codexLine struct {
	Type    string       `json:"type"`
	At      stamp        `json:"timestamp"`
	Ordinal int          `json:"ordinal"`
	Payload codexPayload `json:"payload"`
	// The first versions had no payload: a line with the id, and then the model's items.
	ID      string  `json:"id"`
	Role    string  `json:"role"`
	Content content `json:"content"`
	Record  string  `json:"record_type"`
}

type codexPayload struct {
	Type   string `json:"type"`
	Folder string `json:"cwd"`
	TurnID string `json:"turn_id"`

	ID           string `json:"id"`
	ForkOf       string `json:"forked_from_id"`
	ParentThread string `json:"parent_thread_id"`
	ThreadSource string `json:"thread_source"`
	Source       scalar `json:"source"`

	Message   string  `json:"message"`
	Phase     string  `json:"phase"`
	LastReply string  `json:"last_agent_message"`
	Turns     int     `json:"num_turns"`
	Title     string  `json:"thread_name"`
	Role      string  `json:"role"`
	Content   content `json:"content"`
	Item      struct {
		Type    string  `json:"type"`
		Phase   string  `json:"phase"`
		Content content `json:"content"`
	} `json:"item"`
}

// The known kinds of line, and of event, that hold nothing to keep.
var (
	codexSilentKinds  = strings.Fields(`compacted world_state token_usage_record inter_agent_communication inter_agent_communication_metadata`)
	codexSilentEvents = regexp.MustCompile(`^(agent_reasoning.*|collab_.*|dynamic_tool_call_.*|.*_(begin|end)|(entered|exited)_review_mode|context_compacted|error|` +
		`guardian_assessment|sub_agent_activity|thread_goal_updated|thread_settings_applied|token_count|undo_completed|view_image_tool_call)$`)
)

func isCodex(json string) bool {
	has := func(key string) bool { return gjson.Get(json, key).Exists() }
	if slices.Contains([]string{"session_meta", "event_msg", "response_item", "turn_context"}, gjson.Get(json, "type").Str) {
		return has("payload")
	}
	return gjson.Get(json, "record_type").Str == "state" || has("id") && has("timestamp") && has("instructions")
}

type codexReader struct {
	*reading
	// t has the events, which say what was typed and shown.
	t transcript
	// items has what the model was sent, with injected text. It serves only for a rollout with no events.
	items dialogue
	// promptKind is the kind of event that gives this rollout's prompts, since some versions write both.
	promptKind      string
	folder          string
	isAgent, isFork bool
	// inherited says that a fork is repeating its parent's turns, which belong to the parent's chat.
	inherited bool
}

func readCodex(r *reading, in io.Reader) error {
	c := &codexReader{reading: r}
	err := eachLine(r, in, c.line)
	if c.isAgent {
		r.agentFiles++
		return err
	}
	if c.promptKind == "" && len(c.items.messages) > 0 {
		c.t.dialogue = c.items
	}
	if match := rolloutID.FindStringSubmatch(filepath.Base(r.file.path)); match != nil { // if the first line is damaged
		c.t.id = cmp.Or(c.t.id, match[1])
	}
	c.t.title = cmp.Or(c.indexedTitle(), c.t.title)
	t := c.t // so that the rest of the reader is freed
	r.add(&t)
	return err
}

var rolloutID = regexp.MustCompile(`^rollout-.{19}-([0-9a-f-]{36})`)

func (c *codexReader) line(line *codexLine) {
	p := &line.Payload
	if c.isFork && p.TurnID != "" {
		c.inherited = madeBefore(p.TurnID, c.t.id)
	}
	switch {
	case line.Type == "session_meta":
		c.start(line)
	case c.isAgent, c.inherited, line.Record != "", slices.Contains(codexSilentKinds, line.Type):
	case line.Type == "turn_context":
		c.folder = cmp.Or(p.Folder, c.folder)
	case line.Type == "event_msg":
		c.event(line)
	case line.Type == "response_item":
		c.item(line, p.Type, p.Role, p.Content)
	case line.Type == "" && c.t.id == "" && line.ID != "":
		c.t.id, c.t.began = line.ID, line.At.time()
	case line.Type == "message", line.Type == "reasoning", strings.Contains(line.Type, "_call"):
		line.At = stamp(c.t.began)
		c.item(line, line.Type, line.Role, line.Content)
	default:
		c.countUnknown(line.Type)
	}
}

// start reads the first session_meta. A later one is that of a fork's parent.
func (c *codexReader) start(line *codexLine) {
	if c.t.id != "" {
		return
	}
	p := &line.Payload
	c.t.id, c.t.folder, c.t.began, c.t.resumesAt = p.ID, p.Folder, line.At.time(), line.Ordinal
	c.isFork = p.ForkOf != ""
	source := gjson.Parse(string(p.Source))
	c.isAgent = p.ParentThread != "" || source.Get("subagent").Exists() || source.Get("internal").Exists() ||
		slices.Contains([]string{"subagent", "guardian_review", "memory_consolidation"}, p.ThreadSource)
}

// madeBefore compares two ids of UUID version 7, which start with the time when they were made.
func madeBefore(a, b string) bool {
	first, errA := uuid.Parse(a)
	second, errB := uuid.Parse(b)
	return errA == nil && errB == nil && first.Version() == 7 && second.Version() == 7 && first.Time() < second.Time()
}

func (c *codexReader) message(line *codexLine, text string) message {
	m := newMessage(c.hold(text), line.At.time())
	m.folder, m.ordinal = c.folder, line.Ordinal
	return m
}

func (c *codexReader) event(line *codexLine) {
	p := &line.Payload
	kind, text, phase := p.Type, p.Message, p.Phase
	if kind == "item_completed" && (p.Item.Type == "UserMessage" || p.Item.Type == "AgentMessage") {
		kind, text, phase = p.Item.Type, p.Item.Content.text(""), p.Item.Phase
	}
	switch kind {
	case "user_message", "UserMessage":
		m, last := c.message(line, chat.WithoutAdded(text)), len(c.t.messages)-1
		if kind == c.promptKind || last < 0 || c.t.messages[last].Text != m.Text {
			c.t.prompt(m)
			c.promptKind = kind
		}
	case "agent_message", "AgentMessage":
		if phase != "commentary" {
			c.t.reply(c.message(line, text))
		}
	case "task_complete", "turn_complete":
		if !c.t.replying || c.t.messages[len(c.t.messages)-1].Text != strings.TrimSpace(p.LastReply) {
			c.t.reply(c.message(line, p.LastReply))
		}
		c.t.endTurn()
	case "task_started", "turn_started":
		c.t.endTurn()
	case "turn_aborted":
		c.t.dropReply()
	case "thread_rolled_back":
		c.t.rollBack(p.Turns)
		c.items.rollBack(p.Turns)
	case "thread_name_updated":
		c.t.title = p.Title
	default:
		if kind != "item_completed" && !codexSilentEvents.MatchString(kind) {
			c.countUnknown("event_msg/" + kind)
		}
	}
}

// codexInjected starts what Codex sends to the model in the person's name.
var codexInjected = regexp.MustCompile(`^\s*(<[a-z_]+>|# AGENTS\.md instructions)`)

// codexFolder finds the folder in a rollout of the first versions, which tell it only to the model.
var codexFolder = regexp.MustCompile(`(?s)<environment_context>.*?(?:<cwd>|Current working directory: )([^<\n]+)`)

func (c *codexReader) item(line *codexLine, kind, role string, blocks content) {
	switch {
	case strings.HasSuffix(kind, "_call"):
		c.t.dropReply()
		c.items.dropReply()
	case kind != "message" || c.promptKind != "":
	case role == graph.RoleAssistant:
		c.items.reply(c.message(line, blocks.text("")))
	case role == graph.RoleUser:
		if match := codexFolder.FindStringSubmatch(blocks.text("\n")); match != nil && c.t.folder == "" {
			c.t.folder = match[1]
		}
		blocks = slices.DeleteFunc(blocks, func(b block) bool { return codexInjected.MatchString(b.Text) })
		if text := blocks.text("\n"); text != "" {
			c.items.prompt(c.message(line, chat.WithoutAdded(text)))
		}
	}
}

// rollBack drops the last prompts, and all that came after them.
func (d *dialogue) rollBack(prompts int) {
	for prompts > 0 && len(d.messages) > 0 {
		if d.messages[len(d.messages)-1].Role == graph.RoleUser {
			prompts--
		}
		d.messages = d.messages[:len(d.messages)-1]
	}
	d.endTurn()
}

// indexedTitle looks in the folder of Codex, which is one or four above the rollout's.
func (c *codexReader) indexedTitle() string {
	folders := above(c.file.path)
	for _, folder := range folders[:min(5, len(folders))] {
		if c.codexTitles[folder] == nil {
			c.codexTitles[folder] = map[string]string{}
			for line := range strings.Lines(c.readNear(filepath.Join(folder, "session_index.jsonl"))) {
				c.codexTitles[folder][gjson.Get(line, "id").Str] = gjson.Get(line, "thread_name").Str
			}
		}
		if title := c.codexTitles[folder][c.t.id]; title != "" {
			return title
		}
	}
	return ""
}
