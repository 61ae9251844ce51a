package passes

import (
	"maps"
	"slices"
	"testing"

	"unwind/compiler/ir"
)

func TestEachStrategyHasALowering(t *testing.T) {
	if got := slices.Sorted(maps.Keys(lowerings)); !slices.Equal(got, slices.Sorted(slices.Values(ir.Strategies()))) {
		t.Errorf("there are lowerings for %v", got)
	}
}
