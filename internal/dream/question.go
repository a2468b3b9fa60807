package dream

import (
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory/succession"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// Question is a finding as it is put to a person: in their words, and with every answer that it has.
type Question struct {
	ID    string  `json:"id"`
	Kind  Kind    `json:"kind"`
	Score float64 `json:"score"`
	// Version changes with anything that the answer may depend on.
	Version string   `json:"version"`
	Title   string   `json:"title"`
	Detail  string   `json:"detail"`
	Choices []Choice `json:"choices"`
	// Examples says that the items only stand for many of their type.
	Examples bool `json:"examples"`
	// The items to show: nodes or edges, never both.
	NodeIDs []string `json:"-"`
	EdgeIDs []string `json:"-"`
}

// Choice is one answer.
type Choice struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Outcome string `json:"outcome" doc:"A sentence for when it is done"`
	Item    string `json:"item,omitempty" doc:"The node or edge that it speaks for"`
	Fix     Fix    `json:"fix,omitzero"`
	// Ends marks a fix that ends or removes something, which the person should see first.
	Ends      bool `json:"ends,omitempty"`
	Dismisses bool `json:"dismisses,omitempty"`
}

func ending(name, label, outcome string, fix Fix) Choice {
	return Choice{Name: name, Label: label, Outcome: outcome, Fix: fix, Ends: true}
}

func mending(name, label, outcome string, fix Fix) Choice {
	return Choice{Name: name, Label: label, Outcome: outcome, Fix: fix}
}

func leaving(label, outcome string) Choice {
	return Choice{Name: "leave", Label: label, Outcome: outcome, Dismisses: true}
}

func (c Choice) on(item string) Choice {
	c.Item = item
	return c
}

func ask(title, detail string, choices ...Choice) Question {
	return Question{Title: title, Detail: detail, Choices: choices}
}

// question words a finding.
func (s *checker) question(f *Finding) Question {
	var q Question
	switch {
	case f.topic.name != "":
		q = s.askOfType(f)
	case f.Kind == SchemaViolation:
		q = s.askOfViolation(f)
	case len(f.edges) > 0:
		q = s.askOfEdges(f)
	case f.Kind == Duplicate:
		q = askOfDuplicate(f)
	case f.Kind == Contradiction:
		q = s.askOfContradiction(f)
	case f.Kind == Outdated:
		q = s.askOfOutdated(f)
	default:
		q = s.askOfNode(f)
	}
	// A finding with no fix of its own has the dismissal as its fix.
	q.Choices = slices.DeleteFunc(q.Choices, func(c Choice) bool { return c.Fix.Tool == "dismiss" })
	q.ID, q.Kind, q.Score = f.ID, f.Kind, f.Score
	q.EdgeIDs = f.EdgeIDs
	if len(f.EdgeIDs) == 0 {
		q.NodeIDs = f.NodeIDs
	}
	if f.Kind == Duplicate { // its own order follows the counts of links, which change
		q.NodeIDs = lists.Map(slices.SortedFunc(slices.Values(f.nodes), graph.CompareNodes), graph.NodeID)
	}
	parts := []string{f.fingerprint(f.types()), f.upTo.String()}
	for _, c := range q.Choices {
		parts = append(parts, digest(c.Name, c.Item, c.Label))
	}
	for _, n := range f.nodes {
		if n.Type == graph.Fact {
			parts = append(parts, digest(n.ID, s.subjects(n)))
		}
	}
	q.Version = digest(lists.SortedSet(parts)...)
	return q
}

// named is a node in a sentence for a person.
func named(n *graph.Node) string { return wording.Quote(strings.TrimSuffix(n.ShortName(), ".")) }

const onlyThis = "Only this is true"

func (s *checker) askOfContradiction(f *Finding) Question {
	older, newer := f.nodes[0], f.nodes[1]
	why, key := f.why, succession.Key(older)
	sameKey := key != "" && key == succession.Key(newer)
	if sameKey {
		why = "they give two answers to " + wording.QuotedName(key)
	}
	both := leaving("Both are true", "Kept both facts.")
	// Of two facts with one key, only the link lets both hold. Otherwise it goes, or agents would still be warned.
	if link := s.contradictsLink(older, newer); link != nil && !sameKey {
		why = "one was stored as contradicting the other"
		both.Fix = deleteEdge(link)
	}
	return ask("Which of these is true?", "Your agents are told both, but "+why+".",
		keeping("first", older, newer, retract(newer)), keeping("second", newer, older, retractFor(older, newer)), both, neither(older, newer))
}

func (s *checker) contradictsLink(a, b *graph.Node) *graph.Edge {
	if !slices.Contains(facts.Opponents(s.View, a), b) {
		return nil
	}
	links := slices.Concat(s.Links(a.ID))
	return links[slices.IndexFunc(links, func(l graph.Link) bool { return l.Edge.Type == graph.Contradicts && s.At(l.Other) == b })].Edge
}

func keeping(name string, kept, other *graph.Node, fix Fix) Choice {
	return ending(name, onlyThis, fmt.Sprintf("Retracted %s and kept %s.", named(other), named(kept)), fix).on(kept.ID)
}

func neither(a, b *graph.Node) Choice {
	return ending("neither", "Neither is true", fmt.Sprintf("Retracted %s and %s.", named(a), named(b)), call("remember", list("retract", a.ID, b.ID)))
}

