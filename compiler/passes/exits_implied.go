package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// stretch is straight code that starts at a guard, in which nothing can be seen and every branch is a
// guard. Any of those may leave as the first does, so one can go if a later one would fail in its place.
type stretch struct {
	guards []*ir.Instr
	instrs []*ir.Instr // all that follows the first guard, the other guards too
}

func stretchesOf(f *ir.Func) []*stretch {
	var all []*stretch
	taken := map[*ir.Instr]bool{}
	for _, b := range f.ReversePostorder() {
		if !b.Last().Has(ir.Guard) || taken[b.Last()] {
			continue
		}
		s := &stretch{}
		for guard := b.Last(); guard != nil; guard = s.extend(guard.Targets[0]) {
			taken[guard] = true
			s.guards = append(s.guards, guard)
		}
		all = append(all, s)
	}
	return all
}

// extend takes what it can of a block, and returns the guard that ends it if the stretch goes on.
func (s *stretch) extend(b *ir.Block) *ir.Instr {
	if len(b.Preds) != 1 {
		return nil
	}
	for _, instr := range b.Instrs {
		if canBeSeen(instr) || instr.EndsBlock() && !s.leavesAsFirst(instr) {
			return nil
		}
		s.instrs = append(s.instrs, instr)
	}
	return b.Last()
}

func (s *stretch) leavesAsFirst(guard *ir.Instr) bool {
	first := s.guards[0]
	differs := func(phi *ir.Instr) bool { return phi.Incoming(guard.Block) != phi.Incoming(first.Block) }
	return guard.Has(ir.Guard) && guard.Targets[1] == first.Targets[1] && !slices.ContainsFunc(first.Targets[1].Phis(), differs)
}

// isKindTest reports whether an instruction takes any value, and is false of a hole.
func isKindTest(instr *ir.Instr) bool {
	return slices.Contains([]ir.Op{ir.OpIsNumber, ir.OpIsObject, ir.OpIsArray, ir.OpIsString, ir.OpIsClosure, ir.OpHasShape}, instr.Op)
}

// trusts reports whether an instruction counts on what a guard has said of a value.
func trusts(instr, value *ir.Instr) bool {
	return slices.Contains(instr.Args, value) && !isKindTest(instr) && instr.Op != ir.OpUnbox && instr.Op != ir.OpSame
}

// dropHoleTests removes the guard that a value is no hole, where the next thing asked is what it is.
func (r *Run) dropHoleTests(s *stretch) {
	for _, guard := range s.guards {
		test := guard.Args[0]
		if test.Op != ir.OpNot || test.Args[0].Op != ir.OpSame || !ir.SameValue(test.Args[0].Args[1], ir.Hole()) {
			continue
		}
		value := test.Args[0].Args[0]
		for _, later := range s.instrs[slices.Index(s.instrs, guard)+1:] {
			if trusts(later, value) {
				break
			}
			if later.Has(ir.Guard) && isKindTest(later.Args[0]) && later.Args[0].Args[0] == value {
				r.did(guard, "The test for a hole is gone: a hole fails the next guard too.")
				pass(guard)
				break
			}
		}
	}
}

// testResults asks whether a result is a NaN, and not whether each operand is a number. Any other value
// is a NaN when it is read as a double, and arithmetic passes a NaN on.
//
//	guard is.number %a                     %s: f64 = fadd (unbox %a), (unbox %b)
//	guard is.number %b               =>    guard feq %s, %s
//	%s: f64 = fadd (unbox %a), (unbox %b)
//
// It pays for two operands, or for one if the result is boxed, as that must test for a NaN anyway.
func (r *Run) testResults(s *stretch) {
	guardOf, boxed := map[*ir.Instr]*ir.Instr{}, map[*ir.Instr]bool{}
	for _, guard := range s.guards {
		if guard.Has(ir.Guard) && guard.Args[0].Op == ir.OpIsNumber {
			guardOf[guard.Args[0].Args[0]] = guard
		}
	}
	for _, instr := range s.instrs {
		for _, arg := range instr.Args {
			boxed[arg] = boxed[arg] || instr.Op == ir.OpBox
			if trusts(instr, arg) {
				delete(guardOf, arg)
			}
		}
	}
	// For each result: the operands, of those with a guard, whose NaN it would pass on.
	carried := map[*ir.Instr][]*ir.Instr{}
	for _, instr := range s.instrs {
		for _, arg := range instr.Args {
			if !passesNaN(instr) {
				break
			}
			operands := carried[arg]
			if arg.Op == ir.OpUnbox && guardOf[arg.Args[0]] != nil {
				operands = arg.Args
			}
			for _, operand := range operands {
				if !slices.Contains(carried[instr], operand) {
					carried[instr] = append(carried[instr], operand)
				}
			}
		}
	}
	var replaced []*ir.Instr
	for _, result := range slices.Backward(s.instrs) {
		operands := slices.DeleteFunc(carried[result], func(v *ir.Instr) bool { return guardOf[v] == nil })
		if len(operands) == 0 || len(operands) == 1 && !boxed[result] {
			continue
		}
		r.did(result, "One test of this result for NaN takes the place of its operands' guards.")
		guardResult(result, guardOf[operands[0]])
		for _, operand := range operands {
			replaced = append(replaced, guardOf[operand])
			delete(guardOf, operand)
		}
	}
	for _, guard := range replaced {
		pass(guard)
	}
}

func passesNaN(instr *ir.Instr) bool {
	return slices.Contains([]ir.Op{ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFSqrt, ir.OpFNeg}, instr.Op)
}

// guardResult splits a block after a result, with a guard that it is no NaN, which leaves as another does.
func guardResult(result, like *ir.Instr) {
	b, f := result.Block, result.Block.Func
	at := slices.Index(b.Instrs, result) + 1
	rest := f.NewBlock(b.Name)
	rest.Append(b.Instrs[at:]...)
	b.Instrs = b.Instrs[:at]
	renamePred(rest.Succs(), b, rest)
	f.Blocks = slices.Insert(f.Blocks, slices.Index(f.Blocks, b)+1, rest)

	builder := ir.BuilderAt(b, result)
	guard := builder.Branch(builder.Emit(ir.OpFEq, result, result), rest, like.Targets[1])
	guard.Flags = ir.Guard
	leaveAs(guard, like)
}

// pass makes a jump of a guard.
func pass(guard *ir.Instr) { becomeJump(guard, guard.Targets[0]) }
