package record

import "math"

// Offloaded is the share of the baseline that the kernels took: the sum of p.
func (r *Record) Offloaded() float64 {
	share := 0.0
	for _, k := range r.Kernels {
		share += k.Share
	}
	if share > 1-1e-12 { // shares that add up to the whole, but for rounding
		return 1
	}
	return share
}

// Ceiling is the whole speedup if the kernels took no time at all. It is
// infinite when nothing is left on the MPE.
func (r *Record) Ceiling() float64 {
	if r.MPI != nil && r.MPI.SecondsWithoutKernels > 0 && r.BaselineSeconds > 0 {
		return r.BaselineSeconds / r.MPI.SecondsWithoutKernels
	}
	left := 1 - r.Offloaded()
	// What stays on the MPE need not take as long as in the baseline, since kernels leave its caches cold.
	if r.Seconds > 0 && r.BaselineSeconds > 0 {
		seconds := r.Seconds
		for _, k := range r.Kernels {
			seconds -= k.Seconds
		}
		left = seconds / r.BaselineSeconds
	}
	if left < 1e-12 {
		return math.Inf(1)
	}
	return 1 / left
}

// Formula is the whole speedup by Amdahl's law for many kernels, each with its
// share p and its speedup s, as the O2ATH paper writes it:
//
//	1 / (1 - sum(p) + sum(p/s))
//
// It takes the rest of the program to run as fast as it did in the baseline.
func (r *Record) Formula() float64 {
	time := 1 - r.Offloaded()
	for _, k := range r.Kernels {
		switch {
		case k.Speedup > 0:
			time += k.Share / k.Speedup
		case r.BaselineSeconds > 0: // a kernel with no work has no speedup, but its launches take time
			time += k.Seconds / r.BaselineSeconds
		}
	}
	return 1 / time
}
