package purge

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"loregraph/datastore"
	"loregraph/internal/chat"
	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/extract"
	"loregraph/internal/facts"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
	"loregraph/schema"
)

// Limits on the text to erase. A shorter one would be found all over a memory.
const (
	MinText = 4 // characters
	MaxText = 64 << 10
)

// isReserved reports whether a text is part of a name that Loregraph reads in
// users' data. A memory in which that name was replaced would not work.
func isReserved(text string) bool {
	names := []string{secrets.Placeholder, graph.BootstrapID, graph.Pinned, graph.Event, graph.Task, "name", chat.NodeID(""), edit.MergedIDs, edit.MergedValues}
	names = slices.Concat(names, facts.PropertyKeys(), succession.PropertyKeys(), document.PropertyKeys(), extract.PropertyKeys())
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, text) })
}

// textPurge is the purge of a piece of text, wherever it stands.
type textPurge struct {
	spellings []string
	replacer  *strings.Replacer
	planned   bool
	summary   Summary
	marks
}

// NewText returns the purge of a text, which is matched exactly.
func NewText(text string) (Planner, error) {
	switch {
	case len(text) > MaxText:
		return nil, fault.InField(fault.New(fault.TooLarge, "the text to erase may take %d KiB at most. Purge its node instead", MaxText>>10),
			"text", "That text is too long. Erase the item that holds it instead.")
	case utf8.RuneCountInString(strings.TrimSpace(text)) < MinText:
		return nil, fault.InField(fault.Invalid("the text to erase must have at least %d characters, since a shorter one is part of much else. Purge its node instead", MinText),
			"text", "Give at least %d characters. A shorter text is part of much else.", MinText)
	case isReserved(text):
		return nil, fault.InField(fault.Invalid("that text is part of a name that Loregraph itself relies on. Give more of what stands around it, or purge its node"),
			"text", "Loregraph relies on that word itself. Give more of what stands around it.")
	}
	// It may be stored with other line ends, or inside JSON that is itself a string.
	unix := strings.ReplaceAll(text, "\r\n", "\n")
	quoted := string(rawjson.String(unix))
	spellings := slices.Compact([]string{quoted[1 : len(quoted)-1], strings.ReplaceAll(unix, "\n", "\r\n"), text, unix})
	spellings = append(spellings, longLines(unix)...)
	var pairs []string
	for _, spelling := range spellings {
		pairs = append(pairs, spelling, secrets.Placeholder)
	}
	return &textPurge{spellings: spellings, replacer: strings.NewReplacer(pairs...), marks: marks{}}, nil
}

// longLines returns the lines of a text that are worth erasing by themselves. A
// private key in a document is stored in several passages, of which none has it whole.
func longLines(text string) []string {
	const shortest = 16
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if len(line) >= shortest && line != text && !strings.HasPrefix(line, "-----") {
			lines = append(lines, line)
		}
	}
	return lines
}

func (p *textPurge) Summary() Summary { return p.summary }

func (p *textPurge) isIn(text string) bool {
	return slices.ContainsFunc(p.spellings, func(spelling string) bool { return strings.Contains(text, spelling) })
}

