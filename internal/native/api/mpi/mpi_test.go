package mpi_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/native/api/mpi"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

func need(t testing.TB) { nativetest.Need(t, "mpicc", "mpiexec", "gfortran") }

func read(t testing.TB, path ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func succeed(t testing.TB, r nativetest.Result) nativetest.Result {
	t.Helper()
	if r.Status != 0 {
		t.Fatal(r)
	}
	return r
}

// compile builds a source with one of the toolchain's commands, and returns the program.
func compile(t testing.TB, compiler, source string) string {
	t.Helper()
	need(t)
	dir := nativetest.Dir(t, map[string]string{filepath.Base(source): string(read(t, source))})
	succeed(t, nativetest.Swrun(t, dir, "toolchain", "bin"))
	cmd := nativetest.Command(t, dir, filepath.Join(dir, "bin", compiler), "-O2", "-o", "program",
		filepath.Base(source))
	succeed(t, nativetest.Finish(t, cmd))
	return filepath.Join(dir, "program")
}

// cases is testdata/cases.c, linked.
type cases string

func (c cases) run(t *testing.T, name string, flags ...string) (nativetest.Result, *record.Record) {
	t.Helper()
	return nativetest.Simulate(t, t.TempDir(), "run",
		slices.Concat([]string{"--ranks=3"}, flags, []string{string(c), "--", name})...)
}

func TestC(t *testing.T) {
	c := cases(compile(t, "mpixcc.py", "testdata/cases.c"))
	for name, test := range map[string]func(*testing.T){
		"times": c.followTheModel, "data": c.repeatExactly, "unordered": c.nameWhatIsUncertain,
		"amdahl": c.leaveWaitingOutOfTheCeiling, "launchers": c.runUnderAnyLauncher,
		"failures": c.endTogether, "runaway": c.leaveNoProcess, "sweep": c.sweepOverRanks,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// Ranks 0 and 1 share a chip, and rank 2 is on the next.
func (c cases) followTheModel(t *testing.T) {
	const call, near, far, long = 500, 3000, 7000, (1 << 20) / 2 // in ns; the last is a megabyte at 2 GB/s
	result, _ := c.run(t, "times", "--set=layout.groups=2", "--set=network.call_ns=500",
		"--set=network.chip_ns=3000", "--set=network.link_ns=7000", "--set=network.link_gbs=2",
		"--set=network.collective_ns=0")
	measured := map[string]float64{}
	for line := range strings.Lines(succeed(t, result).Stdout) {
		words := strings.Fields(line)
		measured[words[0]+" "+words[1]], _ = strconv.ParseFloat(words[2], 64)
	}
	for what, want := range map[string]float64{
		"ping-pong 0": 200 * (call + near),
		"long 0":      1e6 + call + 2*far + long, // the sender waits for the receive
		"long 2":      1e6 + call + 2*far + long,
		"second 1":    1e6 + 2*call + near, // the later receive has the later message, though it is waited for first
		"broadcast 0": call,                // the root does not wait
		"broadcast 1": call + near + far,
		"broadcast 2": 1e6 + call,
		"allreduce 0": 1e6 + 2*call + near + far + 2*long,
	} {
		if got := measured[what]; got < want || got > want*1.001+300 { // the program's own instructions take a little
			t.Errorf("%s took %g ns, want %g", what, got, want)
		}
	}
}

func (c cases) repeatExactly(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a", "b"} {
		succeed(t, nativetest.Swrun(t, dir, "run", "--ranks=4", "--json", name+".json", "--trace", name+".trace",
			string(c), "--", "data"))
	}
	if !bytes.Equal(read(t, dir, "a.json"), read(t, dir, "b.json")) ||
		!bytes.Equal(read(t, dir, "a.trace"), read(t, dir, "b.trace")) {
		t.Error("two runs differ")
	}
	rec, err := record.Load(filepath.Join(dir, "a.json"))
	if err != nil {
		t.Fatal(err)
	}
	m := rec.MPI
	if len(m.Ranks) != 4 || !slices.Equal(m.Untimed, []record.Call{{Name: "MPI_Op_create", Calls: 4}}) ||
		m.ArrivalOrder != nil || !slices.Equal(rec.Assumed, []string{"MPE", "libraries", "MPI"}) {
		t.Errorf("%+v, assuming %v", m, rec.Assumed)
	}
	var trace struct {
		TraceEvents []struct {
			Ph string
			ID int64
			TS float64
		}
	}
	if err := json.Unmarshal(read(t, dir, "a.trace"), &trace); err != nil {
		t.Fatal(err)
	}
	ends := map[string]map[int64]float64{"s": {}, "f": {}}
	for _, e := range trace.TraceEvents {
		if ends[e.Ph] != nil {
			ends[e.Ph][e.ID] = e.TS
		}
	}
	const messages = 4*6 + 1
	if len(ends["s"]) != messages || records.AverageRank(rec.MPI).Messages != messages {
		t.Errorf("the trace has %d messages and the record %d, want %d",
			len(ends["s"]), records.AverageRank(rec.MPI).Messages, messages)
	}
	for id, sent := range ends["s"] {
		if ends["f"][id] <= sent {
			t.Errorf("a message leaves at %g and arrives at %g", sent, ends["f"][id])
		}
	}
	succeed(t, nativetest.Swrun(t, dir, "report", "a.json", "--html", "a.html"))
}

func (c cases) nameWhatIsUncertain(t *testing.T) {
	dir := t.TempDir()
	result, rec := nativetest.Simulate(t, dir, "run", "--ranks=3", string(c), "--", "unordered")
	said := strings.Join(strings.Fields(succeed(t, result).Stderr), " ")
	want := []string{"MPI_Cancel", "MPI_Mprobe", "MPI_Probe", "MPI_Recv with a wildcard", "MPI_Test", "MPI_Waitany"}
	if !slices.Equal(rec.MPI.ArrivalOrder, want) || !strings.Contains(said, "from run to run: MPI_Cancel") {
		t.Errorf("%v: %v", rec.MPI.ArrivalOrder, result)
	}
	if len(rec.MPI.Untimed) != 3 || !strings.Contains(said, "MPI_File_write_at (3)") ||
		string(read(t, dir, "ranks.bin")) != "012" {
		t.Errorf("%v: %v", rec.MPI.Untimed, result)
	}
}

// Only rank 0 has a kernel and MPI and files are cheap, so the other waits for half of all the time there is.
func (c cases) leaveWaitingOutOfTheCeiling(t *testing.T) {
	dir := nativetest.Dir(t, map[string]string{"log": "old\n"})
	cmd := nativetest.Command(t, dir, "swrun", "amdahl", "--ranks=2", "--json=r.json",
		"--set=network.call_ns=400", "--set=network.collective_ns=0", "--set=library.open_ns=100",
		string(c), "--", "lopsided")
	cmd.Stdin = strings.NewReader("42\n")
	result := succeed(t, nativetest.Finish(t, cmd))
	rec, err := record.Load(filepath.Join(dir, "r.json"))
	if err != nil {
		t.Fatal(err)
	}
	log := string(read(t, dir, "log"))
	if log != "old\n42\n42\n" || strings.Count(result.Stdout, "rank") != 2 || rec.Warnings != nil {
		t.Errorf("the log holds %q: %v", log, result)
	}
	_, imbalance := records.Imbalance(rec.MPI)
	if math.Abs(rec.Offloaded()-0.5) > 0.02 || rec.Speedup < 3 || rec.Ceiling() < rec.Speedup || imbalance < 1.7 {
		t.Errorf("share %g, speedup %g, ceiling %g, imbalance %g",
			rec.Offloaded(), rec.Speedup, rec.Ceiling(), imbalance)
	}
	if least := records.AverageRank(rec.MPI).Communication; rec.MPI.SecondsWithoutKernels < least {
		t.Errorf("the ceiling rests on %g s, less than the %g s of communication", rec.MPI.SecondsWithoutKernels, least)
	}
}

// mpiexec starts three ranks as a user would, with a host file.
func (c cases) mpiexec(t *testing.T, dir, name string) nativetest.Result {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "hosts"), []byte("localhost\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	mpiexec := strings.Replace(os.Getenv("SWRUN_MPICC"), "mpicc", "mpiexec", 1)
	if mpiexec == "" {
		mpiexec = "mpiexec"
	}
	cmd := nativetest.Command(t, dir, mpiexec, "-n", "3", "-machinefile", "hosts", string(c), name)
	cmd.Env = append(append(cmd.Env, mpi.Environment(t.TempDir())...), "SWRUN_FLAGS=--json=own.json --trace=own.trace")
	return nativetest.Finish(t, cmd)
}

func (c cases) runUnderAnyLauncher(t *testing.T) {
	dir := t.TempDir()
	if own := succeed(t, c.mpiexec(t, dir, "data")); strings.Count(own.Stderr, "Simulated time") != 1 {
		t.Errorf("want one report: %v", own)
	}
	cmd := nativetest.Command(t, dir, "swrun", "bsub", "-I", "-b", "-n", "3", string(c), "data")
	cmd.Env = append(cmd.Env, "SWRUN_FLAGS=--json=bsub.json --trace=bsub.trace")
	succeed(t, nativetest.Finish(t, cmd))
	if !bytes.Equal(read(t, dir, "own.json"), read(t, dir, "bsub.json")) ||
		!bytes.Equal(read(t, dir, "own.trace"), read(t, dir, "bsub.trace")) {
		t.Error("mpiexec and bsub give different records or traces")
	}
	own := c.mpiexec(t, dir, "crash")
	if own.Status != 3 || strings.Count(own.Stderr, "rank 2: the MPE used a null pointer") != 1 {
		t.Error(own)
	}
}

func (c cases) endTogether(t *testing.T) {
	for _, test := range []struct {
		name   string
		status int
		kind   finding.Kind
		said   string
	}{
		{"race", 3, finding.DataRace, "error: rank 2: "},
		{"crash", 3, finding.Crash, "rank 2: the MPE used a null pointer"},
		{"bad-rank", 3, finding.Crash, "rank 2: the MPE gets an error from MPI_Send"},
		{"bad-buffer", 3, finding.Crash, "rank 2: the MPE used a null pointer"},
		{"abort", 7, "", "Rank 2 called MPI_Abort with code 7 at cases.c:"},
		{"exit", 5, "", "Rank 2 exited with status 5 without calling MPI_Finalize"},
		{"leave", 3, finding.Deadlock, "rank 2 has exited"},
		{"receive-first", 3, finding.Deadlock, "rank 2 waits in MPI_Recv for a message from rank 0 with tag 0"},
		{"send-first", 3, finding.Deadlock, "rank 1 waits in MPI_Send for rank 2 to receive its 1048576 bytes"},
		{"skip-barrier", 3, finding.Deadlock, "rank 2 waits in MPI_Finalize"},
		{"test-in-vain", 3, finding.Deadlock, "spins on MPI_Test for a message from rank 2 with tag 0"},
		{"probe-in-vain", 3, finding.Deadlock, "spins on MPI_Iprobe for a message from rank 1 with tag 0"},
		{"test-late", 0, "", ""},
		{"probe-late", 0, "", ""},
		{"gives-up", 0, "", ""},
		{"times-out", 0, "", ""},
		{"without-neighbours", 3, finding.Deadlock, "all 3 ranks of the communicator to call MPI_Neighbor_allgather"},
		{"without-request", 3, finding.Deadlock,
			"waits in MPI_Wait for all 3 ranks of the communicator to call MPI_Ineighbor_allgather"},
		{"without-bridge", 3, finding.Deadlock, "waits in MPI_Intercomm_create"},
		{"without-between", 3, finding.Deadlock, "waits in MPI_Barrier for all 3 ranks"},
		{"without-group", 3, finding.Deadlock, "waits in MPI_Comm_create_group"},
		{"without-post", 3, finding.Deadlock, "waits in MPI_Win_start for rank 2 to call MPI_Win_post"},
		{"without-complete", 3, finding.Deadlock, "waits in MPI_Win_wait for rank 2 to call MPI_Win_complete"},
		{"without-nothing", 0, "", ""},
	} {
		result, rec := c.run(t, test.name)
		var kinds []string
		for _, f := range rec.Findings {
			kinds = append(kinds, string(f.Kind))
			if f.Line == 0 || f.Rank == nil {
				t.Errorf("%s: a finding lacks its line or its rank: %+v", test.name, f)
			}
		}
		said := strings.Join(strings.Fields(result.Stderr), " ")
		if result.Status != test.status || strings.Join(slices.Compact(kinds), " ") != string(test.kind) ||
			!strings.Contains(said, test.said) {
			t.Errorf("%s: %v", test.name, result)
		}
	}
}

// The other ranks never call MPI again.
func (c cases) leaveNoProcess(t *testing.T) {
	result, _ := c.run(t, "runaway")
	pids := strings.Fields(result.Stdout)
	if result.Status != 3 || len(pids) < 3 || !strings.Contains(result.Stderr, "rank 2: the MPE aborted") {
		t.Fatal(result)
	}
	for _, pid := range pids[:3] {
		// A process that nobody has waited for yet has no files.
		if files, _ := os.ReadDir(fmt.Sprintf("/proc/%s/fd", pid)); len(files) > 0 {
			t.Errorf("process %s is left", pid)
		}
	}
}

func (c cases) sweepOverRanks(t *testing.T) {
	result, rec := nativetest.Simulate(t, t.TempDir(), "sweep", "--vary", "ranks=1,2,4", string(c), "--", "nothing")
	succeed(t, result)
	runs := rec.Sweep.Runs
	step := chip.Default().Network.ChipNS * 1e-9
	if len(runs) != 3 || math.Abs((runs[2].Seconds-runs[1].Seconds)/step-1) > 0.02 {
		t.Errorf("MPI_Finalize should take one step on 2 ranks, and two on 4: %v", result)
	}
}
