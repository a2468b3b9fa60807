package port

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"loregraph/test/internal/harness"
)

func TestSpreadsheetsReadAlike(t *testing.T) {
	s := open(t)
	const plain = "id,name,type,zip,pay,active,note\nana,José,person,01067,1234.5,true,\"a, \"\"b\"\"\nc\"\nbo,Bo,person,10115,-2.25,false,\n"
	for name, text := range map[string]string{
		"plain":   plain,
		"Excel":   "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"old Mac": strings.ReplaceAll(plain, "\n", "\r"),
		"German":  "sep=;\nNode ID;Name;Entity Type;ZIP;Pay;Active;Note;\nana;José;person;01067;1.234,5;TRUE;\"a, \"\"b\"\"\nc\";\n;;;;;;;\nbo;Bo;person;10115;-2,25;FALSE",
		"Unicode": encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), strings.ReplaceAll(strings.ReplaceAll(plain, ",", "\t"), "a\t ", "a, ")),
		"ledger":  strings.NewReplacer("1234.5", "１２３４．５", "-2.25", "(2.25)").Replace(plain) + "Total,,,,1232.25\n",
		"typed":   "Our people\n\nID, Name, Type, Zip, Pay, Active, Note\nana, José , person, 01067, \"1,234.5\", True, \"a, \"\"b\"\"\nc\"\nbo, Bo, person, =\"10115\", -2.25, False\n",
	} {
		t.Log(name)
		s.ok("import", at(file(t, "x.csv", text), `"strict":true`))
		s.shows(`ana: person {"name":"José","zip":"01067","pay":1234.5,"active":true,"note":"a, \"b\"\nc"}`,
			`bo: person {"name":"Bo","zip":"10115","pay":-2.25,"active":false}`)
		s.ok("undo", `{}`)
	}
}

func TestTablesOfNodesAndEdges(t *testing.T) {
	s := open(t)
	counts(t, s.load("people.csv", "ID,Name,Tags,Observations\n1,Ana,a; b,\"Likes tea\nHas a cat\"\n"), `[1,0,2,[]]`)
	report := s.load("x.csv", "name;type;version;stars\nGo;technology;1.10;\"1,234\"\nBig 5\" disk;technology\n")
	counts(t, report, `[2,0,0,[]]`)
	harness.Want(t, report, `notes.#(%"*stars*stays text*")#|#`, "1")
	const edges = "From,To,Relationship,Hours\nAna,Go,Uses,3\n1,Go,uses,4\n1,Go,uses,4\n1,Rust,,\n"
	counts(t, s.load("x.csv", edges), `[1,3,0,[]]`)
	s.shows(`1: person a,b {"name":"Ana"}`, `Go: technology {"name":"Go","version":"1.10","stars":"1,234"}`,
		`Big 5" disk: technology {"name":"Big 5\" disk"}`, `Rust: placeholder {"name":"Rust"}`, `1 * Likes tea`, `1 * Has a cat`,
		`1 -uses-> Go {"hours":3,"relationType":"Uses"}`, `1 -uses-> Go {"hours":4}`, `1 -relates_to-> Rust {}`)
	counts(t, s.load("x.csv", edges), nothing)
}

func TestNumbersAndNamesAsPeopleTypeThem(t *testing.T) {
	s := open(t)
	s.load("notes.csv", "name,size,code\nCafé,1.5E+03,12E3\nb,n/a,7\nc,−2,8\n")
	counts(t, s.load("x.csv", "source,target\nCAFE\u0301,b\n"), `[0,1,0,[]]`)
	s.shows(`Café: note {"name":"Café","size":1.5E+03,"code":"12E3"}`, `b: note {"name":"b","size":"n/a","code":"7"}`,
		`c: note {"name":"c","size":-2,"code":"8"}`, `Café -relates_to-> b {}`)
}

func TestBadRowLosesNoOthers(t *testing.T) {
	s := open(t)
	for _, bad := range []string{`x,"open,`, `x,a,,extra`, `,note,`, `x,note,03/04/2025`} {
		text := "name,type,valid from\n\"two\nlines\",note,\n" + bad + "\nb,note,\n\"c\",note,1 March 2025\n"
		s.refuses("line 4", "import", at(file(t, "x.csv", text), `"strict":true`))
		counts(t, s.load("x.csv", text), `[3,0,0,["line 4"]]`)
		harness.Want(t, s.ok("get_node", `{"id":"c"}`), "node.valid_from", `"2025-03-01T00:00:00Z"`)
		s.ok("undo", `{}`)
	}
	s.refuses("no row of headings", "import", at(file(t, "x.csv", "day,amount\n2025-01-01,3\n")))
	s.refuses("workbook", "import", at(file(t, "x.csv", "PK\x03\x04")))
}

