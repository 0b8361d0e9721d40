package mem

import "github.com/swrun/swrun/internal/gofront"

// Loop is a counted loop and the streams that it reads and writes.
type Loop struct {
	core  *gofront.Core
	trips int
}

// Loop begins a loop of that many trips. Borrow its slices, then range over its
// Run. Loops may nest, but a core sets up one at a time.
func (c *Core) Loop(trips int) *Loop {
	c.loop = Loop{c.meter(), max(trips, 0)}
	c.meter().BeginLoop(c.loop.trips)
	return &c.loop
}

// Run charges the loop and returns its number of trips, for a range clause:
//
//	for i := range loop.Run() { ... }
//
//go:noinline
func (l *Loop) Run() int {
	if l.core.Timed() {
		l.core.RunLoop(l.core.PriceAt(gofront.ReturnAddress(), "Run"))
	}
	l.core.CloseLoop()
	return l.trips
}

// SIMD is Run for a loop whose trips are independent, but for reductions. It is
// priced on the vectors of whichever core runs it, so one source serves the
// MPE's 256 bits and the CPE's 512.
//
//go:noinline
func (l *Loop) SIMD() int {
	if l.core.Timed() {
		l.core.RunSIMD(l.core.PriceAt(gofront.ReturnAddress(), "SIMD"))
	}
	l.core.CloseLoop()
	return l.trips
}
