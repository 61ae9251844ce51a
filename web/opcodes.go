package web

import (
	"net/http"

	"unwind/compiler/ir"
)

type opcode struct {
	Name      string `json:"name"`
	Signature string `json:"signature"`
	Doc       string `json:"doc"`
	Throws    bool   `json:"throws,omitempty"`
}

type opcodeList struct {
	Opcodes []opcode `json:"opcodes"`
}

func listOpcodes(*http.Request, none) (list opcodeList, err error) {
	for op := ir.Op(1); op < ir.NumOps; op++ {
		about := op.Info()
		list.Opcodes = append(list.Opcodes, opcode{about.Name, about.Signature, about.Doc, op.Is(ir.Throws) && !op.Is(ir.Terminator)})
	}
	return list, nil
}
