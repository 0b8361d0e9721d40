package trips

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/swrun/swrun/internal/model/memory"
)

// byteByByte finds the dependences of a body with no cleverness at all.
func byteByByte(n int, body []Access) map[Dependence]bool {
	type use struct {
		trip int
		*Access
	}
	found, uses := map[Dependence]bool{}, map[memory.Addr][]use{}
	for trip := range n {
		for i := range body {
			a := &body[i]
			f, made := a.At(trip)
			for at := f.Addr; made && at < f.End(); at++ {
				own := false
				for _, u := range uses[at] {
					own = own || u.trip == trip && u.Write
				}
				for _, u := range uses[at] {
					switch {
					case u.trip == trip:
					case u.Write && a.Write:
						found[Dependence{Kind: Output, Earlier: u.Site, Later: a.Site}] = true
					case a.Write:
						found[Dependence{Kind: Anti, Earlier: u.Site, Later: a.Site}] = true
					case u.Write && !own:
						found[Dependence{Kind: Flow, Earlier: u.Site, Later: a.Site}] = true
					}
				}
				uses[at] = append(uses[at], use{trip, a})
			}
		}
	}
	return found
}

func randomBody(r *rand.Rand, n int) (body []Access) {
	size := []int64{1, 4, 8}[r.IntN(3)]
	for site := range 1 + r.IntN(4) {
		a := Access{Stream: memory.Stream{
			Addr: memory.Addr(pageBytes*int64(1+r.IntN(3)) + size*r.Int64N(3)), Stride: size * (r.Int64N(7) - 2),
			Size: size, Site: memory.Site(site), Write: r.IntN(2) == 0,
		}}
		if r.IntN(4) == 0 {
			a.Skipped = r.Uint64()
		}
		if r.IntN(5) == 0 {
			for range n {
				a.Uneven = append(a.Uneven, memory.Addr(size*r.Int64N(300)))
			}
		}
		body = append(body, a)
	}
	return body
}

func collect(screen *Screen) (*Loop, map[Dependence]bool) {
	found := map[Dependence]bool{}
	return NewLoop(screen, func(d Dependence) {
		found[Dependence{Kind: d.Kind, Earlier: d.Earlier, Later: d.Later}] = true
	}), found
}

func TestRandomLoopsAgreeWithBruteForce(t *testing.T) {
	r, clean := rand.New(rand.NewPCG(1, 2)), 0
	l, found := collect(new(Screen))
	for range 1500 {
		n := 1 + r.IntN(20)
		body := randomBody(r, n)
		clear(found)
		l.Sweep(0, n, body)
		l.End()
		if want := byteByByte(n, body); !maps.Equal(found, want) {
			t.Fatalf("%d trips of %+v: got %v, want %v", n, body, found, want)
		}
		if len(found) == 0 {
			clean++
		}
	}
	if clean < 300 || clean > 1200 {
		t.Errorf("%d of the loops carry nothing, so one answer is hardly tested", clean)
	}
}

func TestTripsFarApartStillCollide(t *testing.T) {
	l, found := collect(new(Screen))
	const n = 5 * journalEntries
	for trip := range int64(n) {
		l.Touch(trip, 1, memory.Range(memory.Addr(8*trip), 8), true)
	}
	l.Touch(n, 2, memory.Range(0, 8), false)
	l.End()
	if len(found) != 1 || !found[Dependence{Kind: Flow, Earlier: 1, Later: 2}] {
		t.Error(found)
	}
}

func TestLateAccessesAndFreedMemoryCarryNothing(t *testing.T) {
	l, found := collect(new(Screen))
	for _, write := range []bool{false, true} {
		for trip := range int64(4) {
			l.Touch(trip, 1, memory.Range(memory.Addr(8*trip), 8), write)
		}
	}
	l.Forget(0, 8)
	l.Touch(4, 2, memory.Range(0, 8), true)
	l.End()
	if len(found) > 0 {
		t.Error(found)
	}
}
