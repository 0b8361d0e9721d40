package roms

import "github.com/swrun/swrun/mem"

// A history keeps the accelerations of the last two steps, to extrapolate them to
// the middle of this one: the third-order Adams-Bashforth method.
type history [2]vector

func (g *grid) newHistory(owner mem.Owner, name string, levels int) history {
	return history{g.newVector(owner, name+".even", levels), g.newVector(owner, name+".odd", levels)}
}

// adamsBashforth gives the weights of this step and the two before, as they become available.
var adamsBashforth = [...][3]float64{{1, 0, 0}, {1.5, -0.5, 0}, {23.0 / 12, -16.0 / 12, 5.0 / 12}}

type historyRow struct {
	last, older                   []float64
	nowShare, lastShare, oldShare float64
}

func (h *history) lend(l *mem.Loop, step int, a axis, at int) historyRow {
	w := adamsBashforth[min(step, 2)]
	return historyRow{h[1-step%2][a].Read(l, at), h[step%2][a].Update(l, at), w[0], w[1], w[2]}
}

// extrapolate also records this step's acceleration, in place of the oldest.
func (r *historyRow) extrapolate(i int, now float64) float64 {
	middle := r.nowShare*now + r.lastShare*r.last[i] + r.oldShare*r.older[i]
	r.older[i] = now
	return middle
}
