package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"loregraph/internal/args"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/llm"
	"loregraph/internal/llm/ask"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
	"loregraph/schema"
)

// Ask has the caller's language model answer a question from the memory.
var Ask = operation(Traits{Name: "ask", WaitsOnModel: true}, (*call).ask)

// AskRequest is a question in plain words.
type AskRequest struct {
	Question string `json:"question" arg:"required"`
}

// Citation is a node that an answer rests on.
type Citation struct {
	Mention
	Source string `json:"source,omitempty"`
}

// AskReply is the model's answer, with how it came about.
type AskReply struct {
	Found    bool           `json:"found" doc:"The answer rests on evidence"`
	Answer   string         `json:"answer"`
	Evidence []Citation     `json:"evidence"`
	Query    rawjson.Object `json:"query,omitempty" doc:"The arguments of query that the question became"`
	Rows     int            `json:"rows" doc:"How many rows the query matched"`
	Tokens   llm.Usage      `json:"tokens"`
}

// inquiry is one question on its way to an answer.
type inquiry struct {
	*call
	question  ask.Question
	model     *llm.Client
	retrieval *retrieval
	// when is the time that the model's query asked about.
	when     When
	evidence ask.Evidence
	reply    AskReply
}

func (c *call) ask(req AskRequest) (AskReply, error) {
	const longest, mostHits = 4000, 8
	text := strings.TrimSpace(req.Question)
	if text == "" || len(text) > longest {
		return AskReply{}, fault.Invalid("question must have between 1 and %d bytes. Ask one thing in plain words", longest)
	}
	model, err := llm.Open(c.who.Environment)
	if err != nil {
		return AskReply{}, err
	}
	if model == nil {
		message := "ask needs a model, and none is set up. Use recall, which needs none, or " + llm.HowToSetUp
		return AskReply{}, &fault.Error{Code: fault.Unavailable, Message: message, NeedsSetUp: true}
	}
	retrieval, err := c.newRetrieval(search.Query{Text: text, Limit: mostHits}, Filters{})
	if err != nil {
		return AskReply{}, err
	}
	retrieval.withoutTalk = !model.IsLocal()
	q := inquiry{
		call: c, model: model, retrieval: retrieval,
		question: ask.Question{Text: text, Today: c.who.Now().Format(time.DateOnly)},
		evidence: ask.Evidence{Zone: c.who.Zone()},
		reply:    AskReply{Answer: "The memory holds nothing on this.", Evidence: []Citation{}},
	}
	for _, step := range []func() error{q.addQueryRows, q.addSearchHits, q.answer} {
		if err := step(); err != nil {
			return AskReply{}, err
		}
	}
	q.reply.Tokens = model.Usage
	return q.reply, nil
}

// addQueryRows has the model write a query, and takes its rows as evidence.
func (q *inquiry) addQueryRows() error {
	var hints search.Result
	err := q.read(When{}, func(v view) (err error) {
		q.question.Schema = v.state.Schema
		q.question.Undeclared = map[schema.Kind][]string{}
		for _, kind := range []schema.Kind{schema.Node, schema.Edge} {
			q.question.Undeclared[kind] = slices.DeleteFunc(slices.Sorted(maps.Keys(v.typesInUse(kind))), func(name string) bool {
				return graph.IsSystem(name) || v.state.Schema.Type(kind, name) != nil
			})
		}
		hints, err = q.retrieval.run(v)
		return err
	})
	if err != nil {
		return err
	}
	abridged, err := q.question.Query(q.ctx, q.model, nodesOf(hints), q.runQuery)
	if abridged {
		q.warn("%s", llm.AbridgedWarning)
	}
	if _, bad := errors.AsType[*llm.BadReplyError](err); bad {
		q.warn("the answer rests on search alone, because no query came of the question: %v", err)
		return nil
	}
	return err
}

func (q *inquiry) runQuery(arguments rawjson.Object) error {
	req, err := args.DecodeAt[QueryRequest](rawjson.Value(arguments), q.who.Now())
	if err != nil {
		return err
	}
	if req.Count == "only" {
		req.Count = "" // a number needs rows to cite
	}
	return q.read(req.When, func(v view) error {
		found, err := q.query(v, req)
		if err != nil {
			return err
		}
		q.when = req.When
		q.reply.Query, q.reply.Rows = arguments, found.Total
		if found.Total > 0 {
			q.evidence.Say(fmt.Sprintf("The pattern %s has %d matches.", arguments, found.Total))
		}
		for _, row := range found.Rows {
			var parts, ids []string
			for _, name := range slices.Sorted(maps.Keys(row)) {
				q.evidence.Show(v.Node(row[name].ID))
				ids = append(ids, row[name].ID)
				parts = append(parts, name+" = "+string(rawjson.String(row[name].ID)))
			}
			q.evidence.Say("Match: "+strings.Join(parts, ", "), ids...)
		}
		q.evidence.Cut = q.evidence.Cut || found.HasMore
		return nil
	})
}

// addSearchHits fills the room that the rows have left, since a valid query may still miss the point.
func (q *inquiry) addSearchHits() error {
	return q.read(q.when, func(v view) error {
		found, err := q.retrieval.run(v)
		q.evidence.Show(nodesOf(found)...)
		q.evidence.ShowEdges(v.edgesAmong(q.evidence.Nodes))
		return err
	})
}

func (q *inquiry) answer() error {
	if len(q.evidence.Nodes) == 0 {
		return nil
	}
	text, cited, err := q.question.Answer(q.ctx, q.model, &q.evidence)
	if _, bad := errors.AsType[*llm.BadReplyError](err); bad {
		return fault.New(fault.Unavailable, "%v. That took %d tokens. Use recall, or a larger model", err, q.model.Usage.Total)
	}
	if err != nil {
		return err
	}
	if q.evidence.Cut {
		q.warn("the model was shown only a part of the evidence; query and search give all of it. To show it more, %s", llm.HowToEnlarge)
	}
	q.reply.Found, q.reply.Answer = len(cited) > 0, text
	q.reply.Evidence = each(cited, func(n *graph.Node) Citation { return Citation{mentionOf(n), n.Text("source")} })
	q.recordUse(idsOf(cited))
	return nil
}
