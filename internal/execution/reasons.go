package execution

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"strings"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
	"unwind/compiler/vm"
)

// Reasons keeps what the runtime writes to abi.ReasonDescriptor.
type Reasons struct{ text bytes.Buffer }

// Write keeps only the start, since pasted IR may write without end.
func (r *Reasons) Write(text []byte) (int, error) {
	const capacity = 4 << 10
	r.text.Write(text[:min(len(text), capacity-r.text.Len())])
	return len(text), nil
}

// Report records in an exit why the runtime ended the run, if it did. The words also go to standard
// error, where a program that runs outside Unwind writes them itself.
func (r *Reasons) Report(exit *Exit, stderr io.Writer) {
	line, noted := strings.CutPrefix(r.text.String(), string(rune(abi.NoteVirtualClock)))
	exit.ReadVirtualClock = noted
	exit.Reason = strings.TrimPrefix(strings.TrimSpace(line), "unwind: ")
	if line != "" {
		_, _ = io.WriteString(cmp.Or(stderr, io.Discard), line) // The exit has it even if this fails.
	}
}

// OnVM does the run on the VM, which is the one engine that every host has. It ends with the context.
func (c Config) OnVM(ctx context.Context, rt *vm.Runtime, m *ir.Module) (exit Exit, err error) {
	if c.TraceSteps > 0 {
		if c.Started != nil {
			c.Started()
		}
		exit.Trace, err = rt.Trace(ctx, m, c.TraceSteps)
		return exit, err
	}
	var reasons Reasons
	exit.Status, err = rt.Run(ctx, m, vm.Config{
		Settings: c.Settings(), Observer: vm.Observer{OnStep: c.OnStep, OnOverflow: c.OnOverflow},
		Stdout: c.Stdout, Stderr: c.Stderr, Reasons: &reasons, Started: c.Started,
	})
	reasons.Report(&exit, c.Stderr)
	return exit, err
}