func (s *checker) askOfOutdated(f *Finding) Question {
	old, newer := f.nodes[0], f.nodes[1]
	if old.Kind() == graph.Task && newer.Kind() != graph.Task {
		return ask("Is this task done?", "The task is open, but a newer fact seems to finish it.",
			mending("done", "It is done", fmt.Sprintf("Marked %s as done.", named(old)), f.Fix), leaving("It is still open", "Left the task open."))
	}
	replaced := ending("second", onlyThis, fmt.Sprintf("Replaced %s by %s.", named(old), named(newer)), s.supersede(old, newer)).on(newer.ID)
	return ask("Which of these is true now?", "Your agents are told both, but the newer one seems to replace the older.",
		keeping("first", old, newer, retract(newer)), replaced, leaving("Both are true", "Kept both facts."), neither(old, newer))
}

// askOfDuplicate leaves the merging of things to the page, where the person also chooses each value.
func askOfDuplicate(f *Finding) Question {
	a, b := f.nodes[0], f.nodes[1]
	detail := "They look alike: " + wording.Name(f.why) + "."
	detail = strings.NewReplacer("an edge between", "a link between", "the same type, labels and properties", "all their values are the same").Replace(detail)
	if a.Type != graph.Fact {
		return ask("Are these the same thing?", detail, leaving("They are different", fmt.Sprintf("Kept %s and %s apart.", named(a), named(b))))
	}
	keep := func(kept, other *graph.Node) Choice {
		fix := merge(kept, other)
		if dates := mergedValidity(kept, other); dates != kept.Validity {
			fix = batch(setDates(kept, dates), fix)
		}
		return ending("keep "+kept.ID, "Keep only this one", fmt.Sprintf("Merged two facts into %s.", named(kept)), fix).on(kept.ID)
	}
	return ask("Do these say the same?", detail, keep(a, b), keep(b, a), leaving("Keep both", "Kept both facts."))
}

func (s *checker) askOfEdges(f *Finding) Question {
	switch f.Kind {
	case DanglingEdge:
		return ask("Remove this link?", "One of its ends is not in the memory.",
			ending("remove", "Remove it", "Removed a link that led nowhere.", f.Fix), leaving("Keep it", "Kept the link."))
	case RepeatedEdge:
		return ask("Remove the repeat of this link?", "It is stored twice, and the second says no more than the first.",
			ending("remove", "Remove the repeat", "Removed the repeat of a link.", f.Fix), leaving("Keep both", "Kept both links."))
	}
	earlier, later := f.edges[0], f.edges[1]
	kept := func(e *graph.Edge) string {
		return fmt.Sprintf("Kept only the link %s from “%s” to “%s”.", wording.QuotedName(e.Type), s.Caption(e.SourceID), s.Caption(e.TargetID))
	}
	// The later link is removed and not ended: if it had ever held, it would have ended the earlier.
	return ask("Which of these is true now?", fmt.Sprintf("Only one link %s can hold at a time.", wording.QuotedName(earlier.Type)),
		ending("first", onlyThis, kept(earlier), deleteEdge(later)).on(earlier.ID),
		ending("second", onlyThis, kept(later), s.endEdgeFor(earlier, later)).on(later.ID),
		leaving("Both are true", "Kept both links."),
		ending("neither", "Neither is true", "Removed both links.", batch(deleteEdge(earlier), deleteEdge(later))))
}

// askOfNode words the findings that concern one node alone.
func (s *checker) askOfNode(f *Finding) Question {
	n := f.nodes[0]
	set := func(key string, value rawjson.Value) Fix {
		return call("update_node", text("id", n.ID), object("properties", member(key, value)))
	}
	untrue := ending("retract", "It is not true", fmt.Sprintf("Retracted %s.", named(n)), retract(n))
	leave := leaving("Leave it", fmt.Sprintf("Left %s as it is.", named(n)))
	switch f.Kind {
	case Orphan:
		return s.askOfOrphan(f, leave)
	case LowConfidence:
		return ask("Is this true?", "The agent that stored it was not sure.",
			mending("confirm", "It is true", fmt.Sprintf("Confirmed %s.", named(n)), set("confidence", "1")), untrue, leave)
	case Unsourced:
		return ask("Can you vouch for this?", "Nothing says where it came from.",
			mending("vouch", "It is true", fmt.Sprintf("Named you as the source of %s.", named(n)), set("source", rawjson.String("the user"))), untrue, leave)
	case Hub:
		leave.Label = "It is one thing"
		return ask("Does this stand for several things?",
			fmt.Sprintf("It has %d links and facts, far more than anything else. If it mixes several things, ask an agent to split it.", s.degree(n.ID)), leave)
	case Cold:
		q := ask("Does this still matter?", "Nobody has read or changed it for a long time. Archiving it only marks it, and hides nothing.",
			mending("archive", "Archive it", fmt.Sprintf("Archived %s.", named(n)), f.Fix))
		if n.Type == graph.Fact {
			untrue.Label = "It is no longer true"
			q.Choices = append(q.Choices, untrue)
		}
		q.Choices = append(q.Choices, leave)
		return q
	}
	return ask("Is anything in this chat worth keeping?",
		"Only an agent can turn a chat into facts. To have that done, ask yours to tidy your memory.",
		leaving("Nothing to keep", "Dismissed the chat, unless it goes on."))
}

func (s *checker) askOfOrphan(f *Finding, leave Choice) Question {
	const title = "Does this belong anywhere?"
	n := f.nodes[0]
	remove := ending("delete", "Delete it", fmt.Sprintf("Deleted %s.", named(n)), call("delete_node", text("id", n.ID)))
	if f.Fix.Tool != "add_edge" {
		return ask(title, "No link or fact leads to it.", remove, leave)
	}
	other := s.Node(f.Fix.Args.Get("target_id").Text())
	link := mending("link "+other.ID, "Link it to "+named(other), fmt.Sprintf("Linked %s to %s.", named(n), named(other)), f.Fix)
	return ask(title, fmt.Sprintf("No link or fact leads to it, but its text names %s.", named(other)), link, remove, leave)
}
