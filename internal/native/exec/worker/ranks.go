package worker

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/swrun/swrun/internal/native/api/mpi"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/record"
)

func (o Order) place() mpi.Place {
	if o.Ranks <= 1 {
		return mpi.Place{Ranks: 1}
	}
	at, _ := mpi.Launched()
	return mpi.Place{Rank: at.Rank, Ranks: o.Ranks}
}

// handOver brings every rank's files into rank 0's folder, which may be on another host.
func handOver(rank *mpi.Rank, folder string, traced bool) error {
	names := []string{resultFile}
	if traced {
		names = append(names, traceFile)
	}
	if rank.Rank == 0 {
		return rank.Gather(len(names), func(from, file int, bytes []byte) error {
			return appendTo(fileOf(folder, from, names[file]), bytes)
		})
	}
	for number, name := range names {
		if err := rank.Ship(number, fileOf(folder, rank.Rank, name)); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(folder, handedOverFile), nil, 0o600)
}

// merge makes one result of the ranks', in which nil stands for one that left none.
func (o Order) merge(results []*Result) (Result, error) {
	culprit := slices.IndexFunc(results, func(r *Result) bool { return r != nil && r.Fatal })
	if lost := slices.Index(results, nil); lost >= 0 && culprit < 0 {
		if at := o.place().Rank; !o.Launched || results[at] == nil || results[at].Signal == 0 {
			return Result{}, fmt.Errorf("rank %d left no result", lost)
		}
	}
	all := Result{Readings: map[int][]uint64{}}
	var records []*record.Record
	for rank, r := range results {
		switch {
		case r == nil || culprit >= 0 && r.Signal != 0: // mpiexec has ended it, at no particular point
		case r.Refusal != "" && len(results) > 1:
			return Result{Refusal: fmt.Sprintf("rank %d: %s", rank, r.Refusal)}, nil
		case r.Refusal != "" || r.Record.MPI == nil:
			return *r, nil
		default:
			all.include(rank, r, records == nil)
			records = append(records, r.Record)
		}
	}
	if culprit >= 0 {
		all.Status = results[culprit].Status
	}
	all.Record = ledger.MergeRanks(records, len(results))
	all.Record.Status, all.Record.Settings.RanksPerChip = all.Status, o.Options.RanksPerChip
	return all, nil
}

func (r *Result) include(rank int, other *Result, first bool) {
	r.Exited, r.Windowed = other.Exited && (first || r.Exited), r.Windowed || other.Windowed
	r.NeedTeams = append(r.NeedTeams, other.NeedTeams...)
	maps.Copy(r.Readings, other.Readings)
	r.Written = append(r.Written, other.Written...)
	r.ReadClock, r.CPEReadClock = r.ReadClock || other.ReadClock, r.CPEReadClock || other.CPEReadClock
	r.Status, r.Signal = cmp.Or(r.Status, other.Status), cmp.Or(r.Signal, other.Signal)
	for _, note := range other.Whereabouts {
		note.Message = fmt.Sprintf("rank %d: %s", rank, note.Message)
		r.Whereabouts = append(r.Whereabouts, note)
	}
}
