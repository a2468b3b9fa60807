package planning

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// RequestSpace holds the requests. They are extras rather than nodes, so that
// no tool, import or undo can forge an approval or bring a spent one back.
const RequestSpace = "approval"

// How long a request waits for an answer, and how long an approval can then be used.
const requestLifetime, approvalLifetime = 24 * time.Hour, time.Hour

// Request is something that waits for the person's approval, or has it.
type Request struct {
	ID       string      `json:"id"`
	Question string      `json:"question"`
	Client   string      `json:"client"`
	Expires  moment.Time `json:"expires"`
	Approved bool        `json:"approved"`
	// Terms is a digest of exactly what is asked, so that an approval can't be used for anything else.
	Terms string `json:"terms"`
}

func (r Request) extra() memory.Extra {
	value, _ := json.Marshal(r) // strings and a time always encode
	return memory.Extra{Space: RequestSpace, Key: r.ID, Value: value}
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
	return Request{ID: name, Question: question, Terms: digest(question + terms.String())}
}

// ToLoosen returns the request to make a change that weakens constraints.
func ToLoosen(tool string, c *memory.Change, loosened []Constraint) Request {
	var terms strings.Builder
	for _, p := range c.Delta().Nodes {
		terms.WriteString(p.Latest().ID)
		if p.After != nil {
			terms.WriteString(string(p.After.Properties))
		}
	}
	question := "Allow the agent to loosen a constraint, through " + tool + "? At present " + describe(loosened) + "."
	sum := digest(question + terms.String())
	return Request{ID: "loosen-" + sum[:6], Question: question, Terms: sum}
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
	slices.SortFunc(requests, func(a, b Request) int { return int(a.Expires - b.Expires) })
	return requests, err
}

// Require uses up the person's approval for a change. Without one it stores the
// request, and returns the error that tells the agent so.
func Require(ctx context.Context, m *memory.Memory, c *memory.Change, client string, r Request) error {
	requests, err := Requests(ctx, m)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(requests, func(have Request) bool { return have.Terms == r.Terms }); i >= 0 {
		r.ID = requests[i].ID
		if requests[i].Approved {
			c.SaveExtra(memory.Extra{Space: RequestSpace, Key: r.ID})
			return nil
		}
	} else if slices.ContainsFunc(requests, func(have Request) bool { return have.ID == r.ID }) {
		r.ID += "-" + r.Terms[:6] // the person may have read the other request under that id
	}
	r.Client = client
	r.Expires = moment.Now().Add(requestLifetime)
	if err := m.SaveExtras(ctx, r.extra()); err != nil {
		return err
	}
	refusal := fault.From(fault.New(fault.Conflict, "this needs the user's approval, and nothing was changed. "+
		"Ask them to give it on Loregraph's page, or with %s and the id %s; then call again. The question is: %s",
		fault.Command("approve"), fault.Quote(r.ID), r.Question))
	refusal.Approval = &fault.Approval{ID: r.ID, Question: r.Question, Terms: r.Terms}
	return refusal
}

// Decide approves or denies a request. With terms, it must be the one that the person was shown.
func Decide(ctx context.Context, scope *memory.Scope, id, terms string, approve bool) (Request, error) {
	requests, err := Requests(ctx, scope.Memory)
	if err != nil {
		return Request{}, err
	}
	i := slices.IndexFunc(requests, func(r Request) bool { return r.ID == id && (terms == "" || r.Terms == terms) })
	if i < 0 {
		return Request{}, fault.New(fault.NotFound, "no request %s is waiting, or it has changed. %s lists the requests", fault.Quote(id), fault.Command("approve"))
	}
	r := requests[i]
	r.Approved = approve
	r.Expires = moment.Now().Add(approvalLifetime)
	if !approve {
		return r, scope.SaveExtras(ctx, memory.Extra{Space: RequestSpace, Key: r.ID})
	}
	return r, scope.SaveExtras(ctx, r.extra())
}
