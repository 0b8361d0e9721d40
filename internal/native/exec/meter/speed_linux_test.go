package meter_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// A way is one way to build and run a program.
type way struct {
	name         string
	build, start []string
}

// usage is the least that a run has taken.
type usage struct{ seconds, megabytes float64 }

func gcc() string { return cmp.Or(os.Getenv("SWRUN_GCC"), "gcc") }

// BenchmarkSlowdown simulates each program in testdata/speed with checks on.
func BenchmarkSlowdown(b *testing.B) {
	nativetest.Need(b, "gfortran")
	slowdown(b,
		way{"swrun", []string{"swrun", "cc", "-fopenmp"}, []string{"swrun", "run"}},
		way{"swrun-mpe", []string{"swrun", "cc"}, []string{"swrun", "run"}})
}

// BenchmarkOtherTools runs them under the two tools whose jobs swrun does.
func BenchmarkOtherTools(b *testing.B) {
	nativetest.Need(b, "gfortran", "valgrind")
	slowdown(b,
		way{"tsan", []string{gcc(), "-fsanitize=thread"}, nil},
		way{"cachegrind", []string{gcc()}, []string{"valgrind", "--tool=cachegrind", "--cache-sim=yes"}})
}

// slowdown reports CPU time as a multiple of the native one-thread run's, and the first way's peak memory.
func slowdown(b *testing.B, others ...way) {
	ways := append([]way{{"native", []string{gcc()}, nil}}, others...)
	sources, _ := filepath.Glob("testdata/speed/*")
	slowdowns := map[string][]float64{}
	for _, source := range sources {
		b.Run(filepath.Base(source), func(b *testing.B) {
			used := compare(b, source, ways)
			for _, w := range ways[1:] {
				slowdown := used[w.name].seconds / used["native"].seconds
				slowdowns[w.name] = append(slowdowns[w.name], slowdown)
				b.ReportMetric(slowdown, "x-"+w.name)
			}
			b.ReportMetric(used["native"].seconds*1e9, "ns/op")
			b.ReportMetric(used["native"].megabytes, "MB-native")
			b.ReportMetric(used[ways[1].name].megabytes, "MB-"+ways[1].name)
		})
	}
	b.Run("geomean", func(b *testing.B) {
		for _, name := range slices.Sorted(maps.Keys(slowdowns)) {
			b.ReportMetric(stat.GeometricMean(slowdowns[name], nil), "x-"+name)
		}
		b.ReportMetric(0, "ns/op")
	})
}

// BenchmarkReuse runs a program of very short regions that all repeat, and one in which nothing does.
func BenchmarkReuse(b *testing.B) {
	nativetest.Need(b, "gfortran")
	build := []string{"swrun", "cc", "-fopenmp"}
	reusing := way{"swrun", build, []string{"swrun", "run"}}
	for source, other := range map[string]way{
		"short_regions.f90": {"native", []string{gcc()}, nil},
		"particles.c":       {"afresh", build, []string{"swrun", "run", "--reuse=false"}},
	} {
		b.Run(source, func(b *testing.B) {
			used := compare(b, "testdata/reuse/"+source, []way{other, reusing})
			b.ReportMetric(used["swrun"].seconds/used[other.name].seconds, "x-"+other.name)
			b.ReportMetric(used["swrun"].megabytes, "MB-swrun")
		})
	}
}

func compare(b *testing.B, source string, ways []way) map[string]usage {
	dir := b.TempDir()
	source, _ = filepath.Abs(source)
	for _, w := range ways {
		measure(b, dir, slices.Concat(w.build, []string{"-O2", source, "-o", w.name + ".out", "-lgfortran", "-lm"}))
	}
	least := map[string]usage{}
	for b.Loop() {
		var want string
		for _, w := range ways {
			got, used := measure(b, dir, slices.Concat(w.start, []string{"./" + w.name + ".out"}))
			want = cmp.Or(want, got)
			if got != want {
				b.Fatalf("%s prints %q, and the native run %q", w.name, got, want)
			}
			if old, ok := least[w.name]; !ok || used.seconds < old.seconds {
				least[w.name] = used
			}
		}
	}
	return least
}

func measure(b *testing.B, dir string, command []string) (output string, used usage) {
	cmd := nativetest.Command(b, dir, command[0], command[1:]...)
	result := nativetest.Finish(b, cmd)
	if result.Status != 0 {
		b.Fatal(command, result)
	}
	kilobytes := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return result.Stdout, usage{cpu.Seconds(), float64(kilobytes) / 1024}
}
