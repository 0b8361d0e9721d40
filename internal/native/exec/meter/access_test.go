package meter_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/sim/finding"
)

// Streams, masks and rows are all summaries. Here every read that they report
// becomes a race, and those must be just the reads that the program says it made.
func TestTheRaceCheckHearsOfExactlyTheAccessesMade(t *testing.T) {
	shapes, err := os.ReadFile("testdata/shapes.h")
	if err != nil {
		t.Fatal(err)
	}
	var writes strings.Builder
	for i := range 150 {
		fmt.Fprintf(&writes, "array()[%d] = 0;\n", i)
	}
	headers := map[string]string{"shapes.h": string(shapes), "writes.h": writes.String()}
	for _, c := range []struct{ level, cache string }{
		{"-O0", "32"}, {"-Og", "32"}, {"-O1", "0"}, {"-Os", "128"}, {"-O2", "32"}, {"-O3", "32"},
	} {
		t.Run(c.level, func(t *testing.T) {
			t.Parallel()
			p := simulate(t, "shapes.c", c.level, headers, "--cache", c.cache)
			made, heard := strings.Split(strings.TrimSpace(p.Stdout), "\n"), []string{}
			for _, f := range p.Findings {
				read, write := f.Position, f.Notes[0].Position
				if read.File == "writes.h" {
					read, write = write, read
				}
				heard = append(heard, fmt.Sprint(read.Line, write.Line-1))
			}
			if len(made) < 500 {
				t.Fatal(p.Result)
			}
			for what, extra := range map[string][]string{
				"missed": without(made, heard), "invented": without(heard, made),
			} {
				if len(extra) > 0 {
					t.Errorf("%s these reads (line, element): %q", what, extra)
				}
			}
		})
	}
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}

func (p program) wantRaces(variables map[string]string) {
	p.t.Helper()
	var lines []int
	for label, variable := range variables {
		line := p.line(label)
		lines = append(lines, line)
		if !slices.ContainsFunc(p.Findings, func(f finding.Finding) bool {
			return f.Kind == finding.DataRace && f.Line == line &&
				strings.Contains(f.Message, fmt.Sprintf("%q", variable))
		}) {
			p.t.Errorf("no data-race on %q at line %d: %+v", variable, line, p.Findings)
		}
	}
	for _, f := range p.Findings {
		if !slices.Contains(lines, f.Line) && (len(f.Notes) == 0 || !slices.Contains(lines, f.Notes[0].Line)) {
			p.t.Errorf("a false alarm: %+v", f)
		}
	}
}

func TestScratchLeftSharedIsARaceThatNamesIt(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			simulate(t, "scratch.f90", level, nil).wantRaces(map[string]string{
				"scalar": "flux", "array": "column", "component": "air%work", "library": "shifted",
			})
			races := map[string]string{"scalar": "last", "copy": "buffer", "string": "name"}
			simulate(t, "scratch.cc", level, nil).wantRaces(races)
		})
	}
}

func TestPollsSleepAndHopelessOnesAreDeadlocks(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			// Spinning through this fifth of a simulated second would take the host minutes.
			if p := simulate(t, "polls.c", level, nil).clean(); p.Stdout != "64 64\n" || p.Seconds < 0.2 {
				t.Error(p.Result)
			}
			for _, label := range []string{"unset", "plain"} {
				p := simulate(t, "polls.c", level, nil, "--", label)
				if len(p.Findings) != 1 || p.Findings[0].Kind != finding.Deadlock ||
					p.Findings[0].Line != p.line(label) {
					t.Errorf("want a deadlock at line %d: %v", p.line(label), p.Result)
				}
			}
		})
	}
}

// With -fchecking, GCC verifies the code that the plugin has changed.
func TestIrregularControlKeepsItsResult(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			const want = "14850 1 18 474994 6 2485 465 4950\n" // as stock GCC has it
			if p := simulate(t, "control.cc", level+" -fchecking=2", nil).clean(); p.Stdout != want {
				t.Error(p.Result)
			}
		})
	}
}
