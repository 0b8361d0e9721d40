package meter

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/ianlancetaylor/demangle"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/record"
)

// libraryUse is what the calls of one library function have cost.
type libraryUse struct {
	calls, kernelCalls int64
	time               engine.Time // outside kernels
	estimated          bool
	credit             float64 // cycles that short calls were estimated to take below zero
}

// charge prices a call that has returned, and books it to its callee.
func (t *trace) charge(to *callee, c call) {
	if !to.listed {
		to.listed, t.program.called = true, append(t.program.called, to)
		to.touches = touchesOf(to.symbol)
	}
	if to.touches != nil && t.runner.Machine().Check.Watching() {
		to.touches(c)
	}
	if !t.runner.IsMPE() || t.program.inKernel() {
		to.used.kernelCalls++
		to.charge(c)
		return
	}
	start := t.now()
	to.charge(c)
	to.used.calls++
	to.used.time += t.now() - start
}

// now is the MPE's time, without a Sync if no other core is at work.
func (t *trace) now() engine.Time {
	if m := t.core.Machine(); m.Quiet() && !m.Queues() {
		return m.Spent()
	}
	return t.core.Now()
}

// mostNamedFunctions is how many functions of one library a record names.
const mostNamedFunctions = 8

// describeLibraries gives a record a row for each family, the longest first.
func (p *Program) describeLibraries(r *record.Record) {
	called := slices.Clone(p.called)
	slices.SortStableFunc(called, func(a, b *callee) int { return cmp.Compare(b.used.time, a.used.time) })
	for _, c := range called {
		if c.used.calls+c.used.kernelCalls == 0 {
			continue
		}
		i := slices.IndexFunc(r.Libraries, func(l record.Library) bool { return l.Name == c.family })
		if i < 0 {
			i, r.Libraries = len(r.Libraries), append(r.Libraries, record.Library{Name: c.family})
		}
		row, name := &r.Libraries[i], spelled(c.symbol)
		row.Calls += c.used.calls
		row.KernelCalls += c.used.kernelCalls
		row.Seconds += c.used.time.Seconds()
		row.Estimated = row.Estimated || c.used.estimated
		if len(row.Functions) < mostNamedFunctions && !slices.Contains(row.Functions, name) {
			row.Functions = append(row.Functions, name)
		}
	}
	slices.SortStableFunc(r.Libraries, func(a, b record.Library) int { return cmp.Compare(b.Seconds, a.Seconds) })
	for _, row := range r.Libraries {
		if row.Estimated {
			r.Unrepeatable = append(r.Unrepeatable,
				fmt.Sprintf("the time of %s is estimated from this computer's; to price it, build it with swrun cc",
					row.Name))
		}
	}
}

var decoration = regexp.MustCompile(`^(_gfortran_(st_)?|__.*_MOD_|__isoc\d+_)`)

// spelled is a symbol as the user wrote it.
func spelled(symbol string) string {
	symbol = demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams)
	return cmp.Or(decoration.ReplaceAllString(symbol, ""), "a function without a name")
}
