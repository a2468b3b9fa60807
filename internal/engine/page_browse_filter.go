package engine

import (
	"cmp"
	"slices"
	"strings"

	"loregraph/internal/display"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/project"
)

// nodeFilter holds nodes to a BrowseRequest.
type nodeFilter struct {
	BrowseRequest
	view   view
	during graph.Validity
	places *project.Places      // as seen from the request's project; nil without one
	about  map[*graph.Node]bool // the facts of the request's subject; nil without one
}

var (
	wholeClasses = []display.Class{display.FactClass, display.ThingClass, display.NoteClass, display.ChatClass}
	allClasses   = append([]display.Class{display.PassageClass, display.MessageClass}, wholeClasses...)
)

func (v view) newFilter(req BrowseRequest) (f *nodeFilter, err error) {
	f = &nodeFilter{BrowseRequest: req, view: v}
	for _, class := range req.Classes {
		if !slices.Contains(allClasses, class) {
			return nil, fault.Invalid("there is no class %s. Choose from fact, thing, note, passage, chat, message", fault.Quote(string(class)))
		}
	}
	switch {
	case len(req.Classes) > 0:
	case strings.TrimSpace(req.Query) == "":
		f.Classes = wholeClasses
	default:
		f.Classes = allClasses
	}
	f.Kind = strings.ToLower(strings.TrimSpace(req.Kind))
	// A project or a subject that is gone, or that did not exist yet, has nothing.
	if req.Project != "" {
		f.places = project.NewPlaces(v.state, v.View, v.nodeOrHeir(req.Project))
	}
	if req.About != "" {
		f.about = map[*graph.Node]bool{}
		if subject := v.nodeOrHeir(req.About); subject != nil {
			for _, fact := range v.sources(subject, graph.About) {
				f.about[fact] = true
			}
		}
	}
	f.during, err = req.span()
	return f, err
}

// keeps tries the cheapest tests first.
func (f *nodeFilter) keeps(n *graph.Node) bool {
	return slices.Contains(f.Classes, display.ClassOf(n)) &&
		(len(f.Types) == 0 || slices.Contains(f.Types, n.Type)) &&
		(f.about == nil || f.about[n]) &&
		(f.Kind == "" || kindOf(n) == f.Kind) &&
		f.hasStatus(n) &&
		(f.Period == Period{} || f.isInPeriod(n)) &&
		(len(f.Clients) == 0 || slices.Contains(f.Clients, f.view.clientOf(n))) &&
		(f.places == nil || f.places.Of(n).Scope == project.Own)
}

// kindOf gives a fact with no kind the kind "fact", so that a filter can ask for those.
func kindOf(n *graph.Node) string {
	if n.Type != graph.Fact {
		return ""
	}
	return cmp.Or(n.Kind(), string(display.FactClass))
}

// notNow is the status of all that the status current leaves out. Only a count asks for it.
const notNow = "not now"

func (f *nodeFilter) hasStatus(n *graph.Node) bool {
	at := f.view.ValidAt
	if f.Status == "all" {
		return true
	}
	if n.ShowsAt(at) {
		switch f.Status {
		case "", "current":
			return true
		case "open":
			return n.Kind() == graph.Task
		case "upcoming":
			return n.Kind() == graph.Event && n.When(at, f.view.zone) != graph.WhenPast
		}
		return false
	}
	switch f.Status {
	case notNow:
		return true
	case "upcoming":
		return f.view.Status(n) == graph.Upcoming
	case "ended":
		return f.view.Status(n) != graph.Upcoming
	case "done":
		return n.IsDone(at)
	case "replaced":
		return f.view.Status(n) == graph.Superseded
	case "retracted":
		return f.view.Status(n) == graph.Obsolete && !n.IsDone(at)
	}
	return false
}

func (f *nodeFilter) isInPeriod(n *graph.Node) bool {
	switch {
	case n.Type == graph.Chat:
		return slices.ContainsFunc(f.view.sources(n, graph.MessageOf), f.isInPeriod)
	case f.Order == "date":
		date := f.view.dateOf(n)
		return date.ValidTo > f.during.ValidFrom && (f.during.ValidTo == 0 || date.ValidFrom < f.during.ValidTo)
	}
	return f.during.Covers(f.view.ageOf(n))
}
