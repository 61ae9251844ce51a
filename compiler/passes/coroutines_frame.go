package passes

import (
	"cmp"

	"unwind/compiler/ir"
)

// savedValue is a value that is live across a suspension, and the field in which it waits there.
type savedValue struct {
	value *ir.Instr
	field *ir.Field
}

// planFrame finds what is live across each suspension, and gives the frame a field for each.
//
// A frame waits at one suspension at a time, so two suspensions can use the same field. Values share
// one if they have the same name and type, so that the frame reads like the source's variables.
func (s *splitter) planFrame() {
	type variable struct {
		name string
		t    ir.Type
	}
	fields := map[variable][]*ir.Field{}
	live := ir.NewLiveness(s.ramp, func(*ir.Instr) bool { return true })
	for _, point := range s.points {
		used := map[variable]int{} // an old and a new value of one variable can be live together
		for _, value := range live.Out[point.instr.Block.Num] {
			if value == point.instr {
				continue // its result does not exist until the coroutine is resumed
			}
			v := variable{cmp.Or(ir.Stem(value.Name), "tmp"), value.Type}
			if used[v] == len(fields[v]) {
				fields[v] = append(fields[v], s.layout.Add(v.name, v.t))
			}
			point.saved = append(point.saved, savedValue{value, fields[v][used[v]]})
			used[v]++
			if s.slots[value] == nil {
				s.slots[value] = s.resume.NewSlot(value.Name, value.Type)
			}
		}
	}
}

// demoteToSlots takes each saved value out of SSA form: it is stored to a slot where it is defined,
// and loaded at each use. A resumption can then be a second store, and SSA construction will put phis
// where the two meet.
func (s *splitter) demoteToSlots() {
	body := s.resume.Blocks[1:] // the entry is new, and still empty
	for _, b := range body {
		s.demoteInBlock(b)
	}
	for _, b := range body {
		for _, phi := range b.Phis() {
			s.demoteIncoming(phi)
		}
	}
}

func (s *splitter) demoteInBlock(b *ir.Block) {
	builder := ir.Builder{Block: b}

	// A store comes as soon after its value as it can. Nothing may follow an instruction that ends its
	// block, so that one's result is stored in its normal successor, which has no other edge.
	var unstored []*ir.Instr
	if last := b.Preds[0].Last(); last.Type != ir.Void && last.Targets[0] == b {
		unstored = append(unstored, last)
	}
	// Nor may anything come between the phis and the pad op that open a block.
	opening := afterPad(b)

	for n, instr := range b.Take() {
		if n >= opening {
			s.storeIfSaved(&builder, unstored)
			unstored = unstored[:0]
		}
		if instr.Op != ir.OpPhi {
			s.loadSavedOperands(&builder, instr)
		}
		b.Append(instr)
		unstored = append(unstored, instr)
	}
}

func (s *splitter) storeIfSaved(b *ir.Builder, values []*ir.Instr) {
	for _, value := range values {
		if slot := s.slots[value]; slot != nil {
			b.Store(slot, value)
		}
	}
}

func (s *splitter) loadSavedOperands(b *ir.Builder, instr *ir.Instr) {
	for n, arg := range instr.Args {
		if slot := s.slots[arg]; slot != nil {
			instr.Args[n] = b.Load(slot)
		}
	}
}

// demoteIncoming loads each saved operand of a phi at the end of the block that it comes from.
func (s *splitter) demoteIncoming(phi *ir.Instr) {
	for n, pred := range phi.From {
		slot := s.slots[phi.Args[n]]
		if slot == nil {
			continue
		}
		load := s.resume.NewInstr(ir.OpLoad, slot.Type, ir.Pos{})
		load.Slot = slot
		pred.InsertBeforeEnd(load)
		phi.Args[n] = load
	}
}
