//go:build unix

package harness

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"loregraph/test/skip"
)

// Password is that of the user app in every Postgres.
const Password = "hunter2-Secret"

// Postgres is a PostgreSQL server of one test's own, on a loopback port.
type Postgres struct {
	Address string // host:port

	t       testing.TB
	folder  string
	account *syscall.Credential // who runs the servers; nil for the test's own account
	server  *exec.Cmd
	log     lockedBuffer
}

// StartPostgres creates a server, which is removed when the test ends.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	p := &Postgres{t: t}
	initdb := p.command("initdb", "-D", "data", "-U", "app", "--pwfile", "password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync")
	var err error
	p.folder, err = os.MkdirTemp("", "loregraph-postgres-") // another user can't enter t.TempDir
	p.must(err)
	t.Cleanup(func() {
		p.Crash()
		_ = os.RemoveAll(p.folder)
	})
	p.must(os.WriteFile(filepath.Join(p.folder, "password"), []byte(Password), 0o644))
	if os.Getuid() == 0 { // PostgreSQL refuses to run as root
		nobody, err := user.Lookup("nobody")
		p.must(err)
		uid, uidErr := strconv.Atoi(nobody.Uid)
		gid, gidErr := strconv.Atoi(nobody.Gid)
		p.must(errors.Join(uidErr, gidErr, os.Chown(p.folder, uid, gid)))
		p.account = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	p.must(p.launch(initdb).Wait())
	p.Address = p.freeAddress()
	p.Start()
	return p
}

func (p *Postgres) freeAddress() string {
	p.t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	p.must(err)
	p.must(listener.Close())
	return listener.Addr().String()
}

// Log returns what the server and its poolers have logged.
func (p *Postgres) Log() string { return p.log.String() }

// Exec runs statements.
func (p *Postgres) Exec(statements string) {
	p.t.Helper()
	ctx := context.Background()
	conn, err := p.connect(ctx)
	p.must(err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statements)
	p.must(err)
}

func (p *Postgres) connect(ctx context.Context) (*pgx.Conn, error) {
	return pgx.Connect(ctx, fmt.Sprintf("postgres://app:%s@%s/postgres?sslmode=disable", Password, p.Address))
}

// URL returns the address of a memory, with the password.
func (p *Postgres) URL(memory string) string {
	return fmt.Sprintf("postgres://app:%s@%s/postgres?sslmode=disable#%s", Password, p.Address, memory)
}

// Start starts the server, and waits until it answers.
func (p *Postgres) Start() {
	p.t.Helper()
	host, port, _ := net.SplitHostPort(p.Address)
	p.server = p.launch(p.command("postgres", "-D", "data", "-h", host, "-p", port, "-k", "", "-c", "shared_buffers=32MB"))
	deadline := time.Now().Add(time.Minute)
	for {
		_, err := p.value("SELECT ''")
		if err == nil || time.Now().After(deadline) {
			p.must(err)
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// Crash ends the server with no checkpoint, so that it must recover at its next start.
func (p *Postgres) Crash() {
	if p.server != nil {
		_ = p.server.Process.Signal(syscall.SIGQUIT)
		_ = p.server.Wait()
		p.server = nil
	}
}

// Value runs a query for one value, and returns that as text.
func (p *Postgres) Value(query string) string {
	p.t.Helper()
	value, err := p.value("SELECT (" + query + ")::text")
	p.must(err)
	return value
}

func (p *Postgres) value(query string) (value string, err error) {
	ctx := context.Background()
	conn, err := p.connect(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, query).Scan(&value)
	return value, err
}

func (p *Postgres) command(name string, args ...string) *exec.Cmd {
	p.t.Helper()
	return exec.Command(findProgram(p.t, skip.Need{What: "PostgreSQL", Remedy: skip.InstallAll}, name), args...)
}

func (p *Postgres) launch(cmd *exec.Cmd) *exec.Cmd {
	p.t.Helper()
	cmd.Dir = p.folder
	cmd.Stdout, cmd.Stderr = &p.log, &p.log
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.account}
	p.must(cmd.Start())
	return cmd
}

func (p *Postgres) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("PostgreSQL: %v\n%s", err, p.log.String())
	}
}
