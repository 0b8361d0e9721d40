package race

import (
	"math"
	"slices"
)

// Small tasks crowd a page with records, since each task is an epoch of its own.

const (
	// crowd is the most records that Thin leaves a page with.
	crowd = 16
	// coarseRecords is how many a core keeps of one source line in a page, after Coarsen.
	coarseRecords = 6
)

// misses reports whether a party is known to have none of the mask's words.
func (p *party) misses(m *mask) bool {
	if !p.summed {
		return false
	}
	_, found := m.common(p.touched, m.rows)
	return !found
}

// sum notes all the words of a party's records, if it has several and they can no longer grow.
func (p *party) sum() {
	if r := p.records; r == nil || r.next == nil || r.epoch == p.clock.epoch {
		return
	}
	if p.touched == nil {
		p.touched = new(words)
	}
	*p.touched, p.summed = words{}, true
	for r := p.records; r != nil; r = r.next {
		for rows := r.rows; rows != 0; rows &= rows - 1 {
			p.touched[firstRow(rows)] |= r.words[firstRow(rows)]
		}
	}
}

// Coarsen lets the shadow date some accesses back to their core's earlier ones from the same
// line, until Reset. That may hide a race, the likelier the longer ago; it invents none.
func (k *Checker) Coarsen() { k.shadow.coarse = true }

// backdate merges the two flushed records of a source line that are closest for their age.
func (p *party) backdate(key recordKey) {
	var later, from, into *record
	closest := math.Inf(1)
	for r := p.records; r != nil; r = r.next {
		if r.rows == 0 || r.epoch > p.clock.flushed || !r.supersededBy(key) {
			continue
		}
		if later != nil {
			if gap := float64(later.epoch-r.epoch) / float64(key.epoch-later.epoch); gap < closest {
				closest, from, into = gap, later, r
			}
		}
		later = r
	}
	if from != nil {
		(&mask{from.rows, from.words}).addTo(&into.words)
		into.rows, from.rows = into.rows|from.rows, 0
	}
}

// Thin forgets the flushed accesses of crowded pages, so that memory does not
// grow with every task. A race with one of those is missed; none is invented.
func (k *Checker) Thin() {
	if !k.exact {
		return
	}
	s := k.shadow
	s.end()
	for _, p := range s.used {
		if p.crowded() {
			for i := range p.parties {
				s.dropFlushed(&p.parties[i])
			}
			p.parties = slices.Clone(slices.DeleteFunc(p.parties, func(other party) bool { return other.records == nil }))
		}
	}
}

func (p *page) crowded() bool {
	records := 0
	for _, party := range p.parties {
		for r := party.records; r != nil && records <= crowd; r = r.next {
			records++
		}
	}
	return records > crowd
}

func (s *Shadow) dropFlushed(p *party) {
	for link := &p.records; *link != nil; {
		if r := *link; r.epoch <= p.clock.flushed && r.ticket == 0 {
			*link, r.next, s.spare, r.knew = r.next, s.spare, r, nil
		} else {
			link = &r.next
		}
	}
}
