package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// place is a part of memory that an instruction can read or write. Two places never overlap, so a store
// to one property leaves all that is known about another as it is.
type place struct {
	area area
	name any // the key of a property, or the field of a variable
}

type area int

const (
	noArea     area = iota
	inShapes        // which properties objects have, and their prototypes
	inProperty      // the value under one key, in any object
	inVariable
	inElements
	inLengths
	inCapacities
	inAll
)

var (
	nowhere    = place{}
	everywhere = place{area: inAll}
)

// placeRead returns what an instruction depends on beside its operands, if that is all that it does.
func placeRead(instr *ir.Instr) place {
	switch instr.Op {
	case ir.OpHasShape, ir.OpPeekGetter, ir.OpPrototypeOf, ir.OpStringLength, ir.OpTypedCount, ir.OpTypedData, ir.OpHasTypedLength:
		return place{area: inShapes}
	case ir.OpFieldLoad:
		return place{inProperty, instr.Text}
	case ir.OpPeek, ir.OpPeekShape:
		return place{inProperty, instr.Args[1].Text}
	case ir.OpGlobalLoad, ir.OpEnvLoad:
		return place{inVariable, instr.Field}
	case ir.OpElementLoad:
		return place{area: inElements}
	case ir.OpArrayLength:
		return place{area: inLengths}
	case ir.OpCapacity, ir.OpCanGrow:
		return place{area: inCapacities}
	}
	return nowhere
}

// placesWritten returns what an instruction may change. Whatever can run the program's code may change anything.
func placesWritten(instr *ir.Instr) []place {
	switch instr.Op {
	case ir.OpFieldStore:
		return []place{{inProperty, instr.Text}}
	case ir.OpGlobalStore, ir.OpEnvStore:
		return []place{{inVariable, instr.Field}}
	case ir.OpElementStore:
		return []place{{area: inElements}}
	case ir.OpArrayExtend, ir.OpArrayShorten:
		return []place{{area: inElements}, {area: inLengths}}
	case ir.OpArrayPush:
		return []place{{area: inElements}, {area: inLengths}, {area: inCapacities}}
	case ir.OpJump, ir.OpBranch, ir.OpSwitch, ir.OpReturn, ir.OpThrow, ir.OpCatch, ir.OpTypedStore, ir.OpTypedStoreFloat:
		return nil
	}
	if instr.Op.Is(ir.Removable) {
		return nil
	}
	return []place{everywhere}
}

// write is a list of what has been written on the way to some point, from the latest backwards.
type write struct {
	place   place
	earlier *write
}

func (w *write) with(places []place) *write {
	for _, p := range places {
		w = &write{p, w}
	}
	return w
}

func (w *write) after(instr *ir.Instr) *write { return w.with(placesWritten(instr)) }

// farthestLook bounds a walk of the list, beyond which a place counts as changed.
const farthestLook = 200

// changesSince reports whether a place may have been written since an earlier point of the list.
func (w *write) changesSince(since *write, read place) bool {
	if read == nowhere {
		return false
	}
	for n := 0; w != since; n, w = n+1, w.earlier {
		if n == farthestLook || w.place == read || w.place == everywhere {
			return true
		}
	}
	return false
}

// memoryWalk knows what each block writes.
type memoryWalk struct {
	loops   *ir.Loops
	written [][]place // by block
}

func newMemoryWalk(f *ir.Func, loops *ir.Loops) *memoryWalk {
	m := &memoryWalk{loops: loops, written: make([][]place, f.NumBlocks)}
	for instr := range f.AllInstrs() {
		m.written[instr.Block.Num] = withPlaces(m.written[instr.Block.Num], placesWritten(instr))
	}
	return m
}

func withPlaces(set, more []place) []place {
	for _, p := range more {
		if !slices.Contains(set, p) {
			set = append(set, p)
		}
	}
	return set
}

// enter adds to the writes at the end of a block's immediate dominator those on any way from there to it.
func (m *memoryWalk) enter(b *ir.Block, latest *write) *write {
	above := m.loops.Tree.Idom(b)
	seen := map[*ir.Block]bool{above: true}
	var places []place
	for work := slices.Clone(b.Preds); len(work) > 0; work = work[1:] {
		between := work[0]
		if seen[between] {
			continue
		}
		seen[between] = true
		places = withPlaces(places, m.written[between.Num])
		if slices.Contains(places, everywhere) || len(seen) > farthestLook {
			return latest.with([]place{everywhere})
		}
		work = append(work, between.Preds...)
	}
	return latest.with(places)
}
