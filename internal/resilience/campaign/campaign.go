// Package campaign runs a program many times with seeded faults, and compares each run with a fault-free one.
package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/internal/support/batch"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

const (
	// timeoutFactor is how many times the fault-free run's time a run gets, for each of its faults.
	timeoutFactor = 10
	// leastHostLimit is for a run that hangs in code which takes no simulated time.
	leastHostLimit = 2 * time.Minute
	mostListed     = 1000
)

// Campaign says what to inject.
type Campaign struct {
	ECC    bool
	Seed   uint64
	Faults int // in each run
	Within string
	// Runs are numbered from 1.
	First, Last int
	AtOnce      int
	Progress    func(done float64)
}

// Program runs once under a plan. It is called from several goroutines.
type Program func(context.Context, *fault.Plan) (*record.Record, error)

type result struct {
	record.Trial
	recoveries, seconds, recoverySeconds float64
}

// Run returns the record of the fault-free run, with the campaign in it. If that
// run fails there is nothing to compare with, and no campaign.
func (c Campaign) Run(ctx context.Context, program Program) (*record.Record, error) {
	start := time.Now()
	reference, err := program(ctx, &fault.Plan{})
	if err != nil || reference.Failed() {
		return reference, err
	}
	if reference.Seconds == 0 || reference.Digest == "" {
		return nil, errors.New("the run has no timed work or no result to compare; " +
			"a Go workload names its result with Result or Check")
	}
	hostLimit := leastHostLimit + time.Duration(10*timeoutFactor*c.Faults)*time.Since(start)
	results := make([]result, c.Last-c.First+1)
	batch.Run(ctx, len(results), c.AtOnce, c.Progress, func(i int) {
		limited, cancel := context.WithTimeout(ctx, hostLimit)
		defer cancel()
		r, err := program(limited, c.plan(c.First+i, reference.Seconds))
		results[i] = judge(reference, r, cmp.Or(limited.Err(), err))
		results[i].Run = c.First + i
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if !slices.ContainsFunc(results, func(r result) bool { return len(r.Flips) > 0 || r.Outcome != record.Correct }) {
		return nil, c.nothingStruck()
	}
	c.summarise(reference, results)
	return reference, nil
}

func (c Campaign) nothingStruck() error {
	if c.Within == "" {
		return errors.New("no run had live data to strike")
	}
	return fmt.Errorf("no run had live data called %q to strike", c.Within)
}

// plan depends only on the seed and the run's number, so that any run can be made again alone.
func (c Campaign) plan(run int, seconds float64) *fault.Plan {
	random := rand.New(rand.NewPCG(c.Seed, uint64(run)))
	p := &fault.Plan{ECC: c.ECC, Within: c.Within, Deadline: timeoutFactor * float64(c.Faults) * seconds}
	for range c.Faults {
		p.Strikes = append(p.Strikes, fault.Strike{Seconds: random.Float64() * seconds, Seed: random.Uint64()})
	}
	slices.SortFunc(p.Strikes, func(a, b fault.Strike) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return p
}

func judge(reference, r *record.Record, err error) result {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return result{Trial: record.Trial{Outcome: record.Timeout, Detail: "it hung outside simulated time"}}
	case err != nil:
		return result{Trial: record.Trial{Outcome: record.Crash, Detail: err.Error()}}
	}
	out := result{
		Trial:           record.Trial{Outcome: record.Correct, Flips: r.Flips},
		recoveries:      r.Metrics["recoveries"] - reference.Metrics["recoveries"],
		seconds:         r.Seconds,
		recoverySeconds: r.Metrics["recovery_seconds"],
	}
	stop := slices.IndexFunc(r.Findings, func(f finding.Finding) bool { return f.Kind.Stops() })
	switch {
	case r.TimedOut:
		out.Outcome = record.Timeout
	case stop >= 0:
		out.Outcome, out.Detail = record.Crash, r.Findings[stop].Message
	case r.Status != reference.Status:
		out.Outcome, out.Detail = record.Crash, fmt.Sprint("it exits with status ", r.Status)
	case r.Digest != reference.Digest || r.Wrong():
		out.Outcome = record.Wrong
		if r.Wrong() {
			out.Detail = "its own checks noticed"
		}
	}
	return out
}

func (c Campaign) summarise(r *record.Record, results []result) {
	r.Campaign = &record.Campaign{Fault: "flip", Seed: c.Seed, Trials: []record.Trial{}}
	if c.ECC {
		r.Campaign.Fault = "ecc"
	}
	counts := map[record.Outcome]float64{}
	var recoveries, recoverySeconds, seconds float64
	for _, one := range results {
		counts[one.Outcome]++
		recoveries, recoverySeconds = recoveries+one.recoveries, recoverySeconds+one.recoverySeconds
		if one.Outcome == record.Correct {
			seconds += one.seconds
		}
		if (one.Outcome != record.Correct || len(results) == 1) && len(r.Campaign.Trials) < mostListed {
			r.Campaign.Trials = append(r.Campaign.Trials, one.Trial)
		}
	}
	runs := float64(len(results))
	r.Metrics["runs"], r.Metrics["recoveries"] = runs, recoveries
	for _, outcome := range records.Outcomes() {
		name := string(outcome)
		r.Metrics[name] = counts[outcome]
		r.Metrics[name+"_low"], r.Metrics[name+"_high"] = wilson(counts[outcome], runs)
	}
	if counts[record.Correct] > 0 {
		r.Metrics["mean_seconds"] = seconds / counts[record.Correct]
	}
	delete(r.Metrics, "recovery_seconds")
	if recoverySeconds > 0 {
		r.Metrics["recovery_seconds"] = recoverySeconds / recoveries
	}
}

// wilson is the 95% confidence interval of a share, which holds near 0 and 1 too.
func wilson(count, runs float64) (low, high float64) {
	const z = 1.959964
	centre, reach := count+z*z/2, z*math.Sqrt(count*(runs-count)/runs+z*z/4)
	return max((centre-reach)/(runs+z*z), 0), min((centre+reach)/(runs+z*z), 1)
}
