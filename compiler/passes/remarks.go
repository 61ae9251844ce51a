package passes

import (
	"cmp"
	"fmt"
	"slices"

	"unwind/compiler/ir"
)

// Remark says what an optimisation did at a place in the source, or why it could not.
type Remark struct {
	Pos     ir.Pos
	Message string
	Missed  bool
}

func (r *Run) did(at *ir.Instr, format string, args ...any) {
	r.remarks = append(r.remarks, Remark{Pos: at.Pos, Message: fmt.Sprintf(format, args...)})
}

func (r *Run) missed(at *ir.Instr, format string, args ...any) {
	r.remarks = append(r.remarks, Remark{Pos: at.Pos, Message: fmt.Sprintf(format, args...), Missed: true})
}

// Remarks returns the pass's remarks in the order of the source. Each thing is said once of a line,
// however often the line's code has been copied.
func (r *Run) Remarks() []Remark {
	type saying struct {
		line    int32
		message string
	}
	said := map[saying]bool{}
	var remarks []Remark
	for _, remark := range r.remarks {
		if key := (saying{remark.Pos.Line, remark.Message}); key.line > 0 && !said[key] {
			said[key] = true
			remark.Pos.Inlined = nil
			remarks = append(remarks, remark)
		}
	}
	slices.SortStableFunc(remarks, func(a, b Remark) int {
		return cmp.Or(cmp.Compare(a.Pos.Line, b.Pos.Line), cmp.Compare(a.Pos.Column, b.Pos.Column))
	})
	return remarks
}
