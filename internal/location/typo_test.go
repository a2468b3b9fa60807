package location

import "testing"

func TestIsTypo(t *testing.T) {
	slips := [][2]string{
		{"home", "ohme"}, {"atlas", "atlsa"}, {"work", "Work"}, {"atlas", "ALTAS"}, {"work", "wor"}, {"work", "ork"},
		{"work", "works"}, {"work", "wirk"}, {"work", "w0rk"}, {"dev", "dve"}, {"dev", "dv"}, {"work1", "wrok1"}, {"work1", "work-1"},
		{"my-notes", "My Notes"}, {"my-notes", "mynotes"}, {"my-notes", "my.notes"}, {"café", "cafe"}, {"работа", "рабоат"}, {"a", "A"},
	}
	meant := [][2]string{
		{"work", "home"}, {"work", "work2"}, {"work1", "work2"}, {"work12", "work21"}, {"work1", "work10"}, {"notes-2025", "notes-2026"},
		{"team-a", "team-b"}, {"shop-us", "shop-uk"}, {"api", "app"}, {"a", "b"}, {"a", "ab"}, {"ab", "ba"}, {"work", "work-old"},
		{"work", "workshop"}, {"项目甲", "项目乙"}, {"v1.2", "v1.3"},
	}
	for want, pairs := range map[bool][][2]string{true: slips, false: meant} {
		for _, names := range pairs {
			if IsTypo(names[0], names[1]) != want || IsTypo(names[1], names[0]) != want {
				t.Errorf("IsTypo of %q is not %v both ways", names, want)
			}
		}
	}
}
