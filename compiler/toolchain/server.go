package toolchain

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"unwind/compiler/internal/cache"
)

// Most of a small run of llc goes on loading LLVM. So a process that uses a tool again keeps it
// loaded, as a server: a small library is preloaded into the tool, and takes requests on
// descriptor 3 and answers on descriptor 4. forkserver.go and wasmserver.go have the two kinds.
//
// A server is only a saving. If one cannot start, or fails at a job, the tool is run as usual.

// serverLifetime is how long a server without work keeps its memory.
const serverLifetime = time.Minute

// serverKind is all that starting a server takes. The lists have spaces between their items.
type serverKind struct {
	tool              string
	library           string // as LLVM IR
	args, environment string
}

type server struct {
	cmd               *exec.Cmd
	requests, answers *os.File
	greeting          []byte // its first message, which says that it is ready
	served            int
	expiry            *time.Timer // runs while it is idle
}

// servers holds the servers that have no job. A kind is in the map once it has been asked for.
type servers struct {
	sync.Mutex
	idle       map[serverKind][]*server
	impossible map[serverKind]bool // The tool is static, say, or the temporary folder is noexec.
}

func newServers() servers {
	return servers{idle: map[serverKind][]*server{}, impossible: map[serverKind]bool{}}
}

// takeServer returns a server for the caller alone, or nil if the tool should simply be run.
func (t *Toolchain) takeServer(ctx context.Context, kind serverKind) *server {
	s, worthStarting := t.servers.take(kind)
	if s != nil || !worthStarting || runtime.GOOS != "linux" {
		return s
	}
	s, err := t.startServer(ctx, kind)
	if err != nil && ctx.Err() == nil {
		t.servers.Lock()
		defer t.servers.Unlock()
		t.servers.impossible[kind] = true
	}
	return s
}

func (all *servers) take(kind serverKind) (_ *server, worthStarting bool) {
	all.Lock()
	defer all.Unlock()
	idle, askedBefore := all.idle[kind]
	for n, s := range slices.Backward(idle) {
		if s.expiry.Stop() {
			all.idle[kind] = idle[:n]
			return s, false
		}
	}
	all.idle[kind] = nil
	return nil, askedBefore && !all.impossible[kind]
}

func (all *servers) put(kind serverKind, s *server) {
	all.Lock()
	defer all.Unlock()
	s.expiry = time.AfterFunc(serverLifetime, s.stop)
	all.idle[kind] = append(all.idle[kind], s)
}

func (t *Toolchain) startServer(ctx context.Context, kind serverKind) (*server, error) {
	job, err := t.NewJob()
	if err != nil {
		return nil, err
	}
	defer job.Close() // Once the library is loaded, its file is not needed.
	const library = "server.so"
	code, err := cache.Get(ctx, cache.Digest(kind.library, t.Stamp(), runtime.GOARCH)+"-"+library, func() ([]byte, error) {
		return job.buildLibrary(ctx, kind.library)
	})
	if err != nil {
		return nil, err
	}
	if err := job.Write(library, code); err != nil {
		return nil, err
	}
	s := &server{cmd: exec.Command(t.llvm.usable(kind.tool), strings.Fields(kind.args)...)}
	// The name is relative because the loader would split one that has a space or a colon.
	s.cmd.Dir = job.dir
	s.cmd.Env = slices.Concat(os.Environ(), strings.Fields(kind.environment), []string{"LD_PRELOAD=./" + library})
	if err := s.start(); err != nil {
		return nil, err
	}
	defer s.killAtEnd(ctx)()
	if s.greeting, err = s.receive(); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

// buildLibrary compiles LLVM IR to a shared library for this machine. With "-z now", a function
// that this LLVM lacks fails the server's start, and not each of its jobs.
func (j *Job) buildLibrary(ctx context.Context, source string) ([]byte, error) {
	if err := j.Write("library.ll", []byte(source)); err != nil {
		return nil, err
	}
	if _, err := j.start(ctx, LLC, []string{"-relocation-model=pic", "-filetype=obj", "library.ll", "-o", "library.o"}); err != nil {
		return nil, err
	}
	if _, err := j.start(ctx, LLD, []string{"-shared", "-z", "now", "library.o", "-o", "library.so"}); err != nil {
		return nil, err
	}
	return j.Read("library.so")
}

func (s *server) start() error {
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirRequests.Close()
	answers, theirAnswers, err := os.Pipe()
	if err != nil {
		requests.Close()
		return err
	}
	defer theirAnswers.Close()
	s.requests, s.answers = requests, answers
	s.cmd.ExtraFiles = []*os.File{theirRequests, theirAnswers}
	if err := s.cmd.Start(); err != nil {
		return errors.Join(err, requests.Close(), answers.Close())
	}
	return nil
}

// killAtEnd kills the server if the context ends before the returned function is called.
func (s *server) killAtEnd(ctx context.Context) (spare func() bool) {
	return context.AfterFunc(ctx, func() { _ = s.cmd.Process.Kill() })
}

func (s *server) stop() {
	_ = s.cmd.Process.Kill() // It may have ended already.
	_ = s.cmd.Wait()
	s.requests.Close()
	s.answers.Close()
}
