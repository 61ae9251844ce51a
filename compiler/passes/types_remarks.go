package passes

import (
	"strings"

	"unwind/compiler/ir"
)

// remarks puts the inferred kinds into words, for the listing of the step types/infer.
func (in *inference) remarks() map[any]string {
	remarks := map[any]string{}
	for _, layout := range in.module.AllLayouts() {
		var parts []string
		for _, field := range layout.Fields {
			parts = append(parts, field.Name+": "+in.fields[field].String())
		}
		remarks[layout] = strings.Join(parts, ", ")
	}
	for _, f := range in.module.Funcs {
		known := in.funcs[f]
		var parts []string
		for _, param := range f.Params {
			parts = append(parts, param.Ref()+": "+known.of(param).String())
		}
		remarks[f] = strings.Join(append(parts, "returns "+in.resultOf(f).String()), ", ")
		for instr := range f.AllInstrs() {
			if instr.Type == ir.Value { // any other type says it all
				remarks[instr] = known.of(instr).String()
			}
		}
	}
	return remarks
}

// kindNames has each set that has a name, before the sets that it includes.
var kindNames = []struct {
	kinds kinds
	name  string
}{
	{kindAny, "anything"}, {kindNumber, "number"}, {kindInt32, "int32"}, {kindDouble, "double"},
	{kindBigInt, "bigint"}, {kindBoolean, "boolean"}, {kindString, "string"}, {kindSymbol, "symbol"}, {kindObject, "object"},
	{kindUndefined, "undefined"}, {kindNull, "null"}, {kindHole, "hole"}, {kindCell, "cell"},
}

func (k kinds) String() string {
	if k == 0 {
		return "nothing"
	}
	var names []string
	for _, named := range kindNames {
		if k.includes(named.kinds) {
			names = append(names, named.name)
			k &^= named.kinds
		}
	}
	return strings.Join(names, " | ")
}
