package check_test

import (
	"slices"
	"testing"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
)

// lines places site n at line n.
type lines struct{}

func (lines) Locate(site memory.Site) finding.Position {
	return finding.Position{File: "f", Line: int(site)}
}
func (lines) Name(memory.Site, memory.Addr) string { return "" }

// twoCPEs begins a launch with no machine behind it.
func twoCPEs(t *testing.T) (m *check.Monitor, a, b *check.Core) {
	m = check.New(check.Setup{Chip: chip.Default(), Groups: 1, CPEs: 2, Source: lines{}, Memory: memory.NewSpace(1)})
	watch := func(id int) *check.Core {
		return m.Watch(check.Subject{
			ID: id, LDM: ldm.New(256<<10, 0), Cached: true,
			Fail: func(p check.Problem) { t.Fatal(p.Message) },
		})
	}
	a, b = watch(0), watch(1)
	m.BeginLaunch()
	return m, a, b
}

func kinds(m *check.Monitor) (found []finding.Kind) {
	m.Settle()
	for _, f := range m.Findings() {
		found = append(found, f.Kind)
	}
	return found
}

func TestAReadNeedsBothOrderAndAFlush(t *testing.T) {
	for _, c := range []struct {
		flushes, orders bool
		want            []finding.Kind
	}{
		{true, true, nil},
		{true, false, []finding.Kind{finding.DataRace}},
		{false, true, []finding.Kind{finding.StaleCache}},
	} {
		m, writer, reader := twoCPEs(t)
		writer.Access(1, 1<<20, 8, true)
		if c.flushes {
			writer.Flushed()
		}
		if c.orders {
			reader.Acquire(writer.Release())
		}
		reader.Access(2, 1<<20, 8, false)
		if got := kinds(m); !slices.Equal(got, c.want) {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

func TestABufferIsClaimedUntilTheWaitAndNotUntilItLands(t *testing.T) {
	const reply = memory.LDM + 4096
	local := dma.Span{Array: &memory.Allocation{Addr: memory.LDM}, Size: 256}
	main := dma.Span{Array: &memory.Allocation{Addr: 1 << 20}, Size: 256}
	for waits, want := range map[bool][]finding.Kind{true: nil, false: {finding.TransferRace}} {
		m, cpe, _ := twoCPEs(t)
		cpe.Claim(cpe.StartDMA(1, main, false, false), local, true, reply).Landed(1)
		if waits {
			cpe.WaitedFor(reply, 1)
		}
		cpe.TouchLDM(2, memory.Range(memory.LDM+8, 8), false)
		if got := kinds(m); !slices.Equal(got, want) {
			t.Errorf("waiting %v: %v", waits, got)
		}
	}
}

func TestWrittenRangesAreTheSameFromTheJournalAndTheShadow(t *testing.T) {
	want := []memory.Footprint{memory.Range(1<<20, 9000), memory.Range(2<<20, 8), memory.Range(2<<20+16, 8)}
	for _, exact := range []bool{false, true} {
		m, a, b := twoCPEs(t)
		if exact {
			a.KeptCache()
		}
		b.Touch(1, memory.Range(1<<20+4000, 5000), true)
		b.Touch(2, memory.Range(3<<20, 64), false)
		a.Touch(3, memory.Footprint{Addr: 2 << 20, Size: 8, Pitch: 16, Count: 2}, true)
		a.Touch(4, memory.Range(1<<20, 4000), true)
		m.Settle()
		if got := m.Written(); !slices.Equal(got, want) {
			t.Errorf("exact %v: %+v", exact, got)
		}
	}
}
