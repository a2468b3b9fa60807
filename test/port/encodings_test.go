package port

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

func TestATableInAnotherEncodingNeedsTheFlag(t *testing.T) {
	s := open(t)
	path := file(t, "x.csv", encoded(charmap.Windows1251, "name;city\nИван;Тверь\n"))
	s.refuses("line 2 is not UTF-8 text", "import", at(path))
	s.refuses("--encoding", "import", at(path, `"strict":true`))
	s.refuses("no encoding", "import", at(path, `"encoding":"russian"`))
	s.shows()
	s.ok("import", at(path, `"encoding":"windows-1251"`))
	s.ok("import", at(file(t, "y.csv", "name\nJosé\n"), `"encoding":"windows-1251"`))
	s.shows(`Иван: entity {"name":"Иван","city":"Тверь"}`, `José: entity {"name":"José"}`)
}

func TestAnUnknownFormatIsBlamedOnItsEncodingOnlyIfThatIsAtFault(t *testing.T) {
	s := open(t)
	s.refuses("--format", "import", at(file(t, "x.dat", "a\n"+strings.Repeat("語", 30_000))))
	s.refuses("--encoding utf-16le", "import", at(file(t, "x.jsonl", "{\x00}\x00\n\x00")))
}
