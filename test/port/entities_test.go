package port

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"loregraph/schema"
	"loregraph/test/internal/harness"
)

const (
	ana   = `{"type":"entity","name":"Ana","entityType":"person","observations":["Vive en Logroño"]}`
	atlas = `{"type":"entity","name":"Atlas","entityType":"project","observations":[]}`
	works = `{"type":"relation","from":"Ana","to":"Atlas","relationType":"works_on"}`
	clean = ana + "\n" + atlas + "\n" + works + "\n"
)

var cleanPicture = []string{`Ana: person {"name":"Ana"}`, `Atlas: project {"name":"Atlas"}`, `Ana * Vive en Logroño`, `Ana -works_on-> Atlas {}`}

func TestOfficialFile(t *testing.T) {
	s, path := open(t), harness.Testdata("imports/official.jsonl")
	counts(t, s.ok("import", at(path, `"dry_run":true`)), `[5,2,5,[]]`)
	if state := s.state(); state.Seq != 0 || state.Graph.NodeCount() != 0 {
		t.Fatal("a dry run changed the memory")
	}
	report := s.ok("import", at(path))
	counts(t, report, `[5,2,5,[]]`)
	harness.Want(t, report, `notes.#(%"*Ledger*placeholder*")#|#`, "1")
	s.shows(
		`Billing API: project {"name":"Billing API","createdAt":"2025-02-03T10:00:00Z","version":2}`,
		`Ana Lima: person {"name":"Ana Lima","entityType":"Person"}`,
		`Tom Berg: person {"name":"Tom Berg"}`,
		`Use queues: design_decision {"name":"Use queues","entityType":"Design Decision"}`,
		`Ledger: placeholder {"name":"Ledger"}`,
		`Billing API * Listens on port 5432`, `Ana Lima * Prefers short reviews`, `Ana Lima * Lives in Porto`,
		`Ana Lima * Speaks Japanese`, `Use queues * Chosen because retries were piling up`,
		`Ana Lima -works_on-> Billing API {"relationType":"works on"}`, `Billing API -depends_on-> Ledger {}`)
	if now := s.state().Schema; now.Revision != 1 || now.Type(schema.Node, "design_decision") == nil || now.Type(schema.Edge, "depends_on") == nil {
		t.Errorf("the schema is\n%s", now.YAML())
	}
	harness.Want(t, s.ok("search", `{"query":"Japanese","type":"_fact"}`), "nodes.0.properties.source", `"official.jsonl"`)
	harness.Want(t, s.ok("import", at(path)), "change", "")

	s.ok("undo", `{}`)
	s.shows()
	if s.state().Schema.Type(schema.Node, "design_decision") != nil {
		t.Error("undo left the new type in the schema")
	}
}

func encoded(to encoding.Encoding, text string) string {
	text, _ = to.NewEncoder().String(text)
	return text
}

