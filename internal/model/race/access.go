package race

import "github.com/swrun/swrun/internal/model/memory"

// Route is how an access reaches main memory.
type Route uint8

// The routes.
const (
	Cached Route = iota // through a CPE's private cache
	Direct              // uncached, or from the MPE, whose caches are coherent
	DMA
	Atomic
	FlushingAtomic // agrees with its own core's cache
)

func (r Route) atomic() bool { return r >= Atomic }

// seesOwnCache reports whether an access and its core's cached ones need no flush between them.
func (r Route) seesOwnCache() bool { return r == Cached || r == FlushingAtomic }

// Ticket names a transfer that its core has not yet waited for. Zero is none.
type Ticket uint32

// Access says who touches memory, and how.
type Access struct {
	Clock  *Clock
	Site   memory.Site
	Route  Route
	Write  bool
	Ticket Ticket
}

const wholeWord = 1<<memory.WordBytes - 1

// Touch checks an access against the earlier ones, and remembers it.
func (s *Shadow) Touch(a Access, f memory.Footprint) {
	key := recordKey{
		site: a.Site, epoch: a.Clock.epoch, ticket: a.Ticket, route: a.Route, write: a.Write, bytes: wholeWord,
	}
	if (int64(f.Addr)|f.Size|f.Pitch)%memory.WordBytes == 0 {
		s.touchWords(a.Clock, key, f)
		return
	}
	for i := range f.Count {
		for from, to := f.Piece(i); from < to; {
			var end memory.Addr
			end, key.bytes = evenPart(from, to)
			s.touchWords(a.Clock, key, memory.Range(from, int64(end-from)))
			from = end
		}
	}
}

// evenPart cuts off the start of a range that has the same bytes of every word:
// whole words, or a part of one.
func evenPart(from, to memory.Addr) (end memory.Addr, bytes uint8) {
	word, end := from&^(memory.WordBytes-1), to&^(memory.WordBytes-1)
	if word == from && end != from {
		return end, wholeWord
	}
	end = min(to, word+memory.WordBytes)
	return end, 1<<(end-word) - 1<<(from-word)
}

func (s *Shadow) touchWords(c *Clock, key recordKey, f memory.Footprint) {
	s.follow(c, key)
	small := key.route == Cached && f.Count == 1 && f.Size < pageBytes
	s.eachPage(f, func(base memory.Addr) {
		p := s.page(base)
		own := p.party(c)
		r := own.find(p, key)
		// A shortcut in a crowd is costly, so it waits for a second access.
		opens := small && (r != nil || len(p.holders) == 0)
		// If the record has the words, they were checked, and whoever came since checked against them.
		if r == nil || !s.mask.within(&r.words) || own.mixesRoutes(key) {
			_, written := s.mask.common(&p.written, p.wroteRows)
			if written || key.write && p.readRows&s.mask.rows != 0 {
				s.check(p, own, key)
			}
			r = s.remember(p, own, key)
		}
		if own.latest != nil {
			own.latest.follower = r
		}
		own.latest = r
		if opens {
			s.open(p, own, r)
		}
	})
}

// find tries a guess first, since a long kernel has many lines, and goes through them in the same order.
func (p *party) find(in *page, key recordKey) *record {
	if p.latest != nil {
		if r := p.latest.follower; r != nil && r.page == in && r.clock == p.clock && r.recordKey == key {
			return r
		}
	}
	for r := p.records; r != nil && r.epoch == key.epoch; r = r.next {
		if r.recordKey == key {
			return r
		}
	}
	return nil
}

// mixesRoutes reports whether the core could conflict with itself in this epoch.
func (p *party) mixesRoutes(key recordKey) bool {
	if !p.bypasses && key.route.seesOwnCache() {
		return false
	}
	for r := p.records; r != nil && r.epoch == key.epoch; r = r.next {
		if r.route != key.route && (!r.route.seesOwnCache() || !key.route.seesOwnCache()) {
			return true
		}
	}
	return false
}

