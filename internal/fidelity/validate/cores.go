package validate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

// coreFormats are the measurements of plain loops over main memory.
func coreFormats() []Format {
	return []Format{
		{
			Title: "MPE column walk", Unit: "cycles a trip", chip: "sw26010", point: columnWalkPoint,
			Columns: []string{"n", "cycles"}, credit: "github.com/Gwzlchn/SW_Parallel_Project",
			Parameters: []string{"mpe_cache.tlb_miss_ns", "mpe_cache.misses_in_flight"},
		},
		{
			Title: "MPE stencils", Unit: "s", chip: "sw26010pro", point: stencilPoint,
			Columns: []string{"points", "edge", "seconds"}, credit: "github.com/anyin233/SWYAKL_Example",
			Parameters: []string{"mpe_cache.miss_ns"},
		},
		{
			Title: "MPE sparse product", Unit: "s", chip: "sw26010pro", point: sparsePoint,
			Columns: []string{"rows", "entries", "mpe_seconds"}, credit: "github.com/HunterHan/matrix_solve",
			Parameters: []string{"mpe.unoptimised_cycles", "mpe_cache.miss_ns"},
		},
		{
			Title: "Triad by gld and gst", Unit: "GB/s", chip: "sw26010", point: triadPoint,
			Columns: []string{"cpes", "uncached_gb_per_s"}, Parameters: []string{"memory.row_ns"},
			credit: "Xu, Lin and Matsuoka, as a secondary source quotes them",
		},
	}
}

// withLoopControl ends a body with a counter, a pointer for each further array, and a branch.
func withLoopControl(ops []pipeline.Op, arrays int) pipeline.Block {
	counter := len(ops)
	ops = append(ops, pipeline.Op{Kind: pipeline.Int, Uniform: true, Carried: []int{counter}},
		pipeline.Op{Kind: pipeline.Int, Uniform: true, Needs: []int{counter}},
		pipeline.Op{Kind: pipeline.Branch, Uniform: true, Needs: []int{counter + 1}})
	pointers := slices.Repeat([]pipeline.Op{{Kind: pipeline.Int, Uniform: true}}, arrays-1)
	return pipeline.Block{Ops: append(ops, pointers...)}
}

func runLoop(c *cg.Core, cost *pipeline.Cost, trips int, streams ...memory.Stream) {
	c.Overlap(c.Clock.Cycles(cost.Reach), false)
	c.Loop(cost.Cycles(trips), 0, trips, streams)
	c.EndOverlap()
}

func reserve(m *athread.MPE, bytes int) memory.Addr {
	return m.Process().Machine.Memory.Reserve(int64(bytes))
}

// columnWalk is the inner loop of a plain n x n product of 2-byte integers. Its figure is the cycles of a trip.
type columnWalk struct{ n int }

func columnWalkPoint(c *cells) Point {
	w := columnWalk{c.whole("n", 1, 16<<10)}
	return Point{method: w, Bytes: 2 * w.n, Series: "bytes in a row", Case: "n = " + strconv.Itoa(w.n)}
}

func (columnWalk) cpes() int { return 1 }

func (w columnWalk) run(m *athread.MPE) float64 {
	const element, cachedEdge, someColumns = 2, 768, 4
	cost := m.Sim().Pipeline.Price(withLoopControl([]pipeline.Op{
		{Kind: pipeline.Load}, {Kind: pipeline.Load}, {Kind: pipeline.IntMul, Needs: []int{0, 1}},
		{Kind: pipeline.Int, Needs: []int{2}, Carried: []int{3}},
		// The published loop also counts its operations in three variables.
		{Kind: pipeline.Int, Carried: []int{4}}, {Kind: pipeline.Int, Carried: []int{5}},
		{Kind: pipeline.Int, Carried: []int{6}},
	}, 2))
	row, matrix := reserve(m, w.n*element), reserve(m, w.n*w.n*element)
	columns := someColumns
	if w.n <= cachedEdge { // much of it stays in the caches, so each line's first miss must count
		columns = min(w.n, memory.BlockBytes/element)
	}
	walk := func(column int) {
		runLoop(m.Sim(), &cost, w.n, memory.Stream{Addr: row, Stride: element, Size: element},
			memory.Stream{Addr: matrix + memory.Addr(column*element), Stride: int64(w.n * element), Size: element})
	}
	walk(0)
	start := m.Cycles()
	for column := range columns {
		walk(column)
	}
	return (m.Cycles() - start) / float64(columns*w.n)
}

