package main

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/sandbox/engine"
)

const (
	statusRefused = 65
	timeLimit     = 30 * time.Second
)

// outcome is what a program did.
type outcome struct {
	status         int
	stdout, stderr string
}

// passes reports whether the outcome is what the test asks for.
func (t *test) passes(o outcome) bool {
	switch {
	case t.Negative.Phase != "":
		// To refuse a feature is not to have found the test's syntax error.
		rejected := o.status == 1 || o.status == statusRefused
		return rejected && !strings.Contains(o.stdout, finished) && !strings.Contains(o.stderr, "not supported")
	case t.has("async"):
		return o.status == 0 && strings.Contains(o.stdout, "Test262:AsyncTestComplete")
	}
	return o.status == 0 && strings.Contains(o.stdout, finished)
}

var telling = regexp.MustCompile(`.*([Ee]rror|unwind:|Failure).*`)

// cause returns the line that says most about a failure.
func (o outcome) cause() string {
	first, _, _ := strings.Cut(o.stderr, "\n")
	line := cmp.Or(telling.FindString(o.stderr+o.stdout), first)
	return line[:min(len(line), 200)]
}

// judge runs tests in this process, which is several times quicker than a process for each.
type judge struct {
	suite   fs.FS
	options compiler.Options
	config  engine.Config
	node    string // empty if a failure is not to be tried under Node
}

func (j *judge) underUnwind(t *test, program string) outcome {
	compiled := compiler.Compile(compiler.Source{Name: t.filename(), Text: []byte(program)}, j.options)
	for _, d := range compiled.Diagnostics {
		if d.Severity == compiler.SeverityError {
			return outcome{status: statusRefused, stderr: d.Message}
		}
	}
	if compiled.Failure != nil {
		return outcome{status: -1, stderr: compiled.Failure.Error()}
	}
	var stdout, stderr strings.Builder
	config := j.config
	config.Stdout, config.Stderr = &stdout, &stderr
	status, err := engine.Run(context.Background(), compiled.Module(), config)
	if err != nil {
		return outcome{status: -1, stderr: err.Error()}
	}
	return outcome{status, stdout.String(), stderr.String()}
}

func (j *judge) underNode(t *test, program string) (outcome, error) {
	folder, err := os.MkdirTemp("", "test262")
	if err != nil {
		return outcome{}, err
	}
	defer os.RemoveAll(folder)
	if err := t.writeWithFixtures(j.suite, program, folder); err != nil {
		return outcome{}, err
	}
	ctx, stop := context.WithTimeout(context.Background(), timeLimit)
	defer stop()
	var stdout strings.Builder
	command := exec.CommandContext(ctx, j.node, filepath.Join(folder, t.filename()))
	command.Stdout = &stdout
	if err := command.Run(); command.ProcessState == nil {
		return outcome{}, err
	}
	return outcome{status: command.ProcessState.ExitCode(), stdout: stdout.String()}, nil
}

// verdict is a test's result. One that Node fails too says nothing about Unwind.
type verdict struct {
	outcome
	passed, nodeFails bool
}

func (j *judge) try(t *test) (verdict, error) {
	program, err := t.program(j.suite)
	if err != nil {
		return verdict{}, err
	}
	v := verdict{outcome: j.underUnwind(t, program)}
	v.passed = t.passes(v.outcome)
	if v.passed || j.node == "" {
		return v, nil
	}
	reference, err := j.underNode(t, program)
	v.nodeFails = !t.passes(reference)
	return v, err
}
