package playground

import (
	"slices"

	"unwind/compiler/view"
	"unwind/internal/target"
)

// tablesTarget returns the target whose unwind tables are shown. Wasm has none.
func tablesTarget(asked string) string {
	if slices.Contains(target.Native(), asked) {
		return asked
	}
	return target.X86
}

// tables decodes the unwind tables of the module's real executable.
func (l lowering) tables(engine string) (*view.Listing, error) {
	executable, err := l.job.Lower(l.module, ProductExecutable, engine)
	if err != nil {
		return nil, err
	}
	assembly, err := l.job.Lower(l.module, ProductAssembly, engine)
	if err != nil {
		return nil, err
	}
	return view.UnwindTables(executable.Data, string(assembly.Data), l.origin)
}

// wat returns the module's Wasm in the standard text format.
func (l lowering) wat() (*view.Listing, error) {
	assembly, err := l.job.Lower(l.module, ProductAssembly, target.Wasm)
	if err != nil {
		return nil, err
	}
	return view.WAT(string(assembly.Data), l.origin), nil
}

// decoded returns one of those two listings, which no tool prints.
func (l lowering) decoded(form, engine string) (*view.Listing, error) {
	if form == FormWAT {
		return l.wat()
	}
	return l.tables(tablesTarget(engine))
}

func isDecoded(form string) bool { return form == FormWAT || form == FormTables }
