package llvmopts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The allow-lists. No flag in them loads a plugin, names a file, starts a program or passes on
// other flags. An entry that ends in = takes a value, and one that ends in * any name after it.

// Each of llc's flags may have a value, as in -fast-isel=false, and one dash or two.
var llcFlags = strings.Fields(`
	-mcpu -mattr -relocation-model -code-model -frame-pointer -float-abi -target-abi
	-function-sections -data-sections -emulated-tls -trap-unreachable -no-trap-after-noreturn
	-exception-model -wasm-enable-eh -wasm-enable-sjlj -wasm-use-legacy-eh -wasm-enable-exnref
	-enable-emscripten-cxx-exceptions -enable-emscripten-sjlj
	-wasm-disable-explicit-locals -wasm-keep-registers -wasm-disable-ehpad-sort
	-wasm-disable-fix-irreducible-control-flow-pass -disable-wasm-fallthrough-return-opt
	-fast-isel -fast-isel-abort -global-isel -global-isel-abort -regalloc -optimize-regalloc -join-liveintervals
	-verify-machineinstrs -verify-regalloc -verify-coalescing
	-enable-misched -enable-post-misched -enable-shrink-wrap -enable-tail-merge -enable-ipra -enable-machine-outliner
	-tailcallopt -disable-tail-calls -x86-asm-syntax
	-disable-block-placement -disable-branch-fold -disable-cgp -disable-constant-hoisting -disable-copyprop
	-disable-early-ifcvt -disable-early-taildup -disable-lsr -disable-machine-cse -disable-machine-dce
	-disable-machine-licm -disable-machine-sink -disable-peephole -disable-post-ra -disable-postra-machine-licm
	-disable-postra-machine-sink -disable-ssc -disable-tail-duplicate`)

var clangFlags = strings.Fields(`
	-std= --target= -march= -mcpu= -mtune= -D* -U* -W* -w -pedantic -pedantic-errors
	-fexceptions -fno-exceptions -fcxx-exceptions -fno-cxx-exceptions -fwasm-exceptions -fsjlj-exceptions
	-fseh-exceptions -fdwarf-exceptions -fignore-exceptions -fasync-exceptions -fassume-nothrow-exception-dtor
	-funwind-tables -fno-unwind-tables -fasynchronous-unwind-tables -fno-asynchronous-unwind-tables
	-frtti -fno-rtti -fomit-frame-pointer -fno-omit-frame-pointer -fno-optimize-sibling-calls
	-fstrict-aliasing -fno-strict-aliasing -fwrapv -ftrapv -fno-strict-overflow -fno-delete-null-pointer-checks
	-ffinite-loops -fno-finite-loops -ffast-math -fno-math-errno -ffp-contract= -fsigned-char -funsigned-char
	-fno-inline -fno-inline-functions -fno-builtin -ffreestanding -fno-elide-constructors -fno-threadsafe-statics
	-fpic -fPIC -fpie -fPIE -fno-pic -fno-pie -fms-extensions -fdeclspec -fvisibility= -ftrivial-auto-var-init=
	-fstack-protector -fstack-protector-strong -fstack-protector-all -fno-stack-protector
	-msse4.2 -mavx -mavx2 -mfma -mbmi2 -msimd128 -mtail-call`)

// LLCFlags returns the flags that llc may be given.
func LLCFlags() []string { return slices.Clone(llcFlags) }

// ClangFlags returns the flags that clang may be given.
func ClangFlags() []string { return slices.Clone(clangFlags) }

var flagValue = regexp.MustCompile(`^[-\w+.,]*$`)

// flagName has no comma, which is how -Wl, -Wa and -Wp pass on other flags.
var flagName = regexp.MustCompile(`^-[-\w+.]+$`)

func checkFlags(tool, flags string, allowed []string) error {
	for _, flag := range strings.Fields(flags) {
		name, value, hasValue := strings.Cut(flag, "=")
		fits := func(entry string) bool {
			if tool == "llc" {
				return name == entry || name == "-"+entry
			}
			if prefix, open := strings.CutSuffix(entry, "*"); open {
				return len(name) > len(prefix) && strings.HasPrefix(name, prefix)
			}
			return entry == flag || hasValue && entry == name+"="
		}
		if !flagName.MatchString(name) || !slices.ContainsFunc(allowed, fits) {
			return fmt.Errorf("%.60q is not among the flags that %s may be given, which are: %s", flag, tool, strings.Join(allowed, " "))
		}
		if !flagValue.MatchString(value) {
			return fmt.Errorf("the value of %s's flag %s may hold only letters, digits and the characters - _ + . ,", tool, name)
		}
	}
	return nil
}

// ValueOf returns the value of the last flag of a name in a list, or nothing.
func ValueOf(flags, name string) (value string) {
	for _, flag := range strings.Fields(flags) {
		if rest, found := strings.CutPrefix(flag, name+"="); found {
			value = rest
		}
	}
	return value
}
