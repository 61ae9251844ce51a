package vm

import (
	"math"
	"slices"
	"testing"
)

func TestCompactCodeComesBackWhole(t *testing.T) {
	code := []instr{{op: opCall, a: -1, b: math.MaxInt32, c: math.MinInt32, imm: math.MaxUint64}, {imm: 1 << 63}, {}}
	data, err := (&Runtime{funcs: []function{{name: "f", code: code}}}).MarshalCompact()
	if err != nil {
		t.Fatal(err)
	}
	var read Runtime
	if err := read.UnmarshalBinary(data); err != nil || !slices.Equal(read.funcs[0].code, code) {
		t.Errorf("got %v, %v", read.funcs, err)
	}
	if err := read.UnmarshalBinary(data[:len(data)-1]); err == nil {
		t.Error("code that is cut short is accepted")
	}
}
