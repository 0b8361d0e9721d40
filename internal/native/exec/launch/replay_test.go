package launch

import (
	"os"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// recovers makes a campaign with ECC faults, and wants every run to end as the fault-free one does.
func recovers(t *testing.T, dir string, args ...string) map[string]float64 {
	t.Helper()
	result, r := nativetest.Simulate(t, dir, "inject", append(args, "--fault=ecc", "--protect=replay")...)
	m := r.Metrics
	if result.Status != 0 || m["correct"] != m["runs"] || m["recoveries"] < m["runs"]-1 ||
		m["mean_seconds"] <= r.Seconds || m["overhead"] <= 0 {
		t.Errorf("%v\n%v", result, m)
	}
	return m
}

func TestReplayRecoversAFortranProgramOnlyFromFaultsThatItIsToldOf(t *testing.T) {
	nativetest.Need(t, "gfortran")
	source, err := os.ReadFile("../../../../examples/faults/ring.f90")
	if err != nil {
		t.Fatal(err)
	}
	dir := nativetest.Dir(t, map[string]string{"ring.f90": string(source)})
	m := recovers(t, dir, "ring.f90", "--runs=5", "--faults=2")
	// After the first, a checkpoint holds the two arrays of reals and a little stack, but not the tables.
	const steps, reals, tables = 6, 2 * 2048 * 8, 2 * 2048 * 4
	if least := float64(steps*reals + tables); m["checkpoints"] != steps ||
		m["checkpoint_bytes"] < least || m["checkpoint_bytes"] >= least+(steps-1)*tables/2 {
		t.Errorf("%v checkpoints of %v bytes", m["checkpoints"], m["checkpoint_bytes"])
	}
	_, r := nativetest.Simulate(t, dir, "inject", "ring.f90", "--runs=5", "--within=heap", "--protect=replay")
	if m := r.Metrics; m["recoveries"] != 0 || m["correct"] == 5 {
		t.Errorf("with silent flips: %v", m)
	}
}

// Its sums last in LDM from spawn to spawn, its CPEs print, and it keeps a FILE in a global.
var sumsInLDM = map[string]string{"host.c": `#include <crts.h>
#include <stdio.h>
extern void SLAVE_FUN(add)(void *);
long field[64][32], step;
FILE *out;
int main(void) {
  CRTS_init();
  out = fopen("log", "a");
  for (step = 0; step < 5; step++) {
    athread_spawn(add, 0);
    athread_join();
    long sum = 0;
    for (int i = 0; i < 64 * 32; i++) sum += field[i / 32][i % 32];
    fprintf(out, "%ld\n", sum);
  }
  return fclose(out);
}
`, "slave.c": `#include <crts.h>
#include <stdio.h>
extern long field[64][32], step;
__thread_local long sums[32];
void add(void *unused) {
  for (int i = 0; i < 32; i++) sums[i] += i * CRTS_tid + step;
  if (CRTS_tid == 9) printf("%ld\n", sums[31]);
  CRTS_dma_put(field[CRTS_tid], sums, sizeof sums);
}
`}

func TestReplayRestoresWhatAnAthreadProgramKeepsInLDM(t *testing.T) {
	nativetest.Need(t)
	recovers(t, nativetest.Dir(t, sumsInLDM), "host.c", "--slave=slave.c", "--runs=5")
}

const printsTwoWays = `#include <stdio.h>
double field[2048];
int main(void) {
  for (int step = 0; step < 8; step++) {
#pragma omp target parallel for
    for (int i = 0; i < 2048; i++) field[i] += i;
    printf("buffered: %g\n", field[9]);
    dprintf(1, "at once: %d\n", step);
  }
}
`

func TestReplayKeepsTheOrderOfBufferedAndDirectOutput(t *testing.T) {
	nativetest.Need(t)
	recovers(t, nativetest.Dir(t, map[string]string{"two.c": printsTwoWays}), "two.c", "--runs=5", "--within=field")
}

// Nearly any flip of the stride keeps its kernel from ending.
const countsToItsEnd = `#include <stdio.h>
volatile unsigned long stride = 1;
#pragma omp declare target(stride)
int main(void) {
  unsigned long sum = 0;
#pragma omp target map(sum)
  for (unsigned long i = 0; i != 20001; i += stride) sum += i;
  printf("%lu\n", sum);
}
`

func TestReplayRecoversAKernelThatAFlipKeepsFromEnding(t *testing.T) {
	nativetest.Need(t)
	dir := nativetest.Dir(t, map[string]string{"count.c": countsToItsEnd})
	args := []string{"count.c", "--runs=2", "--within=stride"}
	if _, r := nativetest.Simulate(t, dir, "inject", args...); r.Metrics["timeout"] == 0 {
		t.Errorf("with no defence: %v", r.Metrics)
	}
	recovers(t, dir, args...)
}

// Each rank prints a sum of all that it receives, at once, so a struck message would show. It prints a time too.
const passesAField = `#include <mpi.h>
#include <stdio.h>
enum { N = 4096 };
long field[N], theirs[N];
int main(void) {
  int rank, ranks;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int step = 0; step < 4; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) field[i] += theirs[i] + i + rank;
    MPI_Request requests[2];
    MPI_Irecv(theirs, N, MPI_LONG, (rank + 1) % ranks, 0, MPI_COMM_WORLD, requests);
    MPI_Isend(field, N, MPI_LONG, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, requests + 1);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    long sum = 0;
    for (int i = 0; i < N; i++) sum += theirs[i];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    printf("%ld after %g s\n", sum, MPI_Wtime());
    fflush(stdout);
  }
  return MPI_Finalize();
}
`

func TestNoMessageLeavesAStruckRank(t *testing.T) {
	nativetest.Need(t, "mpicc", "mpiexec")
	dir := nativetest.Dir(t, map[string]string{"pass.c": passesAField})
	if m := recovers(t, dir, "pass.c", "--ranks=2", "--runs=3", "--within=field"); m["checkpoints"] != 2*4 {
		t.Errorf("%v checkpoints", m["checkpoints"])
	}
	_, r := nativetest.Simulate(t, dir, "inject", "pass.c", "--ranks=2", "--only=1", "--within=field")
	if trial := r.Campaign.Trials[0]; trial.Outcome != "wrong" || len(trial.Flips) != 1 || trial.Flips[0].Rank == nil {
		t.Errorf("with no defence: %+v", trial)
	}
}
