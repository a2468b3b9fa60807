package planning

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// RequestSpace holds the requests. They are extras rather than nodes, so that
// no tool, import or undo can forge an approval or bring a spent one back.
const RequestSpace = "approval"

const (
	requestLifetime  = 24 * time.Hour // how long a request waits for an answer
	approvalLifetime = time.Hour      // how long an approval can be used
	// A denial outlasts the work that it stopped, but is no ban: "not today" must not mean "never".
	denialLifetime = 24 * time.Hour
)

// Request is something that waits for the person's approval, or has their answer.
type Request struct {
	ID       string      `json:"id"`
	Question string      `json:"question"`
	Client   string      `json:"client"`
	Expires  moment.Time `json:"expires"`
	Approved bool        `json:"approved"`
	// Terms is a digest of exactly what is asked, so that an approval can't be used for anything else.
	Terms string `json:"terms"`

	Asked  moment.Time `json:"asked,omitzero"`
	Denied bool        `json:"denied,omitempty"`
	Reason string      `json:"reason,omitempty" doc:"Why the person said no"`
	// Title and Details say what the agent wants to do, for a person who does not know the tools.
	Title   string   `json:"title,omitempty"`
	Details []string `json:"details,omitempty"`

	// These tell when it is out of date. A request to act has Skill. One to loosen
	// has Basis: the versions of the nodes that it concerns, by their ids.
	Skill string            `json:"skill,omitempty"`
	Basis map[string]string `json:"basis,omitempty"`
}

func (r Request) extra() memory.Extra {
	value, _ := json.Marshal(r) // strings and a time always encode
	return memory.Extra{Space: RequestSpace, Key: r.ID, Value: value}
}

// IsDenial reports whether an entry is a request to which the person has said no.
func IsDenial(e memory.Extra) bool {
	var r Request
	return e.Space == RequestSpace && json.Unmarshal(e.Value, &r) == nil && r.Denied && r.Expires > moment.Now()
}

// ToAct returns the request to apply a skill whose outcome has gates.
func ToAct(o Outcome) Request {
	name := o.parts[0].Name
	var terms strings.Builder
	for _, part := range o.parts {
		definition, _ := rawjson.Marshal(Skill{Name: part.Name, Precondition: part.Precondition, Effect: part.Effect}) // it was stored
		terms.WriteString(string(definition))
	}
	question := "Allow the agent to apply the skill " + fault.Quote(name) + " once? It asks because " + describe(o.Gates) + "."
	if steps := o.parts[0].Steps; len(steps) > 0 {
		question += " Its steps: " + strings.Join(steps, ", ") + "."
	}
	question += " Its effects: " + cmp.Or(list(effectsOf(o.parts)), "none") + "."
	return Request{
		ID: name, Question: question, Terms: digest(question + terms.String()), Skill: name,
		Title: "Do " + wording.QuotedName(name) + " once", Details: actionDetails(o),
	}
}

// ToLoosen returns the request to make a change that weakens constraints.
func ToLoosen(tool string, c *memory.Change, loosened []Constraint) Request {
	var terms strings.Builder
	basis := map[string]string{}
	for _, k := range loosened {
		id := constraintType + ":" + k.name()
		basis[id] = versionOf(c.Base().Graph.Node(id))
	}
	for _, p := range c.Delta().Nodes {
		basis[p.Latest().ID] = versionOf(p.Before)
		terms.WriteString(p.Latest().ID)
		if p.After != nil {
			terms.WriteString(string(p.After.Properties))
		}
	}
	question := "Allow the agent to loosen a constraint, through " + tool + "? At present " + describe(loosened) + "."
	// The terms leave the tool out, so that a denial also holds for another tool that does the same.
	sum := digest(describe(loosened) + terms.String())
	return Request{
		ID: "loosen-" + sum[:6], Question: question, Terms: sum, Basis: basis,
		Title: "Loosen a rule", Details: looseningDetails(c, loosened),
	}
}

func describe(constraints []Constraint) string {
	return strings.Join(slices.Compact(toStrings(constraints)), "; and ")
}

// Requests returns the requests that have not expired, oldest first.
func Requests(ctx context.Context, m *memory.Memory) ([]Request, error) {
	requests := []Request{}
	err := m.Extras(ctx, RequestSpace, func(e memory.Extra) {
		var r Request
		if json.Unmarshal(e.Value, &r) == nil && r.Expires > moment.Now() {
			requests = append(requests, r)
		}
	})
	slices.SortFunc(requests, func(a, b Request) int { return cmp.Or(cmp.Compare(a.Asked, b.Asked), cmp.Compare(a.ID, b.ID)) })
	return requests, err
}

