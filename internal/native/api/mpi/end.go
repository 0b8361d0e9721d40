package mpi

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/run"
)

const (
	// gracePeriod is how long, after a rank has failed, the others have to come to a wait.
	gracePeriod = 5 * time.Second
	pieceBytes  = 1 << 20
)

// ErrOthersBusy says that the job can only be ended from outside, as mpiexec does when a rank exits with a failure.
var ErrOthersBusy = errors.New("the other ranks have not stopped")

// Joined reports whether the program has started MPI.
func (r *Rank) Joined() bool { return r.wire != nil }

// leftEarly reports whether the program exited without MPI_Finalize.
func (r *Rank) leftEarly(o run.Outcome) bool {
	return o.Exited && !r.aborted && !r.killed &&
		(r.initialised && !r.finalised || r.Joined() && !r.initialised && o.Status != 0 && r.Ranks > 1)
}

func (r *Rank) exitWarning(o run.Outcome) string {
	return fmt.Sprintf("Rank %d exited with status %d without calling MPI_Finalize.", r.Rank, o.Status)
}

// Fatal reports whether the way in which the program ended must end the other ranks.
func (r *Rank) Fatal(o run.Outcome) bool {
	return r.aborted || r.leftEarly(o) && o.Status != 0 || r.p != nil && r.p.Machine.Failed() && !r.killed
}

// Settle is for when the run is over. It answers the other ranks until none can do any more.
func (r *Rank) Settle(o run.Outcome, fatal bool) error {
	if o.Signal != 0 || r.current != nil && !r.orderly || r.mayLeak() {
		return ErrOthersBusy // the library was interrupted, and cannot be called again
	}
	r.wire.call, r.reported, r.stopped = loader.Call, idleReport{}, true
	doing := "has been stopped by --kill" // and what was sent to it in time still meets its receives
	if !r.killed {
		doing, r.receives = "has exited", nil
	}
	for began := time.Now(); ; r.wire.pause(time.Since(began), longestSleep) {
		r.readNotices()
		r.reportIdle(false, func() idleState { return idleState{Doing: doing, CutShort: fatal || !o.Exited} })
		if r.final != nil {
			return nil
		}
		if fatal && time.Since(began) > gracePeriod {
			return ErrOthersBusy
		}
	}
}

// piece is part of a file, which its Tag numbers. An empty one ends the file.
type piece struct {
	notice
	bytes []byte
}

// Ship sends rank 0 one of the files that it gathers.
func (r *Rank) Ship(number int, path string) error {
	msg := notice{Subject: filePiece, Meeting: meeting{Tag: int64(number)}}
	text, err := os.ReadFile(path)
	for bytes := range slices.Chunk(text, pieceBytes) {
		r.post(0, msg, bytes)
	}
	r.post(0, msg, nil)
	return err
}

// Gather takes that many files from each other rank, and hands over their pieces in order.
func (r *Rank) Gather(files int, add func(rank, file int, bytes []byte) error) (err error) {
	for open := files * (r.Ranks - 1); open > 0; r.filePieces = nil {
		if !r.readNotices() {
			r.wire.pause(time.Second, busySleep)
		}
		for _, p := range r.filePieces {
			if len(p.bytes) == 0 {
				open--
			} else if err == nil {
				err = add(int(p.From), int(p.Meeting.Tag), p.bytes)
			}
		}
	}
	return err
}

// Close ends the library.
func (r *Rank) Close() { r.wire.call(r.wire.close) }
