// Package storetest starts a real PostgreSQL server for tests.
package storetest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// Postgres is a server on loopback that lives as long as one test.
type Postgres struct {
	URL string

	t        *testing.T
	programs string
	dir      string
	port     int
	account  *syscall.Credential
	running  bool
}

// StartPostgres creates a cluster in a temporary directory and starts it.
func StartPostgres(t *testing.T) *Postgres {
	t.Helper()
	// Not t.TempDir, whose parent another account cannot enter.
	dir, err := os.MkdirTemp("", "unwind-postgres-")
	if err != nil {
		t.Fatal(err)
	}
	p := &Postgres{t: t, programs: findPrograms(t), dir: dir, port: freePort(t)}
	p.URL = fmt.Sprintf("postgres://unwind@127.0.0.1:%d/postgres?sslmode=disable", p.port)
	t.Cleanup(func() {
		defer os.RemoveAll(dir)
		p.Stop()
	})
	if os.Geteuid() == 0 {
		p.dropRoot()
	}
	p.run("initdb", "--no-sync", "--auth=trust", "--username=unwind", "--encoding=UTF8", "--no-locale", "data")
	p.Start()
	return p
}

// Start starts a stopped server again, and waits until it answers.
func (p *Postgres) Start() {
	p.run("pg_ctl", "start", "--wait", "--pgdata=data", "--log=log",
		fmt.Sprintf("--options=-p %d -h 127.0.0.1 -k %s", p.port, p.dir))
	p.running = true
}

// Stop ends the server as a crash would.
func (p *Postgres) Stop() {
	if p.running {
		p.run("pg_ctl", "stop", "--wait", "--pgdata=data", "--mode=immediate")
		p.running = false
	}
}

// dropRoot hands the cluster to nobody, because PostgreSQL refuses to run as root.
func (p *Postgres) dropRoot() {
	nobody, err := user.Lookup("nobody")
	if err != nil {
		p.t.Fatal(err)
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	if err := os.Chown(p.dir, uid, gid); err != nil {
		p.t.Fatal(err)
	}
	p.account = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

func (p *Postgres) run(program string, args ...string) {
	cmd := exec.Command(filepath.Join(p.programs, program), args...)
	cmd.Dir = p.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.account}
	if output, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func findPrograms(t *testing.T) string {
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(debian[len(debian)-1])
	}
	path, err := exec.LookPath("initdb")
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		t.Fatalf("PostgreSQL is missing; run scripts/install.sh postgres: %v", err)
	}
	return filepath.Dir(path)
}

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
