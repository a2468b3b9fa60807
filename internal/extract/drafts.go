package extract

import (
	"context"
	"strings"
	"time"

	"loregraph/internal/document"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// DraftSpace holds a model's replies between their arrival and the change that
// stores what they say. So a document is one change, which undo takes back
// whole, and yet a process that is killed loses none of the model's work.
const DraftSpace = "extraction"

// draftLife is how long a reply waits for the same call to be made again.
const draftLife = 7 * 24 * time.Hour

// drafts are the replies about one document that are not stored yet.
type drafts struct {
	memory  *memory.Memory
	prefix  string                    // of the document's keys
	nodeID  string                    // the document's, if it is stored already
	replies map[string]rawjson.Object // by key
	expired []string                  // keys of other documents
}

func loadDrafts(ctx context.Context, m *memory.Memory, documentID string) (*drafts, error) {
	d := &drafts{memory: m, prefix: document.Hash(documentID) + " ", replies: map[string]rawjson.Object{}}
	err := m.Read(func(s *memory.State) error {
		if s.Graph.Node(documentID) != nil {
			d.nodeID = documentID
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	oldest := moment.Of(time.Now().Add(-draftLife))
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

func (d *drafts) keep(ctx context.Context, p document.Passage, reply rawjson.Object) error {
	d.replies[d.key(p)] = reply
	draft := rawjson.Empty.With("at", rawjson.String(moment.Of(time.Now()).String())).With("reply", rawjson.Value(reply))
	return d.memory.SaveExtras(ctx, memory.Extra{Space: DraftSpace, Key: d.key(p), NodeID: d.nodeID, Value: []byte(draft)})
}

// clear deletes the drafts together with the change that stores them.
func (d *drafts) clear(c *memory.Change) {
	for key := range d.replies {
		c.SaveExtra(memory.Extra{Space: DraftSpace, Key: key})
	}
	for _, key := range d.expired {
		c.SaveExtra(memory.Extra{Space: DraftSpace, Key: key})
	}
}
