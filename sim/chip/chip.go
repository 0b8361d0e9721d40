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
// path of toml tags, such as cpe.clock_ghz. Its limit tag bounds what the model
// can take: no one delay overflows 32 bits of picoseconds, and no size exhausts
// the host. Name is the built-in chip that the values started from.
type Chip struct {
	Name     string   `toml:"-"`
	Layout   Layout   `toml:"layout"`
	CPE      Core     `toml:"cpe"`
	MPE      Core     `toml:"mpe"`
	Vector   Vector   `toml:"cpe_vector"`
	Code     Code     `toml:"cpe_code"`
	Compiler Compiler `toml:"compiler"`
	Libm     Libm     `toml:"libm"`
	LDM      LDM      `toml:"ldm"`
	Cache    Cache    `toml:"cache"`
	Host     Host     `toml:"mpe_cache"`
	Memory   Memory   `toml:"memory"`
	DMA      DMA      `toml:"dma"`
	RMA      RMA      `toml:"rma"`
	Bus      Bus      `toml:"registers"`
	Sync     Sync     `toml:"sync"`

	Runtime Runtime `toml:"runtime"`
	Network Network `toml:"network"`
	Library Library `toml:"library"`

	origins *origins
}

// Layout is the size of the chip.
type Layout struct {
	Groups int `toml:"groups" limit:"1..16"`
}

// Core is a pipeline. Latencies are in that core's cycles.
type Core struct {
	ClockGHz     float64 `toml:"clock_ghz" limit:"0.05..20"`
	IssueWidth   int     `toml:"issue_width" limit:"1..16"`
	Window       int     `toml:"window" limit:"1..512"` // instructions in flight out of order; 1 means in order
	FloatPipes   int     `toml:"float_pipes" limit:"1..8"`
	MemoryPipes  int     `toml:"memory_pipes" limit:"1..8"`
	VectorLanes  int     `toml:"vector_lanes" limit:"1..64"`
	IntCycles    int     `toml:"int_cycles" limit:"1..100"`
	IntMulCycles int     `toml:"int_mul_cycles" limit:"1..100"`
	IntDivCycles int     `toml:"int_div_cycles" limit:"1..1000"`
	FloatCycles  int     `toml:"float_cycles" limit:"1..100"`
	SelectCycles int     `toml:"select_cycles" limit:"1..100"`
	DivCycles    int     `toml:"div_cycles" limit:"1..1000"`
	SqrtCycles   int     `toml:"sqrt_cycles" limit:"1..1000"`
	LoadCycles   int     `toml:"load_cycles" limit:"1..100"`
	CallCycles   int     `toml:"call_cycles" limit:"0..1000"`

	BranchCycles     int `toml:"branch_cycles" limit:"0..100"` // lost after a taken branch
	MispredictCycles int `toml:"mispredict_cycles" limit:"0..1000"`
	// MispredictShare is of the branches whose outcomes the model does not see.
	MispredictShare float64 `toml:"mispredict_share" limit:"0..1"`
	// Registers is how many scalars, and how many vectors, code can hold without spilling.
	Registers int `toml:"registers" limit:"4..1024"`
	// UnoptimisedCycles is the least that an instruction of code built with -O0 takes.
	UnoptimisedCycles float64 `toml:"unoptimised_cycles" limit:"0..100"`
}

// Libm gives each routine's length as a chain of dependent floating-point operations.
type Libm struct {
	ExpChain  int `toml:"exp_chain" limit:"1..200"`
	LogChain  int `toml:"log_chain" limit:"1..200"`
	PowChain  int `toml:"pow_chain" limit:"1..200"`
	TrigChain int `toml:"trig_chain" limit:"1..200"`
	// TableLoads is how often a call on a CPE reads a table or a literal in main memory.
	TableLoads float64 `toml:"table_loads" limit:"0..100"`
	// TableMissShare is the share of those that miss, on a CPE with a cache.
	TableMissShare float64 `toml:"table_miss_share" limit:"0..1"`
}

// LDM is a CPE's scratchpad.
type LDM struct {
	KB        int     `toml:"kb" limit:"16..4096"`
	FarCycles float64 `toml:"far_cycles" limit:"0..10000"` // added to a load from shared LDM or another CPE's
}

// Cache is the part of LDM that can serve as a data cache.
type Cache struct {
	SmallKB     int     `toml:"small_kb" limit:"0..2048"` // the default; 0 on a chip with no cache
	LargeKB     int     `toml:"large_kb" limit:"0..2048"`
	LineBytes   int     `toml:"line_bytes" limit:"64..256"`
	Ways        int     `toml:"ways" limit:"1..16"`
	MissNS      float64 `toml:"miss_ns" limit:"1..100000"`
	FillSetupNS float64 `toml:"fill_setup_ns" limit:"0..1000"` // service that a miss needs beyond its blocks
	FlushNS     float64 `toml:"flush_ns" limit:"0..100000"`    // of a flush with nothing to write back
}

// Host is the MPE's cache hierarchy.
type Host struct {
	L1KB           int     `toml:"l1_kb" limit:"1..1024"`
	L1Ways         int     `toml:"l1_ways" limit:"1..16"`
	L2KB           int     `toml:"l2_kb" limit:"1..65536"`
	L2Ways         int     `toml:"l2_ways" limit:"1..16"`
	LineBytes      int     `toml:"line_bytes" limit:"64..256"`
	L2Cycles       int     `toml:"l2_cycles" limit:"1..1000"`
	MissNS         float64 `toml:"miss_ns" limit:"1..100000"`
	MissesInFlight float64 `toml:"misses_in_flight" limit:"1..64"` // at most
	PageKB         int     `toml:"page_kb" limit:"1..1048576"`
	TLBEntries     int     `toml:"tlb_entries" limit:"1..65536"`
	TLBMissNS      float64 `toml:"tlb_miss_ns" limit:"0..100000"`
}

