package cesm

import (
	"slices"
	"testing"
)

func TestAPeakWidensTheBoundsOfTheElementsThatTouchIt(t *testing.T) {
	const peaked, k, inner = 4, 7, 5
	withJets(t, 3, func(a *atmosphere) {
		a.tracers.host(peaked, rain).at(k)[inner], a.tracers.host(peaked, rain).at(k)[inner+1] = -2, 3
		a.findBounds()
		for e := range a.elements {
			want := make([]float64, boundsPerElement)
			if e < a.ne*a.ne { // the peak is in the middle of the first face
				copy(want[2*(rain*levels+k):], []float64{-2, 3})
			}
			if got := a.nearBounds.Host()[e*boundsPerElement:][:boundsPerElement]; !slices.Equal(got, want) {
				t.Errorf("element %d has bounds %v, want %v", e, got, want)
			}
		}
	})
}
