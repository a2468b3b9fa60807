//go:build unix

package durability

import (
	"fmt"
	"log/slog"
	"testing"

	"loregraph/internal/location"
	"loregraph/internal/memory"
	"loregraph/test/internal/harness"
)

func TestModelOnPostgreSQL(t *testing.T) {
	database, made := harness.StartPostgres(t), 0
	checkModel(t, func() location.Location {
		made++
		loc, err := location.Locate(database.URL(fmt.Sprint("model", made)))
		must(t, err)
		return loc
	}, func(loc location.Location) (*memory.Memory, error) {
		m := memory.New(loc, slog.New(slog.DiscardHandler))
		return m, m.Open(t.Context())
	})
}
