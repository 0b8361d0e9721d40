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

// Coarsen lets the shadow date some accesses back to their core's earlier ones from the same
// line, until Reset. That may hide a race, the likelier the longer ago; it invents none.
func (k *Checker) Coarsen() { k.shadow.coarse = true }

// Forgot reports whether Coarsen or Thin has ever had an effect.
func (k *Checker) Forgot() bool { return k.shadow.forgot }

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
		into.rows, into.at, from.rows = into.rows|from.rows, taskStep{}, 0
		p.mixed = true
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
			isEmpty := func(other party) bool { return other.records == nil }
			p.parties = slices.Clone(slices.DeleteFunc(p.parties, isEmpty))
			p.holders, s.forgot = nil, true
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
			s.free(link)
		} else {
			link = &r.next
		}
	}
}
