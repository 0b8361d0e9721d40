package mpi_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

const shallowWater = "../../../../examples/mpi/shallow_water.f90"

func TestShallowWaterGivesOneFieldOnAnyNumberOfRanks(t *testing.T) {
	t.Parallel()
	program, dir := compile(t, "mpixfort.py", shallowWater), t.TempDir()
	for _, ranks := range []string{"1", "6", "24"} {
		result, rec := nativetest.Simulate(t, dir, "run", "--ranks", ranks, program, "--", "64", "50", "30", ranks)
		var crest, before, after float64
		_, err := fmt.Sscanf(succeed(t, result).Stdout, "crest %f m; volume %f km3 before, %f after",
			&crest, &before, &after)
		if err != nil || before != after || crest < 0.05 || crest > 0.5 || len(rec.Kernels) != 5 {
			t.Errorf("the mound should have spread, and kept its volume: %v", result)
		}
		if field := read(t, dir, ranks); len(field) != 64*50*8 || !bytes.Equal(field, read(t, dir, "1")) {
			t.Errorf("%s ranks give another field than one", ranks)
		}
	}
}

func TestOldFortranAndCXX(t *testing.T) {
	t.Parallel()
	need(t)
	dir := nativetest.Dir(t, map[string]string{"old.f": `      program old
      include 'mpif.h'
      integer n, e, st(MPI_STATUS_SIZE)
      data st /MPI_STATUS_SIZE * 0/
      double precision x, t
      call MPI_INIT(e)
      call MPI_COMM_RANK(MPI_COMM_WORLD, n, e)
      x = n + 1
      t = MPI_WTIME()
      call MPI_ALLREDUCE(MPI_IN_PLACE, x, 1, MPI_DOUBLE_PRECISION,
     &  MPI_SUM, MPI_COMM_WORLD, e)
      t = MPI_WTIME() - t
      if (n .eq. 1) call MPI_SEND(n, 1, MPI_INTEGER, 0, 9,
     &  MPI_COMM_WORLD, e)
      if (n .eq. 0) call MPI_RECV(n, 1, MPI_INTEGER, 1, 9,
     &  MPI_COMM_WORLD, st, e)
      if (st(MPI_TAG) .eq. 9) write (*, '(2i2, l2)', advance='no')
     &  n, int(x), t .gt. 19d-6 .and. t .lt. 23d-6
      call MPI_FINALIZE(e)
      end
`, "new.cpp": `#include <mpi.h>
#include <cstdio>
struct Session {
  Session() { MPI_Init(nullptr, nullptr); }
  ~Session() { MPI_Finalize(); std::puts("over"); }
} session;
int main() { return MPI_Barrier(MPI_COMM_WORLD); }
`})
	for source, want := range map[string]string{"old.f": "1 3 T", "new.cpp": "over\nover"} {
		result, rec := nativetest.Simulate(t, dir, "run", "--ranks=2", source)
		if strings.TrimSpace(succeed(t, result).Stdout) != want || len(rec.MPI.Calls) < 2 || rec.Warnings != nil {
			t.Errorf("%s: %v", source, result)
		}
	}
}

// Without inlining, the program has copies of what the C++ bindings' constructors call.
func TestUnoptimisedCXX(t *testing.T) {
	t.Parallel()
	need(t)
	dir := nativetest.Dir(t, map[string]string{
		"main.cpp": "#include <mpi.h>\nint main() { MPI_Init(0, 0); return MPI_Finalize(); }\n",
	})
	succeed(t, nativetest.Swrun(t, dir, "toolchain", "bin"))
	succeed(t, nativetest.Finish(t, nativetest.Command(t, dir, filepath.Join(dir, "bin", "mpicxx"), "-O0", "main.cpp")))
	succeed(t, nativetest.Swrun(t, dir, "run", "--ranks=2", "./a.out"))
}

