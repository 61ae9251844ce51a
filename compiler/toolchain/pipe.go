package toolchain

import (
	"bytes"
	"context"
	"io"
	"os/exec"
	"slices"
	"sync"
)

// Most of a small run of llc goes on loading it. So a process that has used a tool twice keeps one
// more started, blocked on its input. The spare ends when this process does, since its input closes.

// filter is a tool that waits for its standard input.
type filter struct {
	cmd            *exec.Cmd
	input          io.WriteCloser
	output, errors bytes.Buffer
}

// spares holds each tool's spare, and nil for a tool that has been used only once.
type spares struct {
	sync.Mutex
	byTool map[string]*filter
}

func (t *Toolchain) startFilter(tool string, args []string) (*filter, error) {
	path, err := t.path(tool)
	if err != nil {
		return nil, err
	}
	f := &filter{cmd: exec.Command(path, args...)}
	f.cmd.Stdout, f.cmd.Stderr = &f.output, &f.errors
	if f.input, err = f.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return f, toolError(context.Background(), tool, f.cmd.Start(), nil)
}

func (f *filter) run(ctx context.Context, input []byte) error {
	defer context.AfterFunc(ctx, func() { _ = f.cmd.Process.Kill() })()
	_, _ = f.input.Write(input) // If the tool has stopped reading, Wait says why.
	f.input.Close()
	return f.cmd.Wait()
}

func (f *filter) discard() {
	if f != nil {
		_ = f.cmd.Process.Kill()
		_ = f.cmd.Wait()
	}
}

// swap exchanges a tool's spare, and reports whether the tool has been used before.
func (s *spares) swap(tool string, next *filter) (old *filter, used bool) {
	s.Lock()
	defer s.Unlock()
	old, used = s.byTool[tool]
	s.byTool[tool] = next
	return old, used
}

// Pipe runs a tool from standard input to standard output.
func (t *Toolchain) Pipe(ctx context.Context, tool string, args []string, input []byte) ([]byte, error) {
	f, used := t.spares.swap(tool, nil)
	if used {
		defer func() {
			if next, err := t.startFilter(tool, args); err == nil {
				old, _ := t.spares.swap(tool, next)
				old.discard()
			}
		}()
	}
	// A spare that fails may only have been killed while it waited.
	if f == nil || !slices.Equal(f.cmd.Args[1:], args) {
		f.discard()
	} else if f.run(ctx, input) == nil {
		return f.output.Bytes(), nil
	}
	f, err := t.startFilter(tool, args)
	if err != nil {
		return nil, err
	}
	err = f.run(ctx, input)
	return f.output.Bytes(), toolError(ctx, tool, err, f.errors.Bytes())
}
