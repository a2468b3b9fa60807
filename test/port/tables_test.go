package port

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loregraph/schema"
	"loregraph/test/internal/harness"
)

// folderOf makes a folder from pairs of a file's name and its text.
func folderOf(t *testing.T, files ...string) string {
	t.Helper()
	folder := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(folder, pair[0])
		harness.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		harness.Must(t, os.WriteFile(path, []byte(pair[1]), 0o600))
	}
	return folder
}

// links shows each edge by the names of its ends, in sorted order.
func (s store) links() string {
	g := s.state().Graph
	var lines []string
	for _, e := range g.SortedEdges() {
		lines = append(lines, g.Node(e.SourceID).Name()+" "+e.Type+" "+g.Node(e.TargetID).Name())
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestTablesJoinUpInAnyOrder(t *testing.T) {
	s := open(t)
	for _, c := range []struct {
		files []string
		want  string
	}{
		{[]string{"cast.csv", "personId:ID,name,:LABEL\n1,Ana,Person\n2,Bo,Person\n", "ties.csv", ":START_ID,:END_ID,:TYPE\n1,2,KNOWS\n"}, "Ana knows Bo"},
		{[]string{"a.csv", "id:ID(P),name\n1,Ana\n", "b.csv", "id:ID(F),title\n1,Dune\n", "starred_in_rels.csv", ":START_ID(P),:END_ID(F)\n1,1\n"}, "Ana starred_in Dune"},
		{[]string{"x [Nodes].csv", "Id,Label\n0,Ana\n1,Bo\n", "x [Edges].csv", "Source,Target,Type,Label\n0,1,Undirected,knows\n"}, "Ana knows Bo"},
		{[]string{"things.csv", "uid,name\nu1,Ana\nu2,Bo\n", "ties.csv", "from_uid,to_uid,relation\nu1,u2,knows\n"}, "Ana knows Bo"},
		{[]string{"people.csv", "id,name\np1,Ana\np2,Bo\n", "ties.csv", "source,target,type\nAna,Bo,knows\n"}, "Ana knows Bo"},
	} {
		folder := folderOf(t, c.files...)
		paths, _ := filepath.Glob(filepath.Join(folder, "*"))
		backwards := slices.Clone(paths)
		slices.Reverse(backwards)
		for _, order := range [][]string{{folder}, paths, backwards} {
			for _, path := range order {
				s.ok("import", at(path, `"strict":true`))
			}
			if got := s.links(); got != c.want || s.state().Graph.NodeCount() != 2 || strings.Contains(s.picture(), "placeholder") {
				t.Errorf("%v give %q, want %q:\n%s", order, got, c.want, s.picture())
			}
			s.unmovedBy(append(order, folder)...)
			for range order {
				s.ok("undo", `{}`)
			}
		}
	}
}

func TestNeo4jHeadings(t *testing.T) {
	s := open(t)
	s.ok("import", at(folderOf(t,
		"films_header.csv", "filmId:ID(Film-ID){id-type:long},title,year:int,code:string,genres:string[],type,seen:boolean,name:IGNORE,:LABEL\n",
		"films-part1.csv", "1,Dune,2021,12,epic;sand,long,true,Entity,Film;Remake\n",
		"cast.csv", ":ID(Person);:ID(Person);name:String;pay:float;since:date\na;1;Ana;1.234,5;15.03.2024\n",
		"roles.csv", ":END_ID(Film-ID)\tscenes:int[]\tid\t:START_ID(Person)\t:TYPE\n1\t3;4\t7\ta1\tACTED_IN\n",
		"README.md", "Our films"), `"strict":true`))
	s.shows(`Person:a1: person {"name":"Ana","pay":1234.5,"since":"2024-03-15","entityType":"Person"}`,
		`Film-ID:1: film Remake {"filmId":"1","title":"Dune","year":2021,"code":"12","genres":["epic","sand"],"type":"long","seen":true,"entityType":"Film"}`,
		`Person:a1 -acted_in-> Film-ID:1 {"scenes":[3,4],"id":7,"relationType":"ACTED_IN"}`)
}

const apocExport = `"_id","_labels","born","name","type","_start","_end","_type","name","roles"
"70",":Person:Pilot","1964","Eva","",,,,,
"71",":Film","","Dune","long",,,,,
,,,,,"70","71","ACTED_IN","lead","[""Ida""]"
`

func TestAPOCExport(t *testing.T) {
	s := open(t)
	counts(t, s.load("all.csv", apocExport), `[2,1,0,[]]`)
	s.shows(`70: person Pilot {"born":1964,"name":"Eva","entityType":"Person"}`, `71: film {"name":"Dune","type":"long","entityType":"Film"}`,
		`70 -acted_in-> 71 {"name":"lead","roles":["Ida"],"relationType":"ACTED_IN"}`)
}

func TestGephiEdges(t *testing.T) {
	s := open(t)
	s.load("n.csv", "Id,Label,timeset\na,Ana,\nb,Bo,\n")
	s.load("e.csv", "Source,Target,Type,Id,Label,timeset,Weight\na,b,Undirected,0,knows,,1\na,b,Directed,1,,,2\nb,a,Undirected,2,rows with,,3\n")
	s.load("e.csv", "Source,Target,Type,Kind,Label\na,b,Directed,uses,since May\n")
	s.load("e.csv", "Source,Target,Type,Label\nb,a,Directed,0.5\n")
	s.shows(`a: entity {"name":"Ana"}`, `b: entity {"name":"Bo"}`, `a -knows-> b {"directed":false,"weight":1}`, `a -relates_to-> b {"weight":2}`,
		`b -rows_with-> a {"directed":false,"weight":3,"relationType":"rows with"}`, `a -uses-> b {"label":"since May"}`, `b -relates_to-> a {"label":0.5}`)
	for name, want := range map[string]bool{"rows_with": true, "knows": false} {
		if got := s.state().Schema.Type(schema.Edge, name).Symmetric; got != want {
			t.Errorf("%s is symmetric: %v", name, got)
		}
	}
}

func TestPairsOfHeadingsAreTheEndsOfEdges(t *testing.T) {
	s := open(t)
	for _, headings := range []string{
		"from_uid,to_uid,relation", "fromUser,toUser,type", "Source Name,Target Name,rel_type", "node_id_start,node_id_end,label",
		"head,tail,relation", "entity1,entity2,relationship", "src_node,dst_node,kind", "person_a,person_b,relation",
	} {
		s.load("x.csv", headings+"\na,b,knows\n")
		if got := s.links(); got != "a knows b" {
			t.Errorf("%s give %q", headings, got)
		}
		s.ok("undo", `{}`)
	}
	for _, headings := range []string{"name,from_city,to_city", "id,source_url,target_url", "id,start_date,end_date"} {
		counts(t, s.load("x.csv", headings+"\na,b,c\n"), `[1,0,0,[]]`)
		s.ok("undo", `{}`)
	}
	s.refuses("no row of headings", "import", at(file(t, "x.csv", "from_date,to_date,type\n2024,2025,a\n")))
}

func TestEdgesFindNodesByTheirFirstColumn(t *testing.T) {
	s := open(t)
	s.ok("import", at(folderOf(t, "people.csv", "Person ID,name\n7,Ana\n8,Bo\n", "ties.csv", "source,target,type\n7,8,knows\n")))
	s.shows(`Ana: person {"name":"Ana","person_id":7}`, `Bo: person {"name":"Bo","person_id":8}`, `Ana -knows-> Bo {}`)
}

func TestAHeadingThatEndsInNameIsTheName(t *testing.T) {
	s := open(t)
	s.load("x.csv", "Report name,Clients\nclientID,Company Name,Contact Name\nc1,Acme,Ana\n")
	s.load("x.csv", "Report name,Staff\nname,city\nBo,Oslo\n")
	s.load("x.csv", "id:ID(Firm),firmName:string\n1,Brio\n")
	s.shows(`Acme: entity {"name":"Acme","clientID":"c1","contact_name":"Ana"}`, `Bo: entity {"name":"Bo","city":"Oslo"}`, `Firm:1: firm {"name":"Brio","entityType":"Firm"}`)
}

func TestFirstAndLastNameMakeTheName(t *testing.T) {
	s := open(t)
	s.load("people.csv", "Title,First Name,Middle Name,Last Name\nDr.,Ana,,Roe\nDr.,Bo,J,Key\n,Cy,,\n")
	s.load("people.csv", "Notes:\n\nFirst Name,Last Name\nDi,Key\n")
	s.shows(`Ana Roe: person {"name":"Ana Roe","title":"Dr.","first_name":"Ana","last_name":"Roe"}`,
		`Bo J Key: person {"name":"Bo J Key","title":"Dr.","first_name":"Bo","middle_name":"J","last_name":"Key"}`,
		`Cy: person {"name":"Cy","first_name":"Cy"}`, `Di Key: person {"name":"Di Key","first_name":"Di","last_name":"Key"}`)
}

func TestAFileNamesTheTypeOfItsEdges(t *testing.T) {
	s := open(t)
	for name, want := range map[string]string{"has_part": "has_part", "page_links_to": "page_links_to", "likes_rels-part2": "likes"} {
		s.load(name+".csv", ":START_ID,:END_ID\na,b\n")
		if got := s.links(); got != "a "+want+" b" {
			t.Errorf("%s gives %q", name, got)
		}
		s.ok("undo", `{}`)
	}
}

func TestNumberedTablesAreKeptApartFileByFile(t *testing.T) {
	s := open(t)
	paths := []string{
		file(t, "a.csv", "id,item,qty\n1,Tea,3\n2,Rum,4\n"),
		file(t, "b.csv", "id,name\n1,Ana\n2,Bo\n"),
		file(t, "c.csv", "id,name\n2,Atlas\n3,Ceres\n"),
	}
	for _, path := range paths {
		s.ok("import", at(path))
	}
	s.unmovedBy(paths...)
	s.shows(`1: entity {"item":"Tea","qty":3}`, `2: entity {"item":"Rum","qty":4}`, `1~2: entity {"name":"Ana"}`, `2~2: entity {"name":"Bo"}`,
		`2~3: entity {"name":"Atlas"}`, `3~3: entity {"name":"Ceres"}`)
	s.refuses("several tables have the id", "import", at(file(t, "e.csv", "source,target\n1,2\n")))

	renamed := s.load("b.csv", "id,name\n1,Ana\n2,Bob\n")
	counts(t, renamed, nothing)
	harness.Holds(t, renamed.Get("notes").Raw, `line 3: by its number, this row is taken to be \"Bo\"`)
}

func TestTablesThatEachCountFromOneStayApart(t *testing.T) {
	s := open(t)
	folder := folderOf(t, "a.csv", "id,name\n1,Ana\n2,Bo\n", "b.csv", "id,name\n1,Atlas\n", "c.csv", "source,target\n1,2\nAna,Atlas\n")
	other := folderOf(t, "n.csv", "Id,Label\n1,Oslo\n2,Rome\n", "e.csv", "Source,Target\n1,2\n")
	for _, want := range [][]string{{`[3,1,0,["c.csv, line 2"]]`, `[2,1,0,[]]`}, {`[0,0,0,["c.csv, line 2"]]`, nothing}} {
		counts(t, s.ok("import", at(folder)), want[0])
		counts(t, s.ok("import", at(other)), want[1])
	}
	if got := s.links(); got != "Ana relates_to Atlas; Oslo relates_to Rome" {
		t.Error(got)
	}
}

func TestNotesWithTablesAmongThemStayNotes(t *testing.T) {
	s := open(t)
	for _, note := range []string{"plan.md", "2025/plan.md", "atlas/README.md"} {
		harness.Want(t, s.ok("import", at(folderOf(t, note, "A plan", "people.csv", "name\nAna\n"))), "format", `"markdown"`)
	}
	counts(t, s.ok("import", at(folderOf(t, "people.csv", "name\nAna\n", "sums.csv", "day,amount\n1,2\n", "._people.csv", "\xff", "old.csv", "name\n\xff"))),
		`[1,0,0,["old.csv","sums.csv"]]`)
}

// The fixture is an export of what the first release made of the tables beside it, after two edits.
func TestTablesThatWereMisreadAreCorrected(t *testing.T) {
	s := open(t)
	folder := filepath.Join(harness.Root(), "test", "port", "testdata", "misread")
	s.ok("import", at(filepath.Join(folder, "memory.jsonl")))
	before := s.picture()
	tables, _ := filepath.Glob(filepath.Join(folder, "*.csv"))
	for _, path := range tables {
		s.ok("import", at(path, `"strict":true`))
	}
	s.shows(`Ana: person {"name":"Ana","role":"Lead","entityType":"Person","_merged_ids":["1"],"personId":"1","born":1990}`,
		`Bo: topic Pilot {"name":"Bo","_merged_ids":["2"],"personId":"2","born":1985,"type (imported)":"Person"}`,
		`70: person {"name":"Eva","entityType":"Person"}`, `71: film {"name":"Dune","entityType":"Film"}`,
		`Cy: entity {"name":"Cy","_merged_ids":["u1"],"birthday":"1990-03-15"}`, `Di: entity {"name":"Di","_merged_ids":["u2"],"birthday":"1985-11-02"}`,
		`Ana -knows-> Bo {"relationType":"KNOWS","since":2020}`, `Ana -rows_with-> Bo {"relationType":"rows with","directed":false}`,
		`Bo -relates_to-> Ana {"weight":2}`, `Cy * Sings`, `70 -acted_in-> 71 {"relationType":"ACTED_IN"}`)
	s.unmovedBy(tables...)
	for range tables {
		s.ok("undo", `{}`)
	}
	s.shows(before)
}
