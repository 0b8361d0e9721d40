package record

// Library is a family of library functions, such as BLAS, or a library that swrun knows nothing of.
type Library struct {
	Name string `json:"name"`
	// Calls and Seconds are the MPE's, outside kernels.
	Calls           int64   `json:"calls"`
	Seconds         float64 `json:"seconds"`
	BaselineSeconds float64 `json:"baseline_seconds,omitempty"`
	// KernelCalls counts those whose time is part of a kernel's.
	KernelCalls int64 `json:"kernel_calls,omitempty"`
	// Estimated says that its time comes from the host's, and not from the arguments of its calls.
	Estimated bool `json:"estimated,omitempty"`
	// Functions names those that took longest.
	Functions []string `json:"functions,omitempty"`
}
