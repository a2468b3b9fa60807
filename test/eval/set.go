package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// method is how the questions of a set are asked and scored.
type method int

const (
	// byRecall asks recall. A question scores 1 if any of its evidence is among the first five items.
	byRecall method = iota
	// bySearch asks search. A question scores the share of its evidence that is among the first ten facts.
	bySearch
	// byChatSearch is bySearch for turns that are imported as chats, and found as messages.
	byChatSearch
	// byHooks types each question into a new chat. It scores 1 if the briefing or the reminder has any of its evidence.
	byHooks
)

// set is one file of data: what one memory holds, and what it is asked.
type set struct {
	name, group string
	method      method
	digest      [sha256.Size]byte // of the file
	ops         []op
	turns       []turn
	questions   []question
}

// op is one call that fills a memory. Its arguments may hold rootMark.
type op struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args"`
}

// rootMark stands for the folder that holds the projects' repositories.
const rootMark = "{root}"

func (o op) arg(path string) string { return gjson.GetBytes(o.Args, path).Str }

type question struct {
	text, kind string
	project    string   // the id of the project in whose folder it is asked, or empty
	evidence   []string // empty for a near miss, which the memory can't answer
}

// setFile has either ops or turns.
type setFile struct {
	Ops       []op
	Turns     []turn
	Questions []struct {
		Question, Kind, Project string
		Category                json.RawMessage // a name, or one of LoCoMo's numbers
		Evidence                []string
	}
}

type turn struct{ ID, Session, At, Speaker, Text string }

var locomoCategories = map[string]string{"1": "multi-hop", "2": "temporal", "3": "open-domain", "4": "single-hop"}

func readSet(from source) (*set, error) {
	text, err := os.ReadFile(from.path)
	if err != nil {
		return nil, err
	}
	s, err := parseSet(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", from.path, err)
	}
	s.name, s.group = from.name(), from.group
	if from.group == beamAsChats {
		s.method = byChatSearch
	}
	return s, nil
}

func parseSet(text []byte) (*set, error) {
	var file setFile
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	if (len(file.Ops) == 0) == (len(file.Turns) == 0) || len(file.Questions) == 0 {
		return nil, errors.New("a set needs questions, and either ops or turns")
	}
	s := &set{method: byRecall, ops: file.Ops, digest: sha256.Sum256(text)}
	if len(file.Turns) > 0 {
		s.method, s.ops, s.turns = bySearch, opsOf(file.Turns), file.Turns
	}
	for _, q := range file.Questions {
		if s.method == bySearch && len(q.Evidence) == 0 {
			continue
		}
		category := gjson.ParseBytes(q.Category).String()
		kind := cmp.Or(q.Kind, locomoCategories[category], category, "other")
		s.questions = append(s.questions, question{q.Question, kind, q.Project, q.Evidence})
	}
	return s, s.check()
}

// check finds slips in a set of ops, which would look like faults of the ranking.
// The conversations are public data, and are scored with the labels that they have.
func (s *set) check() error {
	if s.method == bySearch {
		return nil
	}
	texts, projects := s.texts(), s.projects()
	for _, q := range s.questions {
		if _, known := projects[q.project]; !known && q.project != "" {
			return fmt.Errorf("%q is asked in %q, but no node with that id has a path under %s", q.text, q.project, rootMark)
		}
		for _, id := range q.evidence {
			if _, stored := texts[id]; !stored {
				return fmt.Errorf("%q has the evidence %q, which no op stores", q.text, id)
			}
		}
	}
	return nil
}

// opsOf stores a conversation: a person for each speaker, and a fact for each turn.
func opsOf(turns []turn) (ops []op) {
	type person struct {
		ID         string            `json:"id"`
		Type       string            `json:"type"`
		Properties map[string]string `json:"properties"`
	}
	type statement struct {
		ID        string   `json:"id"`
		Text      string   `json:"text"`
		About     []string `json:"about"`
		Session   string   `json:"session"`
		ValidFrom string   `json:"valid_from"`
	}
	known := map[string]bool{}
	for _, t := range turns {
		if !known[t.Speaker] {
			known[t.Speaker] = true
			ops = append(ops, op{"add_node", encode(person{t.Speaker, "person", map[string]string{"name": t.Speaker}})})
		}
		ops = append(ops, op{"remember", encode(statement{t.ID, t.Text, []string{t.Speaker}, t.Session, t.At})})
	}
	return ops
}

// chatLines returns a conversation with an assistant in the import format "chat".
func chatLines(turns []turn) (lines []byte) {
	for _, t := range turns {
		line := encode(map[string]string{"chat": t.Session, "role": t.Speaker, "text": t.Text, "at": t.At, "id": t.ID})
		lines = append(append(lines, line...), '\n')
	}
	return lines
}

// encode is for values made of strings, which always encode.
func encode[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value)
	return text
}

// texts returns what the ops store, in words, by id.
func (s *set) texts() map[string]string {
	texts := map[string]string{}
	for _, o := range s.ops {
		if id := o.arg("id"); id != "" {
			texts[id] = cmp.Or(o.arg("text"), texts[id], o.arg("properties.name"), o.arg("type"))
		}
	}
	return texts
}

// project is a node that stands for a repository.
type project struct {
	path   string // below the root
	remote string
}

// projects returns the nodes that have a path under the root, by id.
func (s *set) projects() map[string]project {
	projects := map[string]project{}
	for _, o := range s.ops {
		if path, underRoot := strings.CutPrefix(o.arg("properties.path"), rootMark); underRoot {
			projects[o.arg("id")] = project{path, o.arg("properties.remote")}
		}
	}
	return projects
}
