package chats

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"loregraph/internal/chat"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/moment"
)

func isPlain(line string) bool {
	return gjson.Get(line, "chat").Exists() && gjson.Get(line, "role").Exists()
}

func readPlain(in io.Reader, job *importer.Job) (all []*chat.Transcript, err error) {
	byID := map[string]*chat.Transcript{}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, 256<<20)
	for number := 1; lines.Scan(); number++ {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		line := gjson.Parse(lines.Text())
		id := line.Get("chat").String()
		m := chat.Message{ID: line.Get("id").String(), Role: line.Get("role").Str, Text: line.Get("text").Str}
		if id == "" || m.Role != graph.RoleUser && m.Role != graph.RoleAssistant {
			job.Report.Skip(fmt.Sprintf("line %d", number), "it needs a chat, and the role user or assistant")
			continue
		}
		if at := line.Get("at").Str; at != "" {
			m.At, err = moment.ParseIn(at, job.Zone)
			if err != nil {
				job.Report.Skip(fmt.Sprintf("line %d", number), "%v", err)
				continue
			}
		}
		if byID[id] == nil {
			byID[id] = &chat.Transcript{ID: id}
			all = append(all, byID[id])
		}
		byID[id].Messages = append(byID[id].Messages, m)
	}
	return all, lines.Err()
}
