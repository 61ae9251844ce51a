// Package llvm turns fully lowered IR into LLVM IR, with llir.
//
// A program and the runtime become separate modules. Both reach their data at the fixed addresses
// of package image, so all that the linker resolves is calls. The files in support/ hold what the
// runtime's dialect cannot say: start-up, the host's calls and the personality routine.
package llvm

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	"unwind/compiler/ir"
	"unwind/internal/probe"
	"unwind/internal/target"
)

// The engine's own part of the address map.
const (
	armedAddress     = abi.EngineArea          // sjlj: the buffer that longjmp goes to
	exceptionAddress = abi.EngineArea + 0x40   // table: the exception object with which every throw starts
	codeTable        = abi.EngineArea + 0x1000 // the function behind each code id

	// table, on a native target: the exception objects of the cleanups that are running, up to abi.Args.
	cleanupObjects = codeTable + 8*image.MaxCodes

	// WasmDataStart is where wasm-ld puts its data and then its stack, which must end by abi.Args.
	WasmDataStart = codeTable + 4*image.MaxCodes
)

// The prefixes of symbols, which keep the program's names apart from the runtime's and libc's.
const (
	programPrefix = "js."
	runtimePrefix = "rt."
)

// EntrySymbol is the function of a program's module that loads it and runs it. It never returns.
const EntrySymbol = "unwind.main"

// Options say how to emit a program.
type Options struct {
	Target    string
	Optimized bool       // opt will run, so offer it the runtime's fast paths and alias information
	Spare     bool       // but keep it from the functions that are too large to be worth its time
	Lines     bool       // give each instruction its source position
	OmitData  bool       // the host puts the image's data in memory
	Probe     probe.Mode // on a native target, the probe that will be linked in
	RealClock bool       // the run may read the real time
}

// Triple returns LLVM's name for a target.
func Triple(name string) string { return triples[name] }

var triples = map[string]string{
	target.Wasm: "wasm32-unknown-wasip1",
	target.X86:  "x86_64-unknown-linux-gnu",
	target.ARM:  "aarch64-unknown-linux-gnu",
}

// emitter makes one LLVM module.
type emitter struct {
	Options
	source  *ir.Module
	image   *image.Image
	library *Library
	how     mechanism

	module   *ll.Module
	funcs    map[*ir.Func]*ll.Func
	declared map[string]*ll.Func // what another module defines, by symbol
	wrappers map[string]*ll.Func
	used     map[string]bool    // the symbols that the current function refers to
	split    map[*ir.Instr]bool // only for a program
	spared   map[*ir.Func]bool  // likewise
	splitter *splitter          // only for the runtime
	notes    annotations
	err      error
}

func newEmitter(m *ir.Module, im *image.Image, library *Library, options Options) (*emitter, error) {
	if triples[options.Target] == "" {
		return nil, fmt.Errorf("the target must be one of %s, not %q", strings.Join(target.Compiled(), ", "), options.Target)
	}
	if !m.Holds(ir.Rooted) {
		return nil, errors.New("LLVM IR is made only from IR that has been through every pass")
	}
	e := &emitter{
		Options: options, source: m, image: im, library: library, module: ll.NewModule(),
		funcs: map[*ir.Func]*ll.Func{}, declared: map[string]*ll.Func{}, wrappers: map[string]*ll.Func{},
		used: map[string]bool{}, how: mechanismOf(options.Target, m.Options.EH),
	}
	if e.wasm() && m.Options.HasDirectWasmExceptions() {
		e.how = directWasm
	}
	e.module.SourceFilename, e.module.TargetTriple = m.Filename, triples[options.Target]
	e.annotate()
	return e, nil
}

// Program returns the LLVM IR of a program. The library must be for the same target and strategy.
func Program(m *ir.Module, im *image.Image, library *Library, options Options) (string, error) {
	e, err := newEmitter(m, im, library, options)
	if err != nil {
		return "", err
	}
	for _, f := range m.Funcs {
		e.define(f, Symbol(f.Name))
	}
	e.chooseSpared()
	e.chooseSplits()
	for _, f := range m.Funcs {
		if e.spared[f] {
			e.emitSpared(f, e.funcs[f])
		} else {
			e.emitBody(f, e.funcs[f], nil)
		}
	}
	e.entry()
	e.defineHop()
	e.defineClock()
	return e.text(), e.err
}

