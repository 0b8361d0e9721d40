package mem

import "github.com/swrun/swrun/internal/gofront"

// widestHalo is the most elements that a stencil's trip shares with the next. Each trip
// loads them again. A wider overlap is a table, of which no trip uses more than a part.
const widestHalo = 8

// use is what a loop does with the elements that it borrows.
type use uint8

const (
	reading use = iota
	writing
	updating
)

// Read lends the loop one element a trip, from at on.
func (a *Array[T]) Read(l *Loop, at int) []T { return a.lend(l, at, l.trips, 1, 1, reading) }

// Write lends the loop one element a trip to write, from at on.
func (a *Array[T]) Write(l *Loop, at int) []T { return a.lend(l, at, l.trips, 1, 1, writing) }

// Update lends the loop one element a trip to read and write, from at on.
func (a *Array[T]) Update(l *Loop, at int) []T { return a.lend(l, at, l.trips, 1, 1, updating) }

// ReadN lends n elements that the loop works through evenly: a row with its
// halo, say, or several points a trip.
func (a *Array[T]) ReadN(l *Loop, at, n int) []T { return a.lendEvenly(l, at, n, reading) }

// WriteN is ReadN for writing.
func (a *Array[T]) WriteN(l *Loop, at, n int) []T { return a.lendEvenly(l, at, n, writing) }

// UpdateN is ReadN for reading and writing.
func (a *Array[T]) UpdateN(l *Loop, at, n int) []T { return a.lendEvenly(l, at, n, updating) }

// ReadEvery lends every stride-th element from at on. Trip k's is x[k*stride].
func (a *Array[T]) ReadEvery(l *Loop, at, stride int) []T { return a.lendEvery(l, at, stride, reading) }

// WriteEvery is ReadEvery for writing.
func (a *Array[T]) WriteEvery(l *Loop, at, stride int) []T {
	return a.lendEvery(l, at, stride, writing)
}

// UpdateEvery is ReadEvery for reading and writing.
func (a *Array[T]) UpdateEvery(l *Loop, at, stride int) []T {
	return a.lendEvery(l, at, stride, updating)
}

func (a *Array[T]) lendEvenly(l *Loop, at, n int, how use) []T {
	stride := 1
	if n < l.trips || n >= 2*l.trips {
		stride = n / max(l.trips, 1)
	}
	return a.lend(l, at, n, stride, n-stride*(l.trips-1), how)
}

func (a *Array[T]) lendEvery(l *Loop, at, stride int, how use) []T {
	if stride < 0 {
		panic(gofront.Misuse("the stride through %q is %d",
			"lend from the lowest element with a positive stride, and index backwards", a.Name(), stride))
	}
	return a.lend(l, at, (l.trips-1)*stride+1, stride, 1, how)
}

// lend returns n elements, of which each trip uses width and moves on by stride.
func (a *Array[T]) lend(l *Loop, at, n, stride, width int, how use) []T {
	if l.trips == 0 || n == 0 {
		return nil
	}
	if at < 0 || n < 0 || n > len(a.data)-at {
		a.outOfRange(at, n)
	}
	if l.core.Timed() {
		s, size := l.core.NextStream(), SizeOf[T]()
		s.Addr, s.Stride, s.Size = a.address(l.core, at), int64(stride)*size, int64(width)*size
		s.Write, s.Updates = how != reading, how == updating
		s.Element, s.Held = uint8(size), stride == 0 || width-stride > widestHalo
		a.block.Use.Note(s.Write)
		if l.core.WatchesUnset() {
			a.watchLoan(l.core, at, n, how)
		}
	}
	return a.data[at : at+n : at+n]
}
