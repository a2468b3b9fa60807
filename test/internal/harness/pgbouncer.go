//go:build unix

package harness

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Pooler is a PgBouncer in front of a Postgres.
type Pooler struct {
	database *Postgres
	address  string
}

// StartPooler starts a PgBouncer that has at most size connections to the
// server. mode is its pool_mode. It is stopped when the test ends.
func (p *Postgres) StartPooler(mode string, size int) *Pooler {
	p.t.Helper()
	pooler := &Pooler{database: p, address: p.freeAddress()}
	host, serverPort, _ := net.SplitHostPort(p.Address)
	_, port, _ := net.SplitHostPort(pooler.address)
	settings := fmt.Sprintf(`[databases]
postgres = host=%[1]s port=%[2]s
[pgbouncer]
listen_addr = %[1]s
listen_port = %[3]s
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = %[4]s
default_pool_size = %[5]d
log_connections = 0
`, host, serverPort, port, mode, size)
	file := "pgbouncer-" + port + ".ini"
	p.must(os.WriteFile(filepath.Join(p.folder, file), []byte(settings), 0o644))
	p.must(os.WriteFile(filepath.Join(p.folder, "users.txt"), fmt.Appendf(nil, "%q %q\n", "app", Password), 0o644))
	cmd := p.launch(exec.Command(SystemPackage(p.t, "pgbouncer"), file))
	p.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	Eventually(p.t, "PgBouncer listens", func() bool {
		conn, err := net.Dial("tcp", pooler.address)
		return err == nil && conn.Close() == nil
	})
	return pooler
}

// URL returns the address of a memory by way of the pooler, with the password.
func (p *Pooler) URL(memory string) string {
	return strings.Replace(p.database.URL(memory), p.database.Address, p.address, 1)
}
