package race

import "github.com/swrun/swrun/internal/model/memory"

// Problem is what is wrong with a pair of accesses.
type Problem uint8

// The problems.
const (
	Unordered  Problem = iota // nothing orders them, and one writes
	SplitWord                 // nothing orders two writes to different bytes of a word
	InFlight                  // the earlier is a transfer that has not been waited for
	Unflushed                 // ordered, but the earlier write may still be in its cache
	OldCopy                   // ordered and flushed, but the reader cached the line before
	Concurrent                // ordered only because of the cores that two tasks fell to
	OneTeam                   // ordered only because there is one team
	LuckyLock                 // ordered only by who came first to a blind section
)

// Conflict is a pair of accesses to the word at Addr.
type Conflict struct {
	Problem        Problem
	Addr           memory.Addr
	Later, Earlier Side
}

// Side is one access of a Conflict.
type Side struct {
	Core  int
	Site  memory.Site
	Route Route
	Write bool
}

func (k recordKey) side(c *Clock) Side { return Side{c.core, k.site, k.route, k.write} }

// clashes reports whether two accesses to one word need ordering.
func (k recordKey) clashes(other recordKey) bool {
	if k.route.atomic() && other.route.atomic() {
		return false
	}
	return k.write && other.write || (k.write || other.write) && k.bytes&other.bytes != 0
}

// check compares s.mask with the page's records. A write also takes its words
// from the records that it safely follows, which keeps their lists short.
func (s *Shadow) check(p *page, own *party, key recordKey) {
	p.holders.cover(p.parties, own)
	for i := p.holders.skip(0, &s.mask); i < len(p.parties); i = p.holders.skip(i+1, &s.mask) {
		other := &p.parties[i]
		rows := other.wroteRows
		if key.write {
			rows |= other.readRows
		}
		rows &= s.mask.rows
		if !p.holders.mayHold(i, &s.mask, rows) {
			continue
		}
		for link := &other.records; *link != nil; {
			r := *link
			if key.clashes(r.recordKey) {
				s.compare(p, own, key, other, r)
			}
			if r.spent(other.clock) {
				s.free(link)
			} else {
				link = &r.next
			}
		}
		if other != own {
			p.holders.narrow(i, rows, other)
		}
	}
}

func (s *Shadow) compare(p *page, own *party, key recordKey, other *party, r *record) {
	offset, found := s.mask.common(&r.words, r.rows)
	if !found {
		return
	}
	problem, bad := judge(own.clock, key, other.clock, r)
	if !bad && r.write && !key.write && key.route == Cached && (other != own || !r.route.seesOwnCache()) {
		offset, bad = s.oldCopy(own, other.clock, r)
		problem = OldCopy
	}
	if !bad && r.at.task != nil && key.bytes&r.bytes != 0 {
		offset, _ = s.mask.common(&r.words, r.rows)
		problem, bad = s.byChance(own.clock, other.clock, r, p.addr+offset)
	}
	switch {
	case bad:
		s.report(Conflict{problem, p.addr + offset, key.side(own.clock), r.side(other.clock)})
	case other == own && r.epoch == key.epoch: // an open row may still lead to this record
	case key.write && key.bytes == wholeWord && !key.route.atomic() && key.ticket == 0:
		s.mask.removeFrom(r)
	}
}

func judge(c *Clock, key recordKey, owner *Clock, r *record) (problem Problem, bad bool) {
	known := c.view.of(owner.core)
	if owner == c {
		known = c.tick()
	}
	switch {
	case r.ticket != 0 && (owner == c || known.epoch() >= r.epoch):
		return InFlight, true
	case r.ticket == 0 && known.epoch() < r.epoch && c.lucky.of(owner.core).epoch() >= r.epoch:
		return LuckyLock, true
	case r.ticket != 0 || known.epoch() < r.epoch:
		return unordered(key, r.recordKey), true
	case r.write && r.route == Cached && known.flushed() < r.epoch && (owner != c || !key.route.seesOwnCache()):
		return Unflushed, true
	}
	return 0, false
}

func unordered(a, b recordKey) Problem {
	if a.bytes&b.bytes == 0 {
		return SplitWord
	}
	return Unordered
}

// oldCopy finds a word of a write that the reader may still hold from before
// the write could be seen.
func (s *Shadow) oldCopy(reader *party, writer *Clock, write *record) (offset memory.Addr, found bool) {
	for r := reader.records; r != nil; r = r.next {
		if r.cachedRows == 0 || r.epoch <= reader.clock.flushed {
			continue
		}
		visible := r.knew.of(writer.core).epoch()
		switch {
		case writer == reader.clock:
			visible = r.epoch
		case write.route == Cached:
			visible = r.knew.of(writer.core).flushed()
		}
		if visible < write.epoch {
			offset, found = s.mask.common(&write.words, write.rows&r.cachedRows)
			if found {
				return offset, true
			}
		}
	}
	return 0, false
}

// Absorb takes over the records of a shadow whose cores ran with nothing
// ordering them against these, and reports where the two collide. The other
// shadow is left empty, but must not be Reset before this one is.
func (s *Shadow) Absorb(other *Shadow) {
	s.end()
	for _, theirs := range other.used {
		entry := s.entry(theirs.addr)
		ours := *entry
		if ours == nil {
			*entry = theirs
			s.used = append(s.used, theirs)
			continue
		}
		for _, party := range theirs.parties {
			s.collide(ours, party)
		}
		ours.parties, ours.holders = append(ours.parties, theirs.parties...), nil
		ours.readRows |= theirs.readRows
		ours.wroteRows |= theirs.wroteRows
		for row, written := range theirs.written {
			ours.written[row] |= written
		}
	}
	other.unlist()
}

func (s *Shadow) collide(p *page, newcomer party) {
	for _, resident := range p.parties {
		if newcomer.wroteRows&(resident.readRows|resident.wroteRows)|newcomer.readRows&resident.wroteRows == 0 {
			continue
		}
		for a := newcomer.records; a != nil; a = a.next {
			s.mask = mask{a.rows, a.words}
			for b := resident.records; b != nil; b = b.next {
				if offset, found := s.mask.common(&b.words, b.rows); found && a.clashes(b.recordKey) {
					problem := unordered(a.recordKey, b.recordKey)
					s.report(Conflict{problem, p.addr + offset, a.side(newcomer.clock), b.side(resident.clock)})
				}
			}
		}
	}
}
