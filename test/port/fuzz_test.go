package port

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fuzzImport puts any text after a good line. The import must go through, and keep that line.
func fuzzImport(f *testing.F, name, before string, seeds ...string) {
	s, path := open(f), filepath.Join(f.TempDir(), name)
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(before+text), 0o600); err != nil {
			t.Fatal(err)
		}
		reply := store{s.Memory, t}.call("import", at(path, `"dry_run":true`))
		if reply.Get("error.code").Str == "invalid_argument" && strings.Contains(text, "loregraph") {
			return // the header of a newer version
		}
		if reply.Get("nodes").Int() < 1 {
			t.Errorf("the good line was lost: %s", reply.Raw)
		}
	})
}

func FuzzEntities(f *testing.F) {
	fuzzImport(f, "m.jsonl", atlas+"\n", clean, ana[:50], `{"entities":[`+ana+`,3],"relations":{}}`, `{"a":"\`, `{"type":"entity","name":"x","observations":[{"text":[]}]}`)
}

func FuzzOwn(f *testing.F) {
	const node = `{"kind":"node","id":"a","type":"note","properties":{},"created_at":"2025-01-01"}`
	fuzzImport(f, "m.jsonl", node+"\n", node, `{"kind":"loregraph","version":1,"nodes":9,"schema":"nodes: {a: {description: b}}"}`,
		`{"kind":"edge","id":"e","type":"x","source_id":"a","target_id":"b","valid_to":2020}`)
}

func FuzzRows(f *testing.F) {
	fuzzImport(f, "x.csv", "id,name,type,n,properties,valid_to\na,A,note\n", `b,"x""y",,"1,5","{""k"":1}",2020`, "\"", "\"a\"b,\r\r\n,,,,,,,x", `="1"`)
}

func FuzzHeadings(f *testing.F) {
	s, path := open(f), filepath.Join(f.TempDir(), "x.csv")
	for _, seed := range []string{"sep=;\nFrom;To;;a;a\n1;2;3;4;5", "title\n\"ID\"|Name\n1|2", "sep=\"\nid\"name"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		reply := store{s.Memory, t}.call("import", at(path, `"dry_run":true,"format":"csv"`))
		if !reply.Get("success").Bool() && reply.Get("error.code").Str != "invalid_argument" {
			t.Error(reply.Raw)
		}
	})
}