func TestSendingWhatASpawnStillWritesIsARace(t *testing.T) {
	t.Parallel()
	need(t)
	dir := nativetest.Dir(t, map[string]string{"host.c": `#include <athread.h>
#include <mpi.h>
double field[64], copy[64];
extern void slave_fill(void *);
int main(int argc, char **argv) {
  MPI_Init(0, 0);
  athread_init();
  athread_spawn(fill, 0);
  if (argc > 1) athread_join();
  MPI_Sendrecv(field, 64, MPI_DOUBLE, 0, 0, copy, 64, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (argc == 1) athread_join();
  return MPI_Finalize();
}`, "slave.c": "#include <slave.h>\nextern double field[];\nvoid fill(void *unused) { field[_MYID] = 1; }\n"})
	result := nativetest.Swrun(t, dir, "run", "host.c", "--slave", "slave.c")
	if !strings.Contains(result.Stderr, "[data-race]") || !strings.Contains(result.Stderr, "host.c:10") {
		t.Error(result)
	}
	succeed(t, nativetest.Swrun(t, dir, "run", "host.c", "--slave", "slave.c", "--", "join first"))
}

func TestCPEsWorkBesideACall(t *testing.T) {
	t.Parallel()
	need(t)
	dir := nativetest.Dir(t, map[string]string{"host.c": `#include <athread.h>
#include <mpi.h>
double field[64];
extern void slave_halve(void *);
int main(void) {
  MPI_Init(0, 0);
  athread_init();
  athread_spawn(halve, 0);
  for (int i = 0; i < 1000; i++) MPI_Barrier(MPI_COMM_WORLD);
  athread_join();
  return MPI_Finalize();
}`, "slave.c": `#include <slave.h>
extern double field[];
__thread_local volatile int done;
__thread_local double x;
void halve(void *unused) {
  athread_get(PE_MODE, field + _MYID, &x, sizeof x, &done, 0, 0, 0);
  while (done != 1) {}
  for (int i = 0; i < 100; i++) x = x / 2 + 1;
}`})
	result, rec := nativetest.Simulate(t, dir, "run", "host.c", "--slave", "slave.c")
	succeed(t, result)
	if flops := rec.Kernels[0].Flops; flops != 64*100*2 {
		t.Errorf("the kernel did %v flops", flops)
	}
}

func TestAMachineWithNoMPI(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	dir := nativetest.Dir(t, map[string]string{
		"idle.c":   "#include <mpi.h>\nint main(void) { return 0; }\n",
		"idle.f90": "use mpi\nend\n",
		"calls.c":  "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Barrier(MPI_COMM_WORLD); }\n",
	})
	for line, fails := range map[string]bool{
		"cc --mpi idle.f90": false, "run idle.c": false, "cc --mpi calls.c": true, "run --ranks=2 idle.c": true,
	} {
		cmd := nativetest.Command(t, dir, "swrun", strings.Fields(line)...)
		cmd.Env = append(cmd.Env, "SWRUN_MPICC="+filepath.Join(dir, "mpicc"))
		r := nativetest.Finish(t, cmd)
		if (r.Status != 0) != fails || strings.Contains(r.Stderr, "install openmpi-bin") != fails {
			t.Errorf("swrun %s: %v", line, r)
		}
	}
}

func TestRanksOfAProgramWithNoMPICall(t *testing.T) {
	t.Parallel()
	need(t)
	dir := nativetest.Dir(t, map[string]string{
		"a.c": "#include <stdio.h>\nint main(int n, char **v) { puts(v[1]); }\n",
	})
	result, rec := nativetest.Simulate(t, dir, "run", "--ranks=2", "a.c", "--", ":")
	if result.Stdout != ":\n:\n" || rec.Settings.Ranks != 2 {
		t.Error(result)
	}
}

// BenchmarkTwoRanks reports how much sooner two ranks simulate one problem than
// one does, and what that would be by CPU time if each had a host core to itself.
func BenchmarkTwoRanks(b *testing.B) {
	program := compile(b, "mpixfort.py", shallowWater)
	var wall, cpu [3]time.Duration
	for b.Loop() {
		for ranks := 1; ranks <= 2; ranks++ {
			cmd := nativetest.Command(b, b.TempDir(), "swrun", "run", "--ranks", strconv.Itoa(ranks), program, "--",
				"1000", "1000", "40")
			start := time.Now()
			succeed(b, nativetest.Finish(b, cmd))
			wall[ranks] += time.Since(start)
			cpu[ranks] += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		}
	}
	b.ReportMetric(wall[1].Seconds()/wall[2].Seconds(), "speedup")
	b.ReportMetric(2*cpu[1].Seconds()/cpu[2].Seconds(), "speedup-by-cpu")
	b.ReportMetric(cpu[1].Seconds()/float64(b.N), "one-rank-cpu-s")
}
