package postgres

import (
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"loregraph/internal/fault"
)

// explain adds the remedy to what PostgreSQL or the network said.
func (d Database) explain(err error) error {
	if _, coded := errors.AsType[*fault.Error](err); err == nil || coded {
		return err
	}
	cause, remedy := strings.Join(strings.Fields(err.Error()), " "), "Check that it is running and can be reached, and try again"
	if _, ok := errors.AsType[*pgconn.ParseConfigError](err); ok { // its text quotes the address
		cause, remedy = "a file that its address names can't be read", "Put the file back"
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		cause = refusal.Message
		switch refusal.Code {
		case "28000", "28P01":
			remedy = "Check the user and the password"
		case "3D000":
			remedy = "Create the database first, or check its name"
		case "42501":
			remedy = "Grant the user CREATE on the database, or the use of the memory's schema and tables"
		case "42P01":
			remedy = "The memory's tables are gone. Restore them, or restart the server to begin an empty memory"
		case "42704":
			cause, remedy = "its address has a setting that it does not know", "Check what follows the \"?\"" // which may be half a password
		case "53300":
			remedy = "Raise max_connections, or run fewer servers"
		case "55P03":
			remedy = "Another server is in the middle of a long write. Try again"
		case "25006":
			remedy = "Name the primary server, not a standby"
		}
	}
	return fault.New(fault.Unavailable, "can't use the database %s: %s. %s", d, cause, remedy)
}
