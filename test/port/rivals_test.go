package port

import (
	"testing"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/test/internal/harness"
)

const currentFacts = `{"query":"","type":"_fact"}`

// seedPorts stores facts with one key as they are, with no rule applied.
func (s store) seedPorts(facts ...graph.Node) {
	s.t.Helper()
	harness.Must(s.t, s.Update(s.t.Context(), caller.Caller{}, "seed", func(c *memory.Change) error {
		for _, n := range facts {
			n.Type = graph.Fact
			n.Properties = rawjson.Object(`{"key":"port"}`).With("text", rawjson.String(n.ID))
			if _, err := c.SaveNode(n); err != nil {
				return err
			}
		}
		return nil
	}))
}

func TestDatesDecideBetweenImportedAndStoredFacts(t *testing.T) {
	theirs, ours := open(t), open(t)
	ours.ok("remember", `{"id":"new","text":"6543","key":"port","valid_from":"2025"}`)
	theirs.ok("remember", `{"id":"old","text":"5432","key":"Port","valid_from":"2024"}`)
	path := theirs.export("jsonl")
	harness.Holds(t, ours.ok("import", at(path)).Get("notes").Raw, "ends at 2025-01-01")
	harness.Want(t, ours.ok("timeline", `{"id":"old"}`), "events.#.[id,status]", `[["old","superseded"],["new","active"]]`)
	harness.Want(t, ours.ok("import", at(path)), "[change,notes]", "[[]]")
}

func TestDatesDecideWithinAHandWrittenFile(t *testing.T) {
	s := open(t)
	s.ok("apply_schema", `{"yaml":"edges: {uses: {single: true}}"}`)
	path := file(t, "edges.csv", "source,target,type,valid from\natlas,duckdb,uses,2025-01-01\natlas,sqlite,uses,2024-01-01\n")
	s.ok("import", at(path))
	harness.Want(t, s.ok("list_edges", `{}`), "edges.#.target_id", `["duckdb"]`)
	harness.Want(t, s.ok("import", at(path)), "change", "")
}

func TestRetractingOneOfTwoCopiedRivalsKeepsTheOther(t *testing.T) {
	original, s := open(t), open(t)
	original.seedPorts(graph.Node{ID: "a"}, graph.Node{ID: "b"})
	s.ok("import", at(original.export("jsonl")))
	harness.Want(t, s.ok("search", currentFacts), "count", "2")
	s.ok("remember", `{"retract":"b"}`)
	harness.Want(t, s.ok("search", currentFacts), "nodes.#.id", `["a"]`)
}

func TestAValueStoredByAWrongClockDoesNotComeBack(t *testing.T) {
	ahead := moment.Now().Add(365 * 24 * time.Hour)
	for _, start := range []moment.Time{0, ahead} {
		s := open(t)
		s.seedPorts(graph.Node{ID: "ahead", CreatedAt: ahead, Validity: graph.Validity{ValidFrom: start}})
		harness.Want(t, s.ok("remember", `{"id":"new","text":"new","key":"port"}`), "[node.status,node.valid_to,superseded]", `["active",["ahead"]]`)
		harness.Want(t, s.ok("search", `{"query":"","valid_at":"2990"}`), "nodes.#.id", `["new"]`)
	}
}
