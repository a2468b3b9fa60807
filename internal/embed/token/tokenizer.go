// Package token turns text into a model's token ids, as its tokenizer.json
// describes. It knows the two kinds that BERT-shaped models use: WordPiece, and
// SentencePiece's Unigram.
package token

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"loregraph/internal/disk"
	"loregraph/internal/lists"
)

// File is the file that Open reads.
const File = "tokenizer.json"

// MaxFile is the most bytes that File may have. A multilingual one has about 17 MB.
const MaxFile = 64 << 20

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	// Start and End are the marks that the model expects around a text.
	Start, End int32
	encode     func(text string) []int32
}

// Open loads the tokenizer in a folder.
func Open(folder string) (*Tokenizer, error) {
	data, err := disk.ReadAtMost(filepath.Join(folder, File), MaxFile)
	if err != nil {
		return nil, err
	}
	t, err := parse(string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", File, err)
	}
	return t, nil
}

// Encode returns the ids of a text, without Start and End. Text that looks
// like a mark, such as "[SEP]", is read as plain text.
func (t *Tokenizer) Encode(text string) []int32 {
	return t.encode(strings.ToValidUTF8(text, " "))
}

func parse(text string) (*Tokenizer, error) {
	if !gjson.Valid(text) {
		return nil, errors.New("not valid JSON")
	}
	file := gjson.Parse(text)
	if file.Get("added_tokens.#(special==false)").Exists() {
		return nil, errors.New("added words are not supported")
	}
	start, end, err := marks(file.Get("post_processor"))
	if err != nil {
		return nil, err
	}
	t := &Tokenizer{Start: start, End: end}
	model, normalizer := file.Get("model"), file.Get("normalizer")
	kind := strings.Join(append(steps(normalizer), steps(file.Get("pre_tokenizer"))...), " ") + " " + model.Get("type").Str
	switch kind {
	case "BertNormalizer BertPreTokenizer WordPiece":
		t.encode, err = newWordPiece(model, normalizer)
	case "Precompiled WhitespaceSplit Metaspace Unigram":
		t.encode, err = newUnigram(model, normalizer, file.Get("added_tokens.#.content").Array())
	default:
		err = fmt.Errorf("the steps %q are not supported", kind)
	}
	return t, err
}

// steps names a step, or those of a sequence.
func steps(step gjson.Result) []string {
	parts := step.Get("pretokenizers").Array()
	if len(parts) == 0 {
		return []string{step.Get("type").Str}
	}
	return lists.Map(parts, func(part gjson.Result) string { return part.Get("type").Str })
}

// marks reads the template for a single text: a mark, the text, a mark.
func marks(processor gjson.Result) (start, end int32, err error) {
	var ids []int32
	for _, name := range processor.Get("single.#.SpecialToken.id").Array() {
		for _, id := range processor.Get("special_tokens").Map()[name.Str].Get("ids").Array() {
			ids = append(ids, int32(id.Int()))
		}
	}
	if len(ids) != 2 || !processor.Get("single.1.Sequence").Exists() {
		return 0, 0, errors.New("only a template of one mark before the text and one after it is supported")
	}
	return ids[0], ids[1], nil
}
