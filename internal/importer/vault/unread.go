package vault

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"loregraph/internal/document"
	"loregraph/internal/memory"
)

// failure records why a PDF or Word file gave no document, since finding that out again is slow.
type failure struct {
	stamp
	Reason string `json:"reason"`
	// NoText is final. Any other reason may pass, so only a watch relies on it.
	NoText bool `json:"no_text,omitempty"`
}

// isPDFOrWord reports whether a file is one without which a folder of notes is whole. One that can't be read fails no import.
func isPDFOrWord(file string) bool { return document.IsImportable(file) && !document.IsMarkdown(file) }

func failureSpace(folder string) string { return "unread:" + document.Hash(folder) }

func (v *vault) loadFailures(ctx context.Context, m *memory.Memory) error {
	v.failedBefore, v.failed = map[string]failure{}, map[string]failure{}
	return m.Extras(ctx, failureSpace(v.folder), func(e memory.Extra) {
		var f failure
		if json.Unmarshal(e.Value, &f) == nil {
			v.failedBefore[e.Key] = f
		}
	})
}

// knownFailure returns the error that an unchanged file gave before, or nil.
func (v *vault) knownFailure(f noteFile) error {
	known := v.failedBefore[f.file]
	if !known.isCurrentFor(f.info) || !known.NoText && !v.following {
		return nil
	}
	v.failed[f.file] = known
	return errors.New(known.Reason)
}

func (v *vault) noteFailure(f noteFile, err error) {
	v.failed[f.file] = failure{stampOf(f.info), err.Error(), errors.Is(err, document.ErrNoText)}
}

// skipPDFOrWord leaves a file as one that notes may link to. What was stored of it before stays.
func (v *vault) skipPDFOrWord(file string, err error) {
	v.unseen[file] = true
	v.unread = append(v.unread, file)
	v.firstUnread = cmp.Or(v.firstUnread, file+": "+err.Error())
	v.report.Ignore(file, err.Error())
}

func (v *vault) saveFailures(c *memory.Change) {
	space := failureSpace(v.folder)
	for file, f := range v.failed {
		if value := encode(f); value != encode(v.failedBefore[file]) {
			c.SaveExtra(memory.Extra{Space: space, Key: file, Value: []byte(value)})
		}
	}
	for file := range v.failedBefore {
		if _, stillFails := v.failed[file]; !stillFails && !v.unseen["."] {
			c.SaveExtra(memory.Extra{Space: space, Key: file})
		}
	}
}
