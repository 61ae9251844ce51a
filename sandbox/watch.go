package sandbox

import (
	"fmt"
	"time"

	"unwind/playground"
)

// This file finds out whether a job has passed a limit of time or memory.

const (
	// prepareTime bounds building the runtime, which takes seconds the first time.
	prepareTime = 15 * time.Minute
	// compileWatchPeriod spares most compiles the search of /proc. A compiler grows slowly.
	compileWatchPeriod = 200 * time.Millisecond
	// nativeOverhead is a native program's memory beside its heap: code, stack and qemu.
	nativeOverhead = 192 << 20
)

type usage struct {
	resident Size
	threads  int
}

func (s *supervisor) account() {
	now := time.Now()
	s.spent[s.phase] += now.Sub(s.since)
	s.since = now
}

func (s *supervisor) overLimit() *LimitError {
	s.account()
	over := func(limit time.Duration) bool { return limit > 0 && s.spent[s.phase] > limit }
	switch {
	case s.phase == phasePrepare && over(prepareTime):
		return &LimitError{Limit: LimitCompileTime, Message: fmt.Sprintf("compile time limit: building the runtime took longer than %v", prepareTime)}
	case s.phase == phaseCompile && over(s.Limits.CompileTime):
		return s.Limits.Exceeded(LimitCompileTime)
	case s.phase == phaseRun && over(s.Limits.RunTime):
		return s.Limits.Exceeded(LimitRunTime)
	case s.phase == phasePrepare, s.phase == phaseCompile && time.Since(s.measured) < compileWatchPeriod:
		return nil
	case s.phase == phaseRun && s.spent[phaseRun] < watchPeriod:
		return nil // Most runs are over by the next look.
	}
	s.measured = time.Now()
	return s.overMemory()
}

// overMemory is the cap that does not trust the runtime, which pasted IR can bypass.
func (s *supervisor) overMemory() *LimitError {
	running, heap := s.phase == phaseRun, s.Limits.Memory
	total := usageOf(s.worker.pid()).resident
	for _, pid := range followersOf(s.worker.pid()) {
		used := usageOf(pid)
		total += max(0, used.resident-sharedBy(pid)) // Tools that are kept loaded share most of theirs.
		if running && heap != 0 && used.resident > heap+nativeOverhead {
			return s.Limits.Exceeded(LimitMemory)
		}
		if running && used.threads > playground.MaxProgramThreads {
			return s.Limits.Exceeded(LimitThreads)
		}
	}
	switch allowance := s.Limits.CompileMemory; {
	case allowance == 0:
	case !running && total > allowance:
		return s.Limits.Exceeded(LimitCompileMemory)
	case running && heap != 0 && total > allowance+heap:
		return s.Limits.Exceeded(LimitMemory)
	}
	return nil
}
