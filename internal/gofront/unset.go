package gofront

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// A float that nothing has set is a signalling NaN. A copy keeps its bits, but arithmetic
// sets its quiet bit. So a kernel that has read the one and stored the other has used it.
const (
	Unset64, quiet64 uint64 = 0x7ff5a5a57ff5a5a5, 1 << 51
	Unset32, quiet32 uint32 = 0x7fa5a5a5, 1 << 22
)

// unsetWatch follows a kernel that has arrays of floats which started unset.
type unsetWatch struct {
	active bool
	// read is the array whose unset value it last read, and site where, once that is known.
	read *memory.Allocation
	site memory.Site
	// written is what the open loop has borrowed to write. Results is that of a loop that read an unset value.
	written, results [][]byte
	loopRead         bool
}

// WatchUnset says that the kernel has taken an array of unset floats.
func (c *Core) WatchUnset() { c.unset.active = true }

// WatchesUnset reports whether it has.
func (c *Core) WatchesUnset() bool { return c.unset.active }

// Borrows is told of the elements that the open loop borrows, and whether it will read one that is unset.
func (c *Core) Borrows(block *memory.Allocation, elements []byte, writes, readsUnset bool) {
	w := &c.unset
	if len(w.results) > 0 {
		c.inspectResults()
	}
	if writes {
		w.written = append(w.written, elements)
	}
	if readsUnset {
		w.read, w.loopRead = block, true
	}
}

func (w *unsetWatch) loopRuns(site memory.Site) {
	if w.loopRead {
		w.site, w.results, w.loopRead = site, append(w.results, w.written...), false
	}
	w.written = w.written[:0]
}

func (c *Core) inspectResults() {
	for _, result := range c.unset.results {
		c.Stored(result)
	}
	c.unset.results = c.unset.results[:0]
}

// GotUnset says that a Get has loaded an unset value.
func (c *Core) GotUnset(p *Price, block *memory.Allocation) {
	c.unset.read, c.unset.site = block, p.site
}

// Stored looks at floats that the kernel has stored, for one that was computed from an unset value.
func (c *Core) Stored(floats []byte) {
	w := &c.unset
	if w.read == nil ||
		!bytes.Contains(floats, binary.NativeEndian.AppendUint64(nil, Unset64|quiet64)) &&
			!bytes.Contains(floats, binary.NativeEndian.AppendUint32(nil, Unset32|quiet32)) {
		return
	}
	c.Sim().Check.Report(check.Problem{
		Kind: finding.UnsetRead, Site: w.site,
		Message: fmt.Sprintf("%v uses %q before anything has set it", c.sim, w.read.Name),
		Notes:   []check.Note{{Site: w.read.Site, Message: "it is allocated here, and starts with no values"}},
		Fix:     "set it first: on the chip it holds whatever was there before",
	})
	w.read = nil
}

func (c *Core) endUnsetWatch() {
	c.inspectResults()
	c.unset.active, c.unset.read = false, nil
}
