// Package natstest starts a real NATS server for tests.
package natstest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Server is a nats-server on loopback that lives as long as one test.
type Server struct {
	Address string // host:port

	t      *testing.T
	config string
	port   string
	cmd    *exec.Cmd
}

// Start starts a server with these lines of configuration.
func Start(t *testing.T, settings ...string) *Server {
	t.Helper()
	const anyPort = "-1"
	s := &Server{t: t, config: filepath.Join(t.TempDir(), "nats.conf"), port: anyPort}
	if err := os.WriteFile(s.config, []byte("host: 127.0.0.1\n"+strings.Join(settings, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Kill)
	s.Restart()
	return s
}

// URL returns the server's address for a client that needs no credentials.
func (s *Server) URL() string { return "nats://" + s.Address }

var listening = regexp.MustCompile(`client connections on 127\.0\.0\.1:(\d+)`)

// Restart starts a server that was killed again, on the same port, and waits until it listens.
func (s *Server) Restart() {
	s.t.Helper()
	cmd := exec.Command("nats-server", "--config", s.config, "--port", s.port)
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.t.Fatalf("nats-server is missing; run scripts/install.sh nats: %v", err)
	}
	s.cmd = cmd
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		fmt.Fprintln(&said, lines.Text())
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			s.port, s.Address = match[1], "127.0.0.1:"+match[1]
			go io.Copy(io.Discard, log) //nolint:errcheck // It ends with the server.
			return
		}
	}
	s.t.Fatalf("nats-server ended:\n%s", &said)
}

// Kill ends the server as a crash would.
func (s *Server) Kill() {
	if s.cmd != nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
		s.cmd = nil
	}
}
