package cg_test

import (
	"embed"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

//go:embed *_test.go
var source embed.FS

const blockBytes = memory.BlockBytes

// nanoseconds is how long the slowest CPE takes over a kernel. Each CPE has a
// part of main memory of its own, and a buffer of that size in LDM.
func nanoseconds(
	t *testing.T, config cg.Config, bytes int, kernel func(c *athread.CPE, ldm, main mem.Span),
) (slowest float64) {
	t.Helper()
	simtest.Run(t, config, source, func(m *athread.MPE) {
		field := mem.New[uint8](m, "field", m.Groups()*m.CPEs()*bytes)
		note := func(seconds float64) { slowest = max(slowest, 1e9*seconds) }
		m.Spawn(1, func(c *athread.CPE) {
			ldm, start := athread.Local[uint8](c, "buffer", min(bytes, 64<<10)), c.Seconds()
			kernel(c, ldm.Span(0, ldm.Len()), field.Span(c.ID()*bytes, bytes))
			note(c.Seconds() - start)
		})
		m.Join()
	})
	return slowest
}

func sweep(c *athread.CPE, span mem.Span, cyclesPerTrip float64, write bool) {
	trips := int(span.Size / 8)
	streams := []memory.Stream{{Addr: span.Addr(), Stride: 8, Size: 8, Site: gofront.Caller(c), Write: write}}
	c.Sim().Loop(cyclesPerTrip*float64(trips), 0, trips, streams)
}

func TestLatencies(t *testing.T) {
	p := chip.Default()
	cycle, one := 1/p.CPE.ClockGHz, cg.Config{CPEs: 1}
	const lines = 100

	got := nanoseconds(t, one, lines*256, func(c *athread.CPE, _, main mem.Span) { sweep(c, main, 3, false) })
	simtest.Near(t, "misses stall between the trips", got, lines*(p.Cache.MissNS+32*3*cycle), 1e-3)

	got = nanoseconds(t, cg.Config{CPEs: 1, CacheKB: new(0)}, lines*8,
		func(c *athread.CPE, _, main mem.Span) { sweep(c, main, 0, false) })
	simtest.Near(t, "uncached loads", got, lines*p.Memory.UncachedNS, 1e-3)

	got = nanoseconds(t, one, blockBytes, func(c *athread.CPE, ldm, main mem.Span) { c.Put(main, ldm) })
	simtest.Near(t, "a small put", got, p.DMA.IssueCycles*cycle+p.DMA.PutNS, 1e-3)

	got = nanoseconds(t, one, 512*blockBytes, func(c *athread.CPE, ldm, main mem.Span) { c.Get(ldm, main) })
	simtest.Near(t, "a long get", got,
		p.DMA.IssueCycles*cycle+p.DMA.GetNS+7*p.DMA.GetRampNS+511*p.DMA.GetBlockNS, 5e-3)

	got = nanoseconds(t, cg.Config{}, blockBytes, func(c *athread.CPE, ldm, _ mem.Span) {
		arrived := c.Reply()
		switch c.ID() {
		case 0:
			c.RMAPut(63, ldm, ldm, athread.Reply{}, arrived)
		case 63:
			c.Wait(arrived, 1)
		}
	})
	simtest.Near(t, "an RMA across the mesh", got,
		(p.RMA.IssueCycles+p.RMA.LatencyCycles+6*p.RMA.HopCycles+p.RMA.BlockCycles)*cycle, 1e-3)

	got = nanoseconds(t, cg.Config{}, 8, func(c *athread.CPE, _, _ mem.Span) {
		c.Overhead(10 * c.ID())
		c.SyncArray()
	})
	simtest.Near(t, "a barrier after the slowest CPE", got, (630+p.Sync.BarrierCycles)*cycle, 1e-3)
}

func TestBandwidths(t *testing.T) {
	p := chip.Default()
	const bytes = 64 << 10
	const blocks = 64 * bytes / blockBytes

	got := nanoseconds(t, cg.Config{}, bytes, func(c *athread.CPE, ldm, main mem.Span) { c.Get(ldm, main) })
	simtest.Near(t, "64 gets share the controller", got, blocks*p.Memory.ReadNS, 0.01)

	got = nanoseconds(t, cg.Config{}, bytes, func(c *athread.CPE, _, main mem.Span) { sweep(c, main, 1, false) })
	simtest.Near(t, "so do 64 caches", got, blocks*p.Memory.ReadNS, 0.01)

	got = nanoseconds(t, cg.Config{CPEs: 2}, bytes, func(c *athread.CPE, ldm, main mem.Span) { c.Get(ldm, main) })
	simtest.Near(t, "two CPEs share their cluster's engine", got, p.DMA.GetNS+2*bytes/blockBytes*p.DMA.GetBlockNS, 0.01)

	got = nanoseconds(t, cg.Config{}, bytes, func(c *athread.CPE, ldm, main mem.Span) {
		main.Size, main.Block, main.Gap, ldm.Size = 2048, 8, blockBytes-8, 2048
		c.Put(main, ldm)
	})
	simtest.Near(t, "partly written blocks are read first", got, 64*256*p.Memory.PartialNS, 0.01)

	got = nanoseconds(t, cg.Config{}, bytes, func(c *athread.CPE, _, main mem.Span) {
		sweep(c, main, 0, true)
		c.Flush()
	})
	crowded := p.Memory.WriteNS + p.Memory.ReopenNS*(1-float64(p.Memory.WriteStreams)/chip.Clusters)
	simtest.Near(t, "a written line is fetched and written back", got, blocks*(p.Memory.ReadNS+crowded), 0.01)
}

func TestATransferOverlapsComputing(t *testing.T) {
	const bytes = 64 << 10
	over := func(instructions int) float64 {
		return nanoseconds(t, cg.Config{CPEs: 1}, bytes, func(c *athread.CPE, ldm, main mem.Span) {
			reply := c.Reply()
			c.IGet(ldm, main, reply)
			c.Overhead(instructions)
			c.Wait(reply, 1)
		})
	}
	p := chip.Default()
	simtest.Near(t, "short work hides behind the get", over(2000), over(0), 1e-9)
	simtest.Near(t, "the get hides behind long work", over(20000), (20000+p.DMA.IssueCycles)/p.CPE.ClockGHz, 1e-4)
}

func TestASlowerCPEDoesNotSlowTheMemory(t *testing.T) {
	slow := chip.Default()
	slow.CPE.ClockGHz /= 2
	get := func(c *athread.CPE, ldm, main mem.Span) { c.Get(ldm, main) }
	simtest.Near(t, "64 gets",
		nanoseconds(t, cg.Config{Chip: slow}, 64<<10, get), nanoseconds(t, cg.Config{}, 64<<10, get), 1e-3)
}

func TestAnotherGroupsMemoryIsFartherAndItsControllerIsShared(t *testing.T) {
	p := chip.Default()
	simtest.Run(t, cg.Config{Groups: 6}, source, func(m *athread.MPE) {
		const share, tile = 1 << 20, 64 << 10
		field := mem.New[uint8](m, "field", 6*share)
		launch := func(bytes int, home func(c *athread.CPE) int) float64 {
			start := m.Seconds()
			simtest.Launch(m, func(c *athread.CPE) {
				if bytes > blockBytes || c.Rank() == 0 {
					tile := athread.Local[uint8](c, "tile", bytes)
					c.Get(tile.Span(0, bytes), field.Span(home(c)*share+share/2, bytes))
				}
			})
			return 1e9*(m.Seconds()-start) - p.Sync.SpawnNS - 5*p.Sync.GroupSpawnNS
		}
		own, last := (*athread.CPE).Group, func(*athread.CPE) int { return 5 }
		simtest.Near(t, "a remote get's extra latency",
			launch(blockBytes, last)-launch(blockBytes, own), p.Memory.RemoteNS, 1e-3)
		simtest.Near(t, "six groups at home", launch(tile, own), 64*tile/blockBytes*p.Memory.ReadNS, 0.01)
		simtest.Near(t, "six groups at one controller", launch(tile, last), 384*tile/blockBytes*p.Memory.ReadNS, 0.01)
	})
}

func TestTheMPEsCaches(t *testing.T) {
	p := chip.Default()
	simtest.Run(t, cg.Config{CPEs: 1}, source, func(m *athread.MPE) {
		field := mem.New[uint8](m, "field", 4<<20)
		perLine := func(bytes int) float64 {
			start, lines := m.Seconds(), bytes/p.Host.LineBytes
			streams := []memory.Stream{{Addr: field.Block().Addr, Stride: int64(p.Host.LineBytes), Size: 8}}
			m.Sim().Loop(0, 0, lines, streams)
			return 1e9 * (m.Seconds() - start) / float64(lines)
		}
		inMemory := p.Host.MissNS / p.Host.MissesInFlight
		simtest.Near(t, "memory", perLine(4<<20), inMemory, 1e-3)
		perLine(256 << 10)
		simtest.Near(t, "L2", perLine(256<<10),
			float64(p.Host.L2Cycles-p.MPE.LoadCycles)/p.MPE.ClockGHz/p.Host.MissesInFlight, 1e-3)
		perLine(16 << 10)
		simtest.Near(t, "L1", perLine(16<<10), 0, 0)
		simtest.Launch(m, func(c *athread.CPE) { sweep(c, field.Span(0, 8<<10), 0, true) })
		simtest.Near(t, "half of it written by a CPE", perLine(16<<10),
			(63*inMemory+p.Host.MissNS)/128, 1e-3)
	})
}

func TestAnUncachedUpdateIsALoadAndAStore(t *testing.T) {
	const trips = 100
	loop := func(streams ...memory.Stream) float64 {
		return nanoseconds(t, cg.Config{CPEs: 1, CacheKB: new(0)}, trips*8, func(c *athread.CPE, _, main mem.Span) {
			for i := range streams {
				streams[i].Addr, streams[i].Stride, streams[i].Size = main.Addr(), 8, 8
			}
			c.Sim().Loop(0, 0, trips, streams)
		})
	}
	simtest.Near(t, "an update", loop(memory.Stream{Write: true, Updates: true}),
		loop(memory.Stream{}, memory.Stream{Write: true}), 1e-9)
}
