package embed

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"loregraph/internal/embed/bert"
	"loregraph/internal/embed/hub"
	"loregraph/internal/embed/token"
	"loregraph/internal/embed/vector"
	"loregraph/internal/fault"
)

const (
	// documentWindows bounds the time for one text. The mean of more would say little.
	documentWindows = 16
	marks           = 2  // tokens around each window
	bytesPerToken   = 32 // far above the usual 4; it bounds the work on a huge text
)

// local runs a sentence-transformers model in this process, on one core for each call.
type local struct {
	folder  string
	tokens  *token.Tokenizer
	model   *bert.Model
	pooling pooling
	id      string
	window  int // tokens of text that the model reads at once
}

func openLocal(spec Spec, options Options) (Provider, error) {
	if Missing(spec, options) {
		return nil, fault.New(fault.NotFound, "the model %s is not downloaded yet", spec.Model)
	}
	l := &local{folder: spec.Model}
	if spec.fromHub() {
		l.folder = hub.Folder(options.Cache, spec.Model)
	}
	// A command's first question waits for these, so they run side by side.
	var sum string
	var sumErr, tokensErr, modelErr, poolingErr error
	var group sync.WaitGroup
	group.Go(func() { sum, sumErr = fingerprint(l.folder) })
	group.Go(func() { l.tokens, tokensErr = token.Open(l.folder) })
	l.model, modelErr = bert.Open(l.folder)
	l.pooling, poolingErr = readPooling(l.folder)
	group.Wait()

	err := cmp.Or(tokensErr, modelErr, poolingErr, sumErr)
	if spec.fromHub() && isDamaged(l.folder, sum, sumErr, err) {
		err = fault.New(fault.NotFound, "the download of the model %s is damaged", spec.Model)
	} else if err != nil {
		err = l.unusable(err)
	}
	if err != nil {
		if l.model != nil {
			_ = l.Close()
		}
		return nil, err
	}
	l.id = "local:" + filepath.Base(spec.Model) + "@" + sum
	l.window = l.model.MaxTokens() - marks
	if l.pooling.Window > marks {
		l.window = min(l.window, l.pooling.Window-marks)
	}
	return l, nil
}

func (l *local) unusable(cause error) error {
	return fault.Invalid("the model in %s can't be used: %v. The folder must hold a BERT model with %s, %s and %s; "+
		"if it is a damaged download, delete it and download again.", l.folder, cause, bert.ConfigFile, token.File, bert.WeightsFile)
}

func (l *local) Close() error { return l.model.Close() }

func (l *local) ID() string { return l.id }

func (l *local) IsLocal() bool { return true }

func (l *local) Documents(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		v, err := l.embed(ctx, text, documentWindows)
		if err != nil {
			return nil, err
		}
		vectors[i] = v
	}
	return vectors, nil
}

func (l *local) Query(ctx context.Context, text string) ([]float32, error) {
	return l.embed(ctx, text, 1)
}

// embed returns the mean over windows of equal length.
func (l *local) embed(ctx context.Context, text string, mostWindows int) ([]float32, error) {
	if l.pooling.FoldCase {
		text = strings.ToLower(text)
	}
	most := mostWindows * l.window
	ids := l.tokens.Encode(text[:min(len(text), most*bytesPerToken)])
	ids = ids[:min(len(ids), most)]
	var sum []float32
	for left := max(1, (len(ids)+l.window-1)/l.window); left > 0; left-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n := len(ids) / left
		states, err := l.model.Encode(slices.Concat([]int32{l.tokens.Start}, ids[:n], []int32{l.tokens.End}))
		if err != nil {
			return nil, l.unusable(err)
		}
		if sum == nil {
			sum = make([]float32, states.Stride)
		}
		pooled := n + marks
		if l.pooling.First {
			pooled = 1
		}
		for row := range pooled {
			for i, x := range states.Row(row) {
				sum[i] += x
			}
		}
		ids = ids[n:]
	}
	if !vector.Normalize(sum) {
		return nil, l.unusable(errors.New("its weights give no usable vector"))
	}
	return sum, nil
}
