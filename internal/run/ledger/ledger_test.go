package ledger_test

import (
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

const cycles = 100_000_000

func at(line int) func() finding.Position {
	return func() finding.Position { return finding.Position{File: "a.c", Line: line} }
}

// booked runs a serial part twice, a kernel that all four CPEs share, and one that a single CPE does.
func booked(t *testing.T, audit bool) (*ledger.Ledger, *record.Record) {
	t.Helper()
	var l *ledger.Ledger
	var host *athread.MPE
	simtest.Run(t, cg.Config{Chip: chip.Default(), CPEs: 4, Audit: audit}, nil, func(m *athread.MPE) {
		l, host = ledger.New(m), m
		for line := range 2 {
			l.Measure(ledger.Part{Name: "set-up", Serial: true}, at(line+1), func() { m.Sim().Compute(cycles, 7) })
		}
		l.Measure(ledger.Part{Name: "even"}, at(3), func() {
			simtest.Launch(m, func(c *athread.CPE) { c.Sim().Compute(cycles, 10) })
		})
		l.Measure(ledger.Part{Name: "uneven"}, at(4), func() {
			simtest.Launch(m, func(c *athread.CPE) {
				if c.ID() == 0 {
					c.Sim().Compute(cycles, 10)
				}
			})
		})
	})
	return l, l.Record(host.Process().Machine.Now())
}

func TestTimeIsBookedToItsPartAndCause(t *testing.T) {
	l, r := booked(t, false)
	if l.Launches() != 2 || len(r.Serial) != 1 || len(r.Kernels) != 2 {
		t.Fatalf("%d launches in %+v", l.Launches(), r)
	}
	c, serial, even, uneven := chip.Default(), r.Serial[0], r.Kernels[0], r.Kernels[1]
	if serial.Calls != 2 || serial.Line != 1 || serial.Flops != 14 || even.Flops != 40 || uneven.Flops != 10 {
		t.Errorf("%+v\n%+v", r.Serial, r.Kernels)
	}
	if even.Bound != record.Compute || uneven.Bound != record.Imbalance {
		t.Errorf("bound by %s and by %s", even.Bound, uneven.Bound)
	}
	onCPE := cycles / (c.CPE.ClockGHz * 1e9)
	simtest.Near(t, "the serial part", serial.Seconds, 2*cycles/(c.MPE.ClockGHz*1e9), 0.01)
	simtest.Near(t, "the even kernel's compute", even.Causes.Compute, onCPE, 0.01)
	simtest.Near(t, "the uneven kernel's compute", uneven.Causes.Compute, onCPE/4, 0.01)
	simtest.Near(t, "the uneven kernel's waiting", uneven.Causes.Waiting, onCPE*3/4, 0.01)
	simtest.Near(t, "the whole", r.Seconds, serial.Seconds+even.Seconds+uneven.Seconds, 1e-6)
}

func TestTheProbeOfAnEmptyLaunch(t *testing.T) {
	l, r := booked(t, false)
	err := l.Complete(t.Context(), r, ledger.OnEveryCPE, false)
	if err != nil || r.Launch != nil || r.Advice != nil {
		t.Errorf("a baseline got %+v and %+v, %v", r.Launch, r.Advice, err)
	}
	region := map[ledger.RegionForm]float64{}
	for _, form := range []ledger.RegionForm{ledger.OnEveryCPE, ledger.ForkedByOne} {
		l, r := booked(t, true)
		err := l.Complete(t.Context(), r, form, true)
		if err != nil {
			t.Fatal(err)
		}
		region[form] = r.Advice.RegionSeconds
		simtest.Near(t, "a spawn", r.Launch.SpawnSeconds, r.Kernels[0].Causes.Launch, 0.05)
		if server := r.Launch.ServerSeconds; server <= 0 || server > region[form] {
			t.Errorf("the server takes %g s, and a region through it %g s", server, region[form])
		}
	}
	if region[ledger.ForkedByOne] <= region[ledger.OnEveryCPE] {
		t.Errorf("a fork costs nothing: %v", region)
	}
}

func TestRanksMergeAsAveragesOfTimeAndSumsOfWork(t *testing.T) {
	rank := func(number int, seconds float64) *record.Record {
		return &record.Record{
			Seconds: seconds + 1, Settings: &record.Settings{}, Peaks: &record.Peaks{MemoryBytes: 10},
			Kernels:  []record.Kernel{{Name: "k", Calls: number + 1, Seconds: seconds, Flops: 100}},
			Findings: []finding.Finding{{Kind: finding.DataRace, Message: "a race"}},
			Warnings: []string{"Look."},
			MPI:      &record.MPI{Ranks: []record.Rank{{Rank: number}}},
		}
	}
	r := ledger.MergeRanks([]*record.Record{rank(0, 2), rank(1, 4)}, 2)
	if k := r.Kernels[0]; r.Seconds != 5 || k.Seconds != 3 || k.Flops != 200 || k.Calls != 2 {
		t.Errorf("%g s, with %+v", r.Seconds, k)
	}
	if r.Peaks.MemoryBytes != 20 || r.Settings.Ranks != 2 || len(r.MPI.Ranks) != 2 || len(r.Warnings) != 1 {
		t.Errorf("%+v", r)
	}
	if len(r.Findings) != 1 || r.Findings[0].Message != "rank 0 and 1 more: a race" {
		t.Errorf("%+v", r.Findings)
	}
}
