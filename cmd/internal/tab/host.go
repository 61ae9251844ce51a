// Package tab is the playground's host in a browser. It has the VM and nothing else, and runs each
// job in its own process, which there is a web worker that the page can end.
package tab

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"unwind/compiler/ir"
	"unwind/compiler/vm"
	"unwind/internal/target"
	"unwind/playground"
)

// host is the playground.Host of one job.
type host struct {
	runtime *vm.Runtime
	limits  playground.Limits
	alive   func() // tells the page that the job is getting on
}

var errNeedsServer = &playground.UnavailableError{Message: "What LLVM makes needs a server."}

func (h host) Lower(*ir.Module, playground.Product, string) (*playground.Artifact, error) {
	return nil, errNeedsServer
}

// Checkpoint keeps nothing. A run here stops by itself at its limit, so its job lives to answer.
func (h host) Checkpoint(playground.Response) {}

func (h host) Renew() { h.alive() }

func (h host) Run(module *ir.Module, how playground.Execution) (exit playground.Exit, err error) {
	if how.Target != target.VM {
		return exit, errNeedsServer
	}
	how.MemoryLimit = int64(h.limits.Memory)
	ctx, stop := context.WithTimeout(context.Background(), cmp.Or(how.Timeout, h.limits.RunTime, time.Hour))
	defer stop()
	exit, err = how.OnVM(ctx, h.runtime, module)
	if errors.Is(err, context.DeadlineExceeded) {
		err = h.limits.Exceeded(playground.LimitRunTime)
	}
	return exit, err
}

// output keeps what a job writes to both streams, up to the limit.
type output struct {
	limits         playground.Limits
	stdout, stderr strings.Builder
}

type stream struct {
	*output
	text *strings.Builder
}

func (s stream) Write(text []byte) (int, error) {
	room := int(s.limits.Output) - s.stdout.Len() - s.stderr.Len()
	if len(text) > room {
		s.text.Write(text[:room])
		return room, s.limits.Exceeded(playground.LimitOutput)
	}
	return s.text.Write(text)
}
