package records

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/record"
)

// Runtime is the function of a frame that stands for the runtime's own work in a
// kernel, such as the closing flush. Its line is the kernel's.
const Runtime = "(runtime)"

// Stalls is the cycles in which the core did not compute.
func Stalls(c record.Cost) int64 { return c.Memory + c.Transfer + c.Waiting }

// AddCost adds another cost to c.
func AddCost(c *record.Cost, other record.Cost) {
	c.Seconds += other.Seconds
	c.Cycles += other.Cycles
	c.Memory += other.Memory
	c.Transfer += other.Transfer
	c.Waiting += other.Waiting
	c.Flops += other.Flops
	c.Misses += other.Misses
	c.DMAs += other.DMAs
	c.DMABytes += other.DMABytes
	c.Loops += other.Loops
	c.Trips += other.Trips
}

// Line is a frame's own cost, whoever called it.
type Line struct {
	record.Frame
	Kernel, Core string
	record.Cost
}

// Lines sums the samples by line, kernel and core, the longest first. The profile may be nil.
func Lines(p *record.Profile) []Line {
	if p == nil {
		return nil
	}
	var lines []Line
	index := map[Line]int{}
	for _, s := range p.Samples {
		key := Line{Frame: p.Frames[s.Stack[0]], Kernel: s.Kernel, Core: s.Core}
		if _, known := index[key]; !known {
			index[key], lines = len(lines), append(lines, key)
		}
		AddCost(&lines[index[key]].Cost, s.Cost)
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return lines
}