func (e *emitter) fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf("emitting LLVM IR: "+format, args...)
	}
}

func (e *emitter) wasm() bool { return e.Target == target.Wasm }

// Symbol returns the symbol of the program's function with the given name.
func Symbol(name string) string { return programPrefix + escape(name) }

// RuntimeSymbol returns the symbol of the runtime's function with the given name.
func RuntimeSymbol(name string) string { return runtimePrefix + escape(name) }

// FuncName is the inverse of Symbol. It reports whether the symbol is one of a program's functions.
func FuncName(symbol string) (string, bool) {
	escaped, ok := strings.CutPrefix(symbol, programPrefix)
	var name []byte
	for n := 0; n < len(escaped); n++ {
		c := escaped[n]
		if c == '$' && n+2 < len(escaped) {
			if _, err := fmt.Sscanf(escaped[n+1:n+3], "%02x", &c); err == nil {
				n += 2
			}
		}
		name = append(name, c)
	}
	return string(name), ok
}

// escape writes each byte that some assembler would trip over as $ and two hexadecimal digits.
func escape(name string) string {
	var out strings.Builder
	for _, c := range []byte(name) {
		if c == '.' || c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "$%02x", c)
		}
	}
	return out.String()
}

func llvmType(t ir.Type) types.Type {
	switch t.Repr() {
	case ir.I1:
		return types.I1
	case ir.I32:
		return types.I32
	case ir.I64, ir.Value:
		return types.I64
	case ir.F64:
		return types.Double
	}
	return types.Void
}

// Signature is how a function is called, behind the stack word that all take first.
type Signature struct {
	Params        []ir.Type
	Result        ir.Type
	NoThrow, Cold bool
}

// codeSignature is that of every function with a code id.
var codeSignature = Signature{Params: []ir.Type{ir.Value, ir.Value, ir.I32}, Result: ir.Value}

func signatureOf(f *ir.Func) Signature {
	s := codeSignature
	if f.Is(ir.Direct) {
		s = Signature{Result: f.Result}
		for _, param := range f.Params {
			s.Params = append(s.Params, param.Type)
		}
	}
	s.NoThrow, s.Cold = f.Is(ir.NoThrow), f.Is(ir.Cold)
	return s
}

func (e *emitter) newFunc(symbol string, s Signature) *ll.Func {
	params := []*ll.Param{ll.NewParam("", types.I64)}
	for _, t := range s.Params {
		params = append(params, ll.NewParam("", llvmType(t)))
	}
	fn := ll.NewFunc(symbol, llvmType(s.Result), params...)
	fn.Preemption = enum.PreemptionDSOLocal
	if s.NoThrow || !e.how.unwinds {
		fn.FuncAttrs = append(fn.FuncAttrs, enum.FuncAttrNoUnwind)
	}
	if s.Cold {
		fn.FuncAttrs = append(fn.FuncAttrs, enum.FuncAttrCold, enum.FuncAttrNoInline)
	}
	return fn
}

func (e *emitter) define(f *ir.Func, symbol string) *ll.Func {
	fn := e.newFunc(symbol, signatureOf(f))
	// A probe lists the stack with the unwinder, whatever the strategy. The runtime is built only once.
	if e.how.tables || !e.wasm() && (e.source.Runtime || e.Probe.Watches()) {
		fn.FuncAttrs = append(fn.FuncAttrs, enum.FuncAttrUwtable)
	}
	e.funcs[f] = fn
	e.module.Funcs = append(e.module.Funcs, fn)
	return fn
}

// external declares a function of libc, libgcc, LLVM or the support code.
func (e *emitter) external(symbol string, result types.Type, params []types.Type, attrs ...ll.FuncAttribute) *ll.Func {
	e.used[symbol] = true
	if e.declared[symbol] == nil {
		var unnamed []*ll.Param
		for _, t := range params {
			unnamed = append(unnamed, ll.NewParam("", t))
		}
		e.declared[symbol] = ll.NewFunc(symbol, result, unnamed...)
		e.declared[symbol].FuncAttrs = attrs
	}
	return e.declared[symbol]
}

