package meter

import "math/bits"

// unevenAccess is an access of a loop that cannot be a stream, with the trips that made it.
type unevenAccess struct {
	*access
	trips uint64
}

// replayLoop charges one record of a loop, and returns the number of words in its rows.
//
// An access that every trip made, at even steps, is a stream, whether or not the
// compiler could tell. The others are made singly, and only for their own trips.
func (t *trace) replayLoop(s *site, words []uint64) int {
	f := t.tariff(s)
	first, trips, reach := int64(words[firstWord]), int(words[tripsWord]), int(words[reachWord])
	rows := words[s.words:][:(trips+min(reach, 1))*s.columns]
	every := uint64(1)<<trips - 1 // only records of up to 64 trips have masks or rows

	for i := range f.accesses {
		a := &f.accesses[i]
		made, extra := every, a.stage < reach
		if a.maskWord != 0 {
			made = words[a.maskWord]
			extra = made&^every != 0
		}
		var host uint64
		stride, even := a.stride, trips > 0 && made&every == every
		switch {
		case !a.inRow:
			if a.strideWord != 0 {
				stride = int64(words[a.strideWord])
			}
			host = words[a.word] + uint64(first*stride)
		case even:
			host = rows[a.word]
			stride, even = evenStride(rows[a.word:], s.columns, trips)
		}
		switch {
		case even:
			t.stream(a.id, host+a.offset, stride, a.size, a.write)
		case made&every == 0:
		case a.inRow:
			t.uneven = append(t.uneven, unevenAccess{a, made & every})
		default:
			t.touchRuns(a, host, stride, made&every)
		}
		if extra {
			if host += uint64(int64(trips) * stride); a.inRow {
				host = rows[trips*s.columns+a.word]
			}
			t.touch(a.id, host+a.offset, a.size, a.write)
		}
	}
	t.runStreams(t.priceLoop(s, f, words), trips)
	if len(t.uneven) > 0 {
		t.touchRows(rows, s.columns, trips)
	}
	return len(rows)
}

func (t *trace) priceLoop(s *site, f *tariff, words []uint64) price {
	first, trips := int(words[firstWord]), int(words[tripsWord])
	p := price{f.cost.Cycles(first+trips) - f.cost.Cycles(first), f.cost.Flops * int64(trips)}
	for i, mask := range words[s.words-len(f.arms) : s.words] {
		taken := bits.OnesCount64(mask)
		p.cycles += f.arms[i].cycles * float64(taken)
		p.flops += f.arms[i].flops * int64(taken)
	}
	if reach := int(words[reachWord]); reach != 0 {
		part := f.partOfTrip(s, reach, t.core.Pipeline)
		p.cycles, p.flops = p.cycles+part.cycles, p.flops+part.flops
	}
	f.trips, f.cycles = f.trips+int64(trips), f.cycles+p.cycles
	return p
}

// evenStride reports whether a column of the rows steps evenly, and by how much.
// Two addresses are no evidence, for they may not even be in the same memory.
func evenStride(column []uint64, width, trips int) (stride int64, even bool) {
	if trips < 3 {
		return 0, false
	}
	step, next := column[width]-column[0], column[width]
	for at := 2 * width; at < trips*width; at += width {
		if next += step; column[at] != next {
			return 0, false
		}
	}
	return int64(step), true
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
		t.touch(a.id, host+a.offset+uint64(int64(from)*stride+min(span, 0)), a.size+max(span, -span), a.write)
	}
}

// touchRows makes the gathers and scatters, trip by trip.
func (t *trace) touchRows(rows []uint64, width, trips int) {
	if a := t.uneven[0]; len(t.uneven) == 1 {
		for left := a.trips; left != 0; left &= left - 1 {
			if addr, ok := t.translate(rows[bits.TrailingZeros64(left)*width+a.word] + a.offset); ok {
				t.core.Access(a.id, addr, a.size, a.write)
			}
		}
		trips = 0
	}
	for trip := range trips {
		row := rows[trip*width:]
		for _, a := range t.uneven {
			if addr, ok := t.translate(row[a.word] + a.offset); ok && a.trips>>trip&1 != 0 {
				t.core.Access(a.id, addr, a.size, a.write)
			}
		}
	}
	t.uneven = t.uneven[:0]
}
