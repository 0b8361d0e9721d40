package roms

import "github.com/swrun/swrun/gomp"

// levels are some columns of a field or of scratch, side by side.
type levels struct {
	of       field
	at, step int
}

func (s levels) level(k int) int { return s.at + k*s.step }

// A diffuser mixes columns implicitly, by the Thomas algorithm. The recurrence
// runs in k, so the inner loops go across columns.
type diffuser struct {
	t  *gomp.Thread
	nz int
	dt float64

	pull       field // how much each level's value takes from the one above
	leak, feed field // what eliminating the levels below adds to the diagonal and the right side
}

func (g *grid) newDiffuser(t *gomp.Thread) *diffuser {
	return &diffuser{t, g.nz, g.dt, scratch(t, "pull", g.nz), scratch(t, "leak", 1), scratch(t, "feed", 1)}
}

// solve turns each cell's content, thickness times value, into its value after
// mixing for dt. Mixing is given at each cell's floor, and is 0 at the surface.
func (d *diffuser) solve(q, hz, mixing levels, n int) {
	clearRow(d.t, d.leak, 0, n)
	clearRow(d.t, d.feed, 0, n)
	twoDt := 2 * d.dt
	for k := range d.nz {
		l := d.t.Loop(n)
		here, above := hz.of.Read(l, hz.level(k)), hz.of.Read(l, hz.level(min(k+1, d.nz-1)))
		ceiling, value := mixing.of.Read(l, mixing.level(k+1)), q.of.Update(l, q.level(k))
		pull, leak, feed := d.pull.Write(l, k*scratchPitch), d.leak.Update(l, 0), d.feed.Update(l, 0)
		for i := range l.Run() {
			link := twoDt * ceiling[i] / (here[i] + above[i])
			inverse := 1 / (here[i] + leak[i] + link)
			value[i], pull[i] = (value[i]+feed[i])*inverse, link*inverse
			leak[i], feed[i] = link*(1-pull[i]), link*value[i]
		}
	}
	for k := d.nz - 2; k >= 0; k-- {
		l := d.t.Loop(n)
		pull, above, value := d.pull.Read(l, k*scratchPitch), q.of.Read(l, q.level(k+1)), q.of.Update(l, q.level(k))
		for i := range l.Run() {
			value[i] += pull[i] * above[i]
		}
	}
}
