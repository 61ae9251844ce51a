// Package replay turns the records of a probed run into the story of each throw. Every frame,
// address and verdict in it was recorded, and every table row is read from the executable that ran.
package replay

import (
	"unwind/compiler/ir"
	"unwind/internal/probe"
)

// The phases. The first two are the unwinder's, and each of the others is a whole strategy's.
const (
	PhaseSearch  = "search"
	PhaseCleanup = "cleanup"
	PhaseReturn  = "return" // check
	PhaseJump    = "jump"   // sjlj
)

// The verdicts.
const (
	VerdictContinue = "continue"
	VerdictFound    = "found"
	VerdictLand     = "land"
)

// Unwinding is what happened at each throw of one run.
type Unwinding struct {
	Steps     []UnwindStep `json:"steps" doc:"In the order in which they happened. A throw inside a cleanup comes between two steps of the outer one."`
	Throws    []Throw      `json:"throws"`
	Listings  []FrameCode  `json:"listings" doc:"The assembly of each of the program's functions that is in some frame."`
	Truncated bool         `json:"truncated,omitempty" doc:"The recording was full, and the run was ended there."`
}

// Throw is the stack at the moment of one throw.
type Throw struct {
	Line   int           `json:"line,omitempty" doc:"Of the innermost frame that is the program's."`
	Frames []UnwindFrame `json:"frames" doc:"Innermost first."`
	Cut    bool          `json:"cut,omitempty" doc:"The stack has more frames than were recorded."`

	Uncaught bool `json:"uncaught,omitempty" doc:"The search found no catch, so there was no second phase."`
}

// UnwindFrame is one native frame.
type UnwindFrame struct {
	CodePlace
	StackPointer string `json:"stackPointer"`
	Buffer       string `json:"buffer,omitempty" enum:"armed,outer" doc:"Under sjlj, the frame has the armed jump buffer, or one that is armed again later."`
}

// CodePlace is a return address.
type CodePlace struct {
	Function    string `json:"function" doc:"Its name in the source, or in the runtime's."`
	Symbol      string `json:"symbol"`
	Runtime     bool   `json:"runtime,omitempty" doc:"The function is the runtime's, not the program's."`
	Address     string `json:"address"`
	Offset      int    `json:"offset" doc:"From the start of the function."`
	Line        int    `json:"line,omitempty"`
	Column      int    `json:"column,omitempty"`
	Instruction int    `json:"instruction" doc:"The index of the call in the function's listing, or -1 if it is not known."`
}

// UnwindStep is what became of one frame in one phase.
type UnwindStep struct {
	Phase string `json:"phase" enum:"search,cleanup,return,jump"`
	CodePlace
	Verdict string `json:"verdict" enum:"continue,found,land"`
	Throw   int    `json:"throw" doc:"An index in throws."`
	Frame   int    `json:"frame" doc:"An index in that throw's frames."`
	Asked   bool   `json:"asked,omitempty" doc:"The personality routine was called, or under check the flag was seen to be tested."`
	Handles bool   `json:"handles,omitempty" doc:"It lands in the frame that the search chose, and not only for a cleanup."`
	Resumed bool   `json:"resumed,omitempty" doc:"The frame's cleanup has run, and the address is that of its resume."`

	CFI  *FrameRule `json:"cfi,omitempty" doc:"The row of .eh_frame for the address."`
	Site *SiteRow   `json:"site,omitempty" doc:"The row of the call-site table. Absent if the function has no table, or no row matches."`
}

// FrameRule is a row of call frame information, and what it gave.
type FrameRule struct {
	Offset   int        `json:"offset" doc:"Where in the function the row starts."`
	CFA      string     `json:"cfa" doc:"The rule, such as rsp+48."`
	Value    string     `json:"value,omitempty" doc:"The CFA itself, which is the caller's stack pointer."`
	Restores []Restored `json:"restores"`
}

// Restored is a register of the caller that a frame had saved.
type Restored struct {
	Register string `json:"register"`
	From     string `json:"from" doc:"Such as [CFA-16]."`
	Value    string `json:"value,omitempty" doc:"Absent if it was not recorded."`
}

// SiteRow is a row of a call-site table. Its places are offsets in the function.
type SiteRow struct {
	Start          int    `json:"start"`
	End            int    `json:"end"`
	Pad            int    `json:"pad,omitempty"`
	Action         int    `json:"action"`
	Meaning        string `json:"meaning" doc:"The action and its type, in words."`
	PadLine        int    `json:"padLine,omitempty"`
	PadInstruction int    `json:"padInstruction" doc:"The index of the pad's label in the function's listing, or -1."`
}

// FrameCode is the assembly of one function.
type FrameCode struct {
	Symbol string   `json:"symbol"`
	Lines  []string `json:"lines"`
}

// Run is a probed run.
type Run struct {
	Module               *ir.Module
	Target               string
	Executable, Assembly []byte
	Records              []probe.Record

	// Name, for a program in LLVM IR, C or C++, which has no module, gives the name in the source of
	// a function. Demangle gives the whole of what any symbol stands for.
	Name, Demangle func(symbol string) string
}

// Of tells the story of a run.
func Of(run Run) (Unwinding, error) {
	code, err := readCode(run)
	if err != nil {
		return Unwinding{}, err
	}
	t := &teller{code: code, records: run.Records, Unwinding: Unwinding{Steps: []UnwindStep{}, Throws: []Throw{}}}
	t.tell()
	t.Listings = code.listings
	return t.Unwinding, code.err
}
