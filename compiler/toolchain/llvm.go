package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"unwind/compiler/internal/cache"
)

// This file chooses one LLVM among those on the machine. A name such as llc-22 only says where to
// look: the version is what the tool itself answers.

var llvmTools = []string{Opt, LLC, LLD, WasmLD}

// extraTools are needed only for C, C++ and reducing LLVM IR.
var extraTools = []string{Clang, Reduce}

// place is where one LLVM may be. It gives the path that a tool would have there.
type place func(tool string) string

func inFolder(dir string) place {
	return func(tool string) string { return filepath.Join(dir, tool) }
}

// systemPlaces lists where package managers put LLVM, below a root that only tests change.
func systemPlaces(root string) (places []place) {
	debian, _ := filepath.Glob(filepath.Join(root, "usr/lib/llvm-*/bin"))
	for _, dir := range debian {
		places = append(places, inFolder(dir))
	}
	// Homebrew keeps LLVM off PATH. From 19 on, lld is a formula of its own: lld@20 for llvm@20.
	for _, homebrew := range []string{"opt/homebrew/opt", "usr/local/opt"} {
		kegs, _ := filepath.Glob(filepath.Join(root, homebrew, "llvm*"))
		for _, keg := range kegs {
			lld := filepath.Join(filepath.Dir(keg), strings.Replace(filepath.Base(keg), "llvm", "lld", 1))
			places = append(places, func(tool string) string {
				return firstMatch([]string{filepath.Join(keg, "bin", tool), filepath.Join(lld, "bin", tool)})
			})
		}
	}
	for _, suffix := range suffixesOnPath() {
		places = append(places, func(tool string) string { return onPath(tool + suffix) })
	}
	return places
}

// suffixesOnPath returns "-22" if PATH has llc-22, and so on, and "" for a plain llc.
func suffixesOnPath() []string {
	suffixes := []string{""}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		named, _ := filepath.Glob(filepath.Join(dir, LLC+"-[0-9][0-9]"))
		for _, path := range named {
			suffixes = append(suffixes, strings.TrimPrefix(filepath.Base(path), LLC))
		}
	}
	slices.Sort(suffixes)
	return slices.Compact(suffixes)
}

// tool is an executable that has told its version.
type tool struct {
	path    string // lld's behaviour depends on the name that it is run by, so links are kept
	file    string // with links followed
	stamp   string // changes when the file does
	version string // such as 22.1.8
}

func (t tool) major() int {
	major, _, _ := strings.Cut(t.version, ".")
	n, _ := strconv.Atoi(major) // A tool that is not there has version 0.
	return n
}

// installation is the tools that one place has, by name.
type installation map[string]tool

// newest prefers the installation with the most usable tools, so that a stray new llc does not
// hide a whole older LLVM, and among those the latest.
func newest(all []installation) installation {
	return slices.MaxFunc(all, func(a, b installation) int {
		return cmp.Or(a.countUsable()-b.countUsable(), a.major()-b.major())
	})
}

func examineAll(places []place) (all []installation) {
	for _, where := range places {
		found := installation{}
		for _, name := range slices.Concat(llvmTools, extraTools) {
			if t, ok := examine(where(name)); ok {
				found[name] = t
			}
		}
		all = append(all, found)
	}
	return all
}

func (i installation) major() int { return i[LLC].major() }

// usable returns a tool's path, or "" if it is missing, too old, or from another release than llc.
func (i installation) usable(name string) string {
	if i.major() < OldestVersion || i[name].major() != i.major() {
		return ""
	}
	return i[name].path
}

func (i installation) countUsable() (count int) {
	for _, name := range llvmTools {
		if i.usable(name) != "" {
			count++
		}
	}
	return count
}

// describe names a tool with the version that it has, or else with the one that it must have.
func (i installation) describe(name string) string {
	if i.usable(name) != "" {
		return name + " " + i[name].version
	}
	wanted := fmt.Sprintf("%s %d or later", name, OldestVersion)
	if i.major() >= OldestVersion {
		wanted = fmt.Sprintf("%s %d", name, i.major())
	}
	if other, found := i[name]; found {
		return fmt.Sprintf("%s (%s is %s)", wanted, other.path, other.version)
	}
	return wanted
}

var versionLine = regexp.MustCompile(`(?:LLVM version|clang version|LLD) (\d+\.\d+\.\d+)`)

// examine asks a tool for its version. Loading one takes as long as a small compile, so the answer
// is cached until the file changes.
func examine(path string) (t tool, ok bool) {
	info, err := os.Stat(path)
	if err != nil {
		return tool{}, false
	}
	t.path = path
	t.file, _ = filepath.EvalSymlinks(path)
	t.stamp = fmt.Sprintln(t.file, info.Size(), info.ModTime().UnixNano())
	const patience = time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	version, err := cache.Get(ctx, cache.Digest(t.stamp)+"-version", func() ([]byte, error) {
		answer, err := exec.CommandContext(ctx, path, "--version").Output()
		if match := versionLine.FindSubmatch(answer); match != nil {
			return match[1], nil
		}
		return nil, cmp.Or(err, fmt.Errorf("%s is not LLVM's", path))
	})
	t.version = string(version)
	return t, err == nil
}

// Major returns the major version of the LLVM that was chosen, or 0 if there is none.
func (t *Toolchain) Major() int { return t.llvm.major() }

// Require returns a *MissingError that names a target's feature, unless LLVM is new enough for it.
func (t *Toolchain) Require(target string, major int, feature string) error {
	if t.Major() >= major {
		return nil
	}
	return &MissingError{target, []string{fmt.Sprintf("LLVM %d or later (not %s) for %s", major, t.llvm[LLC].version, feature)}}
}

// Stamp identifies the chosen LLVM, for the keys of caches.
func (t *Toolchain) Stamp() string {
	var stamp strings.Builder
	for _, name := range llvmTools {
		fmt.Fprintln(&stamp, name, t.llvm[name].version, t.llvm[name].stamp)
	}
	return stamp.String()
}
