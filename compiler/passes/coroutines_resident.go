package passes

import (
	"cmp"
	"math/bits"
	"slices"

	"unwind/compiler/ir"
)

// To save N values at each of N suspensions takes N² instructions. So in a coroutine that would need
// many saves, each value that is live across a suspension is resident: its home is a field of its own.
//
//	%a = await ...             frame.store @f.frame[a], %frame, %sent      ; once, where it is defined
//	await ...            =>    suspend ...                                 ; nothing to save
//	use %a                     %a.1 = frame.load @f.frame[a], %frame
//	use %a                     %a.2 = frame.take @f.frame[a], %frame       ; the last use clears it
//
// A value can also die on an edge, with no last use. The next suspension clears those, so a frame that
// waits still keeps nothing alive that the code no longer needs.

// maxSaves is how many stores the suspensions of one coroutine may have between them.
const maxSaves = 512

// residents says where the resident values of a coroutine are, and when their fields are cleared.
type residents struct {
	fields  map[*ir.Slot]*ir.Field
	lastUse map[slotInBlock]bool
	stale   map[*suspension][]fieldRow
}

type slotInBlock struct {
	slot  *ir.Slot
	block *ir.Block
}

// fieldRow is the fields from first up to end.
type fieldRow struct{ first, end int }

// planResidents gives a field and a slot to each value that is live across a suspension. It returns nil,
// and does nothing, if there are few enough to save at each.
func (s *splitter) planResidents() *residents {
	flow := newBatchFlow(s.ramp)
	var crossing []*ir.Instr
	saves := 0
	for batch := range slices.Chunk(flow.values, batchSize) {
		flow.solveLiveness(batch)
		var crosses valueSet
		for _, point := range s.points {
			live := flow.liveOut[point.instr.Block.Num]
			crosses |= live
			saves += bits.OnesCount64(live)
		}
		crossing = append(crossing, membersOf(crosses, batch)...)
	}
	if saves <= maxSaves {
		return nil
	}

	r := &residents{map[*ir.Slot]*ir.Field{}, map[slotInBlock]bool{}, map[*suspension][]fieldRow{}}
	for _, value := range crossing {
		s.slots[value] = s.resume.NewSlot(value.Name, value.Type)
		r.fields[s.slots[value]] = s.layout.Add(cmp.Or(ir.Stem(value.Name), "tmp"), value.Type)
	}
	for batch := range slices.Chunk(crossing, batchSize) {
		flow.solveLiveness(batch)
		s.planClearing(r, flow, batch)
	}
	return r
}

// planClearing finds where the fields of some values are filled by the ramp, and where they are cleared.
func (s *splitter) planClearing(r *residents, flow *batchFlow, batch []*ir.Instr) {
	start := s.points[0]
	for _, value := range membersOf(flow.liveOut[start.instr.Block.Num], batch) {
		start.resident = append(start.resident, savedValue{value, r.fields[s.slots[value]]})
	}
	for _, b := range flow.order {
		for _, value := range membersOf(flow.used[b.Num]&^flow.liveOut[b.Num], batch) {
			r.lastUse[slotInBlock{s.slots[value], b}] = true
		}
	}
	lingering := flow.solveLingering(func(b *ir.Block) bool { return endsInSuspension(b) || b == start.instr.Block })
	for _, point := range s.points[1:] {
		for _, value := range membersOf(lingering[point.instr.Block.Num], batch) {
			r.stale[point] = withField(r.stale[point], r.fields[s.slots[value]].Index)
		}
	}
}

// withField adds a field that comes after those in the rows.
func withField(rows []fieldRow, index int) []fieldRow {
	if last := len(rows) - 1; last >= 0 && rows[last].end == index {
		rows[last].end++
		return rows
	}
	return append(rows, fieldRow{index, index + 1})
}

// keepInFrame turns the loads and stores of the residents' slots into those of their fields.
func (s *splitter) keepInFrame(r *residents) {
	for _, b := range s.resume.Blocks {
		for _, instr := range slices.Backward(b.Instrs) {
			slot := instr.Slot
			switch here := (slotInBlock{slot, b}); {
			case instr.Op == ir.OpStore:
				instr.Become(ir.OpFrameStore, s.frame, instr.Args[0])
			case instr.Op == ir.OpLoad && r.lastUse[here]:
				instr.Become(ir.OpFrameTake, s.frame)
				delete(r.lastUse, here)
			case instr.Op == ir.OpLoad:
				instr.Become(ir.OpFrameLoad, s.frame)
			default:
				continue
			}
			instr.Slot, instr.Field = nil, r.fields[slot]
		}
	}
	for _, point := range s.points {
		for _, row := range r.stale[point] {
			forget := s.resume.NewInstr(ir.OpFrameClear, ir.Void, ir.Pos{}, s.frame, ir.Int32(row.first), ir.Int32(row.end-row.first))
			point.instr.Block.InsertBeforeEnd(forget.At(point.instr))
		}
	}
}
