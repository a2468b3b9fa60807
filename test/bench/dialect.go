package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// dialect is how one family of servers is asked for the same work. A server is
// matched to one by the tool named first.
type dialect struct {
	tool        string
	get, search func(item) call
	edges       func(item) call // nil if there is no such call
	write       func(item) call
	link        func(relation) call
}

var graphDialect = dialect{
	tool:   "add_node",
	get:    func(n item) call { return call{"get_node", fmt.Sprintf(`{"id":%q}`, n.id), n.name} },
	edges:  func(n item) call { return call{"list_edges", fmt.Sprintf(`{"source_id":%q}`, n.id), "part_of"} },
	search: func(n item) call { return call{"search", fmt.Sprintf(`{"query":%q,"limit":10}`, n.name), n.id} },
	write: func(n item) call {
		return call{"add_node", fmt.Sprintf(`{"id":%q,"type":%q,"properties":{"name":%q,"summary":%q}}`, n.id, n.kind, n.name, n.summary), n.id}
	},
	link: func(r relation) call {
		return call{"add_edge", fmt.Sprintf(`{"type":%q,"source_id":%q,"target_id":%q}`, r.kind, r.from, r.to), r.to}
	},
}

func entity(n item) string {
	return fmt.Sprintf(`"name":%q,"entityType":%q,"observations":[%q,%q]`, n.id, n.kind, n.name, n.summary)
}

func officialRelation(r relation) string {
	return fmt.Sprintf(`"from":%q,"to":%q,"relationType":%q`, r.from, r.to, r.kind)
}

var officialDialect = dialect{
	tool:   "create_entities",
	get:    func(n item) call { return call{"open_nodes", fmt.Sprintf(`{"names":[%q]}`, n.id), n.name} },
	search: func(n item) call { return call{"search_nodes", fmt.Sprintf(`{"query":%q}`, n.name), n.id} },
	write:  func(n item) call { return call{"create_entities", `{"entities":[{` + entity(n) + `}]}`, n.id} },
	link: func(r relation) call {
		return call{"create_relations", `{"relations":[{` + officialRelation(r) + `}]}`, r.to}
	},
}

func noteText(n item) string { return n.name + "\n\n" + n.summary + "\n" }

var notesDialect = dialect{
	tool: "write_note",
	get:  func(n item) call { return call{"read_note", fmt.Sprintf(`{"identifier":%q}`, n.id), n.name} },
	edges: func(n item) call {
		return call{"build_context", fmt.Sprintf(`{"url":"memory://%s","depth":1}`, n.id), "part_of"}
	},
	search: func(n item) call {
		return call{"search_notes", fmt.Sprintf(`{"query":%q,"search_type":"text","page_size":10}`, n.name), n.id}
	},
	write: func(n item) call {
		return call{"write_note", fmt.Sprintf(`{"title":%q,"content":%q,"directory":"new"}`, n.id, noteText(n)), n.id}
	},
}

// detectDialect finds out from a server's tools how to talk to it.
func detectDialect(c *conn) (d dialect, tools []string, err error) {
	list, _, err := c.request("tools/list", "{}")
	if err != nil {
		return d, nil, err
	}
	for _, name := range list.Get("tools.#.name").Array() {
		tools = append(tools, name.Str)
	}
	for _, d := range []dialect{graphDialect, officialDialect, notesDialect} {
		if slices.Contains(tools, d.tool) {
			return d, tools, nil
		}
	}
	return d, nil, errors.New("it has none of add_node, create_entities and write_note")
}

// loadByTools stores the corpus through a server's own tools, in batches if it has them.
func loadByTools(c *conn, data corpus) error {
	d, tools, err := detectDialect(c)
	if err != nil {
		return err
	}
	var pending []call
	flush := func() error {
		if len(pending) == 0 {
			return nil
		}
		_, err := c.do(batchOf(pending))
		pending = nil
		return err
	}
	send := func(next call) error {
		if !slices.Contains(tools, "batch") {
			_, err := c.do(next)
			return err
		}
		pending = append(pending, next)
		if len(pending) < 10_000 {
			return nil
		}
		return flush()
	}
	for i := range data.size {
		if err := send(d.write(data.node(i))); err != nil {
			return err
		}
	}
	if err := flush(); err != nil || d.link == nil {
		return err
	}
	for i := range data.size {
		for _, edge := range data.edges(i) {
			if err := send(d.link(edge)); err != nil {
				return err
			}
		}
	}
	return flush()
}

func batchOf(calls []call) call {
	ops := make([]string, len(calls))
	for i, c := range calls {
		ops[i] = fmt.Sprintf(`{"tool":%q,"args":%s}`, c.tool, c.arguments)
	}
	return call{"batch", `{"ops":[` + strings.Join(ops, ",") + `]}`, "results"}
}
