package lu

import (
	"errors"
	"slices"

	"github.com/swrun/swrun/failstop"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

const nobody = -1

// solver is the data of a solve, and who holds what.
type solver struct {
	layout
	unknowns int
	host     *workload.Host
	job      *failstop.Job

	// Each group has a part of each of these.
	a, message, best, x *mem.Array[float64]
	order, bestAt       *mem.Array[int]

	holder []int // of each slot
	spares []int
	// step counts the blocks factored, and then those solved for.
	step int

	scheme     scheme
	recoveries int
}

// scheme is a way to survive failures.
type scheme interface {
	// prepare runs what must come before the next step, and returns the work to do in its shadow.
	prepare() (background []sum, failure *failstop.Failure)
	// recover mends the solver after a failure, or says why it cannot be.
	recover(*failstop.Failure) error
	// keeper is the group whose columns are the sums of the slots', or nobody.
	keeper() int
	// replacements lists the columns that have been replaced by such sums, oldest first.
	replacements() []replacement
}

func newSolver(h *workload.Host) (*solver, error) {
	n, err := orderOf(h)
	if err != nil {
		return nil, err
	}
	job, l := failstop.New(h), newLayout(n, h.Groups())
	s := &solver{
		layout: l, unknowns: n, host: h, job: job,
		a:       failstop.Array[float64](job, "matrix", l.n*l.pitch),
		message: failstop.Array[float64](job, "message", l.messageSize()),
		x:       failstop.Array[float64](job, "x", l.n),
		order:   failstop.Array[int](job, "order", l.n),
		best:    failstop.Array[float64](job, "best", mostThreads),
		bestAt:  failstop.Array[int](job, "best at", mostThreads),
	}
	for group := range h.Groups() {
		if group < l.slots {
			s.holder = append(s.holder, group)
		} else {
			s.spares = append(s.spares, group)
		}
	}
	s.generate()
	switch recovery := h.Option("recovery"); {
	case recovery == none || len(s.spares) == 0:
		s.scheme = unprotected{s}
	case recovery == checkpoint:
		s.scheme, err = newRollback(s)
	default:
		s.scheme = newChecksum(s, recovery == hot)
	}
	return s, err
}

// solve returns x.
func (s *solver) solve() []float64 {
	for done := range s.host.Steps(2 * s.blocks()) {
		for s.step <= done {
			if failure := s.advance(); failure != nil {
				if err := s.scheme.recover(failure); err != nil {
					s.job.Abandon(failure.Error() + ", and the solve cannot go on: " + err.Error())
				}
				s.recoveries += len(failure.Groups)
			}
		}
	}
	// By now every group has all of y, so any that survives will do.
	replacements := s.scheme.replacements()
	_ = s.job.Run("finish", func(t *gomp.Thread) { s.finish(t, replacements) })
	for group := range s.host.Groups() {
		if s.job.Readable(group) {
			return s.x.Host()[group*s.n:][:s.n]
		}
	}
	s.job.Abandon("every core group has failed")
	return nil
}

// advance tries one step. Nothing changes before its broadcast has reached every group.
func (s *solver) advance() *failstop.Failure {
	background, failure := s.scheme.prepare()
	if failure != nil {
		return failure
	}
	if s.step >= s.blocks() {
		k := 2*s.blocks() - 1 - s.step
		root := s.holder[k%s.slots]
		if failure := s.job.Run("substitute", func(t *gomp.Thread) { s.substitute(t, k, root) }); failure != nil {
			return failure
		}
		s.step++
		return s.job.Run("accept", func(t *gomp.Thread) { s.accept(t, k) })
	}
	k, root := s.step, s.holder[s.step%s.slots]
	failure = s.job.Run("panel", func(t *gomp.Thread) {
		s.add(t, background)
		s.sendPanel(t, k, root)
	})
	if failure != nil {
		return failure
	}
	s.step++
	from := s.activeColumns(k)
	return s.job.Run("update", func(t *gomp.Thread) { s.update(t, k, from[t.Team()]) })
}

// activeColumns gives each group the first of its columns that step k changes.
func (s *solver) activeColumns(k int) []int {
	from := make([]int, s.host.Groups())
	for group := range from {
		from[group] = s.width
	}
	for slot, group := range s.holder {
		from[group] = s.factored(slot, k) * block
	}
	if keeper := s.scheme.keeper(); keeper != nobody {
		from[keeper] = k / s.slots * block
	}
	return from
}

// takeSpare returns a group that holds nothing, or nobody.
func (s *solver) takeSpare() int {
	if len(s.spares) == 0 {
		return nobody
	}
	spare := s.spares[0]
	s.spares = s.spares[1:]
	return spare
}

// bury forgets failed spares, and returns the slots whose holders have failed.
func (s *solver) bury(failure *failstop.Failure) (lost []int) {
	failed := func(group int) bool { return slices.Contains(failure.Groups, group) }
	s.spares = slices.DeleteFunc(s.spares, failed)
	for slot, group := range s.holder {
		if failed(group) {
			lost = append(lost, slot)
		}
	}
	return lost
}

// unprotected is the scheme of a run that keeps no redundancy.
type unprotected struct{ *solver }

func (unprotected) prepare() ([]sum, *failstop.Failure) { return nil, nil }
func (unprotected) keeper() int                         { return nobody }
func (unprotected) replacements() []replacement         { return nil }

func (u unprotected) recover(failure *failstop.Failure) error {
	if len(u.bury(failure)) > 0 {
		return errors.New("this run keeps no redundancy")
	}
	return nil
}
