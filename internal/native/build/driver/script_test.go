package driver_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// TestScripts runs the scripts in testdata, with the GCC that SWRUN_GCC or PATH picks.
func TestScripts(t *testing.T) {
	nativetest.Need(t, "gfortran", "make", "cmake")
	swrun := nativetest.Binary(t)
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": execWithStatus},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(swrun)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("XDG_CACHE_HOME", cache)
			for _, name := range []string{"SWRUN_GCC", "SWRUN_CACHE", "SWRUN_KIT_FLAGS"} {
				env.Setenv(name, os.Getenv(name))
			}
			return nil
		},
	})
}

// execWithStatus is the command "status N PROGRAM ARGS".
func execWithStatus(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}
