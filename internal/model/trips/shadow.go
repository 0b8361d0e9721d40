package trips

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/memory"
)

const (
	pageRows  = 16
	pageBytes = pageRows * memory.RowBytes
	wholeWord = 1<<memory.WordBytes - 1
	// recentRecords is how many records are found without a search.
	recentRecords = 1 << 8
)

type words [pageRows]uint64

// shadow remembers the words that each site touched, in its latest trip and before.
type shadow struct {
	report   func(Dependence)
	reported map[Dependence]bool
	pages    map[memory.Addr]*page
	recent   *[recentRecords]*record
	trip     int64 // the latest
	incoming bool
}

type page struct {
	read, written words // by any trip
	records       []*record
}

type record struct {
	key
	page           *page
	trip           int64
	latestRows     uint16
	incoming       bool // has been reported
	latest, before words
}

type key struct {
	base  memory.Addr // of the page
	site  memory.Site
	write bool
	bytes uint8 // which bytes of each word
}

func newShadow(report func(Dependence)) shadow { return shadow{report: report} }

func (s *shadow) reset() { *s = shadow{report: s.report, incoming: s.incoming} }

func (s *shadow) touch(e *entry) {
	if e.trip < s.trip {
		return
	}
	s.trip = e.trip
	for piece := range e.Count {
		for from, to := e.Piece(piece); from < to; {
			base := from &^ (pageBytes - 1)
			end, bytes := evenPart(from, min(to, base+pageBytes))
			s.touchWords(s.find(key{base, e.site, e.write, bytes}), from-base, end-base)
			from = end
		}
	}
}

// evenPart cuts off the start of a range that has the same bytes of every word: whole words, or a part of one.
func evenPart(from, to memory.Addr) (end memory.Addr, bytes uint8) {
	word, end := from&^(memory.WordBytes-1), to&^(memory.WordBytes-1)
	if word == from && end != from {
		return end, wholeWord
	}
	end = min(to, word+memory.WordBytes)
	return end, 1<<(end-word) - 1<<(from-word)
}

func (s *shadow) find(k key) *record {
	if s.recent == nil {
		s.recent, s.pages, s.reported = new([recentRecords]*record), map[memory.Addr]*page{}, map[Dependence]bool{}
	}
	slot := &s.recent[(uint64(k.base)/pageBytes+uint64(k.site)*0x9e37)%recentRecords]
	if *slot != nil && (*slot).key == k {
		return *slot
	}
	p := s.pages[k.base]
	if p == nil {
		p = &page{}
		s.pages[k.base] = p
	}
	for _, r := range p.records {
		if r.key == k {
			*slot = r
			return r
		}
	}
	*slot = &record{key: k, page: p}
	p.records = append(p.records, *slot)
	return *slot
}

// touchWords takes offsets within the record's page.
func (s *shadow) touchWords(r *record, from, to memory.Addr) {
	p := r.page
	r.moveTo(s.trip)
	row, last, touched, tail := memory.RowsOf(from, to)
	for ; row <= last; row, touched = row+1, ^uint64(0) {
		if row == last {
			touched &= tail
		}
		if p.written[row]&touched != 0 || r.write && p.read[row]&touched != 0 {
			s.compare(r, row, touched)
		}
		if s.incoming && !r.write && !r.incoming && touched&^p.written[row] != 0 {
			r.incoming = true
			s.report(Dependence{Kind: Incoming, Earlier: r.site, Later: r.site})
		}
		r.latest[row] |= touched
		r.latestRows |= 1 << row
		if r.write {
			p.written[row] |= touched
		} else {
			p.read[row] |= touched
		}
	}
}

// moveTo makes a trip the record's latest.
func (r *record) moveTo(trip int64) {
	for ; r.trip != trip && r.latestRows != 0; r.latestRows &= r.latestRows - 1 {
		row := bits.TrailingZeros16(r.latestRows)
		r.before[row], r.latest[row] = r.before[row]|r.latest[row], 0
	}
	r.trip = trip
}

func (s *shadow) compare(later *record, row, touched uint64) {
	for _, r := range later.page.records {
		r.moveTo(s.trip)
		if !later.write && r.write && later.bytes&^r.bytes == 0 {
			touched &^= r.latest[row] // the trip reads its own value
		}
	}
	for _, r := range later.page.records {
		both := r.before[row] & touched
		if both == 0 || r.bytes&later.bytes == 0 || !r.write && !later.write {
			continue
		}
		d := Dependence{Kind: Output, Earlier: r.site, Later: later.site}
		if !later.write {
			d.Kind = Flow
		} else if !r.write {
			d.Kind = Anti
		}
		if !s.reported[d] {
			s.reported[d] = true
			word := memory.Addr(bits.TrailingZeros64(both))
			d.Addr = later.base + memory.Addr(row*memory.RowBytes) + word*memory.WordBytes
			d.Trip = s.trip
			s.report(d)
		}
	}
}

func (s *shadow) forget(f memory.Footprint) {
	for base := f.Addr &^ (pageBytes - 1); base < f.End(); base += pageBytes {
		p := s.pages[base]
		for row := 0; p != nil && row < pageRows; row++ {
			start := base + memory.Addr(row*memory.RowBytes)
			freed := f.Words(start, start+memory.RowBytes)
			for _, r := range p.records {
				r.latest[row] &^= freed
				r.before[row] &^= freed
			}
		}
	}
}