// stencil is one sweep over doubles with a weight for each point, vectorised and prefetched. Its figure is seconds.
type stencil struct{ points, edge int }

func stencilPoint(c *cells) Point {
	points, _ := strconv.Atoi(c.choice("points", "3", "5", "7", "9", "27"))
	s := stencil{points, c.whole("edge", 8, 16<<10)}
	if s.dimensions() == 3 && s.edge > 1<<10 {
		c.fail(c.row.Errorf("edge is %d, but a cube's can be 1024 at most", s.edge))
	}
	return Point{method: s, Case: fmt.Sprintf("%d points, edge of %d", s.points, s.edge)}
}

func (stencil) cpes() int { return 1 }

func (s stencil) dimensions() int { return map[int]int{3: 1, 5: 2, 9: 2, 7: 3, 27: 3}[s.points] }

// rows lists, as steps between planes and between rows, those that a point reads, with how many elements of each.
func (s stencil) rows() (rows [][3]int) {
	box, dimensions := s.points == 9 || s.points == 27, s.dimensions()
	for plane := -1; plane <= 1; plane++ {
		for row := -1; row <= 1; row++ {
			switch {
			case plane != 0 && dimensions < 3, row != 0 && dimensions < 2:
			case box || plane == 0 && row == 0:
				rows = append(rows, [3]int{plane, row, 3})
			case plane == 0 || row == 0:
				rows = append(rows, [3]int{plane, row, 1})
			}
		}
	}
	return rows
}

func (s stencil) run(m *athread.MPE) float64 {
	const warmRows, timedRows = 2, 16
	ops := []pipeline.Op{{Kind: pipeline.Load}, {Kind: pipeline.Mul, Needs: []int{0}}}
	for range s.points - 1 {
		ops = append(ops, pipeline.Op{Kind: pipeline.Load},
			pipeline.Op{Kind: pipeline.FMA, Needs: []int{len(ops) - 1, len(ops)}})
	}
	body := withLoopControl(append(ops, pipeline.Op{Kind: pipeline.Store, Needs: []int{len(ops) - 1}}), len(s.rows())+1)
	body.Held = s.points + len(s.rows())
	mpe, cost := m.Sim(), m.Sim().Pipeline.PriceSIMD(body)
	rowBytes, planeBytes := (s.edge+2)*wordBytes, 0
	if s.dimensions() == 3 {
		planeBytes = (s.edge + 2) * rowBytes
	}
	bytes := 2*planeBytes + (warmRows+timedRows+3)*rowBytes
	in, out := reserve(m, bytes), reserve(m, bytes)
	var start float64
	for row := range warmRows + timedRows {
		if row == warmRows {
			start = m.Seconds()
		}
		centre := planeBytes + (row+1)*rowBytes + wordBytes
		var streams []memory.Stream
		for _, r := range s.rows() {
			at := centre + r[0]*planeBytes + r[1]*rowBytes - r[2]/2*wordBytes
			size := int64(r[2] * wordBytes)
			streams = append(streams, memory.Stream{Addr: in + memory.Addr(at), Stride: wordBytes, Size: size})
		}
		written := memory.Stream{Addr: out + memory.Addr(centre), Stride: wordBytes, Size: wordBytes, Write: true}
		mpe.Prefetch(true)
		runLoop(mpe, &cost, s.edge, append(streams, written)...)
	}
	rows := s.edge // one dimension has as many elements as two
	if s.dimensions() == 3 {
		rows *= s.edge
	}
	return (m.Seconds() - start) / timedRows * float64(rows)
}

