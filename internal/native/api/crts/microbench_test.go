package crts_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/fidelity/calibrate"
	"github.com/swrun/swrun/internal/fidelity/validate"
	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/sim/chip"
)

// The test's chip differs from the shipped one in every kind of parameter that the program measures.
const otherChip = `base = "sw26010pro"
cpe.float_cycles = 9
cpe.div_cycles = 19
cpe.load_cycles = 6
cpe_vector.div_cycles = 75
mpe.sqrt_cycles = 22
cache.miss_ns = 200
cache.flush_ns = 60
memory.uncached_ns = 100
memory.atomic_ns = 30
ldm.far_cycles = 100
sync.barrier_cycles = 130
sync.spawn_ns = 8000
dma.get_ns = 250
rma.hop_cycles = 7
rma.block_cycles = 8
`

func measure(t *testing.T, text, target string, wantFiles int) (chip.Chip, []validate.Set) {
	nativetest.Need(t, "make")
	dir := nativetest.Dir(t, map[string]string{"other.toml": text})
	if err := os.CopyFS(dir, os.DirFS("../../../../examples/microbench")); err != nil {
		t.Fatal(err)
	}
	script := "swrun toolchain bin && PATH=$PWD/bin:$PATH SWRUN_FLAGS='--chip other.toml' make EFFORT=1 " + target
	if r := nativetest.Finish(t, nativetest.Command(t, dir, "sh", "-c", script)); r.Status != 0 {
		t.Fatal(r)
	}
	truth, err := chip.Load(filepath.Join(dir, "other.toml"))
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.csv"))
	sets, err := validate.Open(files)
	if err != nil || len(sets) != wantFiles {
		t.Fatalf("%v: %v", files, err)
	}
	return truth, sets
}

func TestTheMicroBenchmarksAgreeWithValidateAndRecoverTheChip(t *testing.T) {
	t.Parallel()
	truth, sets := measure(t, otherChip, "run", 5)
	for i, set := range sets {
		figures, err := validate.Simulate(t.Context(), truth, set.Points)
		if err != nil {
			t.Fatal(err)
		}
		if s := validate.Summarise(validate.Result{Set: set, Simulated: figures}); s.Max > 0.05 {
			t.Errorf("%s: %+v", set.Name, s)
		}
		// A fit to the DMA of many CPEs takes too long for a test.
		sets[i].Points = slices.DeleteFunc(set.Points, func(p validate.Point) bool {
			return p.Bytes > 0 && strings.Contains(p.Case, " CPEs")
		})
	}
	fit, err := calibrate.Fit(t.Context(), chip.Default(), sets)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range truth.Parameters() {
		got, _ := fit.Fitted.Get(want.Key)
		simtest.Near(t, want.Key, got, want.Value, 0.05)
	}
}

const otherCores = `cpe.branch_cycles = 6
cpe.mispredict_cycles = 10
mpe.mispredict_cycles = 30
mpe.unoptimised_cycles = 3
cpe_vector.div_cycles = 50
cpe_vector.sqrt_cycles = 100
mpe_cache.miss_ns = 130
mpe_cache.tlb_miss_ns = 150
`

// Whole loops agree less closely than chains do, for validate counts their instructions itself.
func TestTheBenchmarksOfTheCoresAgreeWithValidate(t *testing.T) {
	t.Parallel()
	truth, sets := measure(t, otherCores, "run-cores", 4)
	for _, set := range sets {
		figures, err := validate.Simulate(t.Context(), truth, set.Points)
		if err != nil {
			t.Fatal(err)
		}
		if s := validate.Summarise(validate.Result{Set: set, Simulated: figures}); s.Mean > 0.15 {
			t.Errorf("%s: %+v, from %v", set.Name, s, figures)
		}
	}
}
