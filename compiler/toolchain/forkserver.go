package toolchain

import (
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"unwind/compiler/internal/cache"
)

// Three quarters of a small run of llc go on loading LLVM. So a process that uses a tool again
// keeps it loaded, as a fork server: the tool stops before main, and forks a copy for each job.
// The copy is the same program with the same arguments, so it makes the same bytes.
//
// A request is a folder's name, on descriptor 3. The copy runs in that folder, with the arguments
// and output in the files below. The answer is its wait status, on descriptor 4.

const argumentsFile, stdoutFile, stderrFile = ".arguments", ".stdout", ".stderr"

// forkServerLifetime is how long a server without work keeps its memory.
const forkServerLifetime = time.Minute

//go:embed forkserver.ll
var forkServerSource []byte

type forkServer struct {
	cmd               *exec.Cmd
	requests, answers *os.File
}

// forkServers holds the servers that have no job.
type forkServers struct {
	sync.Mutex
	byTool map[string]*toolServers
}

type toolServers struct {
	idle       []idleServer
	impossible bool // The tool is static, say, or the temporary folder is noexec.
}

type idleServer struct {
	*forkServer
	expiry *time.Timer
}

// takeForkServer returns a server for the caller alone, or nil if the tool should simply be started.
func (t *Toolchain) takeForkServer(ctx context.Context, tool string) *forkServer {
	server, worthStarting := t.servers.take(tool)
	if server != nil || !worthStarting || runtime.GOOS != "linux" {
		return server
	}
	server, err := t.startForkServer(ctx, tool)
	if err != nil && ctx.Err() == nil {
		t.servers.Lock()
		defer t.servers.Unlock()
		t.servers.byTool[tool].impossible = true
	}
	return server
}

func (s *forkServers) take(tool string) (_ *forkServer, worthStarting bool) {
	s.Lock()
	defer s.Unlock()
	servers, usedBefore := s.byTool[tool]
	if !usedBefore {
		s.byTool[tool] = new(toolServers)
		return nil, false
	}
	for len(servers.idle) > 0 {
		last := servers.idle[len(servers.idle)-1]
		servers.idle = servers.idle[:len(servers.idle)-1]
		if last.expiry.Stop() {
			return last.forkServer, false
		}
	}
	return nil, !servers.impossible
}

func (s *forkServers) put(tool string, server *forkServer) {
	s.Lock()
	defer s.Unlock()
	servers := s.byTool[tool]
	servers.idle = append(servers.idle, idleServer{server, time.AfterFunc(forkServerLifetime, func() {
		server.stop()
		s.Lock()
		defer s.Unlock()
		servers.idle = slices.DeleteFunc(servers.idle, func(idle idleServer) bool { return idle.forkServer == server })
	})})
}

func (t *Toolchain) startForkServer(ctx context.Context, tool string) (*forkServer, error) {
	job, err := t.NewJob()
	if err != nil {
		return nil, err
	}
	defer job.Close() // Once the library is loaded, its file is not needed.
	const library = "forkserver.so"
	code, err := cache.Get(ctx, cache.Digest(string(forkServerSource), t.Stamp(), runtime.GOARCH)+"-"+library, func() ([]byte, error) {
		return job.buildLibrary(ctx, forkServerSource)
	})
	if err != nil {
		return nil, err
	}
	if err := job.Write(library, code); err != nil {
		return nil, err
	}
	s := &forkServer{cmd: exec.Command(t.llvm.usable(tool), "@"+argumentsFile)}
	// The name is relative because the loader would split one that has a space or a colon.
	s.cmd.Dir, s.cmd.Env = job.dir, append(os.Environ(), "LD_PRELOAD=./"+library)
	if err := s.start(); err != nil {
		return nil, err
	}
	if _, err := s.await(ctx); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

// buildLibrary compiles LLVM IR to a shared library for this machine.
func (j *Job) buildLibrary(ctx context.Context, source []byte) ([]byte, error) {
	if err := j.Write("library.ll", source); err != nil {
		return nil, err
	}
	if _, err := j.start(ctx, LLC, []string{"-relocation-model=pic", "-filetype=obj", "library.ll", "-o", "library.o"}); err != nil {
		return nil, err
	}
	if _, err := j.start(ctx, LLD, []string{"-shared", "library.o", "-o", "library.so"}); err != nil {
		return nil, err
	}
	return j.Read("library.so")
}

func (s *forkServer) start() error {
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

func (s *forkServer) await(ctx context.Context) (status syscall.WaitStatus, err error) {
	defer context.AfterFunc(ctx, func() { _ = s.cmd.Process.Kill() })()
	err = binary.Read(s.answers, binary.NativeEndian, &status)
	return status, err
}

// quoted escapes an argument for one of LLVM's response files.
var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// run does one job. It fails if the tool does, and then the server should be stopped.
func (s *forkServer) run(ctx context.Context, job *Job, args []string) (printed, error) {
	var arguments strings.Builder
	for _, arg := range args {
		arguments.WriteString(`"` + quoted.Replace(arg) + "\"\n")
	}
	if err := job.Write(argumentsFile, []byte(arguments.String())); err != nil {
		return printed{}, err
	}
	if _, err := s.requests.WriteString(job.dir + "\x00"); err != nil {
		return printed{}, err
	}
	status, err := s.await(ctx)
	if err != nil || status != 0 {
		return printed{}, errors.Join(err, errors.New("the copy failed"))
	}
	stdout, err := job.Read(stdoutFile)
	stderr, otherErr := job.Read(stderrFile)
	return printed{stdout, stderr}, errors.Join(err, otherErr)
}

func (s *forkServer) stop() {
	_ = s.cmd.Process.Kill() // It may have ended already.
	_ = s.cmd.Wait()
	s.requests.Close()
	s.answers.Close()
}
