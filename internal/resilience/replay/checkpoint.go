package replay

import (
	"bytes"
	"maps"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// TileBytes is how much a CPE copies at a time.
const TileBytes = 16 << 10

// Piece is data that is saved as a whole. With no Use, only its bytes can tell whether it has changed.
type Piece struct {
	*memory.Allocation
	// Key names it in every attempt.
	Key uint64
	// Owner is the CPE in whose LDM it lies, if any.
	Owner *cg.Core
}

// saved is a piece's latest copy, and the room for its next. They lie in memory
// that faults do not reach, as VOCL-FT's lie on the host.
type saved struct {
	Latest, spare []byte
	Valid         bool
}

type copying struct {
	to, from *memory.Allocation
	owner    *cg.Core
}

// Arrays is the data of a Go workload. It has the machine note the uses of those that are new.
func Arrays(m *cg.Machine) (pieces []Piece) {
	for i, a := range m.Memory.All() {
		if a.Use == nil {
			a.Use = &memory.Use{}
		}
		pieces = append(pieces, Piece{Allocation: a, Key: uint64(i)})
	}
	return pieces
}

// changed reports whether a piece may differ from its latest copy, as far as the optimisations can tell.
func (g *Guard) changed(a *memory.Allocation, latest []byte) bool {
	use := a.Use
	if use == nil {
		use = &memory.Use{}
	}
	if g.Unmodified && !use.Touched.Load() ||
		g.ReadOnly && !use.EverWritten.Load() ||
		g.EpochReadOnly && !use.Written.Load() {
		return !bytes.Equal(a.Bytes, latest) // page protection would show the host's own writes
	}
	return true
}

// checkpoint saves the data. It counts only if no error has come by its end.
func (g *Guard) checkpoint() {
	all, next := g.program.Data(), map[uint64]saved{}
	var copies []copying
	var size int64
	for _, p := range all {
		copyOf := g.Saved[p.Key]
		if len(copyOf.Latest) != len(p.Bytes) {
			copyOf = saved{}
		}
		switch {
		case g.Scratch && g.scratch[p.Allocation] && g.stepEnded:
			copyOf.Valid = false
		case !copyOf.Valid || g.changed(p.Allocation, copyOf.Latest):
			if copyOf.spare == nil {
				copyOf.spare = make([]byte, len(p.Bytes))
			}
			copyOf = saved{Latest: copyOf.spare, spare: copyOf.Latest, Valid: true}
			copies = append(copies, copying{g.store(copyOf.Latest), p.Allocation, p.Owner})
			size += int64(len(p.Bytes))
		}
		next[p.Key] = copyOf
	}
	sim := g.program.MPE.Sim()
	start := sim.Now()
	g.book("checkpoint", func() { g.copyAll(copies) })
	took := sim.Now() - start
	g.Check()

	g.Saved, g.SavedAt, g.ends, g.SafeAt = next, g.regions, 0, sim.Now()
	g.Checkpoints, g.CheckpointBytes, g.CheckpointTime = g.Checkpoints+1, g.CheckpointBytes+size, g.CheckpointTime+took
	g.dropStores()
	beginEpoch(all)
}

// restore overwrites all the data, since the counter does not say which was struck.
func (g *Guard) restore() {
	if g.Checkpoints == 0 {
		return
	}
	all := g.program.Data()
	var copies []copying
	for _, p := range all {
		old, listed := g.Saved[p.Key]
		if !listed || old.Valid && len(old.Latest) != len(p.Bytes) {
			continue // this attempt has taken another course
		}
		if old.Valid {
			if g.program.Adapt != nil {
				g.program.Adapt(old.Latest, p.Bytes)
			}
			copies = append(copies, copying{p.Allocation, g.store(old.Latest), p.Owner})
		}
		for b := range p.Bytes {
			p.Bytes[b] = 0xff
		}
	}
	g.copyAll(copies)
	beginEpoch(all)
}

func beginEpoch(all []Piece) {
	for _, p := range all {
		if p.Use != nil {
			p.Use.Touched.Store(false)
			p.Use.Written.Store(false)
		}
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

// dropStores forgets the copies of data that the program has freed.
func (g *Guard) dropStores() {
	used := map[*byte]bool{}
	for _, s := range g.Saved {
		for _, data := range [][]byte{s.Latest, s.spare} {
			if len(data) > 0 {
				used[&data[0]] = true
			}
		}
	}
	maps.DeleteFunc(g.stores, func(first *byte, _ *memory.Allocation) bool { return !used[first] })
}

// copyAll is a kernel in which the CPEs move all the copies by DMA.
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
	g.program.Launch(g.program.MPE.Groups(), func(cpe *athread.CPE) { copyShare(cpe, copies) })
	for i, c := range copies {
		c.to.Use, c.from.Use = uses[2*i], uses[2*i+1]
	}
}

// copyShare moves what lies in the CPE's own LDM, and its turns of the tiles of all the rest.
func copyShare(cpe *athread.CPE, copies []copying) {
	tileSize := min(TileBytes, cpe.FreeLDM()&^(memory.BlockBytes-1))
	tile, turn := athread.Local[uint8](cpe, "checkpoint tile", max(tileSize, memory.WordBytes)), 0
	for _, c := range copies {
		end := int64(len(c.from.Bytes)) &^ (memory.WordBytes - 1)
		to, from := mem.Span{Array: c.to, Size: end}, mem.Span{Array: c.from, Size: end}
		switch {
		case c.owner == nil:
			for at := int64(0); at < end; at, turn = at+int64(tile.Len()), turn+1 {
				if size := min(int64(tile.Len()), end-at); turn%cpe.Ranks() == cpe.Rank() {
					cpe.Get(tile.Span(0, int(size)), mem.Span{Array: c.from, Offset: at, Size: size})
					cpe.Put(mem.Span{Array: c.to, Offset: at, Size: size}, tile.Span(0, int(size)))
				}
			}
		case c.owner != cpe.Sim() || end == 0:
		case c.owner.LDM.Holds(c.from.Addr, c.from.End()):
			cpe.Put(to, from)
		default:
			cpe.Get(to, from)
		}
	}
}
