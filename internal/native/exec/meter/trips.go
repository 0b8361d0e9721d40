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
	case has("alloc") || has("memalign") || has("dup") || has("_gfortran_internal_pack") ||
		strings.HasPrefix(name, "_Z"):
		return takesMemory
	}
	return noEffect
}

// tripState is a core's place in the shared loop that it is recording.
type tripState struct {
	// blind says that it is in a blind section, whose accesses the lock keeps apart.
	blind bool
	// touchedInside says that other records than the loop's own have added to its trips.
	touchedInside bool
	trip          int64
	series        []trips.Access
	scattered     []memory.Addr
}

// followTrips shows the checks the trips of shared loops, and returns the trace without its marks.
func (t *trace) followTrips(words []uint64) []uint64 {
	record, kept, unmoved := t.runner.Check.Trips(), 0, 0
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
		if record != nil && !t.blind && s.kind <= loopSite {
			if s.followed.known != len(t.program.stored)+1 {
				t.follow(s, body)
			}
			if len(s.followed.accesses) > 0 {
				t.recordTrips(record, s, body)
			}
		}
		if s.effect == beginsTrip {
			t.trip++
		} else if s.effect != noEffect {
			record = t.takeEffect(s.effect, record)
		}
		if s.kind == markSite {
			kept, unmoved = kept+copy(words[kept:], words[unmoved:at]), at+length
		}
		at += length
	}
	if unmoved == 0 {
		return words
	}
	return words[:kept+copy(words[kept:], words[unmoved:])]
}

func (t *trace) takeEffect(e effect, record *trips.Loop) *trips.Loop {
	checks := t.runner.Check
	switch e {
	case sharesAmongThreads, sharesAmongTeams:
		t.trip, t.blind, t.touchedInside = 0, false, false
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

// followed is the accesses of a site that go into the record of trips: the stores to shared memory, and the loads
// of the variables that its function stores to there. Recording every load would double the simulator's time.
type followed struct {
	accesses []access
	known    int    // how many such variables the program had when they were chosen, plus 1
	own      []bool // which of all its accesses are to the thread's own memory
}

// storedVariable is one that a function has stored to in a shared loop.
type storedVariable struct{ owner, name string }

// follow chooses them anew. Where a construct's own store goes to the thread's stack once, it always does.
func (t *trace) follow(s *site, words []uint64) {
	p, f, all := t.program, &s.followed, t.costOf(s).accesses
	variable := func(a *access) storedVariable { return storedVariable{s.Owner, p.places[a.id].variable} }
	if f.known == 0 {
		f.own = make([]bool, len(all))
		for i := range all {
			a := &all[i]
			_, shared := sharedAddress(words[a.word] + a.offset)
			f.own[i] = len(s.Directive) > 0 && !a.inRow && !shared
			if a.write && !f.own[i] {
				p.stored[variable(a)] = true
			}
		}
	}
	f.accesses, f.known = f.accesses[:0], len(p.stored)+1
	for i := range all {
		if !f.own[i] && p.stored[variable(&all[i])] {
			f.accesses = append(f.accesses, all[i])
		}
	}
}

func (t *trace) recordTrips(record *trips.Loop, s *site, words []uint64) {
	accesses := s.followed.accesses
	if s.kind == blockSite {
		t.touchedInside = true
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
	if !t.touchedInside {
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
	n := int(words[tripsWord])
	t.touchedInside = true
	for i := range accesses {
		a := &accesses[i]
		if !a.isPlain() {
			if series := t.seriesOf(s, accesses[i:i+1], words, sharedAddress); len(series) > 0 {
				record.Whole(t.trip, n, &series[0])
			}
			continue
		}
		host, stride := a.startIn(words, int64(words[firstWord]))
		stream := memory.Stream{Stride: stride, Size: a.size}
		var shared bool
		stream.Addr, shared = sharedAddress(host)
		if f := stream.Footprint(n); shared && f.Addr >= 0 && f.End() <= memory.Limit {
			record.Touch(t.trip, a.id, f, a.write)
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
