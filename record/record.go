// Package record defines the run record: all that a simulation found, and the
// only input of every report. Times are simulated seconds.
package record

import "github.com/swrun/swrun/sim/finding"

// Format is the version of the record that this release writes.
const Format = 1

// Record is one run, or with a baseline the two runs of an Amdahl report.
type Record struct {
	Format   int       `json:"format"`
	Chip     string    `json:"chip"`
	Target   string    `json:"target,omitempty"`
	Settings *Settings `json:"settings,omitempty"`

	Seconds         float64 `json:"seconds"`
	BaselineSeconds float64 `json:"baseline_seconds,omitempty"`
	Speedup         float64 `json:"speedup,omitempty"`
	// LikelySpeedup is where the hardware's probably lies, by the errors measured on whole programs.
	LikelySpeedup *Interval `json:"likely_speedup,omitempty"`
	// Steady is absent unless the run has time steps.
	Steady *Steady `json:"steady,omitempty"`
	// Stopped says that the run ended before the program did.
	Stopped bool `json:"stopped,omitempty"`
	// Unrepeatable says why the same input may give another record. It is empty if it cannot.
	Unrepeatable []string `json:"unrepeatable,omitempty"`
	// Status is a compiled program's own exit status.
	Status int `json:"exit_status,omitempty"`
	// Verified is absent when the program made no check of its result.
	Verified *bool   `json:"verified,omitempty"`
	Checks   []Check `json:"checks,omitempty"`

	Kernels []Kernel `json:"kernels"`
	// Serial lists the named parts that stay on the MPE.
	Serial []Kernel `json:"serial,omitempty"`
	Launch *Launch  `json:"launch,omitempty"`

	// Loops lists the loops of a compiled program that compute longest.
	Loops []Loop `json:"loops,omitempty"`
	// Libraries is the time spent in code that swrun did not compile.
	Libraries []Library `json:"libraries,omitempty"`
	// Unpriced lists the library calls that took no simulated time. Only older records have any.
	Unpriced []Call `json:"unpriced_calls,omitempty"`

	// MPI is absent for a lone process that does not use it.
	MPI *MPI `json:"mpi,omitempty"`

	// ArrayBytes is the main memory that a Go workload allocated.
	ArrayBytes int64 `json:"array_bytes,omitempty"`
	// Peaks is what the cores in use can do at best.
	Peaks *Peaks `json:"peaks,omitempty"`

	// PerCPE holds a workload's own figures for each CPE, group by group.
	PerCPE map[string][]float64 `json:"per_cpe,omitempty"`
	// Campaign is what inject did. The three after it tell it about each of its runs:
	// Digest stands for the bits of the result.
	Campaign *Campaign `json:"campaign,omitempty"`
	Flips    []Flip    `json:"flips,omitempty"`
	TimedOut bool      `json:"timed_out,omitempty"`
	Digest   string    `json:"digest,omitempty"`
	// Assumed names the kinds of time in this run that rest on assumed chip parameters.
	Assumed []string `json:"assumed,omitempty"`
	// Range is what amdahl --range found.
	Range *Range `json:"range,omitempty"`
	// Sweep is what swrun sweep found. The rest of the record is its first run's.
	Sweep *Sweep `json:"sweep,omitempty"`

	Metrics  map[string]float64 `json:"metrics"`
	Findings []finding.Finding  `json:"findings"`
	// Warnings are remarks on how far to trust the figures.
	Warnings []string `json:"warnings,omitempty"`

	Advice *Advice `json:"advice,omitempty"`
	// Port has a verdict for each loop of a compiled program, from advise and port.
	Port []LoopVerdict `json:"port,omitempty"`
	// Porting is what swrun port did with them.
	Porting *Porting `json:"porting,omitempty"`

	Profile *Profile `json:"profile,omitempty"`
	// Sources holds the text of the files that the profile and the findings name.
	Sources map[string]string `json:"sources,omitempty"`
}

// Steady is the mean time step of a run, apart from its set-up.
type Steady struct {
	// File and Line are those of the time loop, and Steps is how many of its trips the run began.
	File            string  `json:"file,omitempty"`
	Line            int     `json:"line,omitempty"`
	Steps           int64   `json:"steps"`
	Seconds         float64 `json:"seconds"`
	BaselineSeconds float64 `json:"baseline_seconds,omitempty"`
	Speedup         float64 `json:"speedup,omitempty"`
	Flops           float64 `json:"flops"`
	// EstimatedSeconds is the part of Seconds that is estimated from the host's time in libraries.
	EstimatedSeconds float64 `json:"estimated_seconds,omitempty"`
}