// sparseProduct multiplies a CSR matrix with a diagonal and uniformly random
// entries by a vector, built with -O0. Its figure is the seconds of 200 products.
type sparseProduct struct{ rows, entries int }

func sparsePoint(c *cells) Point {
	s := sparseProduct{rows: c.whole("rows", 1, 10_000_000)}
	s.entries = c.whole("entries", s.rows, 64*s.rows)
	return Point{method: s, Case: fmt.Sprintf("%d rows, %d entries", s.rows, s.entries)}
}

func (sparseProduct) cpes() int { return 1 }

func (s sparseProduct) run(m *athread.MPE) float64 {
	// The instructions are those that the plugin counts in such a loop.
	const products, entryInstructions, rowInstructions, indexBytes, timedEntries = 200, 28, 30, 4, 40_000
	mpe := m.Sim()
	price := func(instructions int) pipeline.Cost {
		ops := slices.Repeat([]pipeline.Op{{Kind: pipeline.Int}}, instructions)
		return mpe.Pipeline.Price(pipeline.Block{Ops: ops, Effort: pipeline.Unoptimised})
	}
	entry, row, length := price(entryInstructions), price(rowInstructions), s.entries/s.rows
	x, b, offsets := reserve(m, s.rows*wordBytes), reserve(m, s.rows*wordBytes), reserve(m, s.rows*indexBytes)
	values, columns := reserve(m, s.entries*wordBytes), reserve(m, s.entries*indexBytes)
	timedRows, start := timedEntries/length, 0.0
	for n := range 2 * timedRows {
		if n == timedRows {
			start = m.Seconds()
		}
		i := n % s.rows
		mpe.Access(0, offsets+memory.Addr(i*indexBytes), indexBytes, false)
		runLoop(mpe, &entry, length,
			memory.Stream{Addr: values + memory.Addr(i*length*wordBytes), Stride: wordBytes, Size: wordBytes},
			memory.Stream{Addr: columns + memory.Addr(i*length*indexBytes), Stride: indexBytes, Size: indexBytes})
		mpe.Overlap(mpe.Clock.Cycles(entry.Reach), false)
		column, random := i, rand.NewPCG(1, uint64(i))
		for range length {
			mpe.Gather(mpe.Clock.Cycles(entry.PerTrip))
			mpe.Access(0, x+memory.Addr(column*wordBytes), wordBytes, false)
			column = int(random.Uint64() % uint64(s.rows))
		}
		mpe.EndOverlap()
		mpe.Access(0, b+memory.Addr(i*wordBytes), wordBytes, true)
		mpe.Compute(row.PerTrip, 0)
	}
	return (m.Seconds() - start) / float64(timedRows*length) * float64(products*s.entries)
}

// uncachedTriad is STREAM's triad by loads and stores of vectors, with no cache. Its figure is gigabytes a second.
type uncachedTriad struct{ count int }

func triadPoint(c *cells) Point {
	t := uncachedTriad{c.whole("cpes", 1, chip.CPEs)}
	return Point{method: t, Case: fmt.Sprintf("triad, %d CPEs", t.count)}
}

func (t uncachedTriad) cpes() int { return t.count }

func (t uncachedTriad) run(m *athread.MPE) float64 {
	const trips, arrays = 64, 3
	p := m.Process().Machine.Config.Chip.CPE
	vector := p.VectorLanes * wordBytes
	all := reserve(m, arrays*t.count*trips*vector)
	cycles := slowest(m, func(c *athread.CPE) float64 {
		return timed(c, trips, func(trip int) {
			for array := range arrays {
				at := ((array*t.count+c.ID())*trips + trip) * vector
				// A vector is one request, as a word is.
				c.Sim().Uncached(0, all+memory.Addr(at), wordBytes, array == arrays-1)
			}
		})
	})
	return float64(arrays*t.count*vector) / cycles * p.ClockGHz
}
