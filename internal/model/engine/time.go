// Package engine orders events in simulated time.
package engine

// Time is simulated picoseconds. It belongs to no one clock, so slowing a CPE
// does not slow the memory.
type Time int64

// Never is later than every event. It bounds a run at 20 simulated hours.
const Never Time = 1<<(63-slotBits) - 1

// Nanoseconds converts a duration to the nearest Time.
func Nanoseconds(ns float64) Time { return Time(ns*1e3 + 0.5) }

// Seconds converts t for reports.
func (t Time) Seconds() float64 { return float64(t) / 1e12 }

// Clock is the length of a core's cycle in picoseconds.
type Clock float64

// Gigahertz returns the clock of that frequency.
func Gigahertz(f float64) Clock { return Clock(1e3 / f) }

// Cycles is how long n cycles take.
func (c Clock) Cycles(n float64) Time { return Time(n*float64(c) + 0.5) }

// Count is the number of cycles in t.
func (c Clock) Count(t Time) float64 { return float64(t) / float64(c) }
