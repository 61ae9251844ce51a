package playground

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/runtime"
)

// Symbol is a name in LLVM IR or assembly that the program does not define.
type Symbol struct {
	Name      string `json:"name"`
	Doc       string `json:"doc"`
	HasSource bool   `json:"hasSource,omitempty" doc:"It is Unwind's own, and its source can be asked for."`
}

// SymbolSource is the file that defines a symbol.
type SymbolSource struct {
	Path string `json:"path"`
	Text string `json:"text"`
	Line int    `json:"line" doc:"Where the definition starts."`
}

// otherSymbols are those that stand behind no instruction of the IR.
var otherSymbols = map[string]string{
	"rt.start":                    "Runs the program's top level and then the event loop, and catches what nothing else does.",
	"rt.throwStackOverflow":       "Throws the RangeError for calls that are nested too deeply.",
	"rt.closeAbandonedIterations": "Closes the iterators of the for...of loops that an exception has left on Wasm.",

	"unwind.personality": "The personality routine. The unwinder asks it about each frame that has landing pads, and it answers from the call-site table.",
	"unwind.prepare":     "Puts the runtime's snapshot in memory.",
	"unwind.exit":        "Ends the process.",

	"_Unwind_RaiseException":    "libgcc's unwinder. It searches the stack for a catch, and then runs each cleanup on the way there.",
	"_Unwind_Resume":            "Gives control back to libgcc's unwinder at the end of a cleanup.",
	"__gxx_wasm_personality_v0": "The name by which LLVM picks Wasm's model of exceptions. Nothing calls it.",
	"_setjmp":                   "Saves the registers in a buffer. It returns 0 now, and 1 when a longjmp comes back to it.",
	"_longjmp":                  "Puts back the registers that a setjmp saved, which drops every frame in between.",

	"exn.value":        "The exception in flight. It lies at a fixed address, where the collector can see it.",
	"exn.pending":      "The flag that says that an exception is in flight.",
	"exn.line":         "The source line of the last throw, for the message if nothing catches it.",
	"exn.origin":       "What was thrown on that line.",
	"exception.object": "What the unwinder keeps its own state in. The thrown value is not in it, but at @exn.value.",
	"armed.buffer":     "The jump buffer of the innermost handler, to which a throw jumps.",
	"open.iterations":  "On Wasm, the list of the iterators that an exception must close.",
}

// Symbols explains the runtime's functions, the support code's and the fixed addresses.
func Symbols() (symbols []Symbol) {
	docs := maps.Clone(otherSymbols)
	for op := range ir.NumOps {
		if info := op.Info(); info.Runtime != "" {
			docs[llvm.RuntimeSymbol(info.Runtime)] = "The runtime's function for `" + info.Name + "`. " + info.Doc
		}
	}
	for _, name := range slices.Sorted(maps.Keys(docs)) {
		isOurs := strings.HasPrefix(name, llvm.RuntimeSymbol("")) || strings.HasPrefix(name, "unwind.")
		symbols = append(symbols, Symbol{name, docs[name], isOurs})
	}
	return symbols
}

// SourceOf finds a function of the runtime or of the support code.
func SourceOf(symbol string) (SymbolSource, bool) {
	files, folder, pattern := llvm.SupportFiles(), "compiler/llvm/", `define .*@`+regexp.QuoteMeta(symbol)+`\(`
	if name, inRuntime := strings.CutPrefix(symbol, llvm.RuntimeSymbol("")); inRuntime {
		files, folder, pattern = runtime.Files, "compiler/runtime/", `function `+regexp.QuoteMeta(name)+`\(`
	}
	definition, err := regexp.Compile(`(?m)^` + pattern)
	if err != nil { // The name is not UTF-8.
		return SymbolSource{}, false
	}
	paths, _ := fs.Glob(files, "*/*") // The pattern is well formed, and the files are embedded.
	for _, path := range paths {
		text, _ := fs.ReadFile(files, path)
		if at := definition.FindIndex(text); at != nil {
			return SymbolSource{folder + path, string(text), 1 + strings.Count(string(text[:at[0]]), "\n")}, true
		}
	}
	return SymbolSource{}, false
}
