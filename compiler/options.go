package compiler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// Options are the choices of one compile. The zero value asks for the defaults.
type Options struct {
	EH      string `json:"eh,omitempty"`      // check, sjlj or table
	Finally string `json:"finally,omitempty"` // dispatch or duplicate
	Opt     int    `json:"opt"`               // 0 or 2
	Inject  string `json:"inject,omitempty"`  // the name of a fault, or nothing
}

// Normalize fills in the defaults and reports a value that is not allowed.
func (o Options) Normalize() (Options, error) {
	o.EH = cmp.Or(o.EH, ir.EHCheck)
	o.Finally = cmp.Or(o.Finally, "dispatch")
	if err := oneOf("eh", o.EH, ir.EHCheck, ir.EHSjLj, ir.EHTable); err != nil {
		return o, err
	}
	if err := oneOf("finally", o.Finally, "dispatch", "duplicate"); err != nil {
		return o, err
	}
	if o.Opt != 0 && o.Opt != 2 {
		return o, fmt.Errorf("opt must be 0 or 2, not %d", o.Opt)
	}
	if o.Inject == "" {
		return o, nil
	}
	var names []string
	for _, fault := range Faults() {
		names = append(names, fault.Name)
	}
	return o, oneOf("inject", o.Inject, names...)
}

func oneOf(option, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %s, not %q", option, strings.Join(allowed, ", "), value)
}
