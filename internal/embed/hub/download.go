// Package hub downloads a model's files from Hugging Face or a mirror of it.
package hub

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"loregraph/internal/disk"
	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

// File is one file of a model.
type File struct {
	Name     string
	Optional bool
	// Limit is the most bytes that it may have.
	Limit int64
	// Check, if set, may refuse the files so far, before larger ones are fetched.
	Check func(folder string) error
}

// Progress says how many bytes of a file have come. Total is -1 if the hub did not say.
type Progress struct {
	File        string
	Done, Total int64
}

// Folder returns where the cache keeps the model "owner/name". The folder
// exists only once it is complete.
func Folder(cache, model string) string {
	return filepath.Join(cache, strings.ReplaceAll(model, "/", "--"))
}

// Download fetches the files of a model into Folder, unless that exists. All
// files come from one revision, and are checked against the hub's checksums.
// Of several processes one downloads and the rest wait. A request that fails
// is made again, and goes on where the file broke off. It reads HF_ENDPOINT,
// HF_TOKEN, HF_HUB_OFFLINE and HF_HUB_DOWNLOAD_TIMEOUT. report may be nil.
func Download(ctx context.Context, env endpoint.Env, cache, model string, files []File, report func(Progress)) error {
	folder := Folder(cache, model)
	if disk.Exists(folder) {
		return nil
	}
	source, err := newSource(env, model, report)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(cache, disk.FolderMode); err != nil {
		return err
	}
	lock := flock.New(folder + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if disk.Exists(folder) {
		return nil
	}
	disk.RemoveDrafts(cache, filepath.Base(folder)+".draft")
	draft := disk.Draft(folder)
	defer os.RemoveAll(draft)
	for _, file := range files {
		if err := source.fetch(ctx, file, draft); err != nil {
			return err
		}
		if file.Check != nil {
			if err := file.Check(draft); err != nil {
				return fault.Invalid("the model %s can't be used: %v. Choose another model.", model, err)
			}
		}
	}
	return os.Rename(draft, folder)
}

func newSource(env endpoint.Env, model string, report func(Progress)) (*source, error) {
	switch strings.ToLower(env.Get("HF_HUB_OFFLINE")) {
	case "1", "on", "yes", "true":
		return nil, fault.New(fault.Unavailable, "the model %s is not downloaded, and HF_HUB_OFFLINE is set. Unset it, or name a folder.", model)
	}
	hub, err := endpoint.New("HF_ENDPOINT", cmp.Or(env.Get("HF_ENDPOINT"), "https://huggingface.co"), env.Get("HF_TOKEN"))
	if err != nil {
		return nil, err
	}
	s := &source{hub: hub, model: model, revision: mainBranch, timeout: 30 * time.Second, report: report}
	if seconds, err := strconv.ParseFloat(env.Get("HF_HUB_DOWNLOAD_TIMEOUT"), 64); err == nil && seconds > 0 {
		s.timeout = time.Duration(min(seconds, 24*60*60) * float64(time.Second))
	}
	return s, nil
}
