package workload

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/record"
)

// agreement is how far a result may differ between the MPE and the CPEs, as a
// share of its largest element. Sums in another order differ by far less.
const agreement = 1e-9

// Check requires that got is within tolerance of want.
func (h *Host) Check(name string, got, want, tolerance float64) {
	h.Require(name, math.Abs(got-want) <= tolerance, "%.12g, for %.12g within %.3g", got, want, tolerance)
}

// Require records one check of the workload's own result. If any fails, the run
// is not verified. Checks of one name count as one, which keeps its first failure.
func (h *Host) Require(name string, passed bool, format string, args ...any) {
	h.Process().HostOnly("checks a result", "check it after the region")
	check := record.Check{Name: name, Passed: passed, Detail: fmt.Sprintf(format, args...)}
	switch i := slices.IndexFunc(h.checks, func(c record.Check) bool { return c.Name == name }); {
	case i < 0:
		h.checks = append(h.checks, check)
	case h.checks[i].Passed:
		h.checks[i] = check
	}
}

// Metric puts a figure of the workload's own in the record.
func (h *Host) Metric(name string, value float64) {
	h.Process().HostOnly("records a metric", "record it after the region")
	h.metrics[name] = value
}

// MetricAtEnd is Metric for a figure that is read when the run ends, however it ends.
func (h *Host) MetricAtEnd(name string, value func() float64) {
	h.atEnd = append(h.atEnd, func() { h.metrics[name] = value() })
}

// PerCPE puts a figure for each CPE, by rank, in the record and the report.
func (h *Host) PerCPE(name string, values []float64) {
	if h.perCPE == nil {
		h.perCPE = map[string][]float64{}
	}
	h.perCPE[name] = slices.Clone(values)
}

// Warn puts a remark on how far to trust the figures in the record and the report.
func (h *Host) Warn(format string, args ...any) {
	h.warnings = append(h.warnings, fmt.Sprintf(format, args...))
}

// Field is an array of any element type.
type Field interface {
	Name() string
	Len() int
	Float(i int) float64
	Block() *memory.Allocation
}

// Result names the arrays that must come out the same on the MPE and
// offloaded. Amdahl compares them as they are when the run ends.
func (h *Host) Result(fields ...Field) {
	for _, f := range fields {
		if f == nil || reflect.ValueOf(f).IsZero() {
			panic("Result was given an array that has not been allocated")
		}
	}
	h.results = append(h.results, fields...)
}

// resultFields is the output of a run: the arrays that Result has named.
type resultFields []Field

func (offloaded resultFields) Compare(other run.Output, r *record.Record) {
	baseline := other.(resultFields)
	if len(offloaded)+len(baseline) > 0 {
		r.Checks = append(r.Checks, agree(offloaded, baseline))
	}
}

func (resultFields) Close() error { return nil }

// agree compares the results of the offloaded run with the baseline's.
func agree(offloaded, baseline []Field) record.Check {
	check := record.Check{Name: "the offloaded and MPE fields agree"}
	if len(offloaded) != len(baseline) {
		check.Detail = fmt.Sprintf("%d results against %d on the MPE", len(offloaded), len(baseline))
		return check
	}
	worst := 0.0
	for f, got := range offloaded {
		want := baseline[f]
		if got.Len() != want.Len() {
			check.Detail = fmt.Sprintf("%q has %d elements against %d on the MPE", got.Name(), got.Len(), want.Len())
			return check
		}
		at, difference := largestDifference(got, want)
		if !(difference <= tolerance(want)) {
			check.Detail = fmt.Sprintf("element %d of %q is %.12g, but %.12g on the MPE",
				at, got.Name(), got.Float(at), want.Float(at))
			return check
		}
		worst = max(worst, difference)
	}
	check.Passed, check.Detail = true, "bit for bit"
	if worst > 0 {
		check.Detail = fmt.Sprintf("to %.1e of their largest values", worst)
	}
	return check
}

// tolerance allows single precision as many lost digits as half of what it has.
func tolerance(f Field) float64 {
	if isSingle(f) {
		return 1e-4
	}
	return agreement
}

// largestDifference is relative to the largest element of want, and NaN if either has a NaN.
func largestDifference(got, want Field) (at int, difference float64) {
	scale := math.SmallestNonzeroFloat64
	for i := range want.Len() {
		a, b := got.Float(i), want.Float(i)
		if !math.IsInf(b, 0) {
			scale = max(scale, math.Abs(b))
		}
		if d := math.Abs(a - b); a != b && !(d <= difference) {
			at, difference = i, d
			if math.IsNaN(d) {
				break
			}
		}
	}
	return at, difference / scale
}
