package lu

import (
	"errors"
	"slices"

	"github.com/swrun/swrun/failstop"
	"github.com/swrun/swrun/gomp"
)

// shadowBlocks is how many blocks are recovered in the shadow of one panel.
const shadowBlocks = 2

// checksum is algorithm-based fault tolerance. One group keeps the sum of all
// slots' columns, and since every step acts on rows, it stays the sum.
//
// Classic recovery stops everyone, and gets a lost slot back by subtraction. Hot
// replacement lets the keeper take its place as it is. That changes A to A T, and
// only the columns that were already factored have to be got back, in the background.
type checksum struct {
	*solver
	hot      bool
	group    int
	pending  []sum
	settling []sum // done in the latest kernel, if nobody failed in it
	replaced []replacement
}

func newChecksum(s *solver, hot bool) *checksum {
	c := &checksum{solver: s, hot: hot, group: s.takeSpare()}
	a := s.a.Host()
	for i := range s.n {
		for _, holder := range s.holder {
			for j := range s.width {
				a[s.at(c.group, i, j)] += a[s.at(holder, i, j)]
			}
		}
	}
	return c
}

func (c *checksum) keeper() int                 { return c.group }
func (c *checksum) replacements() []replacement { return c.replaced }

func (c *checksum) prepare() ([]sum, *failstop.Failure) {
	c.settling = nil
	if len(c.pending) == 0 {
		return nil, nil
	}
	if c.hot && c.step < c.blocks() {
		c.settle(min(shadowBlocks, len(c.pending)))
		return c.settling, nil
	}
	// One group must not read the blocks that another is still getting back.
	for len(c.pending) > 0 {
		c.settle(len(c.pending))
		sums := c.settling
		if failure := c.job.Run("recover", func(t *gomp.Thread) { c.add(t, sums) }); failure != nil {
			return nil, failure
		}
	}
	c.settling = nil
	return nil, nil
}

// settle takes up to n sums of one group's off the queue.
func (c *checksum) settle(n int) {
	if other := slices.IndexFunc(c.pending, func(s sum) bool { return s.target != c.pending[0].target }); other >= 0 {
		n = min(n, other)
	}
	c.settling, c.pending = c.pending[:n:n], c.pending[n:]
}

func (c *checksum) recover(failure *failstop.Failure) error {
	failed := func(group int) bool { return slices.Contains(failure.Groups, group) }
	lost, unfinished := c.bury(failure), slices.Concat(c.settling, c.pending)
	c.settling, c.pending = nil, slices.DeleteFunc(c.pending, func(s sum) bool { return failed(s.target) })
	exposed := slices.ContainsFunc(unfinished, func(s sum) bool {
		// A spare that fails while it is being filled from the checksum has taken nothing with it.
		refilled := failed(s.target) && s.first == c.group && s.target != c.group
		return len(lost) > 0 && !refilled || !failed(s.target) && failed(s.first)
	})
	if failed(c.group) {
		c.group = nobody
	}
	switch {
	case len(lost) > 1:
		return errors.New("one checksum cannot stand in for two groups")
	case exposed:
		return errors.New("the redundancy lost in an earlier failure had not been rebuilt yet")
	case len(lost) == 1 && c.group == nobody:
		return errors.New("no group is left that holds a checksum")
	case len(lost) == 1:
		c.refill(lost[0])
	}
	if c.group == nobody {
		c.resum()
	}
	return nil
}

// refill finds a lost slot a new holder, and queues what that must get back.
func (c *checksum) refill(slot int) {
	keeper, others := c.group, slices.Delete(slices.Clone(c.holder), slot, slot+1)
	target, blocks := keeper, c.width/block
	if !c.hot && len(c.spares) > 0 {
		target = c.takeSpare()
	} else {
		c.group = nobody
	}
	if c.hot {
		blocks = c.factored(slot, min(c.step, c.blocks()))
		c.replaced = append(c.replaced, replacement{slot, blocks})
	}
	c.holder[slot] = target
	for b := range blocks {
		s := sum{target: target, block: b, first: keeper, others: others, sign: -1, rows: c.n}
		if k := b*c.slots + slot; k < c.step {
			s.rows = (k + 1) * block // no later step changes these rows in any group, so there is no hurry
		}
		c.pending = append(c.pending, s)
	}
}

// resum has a spare, if there is one, build a new checksum.
func (c *checksum) resum() {
	c.group = c.takeSpare()
	if c.group == nobody {
		return
	}
	for b := range c.width / block {
		c.pending = append(c.pending, sum{
			target: c.group, block: b, first: c.holder[0], others: slices.Clone(c.holder[1:]), sign: 1, rows: c.n,
		})
	}
}
