package verdict_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
)

var expectation = regexp.MustCompile(`(?://|!) (parallel|carried|unproved|io): ?(.*)`)

func advise(t *testing.T, files map[string]string, args ...string) *record.Record {
	t.Helper()
	nativetest.Need(t, "gfortran")
	result, r := nativetest.Simulate(t, nativetest.Dir(t, files), "advise", args...)
	if result.Status != 0 || len(r.Port) == 0 {
		t.Fatalf("there are no verdicts: %v", result)
	}
	return r
}

func verdictAt(t *testing.T, r *record.Record, file string, line int) record.LoopVerdict {
	t.Helper()
	i := slices.IndexFunc(r.Port, func(v record.LoopVerdict) bool { return v.File == file && v.Line == line })
	if i < 0 {
		t.Errorf("%s:%d has no verdict", file, line)
		return record.LoopVerdict{}
	}
	return r.Port[i]
}

// checkComments compares the verdicts with those at the ends of the files' lines.
func checkComments(t *testing.T, names ...string) (find func(text string) record.LoopVerdict) {
	t.Helper()
	t.Parallel()
	files := map[string]string{}
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(text)
	}
	r := advise(t, files, names...)
	for name, text := range files {
		for i, line := range strings.Split(text, "\n") {
			want := expectation.FindStringSubmatch(line)
			if want == nil {
				continue
			}
			v := verdictAt(t, r, name, i+1)
			if string(v.Verdict) != want[1] || v.Verdict == record.Parallel && v.Spelled() != want[2] ||
				v.Verdict != record.Parallel && !strings.Contains(v.Reason, want[2]) {
				t.Errorf("%s:%d: %s\ngot %s: %s%s", name, i+1, line, v.Verdict, v.Spelled(), v.Reason)
			}
		}
	}
	return func(text string) record.LoopVerdict {
		before, _, _ := strings.Cut(files[names[0]], text)
		return verdictAt(t, r, names[0], 1+strings.Count(before, "\n"))
	}
}

func TestLoopsInC(t *testing.T) {
	find := checkComments(t, "loops.c", "callees.c")
	if v := find("// parallel: private(j)"); v.Collapse != 2 || v.Index != "i" || v.Entries != 1 || v.Trips != 40 {
		t.Errorf("the perfect nest is %+v", v)
	}
	if v := find("for (int tile"); v.Collapse != 1 {
		t.Errorf("the nest whose inner loop starts at the outer index is %+v", v)
	}
	if v := find("// carried: old carries"); v.Carrier.From.Line != v.Line+2 || v.Carrier.To.Line != v.Line+1 {
		t.Errorf("the carrier is %+v", v.Carrier)
	}
	v := find("for (int i = 0; i < n; i++) { // parallel:\n    double own")
	if len(v.Callees) != 1 || v.Callees[0].File != "callees.c" || v.Callees[0].Line != 3 || v.PrivateBytes != 320 {
		t.Errorf("the loop that calls is %+v", v)
	}
}

func TestLoopsInFortran(t *testing.T) {
	find := checkComments(t, "loops.f90")
	if v := find("! parallel: private(cff,fc)"); v.PrivateBytes != 12*13*8 || v.Collapse != 1 || v.Share < 0.5 {
		t.Errorf("the loop with a scratch array is %+v", v)
	}
	if v := find("do j = 2, nj"); !slices.Equal(v.Threadprivate, []string{"level"}) || v.Collapse != 2 {
		t.Errorf("the loop over time levels is %+v", v)
	}
	if v := find("do j = 1, n ! parallel:\n    call column"); v.FrameBytes != 12*8 {
		t.Errorf("the loop that calls is %+v", v)
	}
	if v := find("do j = k + 1, n"); v.Trips != 65 || v.Entries != 10 {
		t.Errorf("the shrinking loop is %+v", v)
	}
	if v := find("u = 1"); !v.ArrayAssignment {
		t.Errorf("the array assignment is %+v", v)
	}
}

func TestFortranStatements(t *testing.T) { checkComments(t, "statements.f90") }

func TestLoopsInCPP(t *testing.T) { checkComments(t, "loops.cc") }