// WhyOutdated tells a person why a request no longer fits the memory. It is empty while the request does.
func (r Request) WhyOutdated(s *memory.State) (string, error) {
	for id, was := range r.Basis {
		if versionOf(s.Graph.Node(id)) != was {
			return "The rule has changed since the agent asked.", nil
		}
	}
	if r.Skill == "" {
		return "", nil
	}
	b, err := Open(s)
	if err != nil {
		return "", err
	}
	outcome, refusal := b.Try(r.Skill, b.World.State)
	switch {
	case refusal != nil:
		return "The agent can no longer do this, even with your approval.", nil
	case len(outcome.Gates) == 0:
		return "This no longer needs your approval.", nil
	case ToAct(outcome).Terms != r.Terms:
		return "The action or its rule has changed since the agent asked.", nil
	}
	return "", nil
}

// versionOf is empty for no node.
func versionOf(n *graph.Node) string {
	if n == nil {
		return ""
	}
	return digest(string(n.Properties))
}

// Require uses up the person's approval for a change. Without one it stores the
// request, unless that was denied, and returns the error that tells the agent so.
func Require(ctx context.Context, m *memory.Memory, c *memory.Change, client string, r Request) error {
	requests, err := Requests(ctx, m)
	if err != nil {
		return err
	}
	r.Asked = moment.Now()
	if i := slices.IndexFunc(requests, func(have Request) bool { return have.Terms == r.Terms }); i >= 0 {
		same := requests[i]
		switch {
		case same.Denied:
			return same.denial()
		case same.Approved:
			c.SaveExtra(memory.Extra{Space: RequestSpace, Key: same.ID})
			return nil
		}
		r.ID, r.Asked = same.ID, cmp.Or(same.Asked, r.Asked)
	} else if slices.ContainsFunc(requests, func(have Request) bool { return have.ID == r.ID }) {
		r.ID += "-" + r.Terms[:6] // the person may have read the other request under that id
	}
	r.Client = client
	r.Expires = moment.Now().Add(requestLifetime)
	if !c.Discarded() { // a trial asks nobody
		if err := m.SaveExtras(ctx, r.extra()); err != nil {
			return err
		}
	}
	refusal := fault.From(fault.New(fault.Conflict, "this needs the user's approval, and nothing was changed. "+
		"Ask them to give it on Loregraph's page, or with %s and the id %s; then call again. The question is: %s",
		fault.Command("approve"), fault.Quote(r.ID), r.Question))
	refusal.Approval = &fault.Approval{ID: r.ID, Question: r.Question, Terms: r.Terms}
	return refusal
}

// denial has no Approval in it, so no client puts the question to its user again.
func (r Request) denial() error {
	reason := ""
	if r.Reason != "" {
		reason = fmt.Sprintf(" Their reason: %q.", r.Reason)
	}
	return fault.ForPerson(fault.New(fault.Conflict, "the user said no to this, and nothing was changed.%s Do not act, do not ask again, and do not look for a way round it. "+
		"The denial holds until %s, unless they take it back on Loregraph's page", reason, r.Expires.Seconds()),
		"You denied this earlier, so nothing was changed. You can take that back under Review.")
}

// Answer is what a person does with a request.
type Answer int

// The answers.
const (
	Approve Answer = iota
	Deny
	DenyOnce // the agent has been told in another way, and may ask again
	Withdraw // the request waits again
)

// Find returns a request. With terms, it must be the one that the person was shown.
func Find(ctx context.Context, m *memory.Memory, id, terms string) (Request, error) {
	requests, err := Requests(ctx, m)
	if err != nil {
		return Request{}, err
	}
	i := slices.IndexFunc(requests, func(r Request) bool { return r.ID == id && (terms == "" || r.Terms == terms) })
	if i < 0 {
		err := fault.New(fault.NotFound, "no request %s is waiting: it was used, has lapsed or has changed. %s lists the requests", fault.Quote(id), fault.Command("approve"))
		return Request{}, fault.ForPerson(err, "It is too late: the agent has used the approval, or the request has lapsed.")
	}
	return requests[i], nil
}

// Decide stores an answer with a change. The request must have been found while that
// change was being built, or an approval that was used meanwhile could come back.
func (r *Request) Decide(c *memory.Change, answer Answer, reason string) error {
	answered := r.Approved || r.Denied
	r.Approved, r.Denied, r.Reason = answer == Approve, answer == Deny, reason
	r.Expires = moment.Now().Add(requestLifetime)
	switch answer {
	case Approve:
		why, err := r.WhyOutdated(c.Base())
		if err != nil {
			return err
		}
		if why != "" {
			return fault.New(fault.Conflict, "the request is out of date, so it was not approved. %s If the agent still wants it, it will ask again", why)
		}
		r.Expires = moment.Now().Add(approvalLifetime)
	case Deny:
		r.Expires = moment.Now().Add(denialLifetime)
	case DenyOnce:
		c.SaveExtra(memory.Extra{Space: RequestSpace, Key: r.ID})
		return nil
	case Withdraw:
		if !answered {
			return fault.New(fault.Conflict, "the request has no answer to take back. If you approved it, the agent has used that approval and asked again")
		}
	}
	c.SaveExtra(r.extra())
	return nil
}