func TestOrdinaryFilesReadLikeCleanOnes(t *testing.T) {
	s := open(t)
	untagged := strings.NewReplacer(`"type":"entity",`, "", `"type":"relation",`, "")
	for name, text := range map[string]string{
		"BOM and CRLF":    "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"),
		"pasted":          "```json\n// ours\n" + clean + "```",
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"one line":        ana + atlas + " " + works,
		"a list":          "[\n" + ana + ",\n" + atlas + ",\n" + works + "\n]",
		"indented":        strings.ReplaceAll(clean, `,"`, ",\n  \""),
		"one graph":       untagged.Replace(`{"entities":[` + ana + `,` + atlas + `],"relations":[` + works + `]}`),
		"by name":         `{"entities":{"Ana":{"entityType":"person","observations":["Vive en Logroño"]},"Atlas":` + atlas + `},"relations":[` + works + `]}`,
		"plain type":      strings.NewReplacer("entityType", "type", "relationType", "type").Replace(untagged.Replace(clean)),
		"last comma":      strings.ReplaceAll(clean, "}", ",}"),
		"marked":          `{"type":"_aim","source":"mcp-knowledge-graph"}` + "\n" + clean,
		"notes of saving": strings.ReplaceAll(clean, `"type"`, `"_savedAt":"2025-03-01T09:00:00Z","_type"`),
		"wrapped":         strings.NewReplacer(`"entity",`, `"entity","data":{`, `"relation",`, `"relation","data":{`, "}", "}}").Replace(clean),
		"other ends":      strings.NewReplacer(`"from"`, `"from_entity"`, `"to"`, `"to_entity"`).Replace(clean),
		"own relations":   strings.Replace(ana, "}", `,"relations":[{"relationType":"works_on","to":"Atlas"}]}`, 1) + atlas,
		"own lines":       `{"type":"observation","entityName":"Ana","contents":["Vive en Logroño"]}` + strings.Replace(clean, `"Vive en Logroño"`, "", 1),
		"snake case":      strings.NewReplacer("entityType", "entity_type", "relationType", "relation_type").Replace(clean),
		"UTF-16":          encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean),
	} {
		t.Log(name)
		counts(t, s.load("memory.json", text), `[2,1,1,[]]`)
		s.shows(cleanPicture...)
		s.ok("undo", `{}`)
	}
	legacy := file(t, "memory.json", encoded(charmap.Windows1252, clean))
	s.refuses("--encoding", "import", at(legacy))
	s.ok("import", at(legacy, `"encoding":"windows-1252"`))
	s.shows(cleanPicture...)
}

func TestExportWithKindsInCapitals(t *testing.T) {
	s := open(t)
	s.load("m.jsonl", clean)
	text := strings.ReplaceAll(read(t, s.export("jsonl")), `"kind":"node"`, `"kind":" Node"`)
	s.ok("undo", `{}`)
	counts(t, s.load("export.jsonl", text), `[2,1,1,[]]`)
	s.shows(cleanPicture...)
}

func TestBadLineLosesNoOthers(t *testing.T) {
	s := open(t)
	for _, bad := range []string{
		ana[:30], ana[:strings.Index(ana, "[")+1], `{"name":`, `not JSON`, `{"a":x}`, `{"other":true}`,
		`{"type":"entity","name":" "}`, `{"type":"entity","name":["x"]}`, `{"type":"relation","from":"Ana"}`, strings.Repeat(`{"a":`, 10_000),
		`{"type":"entity","name":"Big","data":"` + strings.Repeat("x", 1<<20) + `"}`,
	} {
		text := ana + "\n\n" + bad + "\n" + atlas + "\n" + works
		s.refuses("line 3", "import", at(file(t, "m.jsonl", text), `"strict":true`))
		counts(t, s.load("m.jsonl", text), `[2,1,1,["line 3"]]`)
		s.shows(cleanPicture...)
		s.ok("undo", `{}`)
	}
	counts(t, s.load("m.jsonl", clean+ana[:strings.Index(ana, "ñ")+1]), `[2,1,1,["line 4"]]`)
}

func TestForeignFilesAreRefused(t *testing.T) {
	s := open(t)
	for _, text := range []string{`{"name":"app","version":"1.0.0","type":"module"}`, `[1,2]`, `{"entities":[{"id":1}]}`, `{"kind":"node","name":"x"}`, `{"from":"a","to":"b","type":"mail"}`} {
		path := file(t, "data.json", text)
		s.refuses("no format", "import", at(path))
		s.refuses("nothing was changed", "import", at(path, `"format":"mcp-memory"`))
	}
	s.refuses("line 1: it is not valid JSON", "import", at(file(t, "memory.json", `{"entities":[`+ana+`,,]}`)))
	s.refuses("is empty", "import", at(file(t, "m.jsonl", "\n")))
	s.refuses("there is no file", "import", at(filepath.Join(t.TempDir(), "absent")))
	s.refuses(`"jsonl"`, "import", at(file(t, "m", clean), `"format":"json"`))
	s.refuses("own file", "import", at(s.Location().Path))
	s.refuses("newer Loregraph", "import", at(file(t, "m.jsonl", `{"kind":"loregraph","version":3}`)))
}