// Plan returns the eraser for the records. It is never nil: the text may lie in
// a stored reply, or in a block that the file no longer uses.
func (p *textPurge) Plan(records datastore.Holdings) (datastore.Eraser, error) {
	x := &textEraser{textPurge: p, newIDs: map[string]string{}, changed: map[string]bool{}, untitled: untitled{}}
	chats := newChatRecords()
	taken, edges := map[string]bool{}, map[string]bool{}
	schemas := []string{records.Schema}
	err := replay(records, func(c *datastore.Record) {
		schemas = append(schemas, c.SchemaAfter)
		chats.read(c)
		for _, pair := range c.Nodes {
			for _, n := range versions(pair) {
				x.noteID(n.ID, x.idOf(n), taken)
				if x.Node(n) != n {
					x.changed[n.ID] = true
				}
			}
		}
		for _, pair := range c.Edges {
			for _, e := range versions(pair) {
				for _, id := range []string{e.ID, e.SourceID, e.TargetID} {
					x.noteID(id, x.Text(id), taken)
				}
				if x.Edge(e) != e {
					edges[e.ID] = true
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	x.makeIDsUnique(taken)
	x.markChats(chats)
	inSchema, err := x.checkSchemas(schemas)
	if !p.planned {
		p.planned = true
		p.summary = Summary{Found: inSchema || len(x.changed)+len(edges) > 0, Edges: len(edges)}
		x.summariseChanged(&p.summary, chats)
	}
	return x, err
}

// textEraser replaces the text with secrets.Placeholder.
type textEraser struct {
	*textPurge
	newIDs   map[string]string // for each id that contains the text, the id that replaces it
	changed  map[string]bool   // the ids of the nodes that have held it
	untitled untitled
}

// idOf returns what is left of a node's id. A passage's id is made from its
// heading, in a spelling in which the text would not be found.
func (x *textEraser) idOf(n *graph.Node) string {
	section := strings.LastIndexByte(n.ID, '#')
	if n.Type == graph.Passage && section >= 0 && x.isIn(n.Text("heading")) {
		return x.Text(n.ID[:section]) + "#" + secrets.Placeholder
	}
	return x.Text(n.ID)
}

// noteID records the new id of one that contains the text. Ids that hold the placeholder already are marked as taken.
func (x *textEraser) noteID(id, erased string, taken map[string]bool) {
	if erased != id && x.newIDs[id] == "" {
		x.newIDs[id] = erased
	} else if strings.Contains(id, secrets.Placeholder) {
		taken[id] = true
	}
}

// makeIDsUnique keeps apart the items whose ids would become equal, as when two secrets were each an id.
func (x *textEraser) makeIDsUnique(taken map[string]bool) {
	for _, id := range slices.Sorted(maps.Keys(x.newIDs)) {
		x.newIDs[id] = uniqueName(x.newIDs[id], taken)
	}
}

// uniqueName returns name, or name with a number if that is taken, and marks it as taken.
func uniqueName(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s~%d", name, n)
	}
	taken[free] = true
	return free
}

// checkSchemas reports whether one holds the text, and fails if it would no longer be valid.
func (x *textEraser) checkSchemas(schemas []string) (found bool, err error) {
	for _, text := range schemas {
		if erased := x.YAML(text); erased != text {
			found = true
			if _, err := schema.Parse(erased); err != nil {
				return found, fault.InField(fault.Invalid("the schema would not be valid without that text (%v). Give more of what stands around it", err),
					"text", "The schema would not work without that text. Give more of what stands around it.")
			}
		}
	}
	return found, nil
}

func (x *textEraser) Text(text string) string {
	if !x.isIn(text) {
		return text
	}
	return x.replacer.Replace(text)
}

// id is Text for what may be an id, such as a fact's source.
func (x *textEraser) id(text string) string {
	if erased, ok := x.newIDs[text]; ok {
		return erased
	}
	return x.Text(text)
}

func (x *textEraser) typeName(name string) string {
	if graph.IsSystem(name) {
		return name
	}
	return x.Text(name)
}

func (x *textEraser) Node(n *graph.Node) *graph.Node {
	erased := *n
	erased.ID, erased.Type, erased.Labels = x.id(n.ID), x.typeName(n.Type), x.Text(n.Labels)
	if n.IsChatOrMessage() {
		erased.Properties = x.chatProperties(x.untitled.from(n).Properties)
	} else {
		erased.Properties = rawjson.Object(x.json(rawjson.Value(n.Properties)))
	}
	if erased == *n {
		return n
	}
	return &erased
}

func (x *textEraser) Edge(e *graph.Edge) *graph.Edge {
	erased := *e
	erased.ID, erased.Type, erased.SourceID, erased.TargetID = x.id(e.ID), x.typeName(e.Type), x.id(e.SourceID), x.id(e.TargetID)
	erased.Properties = rawjson.Object(x.json(rawjson.Value(e.Properties)))
	if erased == *e {
		return e
	}
	return &erased
}

// json replaces the text in strings, keys and numbers. A number that held it becomes a string.
func (x *textEraser) json(value rawjson.Value) rawjson.Value {
	switch value.Kind() {
	case rawjson.KindObject:
		members := rawjson.Object(value).Members()
		var taken map[string]bool // few objects need it
		for i, m := range members {
			if !isOwnTime(m) && m.Key != graph.DrawnKey && m.Key != graph.FromNoteKey { // those hold only hashes
				members[i].Value = x.json(m.Value)
			}
			if erased := x.Text(m.Key); erased != m.Key {
				if taken == nil {
					taken = keysOf(members)
				}
				members[i].Key = uniqueName(erased, taken)
			}
		}
		return rawjson.Value(rawjson.NewObject(members...))
	case rawjson.KindList:
		return cmp.Or(filterList(value, x.json), "[]")
	case rawjson.KindString, rawjson.KindNumber:
		if text := value.Text(); x.id(text) != text {
			return rawjson.String(x.id(text))
		}
	}
	return value
}

// isOwnTime reports whether a member is a date that Loregraph has written, such as those of rivals.
// The purge of a door code such as 2010 must not spoil those.
func isOwnTime(m rawjson.Member) bool {
	if !slices.Contains(succession.TimeKeys(), m.Key) && m.Key != "due" {
		return false
	}
	t, err := moment.Parse(m.Value.Text())
	return err == nil && t.String() == m.Value.Text()
}

func keysOf(members []rawjson.Member) map[string]bool {
	keys := map[string]bool{}
	for _, m := range members {
		keys[m.Key] = true
	}
	return keys
}

// YAML replaces the text within scalars and comments, since the placeholder
// would read as a list if it were simply put in. In a file that is not valid YAML, it is simply put in.
func (x *textEraser) YAML(text string) string {
	var root yaml.Node
	if yaml.Unmarshal([]byte(text), &root) != nil || !x.yamlNode(&root) {
		return x.Text(text)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(&root) // what was just parsed always encodes
	return out.String()
}

// yamlNode edits a tree in place, and reports whether anything changed.
func (x *textEraser) yamlNode(n *yaml.Node) (changed bool) {
	if n.Kind == yaml.ScalarNode && x.isIn(n.Value) {
		n.Tag, n.Style = "!!str", yaml.DoubleQuotedStyle
	}
	for _, part := range []*string{&n.Value, &n.HeadComment, &n.LineComment, &n.FootComment} {
		changed = changed || x.isIn(*part)
		*part = x.Text(*part)
	}
	for _, child := range n.Content {
		changed = x.yamlNode(child) || changed
	}
	return changed
}

func (x *textEraser) Keeps(entry datastore.Extra) bool {
	_, hasNewID := x.newIDs[entry.NodeID]
	quotes := x.isIn(entry.Key) || x.isIn(entry.NodeID) || x.isIn(string(entry.Value))
	return !hasNewID && !quotes && !isVectorOf(entry, x.changed)
}