// remember adds s.mask to the core's record. The core's older records from the
// same line lose those words: whatever races with them races with this one.
func (s *Shadow) remember(p *page, own *party, key recordKey) *record {
	m := &s.mask
	var r *record
	var cached uint16
	older := 0
	for link := &own.records; *link != nil; {
		old := *link
		if old.epoch > own.clock.flushed {
			cached |= old.cachedRows
		}
		if old.recordKey == key {
			r = old
		} else if old.supersededBy(key) {
			m.removeFrom(old)
			older++
		}
		if old != r && old.spent(own.clock) {
			s.free(link)
		} else {
			link = &old.next
		}
	}
	if r == nil {
		if older > 1 {
			own.compact(key)
		}
		if s.coarse && older >= coarseRecords {
			own.backdate(key)
			s.forgot = true
		}
		r = s.newRecord(p, own, key)
	}
	m.addTo(&r.words)
	p.holders.add(int(own.place), m)
	r.rows |= m.rows
	if fresh := m.rows &^ cached; key.route == Cached && fresh != 0 {
		r.cachedRows |= fresh
		r.knew = own.clock.view
	}
	if key.write {
		m.addTo(&p.written)
		own.wroteRows |= m.rows
		p.wroteRows |= m.rows
	} else {
		p.readRows |= m.rows
		own.readRows |= m.rows
	}
	return r
}

func (k recordKey) supersededBy(later recordKey) bool {
	return k.ticket == 0 && later.ticket == 0 && k.site == later.site &&
		k.write == later.write && k.route == later.route && k.bytes == later.bytes
}

// spent reports whether a record has nothing left to tell.
func (r *record) spent(owner *Clock) bool {
	return r.rows == 0 && (r.cachedRows == 0 || r.epoch <= owner.flushed)
}

// Complete notes that the core has waited for a transfer. From here on it
// counts as an ordinary access of the core's present epoch.
func (s *Shadow) Complete(a Access, f memory.Footprint) {
	c := a.Clock
	s.end()
	s.eachPage(f, func(base memory.Addr) {
		p := s.find(base)
		if p == nil {
			return
		}
		own := p.party(c)
		for r := own.records; r != nil; r = r.next {
			if r.ticket == a.Ticket {
				s.mask.removeFrom(r)
			}
		}
		s.remember(p, own, recordKey{site: a.Site, epoch: c.epoch, route: DMA, write: a.Write, bytes: wholeWord})
	})
}

// Forget clears a range that is freed or reused, such as a stack frame.
func (s *Shadow) Forget(addr memory.Addr, size int64) {
	s.end()
	s.eachPage(memory.Range(addr, size), func(base memory.Addr) {
		p := s.find(base)
		if p == nil {
			return
		}
		for _, party := range p.parties {
			for r := party.records; r != nil; r = r.next {
				s.mask.removeFrom(r)
			}
		}
	})
}

// Evict notes that a core has written back and dropped the lines of a range:
// its cached writes there count from now on as direct ones.
func (s *Shadow) Evict(c *Clock, addr memory.Addr, size int64) {
	s.end()
	c.epoch++
	from, to := addr&^(memory.RowBytes-1), (addr+memory.Addr(size)+memory.RowBytes-1)&^(memory.RowBytes-1)
	s.eachPage(memory.Range(from, int64(to-from)), func(base memory.Addr) {
		if p := s.find(base); p != nil {
			s.evictRows(p, p.party(c), s.mask.rows)
		}
	})
}

func (s *Shadow) evictRows(p *page, own *party, rows uint16) {
	var written []record
	for r := own.records; r != nil; r = r.next {
		r.cachedRows &^= rows
		if r.route == Cached && r.write && r.epoch > own.clock.flushed && r.rows&rows != 0 {
			written = append(written, *r)
			s.mask.removeFrom(r)
		}
	}
	for _, r := range written {
		s.mask = mask{r.rows & rows, r.words}
		s.remember(p, own, recordKey{site: r.site, epoch: own.clock.epoch, route: Direct, write: true, bytes: r.bytes})
	}
}
