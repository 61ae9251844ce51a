package vm

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// This file keeps the values that a trace shows. To watch a value must not keep it alive, or a program
// that looks at the collector would behave differently. So the tracer keeps only its bits, and after
// each collection puts into words, for good, each value that has died. Nothing can change it then.

// held is a value that the tracer has noted.
type held struct {
	t    ir.Type
	bits uint64

	text    string
	version int  // that of the heap for which text is right
	final   bool // text is right for ever
}

func (h *held) isHole() bool { return h != nil && h.bits == abi.Hole && !h.final }

func tagOf(bits uint64) int { return int(bits>>32) - abi.TagBase }

func (h *held) isCell() bool { return h.t == ir.Value && !h.final && tagOf(h.bits) >= abi.TagString }

// heldConstant returns nil for the constant that stands for no value at all.
func heldConstant(constant *ir.Instr) *held {
	switch constant.Op {
	case ir.OpUndef:
		return nil
	case ir.OpString: // it may no longer be in the program, and so not in the heap
		return &held{text: previewString(constant.Text), final: true}
	}
	return &held{t: constant.Type, bits: constant.Bits}
}

// previewUnits is how much of a string is shown, as in the runtime's preview.ts.
const previewUnits = 40

func previewString(text string) string {
	units, end := ir.UTF16(text), `"`
	if len(units) > previewUnits {
		units, end = units[:previewUnits], `…"`
	}
	oneLine := strings.ReplaceAll(string(utf16.Decode(units)), "\n", `\n`)
	return `"` + strings.Map(func(r rune) rune { return max(r, ' ') }, oneLine) + end
}

func (t *tracer) text(h *held) string {
	canChange := h.isCell() && tagOf(h.bits) == abi.TagObject
	if h.text == "" || canChange && h.version != t.version {
		h.text = t.render(h.t, h.bits)
		h.version = t.version
	}
	return h.text
}

func (t *tracer) render(typ ir.Type, bits uint64) string {
	switch typ.Repr() {
	case ir.I1:
		return strconv.FormatBool(bits != 0)
	case ir.I32:
		return strconv.Itoa(int(int32(bits)))
	case ir.I64:
		return strconv.FormatInt(int64(bits), 10)
	case ir.F64:
		return formatNumber(float(bits))
	}
	return t.runtime.describe(t.machine, t.free, bits)
}

func (t *tracer) ask(name string, args ...uint64) uint64 {
	answer, _ := t.runtime.ask(t.machine, t.free, name, args...) // a spoiled heap answers with zero
	return answer
}

// environment is one that the program has made.
type environment struct {
	layout *ir.Layout
	bits   uint64
	parent *environment
	fields []*held // what was last read from each
	dead   bool
}

func (t *tracer) newEnv(layout *ir.Layout, bits uint64) {
	env := &environment{layout: layout, bits: bits, fields: make([]*held, len(layout.Fields))}
	env.parent = t.envAt(t.word(bits, abi.EnvParent))
	t.envs[uint32(bits)] = env
	t.top().envs[layout] = env
}

// envAt returns the environment that a value is, or nil.
func (t *tracer) envAt(bits uint64) *environment {
	if tagOf(bits) != abi.TagCell {
		return nil
	}
	return t.envs[uint32(bits)]
}

// word reads a word of a cell. It gives a hole for an address that edited IR has made up.
func (t *tracer) word(cell uint64, offset int) uint64 {
	address := uint64(uint32(cell)) + uint64(offset)
	if t.machine.outside(address) {
		return abi.Hole
	}
	return *t.machine.word(address)
}

// findOuterEnvs gives a call that is beginning the environments around its function. A direct function
// takes the innermost as its first argument, and any other has it in its closure.
func (t *tracer) findOuterEnvs(c *call) {
	first := *t.regs.at(firstArg)
	switch {
	case !c.f.Is(ir.Direct) && tagOf(first) == abi.TagObject:
		first = t.ask(ir.OpEnv.Info().Runtime, first)
	case !c.f.Is(ir.Direct) || len(c.f.Params) == 0 || c.f.Params[0].Type != ir.Value:
		return
	}
	t.adoptOuterEnvs(c, first)
}

