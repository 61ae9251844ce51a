package compiler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unwind/compiler/ir"
	"unwind/internal/llvmopts"
)

// Options are the choices of one compile. An option that is empty is not given: it takes the value
// in the header of IR text, or else the default. So the zero value asks for the defaults.
type Options struct {
	EH      string `json:"eh,omitempty" enum:"@strategies"`        // one of ir.Strategies
	Finally string `json:"finally,omitempty" enum:"@finally"`      // one of ir.FinallyStyles
	Opt     int    `json:"opt"`                                    // LLVM's level, from 0 to 3
	Inject  string `json:"inject,omitempty"`                       // the name of a fault, or None
	Skip    string `json:"skip,omitempty"`                         // optional passes with commas between them, or None
	WasmEH  string `json:"wasmEH,omitempty" enum:"wrapped,direct"` // it matters only under the strategy table

	// Shell adds the globals print and alert. IR text has no such option, as it has the instruction.
	Shell bool `json:"shell,omitempty"`

	// OptGiven says that an Opt of 0 is a choice, and so takes the place of an IR header's.
	OptGiven bool `json:"optGiven,omitempty"`

	llvmopts.Choices
}

// None is the value of Inject or Skip that asks for no fault or no skipped pass, whatever an IR
// header says.
const None = "none"

// Normalize reports a value that is not allowed. Otherwise it returns the one spelling of the
// options that a compile of source would use: the defaults are filled in, None is empty, and the
// skipped passes are in the pipeline's order.
func (o Options) Normalize() (Options, error) { return standard.Normalize(o) }

// Explicit returns normalised options with every one marked as given, so that they mean the same
// for IR text with any header.
func (o Options) Explicit() Options {
	o.Inject = cmp.Or(o.Inject, None)
	o.Skip = cmp.Or(o.Skip, None)
	o.WasmEH = cmp.Or(o.WasmEH, ir.WasmEHWrapped)
	o.OptGiven = true
	return o
}

// Skips reports whether normalised options skip the named pass.
func (o Options) Skips(pass string) bool { return slices.Contains(splitNames(o.Skip), pass) }

// Normalize is Options.Normalize for the passes of this pipeline.
func (p *Pipeline) Normalize(o Options) (Options, error) {
	if err := oneOf("wasm-eh", cmp.Or(o.WasmEH, ir.WasmEHWrapped), ir.WasmEHStyles()...); err != nil {
		return o, err
	}
	if o.WasmEH == ir.WasmEHDirect {
		o.EH = cmp.Or(o.EH, ir.EHTable) // the only strategy that it would change
	} else {
		o.WasmEH = ""
	}
	o.EH = cmp.Or(o.EH, ir.EHCheck)
	o.Finally = cmp.Or(o.Finally, ir.FinallyDispatch)
	o.OptGiven = false
	if o.Inject == None {
		o.Inject = ""
	}
	if err := oneOf("eh", o.EH, ir.Strategies()...); err != nil {
		return o, err
	}
	if err := oneOf("finally", o.Finally, ir.FinallyStyles()...); err != nil {
		return o, err
	}
	if o.Opt < 0 || o.Opt > 3 {
		return o, fmt.Errorf("opt must be from 0 to 3, not %d", o.Opt)
	}
	if o.OptSize {
		o.Opt = 2
	}
	choices, err := o.Choices.Normalize()
	if err != nil {
		return o, err
	}
	o.Choices = choices
	if err := checkFault(o.Inject); err != nil {
		return o, err
	}
	skip, err := p.normalizeSkip(o.Skip)
	if err != nil {
		return o, err
	}
	o.Skip = skip
	return o, nil
}

func checkFault(name string) error {
	if name == "" {
		return nil
	}
	var names []string
	for _, fault := range Faults() {
		names = append(names, fault.Name)
	}
	return oneOf("inject", name, names...)
}

func oneOf(option, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %s, not %q", option, strings.Join(allowed, ", "), value)
}

func splitNames(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

func (p *Pipeline) normalizeSkip(list string) (string, error) {
	if list == None {
		return "", nil
	}
	names := splitNames(list)
	for _, name := range names {
		if err := p.checkSkip(name); err != nil {
			return "", err
		}
	}
	return strings.Join(p.optional(func(pass string) bool { return slices.Contains(names, pass) }), ","), nil
}

// checkSkip says why a pass cannot be skipped, if it cannot.
func (p *Pipeline) checkSkip(name string) error {
	n := p.index(name)
	if n >= 0 && p.rows[n].Optional {
		return nil
	}
	choices := strings.Join(p.optional(func(string) bool { return true }), ", ")
	if n < 0 {
		return fmt.Errorf("cannot skip %.100q: there is no such pass; the optional passes are %s", name, choices)
	}
	gives := p.rows[n].Gives
	return fmt.Errorf("cannot skip %s: %s needs it, so that %s; the optional passes are %s",
		name, p.firstToNeed(gives), gives, choices)
}

// optional returns the names of those optional passes that wanted accepts, in order.
func (p *Pipeline) optional(wanted func(pass string) bool) (names []string) {
	for _, row := range p.rows {
		if row.Optional && wanted(row.Name) {
			names = append(names, row.Name)
		}
	}
	return names
}

// merge returns the options with which IR text goes on. One that is given takes the place of the
// header's, unless the text is past the pass that it governs. next is the first row still to run.
func (p *Pipeline) merge(m *ir.Module, next int, given Options) (Options, error) {
	header := optionsOf(m)
	options := header
	options.Choices = given.Choices
	if !m.Holds(ir.ExceptionsLowered) {
		options.EH = cmp.Or(given.EH, header.EH)
	}
	if !m.Holds(ir.ExitsRouted) {
		options.Finally = cmp.Or(given.Finally, header.Finally)
	}
	options.WasmEH = cmp.Or(given.WasmEH, header.WasmEH)
	if given.OptGiven || given.Opt != 0 {
		options.Opt = given.Opt
	}
	if !isPast(m, given.Inject) && (given.Inject != None || !isPast(m, header.Inject)) {
		options.Inject = cmp.Or(given.Inject, header.Inject)
	}
	options, err := p.Normalize(options)
	if err != nil {
		return options, err
	}
	ahead := Options{Skip: cmp.Or(given.Skip, header.Skip)}
	options.Skip = strings.Join(p.optional(func(pass string) bool {
		switch {
		case slices.ContainsFunc(m.Done, func(done string) bool { return passOf(done) == pass }):
			return false
		case p.index(pass) < next:
			return header.Skips(pass)
		}
		return ahead.Skips(pass)
	}), ",")
	return options, nil
}

// isPast reports whether the module has been through the pass that the named fault is in.
func isPast(m *ir.Module, fault string) bool {
	return slices.ContainsFunc(Faults(), func(f Fault) bool { return f.Name == fault && m.After(f.Pass) })
}

func optionsOf(m *ir.Module) Options {
	o := m.Options
	return Options{EH: o.EH, Finally: o.Finally, Opt: o.Opt, Inject: o.Inject, Skip: o.Skip, WasmEH: o.WasmEH}
}

// header returns normalised options as a module holds them.
func (o Options) header() ir.Options {
	return ir.Options{Choices: o.Choices, EH: o.EH, Finally: o.Finally, Opt: o.Opt, Inject: o.Inject, Skip: o.Skip, WasmEH: o.WasmEH}
}