// Settings is how the chip and the workload were set up.
type Settings struct {
	Ranks int `json:"ranks,omitempty"`
	// RanksPerChip is 0 where each chip holds as many as fit.
	RanksPerChip int               `json:"ranks_per_chip,omitempty"`
	Groups       int               `json:"groups"`
	CPEs         int               `json:"cpes"`
	CacheKB      int               `json:"cache_kb"`
	Stack        string            `json:"stack"`
	Size         string            `json:"size,omitempty"`
	Options      map[string]string `json:"options,omitempty"`
	Seed         uint64            `json:"seed,omitempty"`
	// Flags is what swrun has built a target of source files with.
	Flags string `json:"flags,omitempty"`
	// Parameters holds the chip's values that differ from the built-in chip's.
	Parameters map[string]float64 `json:"parameters,omitempty"`
}

// Check is one test that a workload made of its own result.
type Check struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
}

// Bound names what limits a kernel.
type Bound string

// The limits.
const (
	Compute         Bound = "compute"
	MemoryBandwidth Bound = "memory bandwidth"
	MemoryLatency   Bound = "memory latency"
	LaunchCost      Bound = "launch"
	Imbalance       Bound = "imbalance"
	Network         Bound = "network"
)

// Kernel is a target region, a spawned function or a serial part, summed over its calls.
type Kernel struct {
	Name            string    `json:"name"`
	File            string    `json:"file,omitempty"`
	Line            int       `json:"line,omitempty"`
	Calls           int       `json:"calls"`
	Seconds         float64   `json:"seconds"`
	BaselineSeconds float64   `json:"baseline_seconds,omitempty"`
	Share           float64   `json:"share,omitempty"`
	Speedup         float64   `json:"speedup,omitempty"`
	SpeedupRange    *Interval `json:"speedup_range,omitempty"`
	Bound           Bound     `json:"bound"`
	Flops           int64     `json:"flops"`
	MemoryBytes     int64     `json:"memory_bytes"`
	CacheMisses     int64     `json:"cache_misses"`
	DMABytes        int64     `json:"dma_bytes"`
	RMABytes        int64     `json:"rma_bytes"`
	// MemoryBusy is the share of Seconds in which the busiest controller was serving.
	MemoryBusy float64 `json:"memory_busy"`
	Causes     Causes  `json:"causes"`
	// Load is the seconds that each CPE was not waiting for another, group by group.
	Load []float64 `json:"load,omitempty"`
	// LDM is what the fullest CPE held at its peak, the largest use first.
	LDM []LDMUse `json:"ldm,omitempty"`
}

// Causes splits a kernel's seconds by what the average core was doing.
type Causes struct {
	Compute  float64 `json:"compute"`
	Memory   float64 `json:"memory"`   // stalled on a miss, a flush or an uncached access
	Transfer float64 `json:"transfer"` // issuing or waiting for DMA and RMA
	Waiting  float64 `json:"waiting"`  // at a barrier or lock, or finished before the slowest
	Launch   float64 `json:"launch"`
}

// Interval is the least and the most that a speedup may be.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Range is how the whole speedup depends on the chip's assumed parameters.
type Range struct {
	Speedup Interval `json:"speedup"`
	// Parameters lists those that move it, the one that matters most first.
	Parameters []Influence `json:"parameters"`
}

// Influence is the whole speedup as one parameter goes through its plausible values.
type Influence struct {
	Key     string   `json:"key"`
	Values  Interval `json:"values"`
	Speedup Interval `json:"speedup"`
}

// Launch is the cost of an empty kernel, started in each of the two ways.
type Launch struct {
	ServerSeconds float64 `json:"server_seconds"`
	SpawnSeconds  float64 `json:"spawn_seconds"`
}

// Loop is a loop, less any long loops in it, summed over the cores of one kind that ran it.
type Loop struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	Core     string `json:"core"`  // MPE or CPE
	Lanes    int    `json:"lanes"` // 1 unless it was priced on vectors
	Trips    int64  `json:"trips"`
	Cycles   int64  `json:"cycles"` // with every access a hit
}

// Call is a library function, and how often it was called.
type Call struct {
	Name  string `json:"name"`
	Calls int64  `json:"calls"`
}
