// Package library prices the library work that every front end has.
package library

import "github.com/swrun/swrun/sim/chip"

// FieldBytes is the assumed length of a number as text, where a call does not tell.
const FieldBytes = 12

// Text is what some calls format or parse.
type Text struct {
	Statements      float64 // each sets up a format and locks a stream
	Integers, Reals float64
	Bytes           int64
}

// Add adds more text to t.
func (t *Text) Add(more Text) {
	t.Statements += more.Statements
	t.Integers += more.Integers
	t.Reals += more.Reals
	t.Bytes += more.Bytes
}

// Cycles is the cost of turning the values into text, or back. That code is long and
// full of tables, so a CPE without a cache is far slower at it than at other routines.
func (t Text) Cycles(costs *chip.Library, onCPE, cached bool) float64 {
	cycles := t.Statements*costs.FormatCycles + t.Integers*costs.IntegerCycles + t.Reals*costs.RealCycles +
		float64(max(t.Bytes, 0))*costs.CharacterCycles
	switch {
	case !onCPE:
		return cycles
	case cached:
		return cycles * costs.CPEFactor
	}
	return cycles * costs.UncachedFactor
}
