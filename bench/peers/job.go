// Package peers runs one job on swrun's engine, on Akita and on SimGrid. It is
// a module of its own, so that users of swrun do not download the other two.
//
// In the job, 384 cores each compute for a random time, then queue at their
// group's memory, and repeat. Times are whole picoseconds, and cores that arrive
// together are served in the order of their numbers, so all three must end at
// the same time. Each peer gets the cheapest form: one event for each access.
package peers

const (
	groups, coresPerGroup = 6, 64
	service               = 5_000
	longestCompute        = 600_000 // which keeps the controllers nearly always busy
)

// dice gives each core its own sequence of compute times.
type dice uint64

func newDice(core int) dice { return dice(core + 1) }

func (d *dice) roll() int64 {
	*d = *d*6364136223846793005 + 1442695040888963407
	return 1 + int64(*d>>33)%longestCompute
}
