package advice_test

import (
	"embed"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

//go:embed workloads_test.go
var source embed.FS

type field = *mem.Array[float64]

func simulate(t *testing.T, config workload.Config, run func(*workload.Host)) *record.Record {
	t.Helper()
	w := workload.Workload{Name: "example", Source: source, Run: func(h *workload.Host) error { run(h); return nil }}
	r, err := workload.Run(t.Context(), w, config)
	if err != nil {
		t.Fatal(err)
	}
	if r.Failed() {
		t.Fatalf("%+v", r.Findings)
	}
	return r
}

func advise(t *testing.T, run func(*workload.Host)) *record.Record {
	t.Helper()
	return simulate(t, workload.Config{Advise: true}, run)
}

const side = 400

func relax(t *gomp.Thread, old, next field) {
	t.For(1, side-1, func(j int) {
		row, at := t.Loop(side-2), j*side+1
		north, south, here := old.Read(row, at+side), old.Read(row, at-side), old.ReadN(row, at-1, side)
		out := next.Write(row, at)
		for i := range row.Run() {
			out[i] = 0.2 * (here[i] + here[i+1] + here[i+2] + north[i] + south[i])
		}
	})
}

// plate relaxes a plate in a region of either kind.
func plate(h *workload.Host, region func(string, func(*gomp.Thread))) {
	old, next := mem.New[float64](h, "old", side*side), mem.New[float64](h, "next", side*side)
	for range h.Steps(4) {
		region("relax", func(t *gomp.Thread) { relax(t, old, next) })
		old, next = next, old
	}
}

func unported(h *workload.Host) { plate(h, h.Serial) }

func ported(h *workload.Host) {
	plate(h, func(name string, body func(*gomp.Thread)) { h.Target(name, body) })
}

func TestPortingAGoWorkload(t *testing.T) {
	before, after := advise(t, unported), advise(t, ported)
	nest := nestAt(t, before, "relax", "t.For(1, side-1")
	checkPrediction(t, nest.Seconds, nest.PredictedSeconds, after.Seconds)
	if nest.Runs != 4 || !slices.Equal(nest.Trips, []float64{side - 2, side - 2}) || len(nestsOf(before)) != 1 {
		t.Errorf("the nests are %+v", nestsOf(before))
	}
}

func TestPlainGoLoopsAreToldApart(t *testing.T) {
	r := advise(t, func(h *workload.Host) {
		a, series := mem.New[float64](h, "a", side*side), mem.New[float64](h, "series", 20*side)
		h.Serial("all", func(t *gomp.Thread) {
			for step := range 10 {
				for j := range side {
					row := t.Loop(side)
					x := a.Update(row, j*side)
					for i := range row.Run() {
						x[i] += float64(step)
					}
				}
				all := t.Loop(series.Len())
				x, last := series.Write(all, 0), 2.0
				for term := range all.Run() {
					last = math.Sqrt(last + 1)
					x[term] = last
				}
			}
		})
	})
	if loops := r.Advice.TimeLoops; len(loops) != 1 || !strings.Contains(loops[0].Text, "for step") {
		t.Errorf("the time-step loops are %+v", loops)
	}
	rows := nestAt(t, r, "all", "for j")
	if rows.Runs != 10 || !slices.Equal(rows.Trips, []float64{side, side}) || rows.Obstacle != "" {
		t.Errorf("the rows are %+v", rows)
	}
	if chain := nestAt(t, r, "all", "for term"); chain.Obstacle != record.Recurrent {
		t.Errorf("the recurrence is %+v", chain)
	}
}

const (
	tile  = 512
	tiles = 16 // for each CPE
	cells = 64 * tiles * tile
)

// roots takes a tile's roots so many times over.
type roots int

func (passes roots) tile(c *mem.Core, from, to field, at int) {
	for range passes {
		l := c.Loop(tile)
		x, y := from.Read(l, at), to.Write(l, at)
		for i := range l.SIMD() {
			y[i] = math.Sqrt(x[i]+1) + 1/(x[i]+2) + 1/(x[i]+3) + 1/(x[i]+4)
		}
	}
}

// spawned runs a kernel from one array to another.
func spawned(kernel func(c *athread.CPE, from, to field, first int)) func(*workload.Host) {
	return func(h *workload.Host) {
		from, to := mem.New[float64](h, "from", cells), mem.New[float64](h, "to", cells)
		h.Spawn("roots", func(c *athread.CPE) { kernel(c, from, to, c.Rank()*tiles*tile) }, func(*gomp.Thread) {})
	}
}

func (passes roots) throughCache(c *athread.CPE, from, to field, first int) {
	for n := range tiles {
		passes.tile(c.Core, from, to, first+n*tile)
	}
}

func (passes roots) tileByTile(c *athread.CPE, from, to field, first int) {
	in, out := athread.Local[float64](c, "in", tile), athread.Local[float64](c, "out", tile)
	for n := range tiles {
		c.Get(in.Span(0, tile), from.Span(first+n*tile, tile))
		passes.tile(c.Core, in, out, 0)
		c.Put(to.Span(first+n*tile, tile), out.Span(0, tile))
	}
}

func (passes roots) allAtOnce(c *athread.CPE, from, to field, first int) {
	in, out := athread.Local[float64](c, "in", tiles*tile), athread.Local[float64](c, "out", tiles*tile)
	c.Get(in.Span(0, in.Len()), from.Span(first, in.Len()))
	passes.throughCache(c, in, out, 0)
	c.Put(to.Span(first, out.Len()), out.Span(0, out.Len()))
}

func (passes roots) doubleBuffered(c *athread.CPE, from, to field, first int) {
	in, out := athread.Local[float64](c, "in", 2*tile), athread.Local[float64](c, "out", 2*tile)
	got, put := c.Reply(), c.Reply()
	c.IGet(in.Span(0, tile), from.Span(first, tile), got)
	for n := range tiles {
		if n+1 < tiles {
			c.IGet(in.Span((n+1)%2*tile, tile), from.Span(first+(n+1)*tile, tile), got)
		}
		c.Wait(got, n+1)
		c.Wait(put, n-1)
		passes.tile(c.Core, in, out, n%2*tile)
		c.IPut(to.Span(first+n*tile, tile), out.Span(n%2*tile, tile), put)
	}
	c.Wait(put, tiles)
}

func TestFollowingTheAdviceToUseDMA(t *testing.T) {
	checkRemedy(t, record.NoDMA, advise(t, spawned(roots(1).throughCache)), advise(t, spawned(roots(1).tileByTile)))
}

func TestFollowingTheAdviceToOverlap(t *testing.T) {
	checkRemedy(t, record.NoOverlap, advise(t, spawned(roots(3).allAtOnce)),
		advise(t, spawned(roots(3).doubleBuffered)))
}

// Short of memory's limit and at it, and with tiles that other CPEs' work already overlaps.
func TestATunedKernelGetsNoAdvice(t *testing.T) {
	for i, kernel := range []func(*athread.CPE, field, field, int){
		roots(1).doubleBuffered, roots(8).doubleBuffered, roots(1).tileByTile,
	} {
		if a := advise(t, spawned(kernel)).Advice; len(a.Kernels[0].Remedies)+len(a.Goals) > 0 {
			t.Errorf("kernel %d: %+v", i, a)
		}
	}
}

func lookUp(h *workload.Host) {
	const entries = 10_000
	table := mem.New[float64](h, "table", entries)
	total := gomp.NewReduction[float64](gomp.Sum)
	h.Target("look up", func(t *gomp.Thread) {
		sum := 0.0
		t.For(0, 64*4000, func(i int) { sum += table.Get(t, i*7919%entries) })
		total.Add(t, sum)
	})
}

func TestFollowingTheAdviceToEnlargeTheCache(t *testing.T) {
	checkRemedy(t, record.SmallCache, advise(t, lookUp),
		simulate(t, workload.Config{Advise: true, CacheKB: new(128)}, lookUp))
}

func TestFollowingTheAdviceToTurnTheCacheOn(t *testing.T) {
	checkRemedy(t, record.SmallCache, simulate(t, workload.Config{Advise: true, CacheKB: new(0)}, ported),
		advise(t, ported))
}

func columns(pitch int) func(*workload.Host) {
	return func(h *workload.Host) {
		const levels, width = 32, 8192
		a := mem.New[float64](h, "levels", levels*pitch)
		h.Target("columns", func(t *gomp.Thread) {
			t.For(0, width, func(i int) {
				l := t.Loop(levels)
				x := a.UpdateEvery(l, i, pitch)
				for k := range l.Run() {
					x[k*pitch]++
				}
			})
		})
	}
}

func TestFollowingTheAdviceToPadRows(t *testing.T) {
	remedy := checkRemedy(t, record.CacheConflicts, advise(t, columns(8192)), advise(t, columns(8192+64)))
	if !slices.Equal(remedy.Arrays, []string{`"levels"`}) {
		t.Errorf("it blames %v", remedy.Arrays)
	}
}

// storms has a few columns that each cost far more than a CPE's fair share.
func storms(schedule gomp.Clause) func(*workload.Host) {
	return func(h *workload.Host) {
		total := gomp.NewReduction[float64](gomp.Sum)
		h.Target("storms", func(t *gomp.Thread) {
			parcel := 1.0
			t.For(0, 512, func(column int) {
				levels := 200
				if column < 16 {
					levels = 20_000
				}
				for range t.Loop(levels).Run() {
					parcel = math.Sqrt(parcel + 2)
				}
			}, schedule)
			total.Add(t, parcel)
		})
	}
}

func TestNoScheduleSplitsATrip(t *testing.T) {
	checkRemedy(t, record.UnevenLoad, advise(t, storms(gomp.Static(0))), advise(t, storms(gomp.Dynamic(1))))
}

// tally counts with an atomic for every so many events.
func tally(batch int) func(*workload.Host) {
	return func(h *workload.Host) {
		count := mem.New[int64](h, "count", 1)
		h.Spawn("tally", func(c *athread.CPE) {
			energy := 1.0
			for range 500 / batch {
				for range c.Loop(4 * batch).Run() {
					energy = math.Sqrt(energy + 2)
				}
				athread.FetchAdd(c, count, 0, int64(energy))
			}
		}, func(*gomp.Thread) {})
	}
}

func TestFollowingTheAdviceToGatherAtomics(t *testing.T) {
	checkRemedy(t, record.CriticalSection, advise(t, tally(1)), advise(t, tally(500)))
}

func TestAnAuditChangesNoTime(t *testing.T) {
	for _, run := range []func(*workload.Host){unported, ported, lookUp, spawned(roots(1).doubleBuffered)} {
		plain, audited := simulate(t, workload.Config{}, run), advise(t, run)
		if plain.Seconds != audited.Seconds || plain.Advice != nil {
			t.Errorf("%v s without, %v s with an audit", plain.Seconds, audited.Seconds)
		}
	}
}
