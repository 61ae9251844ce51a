package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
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

// inTurn runs the contestants one after another, so many times, so that a busy spell of the
// machine falls on all alike. It returns the times of each, sorted, and checks that all print the same.
func inTurn(runs int, contestants ...func() sample) [][]time.Duration {
	times := make([][]time.Duration, len(contestants))
	for range runs {
		var expected string
		for n, contestant := range contestants {
			s := contestant()
			if n == 0 {
				expected = s.output
			}
			expect(s.output, expected)
			times[n] = append(times[n], s.elapsed)
		}
	}
	for _, each := range times {
		slices.Sort(each)
	}
	return times
}

func expect(output, nodes string) {
	if output != nodes {
		check(fmt.Errorf("a benchmark printed\n%.500s\nwhere Node printed\n%.500s", output, nodes))
	}
}

// best suits a program that does the same work each time, since noise only ever adds.
func best(sorted []time.Duration) time.Duration { return sorted[0] }

func median(sorted []time.Duration) time.Duration { return sorted[len(sorted)/2] }

func ms(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
}

func ratio(ours, peer time.Duration) float64 { return ours.Seconds() / peer.Seconds() }

func timeRow(what string, ours time.Duration, peerName string, peer time.Duration, target float64) {
	row(what, ms(ours), peerName+" "+ms(peer), ratio(ours, peer), target)
}
