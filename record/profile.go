package record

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
