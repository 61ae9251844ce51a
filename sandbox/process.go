package sandbox

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"unwind/compiler/backend"
	"unwind/sandbox/confine"
)

// process is the pool's handle on one worker. The worker leads a process group, which holds the
// tools and native programs that it starts.
type process struct {
	cmd        *exec.Cmd
	workspace  *workspace
	orders     *os.File
	frames     chan frame    // closed when the worker's pipe closes
	died       chan struct{} // likewise
	printed    headBuffer
	idleSince  time.Time
	stopped    bool
	frameLimit atomic.Int64 // the latest job's
	recent     []uint64     // hashes of the sources that it may still hold compiled
}

// outputChunk is the most output that one frame carries.
const outputChunk = 64 << 10

func startProcess(config Config) (*process, error) {
	space, err := newWorkspace()
	if err != nil {
		return nil, &UnavailableError{Message: "the temporary folder cannot be used: " + err.Error()}
	}
	p := &process{workspace: space, frames: make(chan frame, 64), died: make(chan struct{})}
	if err := p.start(config); err != nil {
		space.remove()
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	return p, nil
}

func (p *process) start(config Config) error {
	theirOrders, orders, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirOrders.Close()
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		orders.Close()
		return err
	}
	defer theirReplies.Close()

	p.orders = orders
	p.cmd = confine.Self(context.Background(), workerArgument)
	p.cmd.Env = append(workerEnvironment(), "TMPDIR="+p.workspace.path, "UNWIND_CACHE="+backend.CacheDir())
	p.cmd.ExtraFiles = []*os.File{theirOrders, theirReplies}
	p.cmd.Stderr = &p.printed
	if config.Debug != nil {
		p.cmd.Stderr = io.MultiWriter(&p.printed, config.Debug)
	}
	p.cmd.Stdout = p.cmd.Stderr
	p.cmd.SysProcAttr.Setpgid = true
	p.cmd.WaitDelay = time.Second
	if err := p.cmd.Start(); err != nil {
		orders.Close()
		replies.Close()
		return err
	}
	go p.read(replies)
	return nil
}

func (p *process) read(replies *os.File) {
	defer close(p.frames)
	defer close(p.died)
	defer replies.Close()
	for reader := bufio.NewReaderSize(replies, outputChunk); ; {
		// A frame's job, and so its limit, is known only once the frame has begun.
		if _, err := reader.Peek(1); err != nil {
			return
		}
		f, err := readFrame(reader, Size(p.frameLimit.Load()))
		if err != nil {
			return
		}
		p.frames <- f
	}
}

// begin gives the worker a job.
func (p *process) begin(job *task) error {
	encoded, err := json.Marshal(job.order)
	if err != nil {
		return err
	}
	p.frameLimit.Store(int64(job.frameLimit()))
	if errors.Join(writeFrame(p.orders, frameOrder, encoded), writeFrame(p.orders, frameSource, job.source)) != nil {
		p.kill() // It has died, and its supervisor finds out how.
	}
	return nil
}

func (p *process) pid() int { return p.cmd.Process.Pid }

func (p *process) hasDied() bool {
	select {
	case <-p.died:
		return true
	default:
		return false
	}
}

// kill ends the worker's whole group. What it has already sent can still be read.
func (p *process) kill() {
	if !p.stopped {
		_ = syscall.Kill(-p.pid(), syscall.SIGKILL) // It fails only if all are gone.
	}
}

// stop kills the worker's group, waits until it is gone, and removes its files.
func (p *process) stop() {
	if p.stopped {
		return
	}
	p.kill()
	p.stopped = true
	p.orders.Close()
	_ = p.cmd.Wait() // The status is read from ProcessState.
	for {
		if _, err := syscall.Wait4(-p.pid(), nil, 0, nil); err != nil && err != syscall.EINTR {
			break
		}
	}
	for range p.frames { // Lets the reader finish.
	}
	p.workspace.remove()
}

// workerEnvironment keeps what finds the toolchain, and drops the rest,
// such as the database's password.
func workerEnvironment() (kept []string) {
	prefixes := []string{"PATH=", "HOME=", "XDG_DATA_HOME=", "UNWIND_TOOLCHAIN", "LD_LIBRARY_PATH=", "GOMAXPROCS="}
	for _, variable := range os.Environ() {
		for _, prefix := range prefixes {
			if strings.HasPrefix(variable, prefix) {
				kept = append(kept, variable)
			}
		}
	}
	return kept
}

// headBuffer keeps the start of what is written to it, where a Go crash gives its reason.
type headBuffer struct{ head []byte }

func (b *headBuffer) Write(text []byte) (int, error) {
	const capacity = 4 << 10
	b.head = append(b.head, text[:min(len(text), capacity-len(b.head))]...)
	return len(text), nil
}
