package race

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swrun/swrun/internal/model/memory"
)

const base = 1 << 20

type bench struct {
	checker *Checker
	clocks  []*Clock
	found   []Conflict
}

func newBench(cores int) *bench {
	b := &bench{}
	b.checker = NewChecker(func(c Conflict) { b.found = append(b.found, c) }, nil)
	b.checker.Exact()
	for core := range cores {
		b.clocks = append(b.clocks, new(NewClock(core, cores)))
	}
	return b
}

func (b *bench) touch(core int, route Route, write bool, offset, size int64) {
	access := Access{Clock: b.clocks[core], Site: 1, Route: route, Write: write}
	b.checker.Touch(access, memory.Range(base+memory.Addr(offset), size))
}

func (b *bench) read(core int, offset int64)  { b.touch(core, Cached, false, offset, 8) }
func (b *bench) write(core int, offset int64) { b.touch(core, Cached, true, offset, 8) }
func (b *bench) flush(core int)               { b.clocks[core].Flush() }
func (b *bench) barrier()                     { Meet(b.clocks) }

func (b *bench) handOver(from, to int) {
	b.flush(from)
	b.clocks[to].Acquire(b.clocks[from].Release())
	b.flush(to)
}

// put starts a DMA to the first eight bytes, and returns the wait for it.
func (b *bench) put(core int) (wait func()) {
	a, f := Access{Clock: b.clocks[core], Site: 2, Route: DMA, Write: true, Ticket: 1}, memory.Range(base, 8)
	b.checker.Touch(a, f)
	return func() { b.checker.Complete(a, f) }
}

func TestEachProblemAndItsMendedTwin(t *testing.T) {
	for _, c := range []struct {
		name    string
		problem Problem
		// program leaves its mistake out when told to mend it.
		program func(b *bench, mend bool)
	}{
		{"a write after an unordered read", Unordered, func(b *bench, mend bool) {
			b.read(0, 0)
			when(mend, b.barrier)
			b.write(1, 0)
		}},
		{"bytes of one word", SplitWord, func(b *bench, mend bool) {
			b.touch(0, Cached, true, 3, 1)
			b.touch(1, Cached, false, 2, 1) // reading a neighbouring byte is harmless
			when(!mend, func() { b.touch(1, Cached, true, 2, 1) })
		}},
		{"a barrier with no flush", Unflushed, func(b *bench, mend bool) {
			b.write(0, 0)
			when(mend, func() { b.flush(0) })
			b.barrier()
			b.read(1, 0)
		}},
		{"a flush after the barrier", Unflushed, func(b *bench, mend bool) {
			b.write(0, 0)
			b.barrier()
			b.flush(0)
			when(mend, b.barrier)
			b.read(1, 0)
		}},
		{"a line cached for its neighbouring word", OldCopy, func(b *bench, mend bool) {
			b.read(1, 8)
			b.write(0, 0)
			b.flush(0)
			b.barrier()
			when(mend, func() { b.flush(1) })
			b.read(1, 0)
		}},
		{"a core's DMA over its own dirty line", Unflushed, func(b *bench, mend bool) {
			b.write(0, 0)
			when(mend, func() { b.flush(0) })
			b.put(0)()
		}},
		{"a core's cached copy of what its DMA wrote", OldCopy, func(b *bench, mend bool) {
			b.read(0, 0)
			b.put(0)()
			when(mend, func() { b.flush(0) })
			b.read(0, 0)
		}},
		{"a put that a barrier does not wait for", InFlight, func(b *bench, mend bool) {
			when(mend, b.put(0))
			b.barrier()
			b.read(1, 0)
		}},
		{"a plain read beside atomics", Unordered, func(b *bench, mend bool) {
			b.touch(0, Atomic, true, 0, 8)
			b.touch(1, Atomic, true, 0, 8)
			when(mend, b.barrier)
			b.read(1, 0)
		}},
		{"reuse of freed memory", Unordered, func(b *bench, mend bool) {
			b.write(0, 0)
			when(mend, func() { b.checker.Forget(b.clocks[0], base, 8) })
			b.write(1, 0)
		}},
	} {
		faulty, mended := newBench(2), newBench(2)
		c.program(faulty, false)
		c.program(mended, true)
		if len(faulty.found) != 1 || faulty.found[0].Problem != c.problem || len(mended.found) != 0 {
			t.Errorf("%s: found %+v, and in its twin %+v", c.name, faulty.found, mended.found)
		}
	}
}