func TestContextsBecomeLabels(t *testing.T) {
	work := read(t, harness.Testdata("imports/memory-work.jsonl"))
	s := open(t)
	counts(t, s.load("memory-work.jsonl", work), `[2,1,1,[]]`)
	folder := filepath.Dir(file(t, "memory-home.jsonl", work))
	if err := os.WriteFile(filepath.Join(folder, "memory.jsonl"), []byte(`{"type":"_aim"}`+"\n"+atlas+"\n{"), 0o600); err != nil {
		t.Fatal(err)
	}
	counts(t, s.ok("import", at(folder)), `[1,0,0,["memory.jsonl, line 3"]]`)
	s.shows(`Roadmap: document work,home {"name":"Roadmap"}`, `Platform team: team work,home {"name":"Platform team"}`,
		`Atlas: project {"name":"Atlas"}`, `Roadmap * Reviewed each quarter`, `Platform team -owns-> Roadmap {}`)
}

func TestEntitiesJoinWhatIsThere(t *testing.T) {
	s := open(t)
	s.ok("add_node", `{"id":"Ana","type":"person","properties":{"name":"Ana Lima","role":"lead"}}`)
	s.ok("remember", `{"text":"Vive en Logroño","about":["Ana"]}`)
	counts(t, s.load("a.jsonl", works), `[1,1,0,[]]`)
	text := clean + `{"type":"entity","name":"Ana","entityType":"Pilot","role":"captain","observations":[{"content":"Flies","at":3},7," "]}`
	counts(t, s.load("b.jsonl", text), `[0,0,2,[]]`)
	s.shows(`Ana: person {"name":"Ana Lima","role":"lead","role (imported)":"captain","type (imported)":"Pilot"}`,
		`Atlas: project {"name":"Atlas"}`, `Ana * Vive en Logroño`, `Ana -works_on-> Atlas {}`, `Ana * Flies`, `Ana * 7`)
	harness.Want(t, s.load("b.jsonl", text), "change", "")
}

func TestOddTypesAndNames(t *testing.T) {
	s, long := open(t), strings.Repeat("é", 400)
	var text strings.Builder
	for i, kind := range []string{"Team Member", "team-member", "TeamMember", "People", "_fact", "", "C++", "C#", "a: b\\n#", "null"} {
		fmt.Fprintf(&text, `{"type":"entity","name":"n%d","entityType":"%s"}`+"\n", i, kind)
	}
	text.WriteString(`{"type":"entity","name":"` + long + `","entityType":"note"}{"type":"relation","from":"` + long + `","to":"n0","relationType":"_about"}`)
	report := s.load("m.jsonl", text.String())
	counts(t, report, `[11,1,0,[]]`)
	harness.Want(t, report, "warnings", "")
	var types []string
	nodes := s.state().Graph.SortedNodes()
	for _, n := range nodes {
		types = append(types, n.Type)
	}
	if got := strings.Join(types, " "); got != "team_member team_member team_member person fact entity c++ c# a:_b_# null note" || nodes[10].Name() != long {
		t.Errorf("the types are %s, and the long name is %q", got, nodes[10].Name())
	}
	harness.Want(t, s.load("m.jsonl", text.String()), "change", "")
}

func TestStrictSchemaSkipsWhatDoesNotFit(t *testing.T) {
	s := open(t)
	s.ok("apply_schema", `{"yaml":"strict: true\nedges: {knows: {to: [person]}}"}`)
	counts(t, s.load("m.jsonl", clean+`{"type":"relation","from":"Ana","to":"Nobody","relationType":"knows"}`), `[2,1,1,["line 4"]]`)
	s.shows(cleanPicture...)
}
