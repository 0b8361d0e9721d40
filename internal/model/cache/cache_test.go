package cache

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swrun/swrun/internal/model/memory"
)

const (
	size, lineBytes, ways = 32 << 10, 256, 4
	waySize               = size / ways
	base                  = 1 << 24
)

// tally counts what reaches memory.
type tally struct {
	misses, trips int
	written       map[memory.Addr]uint64
}

func newTally() *tally { return &tally{written: map[memory.Addr]uint64{}} }

func (t *tally) Trips(n int) { t.trips += n }

func (t *tally) Miss(_, victim memory.Addr, dirty uint64) {
	t.misses++
	if dirty != 0 {
		t.writeBack(victim, dirty)
	}
}

func (t *tally) writeBack(addr memory.Addr, dirty uint64) { t.written[addr] |= dirty }

// reference is a textbook cache that stamps each line with the time of its last use.
type reference struct {
	used   map[memory.Addr]int
	dirty  map[memory.Addr]uint64
	now    int
	misses int
}

func newReference() *reference {
	return &reference{used: map[memory.Addr]int{}, dirty: map[memory.Addr]uint64{}}
}

func (r *reference) access(addr memory.Addr, bytes int64, write bool) {
	for word := addr; word < addr+memory.Addr(bytes); word += memory.WordBytes {
		line := word &^ (lineBytes - 1)
		if _, held := r.used[line]; !held {
			r.misses++
			r.makeRoom(line)
		}
		r.now++
		r.used[line] = r.now
		if write {
			r.dirty[line] |= 1 << (word % lineBytes / memory.WordBytes)
		}
	}
}

func (r *reference) makeRoom(line memory.Addr) {
	var rivals []memory.Addr
	for other := range r.used {
		if other%waySize == line%waySize {
			rivals = append(rivals, other)
		}
	}
	if len(rivals) == ways {
		delete(r.used, slices.MinFunc(rivals, func(a, b memory.Addr) int { return r.used[a] - r.used[b] }))
	}
}

func (r *reference) walk(streams []memory.Stream, trips int) {
	for trip := range int64(trips) {
		for _, s := range streams {
			r.access(s.Addr+memory.Addr(trip*s.Stride), s.Size, s.Write)
		}
	}
}

func sameWrites(t *testing.T, c *Cache, got *tally, want *reference) {
	t.Helper()
	c.Flush(got.writeBack)
	if len(got.written) != len(want.dirty) {
		t.Fatalf("%d lines written back, want %d", len(got.written), len(want.dirty))
	}
	for line, words := range want.dirty {
		if got.written[line] != words {
			t.Fatalf("line %x: words %x written back, want %x", line, got.written[line], words)
		}
	}
}

func TestSingleAccessesMissLikeATextbookCache(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	c, got, want := New(size, lineBytes, ways), newTally(), newReference()
	for i := range 20000 {
		addr, bytes, write := memory.Addr(base+4*random.IntN(size/2)), 4+4*random.Int64N(4), random.IntN(3) == 0
		c.Access(addr, bytes, write, got)
		want.access(addr, bytes, write)
		if got.misses != want.misses {
			t.Fatalf("access %d: %d misses, want %d", i, got.misses, want.misses)
		}
	}
	sameWrites(t, c, got, want)
}

// The walk skips touches that cannot miss. Near a conflict, that may order a
// set differently from a trip-by-trip run, so the counts are close, not equal.
func TestWalksMissLikeTheirTripsOneByOne(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	strides := []int64{8, 8, 8, 8, -8, 4, 16, 24, 128, 520, -264, 0}
	var walked, exact int
	for range 150 {
		streams := make([]memory.Stream, 1+random.IntN(12))
		for i := range streams {
			streams[i] = memory.Stream{
				Addr: memory.Addr(base*(i+1) + 8*random.IntN(waySize/8)), Size: 4,
				Stride: strides[random.IntN(len(strides))], Write: random.IntN(3) == 0,
			}
		}
		trips := 1 + random.IntN(300)
		c, got, want := New(size, lineBytes, ways), newTally(), newReference()
		c.Walk(streams, trips, got)
		want.walk(streams, trips)
		if gap := got.misses - want.misses; max(gap, -gap) > want.misses/10+2 || got.trips != trips {
			t.Fatalf("%+v: %d misses in %d trips, want %d in %d", streams, got.misses, got.trips, want.misses, trips)
		}
		sameWrites(t, c, got, want)
		walked, exact = walked+got.misses, exact+want.misses
	}
	if gap := walked - exact; max(gap, -gap) > exact/100 {
		t.Errorf("%d misses in all, want %d", walked, exact)
	}
}

func TestFiveAliasedArraysThrashFourWays(t *testing.T) {
	const trips = 3200
	misses := func(arrays, stagger int) int {
		streams := make([]memory.Stream, arrays)
		for i := range streams {
			streams[i] = memory.Stream{Addr: memory.Addr(base*(i+1) + i*stagger), Stride: 8, Size: 8}
		}
		got := newTally()
		New(size, lineBytes, ways).Walk(streams, trips, got)
		return got.misses
	}
	const lines = trips * 8 / lineBytes
	if four, staggered := misses(4, 0), misses(5, lineBytes); four != 4*lines || staggered != 5*lines {
		t.Errorf("%d and %d misses, want one a line", four, staggered)
	}
	if five := misses(5, 0); five < 5*trips*98/100 || five > 5*trips {
		t.Errorf("%d misses, want one an access: %d", five, 5*trips)
	}
}

func TestFlushAndDropEmptyLines(t *testing.T) {
	c, got := New(size, lineBytes, ways), newTally()
	touch := func() int {
		before := got.misses
		c.Walk([]memory.Stream{{Addr: base, Stride: 8, Size: 8}}, 10*lineBytes/8, got)
		return got.misses - before
	}
	cold, warm := touch(), touch()
	c.Drop(func(addr memory.Addr) bool { return addr < base+3*lineBytes })
	dropped := touch()
	c.Flush(got.writeBack)
	if flushed := touch(); cold != 10 || warm != 0 || dropped != 3 || flushed != 10 {
		t.Errorf("misses: cold %d, warm %d, after Drop %d, after Flush %d", cold, warm, dropped, flushed)
	}
}