// callExternal calls an external function that takes the types of the arguments.
func (e *emitter) callExternal(b *ll.Block, symbol string, result types.Type, args []value.Value, attrs ...ll.FuncAttribute) *ll.InstCall {
	return b.NewCall(e.external(symbol, result, typesOf(args), attrs...), args...)
}

func typesOf(values []value.Value) []types.Type {
	all := make([]types.Type, len(values))
	for n, v := range values {
		all[n] = v.Type()
	}
	return all
}

// runtimeFunc returns the runtime's function of the given name, from either side.
func (e *emitter) runtimeFunc(name string, args int) *ll.Func {
	symbol := runtimePrefix + escape(name)
	e.used[symbol] = true
	signature, ok := e.library.Signatures[name]
	if !ok || len(signature.Params) != args {
		e.fail("the runtime has no function @%s of %d arguments", name, args)
	}
	if fn := e.library.defined[name]; fn != nil {
		return fn
	}
	if e.declared[symbol] == nil {
		e.declared[symbol] = e.newFunc(symbol, signature)
	}
	return e.declared[symbol]
}

// entry defines the function that the support code starts.
func (e *emitter) entry() {
	fn := e.module.NewFunc(EntrySymbol, types.Void)
	if e.OmitData {
		fn.FuncAttrs = append(fn.FuncAttrs, ll.AttrPair{Key: "wasm-export-name", Value: EntrySymbol})
	}
	if !e.wasm() { // Start-up needs this if it cannot even map the memory for the descriptor.
		e.module.NewGlobalDef("unwind.reasons", i32(int64(e.image.Reasons))).Immutable = true
	}
	b := fn.NewBlock("entry")
	e.callExternal(b, "unwind.prepare", types.Void, []value.Value{i32(int64(e.image.End))})
	if !e.OmitData {
		e.copyConstant(b, "unwind.data", constant.NewCharArray(e.image.Data), e.image.Base, len(e.image.Data))
	}
	e.installCodes(b)
	status := b.NewCall(e.runtimeFunc(image.Start, 1), i64(abi.ShadowStack), i32(abi.ProgramData))
	e.callExternal(b, "unwind.exit", types.Void, []value.Value{status}, enum.FuncAttrNoReturn, enum.FuncAttrNoUnwind)
	b.NewUnreachable()
}

func (e *emitter) installCodes(b *ll.Block) {
	var entries []constant.Constant
	for _, f := range e.image.Codes {
		if fn := e.funcs[f]; fn != nil {
			entries = append(entries, constant.NewBitCast(fn, types.I8Ptr))
		} else {
			entries = append(entries, constant.NewNull(types.I8Ptr))
		}
	}
	table, size := constant.NewArray(types.NewArray(uint64(len(entries)), types.I8Ptr), entries...), e.pointerSize()
	e.copyConstant(b, "unwind.codes", table, uint32(codeTable+size*e.image.FirstCode), size*len(entries))
}

func (e *emitter) copyConstant(b *ll.Block, symbol string, data constant.Constant, to uint32, size int) {
	global := e.module.NewGlobalDef(symbol, data)
	global.Immutable, global.Linkage = true, enum.LinkagePrivate
	e.memmove(b, e.fixed(to, types.I8), constant.NewBitCast(global, types.I8Ptr), i32(int64(size)))
}

func (e *emitter) memmove(b *ll.Block, to, from, count value.Value) {
	e.callExternal(b, "llvm.memmove.p0.p0.i32", types.Void, []value.Value{to, from, count, constant.False})
}

// text prints the module and what it declares. For opt, it adds the bodies of the runtime's fast
// paths in place of their declarations.
func (e *emitter) text() string {
	externals := map[string]string{}
	var offer func(symbol string)
	offer = func(symbol string) {
		if _, done := externals[symbol]; !done {
			externals[symbol] = e.library.Inline[symbol].Text
			for _, needed := range e.library.Inline[symbol].Needs {
				offer(needed)
			}
		}
	}
	for symbol, fn := range e.declared {
		if e.Optimized && e.library.Inline[symbol].Text != "" {
			offer(symbol)
		} else if externals[symbol] == "" {
			externals[symbol] = fn.LLString()
		}
	}
	var text strings.Builder
	text.WriteString(e.module.String() + "\n")
	for _, symbol := range slices.Sorted(maps.Keys(externals)) {
		text.WriteString(externals[symbol] + "\n")
	}
	return text.String()
}
