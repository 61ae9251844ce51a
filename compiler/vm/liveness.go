package vm

import "unwind/compiler/ir"

// fillLists works out which registers are live where that matters: around each call that can
// collect, and across each suspension. It returns the most roots that any call needs.
func (t *translator) fillLists() int {
	live := t.liveRegisters()
	roots, fields := 0, 0
	for pc := range t.code {
		switch in := &t.code[pc]; in.op {
		case opRoots:
			if len(live[pc]) == 0 {
				in.op = opKeep
				continue
			}
			in.imm = t.addList(live[pc])
			t.code[pc+1].imm += uint64(8 * len(live[pc]))
			roots = max(roots, len(live[pc]))
		case opSave:
			restore := pc + int(in.a)
			in.imm = t.addList(live[restore])
			t.code[restore].imm = in.imm
			fields = max(fields, len(live[restore]))
		}
	}
	for _, pc := range t.coroutine.sizes {
		t.code[pc].imm = uint64(fields)
	}
	return roots
}

func (t *translator) addList(list []reg) uint64 {
	t.lists = append(t.lists, list)
	return uint64(len(t.lists) - 1)
}

// liveRegisters walks back from the uses of each register to its definitions, and returns those
// that are live on entry to each opRoots and opRestore. A suspension counts as a jump
// from its opSave to its opRestore.
func (t *translator) liveRegisters() [][]reg {
	jumpsTo, usedAt := make([][]int32, len(t.code)), make([][]int32, len(t.types))
	for n, in := range t.code {
		pc := int32(n)
		if entry := t.coroutine.entry; pc >= entry[0] && pc < entry[1] {
			continue
		}
		if in.op.jumps() {
			jumpsTo[pc+in.a] = append(jumpsTo[pc+in.a], pc)
		}
		for _, r := range in.reads() {
			if t.types[r] != ir.Void {
				usedAt[r] = append(usedAt[r], pc)
			}
		}
	}
	live, visited := make([][]reg, len(t.code)), make([]reg, len(t.code))
	for n, work := range usedAt {
		r := reg(n)
		isValue := t.types[r] == ir.Value
		if !isValue && len(t.coroutine.points) == 0 {
			continue
		}
		for len(work) > 0 {
			pc := work[len(work)-1]
			work = work[:len(work)-1]
			if visited[pc] == r {
				continue
			}
			visited[pc] = r
			if op := t.code[pc].op; op == opRestore || op == opRoots && isValue {
				live[pc] = append(live[pc], r)
			}
			work = append(work, jumpsTo[pc]...)
			if pc == 0 {
				continue
			}
			if before := t.code[pc-1]; before.op.fallsThrough() && (!before.op.writes() || before.a != r) {
				work = append(work, pc-1)
			}
		}
	}
	return live
}

// reads returns the registers that an instruction reads, with zeroReg for those that it has not.
func (i instr) reads() [3]reg {
	switch {
	case i.op == opCall:
		return [3]reg{}
	case i.op.writes() || i.op.jumps():
		return [3]reg{i.b, i.c}
	}
	return [3]reg{i.a, i.b, i.c}
}
