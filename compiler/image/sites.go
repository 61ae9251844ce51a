package image

import (
	"strings"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// IsRecorded reports whether a function leaves a call record. One that cannot collect cannot make
// an error either, so no stack trace could show it.
func IsRecorded(f *ir.Func) bool { return !f.Module.Runtime && !f.Is(ir.NoCollect) }

// FrameWords returns how many words a function has on the shadow stack: its roots, then its record.
func FrameWords(f *ir.Func) int {
	if IsRecorded(f) {
		return f.Roots + 1
	}
	return f.Roots
}

// CallRecord returns a function's call record, without a line. Before `coroutines` one function is
// both the ramp and the state machine, and resumed says which of the two is meant.
func (im *Image) CallRecord(f *ir.Func, resumed bool) uint64 {
	site := im.sites[f]
	if resumed {
		site = im.resumedSites[f]
	}
	return abi.CallMark<<DepthShift | uint64(site)
}

// AwaitRecord returns what an async function leaves at abi.LastAwait when it suspends at a position,
// or 0 for any other kind of coroutine.
func (im *Image) AwaitRecord(f *ir.Func, pos ir.Pos) uint64 {
	if f.Module.Runtime || !isAsyncFunction(im.sourceOf(f)) {
		return 0
	}
	return im.CallRecord(f, true) | LineBits(pos)
}

func isAsyncFunction(f *ir.Func) bool { return f.Is(ir.Async) && !f.Is(ir.Generator) }

// sourceOf returns the function that the user wrote: for a state machine its ramp, and for the
// direct part of a function the one that forwards to it.
func (im *Image) sourceOf(f *ir.Func) *ir.Func {
	if ramp := im.ramps[f]; ramp != nil {
		return ramp
	}
	return f
}

// nameSites decides what a stack trace calls each function, and notes those texts.
func (im *Image) nameSites(m *ir.Module) map[*ir.Func]string {
	if m.Runtime {
		return nil
	}
	classes := map[string]string{}
	for _, f := range m.Funcs {
		if f.Is(ir.Class) {
			classes[f.Name] = f.JSName
		}
	}
	names := map[*ir.Func]string{}
	for _, f := range m.Funcs {
		names[f] = traceName(im.sourceOf(f), classes)
		im.texts[names[f]] = 0
	}
	return names
}

// traceName spells a function as V8's traces do: `new Stack`, `Stack.push`, `helper` or nothing.
// A member's name in the IR starts with that of its class.
func traceName(f *ir.Func, classes map[string]string) string {
	if f.Is(ir.Class) {
		return strings.TrimSpace("new " + f.JSName)
	}
	owner, _, isMember := strings.Cut(f.Name, ".")
	if isMember && f.JSName != "" && f.JSName != f.Name && classes[owner] != "" {
		return classes[owner] + "." + f.JSName
	}
	return f.JSName
}

func (im *Image) placeSites(m *ir.Module, names map[*ir.Func]string) {
	if m.Runtime {
		return
	}
	for _, f := range m.Funcs {
		info, flags := im.infos[im.sourceOf(f)], uint32(im.sourceOf(f).InfoFlags())
		im.sites[f] = im.here()
		im.resumedSites[f] = im.here()
		im.appendWords(im.texts[names[f]], info, flags)
		if isAsyncFunction(f) || f.Is(ir.Forwards) {
			im.sites[f] = im.here()
			im.appendWords(0, info, flags)
		}
	}
}
