package engine

import (
	"fmt"
	"testing"
)

func TestNotesAreCountedInTheFoldersBelowAnImportedOne(t *testing.T) {
	reply := ImportedReply{Notes: map[string]int{}, CameWith: map[string]string{}}
	reply.addNote("/claude", "shop/a.md")
	reply.addNote("/claude", "shop/b.md")
	reply.addNote("/notes", "c.md")
	wantText(t, fmt.Sprint(reply.Notes), "map[/claude:2 /claude/shop:2 /claude/shop/a.md:1 /claude/shop/b.md:1 /notes:1 /notes/c.md:1]")
	wantText(t, fmt.Sprint(reply.CameWith), "map[/claude/shop:/claude]")
}
