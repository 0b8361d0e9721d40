package memory

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/chip"
)

// Controller serves one core group's requests, one at a time, in order of arrival.
//
// A request for another group's memory queues here too, as its way onto the
// ring, and is booked to its home. The homes settle at the next join, which
// lets groups run on separate host threads in between.
type Controller struct {
	Read    engine.Time // service of a block
	Row     engine.Time // added for each contiguous piece that a DMA reads
	Write   engine.Time // service of a whole block, with few writers
	Partial engine.Time // service of each half touched in a partly written grain
	Remote  engine.Time // added to the latency when the home is another group

	// Putting and Getting count the DMA engines that are in the middle of a put, and of a get.
	Putting, Getting int
	// Served is the service asked of each home group so far.
	Served []engine.Time
	// Bytes is all traffic so far, in whole blocks.
	Bytes int64

	streams   int
	reopen    engine.Time
	halfGrain bool
	space     *Space
	group     int
	free      engine.Time
}

// NewController returns the controller of one group of a space.
func NewController(p chip.Memory, space *Space, group int) *Controller {
	return &Controller{
		Read:      engine.Nanoseconds(p.ReadNS),
		Row:       engine.Nanoseconds(p.RowNS),
		streams:   p.WriteStreams,
		reopen:    engine.Nanoseconds(p.ReopenNS),
		halfGrain: p.GrainBytes < BlockBytes,
		Write:     engine.Nanoseconds(p.WriteNS),
		Partial:   engine.Nanoseconds(p.PartialNS),
		Served:    make([]engine.Time, space.groups, space.groups+8), // padded: no two host threads on one line
		space:     space,
		group:     group,
		Remote:    engine.Nanoseconds(p.RemoteNS),
	}
}

// Book accounts for a request, and returns what its home adds to its latency.
// Unlike Serve it may be called ahead of time.
func (c *Controller) Book(addr Addr, blocks int64, service engine.Time) engine.Time {
	home := c.space.Home(addr, c.group)
	c.Served[home] += service
	c.Bytes += blocks * BlockBytes
	if home != c.group {
		return c.Remote
	}
	return 0
}

// Serve queues a request that arrives now, and returns when its service starts.
func (c *Controller) Serve(now, service engine.Time) engine.Time {
	start := max(now, c.free)
	c.free = start + service
	return start
}

// WholeWrite is the service of a whole block while that many clusters write.
// Beyond the streams that the controller keeps open, they close each other's rows.
func (c *Controller) WholeWrite(writers int) engine.Time {
	if writers <= c.streams {
		return c.Write
	}
	return c.Write + c.reopen*engine.Time(writers-c.streams)/engine.Time(writers)
}

// WriteService is the service of a write to the given words of one block, where
// all of them would take whole. What it fills only in part must be read first.
func (c *Controller) WriteService(words uint32, whole engine.Time) engine.Time {
	if words == ^uint32(0) {
		return whole
	}
	if words != 0 && !c.halfGrain && inWholeSectors(words) {
		return c.Partial
	}
	var service engine.Time
	for _, half := range [...]uint16{uint16(words), uint16(words >> 16)} {
		switch {
		case half == ^uint16(0) && c.halfGrain:
			service += whole / 2
		case half != 0:
			service += c.Partial
		}
	}
	return service
}

// inWholeSectors reports whether each 32 B of a block is written whole or not at all.
// One read then does for both halves.
func inWholeSectors(words uint32) bool { return words == (words&0x01010101)*0xff }
