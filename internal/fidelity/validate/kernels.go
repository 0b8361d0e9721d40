package validate

import (
	"slices"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/mem"
)

// A method is a micro-benchmark: an ordinary program for the simulated chip,
// which returns the figure that its original printed.
type method interface {
	cpes() int
	run(m *athread.MPE) float64
}

// The originals repeat for much longer. The simulator has no noise to average
// out, so it repeats only until the start no longer shows.
const (
	leastRepeats = 3
	settledBytes = 256 << 10
)

func repeats(bytes, most int) int { return min(max(settledBytes/bytes, leastRepeats), most) }

// slowest runs a kernel on every CPE, and returns the most cycles that any of them measured.
func slowest(m *athread.MPE, kernel func(*athread.CPE) float64) float64 {
	cycles := make([]float64, m.CPEs())
	m.Spawn(1, func(c *athread.CPE) { cycles[c.ID()] = kernel(c) })
	m.Join()
	return slices.Max(cycles)
}

// timed is the mean cycles of n calls of f, which all CPEs begin together.
func timed(c *athread.CPE, n int, f func(i int)) float64 {
	c.SyncStarted()
	start := c.Cycles()
	for i := range n {
		f(i)
	}
	return (c.Cycles() - start) / float64(n)
}

// dmaLatency has each CPE repeat one blocking transfer on a slot of its own.
// Its figure is the slowest CPE's mean cycles.
type dmaLatency struct {
	put                  bool
	count, bytes, offset int
}

func (d dmaLatency) cpes() int { return d.count }

func (d dmaLatency) run(m *athread.MPE) float64 {
	// The model has no DRAM banks, so how far apart the slots lie is nothing to it.
	slot := (d.offset + d.bytes + memory.BlockBytes) / memory.BlockBytes * memory.BlockBytes
	slots := mem.New[uint8](m, "slots", d.count*slot)
	return slowest(m, func(c *athread.CPE) float64 {
		local := athread.Local[uint8](c, "buffer", d.bytes).Span(0, d.bytes)
		main := slots.Span(c.ID()*slot+d.offset, d.bytes)
		return timed(c, repeats(d.bytes, 40), func(int) {
			if d.put {
				c.Put(main, local)
			} else {
				c.Get(local, main)
			}
		})
	})
}

// rmaLatency is a ping-pong of puts. Its figure is the cycles of half a round.
type rmaLatency struct{ from, to, bytes int }

func (r rmaLatency) cpes() int { return max(r.from, r.to) + 1 }

func (r rmaLatency) run(m *athread.MPE) float64 {
	return slowest(m, func(c *athread.CPE) float64 {
		out := athread.Local[uint8](c, "out", r.bytes).Span(0, r.bytes)
		in := athread.Local[uint8](c, "in", r.bytes).Span(0, r.bytes)
		sent, arrived := c.Reply(), c.Reply()
		return timed(c, 50, func(round int) {
			switch c.ID() {
			case r.from:
				c.RMAPut(r.to, in, out, sent, arrived)
				c.Wait(sent, round+1)
				c.Wait(arrived, round+1)
			case r.to:
				c.Wait(arrived, round+1)
				c.RMAPut(r.from, in, out, sent, arrived)
				c.Wait(sent, round+1)
			}
		}) / 2
	})
}

// loopBack charges the control of a loop. The published times include it, and a program pays for its own.
func loopBack(c *athread.CPE) {
	control := []pipeline.Op{{Kind: pipeline.Int, Carried: []int{0}}, {Kind: pipeline.Branch, Needs: []int{0}}}
	c.Sim().Compute(c.Sim().Pipeline.Price(pipeline.Block{Ops: control}).First, 0)
}

// rmaBandwidth has CPE 0 issue a window of puts to CPE 1, and wait for their
// local replies. Its figure is bytes a cycle.
type rmaBandwidth struct{ bytes, window int }

func (rmaBandwidth) cpes() int { return 2 }

func (r rmaBandwidth) run(m *athread.MPE) float64 {
	const rounds = 4
	cycles := slowest(m, func(c *athread.CPE) float64 {
		buffer := athread.Local[uint8](c, "buffer", r.bytes).Span(0, r.bytes)
		sent := c.Reply()
		return timed(c, rounds, func(round int) {
			if c.ID() == 0 {
				for range r.window {
					c.RMAPut(1, buffer, buffer, sent, athread.Reply{})
					loopBack(c)
				}
				c.Wait(sent, (round+1)*r.window)
			}
		})
	})
	return float64(r.window*r.bytes) / cycles
}

// stream is STREAM on 64 CPEs by blocking DMA. With no gap they take chunks in
// turn; with one, each request moves a buffer's worth of blocks. Its figure is
// megabytes a second, read plus written.
type stream struct{ inputs, gap, bytes int }

const (
	streamOffset = 80       // where the published arrays start, past a 128 B boundary
	streamBuffer = 24 << 10 // what a strided request moves
)

func (stream) cpes() int { return 64 }

func (s stream) run(m *athread.MPE) float64 {
	blocks, rounds := 1, repeats(16*s.bytes, 32)
	if s.gap > 0 {
		blocks, rounds = max(streamBuffer/s.bytes, 1), 1
	}
	// To the model, whole blocks of a gap beyond the first only cost host memory.
	pitch := s.bytes + min(s.gap, memory.BlockBytes+s.gap%memory.BlockBytes)
	arrays := make([]*mem.Array[uint8], s.inputs+1)
	for i := range arrays {
		arrays[i] = mem.New[uint8](m, "stream", streamOffset+rounds*m.CPEs()*blocks*pitch)
	}
	cycles := slowest(m, func(c *athread.CPE) float64 {
		buffer := athread.Local[uint8](c, "buffer", blocks*s.bytes).Span(0, blocks*s.bytes)
		return timed(c, rounds, func(round int) {
			at := streamOffset + (round*c.Started()+c.ID())*blocks*pitch
			for _, input := range arrays[1:] {
				c.Get(buffer, input.Blocks(at, blocks, s.bytes, pitch))
			}
			c.Put(arrays[0].Blocks(at, blocks, s.bytes, pitch), buffer)
		})
	})
	microseconds := cycles / m.Process().Machine.Config.Chip.CPE.ClockGHz / 1e3
	return float64(len(arrays)*m.CPEs()*blocks*s.bytes) / microseconds
}