func (t *tracer) adoptOuterEnvs(c *call, innermost uint64) {
	for env := t.envAt(innermost); env != nil; env = env.parent {
		c.envs[env.layout] = env
	}
}

// newInlinedEnv notes an environment of an inlined function. The caller may have another of that layout.
func (t *tracer) newInlinedEnv(layout *ir.Layout, bits uint64) {
	envs := t.top().envs
	own := envs[layout]
	t.newEnv(layout, bits)
	envs[layout] = own
}

// readField returns what a global or a captured variable holds. It gives a hole if it has no value
// yet, or if it is in an environment that the call was never given.
func (t *tracer) readField(c *call, field *ir.Field) *held {
	if field.Layout != t.module.Globals {
		if env := c.envs[field.Layout]; env != nil {
			return t.readEnv(env, field)
		}
		return &held{bits: abi.Hole}
	}
	// An unboxed global cannot start as a hole, but its zero is no value of the program's.
	if field.Type != ir.Value && !t.written[field] {
		return &held{bits: abi.Hole}
	}
	t.globals[field.Index] = refreshed(t.globals[field.Index], field.Type, *t.machine.word(uint64(t.program.image.Global(field))))
	return t.globals[field.Index]
}

func (t *tracer) readEnv(env *environment, field *ir.Field) *held {
	if !env.dead {
		env.fields[field.Index] = refreshed(env.fields[field.Index], field.Type, t.word(env.bits, abi.EnvFields+8*field.Index))
	}
	return env.fields[field.Index]
}

// refreshed keeps the text of a value that is read again and again.
func refreshed(old *held, typ ir.Type, bits uint64) *held {
	if old != nil && old.bits == bits && !old.final {
		return old
	}
	return &held{t: typ, bits: bits}
}

// collected is called right after each collection. The collector does not sweep, so until the next
// allocation the dead cells are still there to be read.
func (t *tracer) collected() {
	t.version++
	clear(t.globals) // the address of one that has been overwritten may be used again

	for _, a := range t.active {
		t.finalizeCall(a.call)
	}
	maps.DeleteFunc(t.frames, func(frame uint64, _ *call) bool { return !t.hasSurvived(frame) })
	resumable := map[*call]bool{}
	for _, c := range t.frames {
		resumable[c] = c.generator == 0 || t.hasSurvived(c.generator)
		t.finalizeCall(c)
	}
	t.suspended = slices.DeleteFunc(t.suspended, func(c *call) bool { return !resumable[c] })

	for address, env := range t.envs {
		if t.hasSurvived(env.bits) {
			clear(env.fields)
			continue
		}
		for _, field := range env.layout.Fields {
			t.finalizeIfDead(t.readEnv(env, field))
		}
		env.dead = true
		delete(t.envs, address)
	}
}

func (t *tracer) finalizeCall(c *call) {
	for _, value := range c.values {
		t.finalizeIfDead(value)
	}
	for _, how := range c.guards {
		t.finalizeIfDead(how.carried)
	}
	for _, env := range c.envs {
		if env.dead {
			for _, value := range env.fields {
				t.finalizeIfDead(value)
			}
		}
	}
}

func (t *tracer) finalizeIfDead(h *held) {
	if h.isCell() && !t.hasSurvived(h.bits) {
		t.text(h)
		h.final = true
	}
}

func (t *tracer) hasSurvived(cell uint64) bool { return t.ask("hasSurvived", cell) != 0 }

// wasClosed reports whether a generator has finished without ever running, as when its return method
// is called before its first next.
func (t *tracer) wasClosed(c *call) bool {
	return c.generator != 0 && t.ask("frameOfGenerator", c.generator) == abi.Hole
}
