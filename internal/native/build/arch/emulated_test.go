//go:build emulated

package arch_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
)

const root = "../../../../"

// missSeconds is about one miss of the MPE, which another layout of the variables can add to the shortest kernel.
const missSeconds = 200e-9

// outcome is all that must be the same on both processors, and the times that must be near.
type outcome struct {
	exact   string
	seconds []float64
}

// simulate runs a command line with the swrun of one processor.
func simulate(t *testing.T, prefix, line string) outcome {
	dir := t.TempDir()
	checkout, _ := filepath.Abs(root)
	cmd := nativetest.Command(t, dir, "sh", "-c", prefix+" "+line)
	cmd.Env = append(cmd.Env, "root="+checkout, "here="+checkout+"/internal/native/build/arch/testdata",
		"SWRUN_FLAGS=--json record.json")
	r := nativetest.Finish(t, cmd)
	var rec record.Record
	if text, err := os.ReadFile(filepath.Join(dir, "record.json")); err != nil || json.Unmarshal(text, &rec) != nil {
		t.Fatalf("%s has left no record: %v", prefix, r)
	}
	log, _ := os.ReadFile(filepath.Join(dir, "log"))
	o := outcome{seconds: []float64{rec.Seconds, rec.BaselineSeconds}}
	o.exact = fmt.Sprintln(r.Status, r.Stdout, string(log), rec.Warnings)
	for _, f := range rec.Findings {
		o.exact += fmt.Sprintln(f.Kind, f.Line, f.Message)
	}
	for _, k := range rec.Kernels {
		o.seconds = append(o.seconds, k.Seconds, k.BaselineSeconds)
	}
	return o
}

// SWRUN_ARM64 is a swrun for arm64, built with cgo.
func TestArm64AgreesWithThisMachine(t *testing.T) {
	const corners = "$here/host.c --slave $here/slave.c"
	for name, line := range map[string]string{
		"Fortran":          "amdahl $root/examples/openmp/heat.f90",
		"Athread":          "amdahl " + corners,
		"overrun":          "run " + corners + " -- b",
		"host-only call":   "run " + corners + " -- h",
		"null call":        "run " + corners + " -- n",
		"division by zero": "run " + corners + " -- z",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want, got := simulate(t, "swrun", line), simulate(t, `"$root/.ci/as-arm64" "$SWRUN_ARM64"`, line)
			if got.exact != want.exact || len(got.seconds) != len(want.seconds) {
				t.Fatalf("on arm64:\n%v\nhere:\n%v", got, want)
			}
			for i, seconds := range want.seconds {
				if math.Abs(got.seconds[i]-seconds) > max(0.02*seconds, missSeconds) {
					t.Errorf("time %d is %g s on arm64, and %g s here", i, got.seconds[i], seconds)
				}
			}
			t.Log(want.exact, want.seconds, got.seconds)
		})
	}
}
