package peers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// buildSimGrid returns a function that runs the job on SimGrid.
func buildSimGrid(tb testing.TB) func(accesses int) (end int64, took time.Duration) {
	program := filepath.Join(tb.TempDir(), "job")
	build := exec.Command("g++", "-std=c++17", "-O2", "-Wall", "-Wextra", "-Werror", "simgrid/job.cpp", "-o",
		program, "-lsimgrid")
	if out, err := build.CombinedOutput(); err != nil && os.Getenv("CI") == "" {
		tb.Skipf("needs: apt-get install g++ libsimgrid-dev\n%s", out)
	} else if err != nil {
		tb.Fatalf("%v\n%s", err, out)
	}
	return func(accesses int) (end int64, took time.Duration) {
		var args []string
		for _, n := range []int{groups, coresPerGroup, service, longestCompute, accesses} {
			args = append(args, fmt.Sprint(n))
		}
		out, err := exec.Command(program, args...).Output()
		if err == nil {
			_, err = fmt.Sscan(string(out), &end, &took)
		}
		if err != nil {
			tb.Fatal(err)
		}
		return end, took
	}
}

// race runs the job on all three, requires one answer, and returns their host times.
func race(
	tb testing.TB, onSimGrid func(int) (int64, time.Duration), accesses int,
) (swrun, akita, simgrid time.Duration) {
	start := time.Now()
	ours, err := OnSwrun(tb.Context(), accesses)
	swrun = time.Since(start)
	if err != nil {
		tb.Fatal(err)
	}
	start = time.Now()
	akitas, err := OnAkita(accesses)
	akita = time.Since(start)
	if err != nil {
		tb.Fatal(err)
	}
	simgrids, simgrid := onSimGrid(accesses)
	if ours != akitas || ours != simgrids {
		tb.Fatalf("the job ends at %d on swrun, %d on Akita and %d on SimGrid", ours, akitas, simgrids)
	}
	return swrun, akita, simgrid
}

func TestAllThreeEndAtTheSameTime(t *testing.T) { race(t, buildSimGrid(t), 300) }

// BenchmarkCommonJob counts swrun's and Akita's set-up against them, but not SimGrid's.
func BenchmarkCommonJob(b *testing.B) {
	const accesses = 10_000
	onSimGrid := buildSimGrid(b)
	var swrun, akita, simgrid time.Duration
	for b.Loop() {
		s, a, g := race(b, onSimGrid, accesses)
		swrun, akita, simgrid = swrun+s, akita+a, simgrid+g
	}
	millions := float64(b.N*accesses*groups*coresPerGroup) / 1e6
	b.ReportMetric(millions/swrun.Seconds(), "M/s-swrun")
	b.ReportMetric(millions/akita.Seconds(), "M/s-akita")
	b.ReportMetric(millions/simgrid.Seconds(), "M/s-simgrid")
	b.ReportMetric(float64(akita)/float64(swrun), "x-akita")
	b.ReportMetric(float64(simgrid)/float64(swrun), "x-simgrid")
}
