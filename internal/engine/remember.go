package engine

import (
	"slices"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// Remember stores a fact, retracts one, or finishes a task.
var Remember = writing(Traits{Name: "remember", GroupCommit: true}, (*call).remember)

// RememberRequest is one statement.
type RememberRequest struct {
	Text        string       `json:"text" doc:"Needed, except with retract or done"`
	ID          *string      `json:"id"`
	About       []string     `json:"about" doc:"Ids or names; me is the user"`
	Key         string       `json:"key" doc:"Replaces the fact with this key and about"`
	Kind        string       `json:"kind" doc:"fact, event, task, knowledge or preference"`
	Cues        []string     `json:"cues" doc:"Other words to find it by"`
	Files       []string     `json:"files"`
	Source      string       `json:"source"`
	Confidence  *float64     `json:"confidence" arg:"min=0,max=1"`
	Session     string       `json:"session" doc:"One value for a chat"`
	Labels      FactLabels   `json:"labels"`
	Supersedes  FactIDs      `json:"supersedes" doc:"Id that this replaces"`
	Contradicts FactIDs      `json:"contradicts" doc:"Id in conflict; both stay"`
	Retract     FactChoice   `json:"retract" doc:"Id to mark obsolete"`
	Due         moment.Range `json:"due" doc:"A task's deadline"`
	Done        FactChoice   `json:"done" doc:"Id of a task to finish"`
	ValidFrom   moment.Range `json:"valid_from" doc:"Start; for an event, its date"`
	ValidTo     moment.Range `json:"valid_to" doc:"End"`
	Precondition
}

// RememberReply shows the new fact, or the first retracted or finished one if there is none.
type RememberReply struct {
	NodeReply
	Superseded []string      `json:"superseded,omitempty" doc:"Facts that this one has ended"`
	Retracted  []string      `json:"retracted,omitempty"`
	Finished   []string      `json:"finished,omitempty" doc:"Tasks that are now done"`
	Related    []RelatedFact `json:"related,omitempty" doc:"Current facts that this one may replace"`
}

func (c *call) remember(change *memory.Change, req RememberRequest) (reply RememberReply, err error) {
	s := facts.Statement{
		Text: req.Text, Key: req.Key, Kind: req.Kind, Source: req.Source, Session: req.Session, Labels: req.Labels.Text,
		Confidence: req.Confidence, Cues: req.Cues, Files: req.Files, Due: req.Due,
		About: req.About, Supersedes: req.Supersedes, Contradicts: req.Contradicts,
		Validity: graph.Validity{ValidFrom: req.ValidFrom.First, ValidTo: req.ValidTo.First},
		Covered:  edit.Covered{From: req.ValidFrom, To: req.ValidTo},
	}
	s.ID, err = chosenID(req.ID)
	if err != nil {
		return reply, err
	}
	s.About, err = c.subjects(change, req.About)
	if err != nil {
		return reply, err
	}
	if err := c.tellProject(change, &s); err != nil {
		return reply, err
	}
	if err := req.checkFacts(c, change, slices.Concat(req.Supersedes, req.Retract.IDs, req.Done.IDs)); err != nil {
		return reply, err
	}
	if req.Done.Described || len(req.Done.IDs) > 0 {
		finished, saysMore, err := finish(change, &s, req)
		if err != nil {
			return reply, err
		}
		reply.Finished, reply.Node = idsOf(finished), showWritten(change, finished[0])
		if err := req.checkFacts(c, change, reply.Finished); err != nil || !saysMore {
			return reply, err
		}
	}
	if req.Retract.Described || len(req.Retract.IDs) > 0 {
		saysMore, err := retract(change, &s, req.Retract)
		if err != nil {
			return reply, err
		}
		reply.Retracted = idsOf(s.Retracted)
		reply.Node = showWritten(change, s.Retracted[0])
		if err := req.checkFacts(c, change, reply.Retracted); err != nil || !saysMore {
			return reply, err
		}
	}

	if err := addUser(change, s.About...); err != nil {
		return reply, err
	}
	stored, err := facts.Remember(change, s)
	if err != nil {
		return reply, err
	}
	if err := req.checkFacts(c, change, slices.Concat(stored.Superseded, stored.Rivals)); err != nil {
		return reply, err
	}
	reply.Existing, reply.Superseded = stored.Existing, stored.Superseded
	reply.Node = showWritten(change, stored.Fact)
	reply.Node.About, reply.Node.Contradicts = stored.Subjects, req.Contradicts
	if !stored.Existing {
		c.pointOutOverlaps(change, stored, &reply)
	}
	return reply, nil
}

// showWritten shows a fact as the change has left it.
func showWritten(change *memory.Change, fact *graph.Node) Node {
	shown, now := showNode(fact), change.Now()
	shown.Status, shown.When, shown.Done = facts.Status(change, fact), fact.When(now, change.Zone()), doneBy(fact, now)
	shown.Days = fact.Days(change.Zone())
	return shown
}

// finish marks the tasks named as done, and reports whether the request has more to do. A new text
// is a fact of its own, about the same subjects. valid_to speaks of the tasks, so s loses it.
func finish(change *memory.Change, s *facts.Statement, req RememberRequest) (tasks []*graph.Node, saysMore bool, err error) {
	ids := []string(req.Done.IDs)
	if req.Done.Described {
		ids, err = facts.MeantTasks(change, *s)
		if err != nil {
			return nil, false, err
		}
	}
	tasks, err = facts.Finish(change, ids, s.ValidTo)
	if err != nil {
		return nil, false, err
	}
	for _, id := range slices.Concat(req.Supersedes, req.Retract.IDs) {
		if slices.Contains(tasks, change.Node(edit.Resolve(change, id))) {
			return nil, false, fault.Invalid("task %s can't be both done and retracted or superseded. Choose one", fault.Quote(id))
		}
	}
	repeatsTask := slices.ContainsFunc(tasks, func(task *graph.Node) bool { return task.ID == s.ID || task.Text("text") == s.Text })
	if req.Done.Described || repeatsTask {
		s.Text = ""
	}
	s.ValidTo = 0
	if s.About == nil && len(req.Supersedes)+len(req.Retract.IDs) == 0 {
		s.About = facts.SubjectsIn(change, tasks[0])
	}
	return tasks, strings.TrimSpace(s.Text) != "" || len(req.Supersedes)+len(req.Retract.IDs) > 0, nil
}

// retract ends the facts named, and puts them in s.Retracted. It reports whether
// the request also has a new text. If so, s gets the date at which the old facts end as its start.
func retract(change *memory.Change, s *facts.Statement, r FactChoice) (saysMore bool, err error) {
	ids := []string(r.IDs)
	if r.Described {
		ids, err = facts.Meant(change, *s)
		if err != nil {
			return false, err
		}
	}
	repeatsRetracted := slices.ContainsFunc(ids, func(id string) bool {
		n := change.Node(edit.Resolve(change, id))
		return id == s.ID || (n != nil && n.Text("text") == s.Text)
	})
	saysMore = !r.Described && strings.TrimSpace(s.Text) != "" && !repeatsRetracted
	at := s.ValidTo
	if saysMore {
		if s.ValidFrom == 0 { // then valid_to speaks of the old fact, as it does with no text
			s.Validity = graph.Validity{ValidFrom: s.ValidTo}
		}
		at = s.ValidFrom
	}
	s.Retracted, err = facts.Retract(change, ids, at)
	return saysMore, err
}
