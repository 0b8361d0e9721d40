package pipeline

import "github.com/swrun/swrun/sim/chip"

// execute runs trips of the code until their rate is steady. It returns the
// length of the first trip, and the steady distance between two.
//
// With a window of 1 an instruction waits for its predecessor to issue. With a
// larger one it waits only for the instruction that many places back to retire.
// If the code loops, a taken branch holds up the fetch of each next trip.
func (m Model) execute(code []instruction, loops bool) (first, perTrip float64) {
	if len(code) == 0 {
		return 0, 0
	}
	window := m.Core.Window
	// A multiple of twelve trips averages out patterns that repeat every 2, 3 or 4.
	half := 12 * (1 + window/len(code))
	if len(code) > 16*reach {
		half = 2
	}
	pipes := newPipes(m.Core)
	done, before := make([]int, len(code)), make([]int, len(code))
	retired := make([]int, 0, 2*half*len(code))
	fetched, finished := 0, 0
	for range 2 * half {
		done, before = before, done
		begun := fetched
		for i, in := range code {
			if back := len(retired) - window; window > 1 && back >= 0 {
				fetched = max(fetched, retired[back])
			}
			start := fetched
			for _, need := range in.needs {
				start = max(start, done[need])
			}
			for _, need := range in.carried {
				start = max(start, before[need])
			}
			start = pipes.earliest(in.timing, start)
			pipes.reserve(in.timing, start)
			done[i] = start + in.latency
			switch {
			case window == 1 && in.call:
				fetched = done[i]
			case window == 1:
				fetched = start
			}
			finished = max(finished, done[i])
			retired = append(retired, finished)
		}
		switch bubble := m.Core.BranchCycles; {
		case !loops || bubble == 0:
		case window == 1:
			fetched += 1 + bubble
		default:
			fetched = max(fetched, begun+(len(code)+m.Core.IssueWidth-1)/m.Core.IssueWidth+bubble)
		}
	}
	end := func(trip int) float64 { return float64(retired[trip*len(code)-1]) }
	return end(1), (end(2*half) - end(half)) / float64(half)
}

// pipes books issue slots and units, cycle by cycle.
type pipes struct {
	core        chip.Core
	cycles      []booking
	dividerFree int
}

type booking struct{ issued, float, memory int }

func newPipes(core chip.Core) *pipes { return &pipes{core: core} }

// earliest is the first cycle from the given one in which the instruction can issue.
func (p *pipes) earliest(t timing, from int) int {
	if t.unit == divider {
		from = max(from, p.dividerFree)
	}
	for ; from < len(p.cycles); from++ {
		b := p.cycles[from]
		unitFree := t.unit == anyPipe ||
			t.unit == memoryPipe && b.memory < p.core.MemoryPipes ||
			t.unit != memoryPipe && b.float < p.core.FloatPipes
		if unitFree && b.issued < p.core.IssueWidth {
			break
		}
	}
	return from
}

func (p *pipes) reserve(t timing, cycle int) {
	if cycle >= len(p.cycles) {
		p.cycles = append(p.cycles, make([]booking, cycle+1-len(p.cycles))...)
	}
	b := &p.cycles[cycle]
	b.issued++
	switch t.unit {
	case memoryPipe:
		b.memory++
	case floatPipe:
		b.float++
	case divider:
		b.float++
		p.dividerFree = cycle + t.latency
	}
}
