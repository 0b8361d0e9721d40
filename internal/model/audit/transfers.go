package audit

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
)

// TileBytes is the size of transfer that advice asks for.
const TileBytes = 4 << 10

// dmaTimer times a CPE's transfers as if it had the chip to itself.
type dmaTimer struct {
	params     chip.DMA
	issue      engine.Time
	controller *memory.Controller
	wholeWrite engine.Time
	tiles      [2]Transfers // a get and a put
	// Its clock is the core's compute time, and waited.
	waited, free engine.Time
}

func newDMATimer(s Setup) dmaTimer {
	p := dmaTimer{
		params: s.Chip.DMA, controller: s.Controller, wholeWrite: s.WholeWrite,
		issue: engine.Gigahertz(s.Chip.CPE.ClockGHz).Cycles(s.Chip.DMA.IssueCycles),
	}
	tile := inBlocks(1, TileBytes)
	p.tiles = [2]Transfers{p.price(tile, false), p.price(tile, true)}
	return p
}

// inBlocks is that many pieces, each filled up to whole blocks.
func inBlocks(pieces, bytes int64) dma.Span {
	bytes = (bytes + memory.BlockBytes - 1) / memory.BlockBytes * memory.BlockBytes
	return dma.Span{Array: &memory.Allocation{}, Size: pieces * bytes, Block: bytes, Gap: memory.BlockBytes}
}

func piecesOf(span dma.Span) int64 {
	if !span.Strided() {
		return 1
	}
	return (span.Size + span.Block - 1) / span.Block
}

func (p *dmaTimer) price(span dma.Span, put bool) Transfers {
	blocks, service := dma.Demand(span, put, p.controller, p.wholeWrite)
	latency, perBlock, interval := p.params.GetNS, p.params.GetBlockNS, p.params.GetIntervalNS
	if put {
		latency, perBlock, interval = p.params.PutNS, p.params.PutBlockNS, 0
	}
	flow := float64(blocks) * perBlock
	return Transfers{
		Count: 1, Pieces: float64(piecesOf(span)), Bytes: span.Size, Service: service,
		Engine: engine.Nanoseconds(max(flow, interval)),
		Alone:  p.issue + engine.Nanoseconds(latency+flow-perBlock),
	}
}

// merged is the share of a tile's transfer that falls on that many bytes.
func (p *dmaTimer) merged(bytes int64, put bool) Transfers {
	tile, share := p.tiles[0], float64(bytes)/TileBytes
	if put {
		tile = p.tiles[1]
	}
	part := func(t engine.Time) engine.Time { return t * engine.Time(bytes) / TileBytes }
	return Transfers{share, share, bytes, part(tile.Service), part(tile.Engine), part(tile.Alone)}
}

// Issue follows the start of a DMA, and returns what Await needs.
func (a *Auditor) Issue(span dma.Span, put bool) (due engine.Time) {
	stats, now := a.subject.Stats(), a.subject.Computed()
	p, pieces := &a.dma, piecesOf(span)
	issued := p.price(span, put)
	merged := issued
	if span.Size/pieces < TileBytes/4 {
		merged = p.merged(span.Size, put)
	}
	stats.DMA[AsIssued].Add(issued)
	stats.DMA[Aligned].Add(p.price(inBlocks(pieces, span.Size/pieces), put))
	stats.DMA[Merged].Add(merged)

	stats.Exposed += p.issue
	p.waited += p.issue
	start := max(now+p.waited, p.free)
	p.free = start + issued.Engine
	return start + issued.Alone - p.issue
}

// Await follows a wait for a DMA.
func (a *Auditor) Await(due engine.Time) {
	wait := max(0, due-a.subject.Computed()-a.dma.waited)
	a.subject.Stats().Exposed += wait
	a.dma.waited += wait
}
