package remote

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// Presence is what a runner says of itself, every second and whenever a server calls the roll.
type Presence struct {
	ID, Name, Build, Version     string
	Routes                       []string // none while it drains
	LLVM                         []LLVM
	Workers                      int
	Idle, Busy, Waiting, Started int
	Late                         bool
	Draining, Gone               bool
}

// LLVM is one version that a machine has.
type LLVM struct {
	Major   int    `json:"major"`
	Release string `json:"release" doc:"Such as 22.1.8."`
	Clang   bool   `json:"clang" doc:"It can compile C and C++."`
}

const (
	presencePeriod   = time.Second
	presenceLifetime = 5 * time.Second
)

// roster is the runners that a server has lately heard from. It is for showing and for hints:
// whether a job finds a runner is for NATS to say.
type roster struct {
	mu      sync.Mutex
	runners map[string]sighting
}

type sighting struct {
	Presence
	at time.Time
}

func (r *roster) hear(message *nats.Msg) {
	var p Presence
	if json.Unmarshal(message.Data, &p) != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.runners[p.ID] = sighting{p, time.Now()}
	r.forgetSilent()
}

func (r *roster) forgetSilent() {
	maps.DeleteFunc(r.runners, func(_ string, s sighting) bool { return s.Gone || time.Since(s.at) > presenceLifetime })
}

func (r *roster) list() (runners []Presence) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forgetSilent()
	for _, s := range r.runners {
		runners = append(runners, s.Presence)
	}
	slices.SortFunc(runners, func(a, b Presence) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return runners
}
