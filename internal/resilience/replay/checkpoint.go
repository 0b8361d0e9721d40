package replay

import (
	"bytes"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/mem"
)

// tileBytes is how much a CPE copies at a time.
const tileBytes = 16 << 10

// saved is an array's latest copy, and the room for its next. They lie in memory
// that faults do not reach, as VOCL-FT's lie on the host.
type saved struct {
	latest, spare []byte
	valid         bool
}

type copying struct{ to, from *memory.Allocation }

// watchArrays has the machine note the uses of the arrays that are new.
func (g *Guard) watchArrays() {
	all := g.machine().Memory.All()
	for i := len(all) - 1; i >= 0 && all[i].Use == nil; i-- {
		all[i].Use = &memory.Use{}
	}
}

// changed reports whether an array may differ from its latest copy, as far as the optimisations can tell.
func (g *Guard) changed(a *memory.Allocation, latest []byte) bool {
	use := a.Use
	if g.Unmodified && !use.Touched.Load() ||
		g.ReadOnly && !use.EverWritten.Load() ||
		g.EpochReadOnly && !use.Written.Load() {
		return !bytes.Equal(a.Bytes, latest) // page protection would show the host's own writes
	}
	return true
}

// checkpoint saves the arrays. It counts only if no error has come by its end.
func (g *Guard) checkpoint() {
	all, next := g.machine().Memory.All(), map[int]saved{}
	var copies []copying
	var size int64
	for i, a := range all {
		copyOf := g.saved[i]
		switch {
		case g.Scratch && g.scratch[a] && g.stepEnded:
			copyOf.valid = false
		case !copyOf.valid || g.changed(a, copyOf.latest):
			if copyOf.spare == nil {
				copyOf.spare = make([]byte, len(a.Bytes))
			}
			copyOf = saved{latest: copyOf.spare, spare: copyOf.latest, valid: true}
			copies, size = append(copies, copying{g.store(copyOf.latest), a}), size+int64(len(a.Bytes))
		}
		next[i] = copyOf
	}
	sim := g.mpe.Sim()
	start := sim.Now()
	g.book("checkpoint", func() { g.copyAll(copies) })
	took := sim.Now() - start
	g.Check()

	g.saved, g.savedAt, g.ends, g.safeAt = next, g.regions, 0, sim.Now()
	g.checkpoints, g.checkpointBytes, g.checkpointTime = g.checkpoints+1, g.checkpointBytes+size, g.checkpointTime+took
	g.beginEpoch()
}

// restore overwrites every array, since the counter does not say which was struck.
func (g *Guard) restore() {
	if g.saved == nil {
		return
	}
	var copies []copying
	for i, a := range g.machine().Memory.All() {
		for b := range a.Bytes {
			a.Bytes[b] = 0xff
		}
		if old := g.saved[i]; old.valid {
			copies = append(copies, copying{a, g.store(old.latest)})
		}
	}
	g.copyAll(copies)
	g.beginEpoch()
}

func (g *Guard) beginEpoch() {
	for _, a := range g.machine().Memory.All() {
		a.Use.Touched.Store(false)
		a.Use.Written.Store(false)
	}
}

// store gives a saved copy addresses on this machine. Like the arrays, it is dealt over the groups.
func (g *Guard) store(data []byte) *memory.Allocation {
	if len(data) == 0 {
		return &memory.Allocation{}
	}
	if g.stores[&data[0]] == nil {
		space := g.machine().Memory
		a := &memory.Allocation{Name: "checkpoint", Addr: space.Reserve(int64(len(data))), Bytes: data}
		space.Deal(a.Addr, a.End())
		g.stores[&data[0]] = a
	}
	return g.stores[&data[0]]
}

// copyAll is a kernel in which the CPEs take the tiles of all the copies in turn, and move them by DMA.
func (g *Guard) copyAll(copies []copying) {
	for _, c := range copies { // DMA moves whole words only
		words := len(c.from.Bytes) &^ (memory.WordBytes - 1)
		copy(c.to.Bytes[words:], c.from.Bytes[words:])
	}
	uses := make([]*memory.Use, 0, 2*len(copies))
	for _, c := range copies { // this kernel's own uses do not count
		uses = append(uses, c.to.Use, c.from.Use)
		c.to.Use, c.from.Use = nil, nil
	}
	g.server.Launch(g.mpe.Groups(), func(cpe *athread.CPE) {
		tileSize := min(tileBytes, cpe.FreeLDM()&^(memory.BlockBytes-1))
		tile, turn := athread.Local[uint8](cpe, "checkpoint tile", tileSize), 0
		for _, c := range copies {
			end := int64(len(c.from.Bytes)) &^ (memory.WordBytes - 1)
			for at := int64(0); at < end; at, turn = at+int64(tile.Len()), turn+1 {
				if size := min(int64(tile.Len()), end-at); turn%cpe.Ranks() == cpe.Rank() {
					cpe.Get(tile.Span(0, int(size)), mem.Span{Array: c.from, Offset: at, Size: size})
					cpe.Put(mem.Span{Array: c.to, Offset: at, Size: size}, tile.Span(0, int(size)))
				}
			}
		}
	})
	for i, c := range copies {
		c.to.Use, c.from.Use = uses[2*i], uses[2*i+1]
	}
}
