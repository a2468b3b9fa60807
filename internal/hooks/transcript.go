package hooks

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"loregraph/internal/chat"
	"loregraph/internal/disk"
)

// readEnd returns a transcript from an offset on, but at most its last megabytes.
// A transcript that can't be read is empty, since the hook can do without it.
func readEnd(path string, offset int64) []byte {
	const most = 4 << 20
	info := disk.Stat(path)
	if info == nil || !info.Mode().IsRegular() || info.Size() <= offset {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	end := make([]byte, min(most, info.Size()-offset))
	n, _ := file.ReadAt(end, info.Size()-int64(len(end)))
	return end[:n]
}

// geminiHasCompressed looks for the line with which Gemini CLI ends its summary
// of a chat, since no event tells of that. Quotes in what was said are escaped, so they can't match.
func geminiHasCompressed(transcript string, offset int64) bool {
	return bytes.Contains(readEnd(transcript, offset), []byte(`"text":"Got it. Thanks for the additional context!"`))
}

// finalReply returns the last thing that the assistant has said in a turn.
func (e event) finalReply() string {
	switch {
	case e.client == vsCode && e.text == "":
		return vsCodeReply(e.transcript)
	case e.client == gemini && e.text == "[no response text]":
		return ""
	case e.client == gemini:
		return geminiReply(e.text, e.transcript)
	}
	return e.text
}

// geminiReply cuts off what the model said between its calls of tools, which Gemini CLI puts
// before the reply, and the streamed pieces that it repeats after it.
func geminiReply(whole, transcript string) string {
	for _, line := range slices.Backward(bytes.Split(readEnd(transcript, 0), []byte("\n"))) {
		var entry struct {
			Type    string `json:"type"`
			Content string `json:"content"`
		}
		if json.Unmarshal(line, &entry) != nil || entry.Type != "gemini" {
			continue
		}
		last := strings.TrimSpace(entry.Content)
		at := strings.LastIndex(whole, last)
		// A <private> that starts before the reply may reach into it.
		if last != "" && at >= 0 && !chat.HasPrivate(whole[:at]) {
			return last
		}
		break
	}
	return whole
}

// vsCodeReply reads the reply that VS Code leaves out of its event. It has written the transcript by then.
func vsCodeReply(transcript string) string {
	for _, line := range slices.Backward(bytes.Split(readEnd(transcript, 0), []byte("\n"))) {
		var entry struct {
			Type string `json:"type"`
			Data struct {
				Content string            `json:"content"`
				Tools   []json.RawMessage `json:"toolRequests"`
			} `json:"data"`
		}
		switch {
		case json.Unmarshal(line, &entry) != nil:
		case entry.Type == "user.message", len(entry.Data.Tools) > 0:
			return "" // the turn has no final reply
		case entry.Type == "assistant.message":
			return strings.TrimSpace(entry.Data.Content)
		}
	}
	return ""
}
