package llvmopts

import "testing"

func TestOnlyListedFlagsAndPlainPipelinesPass(t *testing.T) {
	for choices, allowed := range map[Choices]bool{
		{Passes: "default<O2>, function(loop-mssa(licm<no-allowspeculation>),instcombine<max-iterations=2;no-verify-fixpoint>)"}: true,
		{LLCFlags: "-mattr=+avx2,-sse4a  --regalloc=fast -global-isel"}:                                                          true,
		{ClangFlags: "-std=c++17 -DN=3 -Wall -fno-exceptions --target=x86_64-pc-windows-msvc"}:                                   true,

		{Passes: "view-cfg"}: false, {Passes: "function(dot-cfg)"}: false, {Passes: "sroa -load=x"}: true, // One word, which opt refuses.
		{Passes: "memprof-use<profile-filename=x>"}: false, {Passes: "sroa$(x)"}: false, {Passes: "a/b"}: false,
		{LLCFlags: "-load=x.so"}: false, {LLCFlags: "-o x"}: false, {LLCFlags: "@x"}: false, {LLCFlags: "-mcpu=/x"}: false,
		{LLCFlags: "-mcpu x"}: false, {ClangFlags: "-fplugin=x"}: false, {ClangFlags: "-Xclang"}: false,
		{ClangFlags: "-Wl,-x"}: false, {ClangFlags: "-Wp,-include,x"}: false, {ClangFlags: "-include x"}: false,
		{ClangFlags: "-D"}: false, {ClangFlags: "-Ix"}: false, {ClangFlags: "-std="}: true, {LLVM: -1}: false,
	} {
		if _, err := choices.Normalize(); (err == nil) != allowed {
			t.Errorf("%+v: %v", choices, err)
		}
	}
}

func TestALanguageIsKnownByItsText(t *testing.T) {
	for text, want := range map[string]Language{
		"; ModuleID = 'a'\nsource_filename = \"a\"\n":  IR,
		"\r\n; RUN: llc\r\ntarget triple = \"x\"":      IR,
		"define dso_local i32 @main() {":               IR,
		"declare { ptr, i32 } @f()":                    IR,
		"@x = global i32 0":                            IR,
		"%T = type { i32 }":                            IR,
		"/* a **/ // b\n#include <cstdio>":             CPP,
		"/* #include <a> */ class A { #include() {} }": "",
		"declare const x: number; // @see":             "",
		"declare function f(a); /** @x */":             "",
		"@sealed\nclass A {}":                          "",
		"; unwind\nunwind-ir 1\n":                      "",
		"define (['@a'], f)":                           "",
	} {
		if got := LanguageOf("main.ts", text); got != want {
			t.Errorf("%q is %q", text, got)
		}
	}
}
