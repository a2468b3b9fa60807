package dream

import (
	"context"
	"fmt"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/schema"
)

// Dismiss keeps a finding out of the queue until its nodes change, or its chat has
// grown much. Only hashes and times are stored, so nothing of a node remains after its purge.
func (d *Dreamer) Dismiss(ctx context.Context, id string, meaning Meaning) (*Finding, error) {
	f, _, err := d.find(ctx, id, meaning)
	if err != nil {
		return nil, err
	}
	if f == nil {
		return nil, fault.ForPerson(fault.New(fault.NotFound, `no finding has the id %s; it may have been mended. dreaming with focus "issues" lists those that are open`, fault.Quote(id)),
			"That question is no longer open. It may have been settled meanwhile.")
	}
	return f, d.dismiss(ctx, f)
}

func (d *Dreamer) dismiss(ctx context.Context, f *Finding) error {
	entry := memory.Extra{Space: dismissedSpace, Key: f.ID, Value: []byte(f.fingerprint(f.types()))}
	if f.Kind == Undistilled {
		entry.Value = []byte(f.upTo.String())
	}
	if len(f.nodes)+len(f.edges) > 0 && len(f.NodeIDs) > 0 {
		entry.NodeID = f.NodeIDs[0]
	}
	if err := d.scope.SaveExtras(ctx, entry); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.dismissed[f.ID] = string(entry.Value)
	return nil
}

// Reopen takes a dismissal back. It does nothing if there is none.
func (d *Dreamer) Reopen(ctx context.Context, id string, meaning Meaning) error {
	_, c, err := d.find(ctx, id, meaning)
	if err != nil {
		return err
	}
	ids := append([]string{id}, c.earlierIDs...)
	entries := lists.Map(ids, func(id string) memory.Extra { return memory.Extra{Space: dismissedSpace, Key: id} })
	if err := d.scope.SaveExtras(ctx, entries...); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, id := range ids {
		delete(d.dismissed, id)
	}
	return nil
}

// dismissal returns the fingerprint that a candidate's finding had when it was dismissed, if it was.
func (d *Dreamer) dismissal(c candidate) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, id := range c.earlierIDs {
		if fingerprint := d.dismissed[id]; fingerprint != "" {
			return fingerprint
		}
	}
	return d.dismissed[c.id]
}

// open returns the finding of a candidate, unless it is fixed or dismissed.
func (d *Dreamer) open(s *checker, c candidate) *Finding {
	f := s.check(c)
	if fingerprint := d.dismissal(c); f != nil && fingerprint != "" && s.isUnchanged(f, fingerprint) {
		return nil
	}
	return f
}

// isUnchanged reports whether a finding is as it was when it had a fingerprint. The
// rename of a type is no change to its rows, so the earlier names are tried too.
func (s *checker) isUnchanged(f *Finding, fingerprint string) bool {
	kind := schema.Node
	if len(f.edges) > 0 {
		kind = schema.Edge
	}
	var choices [2][]string
	for i, name := range f.types() {
		choices[i] = append([]string{name}, s.earlierNames(kind, name)...)
	}
	return slices.ContainsFunc(choices[0], func(first string) bool {
		return slices.ContainsFunc(choices[1], func(second string) bool { return f.fingerprint([2]string{first, second}) == fingerprint })
	})
}

// earlierNames returns some of the names that a type's rows may have had.
func (s *checker) earlierNames(kind schema.Kind, name string) []string {
	const most = 16 // a type may have thousands of aliases
	names := s.state.Schema.EarlierNames(kind, name)
	return names[:min(len(names), most)]
}

// types returns those of the finding's nodes or edges, of which it has two at most.
func (f *Finding) types() (types [2]string) {
	for i, n := range f.nodes {
		types[i] = n.Type
	}
	for i, e := range f.edges {
		types[i] = e.Type
	}
	return types
}

// fingerprint is a hash of the finding's nodes or edges, as if they had these types.
// Fingerprints are stored, so the way to compute one must not change.
func (f *Finding) fingerprint(types [2]string) string {
	var nodes [2]string
	for i, n := range f.nodes {
		nodes[i] = digest(n.ID, types[i], n.Labels, string(n.Properties), validityText(n.Validity))
	}
	text := min(nodes[0], nodes[1]) + max(nodes[0], nodes[1]) // whichever node is named first
	for i, e := range f.edges {
		fields := fmt.Sprintf("{%s %s %s %s %s %s %s}", e.ID, types[i], e.SourceID, e.TargetID, e.Properties, e.CreatedAt, validityText(e.Validity))
		text = digest(text, fields)
	}
	return digest(text)
}

func validityText(v graph.Validity) string { return fmt.Sprintf("{%s %s}", v.ValidFrom, v.ValidTo) }
