package tools

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/llm"
	"loregraph/internal/llm/ask"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
	"loregraph/schema"
)

func init() {
	register(plain(Tool{
		Name: "ask", Title: "Ask the memory", set: documentsSet, WaitsOnModel: true,
		Description: `Have the user's own model answer a question from the memory, citing its evidence. It needs a model endpoint and is slow; ` +
			`to read the evidence yourself, use recall. Example: {"question":"Who works on Atlas?"}`,
	}, askModel))
}

type askInput struct {
	Question string `json:"question" arg:"required"`
}

type citation struct {
	mention
	Source string `json:"source,omitempty"`
}

type askOutput struct {
	Found    bool           `json:"found" doc:"The answer rests on evidence"`
	Answer   string         `json:"answer"`
	Evidence []citation     `json:"evidence"`
	Query    rawjson.Object `json:"query,omitempty" doc:"The arguments of query that the question became"`
	Rows     int            `json:"rows" doc:"How many rows the query matched"`
	Tokens   llm.Usage      `json:"tokens"`
}

// inquiry is one question on its way to an answer.
type inquiry struct {
	ask.Question
	*env
	model    *llm.Client
	at       clocks
	evidence ask.Evidence
	out      askOutput
}

func askModel(e *env, in askInput) (askOutput, error) {
	const longest = 4000
	if in.Question = strings.TrimSpace(in.Question); in.Question == "" || len(in.Question) > longest {
		return askOutput{}, fault.Invalid("question must have between 1 and %d bytes. Ask one thing in plain words", longest)
	}
	model, err := llm.Open(e.call.Environment)
	if err != nil {
		return askOutput{}, err
	}
	if model == nil {
		return askOutput{}, fault.New(fault.Unavailable, "ask needs a model, and none is set up. Use recall, which needs none, or %s", llm.HowToSetUp)
	}
	q := inquiry{env: e, model: model, out: askOutput{Answer: "The memory holds nothing on this.", Evidence: []citation{}}}
	q.Text, q.Today = in.Question, e.memory.Now().String()[:len(time.DateOnly)]
	for _, step := range []func() error{q.match, q.addSearch, q.answer} {
		if err := step(); err != nil {
			return askOutput{}, err
		}
	}
	q.out.Tokens = model.Usage
	return q.out, nil
}

func (q *inquiry) search(s scene) ([]*graph.Node, error) {
	found, err := searchIndex.Of(s.state).Search(s.View, search.Query{Text: q.Text, Limit: 8, Schema: s.state.Schema})
	return each(found.Hits, func(h search.Hit) *graph.Node { return h.Node }), err
}

// match has the model write a query, and takes its rows as evidence.
func (q *inquiry) match() error {
	var hints []*graph.Node
	err := q.view(clocks{}, func(s scene) (err error) {
		q.Schema, q.Undeclared = s.state.Schema, map[schema.Kind][]string{}
		for _, kind := range []schema.Kind{schema.Node, schema.Edge} {
			q.Undeclared[kind] = slices.DeleteFunc(slices.Sorted(maps.Keys(s.inUse(kind))), func(name string) bool {
				return graph.IsSystem(name) || q.Schema.Type(kind, name) != nil
			})
		}
		hints, err = q.search(s)
		return err
	})
	if err != nil {
		return err
	}
	abridged, err := q.Query(q.ctx, q.model, hints, q.run)
	if abridged {
		q.warn("%s", llm.AbridgedWarning)
	}
	if _, bad := errors.AsType[*llm.BadReplyError](err); bad {
		q.warn("the answer rests on search alone, because no query came of the question: %v", err)
		return nil
	}
	return err
}

func (q *inquiry) run(arguments rawjson.Object) error {
	in, err := decode[queryInput](rawjson.Value(arguments))
	if err != nil {
		return err
	}
	if in.Count == "only" {
		in.Count = "" // a number needs rows to cite
	}
	return q.view(in, func(s scene) error {
		found, err := query(q.env, s, in)
		if err != nil {
			return err
		}
		if q.at, q.out.Query, q.out.Rows = in.clocks, arguments, found.Total; found.Total > 0 {
			q.evidence.Say(fmt.Sprintf("The pattern %s has %d matches.", arguments, found.Total))
		}
		for _, row := range found.Rows {
			var parts, ids []string
			for _, name := range slices.Sorted(maps.Keys(row)) {
				q.evidence.Show(s.Node(row[name].ID))
				ids = append(ids, row[name].ID)
				parts = append(parts, name+" = "+string(rawjson.String(row[name].ID)))
			}
			q.evidence.Say("Match: "+strings.Join(parts, ", "), ids...)
		}
		q.evidence.Cut = q.evidence.Cut || found.HasMore
		return nil
	})
}

// addSearch fills the room that the rows have left, since a valid query may still miss the point.
func (q *inquiry) addSearch() error {
	return q.view(q.at, func(s scene) error {
		found, err := q.search(s)
		q.evidence.Show(found...)
		q.evidence.ShowEdges(edgesAmong(s, q.evidence.Nodes))
		return err
	})
}

func (q *inquiry) answer() error {
	if len(q.evidence.Nodes) == 0 {
		return nil
	}
	text, cited, err := q.Answer(q.ctx, q.model, &q.evidence)
	if _, bad := errors.AsType[*llm.BadReplyError](err); bad {
		return fault.New(fault.Unavailable, "%v. That took %d tokens. Use recall, or a larger model", err, q.model.Usage.Total)
	}
	if err != nil {
		return err
	}
	if q.evidence.Cut {
		q.warn("the model was shown only a part of the evidence; query and search give all of it. To show it more, %s", llm.HowToEnlarge)
	}
	q.out.Found, q.out.Answer = len(cited) > 0, text
	q.out.Evidence = each(cited, func(n *graph.Node) citation { return citation{mentionOf(n), n.Text("source")} })
	q.recordUse(idsOf(cited))
	return nil
}
