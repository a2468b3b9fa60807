package vault

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
	"loregraph/schema"
)

// lineIsGone is the graph.FromNoteKey of a fact or an edge that an import has ended.
// It matches no line, so a line that comes back makes a new fact or edge.
const lineIsGone = "gone"

// keyOf leaves out the tags, the letter case and a full stop, so that no change of those brings back a fact that was deleted.
func keyOf(category, text string) string {
	return drawnKey(strings.ToLower(category), strings.ToLower(strings.TrimRight(text, " .!;,。")))
}

// erasePurged takes the lines and tags of the facts that were purged out of a note that is about to be saved.
func (n *note) erasePurged() {
	var lines passageLines
	for _, o := range n.doc.Observations {
		if !n.drawn[keyOf(o.Category, o.Text)].Purged {
			continue
		}
		for _, tag := range o.Tags {
			if at := slices.Index(n.doc.Labels, tag); at >= 0 && !n.unchanged {
				n.doc.Labels = slices.Delete(n.doc.Labels, at, at+1)
			}
		}
		if lines == nil {
			lines = linesOf(n.doc.Passages)
		}
		lines.visit(o.Lines, func(p *linesOfPassage, indexes []int) {
			for _, at := range indexes {
				p.lines[at] = document.ErasedLine
			}
		})
	}
	for i, p := range lines {
		n.doc.Passages[i].Text = strings.Join(p.lines, "\n")
	}
}

// factsAbout returns the facts that imports have drawn from a note, by key, and the texts of its other facts.
func factsAbout(c *memory.Change, id string) (drawn map[string]*graph.Node, others map[string]bool) {
	drawn, others = map[string]*graph.Node{}, map[string]bool{}
	for _, fact := range entity.Facts(c, id) {
		if key := fact.Text(graph.FromNoteKey); key == "" {
			others[fact.Text("text")] = true
		} else if key != lineIsGone && fact.Text("file") == c.Node(id).Text("file") {
			drawn[key] = fact
		}
	}
	return drawn, others
}

// saveFacts makes the facts of a note follow its observations. stored and others
// are from factsAbout, before the note was saved.
func (v *vault) saveFacts(c *memory.Change, n *note, stored map[string]*graph.Node, others map[string]bool) error {
	if len(n.doc.Observations)+len(n.drawn)+len(stored) == 0 {
		return nil
	}
	written := n.written(c)
	lines, current := linesOf(n.doc.Passages), map[string]graph.Drawn{}
	uses := map[string]int{} // by tag
	for _, tag := range n.doc.Labels {
		uses[strings.ToLower(tag)]++
	}
	for i, o := range n.doc.Observations {
		key := keyOf(o.Category, o.Text)
		if _, isRepeat := current[key]; !isRepeat {
			d, wasDrawn := n.drawn[key]
			d.Key, d.Tags = key, nil
			if !d.Purged {
				d.Tags = lists.Map(lists.Filter(o.Tags, func(tag string) bool { return uses[strings.ToLower(tag)] == 1 }), graph.LineHash)
			}
			fact := v.factOf(c, n, o, written)
			fact.CreatedAt = written.Add(time.Duration(i+1) * time.Microsecond) // so that lists keep the order of the text
			var err error
			switch {
			case stored[key] != nil:
				d.Fact, err = stored[key].ID, updateFact(c, stored[key], fact, o)
			case wasDrawn, others[o.Text]: // somebody has deleted the fact, or told it already
			case n.unchanged && !lines.stillHold(c, o.Lines):
				continue
			default:
				d.Fact, err = addFact(c, fact, n.id)
			}
			if err != nil {
				return err
			}
			current[key] = d
			delete(stored, key)
		}
		lines.record(o.Lines, current[key])
	}
	return cmp.Or(lines.save(c), v.dropFacts(c, stored))
}

var dayInName = regexp.MustCompile(`\d{4}-\d\d-\d\d`)

// written returns the date of the lines that are new to the memory. At first that is the date that the note
// gives itself, since the time of its file is often only that of a copy. A line that comes later is as old as that edit.
func (n *note) written(c *memory.Change) moment.Time {
	if len(n.drawn) == 0 {
		stored := c.Node(n.id)
		texts := lists.Map([]string{"date", "created", "modified", "updated"}, stored.Text)
		for _, text := range append(texts, dayInName.FindString(path.Base(n.file))) {
			if date, err := moment.ParseIn(text, c.Zone()); err == nil && date != 0 {
				return min(date, c.Now())
			}
		}
	}
	return min(n.stamp.written(), c.Now())
}

