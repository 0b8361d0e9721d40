package athread

import (
	"fmt"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// Atomics go straight to main memory. They order the cores that use a word,
// but flush nothing: flush before one that hands data over.

// FetchAdd adds delta to an element in one step, and returns its old value.
func FetchAdd[T mem.Elem](c *CPE, a *mem.Array[T], i int, delta T) (old T) {
	element := a.Atomic(i)
	c.Sim().Atomic(gofront.Caller(c), addressOf(a, i), mem.SizeOf[T](), cg.AcquireRelease, func() bool {
		old = *element
		*element += delta
		return true
	})
	return old
}

// CompareAndSwap sets an element if it holds old, and reports whether it did.
func CompareAndSwap[T mem.Elem](c *CPE, a *mem.Array[T], i int, old, value T) (swapped bool) {
	element, site := a.Atomic(i), gofront.Caller(c)
	c.Sim().Atomic(site, addressOf(a, i), mem.SizeOf[T](), cg.AcquireRelease, func() bool {
		swapped = *element == old
		if swapped {
			*element = value
		}
		return swapped
	})
	gofront.Of(c).Tried(site, a.Name(), swapped)
	return swapped
}

// Await polls an element until another CPE's atomic has made it at least want.
func Await[T mem.Elem](c *CPE, a *mem.Array[T], i int, want T) {
	element, addr := a.Atomic(i), addressOf(a, i)
	reason := cg.Reason(fmt.Sprintf("waits for element %d of %q to reach %v", i, a.Name(), want))
	c.Sim().AwaitWord(addr, reason, func() bool { return *element >= want })
	c.Sim().Atomic(gofront.Caller(c), addr, mem.SizeOf[T](), cg.Acquires, func() bool { return false })
}

func addressOf[T mem.Elem](a *mem.Array[T], i int) memory.Addr { return a.Span(i, 1).Addr() }

// Lock is a ticket lock in main memory, so CPEs get it in the order of asking.
type Lock struct{ word *cores.Lock }

// NewLock returns an open lock. The name appears in findings.
func NewLock(owner mem.Owner, name string) *Lock {
	return &Lock{cores.LockAt(mem.New[int64](owner, name, 1).Block().Addr, name)}
}

// Lock waits for a lock and takes it.
func (c *CPE) Lock(l *Lock) { l.word.Take(c.Sim()) }

// Unlock opens a lock that the CPE holds.
func (c *CPE) Unlock(l *Lock) { l.word.Release(c.Sim()) }
