package embed

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"

	"loregraph/internal/disk"
	"loregraph/internal/embed/bert"
	"loregraph/internal/embed/hub"
	"loregraph/internal/embed/token"
	"loregraph/internal/fault"
)

// Progress says how much of one file a download has fetched.
type Progress = hub.Progress

var (
	configFile = hub.File{Name: bert.ConfigFile, Limit: bert.MaxConfig, Check: bert.Check}
	largeFiles = []hub.File{{Name: token.File, Limit: token.MaxFile}, {Name: bert.WeightsFile, Limit: bert.MaxWeights}}
	// The small files come first, so that an unsuitable model is refused early.
	embedderFiles = slices.Concat([]hub.File{
		configFile, {Name: modulesFile, Limit: bert.MaxConfig, Optional: true}, {Name: poolingFile, Limit: bert.MaxConfig, Optional: true},
		{Name: settingsFile, Limit: bert.MaxConfig, Optional: true, Check: func(folder string) error {
			_, err := readRecipe(folder)
			return err
		}},
	}, largeFiles)
)

// Download fetches the model of a local Spec into the cache. It does nothing
// for a model that is there already, a folder, or a remote provider. A failed
// download leaves nothing behind, and several processes may call it at once.
// report may be nil.
func Download(ctx context.Context, spec Spec, options Options, report func(Progress)) error {
	if spec.Kind != Local || filepath.IsAbs(spec.Model) {
		return nil
	}
	return hub.Download(ctx, options.env(), options.Cache, spec.Model, embedderFiles, report)
}

// encoder is a tokenizer with its model.
type encoder struct {
	folder string
	tokens *token.Tokenizer
	model  *bert.Model
}

func openEncoder(model string, options Options) (encoder, error) {
	e := encoder{folder: model}
	if !filepath.IsAbs(model) {
		if e.folder = hub.Folder(options.Cache, model); !disk.Exists(e.folder) {
			return e, fault.New(fault.NotFound, "the model %s is not downloaded yet", model)
		}
	}
	var err error
	if e.tokens, err = token.Open(e.folder); err == nil {
		e.model, err = bert.Open(e.folder)
	}
	if err != nil {
		return e, e.unusable(err)
	}
	return e, nil
}

// Close releases the model's file.
func (e encoder) Close() error { return e.model.Close() }

func (e encoder) unusable(cause error) error {
	return fault.Invalid("the model in %s can't be used: %v. The folder must hold a BERT model with %s, %s and %s; "+
		"if it is a damaged download, delete it and download again.", e.folder, cause, bert.ConfigFile, token.File, bert.WeightsFile)
}

// encode returns the first tokens of a text.
func (e encoder) encode(text string, most int) []int32 {
	const bytesPerToken = 32 // far above the usual 4, and it bounds the work on a huge text
	ids := e.tokens.Encode(text[:min(len(text), most*bytesPerToken)])
	return ids[:min(len(ids), most)]
}

// marked puts the model's marks around tokens.
func (e encoder) marked(ids []int32) []int32 {
	return slices.Concat([]int32{e.tokens.Start}, ids, []int32{e.tokens.End})
}

// fingerprint tells apart models of one name, such as a folder trained anew.
func fingerprint(folder string) (string, error) {
	sum := crc32.NewIEEE()
	for _, f := range embedderFiles {
		file, err := os.Open(filepath.Join(folder, f.Name))
		if f.Optional && os.IsNotExist(err) {
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = io.Copy(sum, file)
		if _ = file.Close(); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%08x", sum.Sum32()), nil
}
