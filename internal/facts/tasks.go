package facts

import (
	"cmp"
	"slices"
	"time"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// DueValue returns a deadline as it is stored. One with no time of day is a bare date, which is the same day in every zone.
func DueValue(due moment.Range, zone *time.Location) rawjson.Value {
	if due.Last > due.First {
		return rawjson.String(due.First.Std().In(zone).Format(time.DateOnly))
	}
	return succession.TimeValue(due.First)
}

// startAsDue returns the due date of a task that has none but its start.
func startAsDue(task *graph.Node, zone *time.Location) rawjson.Value {
	start := task.Due()
	if graph.IsMidnight(start, time.UTC) || graph.IsMidnight(start, zone) {
		return rawjson.String(start.Day(zone))
	}
	return succession.TimeValue(start)
}

// readTaskDates takes a date in the future for the task's deadline, which callers often put there.
func (w *writer) readTaskDates() {
	s, now := &w.s, w.c.Now()
	if s.ValidTo > now {
		w.c.WarnAs("This task will count as done from its end date. For a deadline, give it a due date instead.",
			"this task will count as done from its valid_to. For a deadline give due instead: an overdue task stays open")
		s.Due = cmp.Or(s.Due, s.Covered.To, moment.Range{First: s.ValidTo})
	}
	// If it began only then, the task that it replaces would stay open beside it.
	if s.ValidFrom > now && (s.Key != "" || len(w.replaced) > 0) {
		s.Due, s.ValidFrom = cmp.Or(s.Due, s.Covered.From, moment.Range{First: s.ValidFrom}), 0
	}
}

// Finish marks tasks as done at a time, or now if that is zero.
func Finish(c *memory.Change, ids []string, at moment.Time) ([]*graph.Node, error) {
	return endEach(c, "done", ids, func(task *graph.Node) error { return finish(c, task, at) })
}

func finish(c *memory.Change, task *graph.Node, given moment.Time) error {
	now := c.Now()
	if err := checkFinishable(c, task, now); err != nil {
		return err
	}
	at := cmp.Or(given, now)
	stated := statedOf(task)
	// "Done today" is midnight, which would be before a task that was stored this morning.
	if begun := max(stated.ValidFrom, task.CreatedAt); at < begun && begun <= now && isOnDay(begun, at, c) {
		at = begun + 1
	}
	if task.IsDone(now) && (given == 0 || at == task.ValidTo) {
		c.WarnAs("This task was done already.",
			"task %s was already done at %s", fault.Quote(task.ID), task.ValidTo)
		return nil
	}
	if at > now {
		c.WarnAs("This task stays open until "+at.DayInWords(c.Zone())+".",
			"task %s stays open until %s, the valid_to that was given", fault.Quote(task.ID), at)
	}
	finished := *task
	if task.Text("due") == "" && task.Due() != 0 {
		finished.Properties = finished.Properties.With("due", startAsDue(task, c.Zone()))
	}
	stated = stated.WithEnd(at, now)
	// A task with a key keeps its start even so: that is what ranks it above those that it replaced.
	if at < stated.ValidFrom && !edit.HasRivals(task) {
		stated.ValidFrom = 0
	}
	_, err := c.SaveNode(withDates(c, &finished, stated))
	return err
}

// isOnDay reports whether midnight is the start of the caller's day on which t falls.
func isOnDay(t, midnight moment.Time, c *memory.Change) bool {
	zone := c.Zone()
	return graph.IsMidnight(midnight, zone) && t.Std().In(zone).Format(time.DateOnly) == midnight.Std().In(zone).Format(time.DateOnly)
}

func checkFinishable(c *memory.Change, task *graph.Node, now moment.Time) error {
	id := fault.Quote(task.ID)
	switch {
	case task.Kind() != graph.Task:
		return fault.ForPerson(fault.Invalid(`done: fact %s is not a task. End it with retract, or give it the kind "task" with update_node`, id),
			"%s is not a task, so it can't be marked as done.", wording.Quote(task.ShortName()))
	case task.WithdrawnAt() == 0 && (task.DoneAt() != 0 || task.ShowsAt(now)):
		return nil
	}
	for _, e := range c.In(task.ID) {
		if e.Type == graph.Supersedes {
			return fault.ForPerson(fault.New(fault.Conflict, "done: task %s was superseded by %s. Finish that one", id, fault.Quote(e.SourceID)),
				"A newer task has replaced %s. Mark that one as done.", wording.Quote(task.ShortName()))
		}
	}
	return fault.ForPerson(fault.New(fault.Conflict, `done: task %s was retracted. If it was done after all, bring it back with update_node and valid_to "", and finish it then`, id),
		"%s was retracted, so it can't be marked as done.", wording.Quote(task.ShortName()))
}

// MeantTasks is Meant for tasks to finish. If none is open, it takes those that are done, so a call can be repeated.
func MeantTasks(c *memory.Change, s Statement) ([]string, error) {
	if s.ID != "" {
		return []string{s.ID}, nil
	}
	open := slices.DeleteFunc(described(c, s), func(id string) bool { return c.Node(id).Kind() != graph.Task })
	if len(open) > 0 {
		return open, nil
	}
	done := lists.Map(describedHere(c, s, func(subjects []string) []string { return doneTasks(c, s, subjects) }), c.Node)
	if len(done) == 0 {
		return nil, fault.New(fault.NotFound, "no open task has that text or key with those subjects. Find the task with search, and give its id as done. To store a finished task, give valid_to")
	}
	last := slices.MaxFunc(done, func(a, b *graph.Node) int { return cmp.Compare(a.DoneAt(), b.DoneAt()) })
	return []string{last.ID}, nil
}

// doneByKey indexes the finished tasks that have a key.
var doneByKey = memory.NewIndex(func(n *graph.Node) []string {
	if n.DoneAt() == 0 || succession.Key(n) == "" {
		return nil
	}
	return []string{succession.Key(n)}
})

// doneTasks returns the ids of the finished tasks with just these subjects, and a statement's text or key.
func doneTasks(c *memory.Change, s Statement, subjects []string) []string {
	given := s.node(c)
	withKey := lists.Filter(c.Find(doneByKey, succession.Key(&given)), func(n *graph.Node) bool { return slices.Equal(subjectsOf(c, n.ID), subjects) })
	sameText := lists.Filter(withText(c, s.Text, subjects), func(n *graph.Node) bool { return n.DoneAt() != 0 })
	return lists.Map(slices.Concat(withKey, sameText), graph.NodeID)
}
