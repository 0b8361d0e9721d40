package replay_test

import (
	"embed"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

//go:embed *_test.go
var files embed.FS

var source = gofront.Cached(files)

const n, steps, arrayBytes = 2048, 4, 8 * 2048

func gather(t *gomp.Thread, out, in *mem.Array[int], from *mem.Array[int]) {
	t.For(0, n, func(i int) { out.Set(t, i, 3*in.Get(t, from.Get(t, i))+1) })
}

// shuffle has an array of each kind: one that changes, a scratch one, a constant
// one that a flip makes a kernel crash on, one that kernels write only at the
// start, and one that they never use. The host swaps its variables as it goes.
func shuffle(stateIsScratch bool) workload.Workload {
	return workload.Workload{Source: source, Run: func(h *workload.Host) error {
		state, scratch := mem.New[int](h, "state", n), mem.New[int](h, "scratch", n)
		constant, derived := mem.New[int](h, "constant", n), mem.New[int](h, "derived", n)
		unused := mem.New[int](h, "unused", n)
		for i := range n {
			state.Host()[i], constant.Host()[i] = i, (7*i+3)%n
		}
		h.Result(state, unused)
		if stateIsScratch {
			h.Scratch(state)
		}
		h.Scratch(scratch)
		h.Target("derive", func(t *gomp.Thread) {
			t.For(0, n, func(i int) { derived.Set(t, i, n-1-constant.Get(t, i)) })
		})
		for step := range h.Steps(steps) {
			h.Target("there", func(t *gomp.Thread) { gather(t, scratch, state, constant) })
			h.Target("back", func(t *gomp.Thread) { gather(t, state, scratch, derived) })
			constant, derived = derived, constant
			unused.Host()[0] += step / (steps - 2)
		}
		return nil
	}}
}

func run(t *testing.T, w workload.Workload, switches string, plan fault.Plan) *record.Record {
	t.Helper()
	config := workload.Config{CPEs: 4, Protect: workload.Replay, Replay: map[string]string{}, Faults: &plan}
	for _, s := range strings.Fields(switches) {
		name, value, _ := strings.Cut(s, "=")
		config.Replay[name] = value
	}
	r, err := workload.Run(t.Context(), w, config)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFaultsAtAnyTimeLeaveTheSameBits(t *testing.T) {
	for _, switches := range []string{
		"", "skip=3", "host-dirty=off unmodified=off read-only=off epoch-read-only=off scratch=off",
	} {
		clean := run(t, shuffle(false), switches, fault.Plan{})
		const times = 30 // enough to fall in checkpoints too
		for i := range times {
			at := clean.Seconds * float64(i) / times
			// The later strikes fall in the restore, or in the replay.
			plan := fault.Plan{ECC: true, Strikes: []fault.Strike{
				{Seconds: at, Seed: uint64(i)},
				{Seconds: at + clean.Seconds/9, Seed: 1},
				{Seconds: at + clean.Seconds/6, Seed: 2},
			}}
			r := run(t, shuffle(false), switches, plan)
			if r.Failed() || r.Digest != clean.Digest || r.Metrics["recoveries"] == 0 || r.Seconds <= clean.Seconds {
				t.Fatalf("%q, struck at %v: %+v, %v, %v s after %v s",
					switches, at, r.Findings, r.Metrics, r.Seconds, clean.Seconds)
			}
		}
	}
}

func TestASilentFlipGetsPastAndSoDoesAFalseScratch(t *testing.T) {
	clean := run(t, shuffle(false), "", fault.Plan{})
	late := []fault.Strike{{Seconds: 0.8 * clean.Seconds}}
	r := run(t, shuffle(false), "", fault.Plan{Strikes: late, Within: "unused"})
	if r.Digest == clean.Digest || r.Metrics["recoveries"] != 0 {
		t.Errorf("the guard knew of a flip that raised no counter: %v", r.Metrics)
	}
	if r := run(t, shuffle(true), "", fault.Plan{ECC: true, Strikes: late}); r.Digest == clean.Digest {
		t.Error("an array that was never saved came back all the same")
	}
}

func TestEachOptimisationLeavesOutItsKindOfArray(t *testing.T) {
	var arrays []float64
	switches := []string{"host-dirty=off", "unmodified=off", "read-only=off", "epoch-read-only=off", "scratch=off"}
	for on := range len(switches) + 1 {
		r := run(t, shuffle(false), strings.Join(switches[on:], " "), fault.Plan{})
		arrays = append(arrays, r.Metrics["checkpoint_bytes"]/arrayBytes)
	}
	arrays = append(arrays, run(t, shuffle(false), "skip=2", fault.Plan{}).Metrics["checkpoint_bytes"]/arrayBytes)
	// Nine regions of five arrays; then the start and three steps' ends; the host writes "unused" before the last.
	if want := []float64{45, 20, 18, 15, 13, 10, 7}; !slices.Equal(arrays, want) {
		t.Errorf("arrays saved: %v, want %v", arrays, want)
	}
}
