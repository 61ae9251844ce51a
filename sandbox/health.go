package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// probeSource goes through the compiler, the runtime's heap, a throw and standard output.
const (
	probeSource = `try { throw [6, 7]; } catch (factors: any) { console.log(factors[0] * factors[1]); }`
	probeOutput = "42\n"
)

// Probe runs a small program on an engine, as a job like any other, and says what went wrong.
// The first on a machine may have to build the runtime.
func (p *Pool) Probe(ctx context.Context, target string) error {
	if err := p.Available(target); err != nil {
		return err
	}
	run, err := RunCaptured(afresh(ctx), p, RunRequest{Program: Program{Source: probeSource}, Target: target})
	switch {
	case err != nil:
		return err
	case run.Status != StatusExited:
		return errors.New(run.Message)
	case run.ExitCode != 0 || run.Stdout != probeOutput:
		return fmt.Errorf("a test program exited with %d and printed %.200q", run.ExitCode, strings.TrimSpace(run.Stdout+run.Stderr))
	}
	return nil
}
