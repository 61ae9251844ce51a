package ir

// Builder appends instructions to a block, at a source position.
type Builder struct {
	Block *Block
	Pos   Pos
	Point *Point
}

// Emit appends an op whose signature gives its result type, or whose operands do.
func (b *Builder) Emit(op Op, args ...*Instr) *Instr {
	t, fixed := TypeNamed(op.Info().Result)
	if !fixed {
		t = args[0].Type
	}
	return b.Typed(op, t, args...)
}

// Typed appends an op with the given result type.
func (b *Builder) Typed(op Op, t Type, args ...*Instr) *Instr {
	instr := b.Block.Func.NewInstr(op, t, b.Pos, args...)
	instr.Point = b.Point
	b.Block.Append(instr)
	return instr
}

// Fold is Typed, but gives a constant and appends nothing where the op folds.
func (b *Builder) Fold(op Op, t Type, args ...*Instr) *Instr {
	if constant := Fold(op, t, args...); constant != nil {
		return constant
	}
	return b.Typed(op, t, args...)
}

// Goto appends an op that names blocks or regions.
func (b *Builder) Goto(op Op, targets ...*Block) *Instr {
	instr := b.Emit(op)
	instr.Targets = targets
	return instr
}

// Branch appends a two-way branch.
func (b *Builder) Branch(condition *Instr, yes, no *Block) *Instr {
	instr := b.Emit(OpBranch, condition)
	instr.Targets = []*Block{yes, no}
	return instr
}

// Rethrow appends a throw that passes on an exception.
func (b *Builder) Rethrow(exception *Instr) *Instr {
	instr := b.Emit(OpThrow, exception)
	instr.Flags = Rethrow
	return instr
}

// Load appends a read of a slot.
func (b *Builder) Load(slot *Slot) *Instr {
	instr := b.Typed(OpLoad, slot.Type)
	instr.Slot = slot
	return instr
}

// Store appends a write of a slot.
func (b *Builder) Store(slot *Slot, value *Instr) *Instr {
	instr := b.Emit(OpStore, value)
	instr.Slot = slot
	return instr
}

// Access appends an op that reads or writes a field.
func (b *Builder) Access(op Op, field *Field, args ...*Instr) *Instr {
	t := Void
	if op.Info().Result != "void" {
		t = field.Type
	}
	instr := b.Typed(op, t, args...)
	instr.Field = field
	return instr
}

// In runs body with the builder in another block.
func (b *Builder) In(block *Block, body func()) {
	outer := b.Block
	b.Block = block
	body()
	b.Block = outer
}
