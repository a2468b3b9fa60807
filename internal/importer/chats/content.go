package chats

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// content is what a message says, which the sources write as a string, a block, or a list of either.
type content []block

// block has the fields by which the sources tell a text from the rest. Tools' results are never decoded.
type block struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Thought bool   `json:"thought"`
	// Gemini CLI's parts have no type.
	Call   *struct{} `json:"functionCall"`
	Result *struct{} `json:"functionResponse"`
}

// UnmarshalJSONFrom reads any of the forms.
func (c *content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	s := stream{decoder}
	read := func() error {
		var b block
		var into any = &b
		if s.PeekKind() == '"' {
			into = &b.Text
		}
		err := s.value(into)
		if b != (block{}) {
			*c = append(*c, b)
		}
		return err
	}
	if s.PeekKind() == '[' {
		return s.items(read)
	}
	return read()
}

// text joins the blocks that were said.
func (c content) text(between string) string {
	var texts []string
	for _, b := range c {
		isText := b.Type == "" || strings.HasSuffix(strings.ToLower(b.Type), "text") // also input_text and output_text
		if isText && !b.Thought && b.Text != "" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, between)
}
