package gomp_test

import (
	"embed"
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

//go:embed *_test.go
var source embed.FS

var shapes = []cg.Config{{}, {CPEs: 1}, {CPEs: 13}, {Groups: 3, CPEs: 20}, {CacheKB: new(0), StackInMain: true}}

func try(t testing.TB, config cg.Config, main func(*athread.MPE, regions)) []finding.Finding {
	t.Helper()
	return simtest.Try(t, config, source, func(m *athread.MPE) {
		s := server.New(m)
		main(m, regions{openmp.New(m, s)})
		s.Stop()
	})
}

func run(t testing.TB, config cg.Config, main func(*athread.MPE, regions)) {
	t.Helper()
	if findings := try(t, config, main); len(findings) > 0 {
		t.Fatalf("findings: %+v", findings)
	}
}

func increment(th *gomp.Thread, a *mem.Array[int], i int) { a.Set(th, i, a.Get(th, i)+1) }

func TestCriticalSingleAndMaster(t *testing.T) {
	for _, shape := range shapes {
		run(t, shape, func(m *athread.MPE, omp regions) {
			counts := mem.New[int](m, "counts", 4)
			body := func(th *gomp.Thread) {
				th.Critical(func() { increment(th, counts, 0) })
				th.CriticalNamed("outer", func() {
					th.CriticalNamed("inner", func() { increment(th, counts, 1) })
				})
				for range 3 {
					th.Single(func() { increment(th, counts, 2) })
				}
				th.Master(func() { counts.Set(th, 3, counts.Get(th, 3)+1+th.ID()) })
			}
			omp.Target(body)
			omp.Host(body)
			if n := m.Groups()*m.CPEs() + 1; !slices.Equal(counts.Host(), []int{n, n, 6, 2}) {
				t.Errorf("%d threads: counts %v", n-1, counts.Host())
			}
		})
	}
}

func TestABarrierHandsDataOver(t *testing.T) {
	for _, shape := range shapes {
		for _, barrier := range []bool{true, false} {
			threads := 0
			found := try(t, shape, func(m *athread.MPE, omp regions) {
				threads = m.Groups() * m.CPEs()
				ring := mem.New[int](m, "ring", threads)
				omp.Target(func(th *gomp.Thread) {
					for step := range 5 {
						increment(th, ring, (th.ID()+step)%th.Threads())
						if barrier {
							th.Barrier()
						}
					}
				})
				if barrier && (slices.Min(ring.Host()) != 5 || slices.Max(ring.Host()) != 5) {
					t.Errorf("ring %v", ring.Host())
				}
			})
			if races := len(found) > 0 && found[0].Kind == finding.DataRace; races != (!barrier && threads > 1) {
				t.Errorf("%d threads, barrier %v: %+v", threads, barrier, found)
			}
		}
	}
}

func TestTeamsTakeWholeRowsAndSplitLevelsThenRows(t *testing.T) {
	const levels, rows = 30, 17
	for _, shape := range shapes {
		for _, teams := range []int{1, 3, 8, 20} {
			run(t, shape, func(m *athread.MPE, omp regions) {
				visits, sizes := mem.New[int](m, "visits", levels*rows), mem.New[int](m, "sizes", 8*m.Groups())
				omp.Target(func(th *gomp.Thread) {
					th.Distribute(0, levels, func(k int) {
						th.For(0, rows, func(j int) { increment(th, visits, k*rows+j) }, gomp.Dynamic(2))
					})
					size := gomp.Reduce(th, gomp.Sum, 1)
					if th.ID() == 0 && th.CPE().Column() == 0 && size == th.Threads() {
						sizes.Set(th, th.Team(), size)
					}
				}, gomp.Teams(teams))
				formed, threads := 0, 0
				for _, size := range sizes.Host() {
					formed, threads = formed+min(size, 1), threads+size
				}
				if formed != m.Groups()*min(teams, (m.CPEs()+7)/8) || threads != m.Groups()*m.CPEs() {
					t.Errorf("%d teams asked of %d CPEs: sizes %v", teams, m.CPEs(), sizes.Host())
				}
				if slices.Min(visits.Host()) != 1 || slices.Max(visits.Host()) != 1 {
					t.Errorf("%d teams: visits %v", teams, visits.Host())
				}
			})
		}
	}
}

func TestReductions(t *testing.T) {
	const n = 1000
	for _, shape := range shapes {
		run(t, shape, func(m *athread.MPE, omp regions) {
			sum, least := gomp.NewReduction[int](gomp.Sum), gomp.NewReduction[int](gomp.Min)
			seen := mem.New[int](m, "seen", m.Groups()*m.CPEs())
			omp.Target(func(th *gomp.Thread) {
				th.For(1, n+1, func(i int) {
					sum.Add(th, i)
					least.Add(th, i+7)
				})
				gomp.Reduce(th, gomp.Sum, 1)
				seen.Set(th, th.ID(), gomp.Reduce(th, gomp.Max, th.ID()))
			})
			if sum.Value() != n*(n+1)/2 || least.Value() != 8 || slices.Min(seen.Host()) != seen.Len()-1 {
				t.Errorf("sum %d, least %d, largest ids %v", sum.Value(), least.Value(), seen.Host())
			}
		})
	}
}

func TestPrivateArraysLiveOnTheChosenStack(t *testing.T) {
	for _, c := range []struct {
		config   cg.Config
		elements int
		fits     bool
	}{
		{cg.Config{}, 27_000, true},
		{cg.Config{}, 29_000, false},
		{cg.Config{CacheKB: new(128)}, 27_000, false},
		{cg.Config{StackInMain: true, CPEs: 4}, 29_000, true},
	} {
		found := try(t, c.config, func(_ *athread.MPE, omp regions) {
			body := func(th *gomp.Thread) {
				th.For(0, 130, func(i int) { gomp.Private[float64](th, "scratch", c.elements).Set(th, i, 1) })
			}
			omp.Host(body)
			omp.Target(body)
		})
		if fits := len(found) == 0; fits != c.fits || !fits && found[0].Kind != finding.LDMOverflow {
			t.Errorf("%d elements: %+v", c.elements, found)
		}
	}
}

func TestOneVectorLoopServesBothCores(t *testing.T) {
	const n = 1024
	run(t, cg.Config{CPEs: 1}, func(m *athread.MPE, omp regions) {
		gain := mem.New[float64](m, "gain", 2)
		body := func(th *gomp.Thread) {
			scratch := gomp.Private[float64](th, "scratch", n)
			filling := th.Loop(n) // which also brings it into the MPE's cache
			ones := scratch.Write(filling, 0)
			for i := range filling.Run() {
				ones[i] = 1
			}
			start := th.Cycles()
			scale(th, scratch)
			middle := th.Cycles()
			loop := th.Loop(n)
			x := scratch.Update(loop, 0)
			for i := range loop.SIMD() {
				x[i] = 3*x[i] + 1
			}
			end := th.Cycles()
			gain.Set(th, th.Lanes()/8, (middle-start)/(end-middle))
		}
		omp.Host(body)
		omp.Target(body)
		simtest.Near(t, "the MPE's gain", gain.Host()[0], 4, 0.1)
		simtest.Near(t, "the CPE's gain", gain.Host()[1], 8, 0.1)
	})
}

func scale(th *gomp.Thread, a *mem.Array[float64]) {
	loop := th.Loop(a.Len())
	x := a.Update(loop, 0)
	for i := range loop.Run() {
		x[i] = 3*x[i] + 1
	}
}
