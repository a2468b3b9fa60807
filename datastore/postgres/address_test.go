package postgres

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnAddressIsNeverPrintedWithItsPassword(t *testing.T) {
	db, name, err := ParseDatabase("PostgreSQL://app:s3cret@127.0.0.1/agents?sslmode=disable#my%20notes")
	if err != nil || name != "my notes" || !strings.HasPrefix(db.String(), "postgres://app@127.0.0.1:") {
		t.Fatalf("%s, %q, %v", db, name, err)
	}
	if printed := fmt.Sprintf("%v %+v %#v", db, db, db); strings.Contains(printed, "s3cret") {
		t.Errorf("it prints as %s", printed)
	}
	for _, malformed := range []string{
		"postgres://app:s3@cret@127.0.0.1/agents", "postgres://app:s3/cret@127.0.0.1/agents",
		"postgres://app@127.0.0.1/agents&password=s3cret", "jdbc:postgresql://app:s3cret@127.0.0.1/agents",
	} {
		if _, _, err := ParseDatabase(malformed); err == nil || strings.Contains(err.Error(), "cret") {
			t.Errorf("%s: %v", malformed, err)
		}
	}
}
