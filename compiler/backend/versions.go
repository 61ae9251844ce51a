package backend

import (
	"regexp"

	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
)

// This file holds all that depends on the version of LLVM.

// The releases of LLVM that changed what its tools are told.
const (
	// It has try_table, and turns on by default the instructions that take the place of a C library.
	llvmWithNewWasm = 20
	// A dump of a function can give its instructions' source locations, which it otherwise only numbers.
	llvmWithDumpLocations = 21
	// wasm-ld puts the stack first by default, and has a flag for the old layout.
	llvmWithStackFirst = 22
	// llc leaves Wasm's exception tags to a library. Before, each object file had its own.
	llvmWithSharedTags = 22
)

func (v variant) wasmFeatures() (flags []string) {
	if toolchain.Find().Major() < llvmWithNewWasm {
		flags = append(flags, "-mattr=+bulk-memory,+nontrapping-fptoint")
	}
	if v.usesWasmExceptions() {
		flags = append(flags, "-mattr=+exception-handling")
	}
	return flags
}

func (v variant) usesWasmExceptions() bool {
	return v.target == toolchain.Wasm && llvm.WasmExceptionFlag(v.eh) != ""
}

// supported returns a *toolchain.MissingError if this machine's llc is too old for the variant.
func (v variant) supported() error {
	if !v.usesWasmExceptions() {
		return nil
	}
	return toolchain.Find().Require(v.target, llvmWithNewWasm, "the "+v.eh+" strategy's exception instructions")
}

// hasOwnTags reports whether llc defines the exception tags in each object file. Only a linker can
// then make a program's handlers catch what the runtime throws.
func (v variant) hasOwnTags() bool {
	return v.usesWasmExceptions() && toolchain.Find().Major() < llvmWithSharedTags
}

var tagDefinition = regexp.MustCompile(`(?m)^module asm ".*(__cpp_exception|__c_longjmp).*"$`)

// support returns the LLVM IR that stands in for a C library.
func (v variant) support() (string, error) {
	text, err := llvm.Support(v.target, v.eh)
	if v.hasOwnTags() {
		text = tagDefinition.ReplaceAllString(text, "")
	}
	return text, err
}

// dataFirstFlags make wasm-ld put the data below the stack.
func dataFirstFlags() []string {
	if toolchain.Find().Major() < llvmWithStackFirst {
		return nil
	}
	return []string{"--no-stack-first"}
}

// dumpFlags make opt print functions before annotation2metadata, which is the first pass of -O2
// that looks at them, and after each pass that changes one.
func dumpFlags() []string {
	flags := []string{"-disable-output", "-print-before=annotation2metadata", "-print-changed=quiet"}
	if toolchain.Find().Major() >= llvmWithDumpLocations {
		flags = append(flags, "-print-inst-debug-locs")
	}
	return flags
}
