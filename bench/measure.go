package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// sample is one run of something.
type sample struct {
	elapsed time.Duration
	output  string
	peakKiB int64
}

// command runs a process to its end.
func command(name string, args ...string) sample {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		check(fmt.Errorf("%s: %w\n%s", cmd, err, &stderr))
	}
	return sample{time.Since(start), stdout.String(), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}
}

// measureArgument makes this program run the command that follows it, and print the sample.
const measureArgument = "measure"

// commandAlone is command with a true peak. Linux starts a child's peak at its parent's, and this
// process has grown by compiling, so a fresh copy of it starts the command.
func commandAlone(args ...string) (s sample) {
	reply := command(must(os.Executable()), append([]string{measureArgument}, args...)...).output
	must(fmt.Sscanf(reply, "%d %d %q", &s.elapsed, &s.peakKiB, &s.output))
	return s
}

func printSample(s sample) { fmt.Printf("%d %d %q", s.elapsed, s.peakKiB, s.output) }

// contestant runs something once.
type contestant = func() sample

// series is a contestant's samples, one for each round.
type series []sample

// rounds runs the contestants one after another, so many times, so that a busy spell of the machine
// falls on all alike.
func rounds(count int, contestants ...contestant) []series {
	all := make([]series, len(contestants))
	for range count {
		for n, run := range contestants {
			all[n] = append(all[n], run())
		}
	}
	return all
}

// inTurn is rounds for contestants that must all print what the first does.
func inTurn(count int, contestants ...contestant) []series {
	all := rounds(count, contestants...)
	for _, samples := range all {
		for round, s := range samples {
			expect(s.output, all[0][round].output)
		}
	}
	return all
}

func expect(output, nodes string) {
	if output != nodes {
		check(fmt.Errorf("a benchmark printed\n%.500s\nwhere Node printed\n%.500s", output, nodes))
	}
}

func (s sample) seconds() float64 { return s.elapsed.Seconds() }

func (s sample) memory() float64 { return float64(s.peakKiB) }

func (s series) each(figure func(sample) float64) (figures ratios) {
	for _, one := range s {
		figures = append(figures, figure(one))
	}
	return figures
}

// over divides each round's figure by the peer's of the same round.
func (s series) over(peer series, figure func(sample) float64) ratios {
	r := s.each(figure)
	for round := range r {
		r[round] /= figure(peer[round])
	}
	return r
}

func (s series) peak() int64 { return int64(s.each(sample.memory).spread().median) }
