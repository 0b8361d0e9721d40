package cg

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
)

// Copy moves some bytes of a transfer. It holds nothing but the host's
// memory, so a launch that is reused can make it again with no model.
type Copy func()

// CopyBytes is about how much memory one takes.
const CopyBytes = 200

// Copy makes one, unless Copying says that it has been made.
func (g *Group) Copy(move Copy) {
	if g.Copying == nil || g.Copying(move) {
		move()
	}
}

func (d *DMA) move(c *Core, others []*Core) {
	main, packed := d.Main, c.LDM.Bytes(d.Local.Addr(), d.Local.Size)
	switch {
	case d.Deal != 0:
		c.group.Copy(d.deal(append(others[:len(others):len(others)], c)))
	case d.Put:
		c.group.Copy(func() { main.Scatter(packed) })
	default:
		c.group.Copy(func() { main.Gather(packed) })
		for _, cpe := range others {
			theirs := cpe.LDM.Receive(d.Local.Addr(), d.Local.Size)
			c.group.Copy(func() { copy(theirs, packed) })
		}
	}
}

func (d *DMA) deal(cpes []*Core) Copy {
	main, put, whole := d.Main, d.Put, &memory.Allocation{}
	shares, packed := make([]dma.Span, len(cpes)), make([][]byte, len(cpes))
	for i, cpe := range cpes {
		shares[i] = dma.Span{
			Array: whole, Offset: int64(cpe.ID%chip.Columns) * d.Deal, Size: d.Local.Size,
			Block: d.Deal, Gap: (chip.Columns - 1) * d.Deal,
		}
		if put {
			packed[i] = cpe.LDM.Bytes(d.Local.Addr(), d.Local.Size)
		} else {
			packed[i] = cpe.LDM.Receive(d.Local.Addr(), d.Local.Size)
		}
	}
	return func() {
		whole.Bytes = make([]byte, main.Size)
		main.Gather(whole.Bytes)
		for i, share := range shares {
			if put {
				share.Scatter(packed[i])
			} else {
				share.Gather(packed[i])
			}
		}
		if put {
			main.Scatter(whole.Bytes)
		}
		whole.Bytes = nil
	}
}

// buffers holds the bytes of a group's RMAs while they are under way. Each takes the first
// that is free, so a model that catches up finds them where the copies of a recording have put them.
type buffers struct {
	all   []*[]byte
	taken []uint64 // a bit for each
}

func (b *buffers) take() (index int) {
	word := 0
	for word < len(b.taken) && b.taken[word] == ^uint64(0) {
		word++
	}
	if word == len(b.taken) {
		b.taken = append(b.taken, 0)
	}
	index = 64*word + bits.TrailingZeros64(^b.taken[word])
	if index == len(b.all) {
		b.all = append(b.all, new([]byte))
	}
	b.taken[word] |= 1 << (index % 64)
	return index
}

func (b *buffers) free(index int) { b.taken[index/64] &^= 1 << (index % 64) }
