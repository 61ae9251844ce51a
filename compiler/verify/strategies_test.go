package verify

import (
	"maps"
	"slices"
	"testing"

	"unwind/compiler/ir"
)

func TestEachStrategyHasAnEntry(t *testing.T) {
	if got := slices.Sorted(maps.Keys(strategies)); !slices.Equal(got, slices.Sorted(slices.Values(ir.Strategies()))) {
		t.Errorf("there are entries for %v", got)
	}
}