func when(condition bool, f func()) {
	if condition {
		f()
	}
}

// oracle decides races from the definition: it keeps every access with a full vector clock.
type oracle struct {
	clocks [][]int
	past   []pastAccess
}

func newOracle(cores int) *oracle {
	o := &oracle{}
	for core := range cores {
		o.clocks = append(o.clocks, make([]int, cores))
		o.clocks[core][core] = 1
	}
	return o
}

type pastAccess struct {
	core, time int
	write      bool
	f          memory.Footprint
}

func (o *oracle) touch(core int, write bool, f memory.Footprint) (races bool) {
	for _, p := range o.past {
		if (write || p.write) && o.clocks[core][p.core] < p.time {
			for i := range f.Count {
				races = races || p.f.Overlaps(f.Piece(i))
			}
		}
	}
	o.past = append(o.past, pastAccess{core, o.clocks[core][core], write, f})
	return races
}

func (o *oracle) order(from, to int) {
	for i, time := range o.clocks[from] {
		o.clocks[to][i] = max(o.clocks[to][i], time)
	}
	o.clocks[from][from]++
}

func TestTheFirstRaceIsTheOneThatTheDefinitionGives(t *testing.T) {
	const cores = 4
	random := rand.New(rand.NewPCG(6, 6))
	var lengths []int
	for trial := range 1500 {
		b, o := newBench(cores), newOracle(cores)
		step := 0
		for races := false; !races && step < 300; step++ {
			core, other := random.IntN(cores), random.IntN(cores)
			if random.IntN(5) > 0 {
				b.clocks[other].Acquire(b.clocks[core].Release())
				o.order(core, other)
				continue
			}
			s := memory.Stream{
				Addr: base + 4*memory.Addr(random.IntN(3000)),
				Size: 4 + 4*random.Int64N(3), Stride: 4 * random.Int64N(40),
			}
			f, write := s.Footprint(1+random.IntN(80)), random.IntN(3) == 0
			site := memory.Site(1 + random.IntN(3))
			b.checker.Touch(Access{Clock: b.clocks[core], Site: site, Route: Direct, Write: write}, f)
			races = o.touch(core, write, f)
			if races != (len(b.found) > 0) {
				t.Fatalf("trial %d, step %d: found %+v, but the oracle says %v", trial, step, b.found, races)
			}
		}
		lengths = append(lengths, step)
	}
	slices.Sort(lengths)
	if lengths[len(lengths)/2] < 20 || lengths[len(lengths)/2] == 300 {
		t.Errorf("the median trial has %d steps, which tests little", lengths[len(lengths)/2])
	}
}

func TestGroupsThatRanApartCollideWhenMerged(t *testing.T) {
	for _, offset := range []int64{0, 8} {
		b := newBench(2)
		b.write(0, 0)
		first := b.checker
		b.checker = NewChecker(first.shadow.report, nil)
		b.read(1, offset)
		b.write(1, 1<<16)
		first.Absorb(b.checker)
		if (len(b.found) == 1) != (offset == 0) || !first.Wrote(base+1<<16, 8) || first.Wrote(base+8, 8) {
			t.Errorf("offset %d: found %+v", offset, b.found)
		}
	}
}

func TestRecordsDoNotPileUpOverBarriers(t *testing.T) {
	b := newBench(4)
	for step := range 2000 {
		for core := range b.clocks {
			b.touch(core, Cached, false, 8192, 4096)
			b.write(core, int64(8*((core+step)%4)))
			b.flush(core)
		}
		b.barrier()
	}
	if len(b.found) > 0 || b.checker.shadow.records.taken > 50 {
		t.Errorf("%d conflicts, %d records", len(b.found), b.checker.shadow.records.taken)
	}
}
