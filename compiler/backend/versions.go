package backend

import (
	"regexp"

	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
)

// This file holds what depends on the version of LLVM, beside llvmtext.DumpFlags.

// The releases of LLVM that changed what its tools are told.
const (
	// It has try_table, and turns on by default the instructions that take the place of a C library.
	llvmWithNewWasm = 20
	// wasm-ld puts the stack first by default, and has a flag for the old layout.
	llvmWithStackFirst = 22
	// llc leaves Wasm's exception tags to a library. Before, each object file had its own.
	llvmWithSharedTags = 22
)

func (v machine) wasmFeatures() (flags []string) {
	if v.tools.Major() < llvmWithNewWasm {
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
func (v machine) supported() error {
	if !v.usesWasmExceptions() {
		return nil
	}
	return v.tools.Require(v.target, llvmWithNewWasm, "the "+v.eh+" strategy's exception instructions")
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
