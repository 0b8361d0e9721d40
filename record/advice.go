package record

// Advice is what swrun advise adds to a record. Every predicted time is an estimate.
type Advice struct {
	// Kernels has the longest first.
	Kernels []Diagnosis `json:"kernels"`
	// Routines is what runs on the MPE, the largest own share first.
	Routines []Routine `json:"routines"`
	// TimeLoops lists the loops that pass over the same data again and again, and so are no candidates.
	TimeLoops []Place `json:"time_loops,omitempty"`
	Goals     []Goal  `json:"goals,omitempty"`
	// SetUpSeconds is the time before the first step, which Routines and Goals leave out.
	SetUpSeconds float64 `json:"set_up_seconds,omitempty"`
	// SetUpRoutines names those that take most of it.
	SetUpRoutines []string `json:"set_up_routines,omitempty"`
	// PortedSeconds is the run's time with every nest ported that gains by it.
	PortedSeconds float64 `json:"ported_seconds"`
	// RegionSeconds is the cost of launching an empty parallel loop.
	RegionSeconds float64 `json:"region_seconds"`
}

// Place is a line of the source.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text,omitempty"`
}

// Routine is a function of a compiled program, or a serial part of a Go workload.
type Routine struct {
	Name string `json:"name"`
	// Seconds leaves out the routines that it calls.
	Seconds float64 `json:"seconds"`
	// Nests has the longest first.
	Nests []Nest `json:"nests,omitempty"`
	// CalledIn is the nest of another routine that most of its time lies in, if any.
	CalledIn *Place `json:"called_in,omitempty"`
}

// Nest is a loop with all that it holds and calls, summed over its runs.
type Nest struct {
	Place
	Runs int64 `json:"runs"`
	// Trips is the mean of each level, from the outermost down the costliest path.
	Trips []float64 `json:"trips"`
	// Collapse is how many of those levels the estimate shares among the CPEs.
	Collapse         int      `json:"collapse"`
	Seconds          float64  `json:"seconds"`
	PredictedSeconds float64  `json:"predicted_seconds"`
	Bound            Bound    `json:"bound"`
	Obstacle         Obstacle `json:"obstacle,omitempty"`
	// Loop is the ID of its verdict, or 0 if it has none. Directive is what would port it.
	Loop      int    `json:"loop,omitempty"`
	Directive string `json:"directive,omitempty"`
}

// Obstacle is why a nest is not worth porting.
type Obstacle string

// The obstacles.
const (
	TooShort  Obstacle = "too short to repay a launch"
	NoFaster  Obstacle = "no faster on the CPEs"
	Recurrent Obstacle = "each trip needs the last"
	NotProved Obstacle = "not proved parallel"
	DoesIO    Obstacle = "it reads or writes files"
)

// Goal is the fewest routines that must be ported for a speedup of the whole
// run, and the fewest of their nests. It has none if it is out of reach.
type Goal struct {
	Speedup  float64  `json:"speedup"`
	Routines []string `json:"routines"`
	Nests    int      `json:"nests"`
}

// Diagnosis is what limits a kernel, and the changes that would help it, the best first.
type Diagnosis struct {
	Name     string   `json:"name"`
	Seconds  float64  `json:"seconds"`
	Bound    Bound    `json:"bound"`
	Remedies []Remedy `json:"remedies"`
}

// Remedy is one change to a kernel.
type Remedy struct {
	Limiter Limiter `json:"limiter"`
	Place
	Evidence string   `json:"evidence"`
	Fix      string   `json:"fix"`
	Arrays   []string `json:"arrays,omitempty"`
	// PredictedSeconds is the kernel's time after this change alone.
	PredictedSeconds float64 `json:"predicted_seconds"`
}

// Limiter is a cause of a kernel's slowness that has a remedy.
type Limiter string

// The limiters.
const (
	CacheConflicts  Limiter = "cache-set conflicts"
	SmallCache      Limiter = "small cache"
	NoDMA           Limiter = "no DMA"
	SmallDMA        Limiter = "small DMA"
	MisalignedDMA   Limiter = "misaligned DMA"
	NoOverlap       Limiter = "no overlap"
	IdleCPEs        Limiter = "idle CPEs"
	UnevenLoad      Limiter = "imbalance"
	CriticalSection Limiter = "hot critical section"
	ScalarCode      Limiter = "scalar code"
	ManyLaunches    Limiter = "too many launches"
)
