package profile

import (
	"cmp"
	"math"
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
)

// mostStacks is how many call stacks a record holds, and how many lines besides.
const mostStacks = 4000

// othersName is the function that stands for the lines beyond those.
const othersName = "(other lines)"

// sample is a record.Sample whose frames have no numbers yet.
type sample struct {
	record.Sample
	frames []record.Frame
}

// Record returns the profile of those parts and of all outside them, or nil if
// nothing was timed. It is for after the machine has stopped.
func (p *Profile) Record(parts []*Part) *record.Profile {
	var samples []sample
	for _, part := range append(slices.Clip(parts), p.outside) {
		samples = append(samples, part.samples(p.machine)...)
	}
	if len(samples) == 0 {
		return nil
	}
	samples = fold(samples, mostStacks, func(s sample) record.Frame { return s.frames[0] })
	samples = fold(samples, 2*mostStacks, func(sample) record.Frame { return record.Frame{Function: othersName} })

	out, numbers := &record.Profile{}, map[record.Frame]int{}
	for _, s := range samples {
		for _, frame := range s.frames {
			if _, known := numbers[frame]; !known {
				numbers[frame], out.Frames = len(out.Frames), append(out.Frames, frame)
			}
			s.Stack = append(s.Stack, numbers[frame])
		}
		out.Samples = append(out.Samples, s.Sample)
	}
	return out
}

func (p *Part) samples(m *cg.Machine) (samples []sample) {
	add := func(n *Node, counters cg.Counters, core string, clock engine.Clock, cores int) {
		if counters == (cg.Counters{}) {
			return
		}
		frames := n.frames()
		if frames == nil {
			frames = []record.Frame{{Function: records.Runtime, File: p.at.File, Line: p.at.Line}}
		}
		samples = append(samples, sample{
			record.Sample{Kernel: p.name, Core: core, Cost: cost(counters, clock, cores)}, frames,
		})
	}
	mpe := newTree()
	mpe.absorb(p.mpe)
	mpe.each(func(n *Node) {
		counters := n.Counters
		if p.name != "" && p.CPEs() > 0 {
			counters.Waiting = 0 // for the CPEs, whose own time stands for it
		}
		add(n, counters, record.MPE, m.MPE.Clock, 1)
	})
	all := newTree()
	for _, g := range p.groups {
		all.absorb(g.root)
	}
	all.each(func(n *Node) {
		add(n, n.Counters, record.CPE, m.Groups[0].CPEs[0].Clock, cmp.Or(p.CPEs(), m.Config.CPEs))
	})
	return samples
}

func cost(t cg.Counters, clock engine.Clock, cores int) record.Cost {
	cycles := func(t engine.Time) int64 { return int64(math.Round(clock.Count(t))) }
	c := record.Cost{
		Seconds: ((t.Compute + t.Memory + t.Transfer + t.Waiting) / engine.Time(cores)).Seconds(),
		Memory:  cycles(t.Memory), Transfer: cycles(t.Transfer), Waiting: cycles(t.Waiting),
		Flops: t.Flops, Misses: t.Misses, DMAs: t.DMAs, DMABytes: t.DMABytes, Loops: t.Loops, Trips: t.Trips,
	}
	c.Cycles = cycles(t.Compute) + records.Stalls(c)
	return c
}

// fold keeps the longest samples, and sums the others by kernel, core and one frame.
func fold(samples []sample, keep int, frameOf func(sample) record.Frame) []sample {
	slices.SortFunc(samples, longestFirst)
	if len(samples) <= keep {
		return samples
	}
	kept, index := slices.Clone(samples[:keep]), map[records.Line]int{}
	for _, s := range samples[keep:] {
		key := records.Line{Frame: frameOf(s), Kernel: s.Kernel, Core: s.Core}
		if i, known := index[key]; known {
			records.AddCost(&kept[i].Cost, s.Cost)
		} else {
			index[key], kept = len(kept), append(kept, sample{s.Sample, []record.Frame{key.Frame}})
		}
	}
	slices.SortFunc(kept, longestFirst)
	return kept
}

// longestFirst leaves no ties, since the order in which cores meet their stacks depends on how far they run ahead.
func longestFirst(a, b sample) int {
	if order := cmp.Compare(b.Seconds, a.Seconds); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Kernel, b.Kernel), cmp.Compare(a.Core, b.Core),
		slices.CompareFunc(a.frames, b.frames, func(a, b record.Frame) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Function, b.Function))
		}))
}
