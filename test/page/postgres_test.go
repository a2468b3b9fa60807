//go:build unix

package page_test

import (
	"testing"

	"loregraph/test/internal/harness"
)

func TestPostgresOffersNothingOfFiles(t *testing.T) {
	p := open(t, start(harness.NewUser(t), "serve", harness.StartPostgres(t).URL("work"), "--listen", "127.0.0.1:0", "--no-token"))
	p.click("nav a", "Schema")
	p.sees("#schema", "Revision")
	p.lacks("#schema", "Also in")
	p.click("nav a", "Operator")
	p.sees("#operator", "loregraph backup FILE -m 'postgres://")
	for _, text := range []string{"Back up now", "restore", harness.Password} {
		p.lacks("#operator", text)
	}
}
