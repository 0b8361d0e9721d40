package accuracy

import (
	"math"
	"slices"
	"sync"

	"github.com/swrun/swrun/record"
)

// Coverage is the least share of the pairs whose likely range holds the hardware's speedup.
const Coverage = 0.8

// spreads holds the root mean square of each kind's errors. Each program counts once, however many cases
// it has. So does the mean square of all programs, lest a kind with one lucky timing seem exact.
var spreads = sync.OnceValue(func() map[Kind]float64 {
	type group struct {
		program, chip string
		kind          Kind
	}
	timings := slices.DeleteFunc(slices.Clone(Timings()), func(t Timing) bool { return t.Doubtful })
	cases := map[group]float64{}
	for _, t := range timings {
		cases[group{t.Program, t.Chip, t.Kind}]++
	}
	squares, weights := map[Kind]float64{}, map[Kind]float64{}
	var overall float64
	for _, t := range timings {
		weight := 1 / cases[group{t.Program, t.Chip, t.Kind}]
		squares[t.Kind] += weight * t.Error() * t.Error()
		weights[t.Kind] += weight
		overall += weight * t.Error() * t.Error() / float64(len(cases))
	}
	for kind := range squares {
		squares[kind] = math.Sqrt((squares[kind] + overall) / (weights[kind] + 1))
	}
	return squares
})

// width is the fewest spreads, to each side, that give the Coverage.
var width = sync.OnceValue(func() float64 {
	var needed []float64
	for _, p := range Pairs() {
		spread := math.Hypot(spreads()[p.Serial.Kind], spreads()[p.Offloaded.Kind])
		needed = append(needed, math.Abs(math.Log(p.Simulated()/p.Hardware()))/spread)
	}
	slices.Sort(needed)
	const rounding = 1.001
	return rounding * needed[int(math.Ceil(Coverage*float64(len(needed))))-1]
})

// Likely is the range in which the hardware's speedup probably lies, for a record that has a simulated one.
//
// Each part of the two runs brings the spread of its kind, times its share of
// its run. What stays on the MPE is in both runs, so its error partly cancels.
func Likely(r *record.Record) record.Interval {
	spread := spreads()
	var offloaded, kernels, kernelSpread float64
	for _, k := range r.Kernels {
		offloaded += k.BaselineSeconds / r.BaselineSeconds
		kernels += k.Seconds / r.Seconds
		kernelSpread += k.Seconds / r.Seconds * spreadOf(k.Causes)
	}
	var libraries, librariesBefore float64
	for _, l := range r.Libraries {
		libraries += l.Seconds / r.Seconds
		librariesBefore += l.BaselineSeconds / r.BaselineSeconds
	}
	rest := max(0, 1-kernels-libraries)
	if offloaded == 0 && kernels > 0 { // the baseline is another program, whose rest is taken to last as long
		offloaded = max(0, 1-librariesBefore-rest/r.Speedup)
	}
	restBefore := max(0, 1-offloaded-librariesBefore)
	var variance float64
	for _, part := range []float64{
		offloaded * spread[MPE], kernelSpread,
		(restBefore - rest) * spread[MPE], (librariesBefore - libraries) * spread[Library],
	} {
		variance += part * part
	}
	factor := math.Exp(width() * math.Sqrt(variance))
	return record.Interval{Low: r.Speedup / factor, High: r.Speedup * factor}
}

// spreadOf is that of a kernel's largest cause. Nobody has timed a program made of launches, so they get the widest.
func spreadOf(c record.Causes) float64 {
	spread := spreads()
	switch max(c.Compute, c.Memory, c.Transfer, c.Launch) {
	case c.Compute:
		return spread[Compute]
	case c.Memory:
		return spread[Memory]
	case c.Transfer:
		return spread[Transfer]
	}
	return max(spread[MPE], spread[Compute], spread[Memory], spread[Transfer])
}