func (v *vault) factOf(c *memory.Change, n *note, o document.Observation, written moment.Time) graph.Node {
	subject := c.Node(n.id)
	fact := graph.Node{Type: graph.Fact, Labels: edit.JoinLabels(o.Category, o.Tags...), Validity: validityOf(o, written, c.Zone())}
	if subject.HasLabel(graph.Archived) {
		fact.Labels = edit.JoinLabels(fact.Labels, graph.Archived)
	}
	// Tasks and events need dates that a line does not give, and what another person prefers is no preference of the user's.
	kind := strings.ToLower(o.Category)
	noteType, _ := c.Schema().Resolve(schema.Node, subject.Text("type"))
	if kind != "decision" && (kind != graph.Preference || c.Schema().Means(schema.Node, noteType, schema.Person)) {
		kind = ""
	}
	fact.Properties = rawjson.Empty.With("text", rawjson.String(v.secrets.Text(o.Text))).
		With("category", document.Optional(o.Category)).With("kind", document.Optional(kind)).
		With("source", rawjson.String(fmt.Sprintf("%s:%d", n.doc.Source, o.First))).
		With("file", rawjson.String(n.file)).With("line", rawjson.Value(strconv.Itoa(o.First))).
		With(graph.FromNoteKey, rawjson.String(keyOf(o.Category, o.Text)))
	return fact
}

// validityOf returns the dates that an observation gives. With none that make sense, it holds since it was written.
func validityOf(o document.Observation, written moment.Time, zone *time.Location) graph.Validity {
	startOf := func(day string, next bool) moment.Time {
		date, err := time.ParseInLocation(time.DateOnly, day, zone)
		if err != nil {
			return 0
		}
		if next {
			date = date.AddDate(0, 0, 1)
		}
		return moment.Of(date)
	}
	given := graph.Validity{ValidFrom: startOf(o.From, o.AfterFrom), ValidTo: startOf(o.Until, o.ThroughUntil)}
	if given == (graph.Validity{}) || given.NeverHolds() {
		return graph.Validity{ValidFrom: written.Seconds()}
	}
	return given
}

func addFact(c *memory.Change, fact graph.Node, subject string) (id string, err error) {
	saved, err := c.SaveNode(fact)
	if err != nil {
		return "", err
	}
	_, err = c.SaveEdge(graph.Edge{Type: graph.About, SourceID: saved.ID, TargetID: subject, CreatedAt: saved.CreatedAt})
	return saved.ID, err
}

// updateFact keeps the citation of a fact true. All else follows the line too, unless an edit or a purge has changed the fact.
func updateFact(c *memory.Change, old *graph.Node, next graph.Node, o document.Observation) error {
	fact := *old
	fact.Properties = fact.Properties.With("file", next.Properties.Get("file"))
	if strings.HasSuffix(old.Text("source"), ":"+old.Text("line")) {
		fact.Properties = fact.Properties.With("source", next.Properties.Get("source")).With("line", next.Properties.Get("line"))
	}
	wasPurged := strings.Contains(old.Labels+old.Text("text"), secrets.Placeholder)
	if old.UpdatedAt == old.CreatedAt && !wasPurged {
		fact.Properties = fact.Properties.With("text", next.Properties.Get("text"))
		fact.Labels = next.Labels
		if o.From+o.Until != "" || old.ValidTo != 0 {
			fact.Validity = next.Validity
		}
	}
	if fact == *old {
		return nil
	}
	_, err := c.SaveNode(fact)
	return err
}

// dropFacts deletes the facts whose lines are gone. One that somebody has added to is
// ended instead. One that somebody has reworded or ended is theirs, and stays as it is.
func (v *vault) dropFacts(c *memory.Change, gone map[string]*graph.Node) error {
	for _, key := range slices.Sorted(maps.Keys(gone)) {
		fact := *c.Node(gone[key].ID)
		switch {
		case edit.IsAsDrawn(c, &fact):
			c.DeleteNode(fact.ID)
		case key == keyOf(fact.Text("category"), fact.Text("text")) && fact.ShowsAt(c.Now()):
			fact.Properties = fact.Properties.With(graph.FromNoteKey, rawjson.String(lineIsGone))
			if _, err := c.SaveNode(fact); err != nil {
				return err
			}
			if _, err := facts.Retract(c, []string{fact.ID}, 0); err != nil {
				return err
			}
			v.report.Note("%s: the line of fact %s has changed or gone. The fact was ended and not deleted, since it was added to", fact.Text("file"), fact.ID)
		}
	}
	return nil
}
