package launch

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

func TestFaultsAreFindingsAtTheirLines(t *testing.T) {
	for _, c := range []struct{ source, mode, says string }{
		{"faults.c", "null", "null pointer, at offset 12"},
		{"faults.c", "constant", `"table", which is constant`},
		{"faults.c", "library", "null pointer"},
		{"faults.c", "strlen", "null pointer"},
		{"faults.c", "jump", "holds no code"},
		{"faults.c", "divide", "divided an integer by zero"},
		{"faults.c", "assert", "aborted"},
		{"faults.c", "recursion", "stack of"},
		{"faults.c", "twice small", "already free"},
		{"faults.c", "twice large", "already free"},
		{"faults.c", "inside", "no allocated block starts"},
		{"faults.c", "overrun", "may not"},
		{"faults.c", "smashed", "null pointer"},
		{"life.cc", "uncaught", "aborted"},
		{"life.f90", "null", "segmentation fault"},
	} {
		t.Run(c.source+" "+c.mode, func(t *testing.T) {
			t.Parallel()
			result, rec := runLinked(t, c.source, c.mode)
			f := only(t, result, rec, finding.Crash, c.says)
			if f.Position != marked(t, c.source, c.mode) || f.CPE != finding.MPE || result.Stdout == "" {
				t.Errorf("want it on the MPE at %v, after the output so far: %v", marked(t, c.source, c.mode), result)
			}
		})
	}
}

func TestThreadsAndForkAreRefused(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{{"faults.c", "thread"}, {"faults.c", "fork"}, {"life.cc", "thread"}} {
		at := marked(t, c[0], c[1])
		result := nativetest.Swrun(t, t.TempDir(), "run", linked(t, c[0]), "--", c[1])
		if result.Status != 2 || !strings.Contains(result.Stderr, fmt.Sprintf("%s:%d: the program", at.File, at.Line)) {
			t.Errorf("%s: %v", c, result)
		}
	}
}

// interrupt presses Ctrl-C once the program has printed a line, and returns what swrun then says.
func interrupt(t *testing.T, source, mode string) string {
	cmd := nativetest.Command(t, t.TempDir(), "swrun", "run", linked(t, source), "--", mode)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	_, _ = cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = bufio.NewReader(stdout).ReadString('\n')
	time.Sleep(time.Second) // to get from the print to the next line
	_ = cmd.Process.Signal(os.Interrupt)
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("%v: %s", cmd.ProcessState, &stderr)
	}
	return stderr.String()
}

func TestCtrlCSaysWhereTheMPEWas(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"spin", "read"} {
		want := fmt.Sprintf("faults.c:%d: the MPE is running", marked(t, "faults.c", mode).Line)
		if got := interrupt(t, "faults.c", mode); !strings.Contains(got, want) {
			t.Errorf("want %q in %s", want, got)
		}
	}
}
