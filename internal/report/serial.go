package report

import (
	"slices"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

const (
	// mostSerialRoutines is how many routines get a row on a terminal.
	mostSerialRoutines = 10
	leastRoutineShare  = 1e-3
)

const theRest = "(the rest)"

// onMPE lists the named serial parts and the libraries, then whatever else makes up the total.
func onMPE(r *record.Record, total float64, seconds func(record.Kernel) float64) []record.Kernel {
	rest, named := total, slices.Concat(r.Serial, libraryRows(r))
	for _, k := range slices.Concat(r.Kernels, named) {
		rest -= seconds(k)
	}
	parts := longestFirst(named, seconds)
	if rest > total*1e-9 {
		parts = append(parts, record.Kernel{Name: theRest, Seconds: rest, BaselineSeconds: rest})
	}
	return parts
}

// splitOnMPE is onMPE with the time outside all parts split among the longest routines, where the profile tells.
// A routine's time includes its library calls, so the libraries are then returned apart.
func splitOnMPE(r *record.Record, total float64, seconds func(record.Kernel) float64, most int) (
	parts, libraries []record.Kernel,
) {
	routines := longestFirst(routinesOutside(r), elapsed)
	if len(routines) == 0 {
		return onMPE(r, total, seconds), nil
	}
	split := *r
	split.Serial, split.Libraries = slices.Concat(r.Serial, routines[:min(len(routines), most)]), nil
	parts = slices.DeleteFunc(onMPE(&split, total, seconds), func(k record.Kernel) bool {
		return k.Name == theRest && k.Seconds < leastRoutineShare*total
	})
	return parts, longestFirst(libraryRows(r), seconds)
}

// routinesOutside sums what each routine itself spent on the MPE outside all parts.
func routinesOutside(r *record.Record) (routines []record.Kernel) {
	// The baseline has no profile. Its time outside the parts is shared out as this run's is.
	outside, inBaseline := r.Seconds, r.BaselineSeconds
	for _, k := range slices.Concat(r.Kernels, r.Serial) {
		outside -= k.Seconds
		inBaseline -= k.BaselineSeconds
	}
	index := map[string]int{}
	for _, l := range records.Lines(r.Profile) {
		if l.Kernel != "" || l.Core != record.MPE || l.File == "" {
			continue
		}
		if _, known := index[l.Function]; !known {
			index[l.Function], routines = len(routines), append(routines, record.Kernel{Name: l.Function})
		}
		k, cycle := &routines[index[l.Function]], ratio(l.Seconds, float64(l.Cycles))
		k.Seconds += l.Seconds
		k.BaselineSeconds = max(0, inBaseline) * ratio(k.Seconds, outside)
		k.Share = ratio(k.BaselineSeconds, r.BaselineSeconds)
		k.Flops += l.Flops
		k.Causes.Compute += cycle * float64(l.Cycles-records.Stalls(l.Cost))
		k.Causes.Memory += cycle * float64(l.Memory)
		k.Causes.Waiting += cycle * float64(l.Waiting+l.Transfer)
	}
	return slices.DeleteFunc(routines, func(k record.Kernel) bool { return k.Seconds < leastRoutineShare*r.Seconds })
}
