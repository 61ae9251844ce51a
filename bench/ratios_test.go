package main

import "testing"

// The ranks are those of the usual table for the sign test's interval of a median.
func TestSpread(t *testing.T) {
	for n, want := range map[int]spread{1: {1, 1, 1, true}, 2: {1, 1.5, 2, true}, 5: {1, 3, 5, false}, 9: {2, 5, 8, false}, 15: {4, 8, 12, false}} {
		var r ratios
		for rank := n; rank > 0; rank-- {
			r = append(r, float64(rank))
		}
		if got := r.spread(); got != want {
			t.Errorf("%d rounds: got %v, want %v", n, got, want)
		}
	}
}

func TestATargetIsMetOnlyByTheWholeSpread(t *testing.T) {
	for target, want := range map[float64]string{0.9: "**no**", 1: "unclear", 2.5: "unclear", 3: "yes"} {
		if got := (ratios{1, 2, 3}).spread().verdict(target); got != want {
			t.Errorf("target %v: got %s, want %s", target, got, want)
		}
	}
	if got := (ratios{1}).spread().verdict(2); got != "unclear" {
		t.Errorf("one round: got %s", got)
	}
}

func TestMeanAndWorst(t *testing.T) {
	programs := []ratios{{1, 4, 16}, {4, 4, 4}}
	if got := mean(programs); got != (spread{2, 4, 8, false}) {
		t.Errorf("mean: %v", got)
	}
	if got := worst(programs); got != (spread{4, 4, 16, false}) {
		t.Errorf("worst: %v", got)
	}
}
