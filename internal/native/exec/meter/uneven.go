package meter

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/native/exec/layout"
)

// unevenAccess is an access of a loop that cannot be a stream, with the trips that made it.
type unevenAccess struct {
	*access
	trips uint64
}

// sort decides how to make an access that is in an arm, or in the rows.
func (t *trace) sort(a *access, words, rows []uint64, width int) {
	trips := int(words[tripsWord])
	every := ^uint64(0) >> ((tripsPerRecord - trips) & 63)
	made := every
	if a.maskWord != 0 {
		made &= words[a.maskWord]
	}
	switch {
	case made == 0:
	case !a.inRow:
		if host, stride := a.startIn(words, int64(words[firstWord])); made == every {
			t.stream(a.id, host, stride, a.size, a.write)
		} else {
			t.touchRuns(a, host, stride, made)
		}
	case made == every && isEven(rows[a.word:], width, trips):
		t.stream(a.id, rows[a.word]+a.offset, int64(rows[a.word+width]-rows[a.word]), a.size, a.write)
	default:
		t.uneven = append(t.uneven, unevenAccess{a, made})
	}
}

// isEven reports whether a column of the rows steps evenly. Two addresses are
// no evidence, for they may not even be in the same memory.
func isEven(column []uint64, width, trips int) bool {
	for at := 2 * width; at < trips*width; at += width {
		if column[at]-column[at-width] != column[width]-column[0] {
			return false
		}
	}
	return trips > 2
}

// touchRuns makes the accesses of a stream that only some trips followed.
func (t *trace) touchRuns(a *access, host uint64, stride int64, trips uint64) {
	dense := t.cached && max(stride, -stride) <= a.size
	for trips != 0 {
		from, run := bits.TrailingZeros64(trips), 1
		if dense {
			run = bits.TrailingZeros64(^(trips >> from))
		}
		trips &^= (1<<run - 1) << from
		span := stride * int64(run-1)
		t.touch(a.id, host+uint64(int64(from)*stride+min(span, 0)), a.size+max(span, -span), a.write)
	}
}

// touchRows makes the gathers and scatters, trip by trip. Each trip has that much work.
func (t *trace) touchRows(rows []uint64, width, trips int, work engine.Time) {
	uneven := t.uneven
	t.uneven = t.uneven[:0]
	if a := uneven[0]; len(uneven)*width == 1 && !a.write && bits.OnesCount64(a.trips) == trips {
		t.gather(a.access, rows[:trips], work)
		return
	}
	for trip := range trips {
		row := rows[trip*width:]
		t.core.Gather(work)
		for _, a := range uneven {
			if a.trips>>trip&1 == 0 {
				continue
			}
			if addr, ok := t.translate(row[a.word] + a.offset); ok {
				t.core.Access(a.id, addr, a.size, a.write)
			} else {
				t.touch(a.id, row[a.word]+a.offset, a.size, a.write)
			}
		}
	}
}

// gather is the quick way with a loop's only uneven access, if every trip loads it.
func (t *trace) gather(a *access, hosts []uint64, work engine.Time) {
	if t.core.QueueGather(a.offset-layout.MainBase, hosts, a.size, work) {
		return
	}
	for at := 0; at < len(hosts); at++ {
		hits := t.core.GatherHits(a.id, a.offset-layout.MainBase, hosts[at:], a.size)
		at += hits
		t.core.Gather(work * engine.Time(hits+1))
		if at < len(hosts) {
			t.touch(a.id, hosts[at]+a.offset, a.size, false)
		}
	}
}
