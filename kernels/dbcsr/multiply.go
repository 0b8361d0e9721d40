package dbcsr

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/replicate"
	"github.com/swrun/swrun/workload"
)

type part = replicate.Part[float64]

// multiply is one of Cannon's steps.
func (p *product) multiply(h *workload.Host, step int, balance string) {
	if h.Groups() > 1 {
		p.shift(h, step)
	}
	clear(p.seconds.Host())
	clear(p.blocks.Host())
	switch {
	case !h.Offloads():
		h.Target("multiply", func(t *gomp.Thread) { p.inOrder(t, step) })
	case balance == byTasks:
		h.Target("multiply", func(t *gomp.Thread) { p.lockedTasks(t, step) }, gomp.Teams(1),
			gomp.Tasking(gomp.BreadthFirst()))
	case balance == bySteals:
		h.Target("multiply", func(t *gomp.Thread) { p.queues(t, step) }, gomp.Teams(1),
			gomp.Tasking(gomp.WorkStealing()))
	default:
		byCount := balance == byBlocks
		h.Target("multiply", func(t *gomp.Thread) { p.ownRows(t, step, byCount) }, gomp.Teams(1))
	}
}

// shift brings each group the panels that it multiplies next.
func (p *product) shift(h *workload.Host, step int) {
	var fromA, fromB []extent
	for group := range p.areas {
		k := p.panel(group, step)
		fromA = append(fromA, p.panelsA[[2]int{group / p.gridColumns, k}])
		fromB = append(fromB, p.panelsB[[2]int{group % p.gridColumns, k}])
	}
	fetch := func(t *gomp.Thread, held, all *mem.Array[float64], panel extent) {
		t.ForRange(0, panel.n, func(from, to int) {
			move(t, held, p.held(t.Team(), held)+from, all, panel.at+from, to-from)
		}, gomp.NoWait)
	}
	h.Target("shift", func(t *gomp.Thread) {
		fetch(t, p.heldA, p.a, fromA[t.Team()])
		fetch(t, p.heldB, p.b, fromB[t.Team()])
	}, gomp.Teams(1))
}

// held is where a group keeps its panel.
func (p *product) held(group int, panels *mem.Array[float64]) int {
	return group * (panels.Len() / len(p.areas))
}

// inOrder is the plain serial product, which needs no work matrix.
func (p *product) inOrder(t *gomp.Thread, step int) {
	for group := range p.areas {
		for _, ar := range p.areas[group] {
			p.process(t, group, ar.stacks[step], part{Array: p.c, At: ar.at})
		}
	}
}

// ownRows has each thread multiply the rows that it owns, into its own part of a work matrix.
func (p *product) ownRows(t *gomp.Thread, step int, byCount bool) {
	for _, ar := range p.areas[t.Team()] {
		if ar.ownedBy(t, byCount) {
			p.process(t, t.Team(), ar.stacks[step], part{Array: p.work, At: ar.at})
		}
	}
}

// merge moves the threads' work matrices to C.
func (p *product) merge(h *workload.Host, balance string) {
	if byCount := balance == byBlocks; h.Offloads() && (byCount || balance == byRows) {
		h.Target("multiply", func(t *gomp.Thread) {
			for _, ar := range p.areas[t.Team()] {
				if ar.ownedBy(t, byCount) {
					move(t, p.c, ar.at, p.work, ar.at, ar.n)
				}
			}
		}, gomp.Teams(1))
	}
}

func (ar *area) ownedBy(t *gomp.Thread, byCount bool) bool {
	if byCount {
		return ar.byCount == t.ID()
	}
	return ar.byHeight == t.ID()
}

// lockedTasks makes a task of each leaf, which locks its area of C.
func (p *product) lockedTasks(t *gomp.Thread, step int) {
	for _, ar := range p.areas[t.Team()] {
		if !ar.ownedBy(t, false) {
			continue
		}
		lock, stack := t.NewLock("area"), ar.stacks[step]
		for first := 0; first < stack.n; first += leafProducts {
			leaf := extent{stack.at + first, min(leafProducts, stack.n-first)}
			t.Task(func(t *gomp.Thread) {
				t.Lock(lock)
				p.process(t, t.Team(), leaf, part{Array: p.c, At: ar.at})
				t.Unlock(lock)
			})
		}
	}
}

// queues has each thread queue the stacks of its own areas, for others to steal.
// Only one stack adds to an area, so there is no lock and nothing to merge.
func (p *product) queues(t *gomp.Thread, step int) {
	for _, ar := range p.areas[t.Team()] {
		if stack := ar.stacks[step]; ar.ownedBy(t, false) && stack.n > 0 {
			p.set.Create(t, replicate.Task[float64]{
				Out:  part{Array: p.c, At: ar.at, N: ar.n},
				Body: func(t *gomp.Thread, out part) { p.process(t, t.Team(), stack, out) },
			})
		}
	}
}

// process works through a stack, and books it to the thread's CPE.
func (p *product) process(t *gomp.Thread, group int, stack extent, out part) {
	start, panelA, panelB := t.Seconds(), p.held(group, p.heldA), p.held(group, p.heldB)
	entries := t.Loop(stack.n)
	fields := p.stacks.ReadN(entries, stack.at*entryFields, stack.n*entryFields)
	for i := range entries.Run() {
		e := fields[i*entryFields:]
		height, width, depth := int(e[entryHeight]), int(e[entryWidth]), int(e[entryDepth])
		rows := t.Loop(height)
		a := p.heldA.ReadN(rows, panelA+int(e[entryA]), height*depth)
		b := p.heldB.ReadN(rows, panelB+int(e[entryB]), depth*width)
		c := out.Array.UpdateN(rows, out.At+int(e[entryC]), height*width)
		for row := range rows.Run() {
			for k := range depth {
				sum, factor, term := c[row*width:], a[row*depth+k], b[k*width:]
				for j := range t.Loop(width).SIMD() {
					sum[j] += factor * term[j]
				}
			}
		}
	}
	if cpe := t.CPE(); cpe != nil {
		p.seconds.Set(t, cpe.Rank(), p.seconds.Get(t, cpe.Rank())+t.Seconds()-start)
		p.blocks.Set(t, cpe.Rank(), p.blocks.Get(t, cpe.Rank())+float64(stack.n))
	}
}

func move(t *gomp.Thread, to *mem.Array[float64], at int, from *mem.Array[float64], source, n int) {
	loop := t.Loop(n)
	out, in := to.Write(loop, at), from.Read(loop, source)
	for i := range loop.SIMD() {
		out[i] = in[i]
	}
}
