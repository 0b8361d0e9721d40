package meter

import (
	"math/bits"
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// meterLoop charges a record of a loop and any that continue it, and returns their words.
//
// An access that every trip made, at even steps, is a stream, whether or not the
// compiler could tell. The others are made singly, and only for their own trips.
func (t *trace) meterLoop(s *site, words []uint64) int {
	f := t.costOf(s)
	s.noteStart(words)
	t.fetch(f)
	work, used := t.coalesce(s, f, words)
	for i := range f.aligned {
		t.checkLoopAlignment(s, &f.aligned[i], words)
	}
	first, trips := int64(words[firstWord]), int(words[tripsWord])
	streams, n := slices.Grow(t.streams, len(f.accesses))[:f.plain], 0
	for i := range streams {
		a, stream := &f.accesses[i], &streams[n]
		host, stride := a.startIn(words, first)
		addr, ok := t.translate(host)
		if !ok {
			addr, ok = t.locate(host)
		}
		stream.Addr, stream.Stride, stream.Size, stream.Site, stream.Write = addr, stride, a.size, a.id, a.write
		if ok {
			n++
		}
	}
	t.streams = streams[:n]

	rows := words[s.words:]
	for i := f.plain; i < len(f.accesses) && trips > 0; i++ {
		t.sort(&f.accesses[i], words, rows, s.columns)
	}
	t.core.Prefetch(t.prefetches(s))
	if t.standIn != nil {
		t.standIn.Startup = startup(f, first, trips)
	}
	t.core.Overlap(f.reach, f.chases)
	t.runStreams(work, trips)
	t.core.Prefetch(false)
	if len(t.uneven) > 0 {
		t.touchRows(rows, s.columns, trips, t.core.Clock.Cycles(work.Cycles/float64(trips)))
	}
	t.core.EndOverlap()
	if words[reachWord] != 0 {
		t.touchLastTrip(f, words, rows[trips*s.columns:])
		used += s.columns
	}
	return used
}

// coalesce prices a record, and adds to it the following ones in which every
// stream carries on where it stopped, as over the rows of a sparse matrix.
func (t *trace) coalesce(s *site, f *siteCost, words []uint64) (total pipeline.Work, used int) {
	t.checkLoopBounds(s, f, words)
	total = s.priceLoop(&f.SiteCost, words)
	if t.program.audited {
		t.auditLoop(s, words)
	}
	trips := int(words[tripsWord])
	used = s.words + trips*s.columns
	for s.Arms == 0 && words[reachWord]|words[firstWord] == 0 && used < len(words) && words[used] == s.key {
		next := words[used+1:]
		more := int(next[tripsWord])
		tooLong := s.columns > 0 && trips+more > tripsPerRecord || more >= longTrips
		if tooLong || next[reachWord]|next[firstWord] != 0 || !s.continues(words, next, trips) {
			break
		}
		if t.program.audited {
			t.auditLoop(s, next)
		}
		t.checkLoopBounds(s, f, next)
		copy(words[s.words+trips*s.columns:], next[s.words:][:more*s.columns])
		total.Add(f.Body.Trips(more))
		trips, used = trips+more, used+1+s.words+more*s.columns
		words[tripsWord] = uint64(trips)
		t.core.Counters.Loops++
	}
	f.trips, f.cycles = f.trips+int64(trips), f.cycles+inParts(total.Cycles)
	t.core.Counters.Trips += int64(trips)
	if words[firstWord] == 0 {
		t.core.Counters.Loops++
	}
	return total, used
}

// continues reports whether each stream of the next record begins where it is after that many trips.
func (s *site) continues(words, next []uint64, trips int) bool {
	for i := range s.streams {
		a := &s.streams[i]
		stride := uint64(a.stride)
		if a.strideWord != 0 {
			stride = words[a.strideWord]
			if stride != next[a.strideWord] {
				return false
			}
		}
		if next[a.word] != words[a.word]+uint64(trips)*stride {
			return false
		}
	}
	return true
}

// startIn is where a stream is on a given trip, and its stride.
func (a *access) startIn(words []uint64, trip int64) (host uint64, stride int64) {
	stride = a.stride
	if a.strideWord != 0 {
		stride = int64(words[a.strideWord])
	}
	return words[a.word] + a.offset + uint64(trip*stride), stride
}

// touchLastTrip makes the accesses of a trip that left the loop early.
func (t *trace) touchLastTrip(f *siteCost, words, row []uint64) {
	trip := words[tripsWord]
	for i := range f.accesses {
		a := &f.accesses[i]
		switch {
		case a.stage >= int(words[reachWord]), a.maskWord != 0 && words[a.maskWord]>>trip&1 == 0:
		case a.inRow:
			t.touch(a.id, row[a.word]+a.offset, a.size, a.write)
		default:
			host, _ := a.startIn(words, int64(words[firstWord]+trip))
			t.touch(a.id, host, a.size, a.write)
		}
	}
}

func (s *site) priceLoop(f *pipeline.SiteCost, words []uint64) pipeline.Work {
	first, trips := int(words[firstWord]), int(words[tripsWord])
	work := pipeline.Work{Cycles: f.Body.Cycles(first + trips), Flops: f.Body.Flops * int64(trips)}
	if first != 0 {
		work.Cycles -= f.Body.Cycles(first)
	}
	var guessed uint64 // the trips of the arm before
	for i, mask := range words[s.words-len(f.Arms) : s.words] {
		taken := bits.OnesCount64(mask)
		// An arm with the same trips as the one before, or none of them, hangs on the same branch.
		if f.Lanes() == 1 && taken < trips && mask != guessed && (guessed == 0 || mask&guessed != 0) {
			work.Cycles += float64(pipeline.Mispredictions(mask, trips) * f.Model.Core.MispredictCycles)
		}
		guessed = mask
		work.Cycles += f.Arms[i].Cycles * float64(taken)
		work.Flops += f.Arms[i].Flops * int64(taken)
	}
	if reach := int(words[reachWord]); reach != 0 {
		work.Add(s.partOfTrip(f, reach))
	}
	return work
}
