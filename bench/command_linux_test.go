package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/swrun/swrun/record"
)

type outcome struct {
	*record.Record
	json      []byte
	took      time.Duration
	peakBytes float64
}

// build returns a function that runs swrun on that many host threads.
func build(b *testing.B) func(threads int, args ...string) outcome {
	dir := b.TempDir()
	swrun, saved := filepath.Join(dir, "swrun"), filepath.Join(dir, "record.json")
	if out, err := exec.Command("go", "build", "-o", swrun, "../cmd/swrun").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return func(threads int, args ...string) (o outcome) {
		cmd := exec.Command(swrun, append(args, "--json", saved)...)
		cmd.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", threads))
		start := time.Now()
		out, err := cmd.CombinedOutput()
		o.took = time.Since(start)
		if err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		o.peakBytes = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024
		o.json, err = os.ReadFile(saved)
		if err == nil {
			o.Record, err = record.Load(saved)
		}
		if err != nil {
			b.Fatal(err)
		}
		return o
	}
}

func BenchmarkTwoThreads(b *testing.B) {
	swrun, args := build(b), []string{"run", "roms", "--groups", "6", "--size", "medium"}
	var one, two time.Duration
	for b.Loop() {
		first, second := swrun(1, args...), swrun(2, args...)
		if !bytes.Equal(first.json, second.json) {
			b.Fatal("the two records differ")
		}
		one, two = one+first.took, two+second.took
	}
	b.ReportMetric(float64(one)/float64(two), "x-faster")
}

// BenchmarkSizes takes the simulated flops as the measure of work, and gives
// peak memory as a share of 1.25 times the arrays plus 300 MB.
func BenchmarkSizes(b *testing.B) {
	swrun := build(b)
	for _, name := range []string{"roms", "cesm"} {
		for _, size := range []string{"small", "medium", "large"} {
			b.Run(name+"/"+size, func(b *testing.B) {
				var o outcome
				for b.Loop() {
					o = swrun(1, "amdahl", name, "--size", size)
				}
				var flops float64
				for _, k := range o.Kernels {
					flops += float64(k.Flops)
				}
				b.ReportMetric(flops/1e9, "Gflop")
				b.ReportMetric(o.took.Seconds()/(flops/1e9), "s/Gflop")
				b.ReportMetric(float64(o.ArrayBytes)/1e6, "MB-arrays")
				b.ReportMetric(o.peakBytes/1e6, "MB-peak")
				b.ReportMetric(o.peakBytes/(1.25*float64(o.ArrayBytes)+300e6), "of-budget")
			})
		}
	}
}

func BenchmarkMemoryOverSteps(b *testing.B) {
	swrun := build(b)
	var few, many outcome
	for b.Loop() {
		few, many = swrun(2, "run", "roms", "--opt", "steps=10"), swrun(2, "run", "roms", "--opt", "steps=100")
	}
	b.ReportMetric(few.peakBytes/1e6, "MB-at-10")
	b.ReportMetric(many.peakBytes/1e6, "MB-at-100")
}
