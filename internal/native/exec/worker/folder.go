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
)

// The files through which workers and their parent talk.
const (
	jobFile        = "job.json"
	handedOverFile = "handed-over"
	// Each rank has these.
	resultFile = "result.json"
	traceFile  = "trace.json"
)

func fileOf(folder string, rank int, name string) string {
	return filepath.Join(folder, fmt.Sprint(rank, ".", name))
}

// order is a Job as its file holds it.
type order struct {
	Job
	// Words holds the arguments, which need not be UTF-8, and in which mpiexec would find meanings of its own.
	Words  []byte
	Traced bool
}

// Prepare leaves the job in an empty folder, and returns the environment in which swrun carries it out.
func (j Job) Prepare(folder string) (environment []string, err error) {
	text, err := json.Marshal(order{j, []byte(strings.Join(j.Args, "\x00")), j.Trace != nil})
	if err != nil {
		return nil, err
	}
	environment = append(os.Environ(), loader.WorkerVariable+"="+folder)
	if j.Launched {
		environment = append(environment, mpi.Environment("")...)
	} else if j.UsesMPI || j.MPIExec != "" {
		environment = append(environment, mpi.Environment(folder)...)
	}
	return environment, os.WriteFile(filepath.Join(folder, jobFile), text, 0o600)
}

func readJob(folder string) (job Job, traced bool, err error) {
	var o order
	text, err := os.ReadFile(filepath.Join(folder, jobFile))
	if err == nil {
		err = json.Unmarshal(text, &o)
	}
	o.Args = strings.Split(string(o.Words), "\x00")
	return o.Job, o.Traced, err
}

// lingering is how long a worker that has been killed may take to go.
const lingering = 10 * time.Second

// present is the lock that each worker shares for as long as it lives.
func present(folder string) *flock.Flock { return flock.New(filepath.Join(folder, jobFile)) }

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

// Collect reads what the job's workers have left in its folder.
func (j Job) Collect(folder string) (Result, error) {
	if _, err := os.Stat(filepath.Join(folder, handedOverFile)); err == nil {
		return Result{}, ErrHandedOver
	}
	awaitWorkers(folder)
	results := make([]*Result, max(j.Ranks, 1))
	for rank := range results {
		var result Result
		if text, err := os.ReadFile(fileOf(folder, rank, resultFile)); err == nil && json.Unmarshal(text, &result) == nil {
			results[rank] = &result
		}
	}
	return j.merge(results)
}

// CollectTrace passes on the timeline that the workers have left, if the job asks for one.
func (j Job) CollectTrace(folder string, result Result) error {
	if j.Trace == nil {
		return nil
	}
	if result.Record.MPI == nil {
		return timeline.Join(j.Trace, []string{fileOf(folder, 0, traceFile)})
	}
	var paths []string
	for _, r := range result.Record.MPI.Ranks {
		paths = append(paths, fileOf(folder, r.Rank, traceFile))
	}
	return timeline.Join(j.Trace, paths)
}

func appendTo(path string, bytes []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(bytes)
	return errors.Join(err, file.Close())
}
