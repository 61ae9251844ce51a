package toolchain

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// llvm-reduce learns whether a smaller program is still of interest by running a test. Ours is this
// binary again, which only passes the question on to the process that started llvm-reduce: it
// writes the name of the file to descriptor 3, and exits with the byte that it reads from 4. So the
// tools and programs that decide are started, and confined, as any others are.

const askArgument = "__interesting"

// Main turns the process into llvm-reduce's test if it was started as that, and otherwise returns.
func Main() {
	if len(os.Args) != 3 || os.Args[1] != askArgument {
		return
	}
	status := []byte{1}
	fmt.Fprintln(os.NewFile(3, "questions"), os.Args[2])
	_, _ = os.NewFile(4, "answers").Read(status) // With no answer, it is of no interest.
	os.Exit(int(status[0]))
}

// Reduce has llvm-reduce shrink LLVM IR. It shows each smaller text to try, which says whether to
// keep it and whether to go on. The binary must have called [Main].
func (j *Job) Reduce(ctx context.Context, text []byte, args []string, try func(text []byte) (keep, more bool)) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := j.Write("program.ll", text); err != nil {
		return err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd, err := j.command(running, Reduce, append(args, "--test="+self, "--test-arg="+askArgument, "program.ll"))
	if err != nil {
		return err
	}
	questions, theirQuestions, err := os.Pipe()
	if err != nil {
		return err
	}
	defer questions.Close()
	theirAnswers, answers, err := os.Pipe()
	if err != nil {
		theirQuestions.Close()
		return err
	}
	cmd.ExtraFiles, cmd.WaitDelay = []*os.File{theirQuestions, theirAnswers}, time.Second

	var reducing sync.WaitGroup
	reducing.Go(func() {
		defer theirQuestions.Close()
		defer theirAnswers.Close()
		_, err = j.finish(running, Reduce, cmd, self)
	})
	stopped := func() bool {
		defer answers.Close() // A test that is still waiting then ends.
		return j.answer(questions, answers, try)
	}()
	if stopped {
		stop()
	}
	reducing.Wait()
	if stopped {
		return ctx.Err()
	}
	return err
}

// answer serves the test until llvm-reduce ends, or until try has had enough, which it reports.
func (j *Job) answer(questions io.Reader, answers io.Writer, try func([]byte) (keep, more bool)) (stopped bool) {
	for lines := bufio.NewScanner(questions); lines.Scan(); {
		keep, more := false, true
		if text, err := j.Read(filepath.Base(strings.TrimSpace(lines.Text()))); err == nil {
			keep, more = try(text)
		}
		if !more {
			return true
		}
		status := byte(1)
		if keep {
			status = 0
		}
		_, _ = answers.Write([]byte{status}) // If nobody reads it, there are no more questions.
	}
	return false
}
