package race

import "github.com/swrun/swrun/internal/model/memory"

const (
	shortcutBits = 9
	openRows     = 1 << 10
)

// shortcuts let small cached accesses go straight into their records. A core
// cannot conflict with its own cached accesses, so while it alone is at work,
// in one epoch, the rows that held nothing else to compare with stay that way.
type shortcuts struct {
	clock *Clock
	epoch uint32
	turn  uint64 // counts the changes of core and epoch
	table [1 << shortcutBits]shortcut
	rows  [openRows]openRow
}

// openRow is the shortest way of all, to a row that a shortcut has been to.
type openRow struct {
	tag            uint64
	site           memory.Site
	words, written *uint64 // written is nil for a read
}

// Lane is a source line's way to its open rows, for as long as its core goes on running in one epoch.
type Lane struct {
	rows *[openRows]openRow
	site memory.Site
	tag  uint64 // 0 matches no row
}

// Lane returns the lane of a line's cached reads or writes.
func (s *Shadow) Lane(c *Clock, site memory.Site, write bool) Lane {
	if s.clock != c || s.epoch != c.epoch {
		return Lane{&s.rows, site, 0}
	}
	if write {
		return Lane{&s.rows, site, s.turn<<33 | 1<<32}
	}
	return Lane{&s.rows, site, s.turn << 33}
}

func (l Lane) row(addr memory.Addr) *openRow {
	return &l.rows[(uint64(addr)/memory.RowBytes+uint64(l.site)*0x9e37)%openRows]
}

// Add records whole words, the first of them at addr, if their row is open. See Words.
func (l Lane) Add(addr memory.Addr, words uint64) bool {
	r := l.row(addr)
	if r.tag != l.tag|uint64(addr)/memory.RowBytes || r.site != l.site {
		return false
	}
	*r.words |= words
	if r.written != nil {
		*r.written |= words
	}
	return true
}

// Words returns the words of a row that an access touches, or 0 unless it is whole words of one row.
func Words(addr memory.Addr, size int64) uint64 {
	if (int64(addr)|size)%memory.WordBytes != 0 || uint64(addr)%memory.RowBytes+uint64(size) > memory.RowBytes {
		return 0
	}
	return ^uint64(0) >> (-(uint64(size) / memory.WordBytes) % 64) << (uint64(addr) / memory.WordBytes % 64)
}

type shortcut struct {
	site   memory.Site
	tag    memory.Addr
	turn   uint64
	page   *page
	own    *party
	record *record
	clear  uint16 // rows
}

// tagOf packs a page with the kind of access.
func tagOf(addr memory.Addr, write bool, bytes uint8) memory.Addr {
	tag := addr&^(pageBytes-1) | memory.Addr(bytes)<<1
	if write {
		tag++
	}
	return tag
}

func (s *shortcuts) slot(site memory.Site, tag memory.Addr) *shortcut {
	return &s.table[(uint64(site)<<32+uint64(tag))*0x9e3779b97f4a7c15>>(64-shortcutBits)]
}

// end closes every shortcut.
func (s *shortcuts) end() {
	s.clock = nil
	s.turn++
	if s.turn == 1<<31 { // the most that a row's tag holds
		*s = shortcuts{turn: 1}
	}
}

// touchShortest is Touch, by a shortcut where there can be one.
func (s *Shadow) touchShortest(a Access, f memory.Footprint) {
	if a.Route == Cached && f.Count == 1 {
		s.TouchCached(a.Clock, a.Site, f.Addr, f.Size, a.Write)
	} else {
		s.Touch(a, f)
	}
}

// TouchCached is Touch for a range of bytes that a core reaches through its cache.
func (s *Shadow) TouchCached(c *Clock, site memory.Site, addr memory.Addr, size int64, write bool) {
	for end := addr + memory.Addr(size); addr < end; {
		to, bytes := evenPart(addr, min(end, addr&^(pageBytes-1)+pageBytes))
		tag := tagOf(addr, write, bytes)
		cut := s.slot(site, tag)
		first, last := uint(addr)%pageBytes/memory.WordBytes, uint(to-1)%pageBytes/memory.WordBytes
		rows := uint16(2<<(last/64) - 1<<(first/64))
		if cut.tag != tag || cut.site != site || cut.turn != s.turn ||
			s.clock != c || s.epoch != c.epoch || rows&^cut.clear != 0 {
			key := recordKey{site: site, epoch: c.epoch, route: Cached, write: write, bytes: bytes}
			s.touchWords(c, key, memory.Range(addr, int64(to-addr)))
			addr = to
			continue
		}
		r, p := cut.record, cut.page
		r.rows, r.cachedRows = r.rows|rows, r.cachedRows|rows
		r.words.add(first, last)
		var written *uint64
		if write {
			cut.own.wroteRows, p.wroteRows = cut.own.wroteRows|rows, p.wroteRows|rows
			p.written.add(first, last)
			written = &p.written[last/64]
		} else {
			cut.own.readRows, p.readRows = cut.own.readRows|rows, p.readRows|rows
		}
		if lane := s.Lane(c, site, write); bytes == wholeWord && size <= memory.RowBytes/2 {
			open := lane.row(to - 1)
			open.tag, open.site = lane.tag|uint64(to-1)/memory.RowBytes, site
			open.words, open.written = &r.words[last/64], written
		}
		addr = to
	}
}

// add sets the bits from first to last.
func (w *words) add(first, last uint) {
	bits := ^uint64(0) << (first % 64)
	for row := first / 64; row < last/64; row++ {
		w[row%pageRows] |= bits
		bits = ^uint64(0)
	}
	w[last/64%pageRows] |= bits & (^uint64(0) >> (63 - last%64))
}

// follow keeps the shortcuts only if this access is of the same turn.
func (s *shortcuts) follow(c *Clock, key recordKey) {
	if key.route != Cached {
		s.end()
	} else if s.clock != c || s.epoch != c.epoch {
		s.end()
		s.clock, s.epoch = c, c.epoch
	}
}

// open makes a shortcut to a record that has just been checked.
func (s *shortcuts) open(p *page, own *party, r *record) {
	tag := tagOf(p.addr, r.write, r.bytes)
	cut := s.slot(r.site, tag)
	if cut.record == r && cut.turn == s.turn {
		return
	}
	var busy uint16
	for i := 0; i < len(p.parties) && (r.write || p.wroteRows != 0); i++ {
		if other := &p.parties[i]; other != own {
			busy |= other.wroteRows
			if r.write {
				busy |= other.readRows
			}
		}
	}
	for mine := own.records; own.mixed && mine != nil; mine = mine.next {
		otherTask := mine.at.task != nil && mine.at.task != r.at.task && (mine.write || r.write)
		if mine.route != Cached || otherTask {
			busy |= mine.rows
		}
	}
	r.cachedRows, r.knew = r.cachedRows|r.rows, own.clock.view // which also keeps the record from being reused
	r.opened = true
	p.holders.widen(int(own.place))
	*cut = shortcut{r.site, tag, s.turn, p, own, r, ^busy}
}

// compact takes from a core's older records of one source line the words that
// its latest holds, which accesses by shortcut have not done.
func (p *party) compact(key recordKey) {
	var latest mask
	for r := p.records; r != nil; r = r.next {
		switch {
		case !r.supersededBy(key):
		case latest.rows == 0 && !r.opened:
			return
		case latest.rows == 0:
			latest.rows, latest.words = r.rows, r.words
		default:
			latest.removeFrom(r)
		}
	}
}
