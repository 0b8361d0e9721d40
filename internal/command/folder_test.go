package command

import (
	"context"
	"io"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func TestAFolderGetsTheSameFlagsAndGivesTheSameRecord(t *testing.T) {
	t.Setenv("SWRUN_FLAGS", "--cpes 8")
	const flags = " --set cpe.clock_ghz=1 --set ldm.kb=512 --cache 128 --opt fault=race"
	_, want := recorded(t, several(), "amdahl ramp"+flags)
	o, got := recorded(t, several(), "amdahl testdata/ramp"+flags)
	o.expect(3, "Whole speedup", "swrun: 1 error found")
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestAFolderThatIsNoWorkloadIsNotRun(t *testing.T) {
	for dir, want := range map[string]string{
		"testdata":           "it has no Go files",
		"testdata/other":     "needs a main package that calls cli.Main",
		"testdata/ramp/ramp": "needs a main package that calls cli.Main",
		"testdata/broken":    "undefined: missing",
	} {
		invoke(t, several(), "run "+dir).expect(2, "", want)
	}
	outside := t.TempDir()
	if err := os.CopyFS(outside, os.DirFS("testdata/broken")); err != nil {
		t.Fatal(err)
	}
	invoke(t, several(), "run", outside).expect(2, "", "go mod edit -replace")
	t.Setenv("PATH", "")
	invoke(t, several(), "list testdata/ramp").expect(2, "", "needs the go command")
}

// cancelOnWrite stands for a user who presses Ctrl-C at the first output.
type cancelOnWrite context.CancelFunc

func (cancel cancelOnWrite) Write(text []byte) (int, error) {
	cancel()
	return io.Discard.Write(text)
}

func TestCtrlCEndsAWorkloadThatNeverLooks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("one process cannot send another Ctrl-C")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var stderr strings.Builder
	app := App{Stdout: cancelOnWrite(cancel), Stderr: &stderr}
	status := app.Run(ctx, []string{"run", "testdata/ramp", "--opt", "fault=hang"})
	if status != 130 || stderr.String() != "swrun: interrupted\n" {
		t.Errorf("status %d, %q", status, stderr.String())
	}
}
