package omp

import (
	"slices"
	"unsafe"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// mostTrips is more than any run can finish, and leaves room for arithmetic on chunks.
const mostTrips = 1 << 52

// loop is the worksharing loop that a task is in. Its variable's values wrap as C's unsigned do.
type loop struct {
	*openmp.Workshare
	start, end, step uint64
	trips            int
	// The sections of the latest chunk that have yet to run.
	section, endSection int

	doacross openmp.Doacross
	counts   []uint64 // of the loops of an ordered(n) nest
}

func beginLoop(t *task, a *process.Args) uint64 {
	s := schedule{kind(a[4]), int(min(a[5], mostTrips))}
	if s.kind == runtimeKind {
		s = t.schedule
	}
	clauses := []gomp.Clause{s.clause()}
	if a[6] != 0 {
		clauses = append(clauses, gomp.InOrder)
	}
	trips := int(min(a[3], mostTrips))
	t.loop = loop{Workshare: t.thread.Share(trips, clauses...), start: a[0], end: a[1], step: a[2], trips: trips}
	return 0
}

// nextChunk stores the bounds of the thread's next chunk, and returns whether there is one.
func nextChunk(t *task, a *process.Args) uint64 {
	l := &t.loop
	from, to := l.Next()
	t.fiber.Store(a[0], l.value(from))
	t.fiber.Store(a[1], l.value(to))
	return truth(from < to)
}

func (l *loop) value(trip int) uint64 {
	if trip == l.trips {
		return l.end // one more step might wrap round
	}
	return l.start + uint64(trip)*l.step
}

// nextSection counts from 1, and returns 0 when there are no more.
func nextSection(t *task, _ *process.Args) uint64 {
	l := &t.loop
	if l.section == l.endSection {
		l.section, l.endSection = l.Next()
		if l.section == l.endSection {
			return 0
		}
	}
	l.section++
	return uint64(l.section)
}

// beginDoacross follows beginLoop, in a loop with ordered(n).
func beginDoacross(t *task, a *process.Args) uint64 {
	t.loop.counts, t.loop.doacross = slices.Clone(words(a[1], int(a[0]))), t.loop.Doacross()
	return 0
}

func post(t *task, a *process.Args) uint64 {
	t.loop.doacross.Post(t.loop.iteration(a[0]))
	return 0
}

func wait(t *task, a *process.Args) uint64 {
	t.loop.doacross.Wait(t.loop.iteration(a[0]))
	return 0
}

// iteration reads an iteration vector, and numbers its inner loops' trips through.
func (l *loop) iteration(vector uint64) (trip, step int) {
	indices := words(vector, len(l.counts))
	for i := 1; i < len(indices); i++ {
		step = step*int(l.counts[i]) + int(indices[i])
	}
	return int(indices[0]), step
}

func words(address uint64, n int) []uint64 { return unsafe.Slice(process.At[uint64](address), n) }

func doacrossDepth(t *task, _ *process.Args) uint64 { return uint64(len(t.loop.counts)) }
