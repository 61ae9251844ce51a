package llvm

import (
	"embed"
	"io/fs"
	"strings"
	"text/template"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	targets "unwind/internal/target"
)

//go:embed support/*.ll
var supportFiles embed.FS

// nativeStackSize leaves tens of kilobytes for each level of depth. Only what is touched costs memory.
const nativeStackSize = 512 << 20

// Support returns the LLVM IR of the support code for a target and a strategy.
func Support(target, eh string) (string, error) {
	names := []string{"native.ll"}
	if target == targets.Wasm {
		names[0] = "wasm.ll"
	}
	if own := mechanismOf(target, eh).support; own != "" {
		names = append(names, own)
	}
	return fillIn(names, map[string]any{
		"Triple": triples[target], "Target": target,
		"MemoryStart": image.MemoryStart, "MemoryEnd": image.MemoryEnd, "MemorySize": image.MemoryEnd - image.MemoryStart,
		"StackSize": nativeStackSize, "ExitLimit": abi.ExitLimit,
		"CleanupObjects": cleanupObjects, "CleanupObjectsEnd": abi.Args,
	})
}

// fillIn joins files of support/, which are Go templates.
func fillIn(names []string, values any) (string, error) {
	var text strings.Builder
	for _, name := range names {
		source, err := template.ParseFS(supportFiles, "support/"+name)
		if err != nil {
			return "", err
		}
		if err := source.Execute(&text, values); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

// SupportExports returns the symbols of the Wasm support code that a program's module may refer to.
func SupportExports(eh string) []string {
	symbols := []string{"unwind.prepare", "unwind.exit", "unwind.write", "unwind.grow", HopExport, "__stack_pointer"}
	return append(symbols, mechanismOf(targets.Wasm, eh).exports...)
}

// SupportFiles returns the source of the support code, for people to read.
func SupportFiles() fs.FS { return supportFiles }
