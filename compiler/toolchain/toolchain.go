// Package toolchain finds and drives opt, llc and lld, and knows where each native target's C
// library and emulator are. It takes the system's packages, Homebrew's, or a conda-forge prefix.
package toolchain

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Version is the major version of LLVM that Unwind is developed with, and asks conda-forge for.
// It works with any from OldestVersion on: see [Toolchain.Major].
const Version = "22"

// OldestVersion is the oldest major version of LLVM that Unwind works with.
const OldestVersion = 18

// The targets that llc compiles for.
const (
	Wasm = "wasm"
	X86  = "x86-64"
	ARM  = "aarch64"
)

// The tools, by their plain names.
const (
	Opt    = "opt"
	LLC    = "llc"
	LLD    = "ld.lld"
	WasmLD = "wasm-ld"
	Clang  = "clang"
	Reduce = "llvm-reduce"
)

// Advice says how to get what is missing.
const Advice = "Run `scripts/install.sh toolchain` from Unwind's folder. It installs LLVM, lld, qemu-user " +
	"and cross libraries with apt, Homebrew or conda-forge. For a newer LLVM than apt has, put `UNWIND_INSTALL=conda` before it."

// Sysroot is where a native target's static libraries are.
type Sysroot struct{ Libc, Libgcc string }

// Toolchain is what was found on this machine.
type Toolchain struct {
	prefix    string
	llvm      installation
	sysroots  map[string]Sysroot
	emulators map[string]string
	servers   servers
	versions  []*Toolchain // one for each whole LLVM, the newest first
}

// MissingError says what a target lacks.
type MissingError struct {
	Target  string
	Missing []string
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("the %s engine needs %s, which this machine lacks. %s", e.Target, strings.Join(e.Missing, " and "), Advice)
}

// UnavailableError means that this machine cannot do something that a sound program needs, though
// it has all the tools: one cannot be started, say, or the temporary folder is full.
type UnavailableError struct{ Reason string }

func (e *UnavailableError) Error() string { return e.Reason }

var found = sync.OnceValue(func() *Toolchain { return search(os.Getenv("UNWIND_TOOLCHAIN")) })

// Find returns the machine's toolchain. If UNWIND_TOOLCHAIN names a conda prefix, it looks only
// there, and if that is "none" it finds nothing.
func Find() *Toolchain { return found() }

var architectures = map[string]string{X86: "x86_64", ARM: "aarch64"}

func search(only string) *Toolchain {
	t := &Toolchain{
		prefix:   cmp.Or(only, defaultPrefix()),
		sysroots: map[string]Sysroot{}, emulators: map[string]string{}, servers: newServers(),
	}
	if only == "none" {
		return t
	}
	// firstOf takes the system's candidates unless the search is confined, and then the prefix's.
	firstOf := func(inPrefix string, system ...string) string {
		if only != "" {
			system = nil
		}
		return firstMatch(append(system, filepath.Join(t.prefix, inPrefix)))
	}
	places := []place{inFolder(filepath.Join(t.prefix, "bin"))}
	if only == "" {
		places = append(systemPlaces("/"), places...)
	}
	installed := examineAll(places)
	t.llvm = newest(installed)
	t.findVersions(append(installed, examineAll(morePlaces())...))
	for target, arch := range architectures {
		gnu, conda := arch+"-linux-gnu", arch+"-conda-linux-gnu"
		libc := firstOf(conda+"/sysroot/usr/lib64/libc.a", "/usr/lib/"+gnu+"/libc.a", "/usr/"+gnu+"/lib/libc.a")
		libgcc := firstOf("lib/gcc/"+conda+"/*/libgcc_eh.a", "/usr/lib/gcc/"+gnu+"/*/libgcc_eh.a", "/usr/lib/gcc-cross/"+gnu+"/*/libgcc_eh.a")
		if libc != "" && libgcc != "" {
			t.sysroots[target] = Sysroot{filepath.Dir(libc), filepath.Dir(libgcc)}
		}
		t.emulators[target] = firstOf("bin/qemu-*"+arch, onPath("qemu-"+arch), onPath("qemu-"+arch+"-static"))
	}
	return t
}

