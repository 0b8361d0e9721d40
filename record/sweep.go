package record

// Sweep is the figures of one run for each combination of some settings' values.
type Sweep struct {
	Keys []string `json:"keys"`
	Runs []Point  `json:"runs"`
}

// Point is one run of a sweep.
type Point struct {
	Values  []string `json:"values"` // one for each key
	Seconds float64  `json:"seconds"`
	Speedup float64  `json:"speedup,omitempty"`
	// Kernels leaves out their loads and their LDM.
	Kernels []Kernel           `json:"kernels"`
	Metrics map[string]float64 `json:"metrics"`
	// Failure says why the time is not to be trusted.
	Failure string `json:"failure,omitempty"`
}
