// Package bench measures the host time and memory of the swrun command itself.
// It holds only benchmarks; docs/studies/speed.md gives their figures.
package bench
