package tools

import (
	"reflect"
	"slices"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

func init() {
	register(writer(Tool{
		Name: "remember", Title: "Remember a fact", set: defaultSet,
		Description: `Store one fact, decision or preference as a sentence that stands alone, about nodes that exist. Earlier values stay in timeline. ` +
			`Example: {"text":"Atlas runs on port 6543","about":["atlas"],"key":"port","source":"user"}`,
	}, remember))
}

type rememberInput struct {
	Text        string     `json:"text" doc:"Required, except to retract"`
	ID          *string    `json:"id"`
	About       []string   `json:"about" doc:"Ids of its subjects"`
	Key         string     `json:"key" doc:"Replaces the fact with this key and these subjects"`
	Kind        string     `json:"kind" doc:"fact, event, task, knowledge or preference"`
	Source      string     `json:"source"`
	Confidence  *float64   `json:"confidence" arg:"min=0,max=1"`
	Session     string     `json:"session" doc:"Groups the facts of one conversation"`
	Labels      factLabels `json:"labels"`
	Supersedes  factIDs    `json:"supersedes" doc:"Id of a fact that this corrects"`
	Contradicts factIDs    `json:"contradicts" doc:"Id of a fact in conflict; both stay"`
	Retract     retraction `json:"retract" doc:"Id of a fact to mark obsolete"`
	span
	precondition
}

// factLabels tells an empty list, which drops the labels of a replaced fact,
// from "", which models send for an argument that they leave out. A pointer would take both for empty.
type factLabels struct{ text *string }

func (factLabels) describe() jsonSchema { return jsonSchema{Type: "string"} }

func (l *factLabels) read(path string, v rawjson.Value) error {
	if v.Kind() == rawjson.KindString && strings.TrimSpace(v.Text()) == "" {
		return nil
	}
	l.text = new(string)
	return (*labels)(l.text).read(path, v)
}

// factIDs is one id or a list of them. Models are told of the simpler form.
type factIDs []string

func (factIDs) describe() jsonSchema { return jsonSchema{Type: "string"} }

// retraction is factIDs, or true for the fact that the other arguments describe.
type retraction struct {
	ids       factIDs
	described bool
}

func (r retraction) describe() jsonSchema { return r.ids.describe() }

func (r *retraction) read(path string, v rawjson.Value) error {
	if text := v.Text(); text == "true" || text == "false" {
		r.described = text == "true"
		return nil
	}
	return decodeValue(path, v, reflect.ValueOf(&r.ids).Elem())
}

type rememberOutput struct {
	nodeOutput
	Superseded []string `json:"superseded,omitempty" doc:"Facts that this one has ended"`
	Retracted  []string `json:"retracted,omitempty"`
}

func remember(e *env, c *memory.Change, in rememberInput) (out rememberOutput, err error) {
	s := facts.Statement{
		Text: in.Text, Key: in.Key, Kind: in.Kind, Source: in.Source, Session: in.Session, Labels: in.Labels.text,
		Confidence: in.Confidence, About: in.About, Validity: graph.Validity(in.span), Supersedes: in.Supersedes, Contradicts: in.Contradicts,
	}
	s.ID, err = chosenID(in.ID)
	if err != nil {
		return out, err
	}
	if err := in.checkFacts(e, c, slices.Concat(in.Supersedes, in.Retract.ids)); err != nil {
		return out, err
	}
	if in.Retract.described || len(in.Retract.ids) > 0 {
		saysMore, err := retract(c, &s, in.Retract)
		if err != nil {
			return out, err
		}
		out.Node, out.Retracted = showNode(s.Retracted[0]), idsOf(s.Retracted)
		out.Node.Status = facts.Status(c, s.Retracted[0])
		if err := in.checkFacts(e, c, out.Retracted); err != nil || !saysMore {
			return out, err
		}
	}
	r, err := facts.Remember(c, s)
	if err != nil {
		return out, err
	}
	if err := in.checkFacts(e, c, slices.Concat(r.Superseded, r.Rivals)); err != nil {
		return out, err
	}
	out.Node, out.Existing, out.Superseded = showNode(r.Fact), r.Existing, r.Superseded
	out.Node.About, out.Node.Contradicts, out.Node.Status = r.Subjects, in.Contradicts, facts.Status(c, r.Fact)
	if r.Existing {
		return out, nil
	}
	dealtWith := slices.Concat(r.Superseded, in.Contradicts, out.Retracted)
	out.PossibleDuplicates = slices.DeleteFunc(e.similar(c, r.Fact, r.Subjects), func(m mention) bool { return slices.Contains(dealtWith, m.ID) })
	if len(out.PossibleDuplicates) > 0 {
		out.Next = "Both facts are kept. If this one replaces or conflicts with one of possible_duplicates, repeat the call with supersedes or contradicts."
	}
	return out, nil
}

// retract ends the facts named, and puts them in s.Retracted. It reports whether
// the call also says something new, and dates that to begin where they end.
func retract(c *memory.Change, s *facts.Statement, r retraction) (saysMore bool, err error) {
	ids := []string(r.ids)
	if r.described {
		ids, err = facts.Meant(c, *s)
		if err != nil {
			return false, err
		}
	}
	saysMore = !r.described && strings.TrimSpace(s.Text) != "" && !slices.ContainsFunc(ids, func(id string) bool {
		n := c.Node(edit.Resolve(c, id))
		return id == s.ID || (n != nil && n.Text("text") == s.Text)
	})
	at := s.ValidTo
	if saysMore {
		if s.ValidFrom == 0 { // then valid_to speaks of the old fact, as it does with no text
			s.Validity = graph.Validity{ValidFrom: s.ValidTo}
		}
		at = s.ValidFrom
	}
	s.Retracted, err = facts.Retract(c, ids, at)
	return saysMore, err
}
