package turns

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"
)

// This file makes the queue's three choices: who goes next, who gives way, and who is dropped.
// The shares assume a pool's default, two turns for each processor.

const (
	// memory is how long the queue counts as crowded, or late, after it last was.
	memory = 2 * time.Second
	// noticeable is a wait that the page should explain.
	noticeable = time.Second
	// hopeless is a wait after which a typist has mostly moved on.
	hopeless = 2 * time.Second
)

// share returns a fraction of the turns, and at least one.
func (q *Queue) share(divisor int) int { return max(1, q.turns/divisor) }

func (q *Queue) isCrowded() bool { return time.Since(q.crowded) < memory }

// noteCrowd records that interactive jobs are waiting, if they are.
func (q *Queue) noteCrowd() {
	oldest := slices.IndexFunc(q.waiting, inClass(Interactive))
	if oldest < 0 {
		return
	}
	q.crowded = time.Now()
	if time.Since(q.waiting[oldest].since) > noticeable {
		q.late = q.crowded
	}
	if q.calm == nil {
		q.calm = time.AfterFunc(memory, func() { q.change(func() {}) })
	}
	q.calm.Reset(memory)
}

// next returns the job that should start now, or nil.
func (q *Queue) next() *Turn {
	background := count(q.holding, inClass(Background))
	// Background work may have every processor, but only half of them while others compete.
	backgroundRoom := q.share(2)
	if q.isCrowded() {
		backgroundRoom = q.share(4)
	}
	for _, offer := range []struct {
		class Class
		open  bool
	}{
		{Background, background < q.turns/4},
		{Interactive, true},
		{Background, background < backgroundRoom},
		{Idle, len(q.holding) < q.share(2) && !q.isCrowded()},
	} {
		if offer.open && q.free() > 0 && slices.ContainsFunc(q.waiting, inClass(offer.class)) {
			return q.fairest(offer.class)
		}
	}
	return nil
}

// fairest chooses an address, then one of its tabs, and then one of that tab's jobs.
func (q *Queue) fairest(class Class) *Turn {
	candidates := only(q.waiting, inClass(class))
	first := slices.MinFunc(candidates, func(a, b *Turn) int { return compareClaims(a.address, b.address) })
	candidates = only(candidates, func(t *Turn) bool { return t.address == first.address })
	if class == Interactive && time.Since(candidates[0].since) >= hopeless {
		return byLot(candidates)
	}
	return slices.MinFunc(candidates, func(a, b *Turn) int { return compareClaims(a.tab, b.tab) })
}

// byLot chooses when there is more work than time. In order of arrival, every job would then start
// just as its client gave it up. So a tab is drawn from those that have missed the most answers,
// and its newest job is taken. Jobs that name no tab may be many people's, and are drawn singly.
func byLot(candidates []*Turn) *Turn {
	mostMissed := slices.MaxFunc(candidates, func(a, b *Turn) int { return a.tab.missed - b.tab.missed }).tab.missed
	var tabs []*party
	jobs := map[*party][]*Turn{}
	for _, t := range candidates {
		if jobs[t.tab] == nil && (t.tab.missed == mostMissed || t.who.Tab == "") {
			tabs = append(tabs, t.tab)
		}
		jobs[t.tab] = append(jobs[t.tab], t)
	}
	drawn := jobs[tabs[rand.IntN(len(tabs))]]
	if drawn[0].who.Tab == "" {
		return drawn[rand.IntN(len(drawn))]
	}
	return drawn[len(drawn)-1]
}

// compareClaims puts first the party that holds the fewest turns, and then the one served longest ago.
func compareClaims(a, b *party) int { return cmp.Or(a.holding-b.holding, a.served-b.served) }

// toEvict returns a job that should give way to an interactive one, or nil.
func (q *Queue) toEvict() *Turn {
	leaving := count(q.holding, func(t *Turn) bool { return t.leaving })
	if count(q.waiting, inClass(Interactive)) <= leaving {
		return nil
	}
	// The only slow job would get a reserved turn straight back, so stopping it would gain nothing.
	slow := only(q.holding, func(t *Turn) bool { return !t.leaving && (t.evictable || t.class == Background) })
	if len(slow) < 2 {
		return nil
	}
	// The youngest has the least to lose.
	for _, t := range slices.Backward(slow) {
		if t.evictable && !t.reserved {
			return t
		}
	}
	return nil
}

// leastDeserving returns a job of the address with the most waiting: the least urgent, from its
// greediest tab, and the newest.
func (q *Queue) leastDeserving() *Turn {
	newestFirst := slices.Clone(q.waiting)
	slices.Reverse(newestFirst)
	return slices.MaxFunc(newestFirst, func(a, b *Turn) int {
		return cmp.Or(a.address.waiting-b.address.waiting, int(a.class-b.class), a.tab.waiting-b.tab.waiting)
	})
}

func only(turns []*Turn, holds func(*Turn) bool) []*Turn {
	return slices.DeleteFunc(slices.Clone(turns), func(t *Turn) bool { return !holds(t) })
}