// Memory is a core group's controller and its main memory.
type Memory struct {
	GB      int     `toml:"gb" limit:"1..256"`
	ReadNS  float64 `toml:"read_ns" limit:"0.01..1000"`  // service of a 128 B block
	RowNS   float64 `toml:"row_ns" limit:"0..1000"`      // added for each contiguous piece that a DMA reads
	WriteNS float64 `toml:"write_ns" limit:"0.01..1000"` // service of a whole 128 B block
	// WriteStreams is the number of clusters that can write at once without closing each other's rows.
	WriteStreams int     `toml:"write_streams" limit:"1..64"`
	ReopenNS     float64 `toml:"reopen_ns" limit:"0..1000"` // added to a write whose row has been closed
	// GrainBytes is the least that can be written without reading it first.
	GrainBytes int `toml:"grain_bytes" limit:"64..128"`
	// PartialNS is the read-modify-write of each 64 B half touched in a partly written grain.
	PartialNS  float64 `toml:"partial_ns" limit:"0.01..1000"`
	AtomicNS   float64 `toml:"atomic_ns" limit:"0.01..1000"` // service of an atomic operation that writes
	UncachedNS float64 `toml:"uncached_ns" limit:"1..100000"`
	RemoteNS   float64 `toml:"remote_ns" limit:"0..100000"` // added when the home is another group
}

// DMA is a cluster's engine between main memory and LDM.
type DMA struct {
	IssueCycles   float64 `toml:"issue_cycles" limit:"0..10000"`
	GetNS         float64 `toml:"get_ns" limit:"1..100000"`
	PutNS         float64 `toml:"put_ns" limit:"1..100000"`
	GetIntervalNS float64 `toml:"get_interval_ns" limit:"0..100000"` // between two gets that one engine takes on
	GetHopNS      float64 `toml:"get_hop_ns" limit:"0..10000"`       // for each cluster left of the engine's
	GetRampNS     float64 `toml:"get_ramp_ns" limit:"0..1000"`       // added for each of a get's blocks 2 to 8
	RealignNS     float64 `toml:"realign_ns" limit:"0..100000"`      // for a misaligned put that crosses 64 B
	GetBlockNS    float64 `toml:"get_block_ns" limit:"0.01..1000"`
	PutBlockNS    float64 `toml:"put_block_ns" limit:"0.01..1000"`
}

// RMA is a cluster's engine between LDMs. Times are in CPE cycles.
type RMA struct {
	Present       bool    `toml:"present"`
	IssueCycles   float64 `toml:"issue_cycles" limit:"0..10000"`
	LatencyCycles float64 `toml:"latency_cycles" limit:"1..10000"`
	ReplyCycles   float64 `toml:"reply_cycles" limit:"1..10000"` // until the sender's own reply word goes up
	HopCycles     float64 `toml:"hop_cycles" limit:"0..1000"`
	BlockCycles   float64 `toml:"block_cycles" limit:"0.01..1000"`
}

// Bus is register communication within a row or a column.
type Bus struct {
	Present       bool    `toml:"present"`
	LatencyCycles float64 `toml:"latency_cycles" limit:"1..1000"`
	Depth         int     `toml:"depth" limit:"1..256"` // messages that one CPE can have waiting for another
}

// Sync is the cost of starting CPEs and of making them meet.
type Sync struct {
	SpawnNS       float64 `toml:"spawn_ns" limit:"1..1000000"`       // an empty spawn and join
	GroupSpawnNS  float64 `toml:"group_spawn_ns" limit:"0..1000000"` // added for each core group after the first
	BarrierCycles float64 `toml:"barrier_cycles" limit:"1..10000"`   // a row sync plus a column sync
	MailboxNS     float64 `toml:"mailbox_ns" limit:"1..100000"`      // the MPE reads or writes a word of a CPE's LDM
}

// Network is what MPI's messages cost, between the core groups of a chip and between chips.
type Network struct {
	CallNS     float64 `toml:"call_ns" limit:"1..1000000"` // of the MPE, to start one operation
	ChipNS     float64 `toml:"chip_ns" limit:"1..1000000"`
	ChipGBs    float64 `toml:"chip_gbs" limit:"0.01..10000"`
	LinkNS     float64 `toml:"link_ns" limit:"1..1000000"`
	LinkGBs    float64 `toml:"link_gbs" limit:"0.01..10000"`      // for one rank
	EagerBytes int     `toml:"eager_bytes" limit:"0..1073741824"` // a longer send waits for its receive
	// CollectiveNS is what a collective costs the MPE beyond a call.
	CollectiveNS float64 `toml:"collective_ns" limit:"0..1000000"`
	// ConnectNS is what a rank pays before it first deals with a rank on another chip.
	ConnectNS float64 `toml:"connect_ns" limit:"0..1000000"`
	// CopyGBs is how fast the MPE copies the pieces of a collective.
	CopyGBs float64 `toml:"copy_gbs" limit:"0.01..10000"`
}
