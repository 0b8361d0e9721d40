package mpi

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/sim/finding"
)

const (
	// idleDelay is how long a rank hears nothing before it tells rank 0. It only saves notices, and decides nothing.
	idleDelay = 100 * time.Millisecond
	// mostNotes is how many other ranks a deadlock lists.
	mostNotes = 8
)

// idleState is the state of a rank that will do nothing until a notice comes.
type idleState struct {
	Rank int
	// Doing completes "rank 3 ...".
	Doing string
	At    finding.Position
	// CutShort says that it has ended before its program did, so that others may well be left waiting.
	Waits, CutShort bool
	// Tests says that it is in a loop of tests, which may yet give up by itself.
	Tests          bool
	Sent, Received map[int]int `json:",omitempty"`
}

// deadlockDetector finds out when no rank can do any more, because each has ended or waits.
//
// Only a notice wakes a rank. So that is the case exactly when, by the ranks'
// latest states, each has received from each other all that this has sent it.
type deadlockDetector struct {
	idleStates map[int]idleState // on rank 0
	reported   idleReport
	othersIdle bool        // since then, every rank has been found to wait or to test
	final      []idleState // once that is the case
	filePieces []piece
	nudged     engine.Time // when this rank last nudged those of its chip
}

// idleReport is the occasion on which a rank last gave its state.
type idleReport struct {
	count int // one more than the notices received
	tests bool
}

// stall spends a moment in a wait that only another rank can end.
func (r *Rank) stall(f *process.Fiber, how string, what fmt.Stringer, waited time.Duration) {
	if waited > idleDelay {
		r.reportIdle(false, func() idleState {
			return idleState{Waits: true, At: f.Where(), Doing: fmt.Sprintf("%s %s for %v", how, r.current.Name, what)}
		})
	}
	if r.final != nil {
		r.giveUp(f)
	}
	if r.unmet > 0 {
		r.wire.pause(waited, busySleep*(1+waited/time.Second))
	} else {
		r.wire.pause(waited, longestSleep)
	}
}

// reportIdle gives rank 0 this rank's state, unless no notice has come since the last time.
func (r *Rank) reportIdle(tests bool, describe func() idleState) {
	now := idleReport{1 + r.wire.receivedCount(), tests}
	if now == r.reported {
		return
	}
	r.nudge()
	s := describe()
	r.reported, r.othersIdle = now, false
	s.Tests, s.Sent, s.Received = tests, r.wire.sent, r.wire.received
	text, _ := json.Marshal(s) // it has only plain values
	r.post(0, notice{Subject: rankIdle}, text)
}

func (r *Rank) noteIdle(rank int, text []byte) {
	var s idleState
	_ = json.Unmarshal(text, &s) // reportIdle wrote it
	s.Rank = rank
	r.idleStates[rank] = s
	if len(r.idleStates) < r.Ranks || r.final != nil || !balanced(r.idleStates) {
		return
	}
	var final []idleState
	for _, rank := range slices.Sorted(maps.Keys(r.idleStates)) {
		s := r.idleStates[rank]
		s.Sent, s.Received = nil, nil
		final = append(final, s)
	}
	if slices.ContainsFunc(final, func(s idleState) bool { return s.Tests }) {
		for _, s := range final {
			if s.Tests {
				r.post(s.Rank, notice{Subject: allIdle}, nil)
			}
		}
		return
	}
	if r.passDeadline(final) {
		return
	}
	text, _ = json.Marshal(final)
	for rank := range r.Ranks {
		r.post(rank, notice{Subject: allStopped}, text)
	}
}

// passDeadline lets time go on to the next deadline, if there is one and it can wake a rank.
func (r *Rank) passDeadline(states []idleState) bool {
	next := r.nextDeadline()
	if next == engine.Never || !slices.ContainsFunc(states, func(s idleState) bool { return s.Waits }) ||
		slices.ContainsFunc(states, func(s idleState) bool { return s.CutShort }) {
		return false
	}
	clear(r.idleStates)
	for rank := range r.Ranks {
		r.post(rank, notice{Subject: deadline, Done: instant{At: next}}, nil)
	}
	return true
}

func balanced(idleStates map[int]idleState) bool {
	for rank, s := range idleStates {
		for other, count := range s.Sent {
			if idleStates[other].Received[rank] != count {
				return false
			}
		}
		for other, count := range s.Received {
			if idleStates[other].Sent[rank] != count {
				return false
			}
		}
	}
	return true
}

func (r *Rank) noteAllStopped(text []byte) { _ = json.Unmarshal(text, &r.final) } // noteIdle wrote it

// giveUp ends a rank that would wait for ever. The first such reports the deadlock, if it is one.
func (r *Rank) giveUp(f *process.Fiber) {
	r.orderly = true
	first := slices.IndexFunc(r.final, func(s idleState) bool { return s.Waits })
	if first != r.Rank || slices.ContainsFunc(r.final, func(s idleState) bool { return s.CutShort }) {
		f.Halt()
	}
	f.Core.Fail(check.Problem{
		Kind: finding.Deadlock, Message: "the MPE " + r.final[first].Doing + ", and no rank can go on",
		Notes: r.others(),
		Fix: "give every send its receive, and call collectives in one order on all ranks; " +
			"where two ranks send to each other first, use MPI_Sendrecv or MPI_Irecv",
	})
}

// others says what the other ranks do, folding those that do the same.
func (r *Rank) others() (notes []check.Note) {
	var kinds []idleState
	alike := map[string]int{}
	for _, s := range r.final {
		if key := fmt.Sprint(s.At, s.Doing); s.Rank != r.Rank {
			alike[key]++
			if alike[key] == 1 {
				kinds = append(kinds, s)
			}
		}
	}
	for _, s := range kinds[:min(len(kinds), mostNotes)] {
		message := fmt.Sprintf("rank %d %s", s.Rank, s.Doing)
		if n := alike[fmt.Sprint(s.At, s.Doing)]; n > 1 {
			message += fmt.Sprintf(" (%d ranks in all)", n)
		}
		notes = append(notes, check.Note{Site: r.p.Site(s.At), Message: message})
	}
	if len(kinds) > mostNotes {
		notes = append(notes, check.Note{Message: "further ranks are not listed"})
	}
	return notes
}
