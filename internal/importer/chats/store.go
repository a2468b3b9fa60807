package chats

import (
	"cmp"

	"loregraph/internal/chat"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/memory"
	"loregraph/internal/project"
	"loregraph/internal/secrets"
	"loregraph/internal/wording"
)

// prepare does all that needs no lock, and returns the write.
func (r *reading) prepare() (importer.Apply, error) {
	chats := joinAll(r.chats)
	var ready []chat.Transcript
	folders := map[string]project.Folder{}
	excluded := map[string]bool{}
	for i, t := range chats {
		if t.source.hasHooks {
			if r.job.CaptureFault != "" {
				return nil, fault.New(fault.Unavailable, "nothing was imported: %s", r.job.CaptureFault)
			}
			r.applyRules(t, excluded)
		}
		clean, err := r.clean(t)
		if err != nil {
			return nil, err
		}
		if _, known := folders[clean.Folder]; !known {
			folders[clean.Folder] = project.Locate(clean.Folder, r.job.HomeFolder)
		}
		ready = append(ready, clean)
		r.job.Progress("Checking chats", i+1, len(chats))
	}
	r.chats = nil
	if r.counts.Excluded > 0 {
		r.job.Report.Note("%s from excluded folders stayed out. `loregraph capture` lists those folders", wording.Count(r.counts.Excluded, "message"))
	}
	if r.unplaced > 0 {
		r.job.Report.Note("the folder of %s is not known, so no exclusion could apply", wording.Count(r.unplaced, "chat"))
	}
	if r.lostIDs > 0 {
		r.job.Report.Note("the id of %s is taken or can't be used, so the memory chooses another", wording.Count(r.lostIDs, "message"))
	}
	if r.counts.Paused > 0 {
		r.job.Report.Note("%s from when capture was paused stayed out", wording.Count(r.counts.Paused, "message"))
	}
	return func(change *memory.Change) error { return r.store(change, ready, folders) }, nil
}

// applyRules drops what a hook would not have captured. A reply goes with its prompt, which it may quote.
func (r *reading) applyRules(t *transcript, excluded map[string]bool) {
	rules := r.job.Capture
	isExcluded := func(folder string) bool {
		if _, known := excluded[folder]; !known {
			excluded[folder] = rules.Excludes(folder)
		}
		return excluded[folder]
	}
	var kept []message
	var withholding chat.Withholding
	var dropped *int // the count of the latest cause
	for _, m := range t.messages {
		staysOut := true
		switch {
		case isExcluded(m.folder), isExcluded(t.folder): // the folder in which a chat began counts after its agent has left it
			dropped = &r.counts.Excluded
		case rules.PausedAt(m.At):
			dropped = &r.counts.Paused
		default:
			staysOut = false
		}
		if m.Role == graph.RoleUser {
			withholding.NotePrompt(staysOut)
		} else if withholding.NoteReply() {
			staysOut = true
		}
		if !staysOut {
			kept = append(kept, m)
			continue
		}
		*dropped++
		t.title = "" // the client may have made it from these words
	}
	if len(kept) > 0 {
		t.folder = cmp.Or(t.folder, kept[0].folder)
		if t.folder == "" && len(rules.Excluded) > 0 {
			r.unplaced++
		}
	}
	t.messages = kept
}

