// Package chip holds the parameters of a Sunway chip as data.
package chip

// The shape of a core group, which the programming interface itself fixes.
const (
	Rows     = 8
	Columns  = 8
	CPEs     = Rows * Columns
	Clusters = CPEs / 4
)

// Chip is every number that the model uses. A field's key in a chip file is its
// path of toml tags, such as cpe.clock_ghz.
type Chip struct {
	Name   string `toml:"-"`
	Layout Layout `toml:"layout"`
	CPE    Core   `toml:"cpe"`
	MPE    Core   `toml:"mpe"`
	Libm   Libm   `toml:"libm"`
	LDM    LDM    `toml:"ldm"`
	Cache  Cache  `toml:"cache"`
	Host   Host   `toml:"mpe_cache"`
	Memory Memory `toml:"memory"`
	DMA    DMA    `toml:"dma"`
	RMA    RMA    `toml:"rma"`
	Sync   Sync   `toml:"sync"`
}

// Layout is the size of the chip.
type Layout struct {
	Groups int `toml:"groups"`
}

// Core is a pipeline. Latencies are in that core's cycles.
type Core struct {
	ClockGHz     float64 `toml:"clock_ghz"`
	IssueWidth   int     `toml:"issue_width"`
	Window       int     `toml:"window"` // instructions in flight out of order; 1 means in order
	FloatPipes   int     `toml:"float_pipes"`
	MemoryPipes  int     `toml:"memory_pipes"`
	VectorLanes  int     `toml:"vector_lanes"`
	IntCycles    int     `toml:"int_cycles"`
	IntMulCycles int     `toml:"int_mul_cycles"`
	IntDivCycles int     `toml:"int_div_cycles"`
	FloatCycles  int     `toml:"float_cycles"`
	SelectCycles int     `toml:"select_cycles"`
	DivCycles    int     `toml:"div_cycles"`
	SqrtCycles   int     `toml:"sqrt_cycles"`
	LoadCycles   int     `toml:"load_cycles"`
	CallCycles   int     `toml:"call_cycles"`
}

// Libm gives each routine's length as a chain of dependent floating-point operations.
type Libm struct {
	ExpChain  int `toml:"exp_chain"`
	LogChain  int `toml:"log_chain"`
	PowChain  int `toml:"pow_chain"`
	TrigChain int `toml:"trig_chain"`
}

// LDM is a CPE's scratchpad.
type LDM struct {
	KB int `toml:"kb"`
}

// Cache is the part of LDM that can serve as a data cache.
type Cache struct {
	SmallKB   int     `toml:"small_kb"` // the default; 0 on a chip with no cache
	LargeKB   int     `toml:"large_kb"`
	LineBytes int     `toml:"line_bytes"`
	Ways      int     `toml:"ways"`
	MissNS    float64 `toml:"miss_ns"`
	FlushNS   float64 `toml:"flush_ns"` // of a flush with nothing to write back
}

// Host is the MPE's cache hierarchy.
type Host struct {
	L1KB           int     `toml:"l1_kb"`
	L1Ways         int     `toml:"l1_ways"`
	L2KB           int     `toml:"l2_kb"`
	L2Ways         int     `toml:"l2_ways"`
	LineBytes      int     `toml:"line_bytes"`
	L2Cycles       int     `toml:"l2_cycles"`
	MissNS         float64 `toml:"miss_ns"`
	MissesInFlight float64 `toml:"misses_in_flight"`
}

// Memory is a core group's controller and its main memory.
type Memory struct {
	GB         int     `toml:"gb"`
	ReadNS     float64 `toml:"read_ns"`    // service of a 128 B block
	WriteNS    float64 `toml:"write_ns"`   // service of a whole 128 B block
	PartialNS  float64 `toml:"partial_ns"` // read-modify-write of each 64 B half touched in a partly written block
	UncachedNS float64 `toml:"uncached_ns"`
	RemoteNS   float64 `toml:"remote_ns"` // added when the home is another group
}

// DMA is a cluster's engine between main memory and LDM.
type DMA struct {
	IssueCycles float64 `toml:"issue_cycles"`
	GetNS       float64 `toml:"get_ns"`
	PutNS       float64 `toml:"put_ns"`
	GetBlockNS  float64 `toml:"get_block_ns"`
	PutBlockNS  float64 `toml:"put_block_ns"`
}

// RMA is a cluster's engine between LDMs. Times are in CPE cycles.
type RMA struct {
	Present       bool    `toml:"present"`
	IssueCycles   float64 `toml:"issue_cycles"`
	LatencyCycles float64 `toml:"latency_cycles"`
	HopCycles     float64 `toml:"hop_cycles"`
	BlockCycles   float64 `toml:"block_cycles"`
}

// Sync is the cost of starting CPEs and of making them meet.
type Sync struct {
	SpawnNS       float64 `toml:"spawn_ns"`       // an empty spawn and join
	BarrierCycles float64 `toml:"barrier_cycles"` // a row sync plus a column sync
	MailboxNS     float64 `toml:"mailbox_ns"`     // the MPE reads or writes a word of a CPE's LDM
}
