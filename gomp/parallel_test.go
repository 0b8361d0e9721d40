package gomp_test

import (
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

func TestForksAndJoinsHandDataOver(t *testing.T) {
	for _, shape := range shapes {
		run(t, shape, func(m *athread.MPE, omp regions) {
			all := m.Groups() * m.CPEs()
			counts := mem.New[int](m, "counts", all)
			omp.TargetSerial(func(first *gomp.Thread) {
				for _, threads := range []int{all, 1, all/2 + 1, 1000} {
					increment(first, counts, all-1)
					parallel(first, threads, func(th *gomp.Thread) { increment(th, counts, th.Threads()-1-th.ID()) })
				}
			})
			want := slices.Repeat([]int{2}, all)
			for i := range all/2 + 1 {
				want[i]++
			}
			want[0]++
			want[all-1] += 4
			if !slices.Equal(counts.Host(), want) {
				t.Errorf("counts %v, want %v", counts.Host(), want)
			}
		})
	}
}

func TestAForkCostsMoreThanABarrierAndLessThanASpawn(t *testing.T) {
	run(t, cg.Config{}, func(m *athread.MPE, omp regions) {
		var fork, barrier engine.Time
		omp.TargetSerial(func(first *gomp.Thread) {
			start := first.Sim().Now()
			parallel(first, 64, func(*gomp.Thread) {})
			middle := first.Sim().Now()
			parallel(first, 64, (*gomp.Thread).Barrier)
			fork, barrier = middle-start, first.Sim().Now()-middle-(middle-start)
		})
		spawn := engine.Nanoseconds(m.Process().Machine.Config.Chip.Sync.SpawnNS)
		if barrier <= 0 || fork <= barrier || fork >= spawn/10 {
			t.Errorf("a fork takes %v, a barrier %v and a spawn %v", fork, barrier, spawn)
		}
	})
}

func TestALeagueRunsEveryTeamOnceAndReducesAcrossThem(t *testing.T) {
	for _, shape := range shapes {
		run(t, shape, func(m *athread.MPE, omp regions) {
			for _, teams := range []int{1, 2, 5, 19} {
				runs, sum := mem.New[int](m, "runs", teams), gomp.NewReduction[int](gomp.Sum)
				body := func(first *gomp.Thread) {
					league(first, teams, func(head *gomp.Thread) {
						increment(head, runs, head.Team())
						parallel(head, (*openmp.Thread)(head).MaxThreads(), func(th *gomp.Thread) {
							th.Distribute(0, 10, func(k int) { th.For(0, 10, func(j int) { sum.Add(th, 10*k+j) }) })
						})
					})
				}
				omp.TargetSerial(body)
				omp.Host(body)
				if sum.Value() != 2*4950 || !slices.Equal(runs.Host(), slices.Repeat([]int{2}, teams)) {
					t.Errorf("%d teams: sum %d, runs %v", teams, sum.Value(), runs.Host())
				}
			}
		})
	}
}

// everywhere runs a region on the CPEs, alone on the MPE, and as threads that share it.
func everywhere(omp regions, body func(*gomp.Thread)) {
	omp.Target(body)
	omp.Host(body)
	omp.HostThreads(5, body)
}

func TestOrderedSectionsRunInTheOrderOfTheirTrips(t *testing.T) {
	for _, shape := range shapes {
		run(t, shape, func(m *athread.MPE, omp regions) {
			for _, schedule := range []gomp.Clause{gomp.Static(0), gomp.Static(1), gomp.Dynamic(3), gomp.Guided(1)} {
				next := mem.New[int](m, "next", 1)
				everywhere(omp, func(th *gomp.Thread) {
					th.For(0, 100, func(i int) {
						if i%2 == 0 {
							th.Ordered(func() { advance(th, next, i/2, 50) })
						}
					}, schedule, gomp.InOrder)
				})
				if next.Host()[0] != 150 {
					t.Errorf("%+v: %d of 150 sections came in their turn", schedule, next.Host()[0])
				}
			}
		})
	}
}

// advance counts up only if it is that turn of a round.
func advance(th *gomp.Thread, count *mem.Array[int], turn, round int) {
	if count.Get(th, 0)%round == turn {
		increment(th, count, 0)
	}
}

func TestDoacrossAndBroadcast(t *testing.T) {
	for _, shape := range shapes {
		run(t, shape, func(m *athread.MPE, omp regions) {
			next := mem.New[int](m, "next", 1)
			everywhere(omp, func(th *gomp.Thread) {
				trips := openmp.Broadcast((*openmp.Thread)(th), th.ID() == th.Threads()-1, 40+th.Threads()-1-th.ID())
				loop := (*openmp.Thread)(th).Share(trips, gomp.Static(1))
				chain := loop.Doacross()
				for from, to := loop.Next(); from < to; from, to = loop.Next() {
					for i := from; i < to; i++ {
						if i > 0 {
							chain.Wait(i-1, 0)
						}
						advance(th, next, i, 40)
						chain.Post(i, 0)
					}
				}
			})
			if next.Host()[0] != 120 {
				t.Errorf("%d of 120 trips came in their turn", next.Host()[0])
			}
		})
	}
}

func TestANestedLockBelongsToItsTask(t *testing.T) {
	run(t, cg.Config{}, func(_ *athread.MPE, omp regions) {
		var depths []int
		omp.TargetSerial(func(th *gomp.Thread) {
			l := th.NewLock("l")
			(*openmp.Thread)(th).LockNested(l)
			depths = append(depths, (*openmp.Thread)(th).TryLockNested(l))
			(*openmp.Thread)(th).UnlockNested(l)
			th.Task(func(th *gomp.Thread) { depths = append(depths, (*openmp.Thread)(th).TryLockNested(l)) })
			(*openmp.Thread)(th).UnlockNested(l)
			th.Task(func(th *gomp.Thread) { depths = append(depths, (*openmp.Thread)(th).TryLockNested(l)) })
		})
		if !slices.Equal(depths, []int{2, 0, 1}) {
			t.Errorf("depths %v", depths)
		}
	})
}

func TestTryingALockThatIsNeverOpenedIsADeadlock(t *testing.T) {
	for _, opened := range []bool{false, true} {
		found := try(t, cg.Config{}, func(_ *athread.MPE, omp regions) {
			omp.TargetSerial(func(th *gomp.Thread) {
				l := th.NewLock("l")
				parallel(th, 3, func(th *gomp.Thread) {
					for !th.TryLock(l) {
						continue
					}
					th.Overhead(1 << 25)
					if opened {
						th.Unlock(l)
					}
				})
			})
		})
		if opened != (len(found) == 0) || !opened && found[0].Kind != finding.Deadlock {
			t.Errorf("opened %v: %+v", opened, found)
		}
	}
}

func TestASkippedBarrierIsADeadlockWhereverTheTeamRuns(t *testing.T) {
	skip := func(th *gomp.Thread) {
		if th.ID() != 2 {
			th.Barrier()
		}
	}
	for name, region := range map[string]func(regions){
		"forked": func(omp regions) { omp.TargetSerial(func(th *gomp.Thread) { parallel(th, 100, skip) }) },
		"shared": func(omp regions) { omp.HostThreads(4, skip) },
	} {
		found := try(t, cg.Config{Groups: 2}, func(_ *athread.MPE, omp regions) { region(omp) })
		if len(found) != 1 || found[0].Kind != finding.Deadlock {
			t.Errorf("%s: %+v", name, found)
		}
	}
}
