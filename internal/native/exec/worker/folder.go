package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/swrun/swrun/internal/analysis/timeline"
	"github.com/swrun/swrun/internal/native/api/mpi"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/run"
)

// The files through which workers and their parent talk.
const (
	orderFile      = "order.json"
	handedOverFile = "handed-over"
	sharedFolder   = "shared" // the memory that the ranks share
	// Each rank has these.
	resultFile = "result.json"
	traceFile  = "trace.json"
)

func fileOf(folder string, rank int, name string) string {
	return filepath.Join(folder, fmt.Sprint(rank, ".", name))
}

// savedOrder is an Order as its file holds it.
type savedOrder struct {
	Order
	// Words holds the arguments, which need not be UTF-8, and in which mpiexec would find meanings of its own.
	Words  []byte
	Traced bool
	// Watched says that the parent shows progress.
	Watched bool
}

// Prepare leaves the order in an empty folder, and returns the environment in which swrun carries it out.
func (o Order) Prepare(folder string) (environment []string, err error) {
	words := []byte(strings.Join(o.Args, "\x00"))
	text, err := json.Marshal(savedOrder{o, words, o.Options.Trace != nil, o.Options.Reached != nil})
	if err != nil {
		return nil, err
	}
	environment = append(os.Environ(), loader.WorkerVariable+"="+folder)
	if o.Launched {
		environment = append(environment, mpi.Environment("")...)
	} else if o.UsesMPI || o.MPIExec != "" {
		environment = append(environment, mpi.Environment(folder)...)
	}
	return environment, os.WriteFile(filepath.Join(folder, orderFile), text, 0o600)
}

func readOrder(folder string) (order Order, traced bool, err error) {
	var o savedOrder
	text, err := os.ReadFile(filepath.Join(folder, orderFile))
	if err == nil {
		err = json.Unmarshal(text, &o)
	}
	o.Args = strings.Split(string(o.Words), "\x00")
	if o.Watched && o.place().Rank == 0 {
		o.Options.Reached = leaveProgress(folder)
	}
	return o.Order, o.Traced, err
}

// lingering is how long a worker that has been killed may take to go.
const lingering = 10 * time.Second

// present is the lock that each worker shares for as long as it lives.
func present(folder string) *flock.Flock { return flock.New(filepath.Join(folder, orderFile)) }

// awaitWorkers is for after mpiexec, which does not wait for the ranks that it kills.
func awaitWorkers(folder string) {
	ctx, cancel := context.WithTimeout(context.Background(), lingering)
	defer cancel()
	lock := present(folder)
	defer lock.Close()
	_, _ = lock.TryLockContext(ctx, 10*time.Millisecond) // they are doomed in any case
}

func (r Result) save(path string) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

// Collect reads what the order's workers have left in its folder.
func (o Order) Collect(folder string) (Result, error) {
	if _, err := os.Stat(filepath.Join(folder, handedOverFile)); err == nil {
		return Result{}, run.ErrHandedOver
	}
	awaitWorkers(folder)
	results := make([]*Result, max(o.Ranks, 1))
	for rank := range results {
		var result Result
		text, err := os.ReadFile(fileOf(folder, rank, resultFile))
		if err == nil && json.Unmarshal(text, &result) == nil {
			results[rank] = &result
		}
	}
	return o.merge(results)
}

// CollectTrace passes on the timeline that the workers have left, if the order asks for one.
func (o Order) CollectTrace(folder string, result Result) error {
	if o.Options.Trace == nil {
		return nil
	}
	if result.Record.MPI == nil {
		return timeline.Join(o.Options.Trace, []string{fileOf(folder, 0, traceFile)})
	}
	var paths []string
	for _, r := range result.Record.MPI.Ranks {
		paths = append(paths, fileOf(folder, r.Rank, traceFile))
	}
	return timeline.Join(o.Options.Trace, paths)
}

func appendTo(path string, bytes []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(bytes)
	return errors.Join(err, file.Close())
}
