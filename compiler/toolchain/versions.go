package toolchain

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file offers the other LLVMs on the machine beside the default one.

// morePlaces returns the prefixes in UNWIND_TOOLCHAIN_MORE, whose LLVMs are used only on request.
func morePlaces() (places []place) {
	for _, prefix := range filepath.SplitList(os.Getenv("UNWIND_TOOLCHAIN_MORE")) {
		places = append(places, inFolder(filepath.Join(prefix, "bin")))
	}
	return places
}

// findVersions keeps one LLVM of each major version that has opt and llc. The default one links for all.
func (t *Toolchain) findVersions(all []installation) {
	byMajor := map[int]*Toolchain{}
	for _, found := range append([]installation{t.llvm}, all...) {
		if byMajor[found.major()] != nil || found.usable(Opt) == "" {
			continue
		}
		version := t
		if found.major() != t.Major() {
			version = &Toolchain{prefix: t.prefix, llvm: found, sysroots: t.sysroots, emulators: t.emulators, servers: newServers()}
		}
		version.llvm.borrowExtras(all)
		byMajor[found.major()] = version
	}
	for _, major := range slices.Backward(slices.Sorted(maps.Keys(byMajor))) {
		t.versions = append(t.versions, byMajor[major])
	}
}

// borrowExtras takes a missing clang or llvm-reduce from any place that has one of the same release.
func (i installation) borrowExtras(all []installation) {
	for _, name := range extraTools {
		for _, other := range all {
			if i.usable(name) == "" && other[name].major() == i.major() {
				i[name] = other[name]
			}
		}
	}
}

// Versions returns a toolchain for each installed LLVM, the newest first.
func (t *Toolchain) Versions() []*Toolchain { return t.versions }

// Choose returns the toolchain with the LLVM of a major version, or the default one for 0.
func (t *Toolchain) Choose(major int) (*Toolchain, error) {
	if major == 0 {
		return t, nil
	}
	installed := []string{}
	for _, version := range t.versions {
		if version.Major() == major {
			return version, nil
		}
		installed = append(installed, fmt.Sprint(version.Major()))
	}
	if len(installed) == 0 {
		installed = append(installed, "none")
	}
	return nil, &UnavailableError{fmt.Sprintf("LLVM %d is not installed here; this machine has %s", major, strings.Join(installed, ", "))}
}

// Release returns the whole version of the LLVM, such as 22.1.8.
func (t *Toolchain) Release() string { return t.llvm[LLC].version }

// Has returns nil if the toolchain has a tool, and otherwise says how to get it.
func (t *Toolchain) Has(tool string) error {
	_, err := t.path(tool)
	return err
}

func (t *Toolchain) lacks(tool string) error {
	if tool != Clang {
		return &UnavailableError{fmt.Sprintf("this machine lacks %s, which comes with LLVM's other tools", t.llvm.describe(tool))}
	}
	return &UnavailableError{fmt.Sprintf("C and C++ need %s, which this machine lacks. %s", t.llvm.describe(tool), ClangAdvice)}
}

// ClangAdvice says how to get what C and C++ need.
const ClangAdvice = "Run `scripts/install.sh clang` from Unwind's folder, and start Unwind again. It installs clang and libstdc++ " +
	"for the newest LLVM. An older LLVM needs the clang of its own release."
