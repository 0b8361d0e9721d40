package gomp

import "iter"

// chunkInstructions is the length of working out a chunk's bounds.
const chunkInstructions = 8

type schedule uint8

const (
	static schedule = iota + 1
	dynamic
	guided
)

// A Clause modifies a loop or a single.
type Clause struct {
	schedule schedule
	tile     int
	noWait   bool
}

// Static deals tiles of that many trips to the threads in turn. With a tile of
// 0, the default, each thread gets one block.
func Static(tile int) Clause { return Clause{schedule: static, tile: tile} }

// Dynamic has each thread fetch the next tile when it is done with one, by an atomic.
func Dynamic(tile int) Clause { return Clause{schedule: dynamic, tile: tile} }

// Guided is Dynamic with chunks that shrink with the work left, down to the tile.
func Guided(tile int) Clause { return Clause{schedule: guided, tile: tile} }

// NoWait drops the barrier that ends a loop or a single.
var NoWait = Clause{noWait: true}

func merge(clauses []Clause) Clause {
	all := Static(0)
	for _, c := range clauses {
		if c.schedule != 0 {
			all.schedule, all.tile = c.schedule, c.tile
		}
		all.noWait = all.noWait || c.noWait
	}
	return all
}

// share is what a team has in common in one loop or reduction.
type share struct {
	taken int // trips handed out
	left  int // threads that are done with it
	value any
}

// share returns the state of one of the team's constructs. The thread must
// be in step with its team's other groups, as it is inside an atomic.
func (t *Thread) share(number int) *share {
	s := t.team.shares[number]
	if s == nil {
		if t.team.shares == nil {
			t.team.shares = map[int]*share{}
		}
		s = &share{}
		t.team.shares[number] = s
	}
	return s
}

func (t *Thread) leaveShare(number int) {
	s := t.share(number)
	if s.left++; s.left == t.team.size {
		delete(t.team.shares, number)
	}
}

// Chunks yields the thread's part of the trips from 0 to n, as half-open
// ranges. It ends with no barrier. On the MPE it is the whole range at once.
func (t *Thread) Chunks(n int, clauses ...Clause) iter.Seq2[int, int] {
	c := merge(clauses)
	return func(yield func(from, to int) bool) {
		switch {
		case n <= 0:
		case t.cpe == nil:
			yield(0, n)
		case c.schedule == static:
			t.staticChunks(n, c.tile, yield)
		default:
			t.sharedChunks(n, c, yield)
		}
	}
}

func (t *Thread) staticChunks(n, tile int, yield func(from, to int) bool) {
	if tile <= 0 {
		t.Overhead(t.Sim().Pipeline.Core.IntDivCycles + chunkInstructions)
		if from, to := evenShare(n, t.team.size, t.id); from < to {
			yield(from, to)
		}
		return
	}
	tile = min(tile, n)
	for from := t.id * tile; from < n; from += t.team.size * tile {
		t.Overhead(chunkInstructions)
		if !yield(from, min(from+tile, n)) {
			return
		}
	}
}

func (t *Thread) sharedChunks(n int, c Clause, yield func(from, to int) bool) {
	t.shares++
	number := t.shares
	for {
		var from, to int
		t.Overhead(chunkInstructions)
		t.atomically(func() bool {
			s, size := t.share(number), max(c.tile, 1)
			if c.schedule == guided {
				size = max(size, (n-s.taken+t.team.size-1)/t.team.size)
			}
			from, to = s.taken, s.taken+min(size, n-s.taken)
			if s.taken = to; from == to {
				t.leaveShare(number)
			}
			return true
		})
		if from == to || !yield(from, to) {
			return
		}
	}
}

// evenShare is the i-th of parts blocks of n, the longer ones first.
func evenShare(n, parts, i int) (from, to int) {
	size, longer := n/parts, n%parts
	return i*size + min(i, longer), (i+1)*size + min(i+1, longer)
}
