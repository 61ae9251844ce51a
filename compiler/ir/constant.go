package ir

import (
	"math"
	"unicode/utf16"
	"unicode/utf8"

	"unwind/compiler/abi"
)

// Const returns a constant with the given bits.
func Const(t Type, bits uint64) *Instr { return &Instr{Op: OpConst, Type: t, Bits: bits, Num: -1} }

// Int returns a constant of an integer type, wrapped to its width.
func Int(t Type, n int64) *Instr {
	if t == I64 {
		return Const(t, uint64(n))
	}
	return Const(t, uint64(uint32(n)))
}

// Int32 returns an I32 constant.
func Int32(n int) *Instr { return Int(I32, int64(n)) }

// Float returns an F64 constant.
func Float(x float64) *Instr { return Const(F64, abi.BoxNumber(x)) }

// Bool returns an I1 constant.
func Bool(b bool) *Instr {
	if b {
		return Const(I1, 1)
	}
	return Const(I1, 0)
}

// Number returns a boxed number.
func Number(x float64) *Instr { return Const(Value, abi.BoxNumber(x)) }

// Boolean returns a boxed boolean.
func Boolean(b bool) *Instr { return Const(Value, abi.False|Bool(b).Bits) }

// Undefined returns JavaScript's undefined.
func Undefined() *Instr { return Const(Value, abi.Undefined) }

// Null returns JavaScript's null.
func Null() *Instr { return Const(Value, abi.Null) }

// Hole returns the marker for no value.
func Hole() *Instr { return Const(Value, abi.Hole) }

// String returns a string constant. The text is WTF-8.
func String(text string) *Instr { return &Instr{Op: OpString, Type: Value, Text: text, Num: -1} }

// Undef returns a value that no path reads.
func Undef(t Type) *Instr { return &Instr{Op: OpUndef, Type: t, Num: -1} }

// IsConstant reports whether the instruction is written in place and belongs to no block.
func (i *Instr) IsConstant() bool { return i.Op == OpConst || i.Op == OpString || i.Op == OpUndef }

// IsValue reports whether the instruction is the boxed constant with the given bits.
func (i *Instr) IsValue(bits uint64) bool {
	return i.Op == OpConst && i.Type == Value && i.Bits == bits
}

// Int returns an integer constant, with its sign.
func (i *Instr) Int() int64 {
	if i.Type == I64 {
		return int64(i.Bits)
	}
	return int64(int32(i.Bits))
}

// Float returns an F64 constant or a boxed number.
func (i *Instr) Float() float64 { return math.Float64frombits(i.Bits) }

// SameValue reports whether two operands are the same instruction or equal constants.
func SameValue(a, b *Instr) bool {
	return a == b || a.IsConstant() && a.Op == b.Op && a.Type.Repr() == b.Type.Repr() && a.Bits == b.Bits && a.Text == b.Text
}

// UTF16 returns the code units of WTF-8 text: UTF-8 in which a lone surrogate takes three bytes.
func UTF16(text string) []uint16 {
	units := make([]uint16, 0, len(text))
	for len(text) > 0 {
		r, size := decodeWTF8(text)
		if r >= 0x10000 {
			units = utf16.AppendRune(units, r)
		} else {
			units = append(units, uint16(r))
		}
		text = text[size:]
	}
	return units
}

func decodeWTF8(text string) (rune, int) {
	if len(text) >= 3 && text[0] == 0xED && text[1]&0xE0 == 0xA0 && text[2]&0xC0 == 0x80 {
		return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(text)
}

// WTF8 is the inverse of UTF16.
func WTF8(units []uint16) string {
	var text []byte
	for n := 0; n < len(units); n++ {
		r := rune(units[n])
		if n+1 < len(units) {
			if pair := utf16.DecodeRune(r, rune(units[n+1])); pair != utf8.RuneError {
				r = pair
				n++
			}
		}
		if utf16.IsSurrogate(r) {
			text = append(text, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		} else {
			text = utf8.AppendRune(text, r)
		}
	}
	return string(text)
}
