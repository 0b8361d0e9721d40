package pipeline

import "math/bits"

// InstructionBytes is the size of every instruction.
const InstructionBytes = 4

const (
	codeLineBytes = 128
	// longestPattern is the longest period of outcomes that a predictor is taken to learn.
	longestPattern = 8
)

// FetchCycles is how long a core waits for code that is not in its instruction cache.
func (m Model) FetchCycles(bytes int) float64 { return float64(bytes) * m.fetchCycles }

// choiceCycles is what a branch that does not end a loop adds on average. Half of them are taken.
func (m Model) choiceCycles(watched bool) float64 {
	cycles := float64(m.Core.BranchCycles) / 2
	if !watched {
		cycles += m.Core.MispredictShare * float64(m.Core.MispredictCycles)
	}
	return cycles
}

// Mispredictions is how often a branch is guessed wrong in up to 64 trips, given a bit for each
// that took it. The guess is the best of always, never, and the same as a few trips before.
func Mispredictions(taken uint64, trips int) int {
	all := uint64(1)<<trips - 1
	ones := bits.OnesCount64(taken & all)
	wrong := min(ones, trips-ones)
	for period := 1; wrong > 1 && period <= min(longestPattern, trips/4); period++ {
		wrong = min(wrong, bits.OnesCount64((taken^taken>>period)&(all>>period)))
	}
	return wrong
}
