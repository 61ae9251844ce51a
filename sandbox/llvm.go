package sandbox

import (
	"slices"

	"unwind/compiler/toolchain"
	"unwind/sandbox/internal/remote"
)

// LLVM is one installed version, which a request's option llvm can choose.
type LLVM = remote.LLVM

// installedLLVM lists this machine's versions, the default first.
func installedLLVM() (versions []LLVM) {
	tools := toolchain.Find()
	for _, each := range tools.Versions() {
		version := LLVM{Major: each.Major(), Release: each.Release(), Clang: each.Has(toolchain.Clang) == nil}
		if each == tools {
			versions = slices.Insert(versions, 0, version)
		} else {
			versions = append(versions, version)
		}
	}
	return versions
}

// LLVM lists the versions that the pool's jobs can use, the default first. Any runner may be given
// a job, so with runners they are those that every one has.
func (p *Pool) LLVM() (versions []LLVM) {
	r, isRemote := p.executor.(*runners)
	if !isRemote {
		return installedLLVM()
	}
	ready := slices.DeleteFunc(r.client.Runners(), func(each remote.Presence) bool { return r.describe(each).State != "ready" })
	for n, runner := range ready {
		if n == 0 {
			versions = slices.Clone(runner.LLVM)
		}
		versions = slices.DeleteFunc(versions, func(version LLVM) bool {
			return !slices.ContainsFunc(runner.LLVM, func(other LLVM) bool { return other.Major == version.Major })
		})
	}
	return versions
}
