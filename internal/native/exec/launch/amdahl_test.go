package launch

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

func shell(t *testing.T, dir, script string) nativetest.Result {
	t.Helper()
	return nativetest.Finish(t, nativetest.Command(t, dir, "sh", "-c", script, linked(t, "files.c")))
}

func TestOnlyTheMainRunChangesFiles(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"log": "run 1\n", "old": "text\n", "doomed": "", "held": ""})
	result := shell(t, dir, `swrun amdahl "$0" -- 'mv old new && rm doomed && mkdir made && `+
		`echo x >> "$PWD/new" && echo y >&7 && ls' 7>>held && cat log new held`)
	if result.Stdout != "run 2\nheld\nlog\nmade\nnew\nrun 1\nrun 2\ntext\nx\ny\n" ||
		strings.Contains(result.Stderr, "baseline") {
		t.Error(result)
	}
}

func TestBothRunsGetTheInput(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"a pipe":            {`seq 50000 | swrun amdahl "$0" -- true read | tail -1`, "50000\n"},
		"a slow pipe":       {`(echo a; sleep 1; echo b) | swrun amdahl "$0" -- true read`, "run 1\na\nb\n"},
		"a file, part read": {`seq 3 > in; (read first; swrun amdahl "$0" -- true read) < in`, "run 1\n2\n3\n"},
		"a child's read":    {`echo a | swrun amdahl "$0" -- cat`, "run 1\na\n"},
		"by name":           {`echo a | swrun amdahl "$0" -- 'cat /dev/stdin'`, "run 1\na\n"},
		"an endless pipe":   {`yes | swrun amdahl "$0" -- 'head -1'`, "run 1\ny\n"},
		"an idle pipe":      {`mkfifo idle; swrun amdahl "$0" -- true <> idle`, "run 1\n"},
		"left for the next": {`echo a | (swrun amdahl "$0" -- true; cat)`, "run 1\na\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := shell(t, t.TempDir(), c.script)
			if result.Stdout != c.want || !strings.Contains(result.Stderr, "1.00x") ||
				strings.Contains(result.Stderr, "baseline") {
				t.Error(result)
			}
		})
	}
}

func TestAnotherProgramCanBeTheBaseline(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{
		"fast.c": "#include <stdio.h>\n#include <unistd.h>\nint main(void) { sleep(1); puts(\"same\\n1.5\"); }\n",
		"slow.c": "#include <stdio.h>\n#include <unistd.h>\n" +
			"int main(void) { sleep(4); puts(\"same\\n2.5\"); return 1; }\n",
		"crash.c": "int main(void) { return *(volatile int *)8; }\n",
	})
	for baseline, c := range map[string]struct {
		speedup  float64
		warnings []string
	}{
		"slow.c":              {4, []string{"exits with status 1", `line 2 is "2.5" there and "1.5" here`}},
		"crash.c":             {0, []string{"halted by a finding"}},
		linked(t, "window.c"): {0, []string{"only one of the two runs calls swrun_start"}},
	} {
		result, rec := nativetest.Simulate(t, dir, "amdahl", "fast.c", "--baseline", baseline)
		missing := func(want string) bool { return !strings.Contains(strings.Join(rec.Warnings, "\n"), want) }
		if result.Status != 0 || result.Stdout != "same\n1.5\n" || math.Abs(rec.Speedup-c.speedup) > 1e-3 ||
			slices.ContainsFunc(c.warnings, missing) {
			t.Errorf("%s: speedup %v, %v", baseline, rec.Speedup, result)
		}
	}
}

func TestStopAfterComparesOnlyTheSameWork(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"a.c": `double a[64];
int main(void) {
  for (int step = 0; step < 3; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 64; i++) a[i] += i;
  }
}
`, "serial.c": "int main(void) { return 0; }\n"})
	result, rec := nativetest.Simulate(t, dir, "amdahl", "a.c", "--stop-after", "2")
	if result.Status != 0 || rec.Speedup == 0 || !rec.Stopped {
		t.Error(result)
	}
	result, rec = nativetest.Simulate(t, dir, "amdahl", "a.c", "--stop-after", "2", "--baseline", "serial.c")
	if result.Status != 2 || rec.Speedup != 0 || !strings.Contains(result.Stderr, "not the same work") {
		t.Error(result)
	}
}
