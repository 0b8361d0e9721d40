package crts

import (
	"fmt"
	"sync/atomic"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/sim/cg"
)

// syncBlock takes no rows for the CPEs that share LDM.
func syncBlock(c call, a *process.Args) uint64 {
	block := athread.Block{Rows: int(a[0]), Columns: int(a[1])}
	if block.Rows == 0 {
		block = c.Sharers()
	}
	c.cpe.SyncBlock(block)
	return 0
}

func syncRow(c call, a *process.Args) uint64 {
	c.cpe.SyncRow(uint8(a[0]))
	return 0
}

func syncColumn(c call, a *process.Args) uint64 {
	c.cpe.SyncColumn(uint8(a[0]))
	return 0
}

func syncPair(c call, a *process.Args) uint64 {
	c.cpe.SyncPair(int(int32(a[0])))
	return 0
}

func meetMPE(c call, a *process.Args) uint64 {
	cpes := cores.Every
	if alone := a[0] != 0; alone {
		cpes = 1 << c.cpe.ID()
	}
	c.state().SyncMPE(cpes)
	return 0
}

func meetCPEs(c call, a *process.Args) uint64 {
	cpes := cores.Every
	if alone := a[0] != 0; alone {
		cpes = c.one(a[1])
	}
	c.host().SyncCPEs(cpes)
	return 0
}

// mutex names one of the library's own locks by the CPEs that share it.
type mutex struct {
	group int
	cpes  uint64
}

func useMutex(c call, a *process.Args) uint64 {
	m := mutex{c.cpe.Group(), athread.Block{Rows: int(a[0]), Columns: int(a[1])}.Around(c.cpe.ID())}
	if c.mutexes[m] == nil {
		c.mutexes[m] = cores.LockAt(c.Machine.Memory.Reserve(memory.BlockBytes), "CRTS_smutex")
	}
	if take := a[2] != 0; take {
		c.mutexes[m].Take(c.cpe.Sim())
	} else {
		c.mutexes[m].Release(c.cpe.Sim())
	}
	return 0
}

// atomic has change turn a word of main memory into its new value, and returns the old one.
func (c call) atomic(addr uint64, size int64, order cg.Ordering, change func(int64) int64) (old int64) {
	if !layout.Main().Holds(addr) || addr%uint64(size) != 0 {
		c.fiber.Crash("makes an atomic operation on what is not an aligned word of main memory",
			"declare the word __uncached, outside LDM")
	}
	c.fiber.Core.Atomic(c.site, process.Simulated(addr), size, order, func() bool {
		for swapped := false; !swapped; { // another process may share the word
			if size == memory.WordBytes {
				word := process.At[atomic.Int32](addr)
				old = int64(word.Load())
				swapped = word.CompareAndSwap(int32(old), int32(change(old)))
			} else {
				word := process.At[atomic.Int64](addr)
				old = word.Load()
				swapped = word.CompareAndSwap(old, change(old))
			}
		}
		return true
	})
	return old
}

func fetchAdd(c call, a *process.Args) uint64 {
	return uint64(c.atomic(a[0], int64(a[2]), cg.AcquireRelease, func(old int64) int64 { return old + int64(a[1]) }))
}

// useWordLock returns 1 if a try has failed.
func useWordLock(c call, a *process.Args) uint64 {
	word, action := a[0], a[1]
	if action == unlocks {
		c.atomic(word, 8, cg.Releases, func(int64) int64 { return 0 })
		return 0
	}
	shared := c.InSharedCross(word)
	if shared {
		c.CannotRepeat(hostOrder)
	}
	open := func() bool { return process.At[atomic.Int64](word).Load() == 0 }
	for c.atomic(word, 8, cg.Acquires, func(old int64) int64 { return old + 1 }) != 0 {
		switch {
		case action == tries:
			return 1
		case shared:
			c.fiber.Core.Poll(c.lockReason(word), open)
		default:
			c.fiber.Core.AwaitWord(process.Simulated(word), c.lockReason(word), open)
		}
	}
	return 0
}

func (c call) lockReason(word uint64) cg.Reason {
	if v, ok := c.Image.Variable(word); ok {
		return cg.Reason(fmt.Sprintf("waits for the lock %q", v.Name))
	}
	return "waits for a lock"
}
