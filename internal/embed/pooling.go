package embed

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/embed/bert"
	"loregraph/internal/textfile"
)

// The files in which sentence-transformers says how token vectors become one vector.
const (
	modulesFile  = "modules.json"
	poolingFile  = "1_Pooling/config.json"
	settingsFile = "sentence_bert_config.json"
)

// pooling is what those files say. Without them a model takes the mean of as
// many tokens as it can read.
type pooling struct {
	Window   int    `json:"max_seq_length"`
	FoldCase bool   `json:"do_lower_case"`
	Mean     bool   `json:"pooling_mode_mean_tokens"`
	First    bool   `json:"pooling_mode_cls_token"`
	Max      bool   `json:"pooling_mode_max_tokens"`
	Mode     string `json:"pooling_mode"` // the newer spelling of the three above
}

func readPooling(folder string) (pooling, error) {
	p := pooling{Mean: true}
	var modules []struct {
		Type string `json:"type"`
	}
	if err := errors.Join(readJSON(folder, modulesFile, &modules), readJSON(folder, poolingFile, &p), readJSON(folder, settingsFile, &p)); err != nil {
		return p, err
	}
	for _, module := range modules {
		switch name := module.Type[strings.LastIndex(module.Type, ".")+1:]; name {
		case "Transformer", "Pooling", "Normalize":
		default:
			return p, fmt.Errorf("its module %q is not supported", name)
		}
	}
	if p.Mode != "" {
		p.Mean, p.First = p.Mode == "mean", p.Mode == "cls"
	}
	if p.Mean == p.First || p.Max {
		return p, errors.New("only pooling by the mean or by the first token is supported")
	}
	return p, nil
}

// readJSON leaves into as it is if there is no such file.
func readJSON[T any](folder, name string, into *T) error {
	data, err := disk.ReadAtMost(filepath.Join(folder, name), bert.MaxConfig)
	if os.IsNotExist(err) {
		return nil
	}
	if err == nil {
		err = json.NewDecoder(textfile.NewReader(bytes.NewReader(data), "")).Decode(into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
