package document

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// RecordKey is the property that holds the hash of a document's text, and the names of the
// properties and labels that came from it. All others are the user's, and a new text keeps them.
const RecordKey = edit.ImportRecord

// reservedKeys are the properties that importers set, and front matter may not.
var reservedKeys = []string{"title", "folder", "file", "unresolved", "attachments", RecordKey}

// PropertyKeys returns the names of the properties that Loregraph reads on documents, and on what they give.
func PropertyKeys() []string {
	ofRecord := []string{"hash", "properties", "labels", "reader"}
	ofPassages := []string{"text", "heading", "source", "line", graph.IndentKey, graph.RankKey, graph.DrawnKey}
	ofFactsAndEdges := []string{"category", "context", graph.FromNoteKey}
	return slices.Concat(reservedKeys, ofRecord, ofPassages, ofFactsAndEdges)
}

func newRecord(hash string, properties, labels []string) rawjson.Value {
	return rawjson.Value(rawjson.Empty.With("hash", rawjson.String(hash)).With("properties", nameSet(properties)).With("labels", nameSet(labels)))
}

func recordOf(n *graph.Node) rawjson.Object { return rawjson.Object(n.Properties.Get(RecordKey)) }

// recordedNames returns the names of the "properties" or the "labels" that came from the text.
func recordedNames(n *graph.Node, list string) []string {
	return rawjson.Object(recordOf(n).Get(list)).Keys()
}

// StoredHash returns the Hash of the text that a node was made from. The node may be nil.
func StoredHash(n *graph.Node) string {
	if n == nil || n.Type != graph.Document {
		return ""
	}
	return recordOf(n).Get("hash").Text()
}

// Save stores the document and its passages, in place of an earlier text. origin holds
// the properties that say where it came from. written is the text's time; zero means now.
func (d *Document) Save(c *memory.Change, origin rawjson.Object, written moment.Time) error {
	now := c.Now()
	written = min(cmp.Or(max(written, 0), now), now)
	n := graph.Node{ID: d.ID, Type: graph.Document, CreatedAt: written}
	if old := c.Node(d.ID); old != nil {
		n = *old
	}
	if recordOf(&n).Get("hash").Text() != d.Hash {
		n.UpdatedAt = max(n.UpdatedAt, written)
	}
	labels := d.distinctLabels(c)
	n.Labels = relabel(n.Labels, recordedNames(&n, "labels"), labels)
	stale := slices.DeleteFunc(recordedNames(&n, "properties"), func(key string) bool { return d.Properties.Get(key) != "" })
	n.Properties = n.Properties.Without(stale...).With("title", rawjson.String(d.Title)).Merge(d.Properties).Merge(origin).
		With(RecordKey, newRecord(d.Hash, d.Properties.Keys(), labels))
	saved, err := c.SaveNode(n)
	if err != nil {
		return err
	}
	return d.savePassages(c, saved.HasLabel(Archived), written)
}

// WithoutTags returns a stored document without some of the labels that its text gave it.
func WithoutTags(n graph.Node, isErased func(tag string) bool) graph.Node {
	tags := recordedNames(&n, "labels")
	if slices.ContainsFunc(tags, isErased) {
		left := slices.DeleteFunc(slices.Clone(tags), isErased)
		n.Labels = relabel(n.Labels, lists.Filter(tags, isErased), nil)
		n.Properties = n.Properties.With(RecordKey, rawjson.Value(recordOf(&n).With("labels", nameSet(left))))
	}
	return n
}

// nameSet lists names as the keys of an object, where search does not find them.
func nameSet(names []string) rawjson.Value {
	if len(names) == 0 {
		return ""
	}
	members := lists.Map(names, func(name string) rawjson.Member { return rawjson.Member{Key: name, Value: "null"} })
	return rawjson.Value(rawjson.NewObject(members...))
}

// distinctLabels returns each label once, as far as they fit on a node.
func (d *Document) distinctLabels(c *memory.Change) (labels []string) {
	room := 6 << 10 // bytes
	seen := map[string]bool{}
	all := d.Labels
	if slices.ContainsFunc(all, MeansArchive) {
		all = append([]string{Archived}, all...)
	}
	for _, label := range all {
		label = strings.Join(strings.Fields(strings.ReplaceAll(label, "\x00", " ")), " ")
		key := strings.ToLower(label)
		if label == "" || seen[key] {
			continue
		}
		room -= len(label) + 1
		if room < 0 {
			c.Warn("%s has more tags than fit in a node's labels. The first %d were kept", d.ID, len(labels))
			break
		}
		seen[key] = true
		labels = append(labels, label)
	}
	return labels
}

// relabel drops the labels that were given before and no longer are, and adds those given now.
func relabel(current string, before, now []string) string {
	labels := slices.DeleteFunc(graph.SplitLabels(current), func(label string) bool {
		return slices.Contains(before, label) && !slices.Contains(now, label)
	})
	for _, label := range now {
		if !slices.ContainsFunc(labels, func(other string) bool { return strings.EqualFold(label, other) }) {
			labels = append(labels, label)
		}
	}
	return strings.Join(labels, ",")
}

func (d *Document) savePassages(c *memory.Change, archived bool, written moment.Time) error {
	var labels []string
	if archived {
		labels = []string{Archived}
	}
	used := map[string]int{}
	current := map[string]bool{}
	for i := range d.Passages {
		p := &d.Passages[i]
		if p.ID == "" {
			p.ID = d.passageID(c, p.Heading, used)
		}
		current[p.ID] = true
		// Each is a little younger than the last, so that lists keep the order of the text.
		n := graph.Node{ID: p.ID, Type: graph.Passage, CreatedAt: written.Add(time.Duration(i+1) * time.Microsecond)}
		if old := c.Node(p.ID); old != nil {
			n = *old
			if n.Text("text") != p.Text {
				n.UpdatedAt = max(n.UpdatedAt, written)
			}
		}
		n.Labels = relabel(n.Labels, []string{Archived}, labels)
		n.Properties = n.Properties.With("text", rawjson.String(p.Text)).With("heading", Optional(p.Heading)).
			With("source", rawjson.String(d.citation(*p))).
			With("file", Optional(d.File)).With("line", rawjson.Value(strconv.Itoa(p.Line))).
			With(graph.IndentKey, Optional(p.Indent)).With(graph.RankKey, optionalCount(p.Rank))
		if _, err := c.SaveNode(n); err != nil {
			return err
		}
		if err := SetEdges(c, p.ID, graph.PassageOf, []graph.Edge{{TargetID: d.ID}}); err != nil {
			return err
		}
	}
	for _, p := range edit.Passages(c, d.ID) {
		if !current[p.ID] {
			if err := deletePassage(c, p, d.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// passageID names a passage after its heading, so that edits elsewhere leave its id alone.
func (d *Document) passageID(c *memory.Change, heading string, used map[string]int) string {
	const longest = 64
	words := plainWords(strings.ToLower(heading))
	base := d.ID + "#" + cmp.Or(clip(strings.Join(words, "-"), longest), "text")
	for {
		id := base
		used[base]++
		if used[base] > 1 {
			id = fmt.Sprintf("%s~%d", base, used[base])
		}
		if n := c.Node(id); n == nil || n.Type == graph.Passage {
			return id
		}
	}
}

// Optional returns text as a value, which is absent if the text is empty.
func Optional(text string) rawjson.Value {
	if text == "" {
		return ""
	}
	return rawjson.String(text)
}

func optionalCount(count int) rawjson.Value {
	if count == 0 {
		return ""
	}
	return rawjson.Value(strconv.Itoa(count))
}
