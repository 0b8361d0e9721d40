// Package notice_test makes a test run say that it has skipped the compiled front end.
//
// Without -v, go test shows only one line for a package that passes. So this
// package's folder is named for that line, which then reads:
//
//	ok  .../internal/testkit/compiled-front-end-tests  0.01s [no tests to run]
package notice_test

import (
	"fmt"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

func TestCompiledProgramsAreTested(t *testing.T) {
	t.Cleanup(func() {
		if t.Skipped() {
			// The go command looks for these words, and adds its remark to the package's line.
			fmt.Println("testing: warning: no tests to run")
		}
	})
	nativetest.Need(t, "gfortran")
}
