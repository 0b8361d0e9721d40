package chip

// Library is what the routines of libraries cost. Cycles are the MPE's.
type Library struct {
	CallCycles     float64 `toml:"call_cycles" limit:"0..100000"` // a short routine
	AllocateCycles float64 `toml:"allocate_cycles" limit:"0..100000"`
	RandomCycles   float64 `toml:"random_cycles" limit:"0..100000"`
	SortCycles     float64 `toml:"sort_cycles" limit:"0..100000"` // for each of n log2 n comparisons
	ClockNS        float64 `toml:"clock_ns" limit:"0..1000000"`   // also any other short system call

	FormatCycles    float64 `toml:"format_cycles" limit:"0..1000000"`  // a printf or scanf with nothing to convert
	IntegerCycles   float64 `toml:"integer_cycles" limit:"0..1000000"` // to or from text
	RealCycles      float64 `toml:"real_cycles" limit:"0..1000000"`
	CharacterCycles float64 `toml:"character_cycles" limit:"0..1000"`
	SearchCycles    float64 `toml:"search_cycles" limit:"0..1000"` // for each byte of the string that sscanf is given

	OpenNS        float64 `toml:"open_ns" limit:"0..1000000000"`
	FileGBs       float64 `toml:"file_gbs" limit:"0.0001..10000"`
	NetCDFCycles  float64 `toml:"netcdf_cycles" limit:"0..10000000"` // any call
	DeflateCycles float64 `toml:"deflate_cycles" limit:"0..10000"`   // for each byte

	// The shares of the core's peak flops that these reach.
	BLASEfficiency   float64 `toml:"blas_efficiency" limit:"0.001..1"`
	LAPACKEfficiency float64 `toml:"lapack_efficiency" limit:"0.001..1"`
	FFTEfficiency    float64 `toml:"fft_efficiency" limit:"0.001..1"`
	// The same for the vendor's library on a group's CPEs.
	CPEBLASEfficiency   float64 `toml:"cpe_blas_efficiency" limit:"0.001..1"`
	CPELAPACKEfficiency float64 `toml:"cpe_lapack_efficiency" limit:"0.001..1"`

	// Arithmetic in quad precision, as chains of dependent integer instructions.
	QuadAddChain int `toml:"quad_add_chain" limit:"1..2000"`
	QuadMulChain int `toml:"quad_mul_chain" limit:"1..2000"`
	QuadDivChain int `toml:"quad_div_chain" limit:"1..10000"`

	CPEFactor float64 `toml:"cpe_factor" limit:"0.1..1000"` // a CPE's cycles for each of the MPE's
	// UncachedFactor takes its place for formatting on a CPE that has no data cache.
	UncachedFactor float64 `toml:"uncached_factor" limit:"0.1..1000"`
	// HostCycles is for each nanosecond that the reference host would spend in a library that has no price.
	HostCycles float64 `toml:"host_cycles" limit:"0..10000"`
}
