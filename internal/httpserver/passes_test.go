package httpserver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestSignInsCrowdOutOnlyTheirOwnKind(t *testing.T) {
	writers := &passes{folder: t.TempDir(), memories: "work", credential: "token " + writeToken}
	anyone := &passes{folder: writers.folder, memories: "work", credential: "nothing"}
	tomorrow := time.Now().Add(24 * time.Hour)
	writer := writers.issue(pass{Expires: tomorrow})
	for ps, guest := range map[*passes]bool{writers: true, anyone: false} {
		first := ps.issue(pass{Guest: guest, Expires: tomorrow})
		if _, ok := ps.find(first); !ok {
			t.Fatal("a new sign-in does not hold")
		}
		for i := range mostPasses {
			path := filepath.Join(ps.folder, fmt.Sprint(ps.group(guest), i))
			if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, tomorrow, tomorrow)); err != nil {
				t.Fatal(err)
			}
		}
		ps.issue(pass{Guest: guest, Expires: tomorrow})
		if _, ok := ps.find(first); ok {
			t.Error("the oldest of too many sign-ins still holds")
		}
	}
	if _, ok := writers.find(writer); !ok {
		t.Error("others have ended the writer's sign-in")
	}
}
