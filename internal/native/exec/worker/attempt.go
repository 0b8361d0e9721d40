package worker

import (
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/internal/resilience/replay"
	"github.com/swrun/swrun/internal/run"
)

// A run of a campaign is one attempt or, under --protect replay, one more for each recovery.
// Each attempt has new workers for all ranks, and the same folder.

// The files of a campaign's run.
const (
	struckFile = "struck" // says that there must be another attempt
	// Each rank has these.
	historyFile = "history"
	outputFile  = "output"
)

var errStruck = errors.New("an ECC error has ended the attempt")

// Reference is what a campaign's fault-free run hands on to the others.
type Reference struct {
	// Readings holds what each rank's clocks showed.
	Readings map[int][]uint64
	// Unordered says that its course depends on the order in which the host delivers messages.
	Unordered bool
}

// attempt is a rank's faults and its defence. Either may be nil. Neither sees the other.
type attempt struct {
	folder   string
	rank     int
	injector *fault.Injector
	guard    *replay.Guard
}

// beginAttempt takes up where the rank's latest struck attempt left off.
func beginAttempt(folder string, order Order, rank int) (*attempt, error) {
	o := order.Options
	guard, err := replay.AsAsked(o.Protect == run.Replay, o.Replay)
	if order.Role.Baseline {
		guard = nil
	}
	a := &attempt{folder, rank, fault.New(o.Faults.For(rank, max(order.Ranks, 1))), guard}
	if err != nil || o.Faults == nil {
		return a, err
	}
	output, err := os.OpenFile(fileOf(folder, rank, outputFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return a, err
	}
	defer output.Close()
	loader.SetOutput(output)
	history, err := os.Open(fileOf(folder, rank, historyFile))
	if err != nil {
		return a, unlessMissing(err)
	}
	defer history.Close()
	decoder := gob.NewDecoder(history)
	return a, errors.Join(decoder.Decode(&a.injector.Notes), decoder.Decode(&a.guard.History))
}

// handOn leaves what the next attempt needs, and asks for one.
func (a *attempt) handOn() error {
	file, err := os.CreateTemp(a.folder, "")
	if err != nil {
		return err
	}
	encoder := gob.NewEncoder(file)
	err = errors.Join(encoder.Encode(a.injector.Notes), encoder.Encode(a.guard.History), file.Close())
	if err != nil {
		return err
	}
	return errors.Join(os.Rename(file.Name(), fileOf(a.folder, a.rank, historyFile)),
		os.WriteFile(filepath.Join(a.folder, struckFile), nil, 0o600))
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Printed is what each rank has printed in a run's attempts. What a struck one has printed cannot
// be taken back, so a later one only adds what goes beyond that.
type Printed struct {
	sums  []hash.Hash
	bytes []int64
}

// EndAttempt takes in what the workers have printed, and reports whether there must be another attempt.
func (o Order) EndAttempt(folder string, p *Printed) (again bool, err error) {
	awaitWorkers(folder)
	again = os.Remove(filepath.Join(folder, struckFile)) == nil
	err = os.RemoveAll(filepath.Join(folder, sharedFolder))
	for rank := range max(o.Ranks, 1) {
		if rank == len(p.sums) {
			p.sums, p.bytes = append(p.sums, sha256.New()), append(p.bytes, 0)
		}
		err = cmp.Or(err, unlessMissing(p.add(rank, fileOf(folder, rank, outputFile))))
		if again {
			err = cmp.Or(err, unlessMissing(os.Remove(fileOf(folder, rank, resultFile))))
		}
	}
	return again, err
}

func (p *Printed) add(rank int, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	n, err := io.Copy(p.sums[rank], io.NewSectionReader(file, p.bytes[rank], 1<<62))
	p.bytes[rank] += n
	return errors.Join(err, file.Close(), os.Remove(path))
}

// Sum stands for all of it.
func (p *Printed) Sum() (sum []byte) {
	for _, h := range p.sums {
		sum = h.Sum(sum)
	}
	return sum
}
