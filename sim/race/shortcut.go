package race

import "github.com/swrun/swrun/sim/memory"

const shortcutBits = 8

// shortcuts let small cached accesses go straight into their records. A core
// cannot conflict with its own cached accesses, so while it alone is at work,
// in one epoch, the rows that held nothing else to compare with stay that way.
type shortcuts struct {
	clock *Clock
	epoch uint32
	turn  uint64 // counts the changes of core and epoch
	table [1 << shortcutBits]shortcut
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
}

// TouchCached is Touch for a range of bytes that a core reaches through its cache.
func (s *Shadow) TouchCached(c *Clock, site memory.Site, addr memory.Addr, size int64, write bool) {
	first, last := uint64(addr)/memory.WordBytes, (uint64(addr)+uint64(size)-1)/memory.WordBytes
	bytes, even := uint8(wholeWord), (int64(addr)|size)%memory.WordBytes == 0
	if !even && first == last {
		bytes, even = (1<<(size&7)-1)<<(addr&(memory.WordBytes-1)), true
	}
	tag := tagOf(addr, write, bytes)
	cut := s.slot(site, tag)
	if even && cut.tag == tag && cut.site == site && cut.turn == s.turn && s.clock == c && s.epoch == c.epoch {
		head, tail := ^uint64(0)<<(first%64), ^uint64(0)>>(63-last%64)
		switch row := first / 64 % pageRows; {
		case first/64 == last/64:
			if cut.add(row, head&tail, write) {
				return
			}
		case first/64+1 == last/64 && row+1 < pageRows:
			if cut.add(row, head, write) && cut.add(row+1, tail, write) {
				return
			}
		}
	}
	s.Touch(Access{Clock: c, Site: site, Route: Cached, Write: write}, memory.Range(addr, size))
}

// add records words of a row, unless they need checking.
func (cut *shortcut) add(row, words uint64, write bool) bool {
	r, bit := cut.record, uint16(1)<<(row%pageRows)
	if cut.clear&bit == 0 {
		return false
	}
	r.words[row%pageRows] |= words
	if write {
		cut.page.written[row%pageRows] |= words
	}
	if r.rows&bit == 0 {
		cut.addRow(bit, write)
	}
	return true
}

func (cut *shortcut) addRow(bit uint16, write bool) {
	cut.record.rows |= bit
	cut.record.cachedRows |= bit
	if write {
		cut.own.wroteRows |= bit
	} else {
		cut.own.readRows |= bit
		cut.page.readRows |= bit
	}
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
	for i := range p.parties {
		if other := &p.parties[i]; other != own {
			if busy |= other.wroteRows; r.write {
				busy |= other.readRows
			}
		}
	}
	for mine := own.records; mine != nil; mine = mine.next {
		if mine.route != Cached {
			busy |= mine.rows
		}
	}
	r.cachedRows, r.knew = r.cachedRows|r.rows, own.clock.view // which also keeps the record from being reused
	*cut = shortcut{r.site, tag, s.turn, p, own, r, ^busy}
}

// compact takes from a core's older records of one source line the words that
// its later ones hold, which accesses by shortcut have not done.
func (p *party) compact(key recordKey) {
	var later mask
	for r := p.records; r != nil; r = r.next {
		if r.supersededBy(key) {
			later.removeFrom(r)
			later.rows |= r.rows
			(&mask{r.rows, r.words}).addTo(&later.words)
		}
	}
}
