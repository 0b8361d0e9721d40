// Package fault flips bits in a running machine's live data. What it notes is
// for the user; a defence sees only the machine's ECC counter.
package fault

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
)

// Plan is the faults of one run. One with no strikes makes a fault-free run to compare with.
type Plan struct {
	// ECC makes each flip raise the machine's error counter.
	ECC     bool
	Strikes []Strike
	// Within keeps the flips to data of this name.
	Within string
	// Deadline is the simulated seconds after which the run is given up, or 0.
	Deadline float64
}

// For is the part of the plan that falls on one of a job's ranks. Each has the same chance.
func (p *Plan) For(rank, ranks int) *Plan {
	if p == nil {
		return nil
	}
	own := *p
	own.Strikes = slices.DeleteFunc(slices.Clone(p.Strikes), func(s Strike) bool {
		return s.Seed%uint64(ranks) != uint64(rank)
	})
	return &own
}

// Strike is when a bit flips, and the seed that picks it.
type Strike struct {
	Seconds float64
	Seed    uint64
}

// Data is live bytes of the program's.
type Data struct {
	Name  string
	Where string // "" in main memory
	Bytes []byte
}

// Injector carries out a plan.
type Injector struct {
	Notes
	plan     Plan
	timedOut bool
	over     bool
}

// Notes is what an injector has done, which outlasts an attempt.
type Notes struct {
	Struck int
	Flips  []record.Flip
}

// New returns an injector, or nil for no plan. Every method may be called on nil.
func New(plan *Plan) *Injector {
	if plan == nil {
		return nil
	}
	return &Injector{plan: *plan}
}

// Arm schedules on a machine the strikes that have not fallen yet, which are in order of time.
func (in *Injector) Arm(m *cg.Machine, live func() []Data) {
	if in == nil {
		return
	}
	for _, s := range in.plan.Strikes[in.Struck:] {
		m.At(engine.Nanoseconds(s.Seconds*1e9), func(engine.Time) {
			in.Struck++
			if !in.over && in.flip(s, live()) && in.plan.ECC {
				m.ECCErrors++
			}
		})
	}
	if in.plan.Deadline > 0 {
		m.At(engine.Nanoseconds(in.plan.Deadline*1e9), func(engine.Time) {
			in.timedOut = !in.over
			if in.timedOut {
				m.Abort()
			}
		})
	}
}

// Disarm says that the program has ended, though its runtime has still to wind down.
func (in *Injector) Disarm() {
	if in != nil {
		in.over = true
	}
}

// flip gives every live bit the same chance, and reports whether there was any.
func (in *Injector) flip(s Strike, live []Data) bool {
	var candidates []Data
	total := 0
	for _, d := range live {
		if in.plan.Within == "" || d.Name == in.plan.Within {
			candidates, total = append(candidates, d), total+len(d.Bytes)
		}
	}
	if total == 0 {
		return false
	}
	random := rand.New(rand.NewPCG(s.Seed, 0))
	at, bit := random.IntN(total), random.IntN(8)
	for at >= len(candidates[0].Bytes) {
		at, candidates = at-len(candidates[0].Bytes), candidates[1:]
	}
	candidates[0].Bytes[at] ^= 1 << bit
	in.Flips = append(in.Flips, record.Flip{
		Seconds: s.Seconds, Name: candidates[0].Name, Where: candidates[0].Where, Byte: at, Bit: bit,
	})
	return true
}

// Describe adds what happened to the run's record.
func (in *Injector) Describe(r *record.Record) {
	if in != nil {
		r.Flips, r.TimedOut, r.Stopped = in.Flips, in.timedOut, r.Stopped || in.timedOut
	}
}

// Arrays is the live data of a Go workload: its arrays, and its blocks of LDM.
// The runtime's own words, which no source line allocated, are left out.
func Arrays(m *cg.Machine) (live []Data) {
	add := func(blocks []*memory.Allocation, where string) {
		for _, b := range blocks {
			if b.Site != 0 {
				live = append(live, Data{b.Name, where, b.Bytes})
			}
		}
	}
	add(m.Memory.All(), "")
	for core := range m.Cores {
		if !core.IsMPE() {
			add(core.LDM.Blocks(), LDMOf(core))
		}
	}
	return live
}

// LDMOf is the Where of data in a CPE's LDM.
func LDMOf(core *cg.Core) string { return fmt.Sprintf("the LDM of %v", core) }