func TestStrayQuotesSwallowNoRows(t *testing.T) {
	s := open(t)
	counts(t, s.load("x.csv", `name,size
disk 5","1, or 2"
"Big" Tom,"2"
"a "fat" one",3
"a, b" c,"4"
"open,5
last,6`), `[3,0,0,["line 3","line 5","line 6"]]`)
	s.shows(`disk 5": entity {"name":"disk 5\"","size":"1, or 2"}`, `a "fat" one: entity {"name":"a \"fat\" one","size":"3"}`,
		`last: entity {"name":"last","size":"6"}`)
	report := s.load("x.csv", "name,size\na,\"3\nb,4\nc,5\"\n")
	harness.Holds(t, report.Get("notes").Raw, "line 2: quotes join 3 lines")
	counts(t, s.load("x.csv", "name\n"+strings.Repeat("x", 4<<20)+"\nz"), `[1,0,0,["line 2"]]`)
}

func TestAColumnSettlesItsDates(t *testing.T) {
	s := open(t)
	for _, c := range []struct{ first, second, want string }{
		{"15.03.2024", "02.11.2023", "2023-11-02T00:00:00Z"},
		{"3/15/2024", "2/11/2023", "2023-02-11T00:00:00Z"},
		{"3/15/24 9:00 AM", "11/2/23 2:30 PM", "2023-11-02T14:30:00Z"},
		{"15.03.24", "02.11.99 08:15", "1999-11-02T08:15:00Z"},
		{"15 March 2024", "2-Nov-23", "2023-11-02T00:00:00Z"},
		{"45366", "45232.75", "2023-11-02T18:00:00Z"},
		{"2024", "1698883200000", "2023-11-02T00:00:00Z"},
		{"2024-03-15", "2023-11-02T01:00+01:00[Europe/Berlin]", "2023-11-02T00:00:00Z"},
	} {
		counts(t, s.load("x.csv", "name;Valid From\na;"+c.first+"\nb;"+c.second), `[2,0,0,[]]`)
		harness.Want(t, s.ok("get_node", `{"id":"b"}`), "node.valid_from", `"`+c.want+`"`)
		s.ok("undo", `{}`)
	}
	s.load("x.csv", "name,valid from,valid to\nc,01/02/2020,31/12/2068\n")
	harness.Want(t, s.ok("get_node", `{"id":"c"}`), "node.valid_from", `"2020-02-01T00:00:00Z"`)

	const doubt = `in the column "Valid From", the date "02/11/2023" is ambiguous: day and month could be either way round. Write it as YYYY-MM-DD`
	s.refuses(doubt, "import", at(file(t, "x.csv", "name,Valid From\na,02/11/2023\nb,03/04/2023\n")))
	counts(t, s.load("x.csv", "name,Valid From\na,13/01/2023\nb,01/13/2023\nd,02/11/2023\n"), `[2,0,0,["line 4"]]`)
}

func TestDatesAsProperties(t *testing.T) {
	s := open(t)
	s.load("x.csv", "name,born,seen,hire date,pay,version,month\nAna,15.03.1990,2 Nov 2023 9:30pm,45366,45366,1.13.22,March 2025\nBo,02.11.1985,n/a,45232,45232,2.1.10,May 2025\n")
	report := s.load("x.csv", "name,born\nCy,02/11/1985\n")
	harness.Holds(t, report.Get("notes").Raw, "in 02/11/1985 day and month could be either way round")
	s.shows(`Ana: entity {"name":"Ana","born":"1990-03-15","seen":"2023-11-02 21:30","hire_date":"2024-03-15","pay":45366,"version":"1.13.22","month":"March 2025"}`,
		`Bo: entity {"name":"Bo","born":"1985-11-02","seen":"n/a","hire_date":"2023-11-02","pay":45232,"version":"2.1.10","month":"May 2025"}`,
		`Cy: entity {"name":"Cy","born":"02/11/1985"}`)
}