func defaultPrefix() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "unwind", "toolchain")
}

func onPath(name string) string {
	path, _ := exec.LookPath(name)
	return path
}

// firstMatch returns the last file that matches the first pattern that any does.
func firstMatch(patterns []string) string {
	for _, pattern := range patterns {
		if matches, _ := filepath.Glob(pattern); len(matches) > 0 {
			return matches[len(matches)-1]
		}
	}
	return ""
}

// IsHost reports whether this machine runs the target's executables without an emulator.
func IsHost(target string) bool {
	return runtime.GOOS == "linux" && map[string]string{"amd64": X86, "arm64": ARM}[runtime.GOARCH] == target
}

// Sysroot returns the libraries of a native target.
func (t *Toolchain) Sysroot(target string) Sysroot { return t.sysroots[target] }

// Emulator returns the path of the target's qemu-user, or "" if the host needs none.
func (t *Toolchain) Emulator(target string) string {
	if IsHost(target) {
		return ""
	}
	return t.emulators[target]
}

// Item is one thing that some engine needs.
type Item struct {
	Name    string
	Path    string
	Missing bool
	Purpose string

	targets []string
	toRun   bool
}

// Report lists what was found and what is missing.
func (t *Toolchain) Report() []Item {
	tool := func(name, purpose string, targets ...string) Item {
		return Item{Name: t.llvm.describe(name), Path: t.llvm.usable(name), Purpose: purpose, targets: targets}
	}
	items := []Item{
		tool(Opt, "optimises LLVM IR", Wasm, X86, ARM),
		tool(LLC, "compiles LLVM IR", Wasm, X86, ARM),
		tool(WasmLD, "links Wasm", Wasm),
		tool(LLD, "links native executables", X86, ARM),
	}
	for _, target := range []string{X86, ARM} {
		only := []string{target}
		items = append(items, Item{
			Name: "static libc and libgcc for " + target, Path: t.sysroots[target].Libc,
			Purpose: "start-up, setjmp and the unwinder", targets: only,
		})
		if !IsHost(target) {
			items = append(items, Item{
				Name: "qemu-" + architectures[target], Path: t.emulators[target],
				Purpose: "runs " + target + " executables here", targets: only, toRun: true,
			})
		}
	}
	for n := range items {
		items[n].Missing = items[n].Path == ""
	}
	return items
}

// CanBuild returns a *MissingError unless programs can be compiled and linked for the target.
func (t *Toolchain) CanBuild(target string) error { return t.check(target, false) }

// CanRun returns a *MissingError unless programs can be built for the target and run here.
func (t *Toolchain) CanRun(target string) error { return t.check(target, true) }

func (t *Toolchain) check(target string, run bool) error {
	if err := CheckTarget(target); err != nil {
		return err
	}
	var missing []string
	for _, item := range t.Report() {
		if item.Missing && slices.Contains(item.targets, target) && (run || !item.toRun) {
			missing = append(missing, item.Name)
		}
	}
	if missing != nil {
		return &MissingError{target, missing}
	}
	return nil
}

// CheckTarget returns an error unless llc compiles for the target.
func CheckTarget(target string) error {
	if target != Wasm && architectures[target] == "" {
		return fmt.Errorf("the target must be %s, %s or %s, not %q", Wasm, X86, ARM, target)
	}
	return nil
}

// Dirs returns the directories that a confined process must be able to read to use the toolchain.
func (t *Toolchain) Dirs() []string {
	dirs := []string{t.prefix}
	for _, item := range t.Report() {
		if path, err := filepath.EvalSymlinks(item.Path); !item.Missing && err == nil {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	for _, version := range append([]*Toolchain{t}, t.versions...) {
		for _, found := range version.llvm {
			// A tool's shared libraries lie beside its folder.
			dirs = append(dirs, filepath.Dir(found.file), filepath.Join(found.file, "..", "..", "lib"))
		}
	}
	dirs = append(dirs, t.systemFiles()...)
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
