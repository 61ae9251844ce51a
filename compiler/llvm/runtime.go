package llvm

import (
	"fmt"
	"slices"
	"strings"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"unwind/compiler/image"
	"unwind/compiler/ir"
)

// Library is what a program's module needs to know of the runtime's.
type Library struct {
	Signatures map[string]Signature // by name
	Inline     map[string]Offer     // by symbol
	Split      map[string]bool      // by name, the functions that have a fast path
	Exports    []string             // the symbols that programs may refer to
	NumCodes   int

	defined map[string]*ll.Func // only while the runtime itself is emitted
}

// Offer is a runtime function as a program at -O2 sees it: an available_externally definition, or
// the declaration of something that such a definition calls.
type Offer struct {
	Text  string
	Needs []string
}

// helperSize is the most instructions of a function that is inlined along with a fast path that calls it.
const helperSize = 16

// Runtime returns the LLVM IR of the runtime, which starts from the snapshot, and its library.
func Runtime(m *ir.Module, snapshot []image.Segment, target string) (string, *Library, error) {
	im, err := image.New(m, 0, image.Settings{})
	if err != nil {
		return "", nil, err
	}
	library := &Library{
		Signatures: map[string]Signature{}, Split: map[string]bool{}, NumCodes: len(im.Codes),
		defined: map[string]*ll.Func{},
	}
	e, err := newEmitter(m, im, library, Options{Target: target, Optimized: true})
	if err != nil {
		return "", nil, err
	}
	byName := map[string]*ir.Func{}
	for _, f := range m.Funcs {
		byName[f.Name] = f
	}
	live := liveFuncs(m, byName)
	for _, f := range live {
		fn := e.define(f, runtimePrefix+escape(f.Name))
		fn.Linkage, fn.Preemption = enum.LinkageInternal, enum.PreemptionNone
		fn.FuncAttrs = append(fn.FuncAttrs, runtimeAttrs(f)...)
		library.Signatures[f.Name], library.defined[f.Name] = signatureOf(f), fn
	}
	needs := map[*ir.Func][]string{}
	for _, f := range live {
		needs[f] = e.emitBody(f, e.funcs[f], nil)
	}
	offers := e.export(byName, needs)
	e.loader(snapshot)
	text := e.text()
	library.Inline, library.defined = offers, nil
	return text, library, e.err
}

func runtimeAttrs(f *ir.Func) []ll.FuncAttribute {
	switch {
	case f.Is(ir.Cold):
		return nil
	case f.Is(ir.Collects):
		// It reads roots and globals as plain memory, which the alias information denies.
		return []ll.FuncAttribute{enum.FuncAttrNoInline}
	case f.Is(ir.Inline):
		return []ll.FuncAttribute{enum.FuncAttrInlineHint}
	}
	return nil
}

// smallCaller is the most instructions of a runtime function that takes in all that is marked inline.
const smallCaller = 150

// mustInline reports whether a call inside the runtime is inlined whatever its size. Large
// functions are the library's slow ones, and JavaScript's operators are not for hot code.
func mustInline(call *ir.Instr) bool {
	caller := call.Block.Func
	return call.Op == ir.OpCallDirect && call.Func.Is(ir.Inline) && caller.Module.Runtime &&
		!caller.Is(ir.Cold) && (caller.NumInstrs <= smallCaller || isQuiet(call.Func))
}

// entryPoints returns the names of the runtime's functions that programs call.
func entryPoints() []string {
	names := []string{image.Start, image.StackOverflow, closeAbandoned}
	for op := range ir.NumOps {
		if name := op.Info().Runtime; name != "" {
			names = append(names, name)
		}
	}
	return names
}

// liveFuncs leaves out the functions that only run before the snapshot.
func liveFuncs(m *ir.Module, byName map[string]*ir.Func) []*ir.Func {
	live := map[*ir.Func]bool{nil: true}
	var visit func(f *ir.Func)
	visit = func(f *ir.Func) {
		if !live[f] {
			live[f] = true
			for instr := range f.AllInstrs() {
				visit(instr.Func)
			}
		}
	}
	for _, name := range entryPoints() {
		visit(byName[name])
	}
	for _, f := range m.Funcs {
		if f.HasCode() && f.Name != ir.MainName {
			visit(f)
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool { return !live[f] })
}

// export makes the entry points visible, offers the fast paths among them, and makes visible what
// those call in turn.
func (e *emitter) export(byName map[string]*ir.Func, needs map[*ir.Func][]string) map[string]Offer {
	bySymbol := map[string]*ir.Func{}
	for f, fn := range e.funcs {
		bySymbol[fn.Name()] = f
	}
	offers := map[string]Offer{}
	e.splitter = &splitter{byName, map[*ir.Func]*fastPath{}, map[*ir.Func]bool{}}
	var visit func(symbol string)
	visit = func(symbol string) {
		whole, isFast := strings.CutSuffix(symbol, fastSuffix)
		f := bySymbol[whole]
		if _, done := offers[symbol]; done {
			return
		} else if isFast {
			path := e.splitter.pathOf(f)
			text := e.fastFunc(path).LLString()
			offers[symbol] = Offer{text, path.needs}
			for _, needed := range path.needs {
				visit(needed)
			}
			return
		} else if f == nil {
			offers[symbol] = Offer{Text: e.declared[symbol].LLString()}
			return
		}
		fn := e.funcs[f]
		fn.Linkage, fn.Preemption = enum.LinkageNone, enum.PreemptionDSOLocal
		e.library.Exports = append(e.library.Exports, symbol)
		if !worthInlining(f) {
			offers[symbol] = Offer{Text: e.newFunc(symbol, signatureOf(f)).LLString()}
			return
		}
		attrs := fn.FuncAttrs
		fn.Linkage, fn.FuncAttrs = enum.LinkageAvailableExternally, append(slices.Clip(attrs), enum.FuncAttrAlwaysInline)
		offers[symbol] = Offer{fn.LLString(), needs[f]}
		fn.Linkage, fn.FuncAttrs = enum.LinkageNone, attrs
		for _, needed := range needs[f] {
			visit(needed)
		}
	}
	for _, name := range entryPoints() {
		f := byName[name]
		if f == nil || e.library.Split[name] {
			continue
		}
		symbol := e.funcs[f].Name()
		if visit(symbol); e.splitter.pathOf(f) != nil {
			// Under another name, the whole function is not inlined into the slow path.
			e.module.NewAlias(symbol+slowSuffix, e.funcs[f])
			e.library.Split[name], e.library.Exports = true, append(e.library.Exports, symbol+slowSuffix)
			visit(symbol + fastSuffix)
		}
	}
	return offers
}

func worthInlining(f *ir.Func) bool {
	if f.Is(ir.Cold|ir.Collects|ir.Recursive) || !f.Is(ir.Inline) && f.NumInstrs > helperSize {
		return false
	}
	for instr := range f.AllInstrs() {
		if instr.Handler() != nil {
			return false
		}
	}
	return true
}

// loader defines the function that puts the snapshot and the runtime's code ids in place.
func (e *emitter) loader(snapshot []image.Segment) {
	b := e.module.NewFunc("unwind.load", types.Void).NewBlock("entry")
	for n, segment := range snapshot {
		e.copyConstant(b, fmt.Sprintf("unwind.snapshot.%d", n), constant.NewCharArray(segment.Data), segment.Address, len(segment.Data))
	}
	e.installCodes(b)
	b.NewRet(nil)
}
