package sandbox

import (
	"slices"

	"unwind/sandbox/internal/remote"
)

// Fleet is what a remote pool knows of its queue and its runners.
type Fleet struct {
	Connected bool // to NATS
	Runners   []RunnerInfo
}

// RunnerInfo describes one runner.
type RunnerInfo struct {
	Name    string         `json:"name"`
	Version string         `json:"version"`
	State   string         `json:"state" enum:"ready,draining,failing,other-build" doc:"Only one that is ready is given jobs."`
	Targets []RunnerTarget `json:"targets"`
	Workers int            `json:"workers"`
	Busy    int            `json:"busy"`
	Waiting int            `json:"waiting"`
}

// Takes reports whether the runner would be given a target's jobs.
func (r RunnerInfo) Takes(target string) bool {
	return r.State == "ready" && slices.ContainsFunc(r.Targets, func(t RunnerTarget) bool { return t.Name == target })
}

// RunnerTarget is an engine whose jobs a runner takes.
type RunnerTarget struct {
	Name      string `json:"name"`
	Execution string `json:"execution,omitempty" enum:"native,emulated"`
}

// RunnerStates returns the states that a runner can be in.
func RunnerStates() []string { return []string{"ready", "draining", "failing", "other-build"} }

// Fleet returns nil for a pool that has workers of its own.
func (p *Pool) Fleet() *Fleet {
	r, isRemote := p.executor.(*runners)
	if !isRemote {
		return nil
	}
	fleet := &Fleet{Connected: r.client.Connected(), Runners: []RunnerInfo{}}
	for _, presence := range r.client.Runners() {
		fleet.Runners = append(fleet.Runners, r.describe(presence))
	}
	return fleet
}

func (r *runners) describe(p remote.Presence) RunnerInfo {
	info := RunnerInfo{
		Name: p.Name, Version: p.Version, State: "ready", Targets: []RunnerTarget{}, Workers: p.Workers, Busy: p.Busy, Waiting: p.Waiting,
	}
	switch {
	case p.Build != r.build:
		info.State = "other-build"
	case p.Draining:
		info.State = "draining"
	case len(p.Routes) == 0:
		info.State = "failing"
	}
	for _, route := range p.Routes {
		if name, execution := splitRoute(route); name != routeAny {
			info.Targets = append(info.Targets, RunnerTarget{name, execution})
		}
	}
	return info
}
