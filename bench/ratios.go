package main

import (
	"fmt"
	"math"
	"slices"
)

// ratios has one contestant's figure over another's, for each round.
type ratios []float64

// spread is a median, and the range in which the median of endless rounds would very likely lie.
type spread struct {
	low, median, high float64
	tooFew            bool // there were fewer than three rounds, whose range says nothing
}

// doubt is the chance that is allowed for each side of that range. Five rounds just reach it, with
// their least and their greatest, and fewer have no better to give.
const doubt = 1.0 / 32

// spread assumes nothing about the noise but that rounds are independent: each falls below the true
// median as a coin falls heads, so the binomial distribution says how many can be left out at each end.
func (r ratios) spread() spread {
	sorted, n := slices.Sorted(slices.Values(r)), len(r)
	exactly := math.Pow(0.5, float64(n)) // the chance of so many heads as are left out
	atMost, leftOut := exactly, 0
	for {
		exactly *= float64(n-leftOut) / float64(leftOut+1)
		if atMost += exactly; atMost > doubt {
			return spread{sorted[leftOut], (sorted[(n-1)/2] + sorted[n/2]) / 2, sorted[n-1-leftOut], n < 3}
		}
		leftOut++
	}
}

// exactly is the spread of a figure that is measured once, and has no noise to speak of.
func exactly(ratio float64) spread { return spread{ratio, ratio, ratio, false} }

// mean takes the geometric mean over some programs, round by round.
func mean(programs []ratios) spread {
	means := slices.Repeat(ratios{1}, len(programs[0]))
	for _, program := range programs {
		for round, ratio := range program {
			means[round] *= math.Pow(ratio, 1/float64(len(programs)))
		}
	}
	return means.spread()
}

func worst(programs []ratios) (w spread) {
	for _, program := range programs {
		s := program.spread()
		w = spread{max(w.low, s.low), max(w.median, s.median), max(w.high, s.high), s.tooFew}
	}
	return w
}

// verdict says whether a target is met, if the whole spread agrees on that.
func (s spread) verdict(target float64) string {
	switch {
	case s.tooFew:
	case s.high <= target:
		return "yes"
	case s.low > target:
		return "**no**"
	}
	return "unclear"
}

const tableHead = "| What | Unwind | Peer | Ratio | Spread | Target | Met |\n|---|---|---|---|---|---|---|"

// row prints a result. A target of 0 means that the row has none of its own.
func row(what, ours, peer string, s spread, target float64) {
	between, goal, met := "", "", ""
	if s.low != s.high {
		between = fmt.Sprintf("%.2f to %.2f", s.low, s.high)
	}
	if target > 0 {
		goal, met = fmt.Sprintf("%.2f", target), s.verdict(target)
	}
	fmt.Printf("| %s | %s | %s | %.2f | %s | %s | %s |\n", what, ours, peer, s.median, between, goal, met)
}

// timeRow prints the times of two contestants, and returns their ratios.
func timeRow(what string, ours series, peerName string, peer series, target float64) ratios {
	r := ours.over(peer, sample.seconds)
	row(what, milliseconds(ours), peerName+" "+milliseconds(peer), r.spread(), target)
	return r
}

func milliseconds(s series) string {
	ms := 1000 * s.each(sample.seconds).spread().median
	if ms < 10 {
		return fmt.Sprintf("%.1f ms", ms)
	}
	return fmt.Sprintf("%.0f ms", ms)
}

func megabytes(kiB int64) string { return fmt.Sprintf("%d MB", kiB*1024/1e6) }
