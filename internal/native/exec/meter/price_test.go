package meter_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/kernels/cesm"
	"github.com/swrun/swrun/kernels/roms"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/workload"
)

const pricedTrips = 2000 * 50 // of each loop in prices.c

// perTrip is a region's cycles and flops for each trip, beyond those of setting its arrays up.
func (p program) perTrip(label string) (cycles, flops float64) {
	k, setUp := p.kernel(label), p.kernel("nothing")
	seconds := k.Seconds - k.Causes.Launch - (setUp.Seconds - setUp.Causes.Launch)
	return seconds * chip.Default().CPE.ClockGHz * 1e9 / pricedTrips, float64(k.Flops-setUp.Flops) / pricedTrips
}

// lanes gives the width of the loop in a region, or 0 if it is not hot.
func (p program) lanes(label string) (lanes int) {
	for _, l := range p.Loops {
		if l.Line == p.line(label)+2 && l.Trips > pricedTrips*9/10 {
			lanes = l.Lanes
		}
	}
	return lanes
}

func TestLoopsCostWhatTheirChainsTake(t *testing.T) {
	t.Parallel()
	p, cpe := simulate(t, "prices.c", "-O2", nil).clean(), chip.Default().CPE
	float, divide, load := float64(cpe.FloatCycles), float64(cpe.DivCycles), float64(cpe.LoadCycles)
	always, _ := p.perTrip("always")
	for _, want := range []struct {
		label              string
		least, most, flops float64
	}{
		{"dot", float, float + load, 2}, // one fused operation, whatever the host has
		{"simd", float / 8, (float + load) / 8 * 1.1, 2},
		{"recurrence", 2*float + divide, 2*float + divide + 2*load + float64(cpe.BranchCycles), 3},
		{"nest", float + divide, float + divide + load, 2},
		{"rarely", always / 4, always/4 + 4*load, 0.25},
	} {
		cycles, flops := p.perTrip(want.label)
		if cycles < 0.98*want.least || cycles > want.most || !within(flops, want.flops, 0.001) {
			t.Errorf("%s: %.2f cycles and %.3f flops a trip, want %.2f to %.2f and %v",
				want.label, cycles, flops, want.least, want.most, want.flops)
		}
	}
	if p.lanes("axpy") != 1 || !strings.Contains(p.Stderr, "scalars") {
		t.Errorf("at -O2 only simd loops use vectors: %v", p.Result)
	}
}

func TestOnlyWhatTheChipsCompilerWouldVectoriseIsFaster(t *testing.T) {
	t.Parallel()
	plain, fast := simulate(t, "prices.c", "-O3", nil).clean(), simulate(t, "prices.c", "-O3 -ffast-math", nil).clean()
	simd, _ := plain.perTrip("simd")
	for label, want := range map[string][2]bool{
		"axpy": {true, true}, "dot": {false, true}, "recurrence": {}, "always": {},
	} {
		for i, p := range []program{plain, fast} {
			if cycles, _ := p.perTrip(label); cycles < 3*simd != want[i] {
				t.Errorf("%s takes %.2f cycles a trip (-ffast-math: %v), and the simd loop %.2f",
					label, cycles, i == 1, simd)
			}
		}
	}
	wide := simulate(t, "prices.c", "-O3 -ffast-math -mavx2 -mfma", nil).clean()
	if !reflect.DeepEqual(wide.Kernels, fast.Kernels) {
		t.Errorf("the host's vectors changed the result:\n%+v\n%+v", wide.Kernels, fast.Kernels)
	}
}

func TestLibraryRoutinesMoveTheirArrays(t *testing.T) {
	t.Parallel()
	const n, array = 256, 256 * 256 * 8
	p := simulate(t, "library.f90", "-O2 -finline-matmul-limit=0", nil).clean()
	// A store through the cache fetches its line, and writes it back.
	for label, arrays := range map[string]float64{
		"memcpy": 3, "memset": 2, "cshift": 3, "pack": 3.5, "norm2": 1, "matmul": 3 + n/4,
	} {
		if got := float64(p.kernel(label).MemoryBytes) / array; !within(got, arrays, 0.03) {
			t.Errorf("%s moves %.2f arrays, want %v", label, got, arrays)
		}
	}
	if flops := p.kernel("matmul").Flops; flops != 2*n*n*n {
		t.Errorf("matmul makes %d flops", flops)
	}
}

func TestFortranKernelsTakeAsLongAsTheirGoVersions(t *testing.T) {
	nativetest.Need(t, "gfortran")
	for kernel, w := range map[string]workload.Workload{
		"rho_eos": roms.Workload(), "omega": roms.Workload(), "ocean_mixing": cesm.Workload(),
	} {
		t.Run(kernel, func(t *testing.T) {
			t.Parallel()
			result, fortran := nativetest.Simulate(t, "../../../../examples/kernels", "amdahl", kernel+".f90")
			if result.Stdout != "ok\n" || result.Status != 0 || len(fortran.Findings) > 0 {
				t.Fatal(result)
			}
			inGo, err := workload.Amdahl(t.Context(), w, workload.Config{Kernel: kernel})
			if err != nil {
				t.Fatal(err)
			}
			f, g := fortran.Kernels[0], inGo.Kernels[0]
			t.Logf("%d calls: on the MPE %.2f ms in Fortran and %.2f in Go; offloaded %.0f us and %.0f",
				f.Calls, 1e3*f.BaselineSeconds, 1e3*g.BaselineSeconds, 1e6*f.Seconds, 1e6*g.Seconds)
			if f.Calls != g.Calls || !within(f.Seconds, g.Seconds, 0.25) ||
				!within(f.BaselineSeconds, g.BaselineSeconds, 0.25) {
				t.Errorf("Fortran: %+v\nGo: %+v", f, g)
			}
		})
	}
}

func TestAnUncachedStencilLoadsAsMuchInFortranAsInGo(t *testing.T) {
	nativetest.Need(t, "gfortran")
	_, fortran := nativetest.Simulate(t, "../../../../examples/kernels", "run", "omega.f90", "--cache", "0")
	inGo, err := workload.Run(t.Context(), roms.Workload(), workload.Config{Kernel: "omega", CacheKB: new(0)})
	if err != nil {
		t.Fatal(err)
	}
	// Each cell takes seven loads and a store, and each of those moves a whole block.
	const calls, cells, blockBytes = 4, 96 * 64 * 11, 128
	f, g := fortran.Kernels[0], inGo.Kernels[0]
	for language, k := range map[string]record.Kernel{"Fortran": f, "Go": g} {
		if want := float64(calls * cells * 8 * blockBytes); !within(float64(k.MemoryBytes), want, 0.005) {
			t.Errorf("%s moves %d bytes, want %.0f", language, k.MemoryBytes, want)
		}
	}
	if !within(f.Seconds, g.Seconds, 0.01) {
		t.Errorf("%g s in Fortran and %g in Go", f.Seconds, g.Seconds)
	}
}
