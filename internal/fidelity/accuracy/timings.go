// Package accuracy holds timings of whole programs on real machines beside the
// model's, and derives from their errors how far a simulated speedup may be off.
package accuracy

import (
	_ "embed" // for the timings
	"encoding/csv"
	"math"
	"strconv"
	"strings"
	"sync"
)

// Kind is what a time is mostly made of.
type Kind string

// The kinds of time that have been measured.
const (
	MPE      Kind = "mpe"
	Library  Kind = "library" // on the MPE
	Compute  Kind = "compute" // this and the next two are on CPEs
	Memory   Kind = "memory"  // misses, and loads and stores with no cache
	Transfer Kind = "transfer"
)

// Timing is one measurement, and what the model gave for it.
type Timing struct {
	Program, Case, Chip string
	OnCPEs              bool
	Kind                Kind
	Hardware, Simulated float64 // in seconds
	// Fitted says that the model was changed after its error on this program had been seen.
	Fitted bool
	// Doubtful says that the timing is probably not of the source that was published.
	Doubtful bool
}

// Error is the logarithm of the factor by which the model is off.
func (t Timing) Error() float64 { return math.Log(t.Simulated / t.Hardware) }

//go:embed timings.csv
var timingsCSV string

// Timings returns all of them. The caller must not change them.
var Timings = sync.OnceValue(func() []Timing {
	rows, err := csv.NewReader(strings.NewReader(timingsCSV)).ReadAll()
	if err != nil {
		panic(err)
	}
	var timings []Timing
	for _, row := range rows[1:] {
		timings = append(timings, Timing{
			Program: row[0], Case: row[1], Chip: row[2], OnCPEs: row[3] == "cpe", Kind: Kind(row[4]),
			Hardware: number(row[5]), Simulated: number(row[6]), Fitted: row[7] == "fitted",
			Doubtful: row[7] == "doubtful",
		})
	}
	return timings
})

func number(text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(err)
	}
	return value
}

// Pair is the same work on the MPE and on CPEs.
type Pair struct{ Serial, Offloaded Timing }

// Hardware is the speedup on the real machine.
func (p Pair) Hardware() float64 { return p.Serial.Hardware / p.Offloaded.Hardware }

// Simulated is the model's speedup.
func (p Pair) Simulated() float64 { return p.Serial.Simulated / p.Offloaded.Simulated }

// Pairs returns the timings that give a speedup.
func Pairs() (pairs []Pair) {
	for _, serial := range Timings() {
		for _, t := range Timings() {
			sameWork := t.Program == serial.Program && t.Case == serial.Case && t.Chip == serial.Chip
			if sameWork && !serial.OnCPEs && t.OnCPEs {
				pairs = append(pairs, Pair{serial, t})
			}
		}
	}
	return pairs
}
