package meter

import (
	"slices"
	"time"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/native/exec/layout"
)

const (
	mostCreditNS = 100
	// referenceProduct is the time of the product in hostPace on the host to which host_cycles was fitted.
	referenceProduct = 42 * time.Microsecond
	// hostBytesPerNS is more than a host's core can read, so a call has not gone through a larger array.
	hostBytesPerNS = 40
	// mostForMemory bounds the harm of taking a call to go through an array of which it uses a part.
	mostForMemory = 4
)

// estimate charges a call by the host's time for it. What it called back has been metered already.
func (c call) estimate() {
	used := &c.open.callee.used
	used.estimated = true
	if c.program.hostPace == 0 {
		c.program.hostPace = hostPace()
	}
	ns, perNS := float64(int64(c.hostTime-c.open.hostTime)), c.costs().HostCycles*c.program.hostPace
	cycles := ns*perNS - float64(c.core.Usage.Compute-c.open.busy)/float64(c.core.Clock.Cycles(1))
	if cycles > 0 {
		cycles = max(cycles, min(c.missCycles(ns), mostForMemory*cycles))
	}
	// The noise of a very short call goes both ways, so what falls below zero is taken from later calls.
	cycles += used.credit
	used.credit = max(min(cycles, 0), -mostCreditNS*perNS)
	c.core.Compute(max(cycles, 0), 0)
}

// missCycles is what the MPE takes for one pass over the arrays that a call of that host time was given.
// A host's memory is much faster beside its arithmetic than the MPE's.
func (c call) missCycles(hostNS float64) float64 {
	host := &c.program.chip.Host
	most, cached := hostNS*hostBytesPerNS, float64(host.L2KB<<10)
	if most <= cached {
		return 0
	}
	var arrays []layout.Area
	var bytes float64
	for _, arg := range c.args {
		if !layout.Main().Holds(arg) {
			continue
		}
		array, known := c.program.Objects.Around(c.runner, arg)
		if !known || !array.Holds(arg) || slices.Contains(arrays, array) {
			continue
		}
		if rest := float64(array.End() - arg); rest <= most {
			arrays, bytes = append(arrays, array), bytes+rest
		}
	}
	if bytes <= cached {
		return 0
	}
	return bytes / float64(host.LineBytes) * host.MissNS * c.core.Pipeline.Core.ClockGHz
}

// hostPace is how many times as fast as the reference this host multiplies two small matrices.
func hostPace() float64 {
	const n, tries = 32, 50
	var a, b, c [n][n]float64
	best := time.Hour
	for range tries {
		start := time.Now()
		for i := range n {
			for k := range n {
				for j := range n {
					c[i][j] += a[i][k] * b[k][j]
				}
			}
		}
		best = min(best, time.Since(start))
	}
	return float64(referenceProduct) / float64(max(best, time.Microsecond))
}

// Estimated is how much of the MPE's time outside kernels has been estimated so far.
func (p *Program) Estimated() (sum engine.Time) {
	for _, c := range p.called {
		if c.used.estimated {
			sum += c.used.time
		}
	}
	return sum
}
