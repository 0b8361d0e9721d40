package workload

import (
	"fmt"
	"iter"
	"maps"
	"strconv"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/resilience/replay"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/internal/run/workdir"
	"github.com/swrun/swrun/internal/support/atomicfile"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// Host is the MPE as a workload sees it. Only its regions take simulated time:
// the code between them is set-up and checking, and is free.
type Host struct {
	config  Config
	options map[string]string
	role    run.Role

	mpe    *athread.MPE
	server *server.Server
	omp    regions
	ledger *ledger.Ledger
	guard  *replay.Guard

	runExtra func(Config) (*record.Record, error)

	trips    []ledger.Trip // of the Steps under way
	stopped  bool
	warnings []string
	atEnd    []func()
	perCPE   map[string][]float64
	checks   []record.Check
	results  []Field
	metrics  map[string]float64
}

// Process makes the host an owner of arrays, for mem.New.
func (h *Host) Process() *gofront.Process { return h.mpe.Process() }

// Size is the problem size asked for.
func (h *Host) Size() Size { return h.config.Size }

// Chip is the chip being simulated, for a workload to refuse an option that it cannot run there.
func (h *Host) Chip() chip.Chip { return h.Process().Machine.Config.Chip }

// Groups is the number of core groups, for an array with an entry for each.
func (h *Host) Groups() int { return h.mpe.Groups() }

// CPEs is the number of CPEs in use in each group.
func (h *Host) CPEs() int { return h.mpe.CPEs() }

// Replicates reports whether the run's tasks are to be replicated.
func (h *Host) Replicates() bool { return h.config.Protect == Replicate && h.Offloads() }

// Offloads reports whether kernels run on the CPEs. In a baseline they do not.
func (h *Host) Offloads() bool { return !h.role.Baseline && !h.config.Untimed }

// Rehearse runs the whole workload once more, apart and in no simulated time,
// with some options changed. It is for a workload that measures itself against a variant.
func (h *Host) Rehearse(changed map[string]string) (*record.Record, error) {
	c := h.config
	options := maps.Clone(h.options)
	maps.Copy(options, changed)
	return h.runExtra(Config{
		Chip: c.Chip, Groups: c.Groups, CPEs: c.CPEs, CacheKB: c.CacheKB, StackInMain: c.StackInMain,
		Size: c.Size, Kernel: c.Kernel, Options: options, Allow: c.Allow, Threads: c.Threads, Afresh: c.Afresh,
	})
}

// WriteFile replaces a file atomically, in the main run only: not in a baseline, nor in
// the further runs of a sweep, a campaign or --range.
func (h *Host) WriteFile(path string, data []byte) error {
	if !h.role.IsMain() {
		return nil
	}
	return atomicfile.Write(path, data)
}

// Option is the value of one of the workload's Options.
func (h *Host) Option(name string) string {
	value, declared := h.options[name]
	if !declared {
		panic(fmt.Sprintf("the option %q is not among the workload's Options", name))
	}
	return workdir.Redirect(value)
}

// IntOption is Option for a whole number.
func (h *Host) IntOption(name string) (int, error) {
	n, err := strconv.Atoi(h.Option(name))
	if err != nil {
		return 0, fmt.Errorf("the option %s must be a whole number, not %q", name, h.Option(name))
	}
	return n, nil
}

// IntOptionIn is IntOption for a number from least to most.
func (h *Host) IntOptionIn(name string, least, most int) (int, error) {
	n, err := h.IntOption(name)
	if err == nil && (n < least || n > most) {
		err = fmt.Errorf("the option %s must be from %d to %d, not %d", name, least, most, n)
	}
	return n, err
}

// FloatOption is Option for a positive number.
func (h *Host) FloatOption(name string) (float64, error) {
	x, err := strconv.ParseFloat(h.Option(name), 64)
	if err != nil || !(x > 0 && x < 1e30) {
		return 0, fmt.Errorf("the option %s must be a positive number, not %q", name, h.Option(name))
	}
	return x, nil
}

// Steps counts n time steps, which the report tells from the set-up. It moves the progress bar along.
func (h *Host) Steps(n int) iter.Seq[int] {
	at := h.here()
	return func(yield func(int) bool) {
		depth := len(h.trips)
		h.trips = append(h.trips, ledger.Trip{Loop: new(int), At: at})
		defer func() { h.trips = h.trips[:depth] }()
		h.ledger.Pass(h.trips[depth], h.mpe.Sim().Now())
		for step := 0; step < n && yield(step); step++ {
			h.mpe.Sim().Sync() // where an interrupt gets its chance, even with nothing timed
			h.guard.EndStep()
			h.trips[depth].Number++
			h.ledger.Pass(h.trips[depth], h.mpe.Sim().Now())
			if h.config.Progress != nil {
				h.config.Progress(float64(step+1) / float64(n))
			}
		}
	}
}

// Target runs a kernel as an OpenMP target region: on every CPE, or in the
// baseline as a team of one on the MPE. Calls with one name are summed.
func (h *Host) Target(name string, body func(*gomp.Thread), clauses ...gomp.RegionClause) {
	h.run(ledger.Part{Name: name}, body, func() { h.omp.Target(body, clauses...) }, clauses...)
}

// Spawn runs a hand-written Athread kernel on every CPE. The baseline runs its
// twin, which does the same work as plain serial loops.
func (h *Host) Spawn(name string, kernel func(*athread.CPE), twin func(*gomp.Thread)) {
	h.run(ledger.Part{Name: name}, twin, func() { h.server.Repeat(0, h.mpe.Groups(), kernel) })
}

// Serial runs a part that has not been ported. It stays on the MPE, and is metered there.
func (h *Host) Serial(name string, body func(*gomp.Thread)) {
	h.run(ledger.Part{Name: name, Serial: true}, body, nil)
}

func (h *Host) run(part ledger.Part, plain func(*gomp.Thread), offloaded func(), clauses ...gomp.RegionClause) {
	h.Process().HostOnly("opens a region", "open it from the host, after this one")
	if plain == nil {
		panic(fmt.Sprintf("%q has no plain form to run on the MPE", part.Name))
	}
	call := func() { h.omp.Host(plain, clauses...) }
	switch {
	case h.config.Kernel != "" && (part.Serial || part.Name != h.config.Kernel):
		gofront.Of(h.mpe).Untimed(call)
		return
	case h.config.Untimed:
		call = func() { gofront.Of(h.mpe).Untimed(func() { h.omp.Host(plain, clauses...) }) }
	case !h.role.Baseline && offloaded != nil:
		call = offloaded
	}
	if watch := h.config.Watch; watch != nil {
		defer watch(part.Name, part.Serial)()
	}
	h.guard.Before(true)
	h.ledger.Measure(part, h.here, call)
	h.ledger.Called(part, h.trips, h.mpe.Sim().Now())
	h.guard.Check()
	if !part.Serial && h.ledger.Launches() == h.config.StopAfter {
		h.stopped = true
		h.mpe.Sim().Exit()
	}
}

func (h *Host) here() finding.Position {
	source := h.Process().Machine.Config.Source
	return source.Locate(source.Here(h.mpe.Sim()))
}
