package chip

// Vector holds the latencies, in cycles, in which a CPE's vector instructions differ from its scalar ones.
type Vector struct {
	SelectCycles      int `toml:"select_cycles" limit:"1..100"`
	ShuffleCycles     int `toml:"shuffle_cycles" limit:"1..100"`
	MinMaxCycles      int `toml:"min_max_cycles" limit:"1..1000"`
	MinMaxHalfCycles  int `toml:"min_max_half_cycles" limit:"1..1000"`
	ConvertHalfCycles int `toml:"convert_half_cycles" limit:"1..100"` // between halves and floats
	HalfCycles        int `toml:"half_cycles" limit:"1..100"`         // to add or multiply halves
	DivCycles         int `toml:"div_cycles" limit:"1..1000"`
	DivSingleCycles   int `toml:"div_single_cycles" limit:"1..1000"`
	DivHalfCycles     int `toml:"div_half_cycles" limit:"1..1000"`
	SqrtCycles        int `toml:"sqrt_cycles" limit:"1..1000"`
	SqrtSingleCycles  int `toml:"sqrt_single_cycles" limit:"1..1000"`
	SqrtHalfCycles    int `toml:"sqrt_half_cycles" limit:"1..1000"`
	RSqrtCycles       int `toml:"rsqrt_cycles" limit:"1..1000"`
	RSqrtSingleCycles int `toml:"rsqrt_single_cycles" limit:"1..1000"`
	ReciprocalCycles  int `toml:"reciprocal_cycles" limit:"1..1000"`
	IntMulCycles      int `toml:"int_mul_cycles" limit:"1..1000"`
	IntDivCycles      int `toml:"int_div_cycles" limit:"1..1000"`
	SumCycles         int `toml:"sum_cycles" limit:"1..1000"` // of all lanes
	SumHalfCycles     int `toml:"sum_half_cycles" limit:"1..1000"`
	IntSumCycles      int `toml:"int_sum_cycles" limit:"1..1000"`
	ExtremeCycles     int `toml:"extreme_cycles" limit:"1..1000"` // the largest or smallest lane
	ExtremeHalfCycles int `toml:"extreme_half_cycles" limit:"1..1000"`
}

// Code is a CPE's instruction cache.
type Code struct {
	KB     int     `toml:"kb" limit:"1..65536"`
	MissNS float64 `toml:"miss_ns" limit:"0..10000"` // for each 128 B of instructions
}

// Compiler is what the vendor's compiler does to loops.
type Compiler struct {
	// Unroll is how many trips of a small loop it makes into one, from -O2 on.
	Unroll int `toml:"unroll" limit:"1..16"`
	// AskedUnroll is the same under -funroll-loops.
	AskedUnroll int `toml:"asked_unroll" limit:"1..16"`
	// UnrollInstructions is the most that an unrolled body holds.
	UnrollInstructions int `toml:"unroll_instructions" limit:"1..1000"`
	// Jam is how many trips of an outer loop run their inner sums side by side at -O3.
	Jam int `toml:"jam" limit:"1..16"`
	// Prefetches says that at -O3 an innermost loop of the MPE asks for its lines ahead of time.
	Prefetches bool `toml:"prefetches"`
}

// Runtime is the length of the system software's own steps, in dependent instructions unless it says otherwise.
type Runtime struct {
	TripInstructions      int `toml:"trip_instructions" limit:"0..100000"`    // the loop control of a Go For
	ChunkInstructions     int `toml:"chunk_instructions" limit:"0..100000"`   // working out a chunk's bounds
	CommandInstructions   int `toml:"command_instructions" limit:"0..100000"` // packing or unpacking a region's start
	AllocatorInstructions int `toml:"allocator_instructions" limit:"0..100000"`
	QueryInstructions     int `toml:"query_instructions" limit:"0..100000"`
	MergeInstructions     int `toml:"merge_instructions" limit:"0..100000"`   // for an element of a CRTS reduction
	VersionInstructions   int `toml:"version_instructions" limit:"0..100000"` // considering one version of a variant
	// TaskInstructions is for calling a task in place. The other steps of a task keep their ratio to it.
	TaskInstructions int     `toml:"task_instructions" limit:"0..100000"`
	ClockCycles      float64 `toml:"clock_cycles" limit:"1..100000"`     // of reading a clock
	DetectionNS      float64 `toml:"detection_ns" limit:"1..1000000000"` // of noticing that a core group has failed
}
