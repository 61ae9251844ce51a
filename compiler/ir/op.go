package ir

import "strings"

// Op is an opcode.
type Op uint16

// Traits say how an op behaves.
type Traits uint16

// The traits.
const (
	Pure       Traits = 1 << iota // its result depends on its operands alone, and it has no effect
	Removable                     // it can go if its result is not used
	Throws                        // it can throw
	Allocates                     // the collector can run during it
	Terminator                    // control does not reach the next instruction
	Structured                    // it exists only before flatten
	Entry                         // it stands at the start of the entry block, before any call
	Pad                           // it opens a handler or a continuation
	Cached                        // its runtime function takes an inline cache
	Suspension                    // it has continuations: regions before flatten, targets after it
)

// Immediates say which fields of an Instr an op uses beside its operands.
type Immediates uint8

// The immediates.
const (
	ImmIndex Immediates = 1 << iota
	ImmFunc
	ImmLayout
	ImmField
	ImmSlot
	ImmText
	ImmCases
)

// OpInfo describes an op. An op with a Runtime function is a call of it, with these arguments in
// order: the function info for OpClosure and OpIsClosure, or the code id for OpFrameNew; an ImmIndex; the number of fields for
// an ImmLayout; the fixed operands, with undefined for an optional one that is absent; the count of
// the variadic operands, which go in the argument buffer; the address of the Text for an ImmText;
// and the address of the instruction's own inline cache if the op is Cached.
type OpInfo struct {
	Name       string
	Group      string
	Signature  string
	Traits     Traits
	Immediates Immediates
	Runtime    string
	Doc        string

	// Operands and Result name a type each, or "int" (the same integer type throughout), "base"
	// (an address or a value) or "any" (settled by the op's own rule). Result may be "void".
	Operands []string
	Variadic string // the type of any further operands
	Optional bool   // the last of Operands may be absent
	Result   string
}

type opRow struct {
	op              Op
	name, signature string
	traits          Traits
	immediates      Immediates
	runtime, doc    string
}

type opGroup struct {
	title string
	rows  []opRow
}

var opInfos, opsByName = indexOps()

func indexOps() (*[NumOps]OpInfo, map[string]Op) {
	infos, byName := &[NumOps]OpInfo{{Name: "invalid", Result: "void"}}, map[string]Op{}
	for _, group := range opGroups {
		for _, row := range group.rows {
			info := OpInfo{
				Name: row.name, Group: group.title, Signature: row.signature, Traits: row.traits,
				Immediates: row.immediates, Runtime: row.runtime, Doc: row.doc, Result: "void",
			}
			if row.traits&Pure != 0 {
				info.Traits |= Removable
			}
			operands, result, returns := strings.Cut(row.signature, "-> ")
			if returns {
				info.Result = result
			}
			for _, operand := range strings.Fields(strings.ReplaceAll(operands, ",", "")) {
				if kind, ok := strings.CutSuffix(operand, "..."); ok {
					info.Variadic = kind
					continue
				}
				operand, info.Optional = strings.CutSuffix(operand, "?")
				info.Operands = append(info.Operands, operand)
			}
			infos[row.op], byName[row.name] = info, row.op
		}
	}
	return infos, byName
}

// Info describes the op. Callers must not change what it returns.
func (op Op) Info() *OpInfo { return &opInfos[op] }

func (op Op) String() string { return opInfos[op].Name }

// Is reports whether the op has any of the traits.
func (op Op) Is(traits Traits) bool { return opInfos[op].Traits&traits != 0 }

// Has reports whether the op uses the immediate.
func (op Op) Has(immediate Immediates) bool { return opInfos[op].Immediates&immediate != 0 }

// OpNamed returns the op that prints as name.
func OpNamed(name string) (Op, bool) {
	op, ok := opsByName[name]
	return op, ok
}
