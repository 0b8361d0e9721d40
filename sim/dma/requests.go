package dma

import (
	"math"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

const halfBytes = memory.BlockBytes / 2

// requests splits a span into aligned 128 B requests, so that its time follows
// the blocks that it touches rather than its bytes.
type requests struct {
	Place
	write   bool
	alone   bool // no other engine is at work
	at      memory.Addr
	left    int64 // of the span
	inPiece int64 // left of the contiguous piece; 0 before it has begun
}

func newRequests(p Place, write bool) requests {
	return requests{Place: p, write: write, at: p.addr, left: p.Size}
}

// Demand is the blocks that a transfer touches, and the controller's service for them.
func Demand(span Span, write bool, c *memory.Controller, wholeWrite engine.Time) (blocks int64, service engine.Time) {
	r := newRequests(span.Place(), write)
	return r.take(math.MaxInt64, c, wholeWrite)
}

// take splits off up to limit requests, and sums their service.
func (r *requests) take(limit int64, c *memory.Controller, wholeWrite engine.Time) (blocks int64, service engine.Time) {
	whole := c.Read
	if r.write {
		whole = wholeWrite
	}
	for blocks < limit && r.left > 0 {
		begins := r.inPiece == 0
		if begins {
			r.inPiece = min(r.piece, r.left)
		}
		if begins && !r.write && !r.rowIsOpen() {
			service += c.Row
		}
		block := r.at &^ (memory.BlockBytes - 1)
		n, size := int64(1), min(r.inPiece, int64(block+memory.BlockBytes-r.at))
		switch {
		case size == memory.BlockBytes:
			n = min(limit-blocks, r.inPiece/memory.BlockBytes)
			size, service = n*memory.BlockBytes, service+engine.Time(n)*whole
		case r.write:
			service += c.WriteService(r.words(block, size, begins), whole)
		default:
			service += whole
		}
		blocks, r.left, r.inPiece, r.at = blocks+n, r.left-size, r.inPiece-size, r.at+memory.Addr(size)
		if r.inPiece == 0 {
			r.at += memory.Addr(r.gap)
		}
	}
	return blocks, service
}

// rowIsOpen reports whether a piece begins so near the last that it is in its row, which nobody has closed.
func (r *requests) rowIsOpen() bool { return r.alone && r.left < r.Size && r.gap < memory.BlockBytes }

// words is what the controller must write of a block. Where a piece begins in
// the half in which the last one ended, and runs on to its end, the controller
// has just read that half, and both go back in one write.
func (r *requests) words(block memory.Addr, size int64, begins bool) uint32 {
	from, to := r.at, r.at+memory.Addr(size)
	half := from &^ (halfBytes - 1)
	if begins && r.left < r.Size && from-memory.Addr(r.gap) > half && to >= half+halfBytes {
		from = half + halfBytes
	}
	return uint32(memory.Range(from, int64(to-from)).Words(block, block+memory.BlockBytes))
}
