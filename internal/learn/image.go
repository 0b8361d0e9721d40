package learn

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// The image has Rows rows between two fixed ones, which six groups of 64 CPEs share evenly.
const (
	Width = 256
	Rows  = 768
)

// tolerance allows any order of operations, and no missed step.
const tolerance = 1e-9

// smoothed is the right answer, worked out apart from the simulator and the lessons' code.
func smoothed(steps int) []float64 {
	old := make([]float64, (Rows+2)*Width)
	for at := range old {
		i, j := at%Width, at/Width
		old[at] = float64((i/32+j/32)%2*8) + float64((37*i+101*j+i*j)%61)/64
	}
	next := slices.Clone(old)
	for range steps {
		for at := Width; at < (Rows+1)*Width; at++ {
			if i := at % Width; i > 0 && i < Width-1 {
				west, east, north, south := old[at-1], old[at+1], old[at-Width], old[at+Width]
				steepness := 1 + (east-west)*(east-west) + (south-north)*(south-north)
				next[at] = old[at] + (west+east+north+south-4*old[at])/5/steepness
			}
		}
		old, next = next, old
	}
	return old
}

// compareImage says whether a run's image is right, and if not where.
func compareImage(saved []byte, steps int) (ok bool, detail string) {
	want := smoothed(steps)
	got := make([]float64, len(want))
	if _, err := binary.Decode(saved, binary.LittleEndian, got); err != nil {
		return false, "the program ended before smooth returned"
	}
	wrong := 0
	for at := range slices.Backward(want) {
		if !(math.Abs(got[at]-want[at]) <= tolerance) {
			wrong++
			detail = fmt.Sprintf("the first is pixel %d of row %d: %.10g, not %.10g",
				at%Width, at/Width, got[at], want[at])
		}
	}
	if wrong > 0 {
		return false, fmt.Sprintf("%d pixels are wrong; %s", wrong, detail)
	}
	return true, "every pixel is right"
}
