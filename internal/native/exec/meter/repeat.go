package meter

import (
	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/pipeline"
)

// A loop that calls functions writes its records trip by trip. But if the same
// records come round again, with each address a fixed step further on, they too
// are a loop of streams, and far quicker to meter as one.
const (
	fewestRounds = 4
	// A round must be small beside the cache, for the order within it is lost.
	mostRoundRecords = 32
	mostRoundBytes   = 8 << 10
	mostRangeBytes   = 512
	// mostPatience is how many runs of a site go by between hopeless searches.
	mostPatience = 1 << 10
)

// roundRecord is one record of a round.
type roundRecord struct {
	site    *site
	at      int // where its words begin
	trips   int64
	streams int // how many there are up to its last
}

func (r roundRecord) cycles(f *pipeline.SiteCost) float64 {
	if r.site.kind == loopSite {
		return f.Body.Cycles(int(r.trips))
	}
	return blockCycles(f)
}

// meterRounds charges the rounds that begin with the first record, and returns their words, if any.
func (t *trace) meterRounds(first *site, words []uint64, calls *profile.Calls) int {
	period := t.readRound(first, words)
	end := 2 * period
	for period > 0 && end < len(words) && words[end]-words[end-period] == words[end-period]-words[end-2*period] {
		end++
	}
	if period == 0 || end < fewestRounds*period || !t.streamRound(words, period) {
		t.streams = t.streams[:0]
		first.patience = min(2*first.patience+1, mostPatience)
		first.nextSearch = first.runs + first.patience
		return 0
	}
	rounds := end / period
	first.patience = 0
	prefetched := false
	for _, r := range t.round {
		if r.site.kind == loopSite {
			r.site.noteStart(words[r.at:])
			prefetched = prefetched || t.prefetches(r.site)
		}
		if r.site.SIMD {
			t.checkLanes(r.site, words[r.at:])
		}
	}
	t.checkRounds(words, period, rounds)
	total := t.bookRounds(int64(rounds), calls)
	t.core.Counters = &t.unbooked
	t.core.Prefetch(prefetched)
	t.core.LoopOverLines(total.Cycles, total.Flops, rounds, t.streams, t.lineCounters)
	t.core.Prefetch(false)
	t.streams, t.lineCounters = t.streams[:0], t.lineCounters[:0]
	return rounds * period
}

// readRound lists the records up to the next of the first site, and returns
// their words, or 0 if they are not all blocks and plain loops.
func (t *trace) readRound(first *site, words []uint64) (period int) {
	t.round = t.round[:0]
	for period < len(words) && len(t.round) < mostRoundRecords {
		s := *t.program.slot(words[period])
		if s.key != words[period] || s.period != t.program.period {
			s = t.find(words[period])
		}
		if s == first && period > 0 {
			return period
		}
		if s.kind != blockSite && (s.kind != loopSite || s.Arms+s.columns > 0) || s.beginsStretch(words[period+1:]) {
			break
		}
		r := roundRecord{site: s, at: period + 1, trips: 1}
		if s.kind == loopSite {
			r.trips = int64(words[r.at+tripsWord])
		}
		t.round, period = append(t.round, r), r.at+s.words
	}
	return 0
}

// streamRound makes a stream of each access, if the first two rounds differ only in short ranges of bytes.
func (t *trace) streamRound(words []uint64, period int) bool {
	var bytes int64
	code := 0
	for n, r := range t.round {
		now, next := words[r.at:], words[r.at+period:]
		if words[r.at-1] != words[r.at-1+period] || r.site.kind == loopSite && !wholeAndAlike(now, next) {
			return false
		}
		f := t.costOf(r.site)
		for i := range f.accesses {
			a := &f.accesses[i]
			host, stride := a.startIn(now, 0)
			then, later := a.startIn(next, 0)
			size := a.size + stride*(r.trips-1)
			bytes += size
			if stride != later || stride < 0 || stride > a.size || size > mostRangeBytes || bytes > mostRoundBytes {
				return false
			}
			t.stream(a.id, host, int64(then-host), size, a.write)
		}
		t.round[n].streams = len(t.streams)
		code += f.codeBytes
		if code > mostRoundBytes || !staysAligned(f, now, next) {
			return false
		}
	}
	return true
}

func wholeAndAlike(now, next []uint64) bool {
	return now[firstWord]|now[reachWord]|next[firstWord]|next[reachWord] == 0 && now[tripsWord] == next[tripsWord]
}

// bookRounds prices the rounds, and gives each record its share on its own line.
func (t *trace) bookRounds(rounds int64, calls *profile.Calls) (total pipeline.Work) {
	for _, r := range t.round {
		f, counters := t.costOf(r.site), calls.Reach(&r.site.trail)
		t.program.watch(r.site, counters)
		t.fetch(f)
		p := pipeline.Work{Cycles: r.cycles(&f.SiteCost) * float64(rounds), Flops: f.Body.Flops * r.trips * rounds}
		if t.program.audited {
			t.audit(r.site, counters, rounds, r.cycles)
		}
		if r.site.kind == loopSite {
			f.trips, f.cycles = f.trips+r.trips*rounds, f.cycles+inParts(p.Cycles)
			counters.Loops, counters.Trips = counters.Loops+rounds, counters.Trips+r.trips*rounds
		}
		counters.Compute, counters.Flops = counters.Compute+t.core.Clock.Cycles(p.Cycles), counters.Flops+p.Flops
		for len(t.lineCounters) < r.streams {
			t.lineCounters = append(t.lineCounters, counters)
		}
		r.site.runs += rounds
		total.Add(p)
	}
	return total
}
