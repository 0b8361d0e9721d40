package run

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/swrun/swrun/record"
)

const (
	// alike is the ratio within which two counts of flops stand for the same work.
	alike = 1.1
	// unlike is a ratio of flops that neither replication nor work that each thread repeats is taken to explain.
	unlike = 4
	// fewFlops is what the sums of a reduction alone can add to a call.
	fewFlops = 2000
)

// pair is a run and its baseline.
type pair struct {
	offloaded, baseline Result
	// twoPrograms says that the user has named another program as the baseline.
	twoPrograms bool
	// outputDiffers says that the two have printed or written something else.
	outputDiffers bool
}

func (p pair) isCut() bool { return !p.offloaded.Exited || !p.baseline.Exited }

func (p pair) launchesDiffer() bool {
	return !maps.Equal(launches(p.offloaded.Record), launches(p.baseline.Record))
}

func launches(r *record.Record) map[string]int {
	calls := map[string]int{}
	for _, k := range r.Kernels {
		calls[k.Name] = k.Calls
	}
	return calls
}

// baselineGaveUp reports whether the baseline has left with an error of its own, and with work undone.
func (p pair) baselineGaveUp() bool {
	r, b := p.offloaded.Record, p.baseline.Record
	if p.baseline.Status == 0 || p.baseline.Status == p.offloaded.Status {
		return false
	}
	if alike*totalFlops(b) < totalFlops(r) {
		return true
	}
	return !p.twoPrograms && (p.launchesDiffer() || outsideParts(r)-outsideParts(b) > r.Seconds/10)
}

// sameWork returns what the baseline takes for the offloaded run's work, or why that is not known.
// It is the baseline's own record if the two did the same.
func (p pair) sameWork() (*record.Record, error) {
	r, b := p.offloaded.Record, p.baseline.Record
	isShared := func(k record.Kernel) bool { return find(b.Kernels, k) != nil }
	if p.twoPrograms && !slices.ContainsFunc(r.Kernels, isShared) {
		return p.sameSteps()
	}
	err := p.checkKernels()
	if err != nil {
		return nil, err
	}
	kernels, kernelsScaled := p.scaleParts(b.Kernels, r.Kernels)
	serial, serialScaled := p.scaleParts(b.Serial, r.Serial)
	cutApart := p.isCut() && (serialScaled || p.launchesDiffer())
	if !kernelsScaled && !cutApart {
		return b, nil
	}
	scaled := &record.Record{Kernels: kernels, Serial: serial}
	scaled.Seconds = outsideParts(r) + insideParts(scaled) // the MPE does the rest in both runs
	return scaled, nil
}

// sameSteps is sameWork for two programs that have no kernel in common.
func (p pair) sameSteps() (*record.Record, error) {
	r, b := p.offloaded.Record, p.baseline.Record
	switch {
	case p.isCut():
		return nil, errors.New("the baseline has none of its kernels")
	case !p.stepsAgree() || r.Steady.Steps == b.Steady.Steps:
		return b, nil
	}
	more := float64(r.Steady.Steps - b.Steady.Steps)
	return &record.Record{Seconds: b.Seconds + more*b.Steady.Seconds}, nil
}

// stepsAgree reports whether a time step is the same work in both runs.
func (p pair) stepsAgree() bool {
	is, was := p.offloaded.Record.Steady, p.baseline.Record.Steady
	if is == nil || was == nil {
		return false
	}
	samePlace := is.File == was.File && is.Line == was.Line
	if is.Steps == was.Steps && (p.twoPrograms || samePlace && !p.launchesDiffer()) {
		return !p.offloaded.CPEReadClock || within(is.Flops, was.Flops, alike)
	}
	if min(is.Flops, was.Flops) < fewFlops {
		return samePlace
	}
	return within(is.Flops, was.Flops, alike)
}

// checkKernels looks for work of which the baseline cannot tell the time.
func (p pair) checkKernels() error {
	r, b := p.offloaded.Record, p.baseline.Record
	for _, k := range b.Kernels {
		if p.isCut() && find(r.Kernels, k) == nil {
			return fmt.Errorf("only the baseline has reached %s", k.Name)
		}
	}
	if p.twoPrograms && !p.isCut() { // which may well have another method
		return nil
	}
	total, baselineTotal := totalFlops(r), totalFlops(b)
	for _, k := range r.Kernels {
		twin := find(b.Kernels, k)
		if twin == nil {
			twin = &record.Kernel{}
		}
		is, was := float64(k.Flops), float64(twin.Flops)
		matters := max(is, was) > max(total/10, baselineTotal/10, float64(unlike*fewFlops*k.Calls))
		unmatched := matters && !within(total, baselineTotal, alike)
		switch {
		case twin.Calls == 0 && (p.isCut() && (matters || len(b.Kernels) == 0) || unmatched && p.mayDiverge()):
			return fmt.Errorf("the baseline never reaches %s", k.Name)
		case twin.Calls == k.Calls && unmatched && !within(is, was, unlike) && !p.offloaded.CPEReadClock &&
			(p.offloaded.ReadClock || p.outputDiffers):
			return fmt.Errorf("%s does %.3g flops offloaded and %.3g in the baseline, so its work depends on "+
				"the time or on the number of threads; fix the amount, or name a serial program with --baseline",
				k.Name, is, was)
		}
	}
	return nil
}

// mayDiverge is false if the runs are known to have reached the same result, whatever their ways.
func (p pair) mayDiverge() bool {
	verified := p.offloaded.Record.Verified
	return verified == nil || !*verified
}

// scaleParts brings each part of the baseline to the work of its offloaded twin.
func (p pair) scaleParts(baseline, offloaded []record.Kernel) (parts []record.Kernel, scaled bool) {
	for _, k := range baseline {
		if twin := find(offloaded, k); twin != nil {
			factor := p.workRatio(*twin, k)
			k.Seconds, scaled = k.Seconds*factor, scaled || factor != 1
		}
		parts = append(parts, k)
	}
	return parts, scaled
}

// workRatio is how many times the baseline's work a part has done offloaded.
func (p pair) workRatio(is, was record.Kernel) float64 {
	byCalls := float64(is.Calls) / float64(was.Calls)
	if is.Flops < int64(fewFlops*is.Calls) || was.Flops < int64(fewFlops*was.Calls) {
		return byCalls
	}
	byFlops := float64(is.Flops) / float64(was.Flops)
	switch {
	case within(byFlops, byCalls, alike), is.Calls == was.Calls && !p.offloaded.CPEReadClock:
		return byCalls
	case within(byFlops, 1, alike): // the same work in other pieces
		return 1
	}
	return byFlops
}

func within(a, b, ratio float64) bool { return a <= b*ratio && b <= a*ratio }

// find returns the part that has the same name as k, or nil.
func find(parts []record.Kernel, k record.Kernel) *record.Kernel {
	i := slices.IndexFunc(parts, func(other record.Kernel) bool { return other.Name == k.Name })
	if i < 0 {
		return nil
	}
	return &parts[i]
}

func insideParts(r *record.Record) (seconds float64) {
	for _, k := range slices.Concat(r.Kernels, r.Serial) {
		seconds += k.Seconds
	}
	return seconds
}

func outsideParts(r *record.Record) float64 { return max(0, r.Seconds-insideParts(r)) }

func totalFlops(r *record.Record) (flops float64) {
	for _, k := range slices.Concat(r.Kernels, r.Serial) {
		flops += float64(k.Flops)
	}
	if r.Profile == nil {
		return flops
	}
	for _, s := range r.Profile.Samples {
		if s.Kernel == "" {
			flops += float64(s.Flops)
		}
	}
	return flops
}
