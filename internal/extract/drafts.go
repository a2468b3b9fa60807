package extract

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// DraftSpace holds a model's replies between their arrival and the change that
// stores what they say. So a document is one change, which undo takes back
// whole, and yet a process that is killed loses none of the model's work.
const DraftSpace = "extraction"

// maxDraftAge is how long a reply is kept for a repeat of the interrupted call.
const maxDraftAge = 7 * 24 * time.Hour

// drafts are the replies about one document that are not stored yet.
type drafts struct {
	memory  *memory.Memory
	prefix  string                    // of the document's keys
	nodeID  string                    // the document's, if it is stored already
	replies map[string]rawjson.Object // by key
	expired []string                  // keys of other documents
}

// loadDrafts takes the stored document too, which is nil if there is none yet.
func loadDrafts(ctx context.Context, m *memory.Memory, documentID string, stored *graph.Node) (*drafts, error) {
	d := &drafts{memory: m, prefix: document.Hash(documentID) + " ", replies: map[string]rawjson.Object{}}
	if stored != nil {
		d.nodeID = documentID
	}
	oldest := moment.Now().Add(-maxDraftAge)
	return d, m.Extras(ctx, DraftSpace, func(e memory.Extra) {
		draft := rawjson.Object(e.Value)
		at, err := moment.Parse(draft.Get("at").Text())
		switch {
		case strings.HasPrefix(e.Key, d.prefix):
			d.replies[e.Key] = rawjson.Object(draft.Get("reply"))
		case err != nil || at < oldest:
			d.expired = append(d.expired, e.Key)
		}
	})
}

func (d *drafts) key(p document.Passage) string { return d.prefix + document.Hash(p.Text) }

// reply returns what the model has said about a passage, or "".
func (d *drafts) reply(p document.Passage) rawjson.Object { return d.replies[d.key(p)] }

func (d *drafts) save(ctx context.Context, p document.Passage, reply rawjson.Object) error {
	d.replies[d.key(p)] = reply
	draft := rawjson.Empty.With("at", rawjson.String(moment.Now().String())).With("reply", rawjson.Value(reply))
	return d.memory.SaveExtras(ctx, memory.Extra{Space: DraftSpace, Key: d.key(p), NodeID: d.nodeID, Value: []byte(draft)})
}

// clear deletes these drafts and the expired ones, as part of the change that stores the findings.
func (d *drafts) clear(c *memory.Change) {
	for _, key := range slices.AppendSeq(d.expired, maps.Keys(d.replies)) {
		c.SaveExtra(memory.Extra{Space: DraftSpace, Key: key})
	}
}