// clean removes what may not be kept. Only the messages that the memory lacks
// count against the budget, and only their credentials are reported.
func (r *reading) clean(t *transcript) (chat.Transcript, error) {
	clean := chat.Transcript{
		ID: r.job.Secrets.Text(t.id), Client: r.job.Secrets.Text(cmp.Or(t.client, t.source.name)),
		Folder: r.job.Secrets.Text(t.folder),
	}
	stored := map[string]bool{}
	err := r.job.Memory.Read(func(s *memory.State) error {
		if n := s.Graph.Node(chat.NodeID(clean.ID)); n != nil {
			stored[n.Text("title")] = true
			for _, m := range s.Graph.Messages(n) {
				stored[m.Text("text")] = true
			}
		}
		r.dropTakenIDs(s.Graph, chat.NodeID(clean.ID), t.messages)
		return nil
	})
	if err != nil {
		return clean, err
	}
	var lost []secrets.Fingerprint // by this turn's prompts, which its reply may repeat
	cleanText := func(text string) string {
		if stored[text] || r.job.Secrets == nil {
			return chat.Clean(text, nil)
		}
		var trial secrets.Filter
		cleaned := chat.Clean(text, &trial)
		lost = append(lost, trial.Fingerprints()...)
		if trial.Removed() > 0 && !stored[cleaned] {
			return chat.Clean(text, r.job.Secrets)
		}
		return cleaned
	}
	clean.Title = cleanText(t.title)
	for _, m := range t.messages {
		const idsAndRole = 100 // bytes
		if m.Role == graph.RoleUser {
			m.Text = cleanText(m.Text)
		} else {
			m.Text = cleanText(secrets.RemoveKnown(m.Text, lost))
			lost = nil
		}
		if !stored[m.Text] {
			err = cmp.Or(r.job.Budget.AddNodes(1, m.Text), r.job.Budget.AddItems(2, idsAndRole+importer.StoredSize(m.Text)))
		}
		if err := r.stop(err); err != nil {
			return clean, err
		}
		clean.Messages = append(clean.Messages, m.Message)
	}
	return clean, nil
}

// dropTakenIDs lets the memory choose an id where the source's can't be used. Many sources number each chat's messages from 1.
func (r *reading) dropTakenIDs(g *graph.Graph, chatID string, messages []message) {
	for i, m := range messages {
		if m.ID == "" {
			continue
		}
		isFree := cmp.Or(r.chatOfID[m.ID], chatID) == chatID
		if n := g.Node(m.ID); n != nil {
			isFree = g.ChatOf(n) != nil && g.ChatOf(n).ID == chatID
		}
		if isFree && r.job.Secrets.Text(m.ID) == m.ID {
			r.chatOfID[m.ID] = chatID
		} else {
			messages[i].ID = ""
			r.lostIDs++
		}
	}
}

func (r *reading) store(change *memory.Change, ready []chat.Transcript, folders map[string]project.Folder) error {
	purged, err := chat.ReadPurged(r.ctx, r.job.Memory, change)
	if err != nil {
		return err
	}
	report := r.job.Report
	for i, t := range ready {
		// The credentials are gone already, so Store needs no filter.
		stored, err := chat.Store(change, t, chat.Options{Whole: true, Folder: folders[t.Folder], Purged: purged})
		if err := r.stop(err); err != nil {
			return err
		}
		r.counts.Added += stored.Chats
		r.counts.Messages += stored.Messages
		r.counts.KnownMessages += stored.Known
		r.counts.Purged += stored.Purged
		switch {
		case stored.Refused > 0:
			report.Skip("chat "+t.ID, "its id is taken by another node")
		case stored.Chats == 0 && stored.Messages+stored.Known > 0:
			r.counts.Known++
		}
		r.job.Progress("Storing chats", i+1, len(ready))
	}
	if r.counts.Purged > 0 {
		report.Note("%s that you have purged stayed out", wording.Count(r.counts.Purged, "message"))
	}
	delta := change.Delta()
	report.Nodes, report.Edges, report.Merged = countNew(delta.Nodes), countNew(delta.Edges), r.counts.Known+r.counts.KnownMessages
	for _, p := range delta.Nodes {
		if p.Before != nil && p.After != nil && p.After.Type == graph.Message && p.Before.ValidFrom != p.After.ValidFrom {
			report.Updated++
		}
	}
	return nil
}

func countNew[T graph.Node | graph.Edge](pairs []graph.Pair[T]) (n int) {
	for _, p := range pairs {
		if p.Before == nil {
			n++
		}
	}
	return n
}
