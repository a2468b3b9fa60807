package embed

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"loregraph/internal/embed/bert"
	"loregraph/internal/embed/hub"
	"loregraph/internal/embed/token"
)

// Progress says how much of one file a download has fetched.
type Progress = hub.Progress

// modelFiles has the small files first, so that an unsuitable model is refused early.
var modelFiles = []hub.File{
	{Name: bert.ConfigFile, Limit: bert.MaxConfig, Check: bert.Check},
	{Name: modulesFile, Limit: bert.MaxConfig, Optional: true},
	{Name: poolingFile, Limit: bert.MaxConfig, Optional: true},
	{Name: settingsFile, Limit: bert.MaxConfig, Optional: true, Check: func(folder string) error {
		_, err := readPooling(folder)
		return err
	}},
	{Name: token.File, Limit: token.MaxFile},
	{Name: bert.WeightsFile, Limit: bert.MaxWeights},
}

// Download fetches the model of a local Spec into the cache. It does nothing
// for a model that is there already, a folder, or a remote provider. A failed
// download leaves nothing behind, and several processes may call it at once.
// report may be nil.
func Download(ctx context.Context, spec Spec, options Options, report func(Progress)) error {
	if spec.Kind != Local || filepath.IsAbs(spec.Model) {
		return nil
	}
	return hub.Download(ctx, options.Env, options.Cache, spec.Model, modelFiles, report)
}

// fingerprint tells apart models of one name, such as a folder trained anew.
func fingerprint(folder string) (string, error) {
	sum := crc32.NewIEEE()
	for _, f := range modelFiles {
		file, err := os.Open(filepath.Join(folder, f.Name))
		if f.Optional && os.IsNotExist(err) {
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = io.Copy(sum, file)
		_ = file.Close()
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%08x", sum.Sum32()), nil
}
