package backend

import (
	"unwind/compiler/llvm"
	"unwind/internal/llvmtext"
)

// CallSiteTable is a function's part of .gcc_except_table, which the personality routine searches.
type CallSiteTable struct {
	Func  string
	Sites []CallSite
}

// CallSite says where an exception goes from the calls between two labels of the assembly.
type CallSite = llvmtext.CallSite

// CallSites decodes the call-site tables in native assembly. Only the strategy table has any.
func CallSites(assembly []byte) []CallSiteTable {
	var tables []CallSiteTable
	for _, routine := range llvmtext.Routines(string(assembly)) {
		if name, ours := llvm.FuncName(routine.Symbol); ours && routine.CallSites != nil {
			tables = append(tables, CallSiteTable{name, routine.CallSites})
		}
	}
	return tables
}