func TestATableSettlesItsNumbers(t *testing.T) {
	s := open(t)
	for _, c := range []struct{ text, want, note string }{
		{"name;n;area\na;2.300;10,69", `"n":2300,"area":10.69`, ""},
		{"name;n;area\na;2,300;10,69", `"n":2.300,"area":10.69`, ""},
		{"name;n;area\na;2.300;10.69", `"n":2.300,"area":10.69`, ""},
		{"name,n\na,2.300", `"n":2.300`, ""},
		{"name;n\na;2.300", `"n":"2.300"`, "could be a fraction or thousands"},
		{":ID;name;n:int\na;a;2.300", `"n":"2.300"`, "could be a fraction or thousands"},
		{":ID;name;n:float\na;a;2.300", `"n":2.300`, ""},
		{":ID;name;n:float;area\na;a;2.300;10,69", `"n":2300,"area":10.69`, ""},
		{"name,ver,App Version\na,3.10,1.13.2024", `"ver":"3.10","app_version":"1.13.2024"`, ""},
	} {
		report := s.load("people.csv", c.text)
		s.shows(`a: person {"name":"a",` + c.want + `}`)
		if notes := report.Get("notes").Raw; !strings.Contains(notes, c.note) || c.note == "" && notes != "[]" {
			t.Errorf("%q gives the notes %s", c.text, notes)
		}
		s.ok("undo", `{}`)
	}
}

func TestThousandsThatWereReadAsAFractionAreCorrected(t *testing.T) {
	s := open(t)
	s.load("x.csv", "name,n\na,2.300")
	s.load("x.csv", "name;n;area\na;2.300;10,69")
	s.shows(`a: entity {"name":"a","n":2300,"area":10.69}`)
}

func TestTitlesAreNoHeadings(t *testing.T) {
	s := open(t)
	for _, title := range []string{"Title,Staff list,\nAuthor,Eva,\n,,", "Project,Atlas\nID,4711\n", "Name:,HR,", "Name:,,HR", "Report name,Staff"} {
		s.ok("import", at(file(t, "x.csv", title+"\nName,Role,Mail\nAna,Key,a@x.org\n"), `"strict":true`))
		s.shows(`Ana: entity {"name":"Ana","role":"Key","mail":"a@x.org"}`)
		s.ok("undo", `{}`)
	}
}

func TestDoubtfulRowsAreNoted(t *testing.T) {
	s := open(t)
	for text, want := range map[string]string{
		"Name,Source,Target\nAna,Referral,5000":         "line 1: the rows are read as edges",
		"Name,Role\nAna,Lead\n\nSource: HR":             "line 4 is read as a row of the table above it",
		"Name,Role\nAna,Lead\n\nCompany name,City\nA,B": "line 4 is read as a row of the table above it",
	} {
		harness.Holds(t, s.load("x.csv", text).Get("notes").Raw, want)
	}
}

func TestAnEdgeMayRepeatOnAnotherDay(t *testing.T) {
	s := open(t)
	const headings, january, february = "source,target,type,created_at\n", "a,b,paid,2024-01-01\n", "a,b,paid,2024-02-01\n"
	s.load("x.csv", headings+january)
	harness.Holds(t, s.load("x.csv", headings+february).Get("notes").Raw, "here already, created at 2024-01-01")
	counts(t, s.load("x.csv", headings+february+january+january), `[0,1,0,[]]`)
	counts(t, s.load("x.csv", headings+january+february), nothing)
	harness.Holds(t, s.picture(), `a -paid-> b {"created_at":"2024-02-01"}`)
}

func TestUnicodeTextOfExcelIsATable(t *testing.T) {
	s := open(t)
	s.load("x.txt", encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "Name\tCity\r\nAna\tKöln\r\n"))
	s.shows(`Ana: entity {"name":"Ana","city":"Köln"}`)
}

func TestAColumnThatBecomesTextIsNoConflict(t *testing.T) {
	s := open(t)
	s.load("x.csv", "name,zip\na,50667\n")
	s.load("x.csv", "name,zip\na,50667\nb,01067\n")
	s.shows(`a: entity {"name":"a","zip":50667}`, `b: entity {"name":"b","zip":"01067"}`)
}
