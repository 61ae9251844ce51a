package sandbox

import (
	"slices"
	"strings"

	"unwind/internal/target"
)

// A route names a kind of job that runners can take: a target, with how it is executed if it is a
// native one, as in "aarch64.emulated".

// routeAny is for jobs that need no particular engine. Every runner takes them.
const routeAny = "any"

// routeOf returns the route on which this machine takes a target's jobs.
func routeOf(name string) string {
	if execution := executionOf(name); execution != "" {
		return name + "." + execution
	}
	return name
}

// splitRoute is the reverse of routeOf.
func splitRoute(route string) (name, execution string) {
	name, execution, _ = strings.Cut(route, ".")
	return name, execution
}

// routesTo returns the routes that can run a target, the best first.
func routesTo(name string) []string {
	if slices.Contains(target.Native(), name) {
		return []string{name + "." + executionNative, name + "." + executionEmulated}
	}
	return []string{name}
}

// routes returns the routes for a job, the best first. Only a run must have its target's engine.
// For a listing or a build, any runner may have the tools, or will say what it lacks.
func (t *task) routes() []string {
	switch {
	case !slices.Contains(Targets(), t.target):
		return []string{routeAny}
	case t.Operation == Run.name:
		return routesTo(t.target)
	}
	return append(routesTo(t.target), routeAny)
}
