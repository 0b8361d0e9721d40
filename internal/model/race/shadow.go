package race

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// The shadow's own grain, whatever the chip's line size: a row is 64 words.
const (
	pageRows  = 16
	pageBytes = pageRows * memory.RowBytes
	leafPages = 1 << 13
)

type words [pageRows]uint64

// Shadow remembers who has touched which words since the last Reset. It keeps
// a bitmap for each page, core and source line, so a loop costs it a few
// operations for every 4 KB, and memory follows what one launch touches.
type Shadow struct {
	report func(Conflict)
	// private reports whether tasks, or else teams, may take turns at an address without sharing it.
	private func(addr memory.Addr, teams bool) bool

	directory [memory.Limit / pageBytes / leafPages]*[leafPages]*page
	used      []*page
	pages     pool[page]
	records   pool[record]
	spare     *record
	mask      mask
	coarse    bool
	forgot    bool // it has ever dated an access back, or dropped it
	shortcuts
}

type page struct {
	addr                memory.Addr
	readRows, wroteRows uint16
	parties             []party
	holders             holders
	places              [64]uint8 // where in parties each core probably is
	written             words
}

// party is one core's records in a page.
type party struct {
	clock               *Clock
	readRows, wroteRows uint16
	place               uint16 // in the page's parties, as of its latest lookup
	bypasses            bool   // it has had a record of a route that does not see its own cache
	mixed               bool   // it has had records of several tasks, or any that was not cached
	records             *record
	latest              *record // that was looked up
}

// record is the words of a page that one source line touched in one epoch.
type record struct {
	next *record
	// follower was looked up after it last time. It may have gone since, which its page and clock tell.
	follower *record
	page     *page
	clock    *Clock
	recordKey
	rows uint16 // those with any of the words
	// cachedRows has the rows that this record brought into the core's cache,
	// and knew is what the core had been told by then.
	cachedRows uint16
	opened     bool // by a shortcut
	knew       view
	at         taskStep
	words      words
}

type recordKey struct {
	site   memory.Site
	epoch  uint32
	ticket Ticket
	route  Route
	write  bool
	bytes  uint8 // which bytes of each word
}

// NewShadow returns an empty shadow.
func NewShadow(report func(Conflict)) *Shadow {
	return &Shadow{report: report, shortcuts: shortcuts{turn: 1}}
}

func (s *Shadow) entry(addr memory.Addr) **page {
	number := uint64(addr) / pageBytes
	leaf := &s.directory[number/leafPages]
	if *leaf == nil {
		*leaf = new([leafPages]*page)
	}
	return &(*leaf)[number%leafPages]
}

func (s *Shadow) find(addr memory.Addr) *page {
	number := uint64(addr) / pageBytes
	if leaf := s.directory[number/leafPages]; leaf != nil {
		return leaf[number%leafPages]
	}
	return nil
}

func (s *Shadow) page(addr memory.Addr) *page {
	entry := s.entry(addr)
	if *entry == nil {
		p := s.pages.take()
		*p = page{addr: addr, parties: p.parties[:0], holders: p.holders[:0]}
		*entry = p
		s.used = append(s.used, p)
	}
	return *entry
}

func (p *page) party(c *Clock) *party {
	place := &p.places[uint(c.core)%uint(len(p.places))]
	i := int(*place)
	if i >= len(p.parties) || p.parties[i].clock != c {
		i = slices.IndexFunc(p.parties, func(other party) bool { return other.clock == c })
		if i < 0 {
			i, p.parties = len(p.parties), append(p.parties, party{clock: c})
		}
		*place = uint8(i)
	}
	p.parties[i].place = uint16(i)
	return &p.parties[i]
}

func (s *Shadow) newRecord(p *page, owner *party, key recordKey) *record {
	r := s.spare
	if r != nil {
		s.spare = r.next
	} else {
		r = s.records.take()
	}
	*r = record{next: owner.records, page: p, clock: owner.clock, recordKey: key, at: owner.clock.at}
	owner.mixed = owner.mixed || key.route != Cached || r.next != nil && r.next.at.task != r.at.task
	owner.records = r
	owner.bypasses = owner.bypasses || !key.route.seesOwnCache()
	return r
}

// free unlinks a record, and keeps it for reuse.
func (s *Shadow) free(link **record) {
	r := *link
	*link, r.next, s.spare = r.next, s.spare, r
	r.page, r.knew = nil, nil
}

// Wrote reports whether any word of a range within one row has been written.
func (s *Shadow) Wrote(addr memory.Addr, size int64) bool {
	p := s.find(addr)
	if p == nil {
		return false
	}
	row := addr &^ (memory.RowBytes - 1)
	return p.written[addr%pageBytes/memory.RowBytes]&memory.Range(addr, size).Words(row, row+memory.RowBytes) != 0
}

// Reset forgets everything. It is for when all that happened so far is ordered
// before, and visible to, all that is to come.
func (s *Shadow) Reset() {
	s.unlist()
	s.pages.reset()
	s.records.reset()
	s.spare, s.coarse = nil, false
}

func (s *Shadow) unlist() {
	s.end()
	for _, p := range s.used {
		*s.entry(p.addr) = nil
	}
	s.used = s.used[:0]
}

// pool hands out values in slabs that it reuses after a reset.
type pool[T any] struct {
	slabs []*[slab]T
	taken int
}

const slab = 256

func (p *pool[T]) take() *T {
	if p.taken == len(p.slabs)*slab {
		p.slabs = append(p.slabs, new([slab]T))
	}
	p.taken++
	return &p.slabs[(p.taken-1)/slab][(p.taken-1)%slab]
}

func (p *pool[T]) reset() { p.taken = 0 }
