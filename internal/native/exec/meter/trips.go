package meter

import (
	"strings"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/trips"
	"github.com/swrun/swrun/internal/native/exec/layout"
)

// markWords is the room for marks in a trace, which do not count against its limit.
// A record of four words can stand for 64 trips, each with a mark.
const markWords = 20 * traceWords

// effect is what a site means to the record of a shared loop's trips.
type effect uint8

const (
	noEffect effect = iota
	// These are the marks; see the plugin's marks.cc.
	sharesAmongThreads
	sharesAmongTeams
	sharesAmongBoth
	beginsTrip
	leavesLoop
	beginsBlindSection
	asksForThread

	// These are other sites.
	takesMemory
	takesLock
	opensLock
	synchronises
	countsAtomically
)

func (s *site) findEffect() effect {
	name := s.Callee
	has := func(part string) bool { return strings.Contains(name, part) }
	switch {
	case s.kind == markSite:
		return map[string]effect{
			"threads": sharesAmongThreads, "teams": sharesAmongTeams, "share": sharesAmongBoth, "trip": beginsTrip,
			"leave": leavesLoop, "blind": beginsBlindSection, "personal": asksForThread,
		}[s.Action]
	case s.kind == librarySite:
	case s.Personal:
		return asksForThread
	case s.kind == orderedSite && s.Order == "relaxed":
		return countsAtomically
	case s.kind == orderedSite || has("GOMP_critical") && has("start") || has("omp_set_") || has("omp_test_"):
		return takesLock
	case has("GOMP_critical") || has("omp_unset_"):
		return opensLock
	case has("GOMP_") && !has("GOMP_loop_") || has("swrun_") && !has("swrun_simd") || has("athread"):
		return synchronises
	case has("alloc") || has("memalign") || has("dup") || has("_gfortran_internal_pack") || strings.HasPrefix(name, "_Z"):
		return takesMemory
	}
	return noEffect
}

// tripState is a core's place in the shared loop that it is recording.
type tripState struct {
	// blind says that it is in a blind section, whose accesses the lock keeps apart.
	blind     bool
	trip      int64
	series    []trips.Access
	scattered []memory.Addr
}

// followTrips shows the checks the trips of shared loops, and returns the trace without its marks.
func (t *trace) followTrips(words []uint64) []uint64 {
	record, kept := t.runner.Check.Trips(), 0
	for at := 0; at < len(words); {
		s := *t.program.slot(words[at])
		if s.key != words[at] {
			s = t.find(words[at])
		}
		body, length := words[at+1:], 1+s.words
		switch {
		case s.columns > 0:
			length += s.columns * int(body[tripsWord]+min(body[reachWord], 1))
		case s.kind == librarySite:
			length += s.libraryWords(body)
		}
		if record != nil && !t.blind && len(s.Accesses) > 0 {
			t.recordTrips(record, s, body)
		}
		if s.effect != noEffect {
			record = t.takeEffect(s.effect, record)
		}
		if s.kind != markSite {
			if kept != at {
				copy(words[kept:], words[at:at+length])
			}
			kept += length
		}
		at += length
	}
	return words[:kept]
}

func (t *trace) takeEffect(e effect, record *trips.Loop) *trips.Loop {
	checks := t.runner.Check
	switch e {
	case beginsTrip:
		t.trip++
		return record
	case sharesAmongThreads, sharesAmongTeams:
		t.trip, t.blind = 0, false
		checks.BeginTrips(e == sharesAmongTeams)
	case sharesAmongBoth:
		checks.Share()
	case beginsBlindSection:
		t.blind = true
		checks.NextSectionIsBlind()
	case opensLock:
		t.blind = false
	case takesMemory:
		checks.Allocates()
	case leavesLoop, synchronises:
		checks.EndTrips()
	case takesLock, countsAtomically: // by which a thread can pick a slot of its own
		if !t.blind && (record == nil || e == takesLock) {
			checks.EndTrips()
			checks.OwnsData()
		}
	case asksForThread:
		checks.OwnsData()
		checks.EndTrips()
	}
	return checks.Trips()
}

// sharedAddress is the simulated address of main memory that threads can share.
func sharedAddress(host uint64) (memory.Addr, bool) {
	return memory.Addr(host - layout.MainBase), layout.Main().Holds(host) && !layout.CPEStacks().Holds(host)
}

func (t *trace) recordTrips(record *trips.Loop, s *site, words []uint64) {
	accesses := t.costOf(s).accesses
	if s.kind == blockSite {
		for i := range accesses {
			a := &accesses[i]
			if addr, ok := sharedAddress(words[a.word] + a.offset); ok {
				record.Touch(t.trip, a.id, memory.Range(addr, a.size), a.write)
			}
		}
		return
	}
	first, n := int64(words[firstWord]), int(words[tripsWord])
	if n == 0 {
		return
	}
	if !s.Shared {
		t.recordInnerLoop(record, s, accesses, words)
		return
	}
	series := t.seriesOf(s, accesses, words, sharedAddress)
	if !s.Encloses {
		record.Sweep(first, n, series)
		return
	}
	for trip := range n { // they come after the records of their inner loops
		for i := range series {
			if f, made := series[i].At(trip); made {
				record.Touch(first+int64(trip), series[i].Site, f, series[i].Write)
			}
		}
	}
}

func (t *trace) recordInnerLoop(record *trips.Loop, s *site, accesses []access, words []uint64) {
	n, plain := int(words[tripsWord]), t.costOf(s).plain
	for i := range accesses[:plain] {
		a := &accesses[i]
		host, stride := a.startIn(words, int64(words[firstWord]))
		if addr, ok := sharedAddress(host); ok {
			stream := memory.Stream{Addr: addr, Stride: stride, Size: a.size}
			record.Touch(t.trip, a.id, stream.Footprint(n), a.write)
		}
	}
	for i := plain; i < len(accesses); i++ {
		// A gather costs the simulator so little that recording each element would double its time.
		if a := accesses[i : i+1]; !a[0].inRow || a[0].write {
			if series := t.seriesOf(s, a, words, sharedAddress); len(series) > 0 {
				record.Whole(t.trip, n, &series[0])
			}
		}
	}
}

// seriesOf lists the accesses of a loop's record that place gives an address. It lasts until the next call.
func (t *trace) seriesOf(
	s *site, accesses []access, words []uint64, place func(host uint64) (memory.Addr, bool),
) []trips.Access {
	n := int(words[tripsWord])
	t.series, t.scattered = t.series[:0], t.scattered[:0]
	for i := range accesses {
		a := &accesses[i]
		one := trips.Access{Stream: memory.Stream{Size: a.size, Site: a.id, Write: a.write}}
		if a.maskWord != 0 {
			one.Skipped = ^words[a.maskWord]
		}
		placed := true
		if a.inRow {
			start := len(t.scattered)
			for trip := range n {
				addr, ok := place(words[s.words+trip*s.columns+a.word] + a.offset)
				if !ok {
					one.Skipped |= 1 << trip
				}
				t.scattered = append(t.scattered, addr)
			}
			one.Uneven = t.scattered[start:]
		} else {
			var host uint64
			host, one.Stride = a.startIn(words, int64(words[firstWord]))
			one.Addr, placed = place(host)
			placed = placed && one.Addr+memory.Addr(one.Stride*int64(n)) >= 0 &&
				one.Addr+memory.Addr(one.Stride*int64(n)) < memory.Limit
		}
		if placed {
			t.series = append(t.series, one)
		}
	}
	return t.series
}
