package lu

import (
	"errors"
	"slices"

	"github.com/swrun/swrun/failstop"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// rollback is checkpoint and restart, through a disk that does not fail.
type rollback struct {
	unprotected
	interval       int // steps between checkpoints
	bytesPerSecond float64
	// A failure may cut a checkpoint short, so the one before is kept meanwhile.
	saved, scratch snapshot
	restoring      bool
}

type snapshot struct {
	a     *mem.Array[float64] // by slot
	order *mem.Array[int]
	step  int
}

func newRollback(s *solver) (*rollback, error) {
	count, err := s.host.IntOptionIn("checkpoints", 0, largestOrder)
	bandwidth, bandwidthErr := s.host.FloatOption("disk_gb_per_s")
	if err == nil && bandwidthErr == nil && bandwidth < 1e-3 {
		err = errors.New("the option disk_gb_per_s must be at least 0.001")
	}
	err = errors.Join(err, bandwidthErr)
	if err != nil {
		return nil, err
	}
	blank := func() snapshot {
		return snapshot{
			a:     mem.New[float64](s.host, "checkpoint", s.slots*s.n*s.pitch),
			order: mem.New[int](s.host, "checkpoint order", s.slots*s.n),
		}
	}
	count = min(count, s.blocks())
	r := &rollback{
		unprotected: unprotected{s}, interval: (s.blocks() + count) / (count + 1), bytesPerSecond: bandwidth * 1e9,
		saved: blank(), scratch: blank(),
	}
	// The input is on the disk already.
	copy(r.saved.a.Host(), s.a.Host())
	copy(r.saved.order.Host(), s.order.Host())
	return r, nil
}

func (r *rollback) prepare() ([]sum, *failstop.Failure) {
	slots := r.slotsByGroup()
	if r.restoring {
		failure := r.job.Run("restore", func(t *gomp.Thread) { r.restore(t, max(slots[t.Team()], 0)) })
		if failure != nil {
			return nil, failure
		}
		r.restoring = false
	}
	if r.step < r.blocks() && r.step >= r.saved.step+r.interval {
		if failure := r.job.Run("checkpoint", func(t *gomp.Thread) { r.save(t, slots[t.Team()]) }); failure != nil {
			return nil, failure
		}
		r.scratch.step = r.step
		r.saved, r.scratch = r.scratch, r.saved
	}
	return nil, nil
}

func (r *rollback) slotsByGroup() []int {
	slots := make([]int, r.host.Groups())
	for group := range slots {
		slots[group] = slices.Index(r.holder, group)
	}
	return slots
}

func (r *rollback) recover(failure *failstop.Failure) error {
	for _, slot := range r.bury(failure) {
		r.holder[slot] = r.takeSpare()
		if r.holder[slot] == nobody {
			return errors.New("no spare group is left to restart on")
		}
		r.restoring, r.step = true, r.saved.step
	}
	return nil
}

func (r *rollback) save(t *gomp.Thread, slot int) {
	if slot != nobody {
		r.transfer(t, r.scratch.a, r.scratch.order, slot, r.a, r.order, t.Team())
	}
}

// restore gives a spare slot 0's, for the order and the right-hand side.
func (r *rollback) restore(t *gomp.Thread, slot int) {
	r.transfer(t, r.a, r.order, t.Team(), r.saved.a, r.saved.order, slot)
}

// transfer copies one group's matrix and order to or from the disk, at the disk's pace.
func (r *rollback) transfer(
	t *gomp.Thread, a *mem.Array[float64], order *mem.Array[int], to int,
	fromA *mem.Array[float64], fromOrder *mem.Array[int], from int,
) {
	start := t.Seconds()
	t.ForRange(0, r.n, func(first, last int) {
		move(t, a, r.at(to, first, 0), fromA, r.at(from, first, 0), (last-first)*r.pitch)
		move(t, order, to*r.n+first, fromOrder, from*r.n+first, last-first)
	}, gomp.NoWait)
	t.Count()
	t.Sleep(float64(8*r.n*(r.width+2))/r.bytesPerSecond - (t.Seconds() - start))
}
