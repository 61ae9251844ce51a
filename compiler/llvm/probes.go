package llvm

import (
	"regexp"

	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
	"unwind/internal/probe"
)

// tell has the program call a probe, in a build that has one watching, at a step of a strategy that
// is no library call and so cannot be wrapped by the linker.
func (fe *funcEmitter) tell(event string, args ...value.Value) {
	if fe.Probe.Watches() {
		fe.callExternal(fe.b, "probe."+event, types.Void, args, enum.FuncAttrNoUnwind)
	}
}

var wrapperDefinition = regexp.MustCompile(`(?m)^define .*@__wrap_([\w.]+)\(`)

// Probe returns the LLVM IR of a probe for a native target, and the symbols that the linker must wrap.
func Probe(target, eh string, mode probe.Mode) (text string, wrapped []string, err error) {
	return probeFor(target, eh, mode, nil)
}

// LibraryProbe is Probe for the throws of a program that is not Unwind's, and that has the given
// personality routines. Its records go to abi.ReasonDescriptor.
func LibraryProbe(target string, personalities []string) (text string, wrapped []string, err error) {
	return probeFor(target, ir.EHTable, probe.Throws, personalities)
}

func probeFor(target, eh string, mode probe.Mode, personalities []string) (text string, wrapped []string, err error) {
	routines := personalities
	if routines == nil {
		routines = []string{"unwind.personality"}
	}
	text, err = fillIn([]string{"probe.ll", "probe-" + string(mode) + ".ll"}, map[string]any{
		"Triple": triples[target], "Tables": mechanismOf(target, eh).tables, "Registers": probe.SavedRegisters(target),
		"Personalities": personalities, "Wrapped": routines, "KindUncaught": probe.KindUncaught,
		"ReasonDescriptor": abi.ReasonDescriptor, "OuterBuffer": outerBufferOffset,
		"MaxThrows": probe.MaxThrows, "MaxFrames": probe.MaxFrames, "MaxRecords": probe.MaxRecords,
		"KindRaise": probe.KindRaise, "KindJump": probe.KindJump, "KindTest": probe.KindTest, "KindTake": probe.KindTake,
		"KindFrame": probe.KindFrame, "KindBuffer": probe.KindBuffer, "KindVerdict": probe.KindVerdict,
		"KindFull": probe.KindFull, "KindCounts": probe.KindCounts, "KindTime": probe.KindTime,
	})
	for _, match := range wrapperDefinition.FindAllStringSubmatch(text, -1) {
		wrapped = append(wrapped, match[1])
	}
	return text, wrapped, err
}
