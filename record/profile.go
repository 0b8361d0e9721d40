package record

import (
	"cmp"
	"slices"
)

// Peaks is the most that the cores in use can do in a second, and the size of one LDM.
type Peaks struct {
	VectorFlops float64 `json:"vector_flops"`
	ScalarFlops float64 `json:"scalar_flops"`
	MPEFlops    float64 `json:"mpe_flops"`
	MemoryBytes float64 `json:"memory_bytes"`
	LDMBytes    int64   `json:"ldm_bytes"`
}

// LDMUse is the part of a CPE's LDM that one kind of thing takes.
type LDMUse struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}

// Profile is what the run cost, by call stack.
type Profile struct {
	Frames []Frame `json:"frames"`
	// Samples has the longest first.
	Samples []Sample `json:"samples"`
}

// Frame is a line of a function.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	// Loop, if not 0, makes it a loop of that depth in the function. A record's profile has no such frames.
	Loop int `json:"loop,omitempty"`
}

// Runtime is the function of a frame that stands for the runtime's own work in a
// kernel, such as the closing flush. Its line is the kernel's.
const Runtime = "(runtime)"

// The kinds of core.
const (
	MPE = "MPE"
	CPE = "CPE"
)

// Sample is all that one kind of core spent on one call stack within one kernel.
type Sample struct {
	// Kernel names a kernel or a serial part. It is empty outside them.
	Kernel string `json:"kernel,omitempty"`
	Core   string `json:"core"`
	// Stack indexes Frames, the innermost first. It is never empty.
	Stack []int `json:"stack"`
	Cost
}

// Cost is summed over the cores, but for Seconds.
type Cost struct {
	// Seconds is the MPE's time, or the average CPE's: what the cost adds to the run.
	Seconds float64 `json:"seconds"`
	// Cycles includes the three kinds of lost cycles that follow it.
	Cycles   int64 `json:"cycles"`
	Memory   int64 `json:"memory_cycles,omitempty"`
	Transfer int64 `json:"transfer_cycles,omitempty"`
	Waiting  int64 `json:"waiting_cycles,omitempty"`
	Flops    int64 `json:"flops,omitempty"`
	Misses   int64 `json:"misses,omitempty"`
	DMAs     int64 `json:"dmas,omitempty"`
	DMABytes int64 `json:"dma_bytes,omitempty"`
	// Loops is how often the line's innermost loop was entered, and Trips all its trips.
	Loops int64 `json:"loops,omitempty"`
	Trips int64 `json:"trips,omitempty"`
}

// Stalls is the cycles in which the core did not compute.
func (c Cost) Stalls() int64 { return c.Memory + c.Transfer + c.Waiting }

// Add adds another cost to c.
func (c *Cost) Add(other Cost) {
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
	Frame
	Kernel, Core string
	Cost
}

// Lines sums the samples by line, kernel and core, the longest first. The profile may be nil.
func (p *Profile) Lines() []Line {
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
		lines[index[key]].Add(s.Cost)
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return lines
}
