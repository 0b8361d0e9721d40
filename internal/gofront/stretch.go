package gofront

import (
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
)

// stretchWords is the length from which the MPE's trace is metered.
const stretchWords = 32 << 10

// stretches is the tracer of the MPE. Outside launches its operations can lead to no finding,
// so they are put off, and each stretch of them is kept under its words and the machine's state.
type stretches struct {
	words  []uint64
	reused bool
}

// stretch is the outcome of one.
type stretch struct {
	machine  *cg.Stretch
	charges  cg.Charges
	counters *cg.Counters // at its end
}

// InStretches runs a region on the MPE, and reuses what of it repeats.
func (c *Core) InStretches(region func()) {
	p := c.process
	p.ForgetSamples()
	quiet, work := p.Machine.Quiet() && !c.untimed, reuse.Of(c.view.Root)
	if quiet {
		defer c.sim.Sync() // so that a crash has the same time, however the work before it was metered
	}
	if !quiet || p.Kept == nil || !p.Kept.Tries(work) {
		region()
		return
	}
	p.stretches.reused, c.trace = false, &p.stretches
	defer c.endTrace()
	region()
	c.endTrace()
	if p.stretches.reused {
		p.Kept.Used(work)
	} else {
		p.Kept.Missed(work, 1)
	}
}

func (s *stretches) take(c *Core, op []uint64, r request) Answer {
	if kindOf(op) == requestOp {
		s.stop(c)
		answer := c.perform(op, r)
		c.trace = s
		return answer
	}
	s.words = append(s.words, op...)
	if len(s.words) >= stretchWords {
		s.drain(c)
	}
	return Answer{}
}

func (s *stretches) stop(c *Core) {
	c.trace = nil
	s.drain(c)
	c.process.Machine.SettleCaches()
}

func (s *stretches) drain(c *Core) {
	m, kept, words := c.process.Machine, c.process.Kept, s.words
	if len(words) == 0 {
		return
	}
	s.words = words[:0]
	work := reuse.OfWords(words).Then(reuse.Of(c.sim.Counters))
	if !kept.Seen(work) || !m.OwesCaches() && !kept.Afford(reuse.StateCost) {
		if c.meter(words) && !kept.Seen(work) {
			kept.Sight(work)
		}
		return
	}
	key := work.Then(m.StretchKey())
	switch o := reuse.Find[stretch](kept, key); {
	case o != nil:
		o.charges.Apply()
		c.sim.Counters, s.reused = o.counters, true
		m.ApplyStretch(o.machine)
		kept.UsedStretch(work, len(words), o.machine.Elapsed())
	case kept.Sight(work) && kept.Afford(reuse.StateCost):
		o = c.record(words)
		kept.Keep(key, o, o.machine.Bytes()+o.charges.Bytes())
	default:
		c.meter(words)
	}
}

// meter has the model carry out a stretch, and reports whether that is worth reusing.
func (c *Core) meter(words []uint64) bool {
	m := c.process.Machine
	m.SettleCaches()
	start := m.Spent()
	for rest := words; len(rest) > 0; rest = rest[lengthOf(rest[0]):] {
		c.perform(rest[:lengthOf(rest[0])], request{})
	}
	return c.process.Kept.SimulatedStretch(len(words), m.Spent()-start)
}

func (c *Core) record(words []uint64) *stretch {
	m, o := c.process.Machine, &stretch{}
	o.charges.Watch(c.sim.Counters)
	watched := map[*cg.Counters]bool{nil: true, c.sim.Counters: true}
	for rest := words; len(rest) > 0; rest = rest[lengthOf(rest[0]):] {
		if counters := c.countersOf(rest); !watched[counters] {
			watched[counters] = true
			o.charges.Watch(counters)
		}
	}
	m.SettleCaches()
	o.machine = m.RecordStretch(func() { c.meter(words) })
	o.charges.End()
	o.counters = c.sim.Counters
	return o
}
